"""One way to run many tasks: on threads, on local processes or on a Dask cluster.

A few driver threads each take a task and see it through, here or on a worker. Results come back in the order of the
tasks, and only a few tasks are ever in flight, so memory stays flat however many there are.
"""

import queue
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from itertools import chain, islice
from typing import Self, TypeVar

import loky

from pyramid_env import InputError
from pyramid_env.support.waiting import WAIT_SECONDS, wait_for
from pyramid_experiments.workers.cluster import Cluster
from pyramid_experiments.workers.worker import Worker, WorkerDied

Task = TypeVar("Task")
Output = TypeVar("Output")
MAX_JOBS = 1024
_ATTEMPTS = 4


def chunks(items: Iterable[Task], size: int) -> Iterator[list[Task]]:
    """If `items` raises, the items before the error still come out first."""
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


def _next_entry(pending: queue.Queue[Task]) -> Task:
    while True:
        with suppress(queue.Empty):
            return pending.get(timeout=WAIT_SECONDS)


class Executor:
    """`jobs` local workers (by default one for each core), or the Dask cluster at `scheduler`.

    Local workers are processes, unless the tasks release the GIL and ask for `threads`. With `own_process`, a task has
    a process to itself on a cluster too, where workers may have many threads. A task whose worker is killed runs again.
    """

    def __init__(
        self, jobs: int | None = None, scheduler: str | None = None, threads: bool = False, own_process: bool = False
    ) -> None:
        if jobs is not None and not 1 <= jobs <= MAX_JOBS:
            raise InputError(f"jobs must lie between 1 and {MAX_JOBS}, not {jobs}")
        self._cluster = None if scheduler is None else Cluster(scheduler)
        usual = 2 * self._cluster.threads if self._cluster else loky.cpu_count()  # it knows containers' quotas
        self.jobs = jobs or min(usual, MAX_JOBS)
        self._in_process, self._own_process = threads or self.jobs == 1, own_process
        self._drivers = ThreadPoolExecutor(self.jobs)
        self._workers: dict[int, Worker] = {}  # by driver
        self._workers_lock, self._closed = threading.Lock(), threading.Event()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._workers_lock:
            self._closed.set()
            workers = list(self._workers.values())
        self._drivers.shutdown(wait=False, cancel_futures=True)
        for worker in workers:
            worker.stop()
        for worker in workers:
            worker.close()
        if self._cluster:
            self._cluster.close()

    def map(self, function: Callable[[Task], Output], tasks: Iterable[Task]) -> Iterator[Output]:
        """A result comes out as soon as it is ready, even while `tasks` waits for more input."""
        if self.jobs == 1 and not self._cluster:
            yield from map(function, tasks)
            return
        pending: queue.Queue[Future | Exception | None] = queue.Queue(4 * self.jobs)
        threading.Thread(target=self._feed, args=(function, tasks, pending), daemon=True).start()
        while (entry := _next_entry(pending)) is not None:
            if isinstance(entry, Exception):
                raise entry
            wait_for([entry])
            yield entry.result()

    def map_in_chunks(self, function: Callable[[Task], Output], items: Iterable[Task], size: int) -> Iterator[Output]:
        """`map` for items that are too quick to send one by one."""
        return chain.from_iterable(self.map(lambda chunk: list(map(function, chunk)), chunks(items, size)))

    def _feed(self, function: Callable, tasks: Iterable, pending: queue.Queue) -> None:
        def put(entry: object) -> None:
            while not self._closed.is_set():
                with suppress(queue.Full):
                    return pending.put(entry, timeout=WAIT_SECONDS)

        try:
            for task in tasks:
                put(self._drivers.submit(self._run, function, task))
            put(None)
        except Exception as error:
            put(error)

    def _run(self, function: Callable[[Task], Output], task: Task) -> Output:
        if self._cluster:
            return self._cluster.run(function, task, self._own_process)
        if self._in_process:
            return function(task)
        driver = threading.get_ident()
        for _ in range(_ATTEMPTS):
            with self._workers_lock:
                if self._closed.is_set():
                    raise WorkerDied
                worker = self._workers[driver] = self._workers.get(driver) or Worker()
            try:
                return worker.run(function, task)
            except WorkerDied:
                with self._workers_lock:
                    del self._workers[driver]
        raise InputError(f"a worker process died {_ATTEMPTS} times on the same task: is memory short? Try --jobs 1")
