"""Where winnable games were lost. A group's games are counted together."""

from collections import Counter
from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from pyramid_env import InputError
from pyramid_experiments.evaluation.blunders import KINDS, Blunder
from pyramid_experiments.evaluation.results import Evaluation
from pyramid_experiments.plots.style import Figure, PlotArea, colour, line_style, short_label

_STOCK_SEEN = "mistake, stock seen"
_VERDICTS = {"mistake": "mistake, stock not seen", "bad-luck": "bad luck", "unclear": "unclear"}
_SPLITS: dict[str, tuple[tuple[str, ...], Callable[[Blunder], str]]] = {
    "kind of move": (KINDS, lambda blunder: blunder.kind),
    "pass": (("pass 1", "pass 2", "pass 3"), lambda blunder: f"pass {blunder.in_pass}"),
    "verdict": (
        (_STOCK_SEEN, *_VERDICTS.values()),
        lambda blunder: _STOCK_SEEN if blunder.stock_seen else _VERDICTS[blunder.verdict],
    ),
}


def blunder_kinds(evaluation: Evaluation, *, ax: Axes | None = None) -> Figure:
    """The moves that lost winnable games: by kind, by pass, and by verdict. `ax` is cut in three."""
    sides = _blunders(evaluation)
    area = PlotArea(ax, f"The moves that lost winnable games ({evaluation.setting})", 2.6 + 0.34 * len(sides))
    area.axes.set_axis_off()
    for panel, (title, (parts, split)) in enumerate(_SPLITS.items()):
        axes = area.axes.inset_axes((0.35 * panel, 0, 0.3, 1 if ax is None else 0.88))
        counts, left = [Counter(map(split, blunders)) for blunders in sides.values()], np.zeros(len(sides))
        for index, part in enumerate(parts):
            shares = np.array([count[part] / max(1, count.total()) for count in counts])
            if shares.any():
                axes.barh(range(len(sides)), shares, 0.62, left, label=part, color=colour(index))
            left += shares
        names = [f"{short_label(name)} ({len(blunders):,} lost)" * (panel == 0) for name, blunders in sides.items()]
        axes.set(title=title, xlim=(0, 1), xticks=[0, 0.5, 1], ylim=(len(sides) - 0.5, -0.5))
        axes.set_yticks(range(len(sides)), names)
        axes.spines[["top", "right"]].set_visible(False)
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        if left.any():
            axes.legend(loc="upper left", bbox_to_anchor=(0, 0), borderaxespad=2, borderpad=0, frameon=False)
    return area.figure


def blunder_moves(evaluation: Evaluation, *, ax: Axes | None = None) -> Figure:
    """How many of the winnable games are still winnable after each move."""
    sides, area = _blunders(evaluation), PlotArea(ax, f"Winnable games still winnable ({evaluation.setting})", 4)
    moves, entries = np.arange(5 + max((each.move for side in sides.values() for each in side), default=0)), []
    for index, (name, blunders) in enumerate(sides.items()):
        lost = np.searchsorted(sorted(blunder.move for blunder in blunders), moves, "right")
        games = max(1, evaluation.winnable.sum()) * len(evaluation.sides[name])
        (line,) = area.axes.step(moves, 1 - lost / games, where="post", **line_style(index))
        entries.append((line, evaluation.label(name)))
    area.axes.set(xlabel="moves played", xlim=(0, moves[-1]), ylim=(0, 1.02))
    area.axes.yaxis.set_major_formatter(PercentFormatter(1))
    area.legend(entries)
    return area.figure


def _blunders(evaluation: Evaluation) -> dict[str, list[Blunder]]:
    if not evaluation.has_blunders:
        raise InputError("this plot needs an evaluation made with blunders=True")
    sides = {name: side for name, side in evaluation.sides.items() if side[0].origin != "solver"} or evaluation.sides
    return {name: [each for result in side for each in result.blunders.values()] for name, side in sides.items()}
