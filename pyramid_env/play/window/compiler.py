"""Whether Numba is compiling, on any thread."""

import math
import time

from numba.core import event

_PAUSE_SECONDS = 0.5  # a shorter gap between two kernels does not count as the end


class CompilerWatch(event.Listener):
    """It listens from its making until `close`."""

    def __init__(self) -> None:
        self._depth, self._ended = 0, -math.inf
        event.register("numba:compile", self)

    @property
    def busy(self) -> bool:
        return self._depth > 0 or time.monotonic() < self._ended + _PAUSE_SECONDS

    def on_start(self, _: event.Event) -> None:
        self._depth += 1

    def on_end(self, _: event.Event) -> None:
        self._depth, self._ended = max(self._depth - 1, 0), time.monotonic()

    def close(self) -> None:
        event.unregister("numba:compile", self)
