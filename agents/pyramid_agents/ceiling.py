"""The solver as a player."""

from collections.abc import Sequence

import numpy as np

from pyramid_agents.base import Advice, BatchAgent
from pyramid_agents.baselines import CarefulAgent
from pyramid_env.game import ACTIONS, View, Views
from pyramid_env.game.soundness import require_sound
from pyramid_env.game.step import step_all
from pyramid_env.solver import solve

_LOST = -1
_MOST_REMEMBERED = 200_000


class SolverAgent(BatchAgent):
    """Sees every card and wins every winnable deal: the ceiling, not a fair player. It plays a lost game carefully."""

    name = "solver"
    fair = False
    searches = True
    objective = "win"

    def __init__(self) -> None:
        self._careful = CarefulAgent()
        self._plans: dict[bytes, tuple[int, ...] | None] = {}  # the rest of the line, by the state it goes on from

    def choose_batch(self, views: Views, rngs: Sequence[np.random.Generator]) -> np.ndarray:
        states = require_sound(views.states, unfinished=True).copy()
        plans = [self._plan(states[game : game + 1]) for game in range(len(states))]
        actions = np.array([plan[0] if plan else _LOST for plan in plans])
        lost = actions == _LOST
        actions[lost] = self._careful.choose_batch(Views(states[lost]), [])
        step_all(states, actions)
        if len(self._plans) > _MOST_REMEMBERED:
            self._plans.clear()
        self._plans |= {state.tobytes(): plan and plan[1:] for state, plan in zip(states, plans, strict=True)}
        return actions

    def advise(self, view: View, rng: np.random.Generator) -> Advice:
        action = self.choose(view, rng)
        return Advice(action, np.eye(ACTIONS)[action], float(bool(solve(view).winnable)))

    def _plan(self, state: np.ndarray) -> tuple[int, ...] | None:
        plan = self._plans.get(state.tobytes(), ())  # one look: another thread may clear them
        return plan if plan != () else solve(View(state), self.objective).actions or None


class ScoreSolverAgent(SolverAgent):
    """Sees every card and reaches the highest standard score of every deal, winnable or not: the ceiling for score."""

    name = "solver-score"
    objective = "score"
