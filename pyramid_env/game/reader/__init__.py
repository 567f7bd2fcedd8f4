"""The one reader of deals that people type or save. docs/reference/deal-files.md lists the forms that it takes."""

import sys
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from pyramid_env.game.deals import Deal, parse_deal, parse_deals
from pyramid_env.game.reader.parse import deals_in, require_size
from pyramid_env.game.reader.reading import DEFAULT_READING, Reading
from pyramid_env.game.reader.words import CARD_BY_NAME, Card, cards_of, is_cards, words_of
from pyramid_env.support.errors import InputError
from pyramid_env.support.files import as_text

__all__ = ["Reading", "parse_deal", "parse_deals", "read_deals"]


def read_deals(path: str | Path, reading: Reading = DEFAULT_READING) -> Iterator[Deal]:
    """Yields the deals of the file at `path` ("-" for standard input), one by one, read as `reading` says.

    Raises `InputError` if the file cannot be read, or when a wrong deal is reached.
    """
    name = "standard input" if (piped := str(path) == "-") else path
    named = replace(reading, notify=lambda notice: reading.notify(f"{name}: {notice}"))
    try:
        require_size(0 if piped else Path(path).stat().st_size)
        with nullcontext(sys.stdin.buffer) if piped else open(path, "rb") as file, as_text(file) as text:
            yield from (Deal(**fields) for fields in deals_in(text, named))
    except (OSError, InputError) as error:
        raise InputError(f"{name}: {getattr(error, 'strerror', None) or error}") from None


def cards_named(text: str) -> list[set[int]]:
    """For each word of a short text, the cards that it may be: one, the four of a rank, or none."""
    return [
        {card for name, card in CARD_BY_NAME.items() if typed.name in (name, name[0])}
        for word in words_of(text)
        for typed in (cards_of(0, [word]) if is_cards(word) else [Card(0, word)])
    ]
