"""Rows of cells, with or without a header."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate, chain

from pyramid_env.errors import InputError
from pyramid_env.game.board import PYRAMID_SIZE, TALON_SIZE
from pyramid_env.game.cards import DECK
from pyramid_env.game.parsing.labels import LINES, PYRAMID, STOCK, pile_of, terms_of
from pyramid_env.game.parsing.lines import BOUNDARY, MAX_LINE, Part, parts_of
from pyramid_env.game.parsing.records import (
    Field,
    is_moves,
    is_setting,
    names_cards,
    places_in,
    settings_of,
    text_parts,
)
from pyramid_env.game.parsing.words import MARKS, is_cards, is_suited, is_title, normal, words_of

_COMMENT = re.compile(r"\s*(//|#(?![^\s,;]{0,20}[,;\t|]))")  # "#N/A," and "#7," are cells


def delimiter_of(line: str) -> str:
    return max(",;\t|", key=re.sub('"[^"]*"', "", line).count)


class Table:
    """Reads each line as a row of cells under the last header, or else as plain text."""

    def __init__(self) -> None:
        self._names: list[str] = []
        self._piles: list[str] = []  # those that the header names
        self._delimiter = ""

    def parts_of(self, number: int, line: str, following: Iterator[str]) -> Iterable[Part]:
        """Under a header, a quoted cell may go on in the `following` lines."""
        in_table = bool(self._names) and (self._delimiter in line or line.count('"') == 1)
        delimiter = self._delimiter if in_table else delimiter_of(line)
        if not (in_table or delimiter in line) or len(line) > MAX_LINE:
            return self._outside(number, list(parts_of(number, line)))
        cells = _cells(number, chain([line], following if in_table else ()), delimiter)
        if _is_header(cells):
            return self._begin(number, cells, delimiter)
        if in_table and not any(cells[len(self._names) :]):
            return self._row(number, line, list(zip(self._names, cells, strict=False)))
        parts = [] if _COMMENT.match(line) else _record(number, [("", cell) for cell in cells])
        return self._outside(number, parts or list(parts_of(number, line)))

    def _begin(self, number: int, cells: list[str], delimiter: str) -> list[Part]:
        names = list(accumulate(cells, lambda left, name: name or (left if pile_of(left) else "")))  # merged cells
        may_be_a_row = bool(self._names) and names != self._names
        self._names, self._delimiter = names, delimiter
        self._piles = list(dict.fromkeys(name.lower() for name in cells if pile_of(name) and names_cards(name)))
        return [Part(number, skipped=may_be_a_row)]

    def _row(self, number: int, line: str, fields: list[Field]) -> list[Part]:
        if parts := _record(number, fields):
            return parts
        if len(set(map(pile_of, self._piles))) > 1:  # the piles run down their columns
            cells = [(name, text) for name, text in fields if pile_of(name)]
            parts = [
                replace(part, label=name, goes_on=True) for name, text in cells for part in text_parts(number, text)
            ]
        else:
            parts = list(parts_of(number, line))
        return parts if any(part.words for part in parts) else [Part(number, skipped=any(text for _, text in fields))]

    def _outside(self, number: int, parts: list[Part]) -> list[Part]:
        """Cards that do not fit the header are read only if it asks for nothing but the usual order."""
        if self._piles not in ([], [PYRAMID], [PYRAMID, STOCK]) and any(part.cards for part in parts):
            raise InputError(f"line {number} does not fit the header, which has {len(self._names)} cells")
        return parts


def _record(number: int, fields: list[Field]) -> list[Part]:
    """The parts of a row, if it holds a deal or most of one."""
    parts = _card_parts(number, [field for field in fields if not is_setting(*field) and not is_moves(field[0])])
    if sum(part.places for part in parts) < PYRAMID_SIZE:
        return []
    settings = settings_of(fields)
    return [BOUNDARY, *(replace(part, settings=settings) for part in parts), BOUNDARY]


def _cells(number: int, lines: Iterable[str], delimiter: str) -> list[str]:
    try:
        return [cell.strip() for cell in next(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))]
    except csv.Error as error:
        raise InputError(f"line {number}: {error}") from None


def _is_header(cells: list[str]) -> bool:
    names = list(filter(None, cells))
    if len(names) >= TALON_SIZE:
        return is_title(words_of(normal(" ".join(names))))
    labels = [name for name in names if names_cards(name) and not is_setting(name, "")]
    named = len(labels) > 1 or any(not re.search(r"\d", label) for label in labels)  # "Deal 7, hard" is a title
    return (
        len(names) > 1
        and named
        and not names[-1].endswith(":")
        and not any(places_in(name) or name.isdecimal() for name in names if name not in labels)
    )


def _card_parts(number: int, fields: list[Field]) -> list[Part]:
    """The cells that hold a whole deal; or else those named as piles or rows; or else a run of cells."""
    piles = [field for field in fields if pile_of(field[0]) and (names_cards(field[0]) or _has_suits(field[1]))]
    rows = [field for field in fields if names_cards(field[0]) and LINES.keys() & terms_of(field[0])]
    large = {field: places for field in fields if len(field[1]) >= TALON_SIZE and (places := places_in(field[1]))}
    whole = [field for field, places in large.items() if places > PYRAMID_SIZE and not _is_part(field, fields)]
    if whole:
        chosen = [field for field in whole if names_cards(field[0])] or whole
    elif piles or (len(rows) < TALON_SIZE and rows):
        chosen = [field for field in fields if field in piles + rows or large.get(field, 0) >= TALON_SIZE]
    else:
        return _run_of_cells(number, fields)
    others = [field for field in fields if field not in chosen]
    return [
        *(part for name, text in chosen for part in text_parts(number, text, name)),
        Part(
            number,
            skipped=any(
                field in whole or len(whole) > 1 or (field in piles and _has_suits(field[1])) for field in others
            ),
        ),
    ]


def _is_part(field: Field, fields: list[Field]) -> bool:
    """Whether the cell may be the first part of a deal that goes on in the next."""
    parts = text_parts(0, field[1])
    return sum(part.places for part in parts) < DECK and not any(part.label for part in parts) and not field[0]


def _run_of_cells(number: int, fields: list[Field]) -> list[Part]:
    """A deal of a card or a row to a cell, between other cells. Without a whole one, no parts."""
    numbered = [(name, text) for name, text in fields if re.search(r"[0-9]\W*$", name)]
    if len(numbered) == DECK:
        order = [int(terms_of(name)[-1]) for name, _ in numbered]
        if order not in (sorted(order), [*range(1, PYRAMID_SIZE + 1), *range(1, TALON_SIZE + 1)]):
            names = f"{numbered[0][0]!r} to {numbered[-1][0]!r}"
            raise InputError(
                f"line {number}: cannot tell the order of the columns {names}: name them Pyramid and Stock"
            )
        fields = numbered
    cells = [text for _, text in fields]
    cards = [index for index, cell in enumerate(cells) if _is_cards(cell)]
    cards = [index for index in cards if _has_suits(cells[index])] or cards
    if not cards or any(pile_of(cell) and places_in(cell) for cell in cells):
        return []
    parts = list(parts_of(number, "\t".join(cells[cards[0] : cards[-1] + 1])))
    return parts if sum(part.places for part in parts) >= DECK else []


def _is_cards(cell: str) -> bool:
    words = words_of(normal(cell))
    return bool(words) and all(word in MARKS or is_cards(word) for word in words)


def _has_suits(cell: str) -> bool:
    return any(word == "??" or is_suited(word) for word in words_of(normal(cell)))
