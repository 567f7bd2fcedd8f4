"""Failures outside the program, turned into an `InputError` that says what to do."""

import importlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pyramid_env import InputError


def import_extra(module: str, extra: str, purpose: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError:
        remedy = f'run pip install ".[{extra}]" in the project\'s folder, or pip install {module}'
        raise InputError(f"{purpose} needs the {extra} extra: {remedy}") from None


@contextmanager
def writing(target: object, remedy: str = "") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {target}: {error.strerror or error}{remedy}") from None
