"""What a caller tells the reader of typed deals."""

import sys
from collections.abc import Callable
from dataclasses import dataclass

from pyramid_env.game.rules import Rules
from pyramid_env.support.errors import require_choice
from pyramid_env.support.terminal import printable

TOP_FIRST, TOP_LAST = STOCK_ORDERS = ("top-first", "top-last")
BY_ROWS, BASE_FIRST, DIAGONALS = LAYOUTS = ("rows", "base-first", "diagonals")


def _to_stderr(notice: str) -> None:
    print(f"pyramid: note: {printable(notice)}", file=sys.stderr)


@dataclass(frozen=True)
class Reading:
    """How to read typed deals. Another `stock_order` or `layout` than these raises `InputError`.

    Args:
        stock_order: "top-first" or "top-last", for a stock whose text does not tell.
        layout: "rows", "base-first" or "diagonals", for a pyramid whose text does not tell.
        notify: Gets each notice of a guess or of ignored text. By default they go to stderr.
        rules: Those to be played, if known. A text that names them then needs no notice.
        unknown: Whether `??` is allowed.
    """

    stock_order: str | None = None
    layout: str | None = None
    notify: Callable[[str], object] = _to_stderr
    rules: Rules | None = None
    unknown: bool = False

    def __post_init__(self) -> None:
        require_choice("the stock order", self.stock_order or TOP_FIRST, STOCK_ORDERS)
        require_choice("the layout", self.layout or BY_ROWS, LAYOUTS)


DEFAULT_READING = Reading()
