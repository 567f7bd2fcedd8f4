"""Asking the solver about a person's game."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from pyramid_env.game import Game
from pyramid_env.play.analysis.narration import verdict_kind, verdict_text
from pyramid_env.play.window.screens.base import Component
from pyramid_env.play.window.screens.demonstration import Demonstration
from pyramid_env.play.window.screens.human import HumanSide
from pyramid_env.play.window.ui.context import BackgroundTask, WindowContext
from pyramid_env.play.window.ui.explanation import COLOURS
from pyramid_env.play.window.ui.widgets import Button, Buttons, Panel, Row, Text
from pyramid_env.render import gfx
from pyramid_env.render.text import count_text, symbol_text
from pyramid_env.solver import solve
from pyramid_env.solver.blame import SOLVER_LIMITS, Blame, analyse, before_loss, blame
from pyramid_env.support.errors import InputError


class _Answer(NamedTuple):
    """With neither a `win` nor a `loss`, no moves ever won."""

    win: tuple[int, ...] = ()
    loss: Blame | None = None
    winners: Sequence[int] = ()  # the moves that would have won in its place


class SolverPanel(Component):
    """`others` are the buttons that an answer may offer: one to review the game, and one for a new game."""

    def __init__(self, context: WindowContext, human: HumanSide, others: Callable[[], tuple[Button, Button]]) -> None:
        self._context, self._human, self._others = context, human, others
        self._task = BackgroundTask[_Answer](context, "solver", "Asking the solver…", "The solver has no answer")
        self.demonstration = Demonstration(context, human)

    def tools(self) -> list[Button]:
        able = not self._human.dealing and not self._human.game.won
        show = Button("Show solution", partial(self.ask, show=True), "s", "play", able)
        stop = Button("Stop solution", self.demonstration.escape, "s", "pause", chosen=True)
        question = "Could I have won?" if self._human.ended else "Can I still win?"
        return [Button(question, self.ask, "w", "ask", able), stop if self.demonstration.running else show]

    def ask(self, show: bool = False) -> None:
        """With `show`, a win is played out."""
        self.demonstration.escape()
        self._context.close_panel()
        self._task.run(partial(self._solve, self._human.game), partial(self._solved, show))

    def leave(self) -> None:
        self._task.cancel()
        self.demonstration.escape()

    def _solve(self, game: Game) -> _Answer:
        solution = solve(game, "win", SOLVER_LIMITS, self._context.jobs.closing)
        if solution.winnable is None:
            raise InputError(f"the solver could not decide this in {SOLVER_LIMITS.seconds} seconds.")
        if solution.winnable or (before := before_loss(game)) is None:
            return _Answer(solution.actions if solution.winnable else ())
        analysis = analyse(before, self._context.jobs.closing)
        return _Answer((), blame(before, game.actions[len(before.actions)], analysis, SOLVER_LIMITS), analysis.winners)

    def _solved(self, show: bool, answer: _Answer) -> None:
        _, new_game = self._others()
        if answer.loss:
            self._tell_loss(answer.loss, answer.winners, show)
        elif not answer.win:
            text = "No sequence of moves clears this pyramid under these rules, even from the start."
            self._tell("This deal cannot be won", [Text(text), Buttons([self._stay_button(), new_game])])
        else:
            demonstrate = Button("Show solution", partial(self.demonstration.start, answer.win), "s")
            text = "There is a way to clear the pyramid from here."
            self._tell("Yes, you can still win", [Text(text), Buttons([demonstrate, self._stay_button(primary=True)])])
            if show:
                demonstrate.action()

    def _tell_loss(self, found: Blame, winners: Sequence[int], show: bool) -> None:
        human, moves, (review, _) = self._human, len(found.before.actions), self._others()
        ago, move = len(human.game.actions) - moves, symbol_text(human.game.moves[moves])
        go_back = partial(self._go_back, found, winners, show)
        back = Button("Show from there" if show else "Go back there", go_back, primary=True)
        rows: list[Row] = [
            Text(f"Move {moves + 1}, {move}, lost the game {count_text(ago, 'move')} ago."),
            Text(f"{verdict_kind(found).capitalize()}. {verdict_text(found)}", gfx.MUTED),
            Buttons([self._stay_button(), review, back]),
        ]
        self._tell(f"Yes, until move {moves + 1}" if human.ended else "No, you can no longer win", rows, 520)

    def _tell(self, title: str, rows: list[Row], width: int = 480) -> None:
        self._human.note_solved()
        self._context.open_panel(lambda: Panel(title, rows, width))

    def _stay_button(self, primary: bool = False) -> Button:
        return Button("Stay here" if self._human.ended else "Keep playing", self._context.close_panel, primary=primary)

    def _go_back(self, found: Blame, winners: Sequence[int], show: bool) -> None:
        """The losing move is lit, and in green each one that wins."""
        human, before, played = self._human, found.before, found.action
        human.go_back(len(before.actions))
        if show and found.win:
            self.demonstration.start(found.win)
            return
        winners = list(dict.fromkeys([*found.win[:1], *winners]))
        human.hints.light(dict.fromkeys(winners, gfx.GREEN) | {played: COLOURS[verdict_kind(found)]})
        lost, *names = (symbol_text(before.move_name(action)) for action in (played, *winners))
        others = f" Still winning, in green: {', '.join(names)}" if names else ""
        self._context.say(f"{lost} lost the game here.{others}", math.inf)
