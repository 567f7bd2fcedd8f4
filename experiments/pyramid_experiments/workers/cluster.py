"""A Dask cluster as the executor uses it. Whatever goes wrong with the cluster is one clear line."""

import logging
import sys
import time
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import closing, suppress
from typing import Any

from pyramid_env import InputError
from pyramid_experiments.extras import import_extra
from pyramid_experiments.workers.worker import Worker, WorkerDied

SECONDS_TO_CONNECT, SECONDS_TO_ANSWER = 10, 30
SECONDS_WITHOUT_WORKERS = 20
_POLL_SECONDS = 1


class Cluster:
    def __init__(self, address: str) -> None:
        self.address, self._dask = address, import_extra("distributed", "dask", "--scheduler")
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # it logs a lost scheduler in tracebacks
        try:
            self._client = self._dask.Client(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
        try:
            self.threads = self._await_workers()
        except BaseException:
            self.close()
            raise

    def _await_workers(self) -> int:
        """Returns the threads of all workers."""
        deadline = time.monotonic() + SECONDS_WITHOUT_WORKERS
        while True:
            try:
                if threads := sum(self._client.nthreads(callback_timeout=SECONDS_TO_ANSWER).values()):
                    return threads
            except (OSError, RuntimeError, AttributeError, CancelledError):
                raise self._lost() from None
            if time.monotonic() > deadline:
                remedy = f"start one with: dask worker {self.address}"
                raise InputError(f"the Dask scheduler had no workers for {SECONDS_WITHOUT_WORKERS} seconds: {remedy}")
            time.sleep(_POLL_SECONDS / 4)

    def run(self, function: Callable, task: Any, own_process: bool) -> Any:
        try:
            future = self._client.submit(_on_worker, function, task, own_process, pure=False)
            while True:  # every wait has an end: one that the closing client never answers would hang the exit
                try:
                    failure = future.exception(_POLL_SECONDS)
                    if not isinstance(failure, TimeoutError):
                        return future.result(SECONDS_TO_CONNECT)
                except TimeoutError:
                    self._await_workers()
                else:
                    raise failure  # the task's own
        except (self._dask.KilledWorker, WorkerDied):
            raise InputError("a Dask worker died on the same task again and again: is memory short?") from None
        except Exception as error:
            if isinstance(error, CancelledError | self._dask.comm.CommClosedError) or self._client.status != "running":
                raise self._lost() from None
            if isinstance(error, OSError):  # a connection may fail before the client has noticed why
                self._await_workers()
            raise

    def close(self) -> None:
        try:
            self._client.close(SECONDS_TO_CONNECT)
        except (OSError, CancelledError):
            print("The Dask client did not close cleanly.", file=sys.stderr)

    def _lost(self) -> InputError:
        return InputError(f"lost the Dask scheduler at {self.address}")


def _on_worker(function: Callable, task: Any, own_process: bool) -> Any:
    if not own_process:
        return function(task)
    with suppress(WorkerDied), closing(Worker()) as worker:
        return worker.run(function, task)
    with closing(Worker()) as worker:  # once more: a training run goes on from its checkpoint
        return worker.run(function, task)
