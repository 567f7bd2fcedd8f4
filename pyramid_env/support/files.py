"""Writing files atomically, and reading those that people saved."""

import io
import json
import os
import time
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from pyramid_env.support.errors import InputError

_RETRIES, _RETRY_SECONDS = 50, 0.1


def require_writable(folder: Path) -> None:
    """Raises `OSError` unless a file can be made there. On Windows, `tempfile` would try 2^31 names first."""
    (trial := folder / f".{uuid.uuid4().hex}.tmp").touch()
    trial.unlink()


def require_new_name(name: str, others: Iterable[str]) -> None:
    """For a folder. It holds on every system, so that folders can be copied between them."""
    for other in others:
        if other != name and other.lower() == name.lower():
            raise InputError(f"{name} and {other} would be one folder on macOS and Windows: choose another name")


def move_into_place(draft: Path, path: Path) -> None:
    """Windows refuses for as long as another program, such as a virus scanner, has either open. So it waits a while."""
    for _ in range(_RETRIES):
        with suppress(PermissionError):
            return os.replace(draft, path)
        time.sleep(_RETRY_SECONDS)
    os.replace(draft, path)


@contextmanager
def atomic_open(path: str | Path) -> Iterator[BinaryIO]:
    """Open a file whose content replaces `path` only when the block ends well, and only once it is on disk."""
    path = Path(os.path.realpath(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.tmp")
    try:
        with temporary.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        move_into_place(temporary, path)
    finally:
        temporary.unlink(missing_ok=True)


def write_atomic(path: str | Path, content: str | bytes) -> None:
    with atomic_open(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)


@contextmanager
def as_text(file: Any) -> Iterator[TextIO]:
    """A binary file as text: UTF-8, -16 or -32, with any line ending. The file stays open."""
    buffered = file if hasattr(file, "peek") else io.BufferedReader(file)
    text = io.TextIOWrapper(buffered, json.detect_encoding(buffered.peek(4)[:4]), errors="replace")
    try:
        yield text
    finally:
        text.detach()
