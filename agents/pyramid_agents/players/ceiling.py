"""The solvers as players."""

from collections.abc import Sequence

import numpy as np

from pyramid_agents.base import Advice, BatchAgent, SearchingAgent
from pyramid_agents.players.baselines import CarefulAgent
from pyramid_env import InputError
from pyramid_env.game import ACTIONS, View, Views
from pyramid_env.game.step import step_all
from pyramid_env.solver import Limits, solve
from pyramid_env.solver.fair.api import best_fair_move

_LOST = -1
_CACHE_SIZE = 200_000
_FAIR_NODES = 30_000_000  # for one move: about ten seconds


class SolverAgent(BatchAgent):
    """Sees every card and wins every winnable deal: the ceiling, not a fair player. It plays a lost game carefully."""

    name = "solver"
    fair = False
    searches = True
    objective = "win"

    def __init__(self) -> None:
        self._solutions: dict[bytes, tuple[int, ...] | None] = {}  # the moves that remain, by state; None if lost

    def _choose_unfinished(self, views: Views, rngs: Sequence[np.random.Generator]) -> np.ndarray:
        states = views.states.copy()
        solutions = [self._solution(states[game : game + 1]) for game in range(len(states))]
        actions = np.array([solution[0] if solution else _LOST for solution in solutions])
        lost = actions == _LOST
        actions[lost] = CarefulAgent().choose_batch(Views(states[lost]), [])
        step_all(states, actions)
        if len(self._solutions) > _CACHE_SIZE:
            self._solutions.clear()
        for state, moves in zip(states, solutions, strict=True):
            self._solutions[state.tobytes()] = moves[1:] if moves else None
        return actions

    def advise(self, view: View, rng: np.random.Generator) -> Advice:
        action = self.choose(view, rng)
        return Advice(action, np.eye(ACTIONS)[action], float(bool(solve(view).winnable)), exact=self.objective == "win")

    def _solution(self, state: np.ndarray) -> tuple[int, ...] | None:
        solution = self._solutions.get(state.tobytes(), ())  # a single look-up, since another thread may clear them
        return solution if solution != () else solve(View(state), self.objective).actions or None


class ScoreSolverAgent(SolverAgent):
    """Sees every card and reaches the highest standard score of every deal, winnable or not: the ceiling for score."""

    name = "solver-score"
    objective = "score"


class FairSolverAgent(SearchingAgent):
    """Always plays a move with the best chance, without seeing the unseen cards: the fair ceiling.

    That is in reach on 4 and 5 rows, and late in a full game. Among equal moves it takes that of `careful`.
    """

    name = "solver-fair"

    def __init__(self, budget: int | None = None) -> None:
        self._limits = Limits(_FAIR_NODES if budget is None else budget)

    def advise(self, view: View, rng: np.random.Generator) -> Advice:
        first = CarefulAgent().choose(view, rng)
        best = best_fair_move(view, sorted(view.legal_actions, key=lambda action: action != first), self._limits)
        if best is None:
            raise InputError(
                f"{self.name} is out of its reach: {self._limits.nodes:,} nodes (--budget) did not solve a position "
                f"with {len(view.unseen)} unseen cards. It can play --rows 4 or 5, or a game with about ten unseen "
                "cards. For a whole game, use search"
            )
        return Advice(best[0], np.eye(ACTIONS)[best[0]], best[1], exact=True)
