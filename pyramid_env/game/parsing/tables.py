"""Rows of cells, with or without a header."""

import csv
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from pyramid_env.errors import InputError
from pyramid_env.game.board import PYRAMID_SIZE, TALON_SIZE
from pyramid_env.game.cards import DECK
from pyramid_env.game.parsing.labels import PYRAMID, STOCK, WASTE, is_plain, names_setting, pile_of, terms_of
from pyramid_env.game.parsing.lines import MAX_LINE, parts_of
from pyramid_env.game.parsing.parts import BOUNDARY, Block, Part, cards_in, places_in
from pyramid_env.game.parsing.records import Field, card_fields, label_of, names_cards, settings_of, text_parts
from pyramid_env.game.parsing.words import MARKS, has_suits, is_cards, is_title, normal, words_of

_COMMENT = re.compile(r"\s*(//|#(?![^\s,;]{0,20}[,;\t|]))")  # "#N/A," and "#7," are cells
_OPEN_CELL = re.compile(r'[^"]*+(?:"[^"]*+"[^"]*+)*+(?<![^,;\t"])"[^"]*$')
_NUMBERED = re.compile(r"([0-9]{1,9})\W*$")


def delimiter_of(line: str) -> str:
    """A comma comes last, since it is also typed between cards."""
    unquoted = re.sub('"[^"]*"?', "", line).strip(" \n")
    return next((mark for mark in "\t;|" if mark in unquoted), ",")


class Table:
    """Reads each line as a row of cells under the last header, or else as plain text."""

    def __init__(self) -> None:
        self._names: list[str] = []
        self._piles: list[str] = []  # those that the header names
        self._delimiter = ""

    def parts_of(self, number: int, line: str, following: Iterator[str]) -> Block:
        """A quoted cell may go on in the `following` lines."""
        comment = _COMMENT.match(line) and not _OPEN_CELL.match(line)
        while len(line) <= MAX_LINE and _OPEN_CELL.match(line) and (more := next(following, "")):
            line += more
        delimiter = self._delimiter if self._names and self._delimiter in line else delimiter_of(line)
        in_table = delimiter == self._delimiter
        parts: Block = []
        if delimiter in line and len(line) <= MAX_LINE:
            cells = _cells(number, line, delimiter)
            if _is_header(cells, first=not (self._names or comment)):
                return self._header(number, cells, delimiter)
            if in_table and not any(cells[len(self._names) :]):
                return self._row(number, line, list(zip(self._names, cells, strict=False)))
            parts = [] if comment else _record(number, [("", cell) for cell in cells])
        if places_in(parts) < PYRAMID_SIZE or any(part.suspect for part in parts):  # its cells do not tell
            parts = text_parts(number, line)
        if WASTE in self._piles and cards_in(parts):
            raise InputError(f"line {number} does not fit the header, which has {len(self._names)} cells")
        return parts

    def _header(self, number: int, cells: list[str], delimiter: str) -> Block:
        """What it says of the order holds also for rows that have a cell for each card."""
        _require_order(number, cells)
        names = cells.copy()
        for left, right in pairwise(range(len(names))):
            if pile_of(names[left]) and not names[right]:  # merged cells
                names[right] = names[left]
        may_be_a_row = bool(self._names) and names != self._names
        self._names, self._delimiter = names, delimiter
        self._piles = list(dict.fromkeys(filter(None, map(pile_of, filter(names_cards, names)))))
        remarks = [name for name in cells if names_cards(name) and (pile_of(name) or "(" in name)]
        if self._piles == [STOCK, PYRAMID]:
            remarks.append("stock first")
        return [Part(number, remarks=remarks, suspect=may_be_a_row)]

    def _row(self, number: int, line: str, fields: list[Field]) -> Block:
        parts = _record(number, fields)
        if places_in(parts) >= (TALON_SIZE if len(self._piles) > 1 else PYRAMID_SIZE):
            return parts
        if len(self._piles) > 1:  # they run down their columns
            columns = ((name, part) for name, text in fields if pile_of(name) for part in text_parts(number, text))
            parts = [replace(part, label=name, in_column=True) for name, part in columns if part.words]
        elif _is_cards(line) or pile_of(fields[0][1]) or all(_is_cards(text) for _, text in fields[1:] if text):
            parts = text_parts(number, line)  # typed cards, perhaps after a label
        no_deal = not any(part.words for part in parts) and bool(re.search(r"\w", line))
        return [*parts, Part(number, suspect=no_deal)]


def _cells(number: int, line: str, delimiter: str) -> list[str]:
    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]
    except csv.Error as error:
        raise InputError(f"line {number}: {error}") from None


def _is_header(cells: list[str], first: bool) -> bool:
    """Any single words will do for the `first`. A later one must name cards, or it is a row without a deal."""
    names = list(filter(None, cells))
    if len(names) >= TALON_SIZE:
        return is_title(words_of(normal(" ".join(names))))
    if len(names) < 2 or names[-1].endswith(":") or any(map(has_suits, names)):
        return False
    labels = [name for name in names if names_cards(name) and (pile_of(name) or not names_setting(name))]
    terms = terms_of(" ".join(names))
    if is_plain(terms) and ("then" in terms or (len(labels) == 1 and pile_of(labels[0]))):
        return False  # "Pyramid, then stock" and "Stock, top last" are remarks
    named = len(labels) > 1 or not all(map(_NUMBERED.search, labels))  # not "Deal 7, hard"
    words = first and all(re.fullmatch(r"[\w#]*", name) and not names_setting(name) for name in names)
    return (named or words) and not any(places_in(text_parts(0, name)) for name in names if name not in labels)


def _require_order(number: int, names: list[str]) -> None:
    """Columns for single cards must count up, and start again only where the next pile begins."""
    columns = [(name, int(found[1])) for name in names if (found := _NUMBERED.search(name))]
    for place, ((name, index), (later, later_index)) in enumerate(pairwise(columns), 1):
        next_pile = pile_of(name) != pile_of(later) or place == PYRAMID_SIZE
        if later_index < index and len(columns) >= TALON_SIZE and not next_pile:
            raise InputError(f"line {number}: cannot tell the order of the cards from the columns {name!r}, {later!r}")


def _record(number: int, fields: list[Field]) -> Block:
    """The parts of a row that is one deal."""
    numbered = [text for name, text in fields if _NUMBERED.search(name) and not pile_of(name)]
    if len(numbered) == DECK:
        parts = parts_of(number, " ".join(numbered))
    else:
        chosen, suspect = card_fields(fields)
        parts = [Part(number, suspect=suspect)]
        for name, text in (fields[index] for index in chosen):
            parts += [Part(number, label=label_of(name)), *text_parts(number, text)]
        if places_in(parts) < DECK and not any(part.pile for part in parts):
            parts = _run_of_cells(number, [text for _, text in fields]) or parts
    settings = settings_of(fields)
    return [BOUNDARY, *(replace(part, settings=settings) for part in parts), BOUNDARY]


def _run_of_cells(number: int, cells: list[str]) -> Block:
    """A deal with a cell for each card or row, between other cells. Without a whole one, no parts."""
    cards = [index for index, cell in enumerate(cells) if _is_cards(cell)]
    cards = [index for index in cards if has_suits(cells[index])] or cards
    if not cards or any(has_suits(cell) and pile_of(cell) for index, cell in enumerate(cells) if index not in cards):
        return []
    parts = parts_of(number, "\t".join(cells[cards[0] : cards[-1] + 1]))
    return parts if places_in(parts) >= DECK else []


def _is_cards(cell: str) -> bool:
    words = words_of(normal(cell))
    return bool(words) and all(word in MARKS or is_cards(word) for word in words)
