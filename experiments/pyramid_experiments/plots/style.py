"""What the plots share."""

import io
from collections.abc import Sequence
from typing import Any, cast

import numpy as np
from matplotlib import figure
from matplotlib.axes import Axes

from pyramid_experiments.intervals import Estimate

# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
_COLOURS = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#56B4E9", "#CC79A7", "#000000", "#F0E442")
_DASHES = ("-", ":", "-.")
GREY = "#b8b8b8"
CEILING: dict[str, Any] = {"color": "#222222", "linestyle": "--", "linewidth": 1}


class Figure(figure.Figure):
    def _repr_png_(self) -> bytes:
        file = io.BytesIO()
        self.savefig(file, format="png", dpi=100)
        return file.getvalue()


class PlotArea:
    """The caller's axes, or else those of a new figure."""

    def __init__(self, ax: Axes | None, title: str, height: float) -> None:
        self._own = ax is None
        self.axes: Axes = Figure((9, height), layout="constrained").subplots() if ax is None else ax
        self.figure = cast(Figure, self.axes.get_figure(root=True))
        if self._own:
            self.figure.suptitle(title, fontweight="bold")
            self.axes.spines[["top", "right"]].set_visible(False)
        else:
            self.axes.set_title(title, fontsize="medium")

    def legend(self, entries: Sequence[tuple[Any, str]]) -> None:
        """Beside a figure of its own, and inside the caller's axes."""
        holder: Any = self.figure if self._own else self.axes
        where = "outside right center" if self._own else "best"
        holder.legend(
            [handle for handle, _ in entries], [short_label(name) for _, name in entries], loc=where, frameon=False
        )


def colour(index: int) -> str:
    return _COLOURS[index % len(_COLOURS)]


def line_style(index: int) -> dict[str, Any]:
    return {"color": colour(index), "linestyle": _DASHES[index // len(_COLOURS) % len(_DASHES)]}


def error_bars(rates: Sequence[Estimate]) -> np.ndarray:
    return np.abs(np.array([(rate.low, rate.high) for rate in rates]).T - [rate.value for rate in rates])


def short_label(name: str) -> str:
    """Short enough for a legend, and not read as a formula."""
    return (name if len(name) <= 40 else f"…{name[-39:]}").replace("$", r"\$")
