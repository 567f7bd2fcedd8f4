"""Rows from a whole input: JSON, JSON lines or plain text."""

import json
from collections.abc import Iterator
from itertools import chain

from pyramid_env.errors import InputError
from pyramid_env.game.cards import DECK, card_name
from pyramid_env.game.parsing.rows import Row, rows_of_line, section_of

MAX_JSON = 16 * 2**20  # one JSON document is held in memory; JSON lines and plain text are not
_CARD_KEYS = ("deal", "deals", "cards", "deck", "rows")
_PLAIN_CARDS = frozenset(map(card_name, range(DECK)))


def rows_of(lines: Iterator[tuple[int, str]]) -> Iterator[Row]:
    """A JSON value may span lines only if it comes before any card."""
    for number, line in lines:
        if line.lstrip("\ufeff \t")[:1] in ("[", "{") and _parse(line) is None and "]" not in line[-3:-1]:
            yield from _rows_of_document(number, line, lines)
            return
        rows = list(_rows_of_one(number, line))
        yield from rows
        if rows:
            break
    for number, line in lines:
        yield from _rows_of_one(number, line)


def _rows_of_document(first: int, line: str, lines: Iterator[tuple[int, str]]) -> Iterator[Row]:
    held, size = [(first, line)], len(line)
    for entry in lines:
        held.append(entry)
        size += len(entry[1])
        if size > MAX_JSON:
            raise InputError(f"the JSON at line {first} is larger than the limit of {MAX_JSON >> 20} MiB")
    text = "".join(line for _, line in held)
    document = _parse(text)
    if document is None:  # a Python list, say, or a title in brackets
        yield from chain.from_iterable(_rows_of_one(*entry) for entry in held)
    else:
        yield from _Walk(first, text).record(document, "", 0)


def _rows_of_one(number: int, line: str) -> Iterator[Row]:
    words = line.split(maxsplit=DECK)
    if len(words) == DECK and _PLAIN_CARDS.issuperset(words):
        return iter([Row(number, words)])
    document = _parse(line)
    return rows_of_line(number, line) if document is None else _Walk(number, line).record(document, "", 0)


def _parse(text: str) -> list | dict | None:
    text = text.lstrip("\ufeff \t")
    try:
        return json.loads(text) if text[:1] in ("[", "{") else None
    except (ValueError, RecursionError):
        return None


def _card_word(item: object) -> object:
    """A card object, such as {"rank": "queen", "suit": "spades"}, as a word. Anything else stays as it is."""
    if not isinstance(item, dict):
        return item
    fields = {key.lower(): str(value) for key, value in item.items() if isinstance(value, str | int)}
    rank, suit = fields.get("rank") or fields.get("value"), fields.get("suit")
    if not (rank and suit):
        return item
    return (rank[0] if rank.lower() in ("ace", "jack", "queen", "king") else rank) + suit[0]


class _Walk:
    """Visits a JSON value in order, keeping track of the line that it has come to."""

    def __init__(self, line: int, text: str) -> None:
        self.line, self.text, self.at = line, text, 0

    def record(self, value: object, section: str, depth: int) -> Iterator[Row]:
        """A document or an item of a list. One that promises a deal must hold cards, or later deals would shift."""
        found = False
        for row in self._rows(value, section, depth):
            found |= bool(row.words)
            yield row
        for key in value if isinstance(value, dict) and not found else ():
            if key.lower() in _CARD_KEYS:
                self._reach(f'"{key}"')
                raise InputError(f"line {self.line}: {key!r} holds no cards")

    def _rows(self, value: object, section: str, depth: int) -> Iterator[Row]:
        if depth > 8:
            raise InputError(f"line {self.line}: the JSON is nested too deeply to be a deal")
        if isinstance(value, str):
            self._reach(value)
            for line in value.splitlines():
                yield from rows_of_line(self.line, line, section)
        elif isinstance(value, dict):
            for key, item in value.items():
                if self._holds_cards(key.lower(), item):
                    yield from self._rows(item, section_of(key), depth + 1)
        elif isinstance(value, list) and value:
            value = list(map(_card_word, value))
            if any(isinstance(item, list | dict) or len(str(item)) > 5 for item in value):
                for item in value:
                    yield from self.record(item, section, depth + 1)
                return
            words = [str(item).strip() or "''" for item in value]
            self._reach(words[0])
            yield from rows_of_line(self.line, " ".join(words), section)
            for word in words[1:]:
                self._reach(word)

    def _holds_cards(self, key: str, item: object) -> bool:
        if key in _CARD_KEYS or section_of(key):
            return not (isinstance(item, str) and item.isdigit() and len(item) < 24)
        if isinstance(item, list):
            return key != "moves" and any(isinstance(part, list | dict) or len(item) == DECK for part in item)
        return isinstance(item, dict) or (isinstance(item, str) and len(item) >= DECK)

    def _reach(self, word: str) -> None:
        found = self.text.find(word, self.at, self.at + 4096)
        if found >= 0:
            self.line += self.text.count("\n", self.at, found)
            self.at = found + len(word)
