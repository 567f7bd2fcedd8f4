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
from pyramid_agents.shipped import stored_weights
from pyramid_agents.sources import is_stored, resolve
from pyramid_env import Game, InputError, Rules
from pyramid_env.solver import last_winnable
from pyramid_experiments.evaluation.blunders import KINDS
from pyramid_experiments.evaluation.entrants import expand
from pyramid_experiments.evaluation.results import Evaluation
from pyramid_experiments.intervals import Estimate, proportion

__all__ = [
    "blunder_kinds",
    "blunder_moves",
    "by_rules",
    "calibration",
    "game_estimates",
    "learning_curves",
    "win_rates",
]

_COLOURS = [colormaps["tab10"](index) for index in range(10)]
_FIRST_MOVES = 30  # the same for all games: a move picked by the length of its game would tell how that game ended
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
    """The share of the winnable validation deals won during training: for run or sweep folders, and shipped networks.

    Weights that were trained on several settings show that of `rules`.
    """
    plot, (axes,) = _new("Learning curves, on validation deals", 4)
    handles, labels, lengths = [axes.axhline(1, color=_INK, linestyle="--", linewidth=1)], ["solver (ceiling)"], []
    for run in expand(runs):
        weights = stored_weights(os.path.join(run, "last") if is_stored(run) and os.path.isdir(run) else run, rules)
        key, steps = f"share_of_winnable/{weights.spec.rules.key}", [point["steps"] for point in weights.history]
        handles += axes.plot(
            steps, [point[key if key in point else "share_of_winnable"] for point in weights.history], ".-"
        )
        labels.append(_plain(run))
        lengths.append(max(steps))
    plot.legend(handles, labels, loc="outside right center", frameon=False)
    if max(lengths, default=0) > 5 * (shortest := min(filter(None, lengths), default=1)):
        axes.set_xscale("symlog", linthresh=10 ** np.floor(np.log10(shortest / 3)), linscale=0.4)
    axes.set(xlabel="training steps", ylabel="share of the winnable deals won", xlim=(0, None), ylim=(0, 1.04))
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    return plot


def calibration(evaluation: Evaluation, *agents: Any) -> Figure:
    """Each agent's estimates of winning, against how often it then won. The agents must have played in `evaluation`.

    Every game gives one of its first 30 positions, so that the points are independent and their intervals hold.
    """
    plot, (axes,) = _new(f"Estimates of winning, on {len(evaluation.deals):,} deals ({evaluation.rules})", 4.6)
    handles: list[Any] = axes.plot([0, 1], [0, 1], color=_INK, linestyle="--", linewidth=1)
    labels = ["perfect"]
    for source in map(resolve, expand(agents)):
        result, agent, rng = evaluation[source.name], source.make(evaluation.rules), np.random.default_rng(0)
        if result.mean_score is None:
            raise InputError("calibration needs the unwinnable deals too: evaluate without skip_unwinnable")
        games = (evaluation.game(source.name, index) for index in range(len(evaluation.deals)))
        moments = ((game, int(rng.integers(_FIRST_MOVES))) for game in games)
        found = [
            (_estimate(agent, game.copy(move), rng), game.won) for game, move in moments if move < len(game.actions)
        ]
        estimates, won = np.array(found).reshape(-1, 2).T
        tenths = np.minimum(estimates * 10, 9).astype(int)
        bins = [tenths == tenth for tenth in np.unique(tenths)]
        rates = [proportion(int(won[inside].sum()), int(inside.sum())) for inside in bins]
        means = [estimates[inside].mean() for inside in bins]
        handles.append(axes.errorbar(means, [rate.value for rate in rates], _errors(rates), fmt="o-", markersize=4))
        labels.append(_plain(source.name))
    plot.legend(handles, labels, loc="outside right center", frameon=False)
    axes.set(xlabel="estimate, in tenths", ylabel="games won, with 95% intervals", xlim=(0, 1), ylim=(0, 1.01))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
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
    estimates = [_estimate(agent, game.copy(move), rng) for move in moves]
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


def _estimate(agent: Agent, game: Game, rng: np.random.Generator) -> float:
    if (estimate := agent.advise(game.view(agent.fair), rng).win_estimate) is None:
        raise InputError(f"{agent.name} gives no estimate of winning")
    return estimate


def _blunderers(evaluation: Evaluation) -> list:
    if not evaluation.has_blunders:
        raise InputError("this plot needs an evaluation made with blunders=True")
    return [result for result in evaluation.results if result.agent != "solver"] or evaluation.results


def _errors(rates: Sequence[Estimate]) -> np.ndarray:
    return np.abs(np.array([(rate.low, rate.high) for rate in rates]).T - [rate.value for rate in rates])


def _plain(name: str) -> str:
    """Short enough for a legend, and not read as a formula."""
    return (name if len(name) <= 40 else f"…{name[-39:]}").replace("$", r"\$")
