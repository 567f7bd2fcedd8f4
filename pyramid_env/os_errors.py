"""Errors of the operating system, as errors that a user can correct."""

from collections.abc import Iterator
from contextlib import contextmanager

from pyramid_env.errors import InputError


@contextmanager
def reporting_os_errors(doing: str, remedy: str = "") -> Iterator[None]:
    """An `OSError` in the block becomes `InputError("cannot DOING: its cause")`, followed by the `remedy`."""
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot {doing}: {error.strerror or error}{remedy}") from error
