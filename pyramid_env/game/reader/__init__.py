"""The one reader of deals that people type or save. docs/deals.md lists the forms that it takes."""

import io
import re
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import IO, Any

from pyramid_env.errors import InputError
from pyramid_env.files import as_text
from pyramid_env.game.deals import Deal
from pyramid_env.game.reader.assemble import assemble
from pyramid_env.game.reader.documents import MAX_JSON, rows_of

__all__ = ["parse_deal", "parse_deals", "read_deals"]

MAX_INPUT = 256 * 2**20  # about 1.7 million deals
_TOO_LARGE = f"the input is larger than the limit of {MAX_INPUT >> 20} MiB"


def read_deals(path: str | Path) -> Iterator[Deal]:
    """The deals of a file, or of standard input for "-", one by one. A wrong one raises `InputError` when reached."""
    try:
        if str(path) == "-":
            yield from _read(sys.stdin.buffer)
            return
        if Path(path).stat().st_size > MAX_INPUT:
            raise InputError(_TOO_LARGE)
        with open(path, "rb") as file:
            yield from _read(file)
    except (OSError, InputError) as error:
        name = "standard input" if str(path) == "-" else path
        raise InputError(f"{name}: {getattr(error, 'strerror', None) or error}") from None


def parse_deals(text: str) -> Iterator[Deal]:
    if len(text) > MAX_INPUT:
        raise InputError(_TOO_LARGE)
    return assemble(rows_of(_lines(io.StringIO(text, newline=None))))


def parse_deal(text: str) -> Deal:
    """Exactly one deal: its cards, or its number."""
    if re.fullmatch(r"\s*-?[0-9]{1,25}\s*", text):
        return Deal.numbered(int(text))
    first, *more = islice(parse_deals(text), 2)
    if more:
        raise InputError("the text holds more than one deal")
    return first


def _read(file: Any) -> Iterator[Deal]:
    with as_text(file) as text:
        yield from assemble(rows_of(_lines(text)))


def _lines(text: IO[str]) -> Iterator[tuple[int, str]]:
    total = 0
    for number, line in enumerate(iter(lambda: text.readline(MAX_JSON + 1), ""), 1):
        total += len(line)
        if total > MAX_INPUT:
            raise InputError(_TOO_LARGE)
        if len(line) > MAX_JSON:
            raise InputError(f"line {number} is longer than the limit of {MAX_JSON >> 20} MiB")
        yield number, line
