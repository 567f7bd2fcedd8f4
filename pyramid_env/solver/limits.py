"""How far a search may go, and the tracker that stops it there."""

import math
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pyramid_env.support.errors import InputError

PAUSED = -1  # from a kernel that has used up its nodes, in place of a result
_NODES_PER_CALL = 100_000  # between looks at the clock and at Ctrl-C: some tens of milliseconds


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

    def run(self, advance: Callable[[Any, int], float], space: Any, nodes: float = math.inf) -> float:
        """Let a kernel search in its workspace until it has a result. If that takes over `nodes`, it is PAUSED."""
        counter, stop, result = space.search["nodes"], self.nodes + nodes, float(PAUSED)
        while result == PAUSED and self.nodes < stop:
            budget = int(min(_NODES_PER_CALL, min(stop, self._limits.nodes or stop) - self.nodes))
            late = self._limits.seconds is not None and self.seconds > self._limits.seconds
            if budget <= 0 or late or (self._cancel is not None and self._cancel.is_set()):
                raise LimitReached
            before = counter.item()
            result = advance(space, budget)
            self.nodes += counter.item() - before
        return result
