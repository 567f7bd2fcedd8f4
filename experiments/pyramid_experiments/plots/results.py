"""Win rates against the ceiling."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes

from pyramid_experiments.evaluation.results import Evaluation
from pyramid_experiments.intervals import Estimate
from pyramid_experiments.plots.style import CEILING, DARK, GREY, Figure, PlotArea, agent_style, error_bars, short_label


def win_rates(evaluation: Evaluation, *, ax: Axes | None = None) -> Figure:
    """Plot each win rate against the ceiling: with its 95% interval, and a dot for each run of a group."""
    sides, title = evaluation.sides, f"Win rate on {evaluation.sample} ({evaluation.setting})"
    area = PlotArea(ax, title, 1.6 + 0.36 * len(sides), percent="x")
    axes, white = area.axes, {"facecolor": "white", "edgecolor": "none", "pad": 1}
    ends = []
    for row, name in enumerate(sides):
        ends.append(end := _bar(axes, *_figures(evaluation, name), row, 0.62, agent_style(evaluation, name)["color"]))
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
    """Plot win rates and ceilings from `evaluations`, one for each setting. An agent may be missing from some."""
    results = {result.agent: result for each in evaluations for result in each.results}
    everyone, rows = replace(evaluations[0], results=[*results.values()]), dict(enumerate(evaluations))
    bars: dict[str, tuple[dict, str]] = {}  # for each entry of the legend: its figures by row, and its colour
    for name in everyone.sides:
        played = {row: each for row, each in rows.items() if name in each.sides}
        label = max((each.label(name) for each in played.values()), key=len)  # with all its marks
        bars[label] = {row: _figures(each, name) for row, each in played.items()}, agent_style(everyone, name)["color"]
    if all(each.fair_ceiling for each in evaluations):
        bars["solver-fair (fair ceiling)"] = {row: (each.fair_ceiling, []) for row, each in rows.items()}, "#707070"
    bars["solver (ceiling)"] = {row: (each.ceiling, []) for row, each in rows.items()}, GREY
    title = "Share of the winnable deals won" if all(each.winnable.all() for each in evaluations) else "Win rate"
    area = PlotArea(ax, f"{title}, by rules", 1.6 + 0.17 * len(bars) * len(rows), percent="x")
    axes, height, entries = area.axes, 0.8 / len(bars), []
    for index, (label, (figures, colour)) in enumerate(bars.items()):
        for row, (rate, seeds) in figures.items():
            _bar(axes, rate, seeds, row + height * (index + 0.5) - 0.4, height, colour)
        entries.append((axes.patches[-1], label))
    axes.set_yticks([*rows], [evaluation.setting for evaluation in evaluations])
    axes.set_xlabel(_key(everyone) + ". A gap: not played" * any(len(own) < len(rows) for own, _ in bars.values()))
    axes.invert_yaxis()
    area.legend(entries)
    return area.figure


def _figures(evaluation: Evaluation, name: str) -> tuple[Estimate, list[float]]:
    return evaluation.win_rate(name), [each.won.mean() for each in evaluation.sides[name]]


def _bar(axes: Axes, rate: Estimate, seeds: list[float], place: float, height: float, colour: str) -> float:
    """Returns where its marks end."""
    axes.barh(place, rate.value, height, xerr=error_bars([rate]), color=colour)
    if len(seeds) < 2:
        return rate.high
    spread = np.linspace(-height / 4, height / 4, len(seeds))  # so that equal seeds do not hide each other
    axes.scatter(seeds, place + spread, 18, DARK, edgecolors="white", linewidths=0.5, zorder=3)
    return max(rate.high, *seeds)


def _key(evaluation: Evaluation) -> str:
    return "Whiskers: 95% intervals" + (". Dots: a group's members" if evaluation.over_seeds() else "")
