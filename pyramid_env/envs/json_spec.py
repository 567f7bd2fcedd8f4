"""An env's `spec`, with arguments that JSON can hold."""

import os
from collections.abc import Iterable
from dataclasses import replace
from enum import Enum
from typing import Any

import numpy as np
from gymnasium.envs.registration import EnvSpec

from pyramid_env.envs.deal_set import plain_deals
from pyramid_env.envs.options import Options


class JsonSpecMixin:
    """Gymnasium puts the arguments of `make` in the spec as they were given, and `to_json` takes only plain data.

    So each is kept in a plain form that the env also takes, such as `{"start": 5, "stop": 9}` for a range.
    """

    options: Options
    _spec: EnvSpec | None = None

    @property
    def spec(self) -> EnvSpec | None:
        return self._spec

    @spec.setter
    def spec(self, spec: EnvSpec | None) -> None:
        self._spec = spec and replace(spec, kwargs={name: self._plain(name, spec.kwargs[name]) for name in spec.kwargs})

    def _plain(self, name: str, value: Any) -> Any:
        if name == "deals" and isinstance(value, Iterable) and not isinstance(value, str):
            return plain_deals(self.options.deals)
        if name == "dtype":
            return self.options.dtype
        if isinstance(value, os.PathLike):
            return os.fspath(value)
        if isinstance(value, np.generic):
            return value.item()
        return value.value if name == "autoreset_mode" and isinstance(value, Enum) else value
