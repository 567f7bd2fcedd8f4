"""Asking the solver about a person's game."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from pygame import Rect

from pyramid_env.game import Game
from pyramid_env.play.analysis.lines import UNDECIDED, Line
from pyramid_env.play.analysis.narration import verdict_kind, verdict_text
from pyramid_env.play.window.screens.base import Component
from pyramid_env.play.window.screens.human import HumanSide
from pyramid_env.play.window.screens.solution import SolutionPanel
from pyramid_env.play.window.ui.context import BackgroundTask, WindowContext
from pyramid_env.play.window.ui.explanation import COLOURS
from pyramid_env.play.window.ui.menus import confirm
from pyramid_env.play.window.ui.widgets import Button, Buttons, Panel, Placed, Row, Text
from pyramid_env.render import gfx
from pyramid_env.render.display_list import DrawTarget
from pyramid_env.render.text import count_text, goal_text, spelled, suitless_cards
from pyramid_env.solver import solve
from pyramid_env.solver.blame import SOLVER_LIMITS, Blame, analyse, before_loss, blame
from pyramid_env.support.errors import InputError


class _Answer(NamedTuple):
    """With neither a `win` nor a `loss`, no moves ever won."""

    win: Line | None = None  # from here, or else from before the loss
    loss: Blame | None = None
    winners: Sequence[int] = ()  # the moves that would have won in its place


def _solution(game: Game, win: Sequence[int]) -> Line | None:
    text = "Press Space for each move, or make it on the cards."
    return Line.of("Solution", text, game, win, suitless_cards(game.deal)) if win else None


class SolverPanel(Component):
    """`others` are the buttons that an answer may offer: one to review the game, and one for a new game."""

    def __init__(self, context: WindowContext, human: HumanSide, others: Callable[[], tuple[Button, Button]]) -> None:
        self._context, self._human, self._others = context, human, others
        self._task = BackgroundTask[_Answer](context, "solver", "Asking the solver…", "The solver has no answer")
        self._line: Line | None = None  # the solution, while it is shown
        self.side: SolutionPanel | None = None
        self.shown_from = 0  # the number of moves before it

    def tools(self) -> list[Button]:
        able = not self._human.dealing and not self._human.game.won
        show = Button("Show solution", self._offer_solution, "s", "play", able)
        hide = Button("Hide solution", partial(self._show, None), "s", "close")
        question = "Could I have won?" if self._human.ended else "Can I still win?"
        return [Button(question, self.ask, "w", "ask", able), hide if self._line else show]

    def ask(self, show: bool = False) -> None:
        """With `show`, a win is listed."""
        self._context.close_panel()
        self._task.run(partial(self._solve, self._human.game), partial(self._solved, show))

    def leave(self) -> None:
        self._task.cancel()

    def follow(self) -> None:
        """After a change of position. The solution stays for as long as the game keeps to it."""
        self._task.cancel()
        self._show(self._line if self._line and self._human.game.key in self._line.moves else None)

    def arrange(self, area: Rect) -> None:
        game, hide = self._human.game, Button("Hide", partial(self._show, None))
        self.side = self._line and SolutionPanel(self._context, area, self._line, game.key, self._step, hide)
        if self.side and self.side.action is not None:
            self._human.hints.light({self.side.action: gfx.HINT})

    def board_buttons(self) -> Placed:
        return self.side.buttons if self.side else []

    def paint_background(self, surface: DrawTarget) -> None:
        if self.side:
            self.side.paint(surface)

    def _offer_solution(self) -> None:
        text = "Once you have seen it, no game on this deal can set a best score or time."
        confirm(self._context, "Show the solution?", text, "Show solution", partial(self.ask, show=True))

    def _list(self, win: Line) -> None:
        self._context.close_panel()
        self.shown_from = len(self._human.game.actions)
        self._show(win)

    def _show(self, line: Line | None) -> None:
        self._line, self._human.clock_held = line, bool(line)
        self._human.hints.clear()

    def _step(self, action: int) -> None:
        self._human.session.demonstrated = Game.at(self._human.game.state, moves=[action]).won
        self._human.play(action)

    def _solve(self, game: Game) -> _Answer:
        solution = solve(game, "win", SOLVER_LIMITS, self._context.jobs.closing)
        if solution.winnable is None:
            raise InputError(UNDECIDED)
        if solution.winnable or (before := before_loss(game)) is None:
            return _Answer(_solution(game, solution.actions))
        analysis = analyse(before, self._context.jobs.closing)
        loss = blame(before, game.actions[len(before.actions)], analysis, SOLVER_LIMITS)
        return _Answer(_solution(before, loss.win), loss, analysis.winners)

    def _solved(self, show: bool, answer: _Answer) -> None:
        (_, new_game), goal = self._others(), goal_text(self._human.game.rules)
        if answer.loss:
            self._tell_loss(answer.loss, answer.winners, answer.win if show else None)
        elif not answer.win:
            text = f"No sequence of moves clears {goal} under these rules, even from the start."
            self._tell("This deal cannot be won", [Text(text), Buttons([self._stay_button(), new_game])])
        else:
            demonstrate = Button("Show solution", partial(self._list, answer.win), "s")
            text = f"There is a way to clear {goal} from here."
            self._tell("Yes, you can still win", [Text(text), Buttons([demonstrate, self._stay_button(primary=True)])])
            if show:
                demonstrate.action()

    def _tell_loss(self, found: Blame, winners: Sequence[int], show: Line | None) -> None:
        human, moves, (review, _) = self._human, len(found.before.actions), self._others()
        ago, move = len(human.game.actions) - moves, spelled(human.game, human.game.moves[moves])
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

    def _go_back(self, found: Blame, winners: Sequence[int], show: Line | None) -> None:
        """The losing move is lit, and in green each one that wins."""
        human, before, played = self._human, found.before, found.action
        human.go_back(len(before.actions))
        if show:
            self._list(show)
            return
        winners = list(dict.fromkeys([*found.win[:1], *winners]))
        human.hints.light(dict.fromkeys(winners, gfx.GREEN) | {played: COLOURS[verdict_kind(found)]})
        lost, *names = (spelled(before, before.move_name(action)) for action in (played, *winners))
        others = f" Still winning, in green: {', '.join(names)}" if names else ""
        self._context.say(f"{lost} lost the game here.{others}", math.inf)
