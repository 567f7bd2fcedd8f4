"""The parts of a whole input: JSON, JSON lines, a table or plain text."""

import io
import json
import re
from collections.abc import Iterator
from typing import IO, Any

from pyramid_env.game.reader.json_values import JsonReader
from pyramid_env.game.reader.parts import Part
from pyramid_env.game.reader.tables import TableReader
from pyramid_env.support.errors import InputError

MAX_INPUT = 256 * 2**20  # about 1.7 million deals
MAX_JSON = 16 * 2**20  # one JSON document is held in memory; JSON lines and plain text are not
_FENCE = re.compile(r"^(```\w*|\|( ?:?---+:? ?\|)+)\s*?$|^\ufeff", re.MULTILINE)  # Markdown's; and a joined file's BOM
_UNFINISHED = object()


def require_size(size: int) -> None:
    """Raises `InputError` if an input of this `size` is over the limit of 256 MiB."""
    if size > MAX_INPUT:
        raise InputError(f"the input is larger than the limit of {MAX_INPUT >> 20} MiB")


def parts_in(text: IO[str], start: int = 1, may_span: bool = True) -> Iterator[Part]:
    """A JSON value may span lines only if it comes before any card."""
    lines, table, in_json = _lines(text, start), TableReader(), False
    for number, line in lines:
        value = _parsed(line.rstrip().removesuffix(",")) if line.lstrip()[:1] in ("[", "{") else None
        if value is _UNFINISHED and may_span:
            if len(line := line + text.read(MAX_JSON)) > MAX_JSON:
                raise InputError(f"the JSON at line {number} is larger than the limit of {MAX_JSON >> 20} MiB")
            value = _parsed(line := _FENCE.sub("", line))
            if not isinstance(value, list | tuple):  # a Python list, say
                return (yield from parts_in(io.StringIO(line), number, may_span=False))
        if isinstance(value, list | tuple) and (in_json or value != []):
            parts, in_json = JsonReader(number, line).entry(value), True
        elif (in_json and line.strip() in ("null", "true", "false", '""')) or re.match(r'\s*{\s*"', line):
            raise InputError(f"line {number} is not a valid JSON object or list")
        else:
            parts = iter(table.parts_of(number, line, (more for _, more in lines)))
        for part in parts:
            may_span &= part.places < 2
            yield part
    yield from table.pending_header


def _lines(text: IO[str], start: int) -> Iterator[tuple[int, str]]:
    total = 0
    for number, line in enumerate(iter(lambda: text.readline(MAX_JSON + 1), ""), start):
        require_size(total := total + len(line))
        if len(line) > MAX_JSON:
            raise InputError(f"line {number} is longer than the limit of {MAX_JSON >> 20} MiB")
        yield number, _FENCE.sub("", line) if line[0] in "`|\ufeff" else line


def _parsed(text: str) -> Any:
    """None for text that is no JSON, and `_UNFINISHED` for text that only ends too soon."""
    try:
        return json.loads(text, object_pairs_hook=tuple)
    except (ValueError, RecursionError) as error:
        return _UNFINISHED if getattr(error, "pos", 0) >= len(text) else None
