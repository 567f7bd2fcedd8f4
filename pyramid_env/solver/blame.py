"""What the two solvers say of each legal move in a position, and of the move that lost a game."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from pyramid_env.game import Game
from pyramid_env.solver import Limits, last_winnable, solve, solve_fair
from pyramid_env.solver.fair.api import worth_trying
from pyramid_env.solver.limits import NO_LIMITS
from pyramid_env.solver.partners import Need, need_for
from pyramid_env.solver.verdicts import NODES, Judgement, judge_move
from pyramid_env.support.errors import InputError

SOLVER_LIMITS = Limits(seconds=20)  # while a person waits
_MOVE_LIMITS = Limits(nodes=10_000_000)  # for the solver that sees every card, after one move


class Analysis(NamedTuple):
    wins: dict[int, bool | None]  # by action, with every card in sight. None where the solver gave up
    chances: dict[int, float] | None  # by action, exact, for a player who sees no hidden card. None if out of reach

    @property
    def winners(self) -> list[int]:
        return [action for action, wins in self.wins.items() if wins]


class Blame(NamedTuple):
    """The move that turned a winnable game into a lost one."""

    before: Game
    action: int
    judgement: Judgement
    win: tuple[int, ...]  # a line that wins instead; empty only if a limit stopped the solver
    shared: int = 0  # the moves at its start that could as well come after the losing one, and only put off the choice
    need: Need | None = None  # why the move loses, where the deadlock test proves it

    @property
    def better(self) -> list[str]:
        """The names of the win's moves up to the one that matters, which is the last."""
        return Game.at(self.before.state, moves=self.win[: self.shared + 1]).moves


def analyse(game: Game, cancel: threading.Event | None = None) -> Analysis:
    afters = {action: Game.at(game.state, moves=[action]) for action in game.legal_actions}
    wins = {action: solve(after, "win", _MOVE_LIMITS, cancel).winnable for action, after in afters.items()}
    if not game.stock_known:
        return Analysis(wins, fair_chances(game, cancel))
    return Analysis(wins, None if None in wins.values() else {action: float(bool(won)) for action, won in wins.items()})


def before_loss(game: Game) -> Game | None:
    """The game as it stood before the move that lost it. None if it never was winnable, or still is."""
    moves = None if game.won else last_winnable(game)
    return None if moves in (None, len(game.actions)) else game.copy(moves)


def blame(before: Game, action: int, analysis: Analysis | None = None, limits: Limits = NO_LIMITS) -> Blame:
    """For the action that loses this winnable game. An `analysis` only saves work. `limits` are for finding the win.

    The win begins with the best chance, exact or sampled. Among equals it is a move that rules the losing one out,
    and then a King.
    """
    others, judged, chances = [other for other in before.legal_actions if other != action], None, None
    if not before.stock_known:
        chances = analysis.chances if analysis else fair_chances(before)
        judged = judge_move(before, action, chances)

    def chance(move: int) -> float:
        return round(chances[move], 12) if chances else float(judged is not None and move == judged.best)

    hopeful = [other for other in others if not analysis or analysis.wins[other] is not False]
    hopeful.sort(key=lambda move: (-chance(move), _shared(before, action, [move]), len(before.action_cards(move)) != 1))
    win = _first_win(before, hopeful, limits)
    if shared := _shared(before, action, win):  # the move that matters comes first, if it wins at once too
        matters = Game.at(before.state, moves=win[: shared + 1]).moves[-1]
        win = _first_win(before, [move for move in hopeful if before.move_name(move) == matters], limits) or win
    judged = judged or Judgement("mistake", action, (1.0, 0.0))
    if win and chance(win[0]) == chance(judged.best):
        judged = replace(judged, best=win[0])
    return Blame(before, action, judged, win, _shared(before, action, win), need_for(before, action))


def _shared(before: Game, action: int, line: Sequence[int]) -> int:
    """How many of the line's first moves lead to one position, whether `action` is played before them or after."""
    name, first, last = before.move_name(action), Game.at(before.state, moves=[action]), Game.at(before.state)
    for index, move in enumerate(line):
        try:
            first.play(last.move_name(move))
            last.play(move)
            if Game.at(last.state, moves=[name]).key != first.key:
                return index
        except InputError:  # one of the two has ruled the other out
            return index
    return len(line)


def fair_chances(game: Game, cancel: threading.Event | None = None) -> dict[int, float] | None:
    return solve_fair(game, worth_trying(game, NODES), cancel).chances


def _first_win(before: Game, actions: list[int], limits: Limits) -> tuple[int, ...]:
    for action in actions:
        solution = solve(Game.at(before.state, moves=[action]), "win", limits)
        if solution.winnable:
            return action, *solution.actions
    return ()
