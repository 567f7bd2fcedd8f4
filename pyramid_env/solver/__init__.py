"""The exact solver. docs/solver.md gives the method and why each pruning rule is safe."""

from pyramid_env.solver.api import Limits, Solution, last_winnable, solve, winning_actions

__all__ = ["Limits", "Solution", "last_winnable", "solve", "winning_actions"]
