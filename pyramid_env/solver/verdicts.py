"""Whether a move was sound, given only what the player knew. docs/solver.md states the rule."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from pyramid_env.game import View
from pyramid_env.game.step import states_after
from pyramid_env.solver.api import QUICK_NODES
from pyramid_env.solver.batch import solve_all
from pyramid_env.solver.fair.api import solve_fair, worth_trying
from pyramid_env.solver.limits import Limits

Verdict = Literal["mistake", "bad-luck", "unclear"]  # for a move that lost. "bad-luck" means that it was sound

NODES = 2_000_000  # for the exact chances, and as many again for sampled stocks if those are out of reach
SOUND_COST = 0.01  # a move that costs at most this much of a chance is sound
SAMPLED_COST = 0.03  # sampling calls a move sound once no other can lead it by this much
STANDARD_ERRORS = 2.5  # more than the usual 2, since the lead is looked at after every round
_ROUND, _MOST_STOCKS = 32, 1024
_HARD_NODES = 100_000  # for one move on one sampled stock


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    best: int  # the move that did best
    chances: tuple[float, float]  # after that move, and after the one judged. If sampled: the shares of stocks won
    stocks: int = 0  # the sampled stocks that the two were tried on; 0 if the chances are exact

    @property
    def cost(self) -> float | None:
        """The chance of winning that the move gave away, where that is exact."""
        return None if self.stocks else self.chances[0] - self.chances[1]


def judge_move(view: View, action: int, others: Sequence[int] | None = None, nodes: int = NODES) -> Judgement:
    """Compare a move with `others`, by default all the legal ones. The same view always gets the same answer."""
    others = [other for other in (view.legal_actions if others is None else others) if other != action]
    chances = solve_fair(view, worth_trying(view, nodes)).chances  # None where it does not reach
    return judgement_from(chances, action, others) if chances else sampled_judgement(view, action, others, nodes)


def judgement_from(chances: Mapping[int, float], action: int, others: Sequence[int]) -> Judgement:
    """For a caller that has each move's exact chance already."""
    best = max([action, *others], key=chances.__getitem__)
    sound = round(chances[best] - chances[action], 12) <= SOUND_COST
    return Judgement("bad-luck" if sound else "mistake", best, (chances[best], chances[action]))


def sampled_judgement(view: View, action: int, others: Sequence[int], nodes: int = NODES) -> Judgement:
    """The solver tries the moves on the same shuffled stocks, until one is clearly better or none can be.

    A search that runs out of nodes counts against either verdict, so it is never evidence.
    """
    rng, spent, actions = np.random.default_rng(0), 0, np.array([action, *others])
    won = not_lost = np.empty((0, len(actions)), int)  # 0 or 1, by stock and action. The move judged has column 0
    while True:
        stocks = np.concatenate([view.sample(rng).state for _ in range(_ROUND)])
        after = states_after(stocks.repeat(len(actions)), np.tile(actions, _ROUND))
        found = solve_all(after, QUICK_NODES, retry=Limits(_HARD_NODES))
        spent += int(found.nodes.sum())
        won = np.vstack([won, found.winnable.reshape(_ROUND, -1)])
        not_lost = np.vstack([not_lost, (found.winnable | ~found.decided).reshape(_ROUND, -1)])

        least = _lead(won[:, 1:] - not_lost[:, :1], -STANDARD_ERRORS)
        may_be_better = _lead(not_lost[:, 1:] - won[:, :1], STANDARD_ERRORS) >= SAMPLED_COST
        verdict: Verdict = "mistake" if (least > SOUND_COST).any() else "unclear" if may_be_better.any() else "bad-luck"
        if verdict != "unclear" or spent >= nodes or len(won) >= _MOST_STOCKS:
            shares = won.mean(axis=0)
            best = 1 + least.argmax() if verdict == "mistake" else shares.argmax()
            return Judgement(verdict, int(actions[best]), (float(shares[best]), float(shares[0])), len(won))
        kept = [True, *may_be_better]
        actions, won, not_lost = actions[kept], won[:, kept], not_lost[:, kept]


def _lead(differences: np.ndarray, errors: float) -> np.ndarray:
    """Each column's mean, plus so many standard errors. One difference is added, so that a few ties prove nothing."""
    stocks, mean = len(differences), differences.mean(axis=0)
    return mean + errors * np.sqrt(np.square(differences - mean).sum(axis=0) + 1) / stocks
