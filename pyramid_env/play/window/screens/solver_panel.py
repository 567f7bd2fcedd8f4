"""Asking the solver about a person's game."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from pyramid_env.game import Game
from pyramid_env.play.analysis.lines import UNDECIDED, Line
from pyramid_env.play.analysis.narration import verdict_kind, verdict_text
from pyramid_env.play.window.screens.human import PlayScreen
from pyramid_env.play.window.screens.solution import solution_panel
from pyramid_env.play.window.ui.context import BackgroundTask
from pyramid_env.play.window.ui.explanation import COLOURS
from pyramid_env.play.window.ui.widgets import Button, Panel, Text
from pyramid_env.render import gfx
from pyramid_env.render.board import Marks
from pyramid_env.render.text import count_text, goal_text, spelled, suitless_cards
from pyramid_env.solver import solve
from pyramid_env.solver.blame import SOLVER_LIMITS, Blame, analyse, before_loss, blame
from pyramid_env.support.errors import InputError

_COUNTS = "If you let the solution make the last move, this game counts as lost."


class _Answer(NamedTuple):
    """With neither a `win` nor a `loss`, no moves ever won."""

    win: Line | None = None  # from here, or else from before the loss
    loss: Blame | None = None
    winners: Sequence[int] = ()  # the moves that would have won in its place


def _solution(game: Game, win: Sequence[int]) -> Line | None:
    text = "Press Space for each move, or make it on the cards."
    return Line.of("Solution", text, game, win, suitless_cards(game.deal)) if win else None


class SolverPanel:
    def __init__(self, human: PlayScreen) -> None:
        self._context, self._human = human.context, human
        self._task = BackgroundTask[_Answer](human.context, "solver", "Asking the solver…", "The solver has no answer")
        self.line: Line | None = None  # the solution, while it is shown
        self.shown_from = 0  # the number of moves before it

    def ask_button(self) -> Button:
        question = "Could I have won?" if self._human.ended else "Can I still win?"
        return Button(question, self.ask, "w", "ask", not self._human.dealing and not self._human.game.won)

    def solution_button(self) -> Button:
        if self.line:
            return Button("Hide solution", partial(self._list, None), "s", "close")
        text = "Once you have seen it, no game on this deal can set a best score or time. " + _COUNTS
        offer = partial(self._context.confirm, "Show the solution?", text, "Show solution", partial(self.ask, True))
        return Button("Show solution", offer, "s", "play", self.ask_button().enabled)

    def ask(self, show: bool = False) -> None:
        """With `show`, a win is listed."""
        self._task.run(partial(self._solve, self._human.game), partial(self._solved, show))

    def follow(self) -> None:
        """After a change. The solution stays for as long as the game keeps to it."""
        self._task.cancel()
        self.line = self.line if self.line and self._human.game.key in self.line.moves else None

    def solution(self) -> Panel | None:
        """Its next move is lit."""
        if not self.line:
            return None
        game = self._human.game
        if move := self.line.moves[game.key]:
            self._human.table.marks = Marks.lit(game, {move.action: gfx.HINT})
        return solution_panel(self._context, self.line, move, self._step, Button("Hide", partial(self._list, None)))

    def _list(self, win: Line | None) -> None:
        self.line, self.shown_from = win, len(self._human.game.actions)
        self._human.light({})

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
        human, ask, goal = self._human, self._context.ask, goal_text(self._human.game.rules)
        stay = Button("Stay here" if human.ended else "Keep playing", primary=not (answer.loss or human.ended))
        human.note_solved()
        if found := answer.loss:
            moves = len(found.before.actions)
            move, ago = (
                spelled(human.game, human.game.moves[moves]),
                count_text(len(human.game.actions) - moves, "move"),
            )
            title = f"Yes, until move {moves + 1}" if human.ended else "No, you can no longer win"
            why = Text(f"{verdict_kind(found).capitalize()}. {verdict_text(found)}", gfx.MUTED)
            go_back = partial(self._go_back, found, answer.winners, answer.win if show else None)
            back = Button("Show from there" if show else "Go back there", go_back, primary=True)
            ask(
                title,
                f"Move {moves + 1}, {move}, lost the game {ago} ago.",
                stay,
                human.review_button(),
                back,
                more=[why],
            )
        elif not answer.win:
            text = f"No sequence of moves clears {goal} under these rules, even from the start."
            ask("This deal cannot be won", text, stay, human.new_button(primary=human.ended))
        elif show:
            self._list(answer.win)
        else:
            demonstrate = Button("Show solution", partial(self._list, answer.win), "s")
            ask("Yes, you can still win", f"There is a way to clear {goal} from here. {_COUNTS}", demonstrate, stay)

    def _go_back(self, found: Blame, winners: Sequence[int], show: Line | None) -> None:
        """The losing move is lit, and in green each one that wins."""
        human, before, played = self._human, found.before, found.action
        human.go_back(len(before.actions))
        if show:
            self._list(show)
            return
        winners = list(dict.fromkeys([*found.win[:1], *winners]))
        colours = dict.fromkeys(winners, gfx.GREEN) | {played: COLOURS[verdict_kind(found)]}
        lost, *names = (spelled(before, before.move_name(action)) for action in (played, *winners))
        others = f" Still winning, in green: {', '.join(names)}" if names else ""
        human.light(colours, f"{lost} lost the game here.{others}")
