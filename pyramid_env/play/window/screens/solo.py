"""Playing alone, with the solver on call."""

from functools import partial

from pygame import Rect

from pyramid_env.game import Game
from pyramid_env.play.agents import Opponent
from pyramid_env.play.analysis.analysed_game import AnalysedGame
from pyramid_env.play.record.session import Session
from pyramid_env.play.window.screens.base import Navigator, Screen
from pyramid_env.play.window.screens.game_over import GameOver
from pyramid_env.play.window.screens.human import CONTROLS, HumanSide
from pyramid_env.play.window.screens.solver_panel import SolverPanel
from pyramid_env.play.window.ui.context import WindowContext
from pyramid_env.play.window.ui.menus import choose_agent
from pyramid_env.play.window.ui.record_menu import ask_initials
from pyramid_env.play.window.ui.widgets import Button, Buttons, Grid, Panel, Row, Text
from pyramid_env.render.text import clock_text, ending_text, labelled_score, left_text


class SoloScreen(Screen):
    tab, is_played = "Play", True
    controls = (*CONTROLS, ("W, S", "Can I still win?, Show solution"), ("X, V", "Hand over to an agent, Review"))

    def __init__(self, context: WindowContext, navigator: Navigator) -> None:
        self._navigator, self.human = navigator, HumanSide(context, "solo", self._moved)
        self.game_over = GameOver(context, self.human, self._ending)
        self.solver = SolverPanel(context, self.human, lambda: (self._review_button(), self.human.new_button()))
        super().__init__(context, self.solver, self.human, self.game_over)
        self._own_game: Session | None = None  # the player's own game, while one that was taken over is on the board

    def take_over(self, game: Game) -> None:
        if self.human.leaving_loses:
            self._own_game = self.human.session
        else:
            self.human.abandon()
        self.human.begin(Session(game, "solo", self.context.options.scoring, practice="joined"))
        self.context.say("Your move. This game is not counted in your record.")

    def _resume(self, session: Session) -> None:
        self._own_game = None
        self.human.resume(session)

    def _hand_over(self, agent: Opponent) -> None:
        session, game = self.human.session, self.human.game.copy()
        session.practice = session.practice or ("handed" if session.started else "joined")
        name = f"You, then {agent.name}" if game.actions else agent.name
        self._navigator.watch(AnalysedGame(game, name, agent.make, plays=True), len(game.actions))

    def _moved(self, just_ended: bool) -> None:
        self.solver.follow()
        self.game_over.follow(just_ended)

    # The screen.

    def arrange(self, area: Rect) -> None:
        self.human.board.place(Rect(area.topleft, (self.solver.side.rect.x, area.h)) if self.solver.side else area)

    def toolbar(self) -> list[Button]:
        human = self.human
        own = self._own_game and Button("My game", partial(self._resume, self._own_game), "b", "previous")
        return [
            self.human.new_button(),
            own if own and human.session.practice else self.human.retry_button(),
            *human.tools(),
            self.solver.tools()[0],
            *([self._review_button()] if human.ended else []),
        ]

    def menu(self) -> list[Button]:
        context, human = self.context, self.human
        agents = partial(
            choose_agent, context, "Hand this game to", "", self._hand_over, "It will not be counted in your record."
        )
        return [
            *human.menu(),
            self.solver.tools()[1],
            Button("Hand over", agents, "x", "swap", human.can_move),
        ]

    def options_footer(self) -> tuple[str, list[Button]]:
        session = self.human.session
        waiting = (self.rules, self.context.options.scoring) != (session.game.rules, session.scoring)
        note = "These rules and scoring start with your next game." if waiting and not self.human.dealing else ""
        return note, [self.human.new_button(primary=False)]

    def option_changed(self, name: str) -> None:
        if not self.human.session.started:
            self.human.session.scoring = self.context.options.scoring

    def _review_button(self) -> Button:
        return Button("Review", lambda: self._navigator.watch(self.human.review()), "v", "review")

    def _ending(self) -> Panel:
        human, session, game = self.human, self.human.session, self.human.game
        again = Buttons([self._review_button(), self.human.retry_button(), self.human.new_button()])
        if session.demonstrated:
            back = Button("Back to my position", partial(human.go_back, self.solver.shown_from))
            text = "The solver finished this game, so it does not count as your win."
            return Panel("That was the solution", [Text(text), Buttons([back]), again])
        clock = clock_text(session.seconds)
        numbers = [("Time", clock), ("Moves", str(game.move_count)), ("Hints", str(session.hints))]
        if session.scoring == "timed":
            extra = session.score - game.score()
            numbers += [("Points for cards", f"{game.score():,}"), ("Points for time", f"{extra:+,}" if extra else "0")]
        summary = Grid([*numbers, labelled_score(game, session.scoring, session.seconds)], (2, 1))
        if game.won:
            initials = Button("Initials…", partial(ask_initials, self.context, self._ending, session.id), "i")
            buttons = Buttons([initials, *again.buttons])
            return Panel(f"{ending_text(game)}!", [summary, *self.game_over.achievements, buttons])
        left = f"{left_text(game)}."
        rows: list[Row] = [Text(left if game.over else f"More draws would not turn up a pair. {left}"), summary]
        rows += [Buttons([human.undo_button(), self.solver.tools()[0]]), again]
        return Panel(human.idle_message(), rows, 520)
