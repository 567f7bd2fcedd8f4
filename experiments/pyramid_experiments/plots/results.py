"""Win rates against the ceiling."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from pyramid_experiments.evaluation.results import Evaluation
from pyramid_experiments.plots.style import CEILING, DARK, GREY, Figure, PlotArea, agent_style, error_bars, short_label


def win_rates(evaluation: Evaluation, *, ax: Axes | None = None) -> Figure:
    """Plot each win rate against the ceiling: an agent's with its 95% interval, a group's with a dot for each run."""
    sides, title = evaluation.sides, f"Win rate on {len(evaluation.deals):,} deals ({evaluation.setting})"
    area = PlotArea(ax, title, 1.6 + 0.36 * len(sides), percent="x")
    axes, white = area.axes, {"facecolor": "white", "edgecolor": "none", "pad": 1}
    ends = [_bar(axes, evaluation, name, row, 0.62, agent_style(evaluation, name)) for row, name in enumerate(sides)]
    for row, (name, end) in enumerate(zip(sides, ends, strict=True)):
        rate = f"{evaluation.win_rate(name).value:.1%}"
        axes.annotate(rate, (end, row), (6, 0), textcoords="offset points", va="center", bbox=white)
    axes.axvline(evaluation.ceiling.value, **CEILING)
    key = f"{_key(evaluation)}\nDashed line: the solver's ceiling"
    if evaluation.fair_ceiling:
        axes.axvline(evaluation.fair_ceiling.value, color=DARK, linewidth=1)
        key += ". Solid: the fair ceiling"
    axes.set_yticks(range(len(sides)), [short_label(evaluation.label(name)) for name in sides])
    axes.set(xlim=(0, 1.15 * max(evaluation.ceiling.high, *ends)), xlabel=key)
    axes.invert_yaxis()
    return area.figure


def by_rules(evaluations: Sequence[Evaluation], *, ax: Axes | None = None) -> Figure:
    """Plot win rates and ceilings from `evaluations`, one for each setting. Each must hold the agents of the first."""
    first = evaluations[0]
    fair = [each.fair_ceiling for each in evaluations if each.fair_ceiling]
    ceilings = {"solver-fair (fair ceiling)": (fair, "#707070")} if len(fair) == len(evaluations) else {}
    ceilings["solver (ceiling)"] = ([each.ceiling for each in evaluations], GREY)
    labels = {name: max((each.label(name) for each in evaluations), key=len) for name in first.sides}  # all marks
    agents = {label: name for name, label in labels.items() if label not in ceilings}
    count, rows = len(agents) + len(ceilings), np.arange(len(evaluations))
    area = PlotArea(ax, "Win rate by rules", 1.6 + 0.17 * count * len(rows), percent="x")
    axes, height, entries = area.axes, 0.8 / count, []
    for index, label in enumerate([*agents, *ceilings]):
        places = rows + height * (index + 0.5) - 0.4
        if label in ceilings:
            rates, colour = ceilings[label]
            axes.barh(places, [rate.value for rate in rates], height, xerr=error_bars(rates), color=colour)
        else:
            for evaluation, place in zip(evaluations, places, strict=True):
                _bar(axes, evaluation, agents[label], place, height, agent_style(first, agents[label]))
        entries.append((axes.patches[-1], label))
    axes.set_yticks(rows, [evaluation.setting for evaluation in evaluations])
    axes.set_xlabel(_key(first))
    axes.invert_yaxis()
    area.legend(entries)
    return area.figure


def _bar(axes: Axes, evaluation: Evaluation, name: str, place: float, height: float, style: dict) -> float:
    """Returns where its marks end. A group gets no whisker: with few seeds, that would reach past the ceiling."""
    rate, seeds = evaluation.win_rate(name), [each.won.mean() for each in evaluation.sides[name]]
    axes.barh(place, rate.value, height, xerr=error_bars([rate]) if len(seeds) == 1 else None, color=style["color"])
    if len(seeds) == 1:
        return rate.high
    spread = np.linspace(-height / 4, height / 4, len(seeds))  # so that equal seeds do not hide each other
    axes.scatter(seeds, place + spread, 18, DARK, edgecolors="white", linewidths=0.5, zorder=3)
    return max(seeds)


def _key(evaluation: Evaluation) -> str:
    return "Whiskers: 95% intervals" + (". Dots: a group's members" if evaluation.over_seeds() else "")
