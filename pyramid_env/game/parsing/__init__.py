"""From text to the cards of deals. It builds no `Deal`, so that `Deal.of` can call it."""

from collections.abc import Iterator
from typing import IO

from pyramid_env.errors import InputError
from pyramid_env.game.parsing.assemble import Cards, assemble
from pyramid_env.game.parsing.documents import MAX_JSON, rows_of

MAX_INPUT = 256 * 2**20  # about 1.7 million deals


def require_size(size: int) -> None:
    if size > MAX_INPUT:
        raise InputError(f"the input is larger than the limit of {MAX_INPUT >> 20} MiB")


def cards_in(text: IO[str]) -> Iterator[Cards]:
    return assemble(rows_of(_lines(text)))


def _lines(text: IO[str]) -> Iterator[tuple[int, str]]:
    total = 0
    for number, line in enumerate(iter(lambda: text.readline(MAX_JSON + 1), ""), 1):
        require_size(total := total + len(line))
        if len(line) > MAX_JSON:
            raise InputError(f"line {number} is longer than the limit of {MAX_JSON >> 20} MiB")
        yield number, line
