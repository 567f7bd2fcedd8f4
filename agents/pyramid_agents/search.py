"""Fair players that search. They shuffle the unseen cards, and ask the solver which moves keep each such game winnable.

The solver plays each sampled game as if it knew the order, so it often sees no harm in a move that a player would
regret. The network was trained without that knowledge, so its preference counts too, and settles what is close.
"""

from dataclasses import dataclass, replace

import numpy as np

from pyramid_agents.base import Advice, Agent
from pyramid_agents.networks.scorer.features import only_candidates
from pyramid_agents.networks.scorer.inference import PPOAgent, softmax
from pyramid_agents.weights import Weights
from pyramid_env import InputError
from pyramid_env.game import ACTIONS, View
from pyramid_env.game.position import Position
from pyramid_env.game.step import step_all
from pyramid_env.solver import Limits, solve
from pyramid_env.solver.batch import judge_actions
from pyramid_env.solver.search import FOUND, PAUSED, new_workspace

_ROUND = 16  # stocks sampled between looks at the tally
_UNDECIDED = 0.3  # the worth of a move whose search ran out of nodes: a win that is hard to find is easy to miss
_LEAST_LOG_ODDS = -8  # the network's dislike of a move counts up to here
_HEAD_START = 10  # the network's preference counts as if this many winnable stocks had been sampled already


@dataclass(frozen=True)
class Effort:
    """Counted in solver nodes and never in seconds, so that a game is the same on any machine."""

    budget: int  # nodes for one move; the round that passes it is the last
    samples: int  # the most stocks for one move
    nodes: int  # for one search of a sampled stock
    known_nodes: int | None  # for one search once the whole stock is known; None is no limit
    prior: float  # what one unit of the network's log odds is worth, as a share of the winnable stocks
    confidence: float  # a move drops out once it trails by this many standard errors


class _SamplingAgent(Agent):
    searches = True

    def __init__(self, weights: Weights, effort: Effort) -> None:
        self.network, self.effort = PPOAgent(weights), effort
        self._space = new_workspace(1)

    def choose(self, view: View, rng: np.random.Generator) -> int:
        (only,) = only_candidates(view.state)
        return int(only) if only >= 0 else self.advise(view, rng).action

    def advise(self, view: View, rng: np.random.Generator) -> Advice:
        """Until the whole stock is known, the estimate is the network's own, which search improves on."""
        (scores,), (chances,) = self.network.judge(view.state)
        probabilities = softmax(scores)
        estimate = min(1.0, float(probabilities @ chances))
        actions = np.array([action for action in np.argsort(-scores, kind="stable") if chances[action] > 0])
        if len(actions) and len(view.unseen) <= 1:
            probabilities, estimate = self._solved(view, actions, probabilities, estimate)
        elif len(actions) > 1:
            probabilities = self._sampled(view, actions, np.maximum(scores - scores.max(), _LEAST_LOG_ODDS), rng)
        return Advice(int(probabilities.argmax()), probabilities / probabilities.sum(), estimate)

    def _solved(
        self, view: View, actions: np.ndarray, probabilities: np.ndarray, estimate: float
    ) -> tuple[np.ndarray, float]:
        """The network's favourite among the moves that win. Those that it likes better are refuted, and get 0."""
        limits = Limits(self.effort.known_nodes)
        solution = solve(Position(view.state), limits=limits)
        if not solution.winnable:
            return probabilities, estimate if solution.winnable is None else 0.0
        left = np.zeros(ACTIONS)
        left[actions] = np.maximum(probabilities[actions], 1e-30)
        for action in actions[:-1]:
            after = view.state.copy()
            step_all(after, action[None])
            if action == solution.actions[0] or solve(Position(after), limits=limits).winnable:
                left[action] *= 1 + 1e-9  # ahead of its equals
                break
            left[action] = 0
        return left, 1.0

    def _sampled(self, view: View, actions: np.ndarray, log_odds: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Race the moves on the same stocks. A move's weight falls with the standard errors by which it trailed."""
        effort, seen = self.effort, view.state["seen"].item()
        worth, behind = np.zeros((0, len(actions))), np.full(ACTIONS, np.inf)
        nodes = samples = 0
        while len(actions) > 1 and nodes < effort.budget and samples < effort.samples:
            states, verdicts = np.repeat(view.state, _ROUND), np.empty((_ROUND, len(actions)), np.int64)
            states["cards"][:, seen:] = rng.permuted(states["cards"][:, seen:], axis=1)
            nodes += judge_actions(self._space, states, actions, effort.nodes, verdicts)
            samples += _ROUND
            telling = verdicts[(verdicts == FOUND).any(axis=1)]
            worth = np.vstack([worth, (telling == FOUND) + _UNDECIDED * (telling == PAUSED)])
            totals = worth.sum(axis=0) + effort.prior * log_odds[actions] * (len(worth) + _HEAD_START)
            errors = np.sqrt(np.square(worth - worth[:, [totals.argmax()]]).sum(axis=0) + 1)
            behind[actions] = (totals.max() - totals) / errors
            racing = behind[actions] <= effort.confidence
            actions, worth = actions[racing], worth[:, racing]
        return np.exp(-behind * (1 + behind / 2))


class LookaheadAgent(_SamplingAgent):
    """The network, checked by a small bounded search."""

    name = "ppo-lookahead"

    def __init__(self, weights: Weights) -> None:
        super().__init__(weights, Effort(25_000, 64, 1500, 50_000, prior=0.01, confidence=1.5))


class SearchAgent(_SamplingAgent):
    """The best fair player. Once it has seen the whole stock, it wins if that can be done."""

    name = "search"
    DEFAULT = Effort(600_000, 768, 10_000, None, prior=0.004, confidence=2.3)

    def __init__(self, weights: Weights, budget: int | None = None) -> None:
        if budget is not None and budget < 1:
            raise InputError(f"the budget is a number of nodes above 0, not {budget}")
        if budget is None:  # without a redeal every move is played blind, and most use their whole budget
            budget = self.DEFAULT.budget if weights.spec.redeals else self.DEFAULT.budget // 2
        samples = max(_ROUND, self.DEFAULT.samples * budget // self.DEFAULT.budget)
        super().__init__(weights, replace(self.DEFAULT, budget=budget, samples=samples))
