"""What the plots share."""

import io
from collections.abc import Sequence
from textwrap import fill
from typing import Any, cast

import numpy as np
from matplotlib import figure
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from pyramid_experiments.evaluation.results import Evaluation
from pyramid_experiments.intervals import Estimate

# Okabe and Ito's colours, which stay apart under common kinds of colour blindness; with brown for their black.
_COLOURS = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#56B4E9", "#CC79A7", "#7A5230", "#F0E442")
_DASHES = ("-", ":", "-.")
GREY, DARK = "#b8b8b8", "#222222"
CEILING: dict[str, Any] = {"color": DARK, "linestyle": "--", "linewidth": 1}


class Figure(figure.Figure):
    def _repr_png_(self) -> bytes:
        file = io.BytesIO()
        self.savefig(file, format="png", dpi=100)
        return file.getvalue()


class PlotArea:
    """The caller's axes, or else those of a new figure."""

    def __init__(self, ax: Axes | None, title: str, height: float, percent: str = "") -> None:
        """`percent` names the axes that show a share: "x", "y" or "xy"."""
        self._own = ax is None
        self.axes: Axes = Figure((9, height), layout="constrained").subplots() if ax is None else ax
        self.figure = cast(Figure, self.axes.get_figure(root=True))
        if self._own:
            self.figure.suptitle(title, fontweight="bold")
            self.axes.spines[["top", "right"]].set_visible(False)
        else:
            self.axes.set_title(title, fontsize="medium")
        for axis in percent:
            getattr(self.axes, f"{axis}axis").set_major_formatter(PercentFormatter(1))

    def legend(self, entries: Sequence[tuple[Any, str]]) -> None:
        """Beside a figure of its own, and inside the caller's axes."""
        holder: Any = self.figure if self._own else self.axes
        where = "outside right center" if self._own else "best"
        holder.legend(
            [handle for handle, _ in entries], [short_label(name) for _, name in entries], loc=where, frameon=False
        )


def line_style(index: int) -> dict[str, Any]:
    return {"color": _COLOURS[index % len(_COLOURS)], "linestyle": _DASHES[index // len(_COLOURS) % len(_DASHES)]}


def agent_style(evaluation: Evaluation, name: str) -> dict[str, Any]:
    """The same in every plot of this evaluation. A group's members share theirs, and the solver is grey."""
    side = name if name in evaluation.sides else str(evaluation[name].group)
    style = line_style(list(evaluation.sides).index(side))
    return style | {"color": GREY} if evaluation.sides[side][0].origin == "solver" else style


def error_bars(rates: Sequence[Estimate]) -> np.ndarray:
    return np.abs(np.array([(rate.low, rate.high) for rate in rates]).T - [rate.value for rate in rates])


def short_label(label: str) -> str:
    """Narrow enough for a legend, and not read as a formula. Only the name is ever cut, and not its marks."""
    name, bracket, marks = label.partition(" (")
    name = name if len(name) <= 40 else f"…{name[-39:]}"
    label = f"{name}\n{fill('(' + marks, 40)}" if marks and len(label) > 40 else name + bracket + marks
    return label.replace("$", r"\$")
