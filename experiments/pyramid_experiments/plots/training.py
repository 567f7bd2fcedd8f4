"""Learning curves."""

import os
from collections import defaultdict
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import EngFormatter, PercentFormatter
from pyramid_env.errors import require_choice

from pyramid_agents.shipped import stored_weights
from pyramid_agents.sources import is_stored
from pyramid_agents.weights import Weights
from pyramid_env import InputError, Rules
from pyramid_env.game.board import ROWS
from pyramid_experiments.evaluation.agent_list import list_agents
from pyramid_experiments.plots.style import CEILING, Figure, PlotArea, colour, line_style

_MEASURES = {"share_of_winnable": "share of the winnable deals won", "mean_score": "mean score"}
_LOG_AXIS_RATIO = 5  # runs that differ in length by this factor get a log axis


def learning_curves(
    *runs: Any, rules: Rules | None = None, measure: str = "share_of_winnable", ax: Axes | None = None
) -> Figure:
    """Validation figures during training, for shipped networks, runs and sweeps, or a dict that names and groups them.

    A group shows its mean, in a band from its worst seed to its best, as far as its shortest run goes. Weights that
    were trained on several settings show that of `rules`. `measure` can be "mean_score".
    """
    require_choice("measure", measure, _MEASURES)
    sides, boards = defaultdict(list), {}
    for each in list_agents(runs):
        if not isinstance(each.agent, str | os.PathLike):
            raise InputError(f"a learning curve comes from a run folder, not from a {type(each.agent).__name__}")
        run, name = os.fspath(each.agent), each.group or each.name
        sides[name].append(validation_curve(run, rules, measure))
        boards[name] = _latest_weights(run, rules).spec.rows
    area = PlotArea(ax, "Learning curves, on validation deals", 4)
    axes, lengths = area.axes, []
    entries = [(axes.axhline(1, **CEILING), "solver (ceiling)")] if measure == "share_of_winnable" else []
    for index, (name, curves) in enumerate(sides.items()):
        steps = min((steps for steps, _ in curves), key=max)
        values = np.array([np.interp(steps, *curve) for curve in curves])
        (line,) = axes.plot(steps, values.mean(axis=0), marker=".", **line_style(index))
        if len(curves) > 1:
            axes.fill_between(
                steps, values.min(axis=0), values.max(axis=0), color=colour(index), alpha=0.2, linewidth=0
            )
        label = f"{name} ({len(curves)} seeds)" if len(curves) > 1 else str(name)
        entries.append((line, label if set(boards.values()) == {ROWS} else f"{label}, on {boards[name]} rows"))
        lengths.append(max(steps))
    if max(lengths, default=0) > _LOG_AXIS_RATIO * (shortest := min(filter(None, lengths), default=1)):
        axes.set_xscale("symlog", linthresh=10 ** np.floor(np.log10(shortest / 3)), linscale=0.4)
    banded = any(len(curves) > 1 for curves in sides.values())
    xlabel = "training steps. A band spans the seeds" if banded else "training steps"
    axes.set(xlabel=xlabel, ylabel=_MEASURES[measure], xlim=(0, None))
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    if measure == "share_of_winnable":
        axes.set_ylim(0, 1.04)
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    area.legend(entries)
    return area.figure


def validation_curve(
    run: str, rules: Rules | None, measure: str = "share_of_winnable"
) -> tuple[list[float], list[float]]:
    """The steps and the figures."""
    weights = _latest_weights(run, rules)
    own = f"{measure}/{weights.spec.rules.key}"
    values = [point.get(own, point.get(measure, np.nan)) for point in weights.history]
    if np.isnan(values).all():
        raise InputError(f"{run} has no validations of its {measure}")
    return [point["steps"] for point in weights.history], values


def _latest_weights(run: str, rules: Rules | None) -> Weights:
    """Weights hold the validations up to their own time, so a run's last hold more than its best."""
    last = os.path.join(run, "last.json")
    return stored_weights(last if is_stored(run) and os.path.isfile(last) else run, rules)
