"""The one exception for input that a user can correct."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Bad input. The message is one line that names the cause; the command line prints it and exits with status 2."""


def require_choice(name: str, value: object, choices: Collection[object]) -> None:
    if not any(value == choice and (isinstance(choice, bool) or not isinstance(value, bool)) for choice in choices):
        raise InputError(f"{name} must be one of {', '.join(map(str, choices))}, not {value!r}")


@contextmanager
def reporting_os_errors(doing: str, remedy: str = "") -> Iterator[None]:
    """An `OSError` in the block becomes `InputError("cannot DOING: its cause")`, followed by the `remedy`."""
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot {doing}: {error.strerror or error}{remedy}") from error
