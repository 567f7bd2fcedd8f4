"""Asking the solver about a person's game."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from pyramid_env.errors import InputError
from pyramid_env.game import Game
from pyramid_env.play.analysis import Analysis, analyse, with_best_win
from pyramid_env.play.line import SOLVER_LIMITS, snapshot
from pyramid_env.play.narration import fault, reasons
from pyramid_env.play.player import opinion_if_any
from pyramid_env.play.screens.base import Part
from pyramid_env.play.screens.demonstration import Demonstration
from pyramid_env.play.screens.human import Human
from pyramid_env.play.ui.desk import Desk, Errand
from pyramid_env.play.ui.explanation import COLOURS
from pyramid_env.play.ui.widgets import Button, Buttons, Panel, Row, Text
from pyramid_env.render import ink
from pyramid_env.render.text import count_text, symbol_text
from pyramid_env.solver import last_winnable, solve
from pyramid_env.solver.blame import Blame, blame

_ASKING = "Asking the solver…"


class _Loss(NamedTuple):
    before: Game  # the last position that could be won
    blame: Blame
    analysis: Analysis


class _Answer(NamedTuple):
    win: tuple[int, ...] = ()
    loss: _Loss | None = None


class Oracle(Part):
    """`others` are the buttons that an answer may offer: one to review the game, and one for a new game."""

    def __init__(self, desk: Desk, human: Human, others: Callable[[], tuple[Button, Button]]) -> None:
        self._desk, self._human, self._others = desk, human, others
        self._errand = Errand[_Answer](desk, "solver", _ASKING, "No answer")
        self._advice = Errand[_Answer](desk, "agent", _ASKING, "No answer")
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
        self._errand.run(lambda: self._think(position()), partial(self._solved, show))

    def leave(self) -> None:
        self._errand.cancel()
        self._advice.cancel()
        self.demonstration.escape()

    def _think(self, game: Game) -> _Answer:
        solution = solve(game, "win", SOLVER_LIMITS, self._desk.jobs.closing)
        if solution.winnable is None:
            raise InputError(f"the solver could not decide this in {SOLVER_LIMITS.seconds} seconds.")
        if solution.winnable or (moves := last_winnable(game)) is None:
            return _Answer(solution.actions)
        before = game.copy(moves)
        found = blame(before, game.actions[moves], SOLVER_LIMITS)
        return _Answer(loss=_Loss(before, found, analyse(before, self._desk.jobs.closing)))

    def _solved(self, show: bool, answer: _Answer) -> None:
        if answer.loss:
            self._advice.run(partial(self._choose_win, answer.loss), partial(self._tell, show))
        else:
            self._tell(show, answer)

    def _choose_win(self, loss: _Loss) -> _Answer:
        opinion = opinion_if_any(self._desk.roster.adviser, loss.before)
        return _Answer(loss=loss._replace(blame=with_best_win(*loss, opinion)))

    def _tell(self, show: bool, answer: _Answer) -> None:
        self._desk.keeper.note_solved(self._human.game.deal)
        self._human.save()
        if answer.win and show:
            self.demonstration.start(answer.win)
        else:
            self._desk.open_panel(partial(self._panel, answer, show))

    def _panel(self, answer: _Answer, show: bool) -> Panel:
        human, loss, (review, new_game) = self._human, answer.loss, self._others()
        stay = Button("Stay here" if human.ended else "Keep playing", self._desk.close_panel, primary=bool(answer.win))
        if answer.win:
            demonstrate = Button("Show solution", partial(self.demonstration.start, answer.win), "s")
            text = "There is a way to clear the pyramid from here."
            return Panel("Yes, you can still win", [Text(text), Buttons([demonstrate, stay])])
        if loss is None:
            text = "No sequence of moves clears this pyramid under these rules, even from the start."
            return Panel("This deal cannot be won", [Text(text), Buttons([stay, new_game])])
        moves = len(loss.before.actions)
        ago, slip = len(human.game.actions) - moves, symbol_text(human.game.moves[moves])
        back = Button("Go back and show" if show else "Go back there", partial(self._go_back, loss, show), primary=True)
        rows: list[Row] = [
            Text(f"Move {moves + 1}, {slip}, lost the game {count_text(ago, 'move')} ago."),
            Text(f"{fault(loss.blame).capitalize()}. {reasons(loss.before, loss.blame)}", ink.MUTED),
            Buttons([stay, review, back]),
        ]
        return Panel(f"{'Yes, until' if human.ended else 'Not since'} move {moves + 1}", rows, 520)

    def _go_back(self, loss: _Loss, show: bool) -> None:
        """The losing move is lit, and in green each one that wins."""
        human, before, win = self._human, loss.before, loss.blame.win
        played = human.game.actions[len(before.actions)]
        human.go_back(len(before.actions))
        if show and win:
            self.demonstration.start(win)
            return
        winners = list(dict.fromkeys([*win[:1], *loss.analysis.lines]))
        human.hints.light(dict.fromkeys(winners, ink.GREEN) | {played: COLOURS[fault(loss.blame)]})
        lost, *names = (symbol_text(before.move_name(action)) for action in (played, *winners))
        self._desk.say(
            f"{lost} lost the game here." + (f" Still winning, in green: {', '.join(names)}" if names else ""), math.inf
        )
