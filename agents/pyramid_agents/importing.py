"""`module:attribute`, for a user's own agents and networks. Only a caller can name one, never a file."""

import importlib
import os
import sys
from operator import attrgetter
from typing import Any

from pyramid_env import InputError

IMPORT_PATH = r"^[^\W\d][\w.]*:[^\W\d][\w.<>]*$"


def imported(path: str) -> Any:
    module, _, attribute = path.partition(":")
    if os.getcwd() not in sys.path:  # as `python -m` has it; an installed command does not
        sys.path.append(os.getcwd())
    try:
        found = importlib.import_module(module)
    except (ImportError, SyntaxError) as error:
        raise InputError(f"cannot import {module}: {error}") from None
    try:
        return attrgetter(attribute)(found)
    except AttributeError:
        raise InputError(f"module {module} has no attribute {attribute}") from None


def path_of(value: Any) -> Any:
    """A class as `module:Class`. Anything else stays as it is."""
    return f"{value.__module__}:{value.__qualname__}" if isinstance(value, type) else value
