"""The move that lost a game: the verdict on it, and a line that would have won."""

from dataclasses import dataclass

from pyramid_env.game import Game
from pyramid_env.solver.api import solve
from pyramid_env.solver.limits import NO_LIMITS, Limits
from pyramid_env.solver.verdicts import Judgement, judge_move


@dataclass(frozen=True)
class Blame:
    judgement: Judgement
    win: tuple[int, ...]  # a line that wins instead; empty only if a limit stopped the solver


def blame(before: Game, action: int, limits: Limits = NO_LIMITS) -> Blame:
    """For the action that turns this winnable game into a lost one. The `limits` are for finding the win."""
    others = [other for other in before.legal_actions if other != action]
    if before.stock_known:
        win = _first_win(before, others, limits)
        return Blame(Judgement("mistake", win[0] if win else action, (1.0, 0.0)), win)
    judgement = judge_move(before.view(), action)
    return Blame(judgement, _first_win(before, sorted(others, key=lambda other: other != judgement.best), limits))


def _first_win(before: Game, actions: list[int], limits: Limits) -> tuple[int, ...]:
    for action in actions:
        solution = solve(Game.at(before.state, before.deal, [action]), "win", limits)
        if solution.winnable:
            return action, *solution.actions
    return ()
