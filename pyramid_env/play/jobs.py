"""Slow work, kept off the thread that paints."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, Literal, TypeVar

from pyramid_env.errors import InputError

T = TypeVar("T")
Lane = Literal["agent", "solver", "disk"]


def explain(error: BaseException) -> str:
    return str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"


class Jobs:
    """Each lane is one thread, so its jobs run in order: agents are not thread-safe, and saves must not overtake."""

    def __init__(self) -> None:
        self.closing = threading.Event()  # for long jobs to watch
        self._lanes: dict[Lane, ThreadPoolExecutor] = {}
        self._pending: list[tuple[Future[Any], Callable[[Any], None], Callable[[str], None]]] = []

    @property
    def busy(self) -> bool:
        return bool(self._pending)

    def run(self, lane: Lane, work: Callable[[], T], done: Callable[[T], None], failed: Callable[[str], None]) -> None:
        """Start `work`. A later `poll` hands its result to `done`, or its error's message to `failed`."""
        if lane not in self._lanes:
            self._lanes[lane] = ThreadPoolExecutor(1, f"pyramid-{lane}")
        self._pending.append((self._lanes[lane].submit(work), done, failed))

    def poll(self) -> bool:
        """Deliver what has finished. Returns whether anything had."""
        finished = [job for job in reversed(self._pending) if job[0].done()]  # last first, so none is seen out of turn
        for job in reversed(finished):
            self._pending.remove(job)
            future, done, failed = job
            if (error := future.exception()) is None:
                done(future.result())
            else:
                failed(explain(error))
        return bool(finished)

    def wait(self) -> None:
        wait([future for future, _, _ in self._pending])

    def close(self) -> None:
        """Finish the saves and drop the rest."""
        self.closing.set()
        for lane, executor in self._lanes.items():
            executor.shutdown(wait=lane == "disk", cancel_futures=lane != "disk")
        self._pending.clear()
