"""The parts of a whole input: JSON, JSON lines, a table or plain text."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import IO

from pyramid_env.errors import InputError
from pyramid_env.game.parsing.json_values import Walk, parsed
from pyramid_env.game.parsing.parts import Part
from pyramid_env.game.parsing.tables import Table

MAX_INPUT = 256 * 2**20  # about 1.7 million deals
MAX_JSON = 16 * 2**20  # one JSON document is held in memory; JSON lines and plain text are not

Lines = Iterator[tuple[int, str]]


def require_size(size: int) -> None:
    if size > MAX_INPUT:
        raise InputError(f"the input is larger than the limit of {MAX_INPUT >> 20} MiB")


def parts_in(text: IO[str]) -> Iterator[Part]:
    return _parts(_lines(text), may_span=True)


def _lines(text: IO[str]) -> Lines:
    total = 0
    for number, line in enumerate(iter(lambda: text.readline(MAX_JSON + 1), ""), 1):
        require_size(total := total + len(line))
        if len(line) > MAX_JSON:
            raise InputError(f"line {number} is longer than the limit of {MAX_JSON >> 20} MiB")
        if not re.fullmatch(r"```\w*\s*", line):  # a Markdown fence
            yield number, line.lstrip("\ufeff")


def _parts(lines: Lines, may_span: bool) -> Iterator[Part]:
    """A JSON value may span lines only if it comes before any card."""
    table, in_json, following = Table(), False, (line for _, line in lines)
    for number, line in lines:
        if (value := parsed(line.rstrip().removesuffix(","))) is not None and (value != [] or in_json):
            parts, in_json = Walk(number, line).entry(value), True
        elif in_json and line.strip() in ("null", "true", "false", '""'):
            raise InputError(f"line {number}: {line.strip()} is no deal")
        elif may_span and line.lstrip()[:1] in ("[", "{") and "]" not in line[-3:-1]:
            parts = _document(chain([(number, line)], lines))
        elif re.match(r'\s*{\s*"', line):
            raise InputError(f"line {number} begins a JSON object, and is not valid JSON")
        else:
            parts = iter(table.parts_of(number, line, following))
        for part in parts:
            may_span &= part.places < 2
            yield part


def _document(lines: Lines) -> Iterator[Part]:
    held, size = [], 0
    for entry in lines:
        held.append(entry)
        if (size := size + len(entry[1])) > MAX_JSON:
            raise InputError(f"the JSON at line {held[0][0]} is larger than the limit of {MAX_JSON >> 20} MiB")
    text = "".join(line for _, line in held)
    if (value := parsed(text)) is None:  # a Python list, say, or a title in brackets
        return _parts(iter(held), may_span=False)
    return Walk(held[0][0], text).entry(value)
