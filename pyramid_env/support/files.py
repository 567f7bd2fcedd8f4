"""Writing files atomically, and reading those that people saved."""

import io
import json
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TextIO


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
        temporary.replace(path)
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
