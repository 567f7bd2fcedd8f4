"""The move that lost a winnable game, as the solver sees it."""

from typing import NamedTuple

from pyramid_env import Game
from pyramid_env.solver import solve
from pyramid_env.solver.blame import before_loss, blame
from pyramid_env.solver.verdicts import Verdict

DRAWS = ("draw", "redeal")
REMOVALS = ("pyramid pair", "pyramid and waste", "pyramid and stock", "waste and stock", "King")
_STOPS: dict[str, tuple[str, Verdict]] = {"illegal": ("illegal move", "mistake"), "wrapper": ("cut short", "unclear")}
KINDS = (*DRAWS, *REMOVALS, *(kind for kind, _ in _STOPS.values()))


class Blunder(NamedTuple):
    move: int  # counted from 1
    in_pass: int
    kind: str  # one of KINDS
    stock_seen: bool  # whether the order of the whole stock was known
    better: str = ""  # a move that would have won
    verdict: Verdict = "mistake"  # or "bad-luck", or "unclear"
    cost: float | None = None  # the chance of winning that it gave away, where that is known exactly
    matters: str = ""  # the move at which that win parts from the game: `better`, unless that only puts the choice off


COLUMNS = tuple(f"blunder_{name.removeprefix('in_')}" for name in Blunder._fields)  # in a games file or a DataFrame


def find_blunder(game: Game, stopped: str = "") -> Blunder | None:
    """None if the game never was winnable; or if it still is, and nothing has `stopped` it as in a `GameResult`."""
    if (before := before_loss(game)) is None:
        if stopped not in _STOPS or not (win := solve(game).actions):
            return None
        (kind, verdict), better = _STOPS[stopped], game.move_name(win[0])
        return Blunder(len(game.actions) + 1, game.current_pass, kind, game.stock_known, better, verdict, None, better)
    moves = len(before.actions)
    action = game.actions[moves]
    found, kind = blame(before, action), _kind(before, action)
    line, verdict, cost = found.better, found.judgement.verdict, found.judgement.cost
    return Blunder(moves + 1, before.current_pass, kind, before.stock_known, line[0], verdict, cost, line[-1])


def _kind(game: Game, action: int) -> str:
    piles = game.action_piles(action)
    if len(piles) < 2:
        return "King" if piles else game.move_name(action)
    return "pyramid pair" if piles[0] == piles[1] else " and ".join(piles)
