"""What the reader says back to its caller."""

from collections.abc import Callable

from pyramid_env.game.reading import BASE_FIRST, BY_ROWS, DIAGONALS, TOP_FIRST, TOP_LAST, USUAL, Reading

__all__ = ["BASE_FIRST", "BY_ROWS", "DIAGONALS", "TOP_FIRST", "TOP_LAST", "USUAL", "Notices", "Reading"]

_LINES_NAMED = 5
_MOST_NOTICES = 20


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
