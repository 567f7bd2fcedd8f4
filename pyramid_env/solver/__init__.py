"""The exact solvers: one sees every card, and one is fair. Each pruning rule says why it is safe."""

from pyramid_env.solver.api import Solution, last_winnable, solve, winning_actions
from pyramid_env.solver.fair.api import FairSolution, solve_fair
from pyramid_env.solver.limits import Limits

__all__ = ["FairSolution", "Limits", "Solution", "last_winnable", "solve", "solve_fair", "winning_actions"]
