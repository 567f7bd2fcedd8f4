"""Watching a game explained: an agent's as it plays, a recorded one, or the player's own."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from pyramid_env.game import Deal, Rules
from pyramid_env.play.agents import Opponent
from pyramid_env.play.analysis.analysed_game import AnalysedGame
from pyramid_env.play.playlist import Playlist
from pyramid_env.play.window.screens.analysis_pane import AnalysisPane
from pyramid_env.play.window.screens.base import Component, Screen
from pyramid_env.play.window.screens.playback import Playback
from pyramid_env.play.window.ui.context import FINDING, BackgroundTask
from pyramid_env.play.window.ui.explanation import Explanation
from pyramid_env.play.window.ui.menus import choose_agent, copy_button
from pyramid_env.play.window.ui.widgets import Button
from pyramid_env.render.scene import Status
from pyramid_env.render.text import ending_text


class WatchScreen(Screen):
    """It shows the games of a `Playlist`, and in between any other game that it is given."""

    tab = "Watch"
    controls = (
        ("Home, End", "Go to the deal, or to the last move"),
        ("Legal moves", "Click one, or its cards, to explore it. Or Tab, then Enter"),
        ("The game", "Click a move to go to it. The wheel scrolls the list"),
        ("Timeline", "Click or drag. Red is a mistake, blue bad luck, and gold unclear"),
        ("W", "Go to the losing move, show the win from there, and return"),
    )

    def build(self) -> Sequence[Component]:
        self.playlist, self.overlay = self.context.random_playlist(super().rules), True
        self.playback = Playback(self.context, self._auto_advances, self._go_on)
        self._current: AnalysedGame | None = None  # the playlist's current game
        self._search = BackgroundTask[int](self.context, "solver", FINDING, "Cannot find another deal")
        self._reported: AnalysedGame | None = None
        return [self.playback, self.playback.table]

    @property
    def pane(self) -> AnalysisPane:
        return self.playback.pane

    @property
    def rules(self) -> Rules:
        return self.pane.game.rules

    def show(self, analysed: AnalysedGame, at: int | None = None) -> None:
        """As `Tabs.watch`. From now on the player knows what the solver knows of the deal."""
        self.context.profile.note_solved(analysed.game.deal)
        self._search.cancel()
        self.playback.begin(AnalysisPane(analysed, at or 0), paused=at is None, find_blunder=at is None)

    def show_playlist(self, playlist: Playlist) -> None:
        """At its current game."""
        self.playlist, self._current = playlist, playlist.current()
        self.show(self._current, 0)
        if self.playlist.skipped:
            self.context.say(self.playlist.skipped, 6)

    def _step(self, direction: int) -> None:
        """To the next deal, or with -1 the one before."""

        def move(distance: int) -> None:
            self._change_playlist(partial(self.playlist.move, direction, distance))

        if self.playlist.skips:
            self._search.run(self.playlist.search(direction), move)
        else:
            move(1)

    def _change_playlist(self, change: Callable[[], object]) -> None:
        """Change the playlist, and show its game."""
        with self.context.alerting("That deal cannot be shown"):
            if change() is False:
                self.context.say("There are no more deals in that direction")
            else:
                self.show_playlist(self.playlist)

    def _go_on(self) -> None:
        """From the playlist's game to its next, and from any other back to its deal."""
        if self.pane.analysed is self._current:
            self._step(1)
        else:
            self.pane.go_to(0)
            self.playback.begin(self.pane, paused=False)

    def _auto_advances(self) -> bool:
        return self.pane.analysed is self._current and self.pane.game.won and self.playlist.has_next

    def _show_win(self) -> None:
        pane = self.pane
        if pane.analysed.blame:
            pane.explore(pane.analysed.blame.win, "The solver's win")
            self.playback.begin(pane, paused=True)
            self.context.say("Step (→) makes each move, and Autoplay all of them", 6)

    def _restart(self, deal: Deal | None = None, agent: Opponent | None = None, rules: Rules | None = None) -> None:
        """What is not given stays as it is."""
        deal, rules = deal or self.pane.game.deal, rules or self.rules
        self._change_playlist(partial(self.playlist.restart, deal, agent or self.playlist.agent, rules))

    def use_deal(self, deal: Deal) -> None:
        self._restart(deal, rules=deal.rules)

    def option_changed(self, name: str) -> None:
        if name == "rules":
            self._restart(rules=self.context.options.rules)

    # The screen.

    def side(self) -> Explanation:
        pane, playback = self.pane, self.playback
        pane.explain(self.overlay)
        playback.table.marks = pane.marks
        return replace(
            pane.explanation, button=self._why(), play=playback.play, point=playback.point, seek=playback.seek
        )

    def status(self) -> Status:
        wins, notes = self.playlist.wins, [""]
        if self.pane.analysed is self._current and wins:
            notes.append(f"won {sum(wins.values())} of {len(wins)}{' winnable' if self.playlist.skips else ''}")
        elif self.pane.analysed is self._current and self.playlist.skips:
            notes.append("winnable deals only")
        return self.pane.status(self.context.options.scoring, " · ".join(notes))

    def idle_message(self) -> str:
        pane = self.pane
        if pane.game.over:
            return ending_text(pane.game)
        return "Thinking…" if pane.at == len(pane.analysed) and not pane.at_end else pane.legend

    def leave(self) -> None:
        self._search.cancel()

    def toolbar(self) -> list[Button]:
        return [
            Button("Previous deal", partial(self._step, -1), "b", "previous", self.playlist.has_previous),
            *self.playback.tools(),
            Button("Next deal", partial(self._step, 1), "n", "next", self.playlist.has_next),
        ]

    def menu(self) -> list[Button]:
        context, game, restart = self.context, self.pane.game, partial(self._restart, None)
        agents = partial(choose_agent, context, "Who plays this deal?", self.playlist.agent.name, restart, "")
        return [
            *self.playback.menu(),
            Button("Chances", partial(setattr, self, "overlay", not self.overlay), "c", "chances", chosen=self.overlay),
            copy_button(context, game),
            Button("Take over", lambda: self.tabs.take_over(game.copy()), "x", "swap", not game.over),
            Button("Agent…", agents, "a", "agent"),
        ]

    def _why(self) -> Button | None:
        analysed, seek = self.pane.analysed, self.playback.seek
        if analysed.branch_at is not None:
            return Button("Back to the game as played", partial(seek, analysed.branch_at), "w")
        if analysed.blunder is None or not analysed.blame:
            return None
        if self.pane.at == analysed.blunder:
            return Button("Show the winning moves", self._show_win, "w", enabled=bool(analysed.blame.win), primary=True)
        return Button("Go to the losing move", partial(seek, analysed.blunder), "w")

    def advance(self, seconds: float) -> None:
        analysed = self.pane.analysed
        if analysed is self._current and self.pane.game.over:
            self.playlist.wins[self.playlist.index] = analysed.game.won
        if analysed.error is not None and analysed is not self._reported:
            self._reported = analysed
            title = "The agent cannot play" if analysed.plays else "This game cannot be analysed"
            self.context.alert(title, analysed.error)
