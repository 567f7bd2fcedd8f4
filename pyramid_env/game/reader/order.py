"""From rows as they are typed to the order that a deal has. The text tells it, else the caller, else a guess."""

from bisect import bisect_left
from dataclasses import dataclass
from itertools import accumulate
from textwrap import shorten

from pyramid_env.game.board import COLUMN, PYRAMID_SIZE, ROW, ROWS, TALON_SIZE
from pyramid_env.game.progress import EMPTY
from pyramid_env.game.reader.deck import Row, joined, odd_row_line
from pyramid_env.game.reader.notices import Notices
from pyramid_env.game.reader.phrases import FIRST, LAYOUT, PYRAMID, REVERSED, STOCK, WASTE, Meaning
from pyramid_env.game.reader.piles import NO_PILE, TRIANGLE
from pyramid_env.game.reader.reading import BASE_FIRST, BY_ROWS, DIAGONALS, TOP_FIRST, TOP_LAST, Reading
from pyramid_env.game.reader.words import Card
from pyramid_env.support.errors import InputError

_GAP_HINT = f"type {EMPTY} for each removed card, and nowhere else: {EMPTY} between cards is read as a gap"
_PLACES = {  # by layout, the places of the pyramid in the order that they are typed
    BY_ROWS: range(PYRAMID_SIZE),
    BASE_FIRST: sorted(range(PYRAMID_SIZE), key=lambda place: -ROW[place]),
    DIAGONALS: sorted(range(PYRAMID_SIZE), key=lambda place: COLUMN[place]),
}


@dataclass
class CardOrder:
    line: int  # the deal's first
    whole: bool  # whether it must have all its cards
    meaning: Meaning
    reading: Reading
    notices: Notices

    def piles(self, rows: dict[str, list[Row]]) -> tuple[Row, Row, Row]:
        """The pyramid from its apex, the stock from its top, and the waste up to its top."""
        pyramid, stock = self._pyramid_and_stock(rows)
        stock_order = self._choice("--stock-order", self.meaning.get(STOCK), self.reading.stock_order)
        stock_step = -1 if stock_order in (TOP_LAST, REVERSED) else 1
        waste_step = -1 if self.meaning.get(WASTE) == TOP_FIRST else 1
        return self._pyramid(pyramid), self._as_one_row(stock)[::stock_step], joined(rows.get(WASTE, []))[::waste_step]

    def _pyramid_and_stock(self, rows: dict[str, list[Row]]) -> tuple[list[Row], list[Row]]:
        """Rows without a label fill the pyramid, and then the stock if it has none."""
        pyramid, stock, unlabelled = (rows.get(pile, []) for pile in (PYRAMID, STOCK, NO_PILE))
        if stock or (WASTE in rows and STOCK in rows):
            return pyramid + unlabelled, stock
        stock_first = bool(pyramid and unlabelled) and unlabelled[0][0].line < pyramid[0][0].line
        if not pyramid and (FIRST in self.meaning or _sizes(unlabelled) == [TALON_SIZE, PYRAMID_SIZE]):
            stock_first = True
            unlabelled, pyramid = self._cut(unlabelled, TALON_SIZE)
        pyramid, stock = (pyramid, unlabelled) if stock_first else self._cut(pyramid + unlabelled, PYRAMID_SIZE)
        if stock_first and FIRST not in self.meaning:
            self.notices.add(self.line, "the cards that come before the pyramid are taken to be the stock")
        if not (stock or STOCK in rows or WASTE in rows):
            raise InputError("the position has no stock: add 'Stock:' and its cards, if any")
        if not (self.whole or WASTE in rows) and 1 < len(stock) < len(joined(stock)):
            raise InputError(f"line {stock[1][0].line}: cannot tell the stock from the waste: label them")
        return pyramid, stock

    def _pyramid(self, rows: list[Row]) -> Row:
        sizes = _sizes(rows)
        if not self.whole and 0 < len(sizes) < ROWS and sizes == TRIANGLE[: len(sizes)]:
            self.notices.add(rows[-1][0].line, "the rows below this one are taken to be cleared")
            rows = rows + [[Card(rows[-1][0].line, EMPTY)] * size for size in TRIANGLE[len(sizes) :]]
        elif sorted(sizes) == TRIANGLE and self.meaning.get(LAYOUT) == BY_ROWS:
            rows = sorted(rows, key=len)
        if sum(sizes := _sizes(rows)) != PYRAMID_SIZE:
            line, hint = odd_row_line(rows) or self.line, "" if self.whole else f": {_GAP_HINT}"
            raise InputError(f"line {line}: the pyramid has {sum(sizes)} places, not 28{hint}")
        typed = joined(rows) if TRIANGLE in (sizes, sizes[::-1]) else self._as_one_row(rows)
        return [card for _, card in sorted(zip(_PLACES[self._layout(sizes)], typed, strict=True))]

    def _layout(self, sizes: list[int]) -> str:
        in_text = {TOP_FIRST: BY_ROWS, TOP_LAST: BASE_FIRST}.get(str(self.meaning.get(PYRAMID)))
        by_flag = self.reading.layout
        if self.meaning.get(LAYOUT) == DIAGONALS:
            if sizes == TRIANGLE or in_text == BASE_FIRST:
                raise InputError("give diagonals from the longest on, each from its top")
            if by_flag != DIAGONALS:
                self.notices.add(self.line, "each diagonal is taken to run down and to the left from the right edge")
            return DIAGONALS
        if sizes == TRIANGLE:
            in_text = BY_ROWS
        elif sizes == TRIANGLE[::-1] and in_text != BASE_FIRST:
            if not by_flag:
                self.notices.add(self.line, "the pyramid is read as rows, base first; the other is --layout diagonals")
            in_text = None if by_flag == DIAGONALS else BASE_FIRST
        return self._choice("--layout", in_text, by_flag) or BY_ROWS

    def _choice(self, flag: str, in_text: object, by_flag: str | None) -> str:
        if in_text and by_flag and in_text != by_flag:
            self.notices.add(self.line, f"the text tells the order, {in_text}, so {flag} {by_flag} is not used")
        return str(in_text or by_flag or "")

    def _cut(self, rows: list[Row], size: int) -> tuple[list[Row], list[Row]]:
        """The rows before and after so many cards."""
        ends = list(accumulate(_sizes(rows), initial=0))
        if size in ends or ends[-1] < size:
            return rows[: bisect_left(ends, size)], rows[bisect_left(ends, size) :]
        if len(rows) > 1 and not self.whole:
            raise InputError(f"cannot tell where the pyramid ends: {_GAP_HINT}")
        cards = self._as_one_row(rows)
        return [cards[:size]], [cards[size:]]

    def _as_one_row(self, rows: list[Row]) -> Row:
        """Rows as one run of cards. Lines of very different lengths are not wrapped text: they may be columns."""
        *full, last = _sizes(rows) or [0]
        longest = max(full, default=0)
        slack = max(1, longest // 4) if longest > 2 else 0
        if len(full) > 1 and max(longest, last) - min(full) > slack:
            line, lengths = rows[0][0].line, shorten(", ".join(map(str, _sizes(rows))), 30, placeholder=" ...")
            if len(rows) >= ROWS - 1:
                raise InputError(f"line {line}: lines of {lengths} cards fit no layout: put no stock beside a triangle")
            self.notices.add(line, f"lines of {lengths} cards are read as one run")
        return joined(rows)


def _sizes(rows: list[Row]) -> list[int]:
    return list(map(len, rows))
