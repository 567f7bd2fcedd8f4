"""A user's SB3 callbacks, in a run that calls `learn` once for each rollout."""

import hashlib
from typing import Any

import cloudpickle
from stable_baselines3.common.callbacks import BaseCallback, CallbackList, ConvertCallback

from pyramid_env import InputError


class RunCallbacks(CallbackList):
    """They see one training, which starts once and ends at `finish`."""

    def __init__(self, callback: Any, steps: int | None) -> None:
        given = [] if callback is None else callback if isinstance(callback, list | tuple) else [callback]
        for each in given:
            if isinstance(each, type) or not (isinstance(each, BaseCallback) or callable(each)):
                raise InputError(f"callback takes an SB3 callback, or a list of them, not {each!r}")
        super().__init__([each if isinstance(each, BaseCallback) else ConvertCallback(each) for each in given])
        self.fingerprint = _fingerprint(given) if given else ""
        self.stopped = False  # by a callback that returned False
        self._steps, self._started = steps, False

    def finish(self) -> None:
        if self._started:
            super()._on_training_end()

    def _init_callback(self) -> None:
        if not self._started:
            super()._init_callback()

    def _on_training_start(self) -> None:
        if not self._started:
            self._started = True
            self.locals = self.locals | {"total_timesteps": self._steps or self.locals["total_timesteps"]}
            super()._on_training_start()

    def _on_step(self) -> bool:
        self.stopped = not super()._on_step()
        return not self.stopped

    def _on_training_end(self) -> None:
        pass


def _fingerprint(callbacks: Any) -> str | None:
    """Equal only for the same classes or functions, with the same arguments and state. None if that cannot be told."""
    try:
        return hashlib.sha256(cloudpickle.dumps(list(callbacks))).hexdigest()
    except Exception:  # such as an open file among the arguments
        return None
