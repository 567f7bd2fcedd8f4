"""Fair players that search. With few cards unseen, the fair solver gives them the best move.

Before that, where the network is unsure, they sample orders of the unseen cards and value each move in two ways. The
solver says whether the move keeps a sampled game winnable: it sees to the end, but as if it knew the order. A playout
by the network gives its chance a few cards later: it has no foresight, but can misjudge. Their errors have little in
common, so together they do better than either.
"""

from dataclasses import replace
from typing import Self

import numpy as np

from pyramid_agents.base import Advice, SearchingAgent
from pyramid_agents.networks.base import NetworkAgent, softmax
from pyramid_agents.players.playouts import playout_values
from pyramid_env import InputError, Rules
from pyramid_env.game import ACTIONS, View
from pyramid_env.planning import Games
from pyramid_env.solver import Limits, solve
from pyramid_env.solver.fair.api import best_fair_move, worth_trying

_UNDECIDED_VALUE = 0.3  # of a search that ran out of nodes: a win that is hard to find is easy to miss
_HOPELESS = 0.003  # below this chance of winning, the network plays alone
_EVEN = 0.5  # the chance of winning, for a network that gives none
_WHEN_SURE = 30  # where the network is sure of its move or of the outcome, the fair solver's nodes are divided by this
_TOP_MOVE_MARGIN = 0.06  # the network's top move gets playouts unless the solver has put it this far behind
_TEMPERATURE = 0.01  # a move whose value is this much lower gets e times less probability


class SearchAgent(SearchingAgent):
    """The strongest fair player of the full game. From about eight unseen cards on, it plays perfectly.

    Its limits are in nodes and cards, never in seconds, so that a game does not depend on the machine's speed.
    """

    name = "search"
    logit_margin = 10  # a move is considered if its log probability is within this of the top move's
    prior_weight = 0.0015  # the value of one unit of log probability, in an even game
    budget = 200_000  # solver nodes for one move; the round of samples that passes it is the last
    samples = 256  # sampled stocks for one move, with the same rule
    sample_nodes = 4000  # for one search of a sampled stock
    known_nodes: int | None = None  # for one search once the whole stock is known; None is no limit
    fair_nodes = 700_000  # for the fair solver, on one position
    confidence = 2.0  # a move is eliminated once it trails by this many standard errors
    playout_margin = 0.04  # a move gets playouts if it trails by less than this, in an even game
    horizon = 4  # the cards that a playout turns up
    solver_weight = 0.2  # in a move's value; playouts have the rest

    def __init__(self, network: NetworkAgent, budget: int | None = None) -> None:
        self.network = network
        if budget is not None:
            if budget < 1:
                raise InputError(f"the budget is a number of nodes above 0, not {budget}")
            scale, self.budget = budget / self.budget, budget
            self.samples, self.fair_nodes = max(1, round(self.samples * scale)), round(self.fair_nodes * scale)
            self.horizon = round(self.horizon * scale**0.5)

    def tried_under(self, rules: Rules) -> Self:
        agent = super().tried_under(rules)
        agent.network = self.network.tried_under(rules)
        return agent

    def advise(self, view: View, rng: np.random.Generator) -> Advice:
        """Where it is not `exact`, the estimate is the network's own, which search improves on."""
        advice = self.network.advise(view, rng)
        ranked = np.array(sorted(view.legal_actions, key=lambda action: -advice.probabilities[action]))
        if view.stock_known:
            return self._best_with_known_stock(view, ranked, advice)
        with np.errstate(divide="ignore"):
            log_odds = np.log(advice.probabilities[ranked] / advice.probabilities[ranked[0]])
        plausible = log_odds > -self.logit_margin
        chance = _EVEN if advice.win_estimate is None else advice.win_estimate
        sure = plausible.sum() == 1 or min(chance, 1 - chance) < _HOPELESS
        nodes = self.fair_nodes // _WHEN_SURE if sure else self.fair_nodes
        if best := best_fair_move(view, ranked.tolist(), worth_trying(view, max(1, nodes))):
            return exact_advice(advice, *best)
        actions = ranked[plausible]
        if len(actions) == 1 or chance < _HOPELESS:
            return advice
        return self._weigh(view, actions, log_odds[plausible], chance, advice, rng)

    def _weigh(
        self,
        view: View,
        actions: np.ndarray,
        log_odds: np.ndarray,
        chance: float,
        advice: Advice,
        rng: np.random.Generator,
    ) -> Advice:
        """Value the `actions` by sampling. experiments/benchmarks/tune_search.py fits the weights and margins."""
        stakes = max(0.05, 4 * chance * (1 - chance))  # 1 in an even game: moves differ less in a lopsided one
        prior = self.prior_weight * stakes * log_odds / self.solver_weight
        values = self._successive_elimination(view, actions, prior, rng) * self.solver_weight
        close = values > -self.playout_margin * stakes**2
        close[0] |= values[0] > -_TOP_MOVE_MARGIN
        if advice.win_estimate is not None and close.sum() > 1:
            values[close] += (1 - self.solver_weight) * self._mean_playout_values(view, actions[close], rng)
            values[close] -= values[close].max()
        probabilities = np.zeros(ACTIONS)
        probabilities[actions] = softmax(values / (_TEMPERATURE * stakes))
        return replace(advice, action=int(probabilities.argmax()), probabilities=probabilities)

    def _best_with_known_stock(self, view: View, ranked: np.ndarray, advice: Advice) -> Advice:
        """The network's top move among those that win."""
        lost, after = True, Games([view]).repeat(len(ranked))
        after.step(ranked)
        for action, game in zip(ranked.tolist(), after, strict=True):
            if wins := solve(game, limits=Limits(self.known_nodes)).winnable:
                return exact_advice(advice, action, 1.0)
            lost = lost and wins is False
        return exact_advice(advice, advice.action, 0.0) if lost else advice

    def _successive_elimination(
        self, view: View, actions: np.ndarray, prior: np.ndarray, rng: np.random.Generator
    ) -> np.ndarray:
        """Each move's `prior` plus the share of the same sampled stocks that it keeps winnable, less the best's."""
        alive, deficits = np.arange(len(actions)), np.zeros(len(actions))
        nodes, wins = 0, np.zeros((0, len(actions)))  # a row for each stock, a column for each move that is alive
        while len(alive) > 1 and nodes < self.budget and len(wins) < self.samples:
            solved = _determinize(view, actions[alive], rng).solve(self.sample_nodes)
            nodes += solved.nodes.sum()
            outcomes = solved.winnable + _UNDECIDED_VALUE * ~solved.decided
            wins = np.vstack([wins, outcomes.reshape(-1, len(alive))])
            totals = wins.mean(axis=0) + prior[alive]
            deficits[alive] = totals - totals.max()
            standard_errors = np.sqrt(np.square(wins - wins[:, [totals.argmax()]]).sum(axis=0) + 1) / len(wins)
            staying = deficits[alive] >= -self.confidence * standard_errors
            alive, wins = alive[staying], wins[:, staying]
        return deficits

    def _mean_playout_values(self, view: View, actions: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        games = _determinize(view, actions, rng)
        chances = playout_values(self.network, games, len(view.unseen) - self.horizon, self.sample_nodes)
        return np.nan_to_num(chances, nan=_EVEN).reshape(-1, len(actions)).mean(axis=0)


class LookaheadAgent(SearchAgent):
    """The network, checked by a small search that looks one card ahead. It takes no budget."""

    name = "ppo-lookahead"
    logit_margin, prior_weight = 7, 0.002
    budget, samples, confidence = 30_000, 64, 1.5
    sample_nodes, known_nodes, fair_nodes = 1500, 50_000, 50_000
    playout_margin, horizon, solver_weight = 0.009, 1, 0.4

    def __init__(self, network: NetworkAgent, budget: int | None = None) -> None:
        super().__init__(network)


def exact_advice(advice: Advice, action: int, chance: float) -> Advice:
    """A network's advice, once a solver has found the best move. The moves that the network liked better get 0."""
    kept = np.where(advice.probabilities > advice.probabilities[action], 0, advice.probabilities)
    probabilities = kept / kept.sum() if kept.any() else np.eye(ACTIONS)[action]
    return replace(advice, action=action, probabilities=probabilities, win_estimate=chance, exact=True)


def _determinize(view: View, actions: np.ndarray, rng: np.random.Generator) -> Games:
    """Sampled stocks, each after each action. They rotate one shuffle, so every unseen card takes every place once."""
    unseen = rng.permutation(view.unseen)
    shifts = np.arange(len(unseen))
    games = Games.arranged(view, unseen[(shifts[:, None] + shifts) % len(unseen)]).repeat(len(actions))
    games.step(np.tile(actions, len(unseen)))
    return games
