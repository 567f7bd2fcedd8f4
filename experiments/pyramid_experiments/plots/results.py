"""Win rates against the ceiling."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from pyramid_experiments.evaluation.results import Evaluation
from pyramid_experiments.plots.style import CEILING, GREY, Figure, PlotArea, colour, error_bars, short_label

_SOLVER, _FAIR = "solver (ceiling)", "solver-fair (fair ceiling)"


def win_rates(evaluation: Evaluation, *, ax: Axes | None = None) -> Figure:
    """The win rate of each agent or group, against the ceiling."""
    sides = evaluation.sides
    area = PlotArea(ax, f"Win rate on {len(evaluation.deals):,} deals ({evaluation.setting})", 1.4 + 0.36 * len(sides))
    axes, rates = area.axes, [evaluation.win_rate(name) for name in sides]
    colours = [colour(0) if all(each.fair for each in members) else GREY for members in sides.values()]
    axes.barh(range(len(sides)), [rate.value for rate in rates], 0.62, xerr=error_bars(rates), color=colours)
    axes.axvline(evaluation.ceiling.value, **CEILING)
    lines = "The dashed line is the solver's ceiling"
    if evaluation.fair_ceiling:
        axes.axvline(evaluation.fair_ceiling.value, color=colour(3), linewidth=1)
        lines = "Dashed: the solver's ceiling. Solid: the fair ceiling"
    white = {"facecolor": "white", "edgecolor": "none", "pad": 1}
    for row, (value, _, high) in enumerate(rates):
        axes.annotate(f"{value:.1%}", (high, row), (5, 0), textcoords="offset points", va="center", bbox=white)
    axes.set_yticks(range(len(sides)), [short_label(evaluation.label(name)) for name in sides])
    widest = max(rate.high for rate in (evaluation.ceiling, *rates))
    intervals = "With 95% intervals" + " (for a mean, over its seeds)" * bool(evaluation.over_seeds())
    axes.set(xlim=(0, 1.15 * widest), xlabel=f"{intervals}. {lines}")
    axes.invert_yaxis()
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    return area.figure


def by_rules(evaluations: Sequence[Evaluation], *, ax: Axes | None = None) -> Figure:
    """The same agents under several rule settings, against each ceiling."""
    area, first = PlotArea(ax, "Win rate by rules, with 95% intervals", 4), evaluations[0]
    bars = {first.label(name): [evaluation.win_rate(name) for evaluation in evaluations] for name in first.sides}
    if all(fair := [evaluation.fair_ceiling for evaluation in evaluations]):
        bars[_FAIR] = [ceiling for ceiling in fair if ceiling]
    bars[_SOLVER] = [evaluation.ceiling for evaluation in evaluations]
    axes, width, entries = area.axes, 0.8 / len(bars), []
    for index, (label, rates) in enumerate(bars.items()):
        places, shade = np.arange(len(rates)) + width * (index + 0.5) - 0.4, GREY if label == _SOLVER else colour(index)
        entries.append(
            (axes.bar(places, [rate.value for rate in rates], width, yerr=error_bars(rates), color=shade), label)
        )
    axes.set_xticks(range(len(evaluations)), [evaluation.setting.replace(", ", "\n") for evaluation in evaluations])
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    area.legend(entries)
    return area.figure
