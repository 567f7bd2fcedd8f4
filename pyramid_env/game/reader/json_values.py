"""JSON, as parts. An object is a tuple of pairs, since a key may come twice."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from pyramid_env.game.board import TALON_SIZE
from pyramid_env.game.cards import DECK
from pyramid_env.game.reader.lines import text_parts
from pyramid_env.game.reader.parts import BOUNDARY, Part
from pyramid_env.game.reader.phrases import CARD, UNREAD, is_among, names_cards, pile_of
from pyramid_env.game.reader.records import card_text, record_parts, size_of
from pyramid_env.game.reader.words import BLANK
from pyramid_env.support.errors import InputError

MAX_KEYS = 5000  # in one object, besides those that hold a deal. Each is looked up, which is slow
_MAX_DEPTH = 8
_MOST_ITEMS = 2 * DECK  # so many of a list tell what it holds


class JsonReader:
    """Visits a JSON value in order, keeping track of the line that it has come to."""

    def __init__(self, line: int, text: str) -> None:
        self.line, self.text, self.at = line, text, 0

    def entry(self, value: Any, number: int = 0, depth: int = 0) -> Iterator[Part]:
        """A document, or an item of a list. It must hold cards, or later deals would shift."""
        if _is_object(value) and {"suite", "checksum"} <= dict(value).keys():  # a benchmark's figures, above its games
            return
        found, boundary = False, [BOUNDARY] if _is_object(value) else []
        yield from boundary
        for part in self._parts(value, depth):
            found |= bool(part.words) and not isinstance(value, int)
            yield replace(part, entry=number) if number and part is not BOUNDARY else part
        if not found:
            keys = [repr(key) for key, _ in (value if boundary else ()) if names_cards(key)] or ["the JSON"]
            raise InputError(f"line {self.line}: {f'entry {number}' if number else keys[0]} holds no cards")
        yield from boundary

    def _parts(self, value: Any, depth: int) -> Iterator[Part]:
        if _is_object(value):
            pairs = list(self._flattened(value, "", depth))
            fields = [(name, self._text_of(item, depth)) for name, item in pairs]
            yield from record_parts(self.line, fields, lambda index: self._parts(pairs[index][1], depth + 1))
        elif isinstance(value, list) and "\n" in self._text_of(value, depth):
            for number, item in enumerate(value, 1):
                yield from self.entry(item, number, depth + 1)
        else:
            text = self._text_of(value, depth)
            found = self.text.find(text if isinstance(value, str) else text[:2], self.at, self.at + 4096)
            if found >= 0:  # `json` keeps no line numbers, so look for the value a little further on in the source
                self.line, self.at = self.line + self.text.count("\n", self.at, found), found + len(text)
            yield from text_parts(self.line, text)

    def _flattened(self, pairs: tuple, prefix: str, depth: int) -> Iterator[tuple[str, Any]]:
        """{"stock": {"order": ...}} has the field "stock order". An object that may be a deal stays whole."""
        without_deal = (key for key, item in pairs if size_of(self._text_of(item, depth)) < DECK)
        if len(pairs) > MAX_KEYS and list(islice(without_deal, MAX_KEYS, MAX_KEYS + 1)):
            raise InputError(f"line {self.line}: a JSON object has more than {MAX_KEYS:,} keys that hold no deal")
        for key, item in pairs:
            name = f"{prefix} {key}".strip()
            nested = item and _is_object(item) and not is_among(name, UNREAD)
            if nested and (size_of(self._text_of(item, depth)) < TALON_SIZE or pile_of(name)):
                yield from self._flattened(item, name, depth + 1)
            else:
                yield name, item

    def _text_of(self, value: Any, depth: int) -> str:
        """A value as it would be typed: a list of cards on one line, and any other list or object on many."""
        if depth > _MAX_DEPTH:
            raise InputError(f"line {self.line}: the JSON is nested too deeply to be a deal")
        if not isinstance(value, list | tuple):
            return "" if value is None else str(value)
        if isinstance(value, tuple) and not _is_object(value):
            return card_text(self.line, value) + "".join(f" (key {key})" for key, _ in value if not is_among(key, CARD))
        items = value if isinstance(value, list) else [item for key, item in value if not is_among(key, UNREAD)]
        texts = [self._text_of(item, depth + 1) for item in items[:_MOST_ITEMS]]
        groups = _is_object(value) or any(isinstance(item, list) or _is_object(item) for item in items[:_MOST_ITEMS])
        if groups or any(len(text) > 3 and size_of(text) > 1 for text in texts):
            return "\n".join(texts) + "\n"
        return " ".join(text or BLANK for text in texts)


def _is_object(value: Any) -> bool:
    """Whether a value is a JSON object, and not one for a single card."""
    return isinstance(value, tuple) and not any(key.lower() == "suit" for key, _ in value)
