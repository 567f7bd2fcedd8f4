"""Fair players that search. With few cards unseen, the fair solver gives them the best move.

Before that, where the network is unsure, they shuffle the unseen cards and ask two judges.

The solver says whether a move keeps that game winnable. It sees to the end, but as if it knew the order. The network
plays on for a few cards and says how its chances then stand. It has no foresight, but can misjudge. Their errors have
little in common, so together they do better than either.
"""

from dataclasses import dataclass, replace

import numpy as np

from pyramid_agents.base import Advice, Agent
from pyramid_agents.choices import only_candidate
from pyramid_agents.networks.base import NetworkAgent, softmax
from pyramid_agents.playouts import playout_values
from pyramid_env import InputError
from pyramid_env.game import ACTIONS, View
from pyramid_env.planning import Games
from pyramid_env.solver import Limits, solve
from pyramid_env.solver.fair.api import best_fair_move, worth_trying

_UNDECIDED_VALUE = 0.3  # of a search that ran out of nodes: a win that is hard to find is easy to miss
_HOPELESS = 0.003  # below this chance of winning, the network plays alone
_EVEN = 0.5  # the chance of winning, for a network that gives none
_WHEN_SURE = 30  # where the network is sure of its move or of the outcome, the fair solver gets this many times less
_SOLVER_WEIGHT = 0.4  # of a move's worth. The rest is the network's chance after its playouts
_TOP_MOVE_MARGIN = 0.06  # the favourite gets its playouts unless the solver has put it this far behind
_TEMPERATURE = 0.01  # a move that is worth this much less is given e times less probability


@dataclass(frozen=True)
class Effort:
    """Counted in nodes and cards, never in seconds, so that a game does not depend on the machine's speed."""

    logit_margin: float  # a move is weighed if its log probability is within this of the favourite's
    prior_weight: float  # what one unit of log probability is worth, in an even game
    budget: int  # solver nodes for one move; the round that passes it is the last
    samples: int  # likewise for sampled stocks
    nodes: int  # for one search of a sampled stock
    known_nodes: int | None  # for one search once the whole stock is known; None is no limit
    confidence: float  # a move drops out once it trails by this many standard errors
    horizon: int  # the cards that a playout turns up
    playout_margin: float  # a move gets playouts if it trails by less than this, in an even game
    fair_nodes: int  # for the fair solver, on one position


class Searcher(Agent):
    searches = True

    def __init__(self, network: NetworkAgent, effort: Effort) -> None:
        self.network, self.effort = network, effort

    def choose(self, view: View, rng: np.random.Generator) -> int:
        only = only_candidate(view)
        return only if only >= 0 else self.advise(view, rng).action

    def advise(self, view: View, rng: np.random.Generator) -> Advice:
        """Where it is not `exact`, the estimate is the network's own, which search improves on."""
        advice = self.network.advise(view, rng)
        ranked = np.array(sorted(view.legal_actions, key=lambda action: -advice.probabilities[action]))
        if view.stock_known:
            return self._best_with_known_stock(view, ranked, advice)
        with np.errstate(divide="ignore"):
            log_odds = np.log(advice.probabilities[ranked] / advice.probabilities[ranked[0]])
        plausible, estimates = log_odds > -self.effort.logit_margin, advice.win_estimate is not None
        chance = _EVEN if advice.win_estimate is None else advice.win_estimate
        settled = plausible.sum() == 1 or min(chance, 1 - chance) < _HOPELESS
        nodes = self.effort.fair_nodes // _WHEN_SURE if settled else self.effort.fair_nodes
        if best := best_fair_move(view, ranked.tolist(), worth_trying(view, max(1, nodes))):
            return exactly(advice, *best)
        if plausible.sum() == 1 or chance < _HOPELESS:
            return advice
        stakes = max(0.05, 4 * chance * (1 - chance))
        worth = self._move_values(view, ranked[plausible], log_odds[plausible], stakes, estimates, rng)
        probabilities = np.zeros(ACTIONS)
        probabilities[ranked[plausible]] = softmax(worth / (_TEMPERATURE * stakes))
        return replace(advice, action=int(probabilities.argmax()), probabilities=probabilities)

    def _best_with_known_stock(self, view: View, ranked: np.ndarray, advice: Advice) -> Advice:
        """The network's favourite among the moves that win."""
        lost, after = True, Games([view]).repeat(len(ranked))
        after.step(ranked)
        for action, game in zip(ranked.tolist(), after, strict=True):
            if wins := solve(game, limits=Limits(self.effort.known_nodes)).winnable:
                return exactly(advice, action, 1.0)
            lost = lost and wins is False
        return exactly(advice, advice.action, 0.0) if lost else advice

    def _move_values(
        self,
        view: View,
        actions: np.ndarray,
        log_odds: np.ndarray,
        stakes: float,
        estimates: bool,
        rng: np.random.Generator,
    ) -> np.ndarray:
        """Each move's worth, less that of the best. Playouts need a network that `estimates` its chances."""
        worth = (
            self._successive_elimination(
                view, actions, self.effort.prior_weight * stakes * log_odds / _SOLVER_WEIGHT, rng
            )
            * _SOLVER_WEIGHT
        )
        close = worth > -self.effort.playout_margin * stakes**2
        close[0] |= worth[0] > -_TOP_MOVE_MARGIN
        if estimates and close.sum() > 1:
            until = len(view.unseen) - self.effort.horizon
            chances = playout_values(self.network, _determinize(view, actions[close], rng), until, self.effort.nodes)
            chances = np.nan_to_num(chances, nan=_EVEN)
            ahead = worth[close] + (1 - _SOLVER_WEIGHT) * chances.reshape(-1, close.sum()).mean(axis=0)
            worth[close] = ahead - ahead.max()
        return worth

    def _successive_elimination(
        self, view: View, actions: np.ndarray, prior: np.ndarray, rng: np.random.Generator
    ) -> np.ndarray:
        """Each move's `prior` plus the share of the same stocks that it keeps winnable, less that of the best."""
        effort, nodes = self.effort, 0
        alive, behind, wins = np.arange(len(actions)), np.zeros(len(actions)), np.zeros((0, len(actions)))
        while len(alive) > 1 and nodes < effort.budget and len(wins) < effort.samples:
            solved = _determinize(view, actions[alive], rng).solve(effort.nodes)
            nodes += solved.nodes.sum()
            found = solved.winnable + _UNDECIDED_VALUE * ~solved.decided
            wins = np.vstack([wins, found.reshape(-1, len(alive))])
            totals = wins.mean(axis=0) + prior[alive]
            behind[alive] = totals - totals.max()
            errors = np.sqrt(np.square(wins - wins[:, [totals.argmax()]]).sum(axis=0) + 1) / len(wins)
            staying = behind[alive] >= -effort.confidence * errors
            alive, wins = alive[staying], wins[:, staying]
        return behind


def exactly(advice: Advice, action: int, chance: float) -> Advice:
    """A network's advice, once a solver has found the best move. Those that the network liked better get 0."""
    left = np.where(advice.probabilities > advice.probabilities[action], 0, advice.probabilities)
    probabilities = left / left.sum() if left.any() else np.eye(ACTIONS)[action]
    return replace(advice, action=action, probabilities=probabilities, win_estimate=chance, exact=True)


def _determinize(view: View, actions: np.ndarray, rng: np.random.Generator) -> Games:
    """Each sampled stock, after each action.

    The stocks are the rotations of one shuffle, so every unseen card takes every place once.
    """
    unseen = rng.permutation(view.unseen)
    turns = np.arange(len(unseen))
    games = Games.arranged(view, unseen[(turns[:, None] + turns) % len(unseen)]).repeat(len(actions))
    games.step(np.tile(actions, len(unseen)))
    return games


class LookaheadAgent(Searcher):
    """The network, checked by a small search that looks one card ahead."""

    name = "ppo-lookahead"
    EFFORT = Effort(
        7, 0.002, 30_000, 64, 1500, 50_000, confidence=1.5, horizon=1, playout_margin=0.009, fair_nodes=50_000
    )

    def __init__(self, network: NetworkAgent, budget: int | None = None) -> None:
        super().__init__(network, self.EFFORT)


class SearchAgent(Searcher):
    """The strongest fair player of the full game. From about eight unseen cards on, it plays perfectly."""

    name = "search"
    EFFORT = Effort(
        10, 0.0015, 200_000, 256, 4000, None, confidence=2.0, horizon=3, playout_margin=0.01, fair_nodes=700_000
    )

    def __init__(self, network: NetworkAgent, budget: int | None = None) -> None:
        if budget is not None and budget < 1:
            raise InputError(f"the budget is a number of nodes above 0, not {budget}")
        usual = self.EFFORT
        scale = (budget or usual.budget) / usual.budget
        horizon = round(usual.horizon * scale**0.5)
        samples = max(1, round(usual.samples * scale))
        scaled = replace(usual, samples=samples, horizon=horizon, fair_nodes=round(usual.fair_nodes * scale))
        super().__init__(network, replace(scaled, budget=budget or usual.budget))
