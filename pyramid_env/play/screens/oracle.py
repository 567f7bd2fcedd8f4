"""Asking the solver about a person's game."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from pyramid_env.errors import InputError
from pyramid_env.game import Game
from pyramid_env.play.line import SOLVER_LIMITS, snapshot
from pyramid_env.play.narration import fault, reasons
from pyramid_env.play.screens.base import Part
from pyramid_env.play.screens.demonstration import Demonstration
from pyramid_env.play.screens.human import Human
from pyramid_env.play.ui.desk import Desk, Errand
from pyramid_env.play.ui.widgets import Button, Buttons, Panel, Row, Text
from pyramid_env.render import ink
from pyramid_env.render.text import count_text, symbol_text
from pyramid_env.solver import last_winnable, solve
from pyramid_env.solver.blame import blame


class _Answer(NamedTuple):
    win: tuple[int, ...] = ()
    turning_point: int | None = None  # the last number of moves after which there was a win
    why: str = ""


class Oracle(Part):
    """`others` are the buttons that an answer may offer: one to review the game, and one for a new game."""

    def __init__(self, desk: Desk, human: Human, others: Callable[[], tuple[Button, Button]]) -> None:
        self._desk, self._human, self._others = desk, human, others
        self._errand = Errand[_Answer](desk, "solver", "Asking the solver…", "No answer")
        self.demonstration = Demonstration(desk, human)

    def tools(self) -> list[Button]:
        able = not self._human.dealing and not self._human.game.won
        show = Button("Show solution", partial(self.ask, show=True), "s", "play", able)
        stop = Button("Stop solution", self.demonstration.escape, "s", "pause", chosen=True)
        question = "Could I have won?" if self._human.ended else "Can I still win?"
        return [Button(question, self.ask, "w", "ask", able), stop if self.demonstration.running else show]

    def ask(self, show: bool = False) -> None:
        """With `show`, a win is played out."""
        position = snapshot(self._human.game)
        self.demonstration.escape()
        self._desk.close_panel()
        self._errand.run(lambda: self._think(position()), partial(self._tell, show))

    def leave(self) -> None:
        self._errand.cancel()
        self.demonstration.escape()

    def _think(self, game: Game) -> _Answer:
        solution = solve(game, "win", SOLVER_LIMITS, self._desk.jobs.closing)
        if solution.winnable is None:
            raise InputError(f"the solver could not decide this in {SOLVER_LIMITS.seconds} seconds.")
        if solution.winnable or (moves := last_winnable(game)) is None:
            return _Answer(solution.actions)
        before = game.copy(moves)
        found = blame(before, game.actions[moves], SOLVER_LIMITS)
        return _Answer((), moves, f"{fault(found).capitalize()}. {reasons(before, found)}")

    def _tell(self, show: bool, answer: _Answer) -> None:
        self._desk.keeper.note_solved(self._human.game.deal)
        self._human.save()
        if answer.win and show:
            self.demonstration.start(answer.win)
        else:
            self._desk.open_panel(partial(self._panel, answer, show))

    def _panel(self, answer: _Answer, show: bool) -> Panel:
        human, moves, (review, new_game) = self._human, answer.turning_point, self._others()
        stay = Button("Stay here" if human.ended else "Keep playing", self._desk.close_panel, primary=bool(answer.win))
        if answer.win:
            demonstrate = Button("Show solution", partial(self.demonstration.start, answer.win), "s")
            text = "There is a way to clear the pyramid from here."
            return Panel("Yes, you can still win", [Text(text), Buttons([demonstrate, stay])])
        if moves is None:
            text = "No sequence of moves clears this pyramid under these rules, even from the start."
            return Panel("This deal cannot be won", [Text(text), Buttons([stay, new_game])])

        def go_back() -> None:
            human.go_back(moves)
            if show:
                self.ask(show=True)

        ago, slip = len(human.game.actions) - moves, symbol_text(human.game.moves[moves])
        back = Button("Go back and show" if show else "Go back there", go_back, primary=True)
        rows: list[Row] = [
            Text(f"Move {moves + 1}, {slip}, lost the game {count_text(ago, 'move')} ago."),
            Text(answer.why, ink.MUTED),
            Buttons([stay, review, back]),
        ]
        return Panel(f"{'Yes, until' if human.ended else 'Not since'} move {moves + 1}", rows, 520)
