"""One way to run many tasks: on threads, on local processes or on a Dask cluster.

A few driver threads each take a task and see it through, here or on a worker. Results come back in the order of the
tasks, and only a few tasks are ever in flight, so memory stays flat however many there are.
"""

import os
import queue
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from itertools import islice
from typing import Any, Self, TypeVar

from pyramid_env import InputError
from pyramid_experiments.extras import import_extra

Task = TypeVar("Task")
Result = TypeVar("Result")
MAX_JOBS = 1024
_ATTEMPTS = 4
_SECONDS_TO_SAVE = 10  # for a training run that is told to stop
_SECONDS_TO_CONNECT = 10


def chunks(items: Iterable[Task], size: int) -> Iterator[list[Task]]:
    """If `items` raises, those before the fault still come out first."""
    items = iter(items)
    while True:
        chunk: list[Task] = []
        try:
            for item in islice(items, size):
                chunk.append(item)
        except InputError:
            yield chunk
            raise
        if not chunk:
            return
        yield chunk


class Executor:
    """`jobs` local workers (by default one for each core), or the Dask cluster at `scheduler`.

    Local workers are processes, unless the tasks release the GIL and ask for `threads`. A task whose worker is killed
    runs again.
    """

    def __init__(self, jobs: int | None = None, scheduler: str | None = None, threads: bool = False) -> None:
        if jobs is not None and not 1 <= jobs <= MAX_JOBS:
            raise InputError(f"jobs must lie between 1 and {MAX_JOBS}, not {jobs}")
        self._client = None if scheduler is None else _connect(scheduler)
        self.jobs = jobs or (max(2, 2 * sum(self._client.nthreads().values())) if self._client else _cores())
        self._in_process = threads or self.jobs == 1
        self._drivers = ThreadPoolExecutor(self.jobs)
        self._workers: dict[int, tuple[Any, int]] = {}  # for each driver: a pool of one process, and its id
        self._running: set[Future] = set()
        self._closed = threading.Event()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        self._drivers.shutdown(wait=False, cancel_futures=True)
        if self._workers and self._running:
            for _pool, process in list(self._workers.values()):
                with suppress(OSError):
                    os.kill(process, signal.SIGTERM)
            wait([future for future in self._running.copy() if future.running()], _SECONDS_TO_SAVE)
        for pool, _process in list(self._workers.values()):
            pool.shutdown(kill_workers=True)
        if self._client:
            self._client.close()

    def map(self, function: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
        """A result comes out as soon as it is ready, even while `tasks` waits for more input."""
        if self.jobs == 1 and not self._client:
            yield from map(function, tasks)
            return
        pending: queue.Queue[Future | Exception | None] = queue.Queue(4 * self.jobs)
        threading.Thread(target=self._feed, args=(function, tasks, pending), daemon=True).start()
        while (entry := pending.get()) is not None:
            if isinstance(entry, Exception):
                raise entry
            yield entry.result()

    def _feed(self, function: Callable, tasks: Iterable, pending: queue.Queue) -> None:
        def put(entry: object) -> None:
            while not self._closed.is_set():
                with suppress(queue.Full):
                    return pending.put(entry, timeout=0.5)

        try:
            for task in tasks:
                future = self._drivers.submit(self._run, function, task)
                self._running.add(future)
                future.add_done_callback(self._running.discard)
                put(future)
            put(None)
        except Exception as error:
            put(error)

    def _run(self, function: Callable[[Task], Result], task: Task) -> Result:
        if self._client:
            return self._client.submit(function, task, pure=False).result()
        if self._in_process:
            return function(task)
        for _ in range(_ATTEMPTS):
            try:
                return self._worker().submit(function, task).result()
            except BrokenExecutor:
                self._workers.pop(threading.get_ident(), None)
                if self._closed.is_set():
                    raise
        raise InputError(f"a worker process died {_ATTEMPTS} times on the same task: is memory short? Try --jobs 1")

    def _worker(self) -> Any:
        import loky  # unlike multiprocessing, it does not run the user's script again in each worker

        driver = threading.get_ident()
        if driver not in self._workers:
            pool = loky.ProcessPoolExecutor(1, initializer=_follow, initargs=(os.getpid(),))
            self._workers[driver] = pool, pool.submit(os.getpid).result()
        return self._workers[driver][0]


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _follow(parent: int) -> None:
    """In a worker: leave Ctrl-C to the parent, and do not outlive it."""

    def watch() -> None:
        while os.getppid() == first_parent:
            time.sleep(0.5)
        os._exit(1)

    first_parent = parent if os.name == "posix" else os.getppid()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def _connect(address: str) -> Any:
    distributed = import_extra("distributed", "dask", "--scheduler")
    try:
        return distributed.Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
