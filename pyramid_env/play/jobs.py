"""Slow work, kept off the thread that paints."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from queue import SimpleQueue
from typing import Any, Literal, TypeVar

from pyramid_env.support.errors import InputError
from pyramid_env.support.waiting import wait_for

GRACE_SECONDS = 0.2  # for a job to end by itself when the window closes

T = TypeVar("T")
Worker = Literal["agent", "solver", "disk"]
_Queue = SimpleQueue[tuple[Future[Any], Callable[[], Any]] | None]  # None ends the worker


def error_text(error: BaseException) -> str:
    return str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"


class Jobs:
    """Each worker is one thread, so its jobs run in order, as saves and the positions of one game must.

    The threads are daemons, so an agent that is still loading or thinking cannot keep the program from ending.
    """

    def __init__(self) -> None:
        self.closing = threading.Event()  # for long jobs to watch
        self._may_start = threading.Event()  # to start a job
        self._may_start.set()
        self._workers: dict[Worker, tuple[_Queue, threading.Thread]] = {}
        self._pending: list[tuple[Future[Any], Callable[[Any], object], Callable[[str], None]]] = []

    @property
    def busy(self) -> bool:
        return bool(self._pending)

    def run(
        self, worker: Worker, work: Callable[[], T], done: Callable[[T], object], failed: Callable[[str], None]
    ) -> None:
        """Start `work`. A later `poll` hands its result to `done`, or its error's message to `failed`."""
        if worker not in self._workers:
            queue = _Queue()
            thread = threading.Thread(target=self._serve, args=(worker, queue), name=f"pyramid-{worker}", daemon=True)
            self._workers[worker] = queue, thread
            thread.start()
        future = Future[T]()
        self._workers[worker][0].put((future, work))
        self._pending.append((future, done, failed))

    @contextmanager
    def paused(self) -> Iterator[None]:
        """No job starts meanwhile, to compete for the interpreter with the frame that asked for it."""
        self._may_start.clear()
        try:
            yield
        finally:
            self._may_start.set()

    def poll(self) -> bool:
        """Deliver what has finished. Returns whether anything had."""
        finished = [job for job in reversed(self._pending) if job[0].done()]  # last first, so none is seen out of turn
        for job in reversed(finished):
            self._pending.remove(job)
            future, done, failed = job
            if (error := future.exception()) is None:
                done(future.result())
            else:
                failed(error_text(error))
        return bool(finished)

    def finish_saves(self) -> None:
        """Wait for them alone, and deliver what has finished."""
        self.run("disk", lambda: None, lambda _: None, lambda _: None)
        wait_for([self._pending[-1][0]])
        self.poll()

    def wait(self, seconds: float | None = None) -> None:
        wait_for([future for future, _, _ in self._pending], seconds)

    def close(self) -> None:
        """Finish the saves and drop the rest."""
        self.closing.set()
        for worker, (queue, thread) in self._workers.items():
            queue.put(None)
            thread.join(None if worker == "disk" else GRACE_SECONDS)
        self._pending.clear()

    def _serve(self, worker: Worker, queue: _Queue) -> None:
        while (job := queue.get()) and (worker == "disk" or not self.closing.is_set()):
            future, work = job
            self._may_start.wait()
            try:
                future.set_result(work())
            except BaseException as error:  # a user's agent may even call sys.exit
                future.set_exception(error)
