"""Adding episodes to a Minari data set, from a process of its own.

h5py does much of its writing in destructors, where Python can only print an exception. In our own process it would
swallow Ctrl-C there, and go on after a failed write until it crashes.
"""

import gc
import os
import re
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import closing, contextmanager
from functools import partial
from typing import Any

from pyramid_experiments.workers.worker import Worker, WorkerDied

_ERRNO = re.compile(r"errno = (\d+)")  # as HDF5 reports the system's error


@contextmanager
def episode_writer(storage: Any) -> Iterator[Callable[[list[Any]], None]]:
    """Yields a function that adds `EpisodeBuffer`s to this `MinariStorage`. A failed write is an `OSError`."""

    def write(episodes: list[Any]) -> None:
        try:
            worker.run(partial(_add_episodes, storage), episodes)
        except WorkerDied:
            raise OSError("the process that writes it died: is memory short?") from None

    with closing(Worker()) as worker:
        yield write


def _add_episodes(storage: Any, episodes: list[Any]) -> None:
    """Runs in the worker. At its first error h5py is halted for good, and so it needs a thread of its own."""
    outcome: Future[None] = Future()

    def halt(error: BaseException | None) -> None:
        gc.disable()  # a destructor on another thread would wait for h5py's lock, which this one may hold
        number = _ERRNO.search(str(error))
        outcome.set_exception(OSError(os.strerror(int(number[1]))) if number else error)
        threading.Event().wait()

    def add() -> None:
        try:
            outcome.set_result(storage.update_episodes(episodes))
        except Exception as error:
            halt(error)

    # The two ways in which a destructor's error gets printed.
    sys.excepthook = lambda _kind, error, _traceback: halt(error)
    sys.unraisablehook = lambda printed: halt(printed.exc_value)
    threading.Thread(target=add, daemon=True).start()
    outcome.result()
