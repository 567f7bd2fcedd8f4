"""Fair players that search: they sample the order of the unseen cards and ask the solver."""

from dataclasses import dataclass

import numpy as np

from pyramid_agents.base import Advice, Agent
from pyramid_agents.ppo.features import only_candidates
from pyramid_agents.ppo.network import PPOAgent, softmax
from pyramid_env.game import View
from pyramid_env.game.cards import DECK
from pyramid_env.game.step import step_all
from pyramid_env.solver.batch import judge_actions as verdicts
from pyramid_env.solver.search import FOUND, PAUSED, new_workspace


@dataclass(frozen=True)
class Effort:
    samples: int
    nodes: int
    known_nodes: int
    prior: float = 0.02
    playout: bool = False
    unknown: float = 0.3
    ignore: float = 0.01


class SamplingAgent(Agent):
    searches = True

    def __init__(self, policy: PPOAgent, effort: Effort) -> None:
        self.policy, self.effort = policy, effort
        self._space = new_workspace(64)

    def choose(self, view: View, rng: np.random.Generator) -> int:
        (only,) = only_candidates(view.state)
        return int(only) if only >= 0 else self.advise(view, rng).action

    def advise(self, view: View, rng: np.random.Generator) -> Advice:
        e = self.effort
        (scores,), (chances,) = self.policy.judge(view.state)
        p = softmax(scores)
        order = np.argsort(-scores, kind="stable")[: np.isfinite(scores).sum()]
        seen = view.state["seen"].item()
        if seen >= DECK - 1:
            fallback = None
            for action in order:
                after = view.state.copy()
                step_all(after, np.array([action]))
                (v,) = verdicts(self._space, after, e.known_nodes)
                if v == FOUND:
                    return Advice(int(action), p, 1.0)
                if v == PAUSED and fallback is None:
                    fallback = action
            return Advice(int(order[0] if fallback is None else fallback), p, 0.0)
        order = order[p[order] >= e.ignore]
        if len(order) == 1 or e.samples == 0 or chances.max() == 0:
            return Advice(int(order[0]), p, 0)
        stocks = np.repeat(view.state, e.samples)
        stocks["cards"][:, seen:] = rng.permuted(stocks["cards"][:, seen:], axis=1)
        states = np.tile(stocks, len(order))
        step_all(states, np.repeat(order, e.samples))
        while e.playout:
            going = np.flatnonzero((states["seen"] < DECK - 1) & (states["legal"] != 0))
            if not len(going):
                break
            part = states[going]
            step_all(part, self.policy.best_actions(part))
            states[going] = part
        v = verdicts(self._space, states, e.nodes).reshape(len(order), -1)
        value = ((v == FOUND) + e.unknown * (v == PAUSED)).mean(axis=1)
        return Advice(int(order[(value + e.prior * np.log(p[order])).argmax()]), p, 0)


class LookaheadAgent(SamplingAgent):
    name = "ppo-lookahead"

    def __init__(self, weights):
        super().__init__(PPOAgent(weights), Effort(32, 2000, 100000))


class SearchAgent(SamplingAgent):
    name = "search"

    def __init__(self, weights, budget=None):
        super().__init__(PPOAgent(weights), Effort(32, 2000, 100000))
