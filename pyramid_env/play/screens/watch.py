"""Watching a game explained: an agent's as it plays, a recorded one, or the player's own."""

from collections.abc import Callable
from functools import partial

from pygame import Rect

from pyramid_env.game import Deal, Rules
from pyramid_env.play.line import Line
from pyramid_env.play.player import Opponent
from pyramid_env.play.programme import Programme
from pyramid_env.play.screens.base import Doors, Screen
from pyramid_env.play.screens.explorer import Explorer
from pyramid_env.play.screens.lesson import Lesson
from pyramid_env.play.screens.playback import Playback
from pyramid_env.play.ui.desk import Desk, Errand
from pyramid_env.play.ui.menus import agent_panel, copy_button
from pyramid_env.play.ui.widgets import Button, Placed
from pyramid_env.render.canvas import Canvas
from pyramid_env.render.motion import FLIGHT_SECONDS
from pyramid_env.render.scene import Status
from pyramid_env.render.text import ending_text

FINDING = "Finding a winnable deal…"


class WatchScreen(Screen):
    """It shows the games of a `Programme`, and in between any line that it is given."""

    tab = "Watch"
    controls = (
        ("Space", "Pause, or play on"),
        ("Right, Left", "Step, Back. Home and End go all the way"),
        ("Up, Down", "Faster, Slower"),
        ("Legal moves", "Click one, or its cards, to explore it. Or Tab, then Enter"),
        ("The game", "Click a move to go to it. The wheel scrolls the list"),
        ("Timeline", "Click or drag. Red is a mistake, blue bad luck, and gold unclear"),
        ("W", "Go to the losing move, follow the win from there, and return"),
        ("C", "Show or hide each card's chance of being removed"),
        ("X, Ctrl+C", "Take over from here, Copy position"),
        ("B, N", "Previous deal, Next deal"),
        ("A, G, O", "Choose the agent, the deal, the rules"),
    )

    def __init__(self, desk: Desk, doors: Doors, programme: Programme) -> None:
        self._doors, self.programme = doors, programme
        self.playback = Playback(desk, self._goes_on, self._onward)
        super().__init__(desk, Explorer(desk, self.playback), self.playback)
        self.overlay = True
        self._listed: Line | None = None  # the programme's current game
        self._search = Errand[int](desk, "solver", FINDING, "No other deal")
        self._reported: Line | None = None

    @property
    def lesson(self) -> Lesson:
        return self.playback.lesson

    @property
    def rules(self) -> Rules:
        return self.lesson.game.rules

    def show(self, line: Line, at: int | None = None) -> None:
        """As `Doors.watch`. From now on the player knows what the solver knows of the deal."""
        self.desk.keeper.note_solved(line.game.deal)
        self._search.cancel()
        self.desk.changed = True
        self.playback.begin(Lesson(line, at or 0), paused=at is None, find_blunder=at is None)

    def show_current(self) -> None:
        self._listed = self.programme.line()
        self.show(self._listed, 0)
        if self.programme.skipped:
            self.desk.say(self.programme.skipped, 6)

    def _step(self, direction: int) -> None:
        """To the next deal, or with -1 the one before."""

        def move(distance: int) -> None:
            self._turn(partial(self.programme.move, direction, distance))

        if self.programme.skips:
            self._search.run(self.programme.search(direction), move)
        else:
            move(1)

    def _turn(self, change: Callable[[], object]) -> None:
        """Change the programme, and show its game."""
        with self.desk.alerting("That deal cannot be shown"):
            if change() is False:
                self.desk.say("There are no more deals that way")
            else:
                self.show_current()

    def _onward(self) -> None:
        """From the programme's game to its next, and from any other back to its deal."""
        if self.lesson.line is self._listed:
            self._step(1)
        else:
            self.playback.begin(self.lesson, paused=False)
            self.lesson.go_to(0, self.desk.now, FLIGHT_SECONDS)

    def _goes_on(self) -> bool:
        return self.lesson.line is self._listed and self.lesson.game.won and self.programme.has_next

    def _follow(self) -> None:
        lesson = self.lesson
        if lesson.line.blame:
            lesson.explore(lesson.line.blame.win, "The solver's win")
            self.playback.begin(lesson, paused=False)

    def _recast(self, deal: Deal | None = None, agent: Opponent | None = None, rules: Rules | None = None) -> None:
        """What is not given stays as it is."""
        game, programme = self.lesson.game, self.programme
        self._turn(partial(programme.recast, deal or game.deal, agent or programme.agent, rules or game.rules))

    def use_deal(self, deal: Deal) -> None:
        self._recast(deal)

    def options_changed(self, names: set[str]) -> None:
        if "stock" in names:
            self._recast(rules=self.desk.keeper.options.rules)

    # The screen.

    def arrange(self, area: Rect) -> None:
        self.lesson.arrange(area, self.desk.size, self.overlay)

    def status(self) -> Status:
        wins, notes = self.programme.wins, [""]
        if self.lesson.line is self._listed and wins:
            notes.append(f"won {sum(wins.values())} of {len(wins)}{' winnable' if self.programme.skips else ''}")
        elif self.lesson.line is self._listed and self.programme.skips:
            notes.append("winnable deals only")
        return self.lesson.status(self.desk.keeper.options.scoring, " · ".join(notes))

    def news(self) -> str:
        lesson = self.lesson
        if lesson.game.over:
            return ending_text(lesson.game)
        return "Thinking…" if lesson.at == len(lesson.line) and not lesson.at_end else lesson.legend

    def leave(self) -> None:
        self._search.cancel()

    def toolbar(self) -> list[Button]:
        desk, programme, game = self.desk, self.programme, self.lesson.game
        agents = partial(agent_panel, desk, "Who plays this deal?", programme.agent.name, partial(self._recast, None))
        return [
            Button("Previous deal", partial(self._step, -1), "b", "previous", programme.has_previous),
            Button("Next deal", partial(self._step, 1), "n", "next", programme.has_next),
            *self.playback.tools(),
            Button("Chances", partial(setattr, self, "overlay", not self.overlay), "c", "chances", chosen=self.overlay),
            copy_button(desk, lambda: str(game), game.rules),
            Button("Take over", lambda: self._doors.take_over(game.copy()), "x", "swap", not game.over),
            Button("Agent…", partial(desk.open_panel, agents), "a", "agent"),
        ]

    def table_buttons(self) -> Placed:
        line, at = self.lesson.line, self.lesson.at
        if line.fork is not None:
            button = Button("Back to the game as played", partial(self.playback.seek, line.fork), "w")
        elif line.blunder is None or not line.blame:
            return []
        elif at == line.blunder:
            button = Button("Follow the win", self._follow, "w", enabled=bool(line.blame.win), primary=True)
        else:
            button = Button("Go to the losing move", partial(self.playback.seek, line.blunder), "w")
        return [(button, self.lesson.sidebar.button)]

    def advance(self, seconds: float) -> None:
        line = self.lesson.line
        if line is self._listed and self.lesson.game.over:
            self.programme.note_result(line.game.won)
        if line.error is not None and line is not self._reported:
            self._reported = line
            self.desk.alert("The agent cannot play" if line.plays else "No comments on this game", line.error)

    def paint_ground(self, surface: Canvas) -> None:
        self.lesson.sidebar.paint(surface, self.desk.theme, self.lesson.board.taking_off(self.desk.now))
