"""What a caller tells the reader, and what the reader says back."""

import sys
from collections.abc import Callable
from dataclasses import dataclass

from pyramid_env.errors import require_choice
from pyramid_env.game.rules import Rules
from pyramid_env.terminal import printable

TOP_FIRST, TOP_LAST = STOCK_ORDERS = ("top-first", "top-last")
BY_ROWS, BASE_FIRST, DIAGONALS = LAYOUTS = ("rows", "base-first", "diagonals")
_LINES_NAMED = 5
_MOST_NOTICES = 20


def _to_stderr(notice: str) -> None:
    print(f"pyramid: note: {printable(notice)}", file=sys.stderr)


@dataclass(frozen=True)
class Reading:
    """How to read text. `notify` gets each notice of a guess or of skipped lines; by default they go to stderr.

    >>> notices = []
    >>> deal = Deal.of(text, Reading(stock_order="top-last", notify=notices.append))
    """

    stock_order: str | None = None  # these two hold where the text itself does not say
    layout: str | None = None
    notify: Callable[[str], object] = _to_stderr
    rules: Rules | None = None  # those to be played, if known: a text that names them then needs no notice
    unknown: bool = False  # whether `??` is allowed

    def __post_init__(self) -> None:
        require_choice("the stock order", self.stock_order or TOP_FIRST, STOCK_ORDERS)
        require_choice("the layout", self.layout or BY_ROWS, LAYOUTS)


USUAL = Reading()


class Notices:
    """Those of one input. Each is given once, at its first line, and skipped lines are counted in one."""

    def __init__(self, notify: Callable[[str], object]) -> None:
        self._notify = notify
        self._said: set[str] = set()
        self._skipped: list[int] = []
        self._count = self._last = 0

    def say(self, line: int, notice: str) -> None:
        if notice not in self._said and len(self._said) <= _MOST_NOTICES:
            self._said.add(notice)
            self._notify(f"line {line}: {notice if len(self._said) <= _MOST_NOTICES else 'more notices are left out'}")

    def skip(self, line: int) -> None:
        if line != self._last:
            self._count, self._last = self._count + 1, line
            self._skipped = [*self._skipped, line][:_LINES_NAMED]

    def count_skipped(self) -> None:
        if self._count:
            named = ", ".join(f"line {line}" for line in self._skipped) + ", ..." * (self._count > _LINES_NAMED)
            lines = "1 line that might be a deal" if self._count == 1 else f"{self._count:,} lines that might be deals"
            self._notify(f"skipped {lines}, or part of one: {named}")
