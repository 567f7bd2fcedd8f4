"""Standard streams that are closed, or that nobody reads."""

import io
import os
import sys
from contextlib import suppress
from typing import Any


class _Notes(io.FileIO):
    """A note that cannot be written is dropped, so that it stops no work."""

    def write(self, data: Any) -> int:
        with suppress(OSError):
            return super().write(data)
        return len(data)


def prepare_streams() -> None:
    """A closed stream becomes the null device. That takes its number too, which the next file would otherwise get."""
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.open(os.devnull, os.O_RDWR), "r+", closefd=False))  # noqa: SIM115
            os.set_inheritable(getattr(sys, name).fileno(), True)
        getattr(sys, name).reconfigure(errors="replace", newline=None)
    if not sys.stderr.isatty():
        notes = _Notes(sys.stderr.fileno(), "w", closefd=False)
        sys.stderr = io.TextIOWrapper(notes, sys.stderr.encoding, "replace", line_buffering=True)
