"""Playing alone, with the solver on call."""

from collections.abc import Sequence
from functools import partial

from pyramid_env.game import Game
from pyramid_env.play.agents import Opponent
from pyramid_env.play.analysis.analysed_game import AnalysedGame
from pyramid_env.play.record.session import Session
from pyramid_env.play.window.screens.base import Component
from pyramid_env.play.window.screens.human import PlayScreen
from pyramid_env.play.window.screens.solver_panel import SolverPanel
from pyramid_env.play.window.ui.menus import choose_agent
from pyramid_env.play.window.ui.record_menu import ask_initials
from pyramid_env.play.window.ui.widgets import Button, Buttons, Grid, Panel, Text
from pyramid_env.render.text import clock_text, ending_text, labelled_score, left_text


class SoloScreen(PlayScreen):
    tab, mode = "Play", "solo"
    _own_game: Session | None = None  # the player's own game, while one that was taken over is on the board

    def build(self) -> Sequence[Component]:
        self.solver = SolverPanel(self)
        return super().build()

    def take_over(self, game: Game) -> None:
        if self.leaving_loses:
            self._own_game = self.session
        else:
            self.abandon()
        self.begin(Session(game, "solo", self.next_scoring, practice="joined"))
        self.context.say("Your move. This game is not counted in your record.")

    def resume(self, session: Session) -> None:
        self._own_game = None
        super().resume(session)

    def _hand_over(self, agent: Opponent) -> None:
        session, game = self.session, self.game.copy()
        session.practice = session.practice or ("handed" if session.started else "joined")
        name = f"You, then {agent.name}" if game.actions else agent.name
        self.tabs.watch(AnalysedGame(game, name, agent.make, plays=True), len(game.actions))

    def changed(self, just_ended: bool) -> None:
        super().changed(just_ended)
        self.solver.follow()

    def leave(self) -> None:
        super().leave()
        self.solver.follow()

    def advance(self, seconds: float) -> None:
        """The clock stands while a solution is shown."""
        super().advance(0 if self.solver.line else seconds)

    def side(self) -> Panel | None:
        return None if self.dealing else self.solver.solution()

    def toolbar(self) -> list[Button]:
        new, retry, *others = super().toolbar()
        if self._own_game and self.session.practice:
            retry = Button("My game", partial(self.resume, self._own_game), "b", "previous")
        return [new, retry, *others, self.solver.ask_button(), *([self.review_button()] if self.ended else [])]

    def menu(self) -> list[Button]:
        note = "It will not be counted in your record."
        agents = partial(choose_agent, self.context, "Hand this game to", "", self._hand_over, note)
        return [self.solver.solution_button(), Button("Hand over", agents, "x", "swap", self.can_move), *super().menu()]

    def ending(self) -> Panel:
        session, game = self.session, self.game
        again = Buttons([self.review_button(), self.retry_button(), self.new_button()])
        if session.demonstrated:
            back = Button("Back to my position", partial(self.go_back, self.solver.shown_from))
            text = "The solver finished this game, so it does not count as your win."
            return Panel("That was the solution", [Text(text), Buttons([back]), again])
        numbers = [
            ("Time", clock_text(session.seconds)),
            ("Moves", str(game.move_count)),
            ("Hints", str(session.hints)),
        ]
        if session.scoring == "timed":
            extra = session.score - game.score()
            numbers += [("Points for cards", f"{game.score():,}"), ("Points for time", f"{extra:+,}" if extra else "0")]
        summary = Grid([*numbers, labelled_score(game, session.scoring, session.seconds)], (2, 1))
        if game.won:
            initials = Button("Initials…", partial(ask_initials, self.context, self.ending, session.id), "i")
            return Panel(f"{ending_text(game)}!", [summary, *self.achievements, Buttons([initials, *again.buttons])])
        why = Text(f"{'' if game.over else 'More draws would not turn up a pair. '}{left_text(game)}.")
        back_or_ask = Buttons([self.undo_button(), self.solver.ask_button()])
        return Panel(ending_text(game), [why, summary, back_or_ask, again], 520)
