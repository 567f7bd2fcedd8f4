"""A process that runs tasks for its parent, one at a time.

It is a plain subprocess, because `multiprocessing` and its kin cannot be started from a Dask worker, and cannot ask a
child on Windows to save and stop. The end of its input says that, whether the parent closed it or died.
"""

import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any, BinaryIO

import cloudpickle

SECONDS_TO_SAVE = 20  # for a training run that is told to stop
# Ctrl-C is left to the parent. The child imports from where the parent does.
_START = (
    "import signal, sys; signal.signal(signal.SIGINT, signal.SIG_IGN); sys.path[:] = sys.argv[1:]; del sys.argv[1:];"
    f"from {__name__} import serve; serve()"
)


class WorkerDied(Exception):
    pass


class Worker:
    def __init__(self) -> None:
        command = [sys.executable, "-c", _START, *map(str, sys.path)]
        self._process: Any = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def run(self, function: Callable, task: Any) -> Any:
        """`function(task)`, whose exception is raised here."""
        message = cloudpickle.dumps((function, task))
        try:
            _send(self._process.stdin, message)
            answer = pickle.load(self._process.stdout)
        except (OSError, ValueError, EOFError, pickle.UnpicklingError):
            self.close()
            raise WorkerDied from None
        failed, value = pickle.loads(answer)
        if failed:
            raise value
        return value

    def stop(self) -> None:
        """Ask it to end, without waiting."""
        with suppress(OSError):
            self._process.stdin.close()

    def close(self) -> None:
        self.stop()
        try:
            self._process.wait(SECONDS_TO_SAVE)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        self._process.stdout.close()


def serve() -> None:
    tasks, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # what a task prints is no result
    sys.stdout, waiting = sys.stderr, queue.SimpleQueue[bytes]()
    threading.Thread(target=_listen, args=(tasks, waiting), daemon=True).start()
    with suppress(OSError):
        while message := waiting.get():
            _send(answers, _answer(message))
    os._exit(0)


def _listen(tasks: BinaryIO, waiting: queue.SimpleQueue) -> None:
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            waiting.put(pickle.load(tasks))
    waiting.put(b"")
    signal.raise_signal(signal.SIGTERM)  # training catches it and saves. Anything else ends here
    time.sleep(SECONDS_TO_SAVE)
    os._exit(1)


def _answer(message: bytes) -> bytes:
    try:
        function, task = pickle.loads(message)
        return cloudpickle.dumps((False, function(task)))
    except BaseException as error:
        where = f"In a worker:\n{traceback.format_exc()}"
        try:
            error.add_note(where)
            pickle.loads(answer := cloudpickle.dumps((True, error)))
        except Exception:  # not every exception can travel
            answer = pickle.dumps((True, RuntimeError(where)))
        return answer


def _send(pipe: BinaryIO, message: bytes) -> None:
    pickle.dump(message, pipe)
    pipe.flush()
