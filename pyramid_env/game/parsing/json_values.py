"""JSON, as labelled parts."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from pyramid_env.errors import InputError
from pyramid_env.game.board import TALON_SIZE
from pyramid_env.game.parsing.labels import pile_of
from pyramid_env.game.parsing.lines import BOUNDARY, Part
from pyramid_env.game.parsing.records import is_moves, is_setting, names_cards, places_in, settings_of, text_parts
from pyramid_env.game.parsing.words import BLANK, MANY, is_suited, normal, words_of

_DEEPEST = 8
_PLACE_KEYS = ("position", "index", "order", "row", "col", "column")


class _Card(str):
    place: tuple[int, ...]  # where a card object says that it lies


def parsed(text: str) -> list | tuple | None:
    """A JSON list; or an object, as a tuple of pairs, since a key may come twice. None for other text."""
    try:
        return json.loads(text, object_pairs_hook=_card_or_fields) if text.lstrip()[:1] in ("[", "{") else None
    except (ValueError, RecursionError):
        return None


def _card_or_fields(pairs: list[tuple[str, Any]]) -> str | tuple:
    """A card object, such as {"rank": "queen", "suit": "spades"}, becomes text."""
    fields = {key.lower(): value for key, value in pairs}
    rank, suit = fields.get("rank") or fields.get("value"), fields.get("suit")
    if not (isinstance(rank, str | int) and isinstance(suit, str)):
        return tuple(pairs)
    pile = "".join(f"{value}: " for value in fields.values() if isinstance(value, str) and pile_of(value))
    card = _Card(pile + (BLANK if fields.get("removed") is True else f"{rank} of {suit}"))
    card.place = tuple(fields[key] for key in _PLACE_KEYS if isinstance(fields.get(key), int))
    return card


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

    def _fields(self, fields: tuple, pile: str, depth: int) -> Iterator[Part]:
        texts = [(f"{pile} {key}", str(item)) for key, item in fields if isinstance(item, str | int | float)]
        settings = settings_of(texts)
        holding = [_holds_cards(key, item, depth) for key, item in fields]
        named_deals = sum(holds and not names_cards(key) for (key, _), holds in zip(fields, holding, strict=True)) > 1
        for (key, item), holds in zip(fields, holding, strict=True):
            if not holds:
                yield Part(self.line, skipped=named_deals and (not item or isinstance(item, tuple)))
            else:
                yield Part(self.line, label=key * bool(pile_of(key) or (names_cards(key) and not pile)))
                for part in self._parts(item, pile_of(key) or pile, depth + 1):
                    yield part if part is BOUNDARY else replace(part, settings=settings + part.settings)

    def _row(self, items: list, pile: str) -> Part:
        """In a named pile an empty item is a gap or an unknown card."""
        self._reach(str(items[0]))
        row, places = Part(self.line), [item.place for item in items if isinstance(item, _Card) and item.place]
        if places != sorted(places):
            raise InputError(f"line {self.line}: the cards are not listed in the order of their positions")
        for number, item in enumerate(items, 1):
            words = [] if item is None else words_of(normal(str(item)))
            self._reach(str(item) * (number > 1))
            if isinstance(item, bool | float) or len(words) > 1 or not (words or pile):
                raise InputError(f"line {self.line}: entry {number} is no card or deal: {json.dumps(item)[:40]}")
            row.words += words or [BLANK]
        return row

    def _reach(self, word: str) -> None:
        found = self.text.find(word, self.at, self.at + 4096)
        if found >= 0:
            self.line += self.text.count("\n", self.at, found)
            self.at = found + len(word)


def _is_group(item: Any) -> bool:
    """Whether an item of a list is more than one card."""
    return isinstance(item, list | tuple) or (
        isinstance(item, str) and len(item) > 3 and (":" in item or places_in(item) > 1)
    )


def _holds_cards(key: str, item: Any, depth: int) -> bool:
    """By its name; or, whatever its name, by what is in it."""
    if is_moves(key) or depth > _DEEPEST or not isinstance(item, str | list | tuple):
        return False
    if isinstance(item, tuple):
        return any(_holds_cards(name or key, value, depth + 1) for name, value in item)
    if isinstance(item, str) and is_setting(key, item):
        return False
    texts = [item] if isinstance(item, str) else [text for text in item if isinstance(text, str)]
    suited = sum(is_suited(word) for text in texts for word in words_of(normal(text)))
    if names_cards(key) and (pile_of(key) or suited or isinstance(item, list)):
        return True
    if isinstance(item, str):
        return bool(suited and pile_of(key)) or (len(item) >= TALON_SIZE and places_in(item) >= TALON_SIZE)
    ranks = len(item) >= TALON_SIZE and all(isinstance(rank, int) and 0 <= rank <= 13 for rank in item)
    inside = any(_holds_cards("", value, depth + 1) for value in item)
    return ranks or inside or suited >= (1 if pile_of(key) else MANY) or sum(map(len, texts)) >= len(texts) == 52
