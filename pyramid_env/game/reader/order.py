"""From rows as they are typed to the order of a deal. The text tells it, else the caller. Nothing is guessed."""

from bisect import bisect_left
from dataclasses import dataclass
from itertools import accumulate
from textwrap import shorten

from pyramid_env.game.board import COLUMN, PYRAMID_SIZE, ROW, ROWS, TALON_SIZE
from pyramid_env.game.progress import EMPTY
from pyramid_env.game.reader.deck import Row, joined, odd_row_line
from pyramid_env.game.reader.parts import NO_PILE, TRIANGLE, TRIANGLES
from pyramid_env.game.reader.phrases import FIRST, LAYOUT, PYRAMID, REDEALS, REVERSED, STOCK, WASTE, Meaning
from pyramid_env.game.reader.reading import BASE_FIRST, BY_ROWS, DIAGONALS, TOP_FIRST, TOP_LAST, Reading
from pyramid_env.game.reader.remarks import Notices
from pyramid_env.game.reader.words import Card
from pyramid_env.support.errors import InputError

_GAP_HINT = f"type {EMPTY} for each removed card, and nowhere else: {EMPTY} between cards is read as a gap"
_LABEL_HINT = "put 'Pyramid:', 'Stock:' or 'Waste:' before each pile"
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
        return self._pyramid(pyramid), joined(stock)[::stock_step], joined(rows.get(WASTE, []))[::waste_step]

    def _pyramid_and_stock(self, rows: dict[str, list[Row]]) -> tuple[list[Row], list[Row]]:
        """Rows without a label fill the pyramid, and then the stock if it has none."""
        pyramid, stock, unlabelled = (rows.get(pile, []) for pile in (PYRAMID, STOCK, NO_PILE))
        if stock or (WASTE in rows and STOCK in rows):
            return pyramid + unlabelled, stock
        if FIRST in self.meaning and not pyramid:
            stock, pyramid = self._cut(unlabelled, TALON_SIZE)
        else:
            pyramid, stock = self._cut(pyramid + unlabelled, PYRAMID_SIZE)
        if not (stock or STOCK in rows or WASTE in rows):
            raise InputError("the position has no stock: add 'Stock:' and its cards, if any")
        if len(stock) > 1:
            apart = any(stock[0][0].line < row[0].line < stock[-1][0].line for row in pyramid)
            if apart or not self.whole or (len(stock) == 2 and REDEALS in self.meaning):
                raise InputError(f"line {stock[1][0].line}: cannot tell the stock from the waste: {_LABEL_HINT}")
        return pyramid, [_as_one_row(stock)]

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
        typed = joined(rows) if sizes in TRIANGLES else _as_one_row(rows)
        return [card for _, card in sorted(zip(_PLACES[self._layout(sizes)], typed, strict=True))]

    def _layout(self, sizes: list[int]) -> str:
        in_text = {TOP_FIRST: BY_ROWS, TOP_LAST: BASE_FIRST}.get(str(self.meaning.get(PYRAMID)))
        if self.meaning.get(LAYOUT) == DIAGONALS:
            if sizes == TRIANGLE or in_text == BASE_FIRST:
                raise InputError("give diagonals from the longest on, each from its top")
            in_text = DIAGONALS
        layout = self._choice("--layout", BY_ROWS if sizes == TRIANGLE else in_text, self.reading.layout) or BY_ROWS
        if sizes == TRIANGLE[::-1] and layout == BY_ROWS:
            raise InputError(
                "lines of 7 down to 1 cards may be rows or diagonals: give --layout base-first or --layout diagonals, "
                "or put 'Pyramid (base first):' or 'Diagonals:' above them"
            )
        return layout

    def _choice(self, flag: str, in_text: object, by_flag: str | None) -> str:
        if in_text and by_flag and in_text != by_flag:
            self.notices.add(self.line, f"the text tells the order, {in_text}, so {flag} {by_flag} is not used")
        return str(in_text or by_flag or "")

    def _cut(self, rows: list[Row], size: int) -> tuple[list[Row], list[Row]]:
        """The rows before and after so many cards."""
        sizes = _sizes(rows)
        ends = list(accumulate(sizes, initial=0))
        if size in ends or ends[-1] < size:
            return rows[: bisect_left(ends, size)], rows[bisect_left(ends, size) :]
        if not self.whole:
            raise InputError(f"cannot tell where the pyramid ends: put 'Stock:' before the stock, and {_GAP_HINT}")
        if ends[-1] - size in ends and sizes[-1] >= min(sizes[:-1]):  # the piles fit the lines the other way round
            raise InputError(f"cannot tell whether the stock or the pyramid comes first: {_LABEL_HINT}")
        cards = _as_one_row(rows)
        return [cards[:size]], [cards[size:]]


def _as_one_row(rows: list[Row]) -> Row:
    """Wrapped text as one run of cards. Lines of very different lengths are something else, such as columns."""
    *full, last = _sizes(rows) or [0]
    longest = max(full, default=0)
    if full and max(longest, last) - min(full) > (max(1, longest // 4) if longest > 2 else 0):
        lengths = shorten(", ".join(map(str, _sizes(rows))), 30, placeholder=" ...")
        hint = "put 'Stock:' and its cards below the pyramid, and not beside it"
        raise InputError(f"line {rows[0][0].line}: lines of {lengths} cards fit no layout: {hint}")
    return joined(rows)


def _sizes(rows: list[Row]) -> list[int]:
    return list(map(len, rows))
