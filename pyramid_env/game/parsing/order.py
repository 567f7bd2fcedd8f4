"""From rows as they are typed to the order that a deal has. The text tells it; or else the caller; or else a guess."""

from bisect import bisect_left
from dataclasses import dataclass
from itertools import accumulate
from textwrap import shorten

from pyramid_env.errors import InputError
from pyramid_env.game.board import COLUMN, PYRAMID_SIZE, ROW, ROWS, TALON_SIZE
from pyramid_env.game.parsing.deck import Row, joined, odd_line
from pyramid_env.game.parsing.notices import Notices
from pyramid_env.game.parsing.phrases import FIRST, LAYOUT, PYRAMID, REVERSED, STOCK, WASTE, Meaning
from pyramid_env.game.parsing.piles import LOOSE, TRIANGLE
from pyramid_env.game.parsing.words import Card
from pyramid_env.game.progress import EMPTY
from pyramid_env.game.reading import BASE_FIRST, BY_ROWS, DIAGONALS, TOP_FIRST, TOP_LAST, Reading

_GAPS = f"type {EMPTY} for each removed card, and nowhere else: {EMPTY} between cards is read as a gap"
_PLACES = {  # by layout, the places of the pyramid in the order that they are typed
    BY_ROWS: range(PYRAMID_SIZE),
    BASE_FIRST: sorted(range(PYRAMID_SIZE), key=lambda place: -ROW[place]),
    DIAGONALS: sorted(range(PYRAMID_SIZE), key=lambda place: COLUMN[place]),
}


@dataclass
class Order:
    line: int  # the deal's first
    whole: bool  # whether it must have all its cards
    says: Meaning
    reading: Reading
    notices: Notices

    def piles(self, rows: dict[str, list[Row]]) -> tuple[Row, Row, Row]:
        """The pyramid from its apex, the stock from its top, and the waste up to its top."""
        pyramid, stock = self._pyramid_and_stock(rows)
        top_last = self._choice("--stock-order", self.says.get(STOCK), self.reading.stock_order) in (TOP_LAST, REVERSED)
        waste = joined(rows.get(WASTE, []))[:: -1 if self.says.get(WASTE) == TOP_FIRST else 1]
        return self._pyramid(pyramid), self._run(stock)[:: -1 if top_last else 1], waste

    def _pyramid_and_stock(self, rows: dict[str, list[Row]]) -> tuple[list[Row], list[Row]]:
        """Rows without a label fill the pyramid, and then the stock if it has none."""
        pyramid, stock, loose = (rows.get(pile, []) for pile in (PYRAMID, STOCK, LOOSE))
        if stock or (WASTE in rows and STOCK in rows):
            return pyramid + loose, stock
        ahead = bool(pyramid and loose) and loose[0][0].line < pyramid[0][0].line
        if not pyramid and (FIRST in self.says or _sizes(loose) == [TALON_SIZE, PYRAMID_SIZE]):
            ahead, (loose, pyramid) = True, self._cut(loose, TALON_SIZE)
        pyramid, stock = (pyramid, loose) if ahead else self._cut(pyramid + loose, PYRAMID_SIZE)
        if ahead and FIRST not in self.says:
            self.notices.say(self.line, "the cards that come before the pyramid are taken to be the stock")
        if not (stock or STOCK in rows or WASTE in rows):
            raise InputError("the position has no stock: add 'Stock:' and its cards, if any")
        if not (self.whole or WASTE in rows) and 1 < len(stock) < len(joined(stock)):
            raise InputError(f"line {stock[1][0].line}: cannot tell the stock from the waste: label them")
        return pyramid, stock

    def _pyramid(self, rows: list[Row]) -> Row:
        sizes = _sizes(rows)
        if not self.whole and 0 < len(sizes) < ROWS and sizes == TRIANGLE[: len(sizes)]:
            self.notices.say(rows[-1][0].line, "the rows below this one are taken to be cleared")
            rows = rows + [[Card(rows[-1][0].line, EMPTY)] * size for size in TRIANGLE[len(sizes) :]]
        elif sorted(sizes) == TRIANGLE and self.says.get(LAYOUT) == BY_ROWS:
            rows = sorted(rows, key=len)
        if sum(sizes := _sizes(rows)) != PYRAMID_SIZE:
            hint = "" if self.whole else f": {_GAPS}"
            raise InputError(f"line {odd_line(rows) or self.line}: the pyramid has {sum(sizes)} places, not 28{hint}")
        typed = joined(rows) if TRIANGLE in (sizes, sizes[::-1]) else self._run(rows)
        return [card for _, card in sorted(zip(_PLACES[self._layout(sizes)], typed, strict=True))]

    def _layout(self, sizes: list[int]) -> str:
        told = {TOP_FIRST: BY_ROWS, TOP_LAST: BASE_FIRST}.get(str(self.says.get(PYRAMID)))
        asked = self.reading.layout
        if self.says.get(LAYOUT) == DIAGONALS:
            if sizes == TRIANGLE or told == BASE_FIRST:
                raise InputError("give diagonals from the longest on, each from its top")
            if asked != DIAGONALS:
                self.notices.say(self.line, "each diagonal is taken to run down and to the left from the right edge")
            return DIAGONALS
        if sizes == TRIANGLE:
            told = BY_ROWS
        elif sizes == TRIANGLE[::-1] and told != BASE_FIRST:
            if not asked:
                self.notices.say(self.line, "the pyramid is read as rows, base first; the other is --layout diagonals")
            told = None if asked == DIAGONALS else BASE_FIRST
        return self._choice("--layout", told, asked) or BY_ROWS

    def _choice(self, flag: str, told: object, asked: str | None) -> str:
        if told and asked and told != asked:
            self.notices.say(self.line, f"the text tells the order, {told}, so {flag} {asked} is not used")
        return str(told or asked or "")

    def _cut(self, rows: list[Row], size: int) -> tuple[list[Row], list[Row]]:
        """The rows before and after so many cards."""
        ends = list(accumulate(_sizes(rows), initial=0))
        if size in ends or ends[-1] < size:
            return rows[: bisect_left(ends, size)], rows[bisect_left(ends, size) :]
        if len(rows) > 1 and not self.whole:
            raise InputError(f"cannot tell where the pyramid ends: {_GAPS}")
        cards = self._run(rows)
        return [cards[:size]], [cards[size:]]

    def _run(self, rows: list[Row]) -> Row:
        """Rows as one run of cards. Lines of very different lengths are not wrapped text: they may be columns."""
        *full, last = _sizes(rows) or [0]
        if len(full) > 1 and max(*full, last) - min(full) > max(max(full) > 2, max(full) // 4):
            line, lengths = rows[0][0].line, shorten(", ".join(map(str, _sizes(rows))), 30, placeholder=" ...")
            if len(rows) >= ROWS - 1:
                raise InputError(f"line {line}: lines of {lengths} cards fit no layout: put no stock beside a triangle")
            self.notices.say(line, f"lines of {lengths} cards are read as one run")
        return joined(rows)


def _sizes(rows: list[Row]) -> list[int]:
    return list(map(len, rows))
