"""Plots. An `evaluation` is what `evaluate` returned.

Each function draws into `ax`, or else into a new Matplotlib figure. It returns the figure, which displays in Jupyter.
"""

from pyramid_experiments.plots.blunders import blunder_kinds, blunder_moves
from pyramid_experiments.plots.estimates import calibration, game_estimates
from pyramid_experiments.plots.results import by_rules, win_rates
from pyramid_experiments.plots.training import learning_curves

__all__ = [
    "blunder_kinds",
    "blunder_moves",
    "by_rules",
    "calibration",
    "game_estimates",
    "learning_curves",
    "win_rates",
]
