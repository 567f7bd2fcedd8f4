"""Plots, as Matplotlib figures that also display by themselves in Jupyter."""

import io
import os
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps, figure
from matplotlib.axes import Axes
from matplotlib.ticker import EngFormatter, MaxNLocator, PercentFormatter

from pyramid_agents import Agent
from pyramid_agents.weights import Weights
from pyramid_env import Game, InputError, Rules
from pyramid_env.solver import last_winnable
from pyramid_experiments.evaluation.blunders import KINDS
from pyramid_experiments.evaluation.entrants import expand
from pyramid_experiments.evaluation.results import Evaluation
from pyramid_experiments.intervals import Estimate

__all__ = ["blunder_kinds", "blunder_moves", "by_rules", "game_estimates", "learning_curves", "win_rates"]

_COLOURS = [colormaps["tab10"](index) for index in range(10)]
_INK, _GREY = "#222222", "#b8b8b8"


class Figure(figure.Figure):
    def _repr_png_(self) -> bytes:
        file = io.BytesIO()
        self.savefig(file, format="png", dpi=100)
        return file.getvalue()


def win_rates(evaluation: Evaluation) -> Figure:
    """Each agent's win rate, against the ceiling."""
    results = evaluation.results
    plot, (axes,) = _new(f"Win rate on {len(evaluation.deals):,} deals ({evaluation.rules})", 1.4 + 0.36 * len(results))
    rates = [evaluation.win_rate(result.agent) for result in results]
    colours = [_COLOURS[0] if result.fair else _GREY for result in results]
    axes.barh(range(len(results)), [rate.value for rate in rates], 0.62, xerr=_errors(rates), color=colours)
    axes.axvline(evaluation.ceiling.value, color=_INK, linestyle="--", linewidth=1)
    for row, rate in enumerate(rates):
        white = {"facecolor": "white", "edgecolor": "none", "pad": 1}
        axes.annotate(
            f"{rate.value:.1%}", (rate.high, row), (5, 0), textcoords="offset points", va="center", bbox=white
        )
    axes.set_yticks(range(len(results)), [_plain(result.label) for result in results])
    axes.set(
        xlim=(0, 1.15 * evaluation.ceiling.high), xlabel="With 95% intervals. The dashed line is the solver's ceiling"
    )
    axes.invert_yaxis()
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    return plot


def learning_curves(*runs: Any, rules: Rules | None = None) -> Figure:
    """Validation win rate during training, for run or sweep folders, and for "ppo": the shipped weights of `rules`."""
    plot, (axes,) = _new("Learning curves, on validation deals", 4)
    handles, labels, ceilings = [], [], set()
    for run in expand(runs):
        history = Weights.load(os.path.join(run, "last") if os.path.isdir(run) and run != "ppo" else run, rules).history
        handles += axes.plot([point["steps"] for point in history], [point["win_rate"] for point in history], ".-")
        labels.append(_plain(run))
        ceilings |= {point["ceiling"] for point in history}
    lines = [axes.axhline(ceiling, color=_INK, linestyle="--", linewidth=1) for ceiling in ceilings]
    plot.legend(lines[:1] + handles, ["solver (ceiling)", *labels], loc="outside right center", frameon=False)
    axes.set(xlabel="training steps", ylabel="win rate", xlim=(0, None), ylim=(0, 1.08 * max(ceilings, default=1) or 1))
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    return plot


def blunder_kinds(evaluation: Evaluation) -> Figure:
    """For each agent, the moves that lost winnable games: by kind, by pass, and by what it knew."""
    results = _blunderers(evaluation)
    plot, panels = _new(f"The moves that lost winnable games ({evaluation.rules})", 2.6 + 0.34 * len(results), 3)
    splits = {
        "kind of move": lambda blunder: blunder.kind,
        "pass": lambda blunder: f"pass {blunder.in_pass}",
        "whole stock seen?": lambda blunder: "seen" if blunder.stock_seen else "not yet",
    }
    order = (*KINDS, "pass 1", "pass 2", "pass 3", "not yet", "seen")
    for axes, (title, split) in zip(panels, splits.items(), strict=True):
        counts = [Counter(map(split, result.blunders.values())) for result in results]
        left = np.zeros(len(results))
        for part, colour in zip(filter(sum(counts, Counter()).get, order), _COLOURS, strict=False):
            shares = np.array([count[part] / max(1, count.total()) for count in counts])
            axes.barh(range(len(results)), shares, 0.62, left, label=part, color=colour)
            left += shares
        axes.set(title=title, xlim=(0, 1), xticks=[0, 0.5, 1], ylim=(len(results) - 0.5, -0.5))
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        if left.any():
            axes.legend(loc="upper left", bbox_to_anchor=(0, 0), borderaxespad=0, borderpad=2, frameon=False)
    panels[0].set_yticks(range(len(results)), [f"{_plain(r.agent)} ({len(r.blunders):,} lost)" for r in results])
    return plot


def blunder_moves(evaluation: Evaluation) -> Figure:
    """How many of the winnable games are still winnable after each move."""
    results = _blunderers(evaluation)
    plot, (axes,) = _new(f"Winnable games still winnable ({evaluation.rules})", 4)
    moves, handles = np.arange(5 + max((b.move for r in results for b in r.blunders.values()), default=0)), []
    for result in results:
        lost = np.searchsorted(sorted(blunder.move for blunder in result.blunders.values()), moves, "right")
        handles += axes.step(moves, 1 - lost / max(1, evaluation.winnable.sum()), where="post")
    plot.legend(handles, [_plain(result.label) for result in results], loc="outside right center", frameon=False)
    axes.set(xlabel="moves played", xlim=(0, moves[-1]), ylim=(0, 1.02))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    return plot


def game_estimates(game: Game, agent: Agent) -> Figure:
    """An agent's estimate of winning through one game, beside the solver's verdict."""
    plot, (axes,) = _new("What the agent believed, and what the solver knew", 3.2)
    moves, rng = range(len(game.actions)), np.random.default_rng(0)
    estimates = [agent.advise(game.copy(move).view(agent.fair), rng).win_estimate for move in moves]
    if None in estimates:
        raise InputError(f"{agent.name} gives no estimate of winning")
    axes.plot(moves, np.array(estimates), ".-", label="the agent's estimate of winning")
    if (last := last_winnable(game)) is not None:
        axes.axvspan(-0.5, last + 0.5, color=_COLOURS[2], alpha=0.15, linewidth=0, label="still winnable")
    axes.set(xlabel="moves played", xlim=(-0.5, len(moves)), ylim=(0, 1.02))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    plot.legend(loc="outside lower center", ncols=2, frameon=False)
    return plot


def by_rules(evaluations: Sequence[Evaluation]) -> Figure:
    """The same agents under several rule settings, against each ceiling."""
    plot, (axes,) = _new("Win rate by rules, with 95% intervals", 4)
    bars = {
        _plain(result.label): [evaluation.win_rate(result.agent) for evaluation in evaluations]
        for result in evaluations[0].results
    } | {"solver (ceiling)": [evaluation.ceiling for evaluation in evaluations]}
    width = 0.8 / len(bars)
    handles: list[Any] = []
    for index, (label, rates) in enumerate(bars.items()):
        places = np.arange(len(rates)) + width * (index + 0.5) - 0.4
        colour = _GREY if label == "solver (ceiling)" else _COLOURS[index % len(_COLOURS)]
        handles.append(axes.bar(places, [rate.value for rate in rates], width, yerr=_errors(rates), color=colour))
    axes.set_xticks(range(len(evaluations)), [str(evaluation.rules).replace(", ", "\n") for evaluation in evaluations])
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    plot.legend(handles, list(bars), loc="outside right center", frameon=False)
    return plot


def _new(title: str, height: float, panels: int = 1) -> tuple[Figure, list[Axes]]:
    plot = Figure((9, height), layout="constrained")
    plot.suptitle(title, fontweight="bold")
    row = list(plot.subplots(1, panels, sharey=True, squeeze=False)[0])
    for axes in row:
        axes.spines[["top", "right"]].set_visible(False)
    return plot, row


def _blunderers(evaluation: Evaluation) -> list:
    if not evaluation.has_blunders:
        raise InputError("this plot needs an evaluation made with blunders=True")
    return [result for result in evaluation.results if result.agent != "solver"] or evaluation.results


def _errors(rates: Sequence[Estimate]) -> np.ndarray:
    return np.abs(np.array([(rate.low, rate.high) for rate in rates]).T - [rate.value for rate in rates])


def _plain(name: str) -> str:
    """Short enough for a legend, and not read as a formula."""
    return (name if len(name) <= 40 else f"…{name[-39:]}").replace("$", r"\$")
