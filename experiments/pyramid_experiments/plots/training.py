"""Learning curves."""

import os
from collections import defaultdict
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import EngFormatter, SymmetricalLogLocator

from pyramid_agents.networks.envs import decision_env
from pyramid_agents.sources import is_stored
from pyramid_agents.storage.shipped import stored_weights
from pyramid_agents.storage.weights import Weights
from pyramid_env import InputError, Rules
from pyramid_env.game.small_boards import setting_text
from pyramid_env.support.errors import require_choice
from pyramid_experiments.evaluation.agent_list import list_agents
from pyramid_experiments.evaluation.results import Evaluation
from pyramid_experiments.plots.style import CEILING, Figure, PlotArea, agent_style, line_style
from pyramid_experiments.tables import SEES_ALL, marked

_MEASURES = {"share_of_winnable": "share of the winnable deals won", "mean_score": "mean score"}
_LOG_AXIS_RATIO = 5  # runs that differ in length by this factor get a log axis


def learning_curves(
    *runs: Any,
    rules: Rules | None = None,
    measure: str = "share_of_winnable",
    evaluation: Evaluation | None = None,
    ax: Axes | None = None,
) -> Figure:
    """Plot validation results during training. A group shows its mean, in a band from its worst run to its best.

    Args:
        *runs: Runs, sweeps, shipped networks, or dicts that name and group them. A group ends with its shortest run.
        rules: The setting to show. By default that of the `evaluation`, or else each run's own. Shipped networks, and
            runs on a mix, show that of the first other run.
        measure: "share_of_winnable" or "mean_score".
        evaluation: An evaluation of the same runs, under the same names. They get the colours that they have there.

    Raises:
        InputError: If one is not a stored run, or has no validations of this measure.
    """
    require_choice("measure", measure, _MEASURES)
    curves, weights, members, unfair = defaultdict(list), {}, {}, set()
    listed = list_agents(runs)
    for each in listed:
        if not isinstance(each.agent, str | os.PathLike):
            raise InputError(f"a learning curve comes from a run folder, not from a {type(each.agent).__name__}")
    own = {
        each.name: stored_weights(each.agent).spec.trained_for for each in listed if is_stored(os.fspath(each.agent))
    }
    usual = evaluation.rules if evaluation else min(own.values(), key=len, default=[Rules()])[0]
    for each in listed:
        name, shown = str(each.group or each.name), usual if usual in own.get(each.name, [usual]) else own[each.name][0]
        weights[name], curve = validation_curve(os.fspath(each.agent), rules or shown, measure)
        curves[name].append(curve)
        members[name] = each
        if weights[name].spec.observe == "all":
            unfair.add(name)
    is_share = measure == "share_of_winnable"
    settings = {name: setting_text(each.spec.rules, each.spec.rows) for name, each in weights.items()}
    shared = "".join(f" ({setting})" for setting in set(settings.values())) if len(set(settings.values())) == 1 else ""
    area = PlotArea(ax, f"Learning curves, on validation deals{shared}", 4, percent="y" if is_share else "")
    axes, lengths = area.axes, []
    entries = [(axes.axhline(1, **CEILING), "solver (ceiling)")] if is_share else []
    skipping = {name for name, each in weights.items() if each.kind.env is decision_env}
    daggers = skipping if skipping != set(curves) else set()  # steps that cannot be compared with the others'
    for index, (name, seeds) in enumerate(curves.items()):
        steps = min((steps for steps, _ in seeds), key=max)
        values = np.array([np.interp(steps, *curve) for curve in seeds])
        style = agent_style(evaluation, name) if evaluation else line_style(index)
        (line,) = axes.plot(steps, values.mean(axis=0), marker=".", **style)
        if len(seeds) > 1:
            axes.fill_between(steps, values.min(axis=0), values.max(axis=0), facecolor=style["color"], alpha=0.2)
        marks = {
            f"{len(seeds)} {'seeds' if members[name].is_seed else 'runs'}": len(seeds) > 1,
            SEES_ALL: name in unfair,
            settings[name]: not shared,
            f"not pooled: {members[name].no_seed}": len(seeds) == 1 and members[name].no_seed,
        }
        entries.append((line, marked(f"{name} †" if name in daggers else name, marks)))
        lengths.append(max(steps))
    if max(lengths, default=0) > _LOG_AXIS_RATIO * (shortest := min(filter(None, lengths), default=1)):
        axes.set_xscale("symlog", linthresh=10 ** np.floor(np.log10(shortest / 3)), linscale=0.4)
        axes.xaxis.set_major_locator(_SpacedLogTicks(axes.xaxis.get_transform()))
    banded = any(len(seeds) > 1 for seeds in curves.values())
    xlabel = "training steps. A band spans a group's runs" if banded else "training steps"
    if daggers:
        xlabel += "\n† skips forced moves; the other runs count every move"
    axes.set(xlabel=xlabel, ylabel=_MEASURES[measure], xlim=(0, None), ylim=(0, 1.04) if is_share else None)
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    area.legend(entries)
    return area.figure


def validation_curve(run: str, rules: Rules | None, measure: str = "share_of_winnable") -> tuple[Weights, tuple]:
    """A run's latest weights, which hold more validations than its best; and the steps and values of those."""
    last = os.path.join(run, "last.json")
    weights = stored_weights(last if is_stored(run) and os.path.isfile(last) else run, rules)
    values = [each.get(f"{measure}/{weights.spec.rules.key}", each.get(measure, np.nan)) for each in weights.history]
    if np.isnan(values).all():
        raise InputError(f"{run} has no validations of its {measure}")
    return weights, ([point["steps"] for point in weights.history], values)


class _SpacedLogTicks(SymmetricalLogLocator):
    """Only the ticks whose labels have room. Matplotlib's own ignore the width of a symlog axis."""

    def __call__(self) -> list[float]:
        axis: Any = self.axis
        kept: dict[float, float] = {}  # by their place, as a share of the axis
        for tick in super().__call__():
            place = (axis.axes.transScale + axis.axes.transLimits).transform((tick, 0))[0]
            if place >= 0 and all(place - other >= 1 / max(1, axis.get_tick_space()) for other in kept):
                kept[place] = tick
        return list(kept.values())
