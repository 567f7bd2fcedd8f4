"""Rows of cells, with or without a header."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

from pyramid_env.game.board import PYRAMID_SIZE, TALON_SIZE
from pyramid_env.game.cards import DECK
from pyramid_env.game.reader.lines import MAX_LINE, text_parts
from pyramid_env.game.reader.parts import BOUNDARY, Block, Part, cards_in, part_of, places_in
from pyramid_env.game.reader.phrases import STOCK, WASTE, could_change_game, is_among, names_cards, pile_of
from pyramid_env.game.reader.records import Field, card_text, record_parts, size_of
from pyramid_env.game.reader.words import has_suits, is_title, words_of
from pyramid_env.support.errors import InputError

_COMMENT = re.compile(r"\s*(//|#(?![^\s,;]{0,20}[,;\t|])|Rules:)")  # or printed rules. "#N/A," and "#7," are cells
_NUMPY_HEADER = re.compile(r"# \w+([,;\t|]\w+)+\s*")
_INDEX = r"(?i)|#|n|no\.?|id|number|index|pos|position|place|slot|order|deal|game"  # a column that counts
_OPEN_CELL = re.compile(r'[^"]*+(?:"[^"]*+"[^"]*+)*+(?<![^,;\t"])"[^"]*$')


class TableReader:
    """Reads each line as a row of cells under the last header, or else as plain text."""

    def __init__(self) -> None:
        self._names: list[str] = []
        self._delimiter = ""
        self.pending_header: Block = []  # a header that no row has fitted yet may prove to be a title or a label

    def parts_of(self, number: int, line: str, following: Iterator[str]) -> Block:
        """A quoted cell may go on in the `following` lines."""
        comment = bool(_COMMENT.match(line)) and not (self._names and _OPEN_CELL.match(line))
        if comment and not (self._names or _NUMPY_HEADER.fullmatch(line)):
            return text_parts(number, line)
        while len(line) <= MAX_LINE and _OPEN_CELL.match(line) and (more := next(following, "")):
            line += more
        unquoted = re.sub('"[^"]*"?', "", line).strip(" \n")
        delimiter = next((mark for mark in "\t;|" if mark in unquoted), ",")  # commas are also typed between cards
        delimiter = self._delimiter if self._names and self._delimiter in line else delimiter
        cells = _cells(number, line, delimiter) if delimiter in line and len(line) <= MAX_LINE else []
        if not (comment and self._names) and _is_header(cells, first=not (self._names or comment)):
            parts, self.pending_header = self.pending_header, text_parts(number, line)
            self._names, self._delimiter = _column_names(number, cells), delimiter
            return parts
        fits = any(cells) and delimiter == self._delimiter and not any(cells[len(self._names) :])
        if fits and (parts := self._row(number, line, _joined(zip(self._names, cells, strict=False)), comment)):
            self.pending_header = [] if cards_in(parts) else self.pending_header
            return parts
        long = (cell for cell in cells if len(cell) >= DECK and not re.fullmatch(".* (#|//) .*", cell))  # no comment
        sizes = (size_of(cell) if '"' in line else cards_in(text_parts(0, cell)) for cell in long)
        in_a_cell = not comment and max(sizes, default=0) >= DECK  # a position without quotes may run over its cells
        parts = _record(number, [("", cell) for cell in cells]) if in_a_cell else text_parts(number, line)
        if self.pending_header and cards_in(parts):
            parts, self.pending_header, self._names, self._delimiter = self.pending_header + parts, [], [], ""
        elif cards_in(parts) and any(map(pile_of, self._names)):
            raise InputError(f"line {number} does not fit the header, which has {len(self._names)} cells")
        return parts

    def _row(self, number: int, line: str, fields: list[Field], comment: bool) -> Block:
        """No parts for a comment, or for typed text that a spreadsheet has padded with cells."""
        parts, piles = _record(number, fields), set(map(pile_of, self._names)) - {""}
        if places_in(parts) >= (TALON_SIZE if len(piles) > 1 else PYRAMID_SIZE):
            return parts
        if comment:
            return []
        if len(piles) > 1:
            return _down_columns(number, fields)
        if any(is_among(name, "card, suit") for name in self._names):
            return _one_card(number, fields)
        typed = could_change_game(fields[0][1]) or all(size_of(text) for _, text in fields[1:] if text)
        return [] if typed or not any(map(names_cards, self._names)) else [Part(number, ignored=[line.strip()])]


def _down_columns(number: int, fields: list[Field]) -> Block:
    """A row of a table whose piles run down their columns."""
    others = _record(number, [field for field in fields if not pile_of(field[0])])[1:-1]
    heads = [(part_of(number, [], name), text_parts(number, text)) for name, text in fields if pile_of(name)]
    parts = [replace(part, pile=head.pile, meaning=head.meaning) for head, cell in heads for part in cell]
    if cards_in(others) or any(part.places > 1 and part.pile in (STOCK, WASTE) for part in parts):
        raise InputError(f"line {number}: put the stock in one column, and each pile under its name")
    return parts + others


def _one_card(number: int, fields: list[Field]) -> Block:
    """A row of a table that has a row for each card, perhaps with its pile and its number."""
    numbers = [(name, text) for name, text in fields if re.fullmatch(_INDEX, name) and text.isdecimal()]
    piles = [(name, text) for name, text in fields if pile_of(text)][:1]
    card = card_text(number, [field for field in fields if field[1] and field not in numbers + piles])
    part = part_of(number, words_of(card), "".join(text for _, text in piles), text=card)
    return [replace(part, label=" ".join(text for _, text in numbers))]


def _cells(number: int, line: str, delimiter: str) -> list[str]:
    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]
    except csv.Error:
        raise InputError(f'line {number} has a quotation mark (") that is not closed') from None


def _is_header(cells: list[str], first: bool) -> bool:
    """Any single words will do for the `first`. A later one must name cards, or it is a row without a deal."""
    names = list(filter(None, cells))
    if len(names) >= TALON_SIZE:
        return is_title(words_of(" ".join(names)))
    if len(names) < 2 or any(":" in name or has_suits(name) or size_of(name) for name in names):
        return False
    return any(map(names_cards, names)) or (first and all(re.fullmatch(r"[\w#]*", name) for name in names))


def _column_names(number: int, cells: list[str]) -> list[str]:
    """Numbered columns for single cards get the name of their pile."""
    names = ["" if re.fullmatch(r"(?i)col(umn)? ?\d+", cell) else cell for cell in cells]  # a spreadsheet's own
    numbered = {index: found for index, cell in enumerate(cells) if (found := re.fullmatch(r"(.*?)(\d{1,9})\W*", cell))}
    if len(numbered) >= TALON_SIZE:
        for place, (left, right) in enumerate(pairwise(numbered.values()), 1):
            if int(right[2]) < int(left[2]) and pile_of(left[1]) == pile_of(right[1]) and place != PYRAMID_SIZE:
                raise InputError(f"line {number}: cannot tell the order of the cards from {left[0]!r}, {right[0]!r}")
        for index, found in numbered.items():
            names[index] = found[1] if pile_of(found[1]) else "cards"
    return names


def _joined(cells: Iterable[Field]) -> list[Field]:
    """A pile or a deal goes on in the next cell if that has its name. So does a pile, if the next has no name."""
    fields: list[Field] = []
    for name, text in cells:
        left, before = fields[-1] if fields else ("", "")
        if (name == left and names_cards(name)) or (not name and pile_of(left)):
            fields[-1] = left, f"{before}\t{text}".strip()
        else:
            fields.append((name, text))
    return fields


def _record(number: int, fields: list[Field]) -> Block:
    """The parts of a row that is one deal."""
    return [BOUNDARY, *record_parts(number, fields, lambda index: text_parts(number, fields[index][1])), BOUNDARY]
