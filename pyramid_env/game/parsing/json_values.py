"""JSON, as labelled parts."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from pyramid_env.errors import InputError
from pyramid_env.game.cards import DECK, KING
from pyramid_env.game.parsing.labels import pile_of
from pyramid_env.game.parsing.parts import BOUNDARY, Part, places_in
from pyramid_env.game.parsing.records import (
    Field,
    card_fields,
    is_moves,
    label_of,
    names_cards,
    settings_of,
    text_parts,
)
from pyramid_env.game.parsing.words import BLANK, normal, words_of

_DEEPEST = 8
_PLACE_KEYS = ("position", "index", "row", "col", "column", "pile", "zone", "location", "removed")


def parsed(text: str) -> list | tuple | None:
    """A JSON list; or an object, as a tuple of pairs, since a key may come twice. None for other text."""
    try:
        return json.loads(text, object_pairs_hook=tuple) if text.lstrip()[:1] in ("[", "{") else None
    except (ValueError, RecursionError):
        return None


class Walk:
    """Visits a JSON value in order, keeping track of the line that it has come to."""

    def __init__(self, line: int, text: str) -> None:
        self.line, self.text, self.at = line, text, 0

    def entry(self, value: Any, number: int = 0, pile: str = "", depth: int = 0) -> Iterator[Part]:
        """A document, or an item of a list. It must hold cards, or later deals would shift."""
        found, boundary = False, [BOUNDARY] * (isinstance(value, tuple) and not pile)
        yield from boundary
        for part in self._parts(value, pile, depth):
            found |= bool(part.words)
            yield replace(part, entry=number) if number and part is not BOUNDARY else part
        if not found:
            keys = [key for key, _ in value if names_cards(key)][:1] if isinstance(value, tuple) else []
            self._reach(json.dumps(keys[0] if keys else value))
            name = ": ".join([f"entry {number}"] * bool(number) + list(map(repr, keys)))
            raise InputError(f"line {self.line}: {name or 'the JSON'} holds no cards")
        yield from boundary

    def _parts(self, value: Any, pile: str, depth: int) -> Iterator[Part]:
        if depth > _DEEPEST:
            raise InputError(f"line {self.line}: the JSON is nested too deeply to be a deal")
        if isinstance(value, str):
            self._reach(value)
            yield from text_parts(self.line, value)
        elif isinstance(value, tuple):
            yield from self._fields(value, pile, depth)
        elif isinstance(value, list) and any(map(_is_group, value)):
            for number, item in enumerate(value, 1):
                yield from self.entry(item, number, pile, depth + 1)
        elif isinstance(value, list) and value:
            yield self._row(value, pile)

    def _fields(self, pairs: tuple, pile: str, depth: int) -> Iterator[Part]:
        fields = [(f"{pile_of(key) or pile} {key}", "\n".join(islice(_leaves(item), 2 * DECK))) for key, item in pairs]
        chosen, suspect = card_fields(fields)
        settings = settings_of(list(_scalars([pair for index, pair in enumerate(pairs) if index not in chosen], pile)))
        deals_by_name = len(chosen) > 1 and not any(names_cards(fields[index][0]) for index in chosen)
        yield Part(self.line, suspect=suspect or (deals_by_name and not all(text for _, text in fields)))
        for key, item in (pairs[index] for index in chosen):
            yield Part(self.line, label=label_of(key) if pile_of(key) or not pile else "")
            for part in self._parts(item, pile_of(key) or pile, depth + 1):
                yield part if part is BOUNDARY else replace(part, settings=settings + part.settings)

    def _row(self, items: list, pile: str) -> Part:
        """In a named pile an empty item is a gap or an unknown card."""
        self._reach(str(items[0]))
        line, row = self.line, []
        for number, item in enumerate(items, 1):
            self._reach(str(item) * (number > 1))
            words = [] if item is None else words_of(normal(_card_text(item) or str(item)))
            if key := isinstance(item, tuple) and next((key for key, _ in item if key.lower() in _PLACE_KEYS), ""):
                raise InputError(f"line {self.line}: a card's {key!r} is not read: list the cards in order, without it")
            if isinstance(item, bool | float) or len(words) > 1 or not (words or pile):
                raise InputError(f"line {self.line}: entry {number} is no card or deal: {json.dumps(item)[:40]}")
            row += words or [BLANK]
        return Part(line, row)

    def _reach(self, word: str) -> None:
        found = self.text.find(word, self.at, self.at + 4096)
        if found >= 0:
            self.line += self.text.count("\n", self.at, found)
            self.at = found + len(word)


def _card_text(item: Any) -> str:
    """For a card object, such as {"rank": "queen", "suit": "spades"}."""
    fields = {key.lower(): value for key, value in item} if isinstance(item, tuple) else {}
    rank, suit = fields.get("rank") or fields.get("value"), fields.get("suit")
    return f"{rank} of {suit}" if isinstance(rank, str | int) and isinstance(suit, str) else ""


def _is_nest(item: Any) -> bool:
    return isinstance(item, list | tuple) and not _card_text(item)


def _is_group(item: Any) -> bool:
    """Whether an item of a list is more than one card."""
    return _is_nest(item) or (isinstance(item, str) and len(item) > 3 and places_in(text_parts(0, item)) > 1)


def _scalars(pairs: Iterable[tuple[str, Any]], pile: str, depth: int = 0) -> Iterator[Field]:
    """Those of an object and of the objects in it, where settings may be."""
    for key, item in pairs:
        if isinstance(item, tuple) and depth < _DEEPEST:
            yield from _scalars(item, pile, depth + 1)
        elif isinstance(item, str | int | float):
            yield f"{pile} {key}", str(item)


def _leaves(item: Any, depth: int = 0) -> Iterator[str]:
    """The texts in a value, to tell whether it holds cards."""
    if not _is_nest(item):
        no_rank = depth and isinstance(item, int | float) and item not in range(KING + 1)
        yield from [_card_text(item) or str(item)] * (item is not None and not no_rank)
    elif depth <= _DEEPEST:
        for inner in item if isinstance(item, list) else (value for key, value in item if not is_moves(key)):
            yield from _leaves(inner, depth + 1)
