"""How far a search may go, and the tracker that stops it there."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from pyramid_env.support.errors import InputError

Result = TypeVar("Result")


@dataclass(frozen=True)
class Limits:
    """How far the search of one position may go. Past `nodes` or `seconds`, the answer is None: unknown.

    Args:
        nodes: The most positions to search. This and the others must be above 0, or else raise `InputError`.
        seconds: The most time to take. The clock, like Ctrl-C, is checked every few hundredths of a second.
        megabytes: For each thread's transposition table, up to 16,384. A full one costs time and changes no answer.
    """

    nodes: int | None = None
    seconds: float | None = None
    megabytes: float = 256

    def __post_init__(self) -> None:
        for name in ("nodes", "seconds"):
            if (value := getattr(self, name)) is not None and not value > 0:
                raise InputError(f"the limit on {name} must be above 0, not {value}")
        if not 0 < self.megabytes <= 16384:
            raise InputError(f"the limit on megabytes must be above 0 and at most 16384, not {self.megabytes}")


NO_LIMITS = Limits()


class LimitReached(Exception):
    """The search must stop without an answer."""


class LimitTracker:
    """Counts the nodes and seconds of the searches that make up one answer."""

    def __init__(self, limits: Limits, cancel: threading.Event | None) -> None:
        self.nodes = 0
        self._limits, self._cancel, self._started = limits, cancel, time.perf_counter()

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self._started

    def run(self, advance: Callable[[Any, int], Result], space: Any, budget: int) -> Result:
        """Let a kernel search up to `budget` more nodes in its workspace, if the limits leave it any."""
        if self._limits.nodes is not None:
            budget = int(min(budget, self._limits.nodes - self.nodes))
        late = self._limits.seconds is not None and self.seconds > self._limits.seconds
        if budget <= 0 or late or (self._cancel is not None and self._cancel.is_set()):
            raise LimitReached
        counter = space.search["nodes"]
        before = counter.item()
        result = advance(space, budget)
        self.nodes += counter.item() - before
        return result
