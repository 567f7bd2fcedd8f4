"""Where winnable games were lost. A group's games are counted together."""

from collections import Counter
from collections.abc import Callable

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes

from pyramid_env import InputError
from pyramid_experiments.evaluation.blunders import KINDS, Blunder
from pyramid_experiments.evaluation.results import Evaluation
from pyramid_experiments.plots.style import Figure, PlotArea, agent_style, short_label

_STOCK_SEEN = "mistake, stock seen"
_VERDICTS = {"mistake": "mistake, stock not seen", "bad-luck": "bad luck", "unclear": "unclear"}
_SPLITS: dict[str, tuple[tuple[str, ...], Callable[[Blunder], str]]] = {
    "kind of move": (KINDS, lambda blunder: blunder.kind),
    "pass": (("pass 1", "pass 2", "pass 3"), lambda blunder: f"pass {blunder.in_pass}"),
    "verdict": (
        (_STOCK_SEEN, *_VERDICTS.values()),
        lambda blunder: (
            _STOCK_SEEN if blunder.stock_seen and blunder.verdict == "mistake" else _VERDICTS[blunder.verdict]
        ),
    ),
}


def blunder_kinds(evaluation: Evaluation, *, ax: Axes | None = None) -> Figure:
    """Plot the moves that lost winnable games, in three panels: by kind of move, by pass and by verdict.

    Raises `InputError` unless the `evaluation` was made with `blunders=True`.
    """
    sides = _blunders(evaluation)
    area = PlotArea(ax, f"The moves that lost winnable games ({evaluation.setting})", 2.6 + 0.34 * len(sides))
    area.axes.set_axis_off()
    names = [f"{short_label(evaluation.label(name, counted=False))}: {len(sides[name]):,} lost" for name in sides]
    for panel, (title, (parts, split)) in enumerate(_SPLITS.items()):
        axes = area.axes.inset_axes((0.35 * panel, 0, 0.3, 1 if ax is None else 0.88))
        counts, left = [Counter(map(split, blunders)) for blunders in sides.values()], np.zeros(len(sides))
        shades = colormaps["magma"](np.linspace(0.1, 0.9, len(parts)))  # none is an agent's colour
        for part, shade in zip(parts, shades, strict=True):
            shares = np.array([count[part] / max(1, count.total()) for count in counts])
            if shares.any():
                axes.barh(range(len(sides)), shares, 0.62, left, label=part, color=shade, edgecolor="white")
            left += shares
        axes.set(title=title, xlim=(0, 1), ylim=(len(sides) - 0.5, -0.5))
        ticks = [0.25, 0.5, 0.75] if ax is None else [0.5]  # at the ends, two panels' labels would collide
        axes.set_xticks(ticks, [f"{tick:.0%}" for tick in ticks])
        axes.set_yticks(range(len(sides)), [name if panel == 0 else "" for name in names])
        axes.spines[["top", "right"]].set_visible(False)
        if left.any():
            axes.legend(
                loc="upper left", bbox_to_anchor=(0, 0), borderaxespad=2.4, borderpad=0, frameon=False, fontsize="small"
            )
    return area.figure


def blunder_moves(evaluation: Evaluation, *, ax: Axes | None = None) -> Figure:
    """Plot the share of the winnable games that are still winnable after each move.

    Raises `InputError` unless the `evaluation` was made with `blunders=True`.
    """
    sides = _blunders(evaluation)
    area = PlotArea(ax, f"Winnable games still winnable ({evaluation.setting})", 4, percent="y")
    moves, entries = np.arange(5 + max((each.move for side in sides.values() for each in side), default=0)), []
    for name, blunders in sides.items():
        lost = np.searchsorted(sorted(blunder.move for blunder in blunders), moves, "right")
        games = max(1, evaluation.winnable.sum()) * len(evaluation.sides[name])
        (line,) = area.axes.step(moves, 1 - lost / games, where="post", **agent_style(evaluation, name))
        entries.append((line, evaluation.label(name)))
    area.axes.set(xlabel="moves played", xlim=(0, moves[-1]), ylim=(0, 1.02))
    area.legend(entries)
    return area.figure


def _blunders(evaluation: Evaluation) -> dict[str, list[Blunder]]:
    if not evaluation.has_blunders:
        raise InputError("this plot needs an evaluation made with blunders=True")
    sides = {name: side for name, side in evaluation.sides.items() if side[0].origin != "solver"} or evaluation.sides
    return {name: [each for result in side for each in result.blunders.values()] for name, side in sides.items()}
