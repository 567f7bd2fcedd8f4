"""Rows of cells, with or without a header."""

import csv
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise

from pyramid_env.game.board import PYRAMID_SIZE, TALON_SIZE
from pyramid_env.game.cards import DECK
from pyramid_env.game.reader.lines import MAX_LINE, text_parts
from pyramid_env.game.reader.parts import BOUNDARY, Block, Part, cards_in, part_of, places_in
from pyramid_env.game.reader.phrases import could_change_game, names_cards, pile_of
from pyramid_env.game.reader.records import Field, record_parts, size_of
from pyramid_env.game.reader.words import has_suits, is_title, words_of
from pyramid_env.support.errors import InputError

_COMMENT = re.compile(r"\s*(//|#(?![^\s,;]{0,20}[,;\t|])|Rules:)")  # or printed rules. "#N/A," and "#7," are cells
_OPEN_CELL = re.compile(r'[^"]*+(?:"[^"]*+"[^"]*+)*+(?<![^,;\t"])"[^"]*$')


def delimiter_of(line: str) -> str:
    """A comma comes last, since it is also typed between cards."""
    unquoted = re.sub('"[^"]*"?', "", line).strip(" \n")
    return next((mark for mark in "\t;|" if mark in unquoted), ",")


class TableReader:
    """Reads each line as a row of cells under the last header, or else as plain text."""

    def __init__(self) -> None:
        self._names: list[str] = []
        self._delimiter = ""
        self.pending_header: Block = []  # a header that no row has fitted yet may prove to be a title or a label

    def parts_of(self, number: int, line: str, following: Iterator[str]) -> Block:
        """A quoted cell may go on in the `following` lines."""
        comment = _COMMENT.match(line) and not _OPEN_CELL.match(line)
        while len(line) <= MAX_LINE and _OPEN_CELL.match(line) and (more := next(following, "")):
            line += more
        delimiter = self._delimiter if self._names and self._delimiter in line else delimiter_of(line)
        cells = _cells(number, line, delimiter) if delimiter in line and len(line) <= MAX_LINE else []
        if _is_header(cells, first=not (self._names or comment)):
            parts, self.pending_header = self.pending_header, text_parts(number, line)
            self._names, self._delimiter = _column_names(number, cells), delimiter
            return parts
        fits = any(cells) and delimiter == self._delimiter and not any(cells[len(self._names) :])
        if fits and (parts := self._row(number, line, list(zip(self._names, cells, strict=False)))):
            self.pending_header = [] if cards_in(parts) else self.pending_header
            return parts
        sizes = (size_of(cell) if '"' in line else cards_in(text_parts(0, cell)) for cell in cells if len(cell) >= DECK)
        in_a_cell = not comment and max(sizes, default=0) >= DECK  # a position without quotes may run over its cells
        parts = _record(number, [("", cell) for cell in cells]) if in_a_cell else text_parts(number, line)
        if self.pending_header and cards_in(parts):
            parts, self.pending_header, self._names, self._delimiter = self.pending_header + parts, [], [], ""
        elif cards_in(parts) and any(map(pile_of, self._names)):
            raise InputError(f"line {number} does not fit the header, which has {len(self._names)} cells")
        return parts

    def _row(self, number: int, line: str, fields: list[Field]) -> Block:
        """No parts for typed text that a spreadsheet has padded with cells."""
        parts, piles = _record(number, fields), set(map(pile_of, self._names)) - {""}
        if places_in(parts) >= (TALON_SIZE if len(piles) > 1 else PYRAMID_SIZE):
            return parts
        if len(piles) > 1:  # they run down their columns
            columns = [part_of(number, words_of(text), name) for name, text in fields if pile_of(name)]
            others = _record(number, [(name, text) for name, text in fields if not pile_of(name)])[1:-1]
            return [replace(part, label="") for part in columns if part.words] + others
        typed = could_change_game(fields[0][1]) or all(size_of(text) for _, text in fields[1:] if text)
        return [] if typed or not any(map(names_cards, self._names)) else [Part(number, ignored=[line.strip()])]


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
    """Numbered columns for single cards get the name of their pile. Their numbers start again only with a pile."""
    names = ["" if re.fullmatch(r"(?i)col(umn)? ?\d+", cell) else cell for cell in cells]  # a spreadsheet's own
    numbered = {index: found for index, cell in enumerate(cells) if (found := re.fullmatch(r"(.*?)(\d{1,9})\W*", cell))}
    if len(numbered) >= TALON_SIZE:
        for place, (left, right) in enumerate(pairwise(numbered.values()), 1):
            if int(right[2]) < int(left[2]) and pile_of(left[1]) == pile_of(right[1]) and place != PYRAMID_SIZE:
                raise InputError(f"line {number}: cannot tell the order of the cards from {left[0]!r}, {right[0]!r}")
        for index, found in numbered.items():
            names[index] = found[1] if pile_of(found[1]) else "cards"
    return names


def _record(number: int, fields: list[Field]) -> Block:
    """The parts of a row that is one deal. Neighbours that have the name of one pile are one field."""
    joined: list[Field] = []
    for name, run in groupby(fields, key=lambda field: field[0]):
        texts = [text for _, text in run]
        joined += [(name, "\t".join(texts).strip())] if names_cards(name) else [(name, text.strip()) for text in texts]
    return [BOUNDARY, *record_parts(number, joined, lambda index: text_parts(number, joined[index][1])), BOUNDARY]
