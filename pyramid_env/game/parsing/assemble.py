"""From the parts of one deal to its piles, each in the order that a deal has."""

from bisect import bisect_left
from dataclasses import replace
from itertools import accumulate, pairwise

from pyramid_env.errors import InputError
from pyramid_env.game.board import COLUMN, PYRAMID_SIZE, ROW, ROWS, TALON_SIZE
from pyramid_env.game.cards import DECK
from pyramid_env.game.parsing import deck
from pyramid_env.game.parsing.blocks import Block
from pyramid_env.game.parsing.deck import Row
from pyramid_env.game.parsing.labels import (
    DEAL_WORDS,
    FIRST,
    LINES,
    PYRAMID,
    REDEALS,
    REMOVED,
    RULE,
    STOCK,
    UNSEEN,
    WASTE,
    WAY,
    Says,
    heard,
    terms_of,
)
from pyramid_env.game.parsing.lines import Part
from pyramid_env.game.parsing.reading import BASE_FIRST, BY_ROWS, DIAGONALS, TOP_FIRST, TOP_LAST, Notices, Reading
from pyramid_env.game.parsing.words import BLANK, MANY, PLAIN, Card
from pyramid_env.game.progress import GAP, Cards, Progress
from pyramid_env.game.rules import Rules

_TRIANGLE = list(range(1, ROWS + 1))
_PLACES = {  # by layout, the places of the pyramid in the order that they are typed
    BY_ROWS: range(PYRAMID_SIZE),
    BASE_FIRST: sorted(range(PYRAMID_SIZE), key=lambda place: -ROW[place]),
    DIAGONALS: sorted(range(PYRAMID_SIZE), key=lambda place: COLUMN[place]),
}
_LOOSE = ""  # the pile of the rows that no label claims


def assemble(block: Block, heading: Says, reading: Reading, notices: Notices) -> tuple[Cards, Progress | None]:
    first = block[0]
    plain = first == Part(first.line, first.words, entry=first.entry) and len(block) == 1 and not heading
    if plain and not (reading.layout or reading.stock_order) and sorted(first.words) == sorted(PLAIN):
        return tuple(map(PLAIN.__getitem__, first.words)), None
    try:
        return _Assembly(block, heading, reading, notices).deal()
    except InputError as error:
        entry = block[-1].entry if block[-1].entry == first.entry else 0
        raise InputError(f"{error} (entry {entry})" if entry else error) from None


class _Assembly:
    def __init__(self, block: Block, heading: Says, reading: Reading, notices: Notices) -> None:
        self.reading, self.notices = reading, notices
        self.line = next(part.line for part in block if part.words)
        piles = _piles_of(block, notices)
        if REMOVED not in piles and sum(part.cards for part in block) == DECK:  # then dashes and dots are no gaps
            triangle = _triangle(block)
            block = [part if index in triangle else _without_marks(part) for index, part in enumerate(block)]
            piles = _piles_of(block, notices)
        self.says = heading | _says_of(block, piles, notices)
        marked = any(word in (GAP, BLANK) for part in block for word in part.words)
        self.whole = not (marked or {WASTE, REMOVED} & set(piles) or {REDEALS, UNSEEN} & set(self.says))
        self.rows: dict[str, list[Row]] = {pile: [] for pile in piles}
        for pile, row in zip(piles, deck.rows_of(block, self.whole), strict=True):
            self.rows[pile] += [row] * bool(row)

    def deal(self) -> tuple[Cards, Progress | None]:
        pyramid, stock = self._pyramid_and_stock()
        waste, removed = ([card for row in self.rows.get(pile, []) for card in row] for pile in (WASTE, REMOVED))
        order = self._choice("--stock-order", self.says.get(STOCK), self.reading.stock_order)
        stock = stock[::-1] if order == TOP_LAST else stock
        waste = waste[::-1] if self.says.get(WASTE) == TOP_FIRST else waste
        cards, progress = deck.dealt(pyramid, stock, waste, removed, self.reading.unknown)
        counts = [int(self.says[key]) if key in self.says else None for key in (REDEALS, UNSEEN)]
        progress = progress._replace(redeals_left=counts[0], unseen=counts[1])
        self._check(progress, taken_as_removed=not removed and all(card.rank for card in pyramid))
        return cards, None if progress == Progress((1 << DECK) - 1, PYRAMID_SIZE) else progress

    def _check(self, progress: Progress, taken_as_removed: bool) -> None:
        rules, gone = self.reading.rules, DECK - progress.left.bit_count()
        try:
            progress.redeals_under(rules or Rules())
        except InputError as error:
            raise InputError(f"line {self.line}: {error}") from None
        if (progress.unseen or 0) > DECK - progress.gap:
            raise InputError(f"line {self.line}: the stock has fewer cards than 'Unseen: {progress.unseen}'")
        if gone and taken_as_removed:
            self.notices.say(self.line, "the pyramid has no gap; the cards that are not typed are taken as removed")
        if (
            (gone or progress.gap > PYRAMID_SIZE)
            and progress.redeals_left is None
            and not (rules and not rules.redeals)
        ):
            self.notices.say(self.line, "there is no 'Redeals left:', so the game is taken to be in its first pass")
        if (named := self.says.get(RULE)) and not (rules and rules.key.startswith(named)):
            stock, _, redeals = named.rpartition("-") if named[-1].isdigit() else (named, "", "")
            flags = f"--stock {stock}" + f" --redeals {redeals}" * bool(redeals)
            self.notices.say(self.line, f"the rules that the text names are not taken from it: they are {flags}")

    def _pyramid_and_stock(self) -> tuple[Row, Row]:
        """Rows without a label fill the pyramid, and then the stock if it has none."""
        pyramid, stock, loose = (self.rows.get(pile, []) for pile in (PYRAMID, STOCK, _LOOSE))
        if not stock and not pyramid and (self.says.get(FIRST) == STOCK or _sizes(loose) == [TALON_SIZE, PYRAMID_SIZE]):
            stock, pyramid = self._cut(loose, TALON_SIZE)
            guessed = FIRST not in self.says
        elif not stock:
            guessed = bool(pyramid and loose) and loose[0][0].line < pyramid[0][0].line
            pyramid, stock = self._cut(pyramid + loose, PYRAMID_SIZE)
            if not self.whole and len(stock) > 1 and WASTE not in self.rows and _sizes(stock)[0] > 1:
                raise InputError(f"line {stock[1][0].line}: cannot tell the stock from the waste: label them")
        else:
            pyramid, guessed = pyramid + loose, False
        if guessed:
            self.notices.say(stock[0][0].line, "the cards that come before the pyramid are taken to be the stock")
        if not (stock or {STOCK, WASTE} & set(self.rows)):
            raise InputError(f"line {self.line}: the position has no stock: add 'Stock:' and its cards, if any")
        return self._in_rows(pyramid), self._run(stock)

    def _in_rows(self, rows: list[Row]) -> Row:
        """The pyramid, apex first and row by row."""
        sizes, way = _sizes(rows), self.says.get(WAY)
        if not self.whole and sizes and sizes == _TRIANGLE[: len(sizes)] != _TRIANGLE:
            self.notices.say(rows[-1][0].line, "the rows below this one are taken to be cleared")
            rows = rows + [[Card(rows[-1][0].line, GAP)] * size for size in _TRIANGLE[len(sizes) :]]
        elif sorted(sizes) == _TRIANGLE != sizes[::-1] and way == BY_ROWS:
            rows = sorted(rows, key=len)
        sizes = _sizes(rows)
        if sum(sizes) != PYRAMID_SIZE:
            hint = "" if self.whole or sum(sizes) > PYRAMID_SIZE else f": type {GAP} for each removed card"
            raise InputError(
                f"line {deck.odd_line(rows) or self.line}: the pyramid has {sum(sizes)} places, not 28{hint}"
            )
        typed = [card for row in rows for card in row] if sizes in (_TRIANGLE, _TRIANGLE[::-1]) else self._run(rows)
        return [card for _, card in sorted(zip(_PLACES[self._layout(sizes)], typed, strict=True))]

    def _layout(self, sizes: list[int]) -> str:
        way, asked = self.says.get(WAY), self.reading.layout
        told = {TOP_FIRST: BY_ROWS, TOP_LAST: BASE_FIRST}.get(self.says.get(PYRAMID, ""))
        if way == DIAGONALS or (asked == DIAGONALS and not way and told != BASE_FIRST):
            if sizes == _TRIANGLE and not way:
                return self._choice("--layout", BY_ROWS, asked) or BY_ROWS
            if sizes == _TRIANGLE or told == BASE_FIRST:
                raise InputError(f"line {self.line}: diagonals are read from the longest on, each from its top")
            if asked != DIAGONALS:
                self.notices.say(self.line, "each diagonal is taken to run down and to the left from the right edge")
            return DIAGONALS
        if sizes == _TRIANGLE[::-1]:
            if not (way or asked or told == BASE_FIRST):
                self.notices.say(self.line, "the pyramid is read as rows, base first; the other is --layout diagonals")
            return BASE_FIRST
        told = BY_ROWS if sizes == _TRIANGLE or (asked == DIAGONALS and not told) else told
        return self._choice("--layout", told, asked) or BY_ROWS

    def _choice(self, flag: str, told: str | None, asked: str | None) -> str | None:
        if told and asked and told != asked:
            self.notices.say(self.line, f"the text tells the order, {told}, so {flag} {asked} is not used")
        return told or asked

    def _cut(self, rows: list[Row], size: int) -> tuple[list[Row], list[Row]]:
        """The rows before and after so many cards."""
        ends = list(accumulate(_sizes(rows), initial=0))
        if size in ends or ends[-1] < size:
            cut = bisect_left(ends, size)
            return rows[:cut], rows[cut:]
        cards = self._run(rows)
        return [cards[:size]], [cards[size:]]

    def _run(self, rows: list[Row]) -> Row:
        """Rows as one run of cards. Lines of very different lengths are not wrapped text: they may be columns."""
        *full, last = _sizes(rows) or [0]
        if len(full) > 1 and max(*full, last) - min(full) > max(max(full) > 2, max(full) // 4):
            lengths = f"lines of {', '.join(map(str, _sizes(rows)[:MANY]))}{', ...' * (len(rows) > MANY)} cards"
            if len(rows) >= ROWS - 1:
                raise InputError(
                    f"line {rows[0][0].line}: {lengths} are no triangle and no wrapped text:"
                    " put the stock below the pyramid, not beside it"
                )
            self.notices.say(rows[0][0].line, f"{lengths} are read as one run")
        return [card for row in rows for card in row]


def _sizes(rows: list[Row]) -> list[int]:
    return list(map(len, rows))


def _without_marks(part: Part) -> Part:
    words = [word for word in part.words if word not in (GAP, BLANK)]
    return replace(part, words=words)


def _triangle(block: Block) -> list[int]:
    """The indexes of seven rows in a run that have one to seven places, in any order."""
    rows = [index for index, part in enumerate(block) if part.words]
    for run in (rows[start : start + ROWS] for start in range(len(rows))):
        parts = [block[index] for index in run]
        if sorted(part.places for part in parts) == _TRIANGLE and all(part.pile in ("", PYRAMID) for part in parts):
            return run
    return []


def _piles_of(block: Block, notices: Notices) -> list[str]:
    """The pile of each part. A label's pile goes on in the rows after it, for as long as it has room."""
    triangle, piles, pile = _triangle(block), [], _LOOSE
    room = {PYRAMID: PYRAMID_SIZE, STOCK: TALON_SIZE, WASTE: TALON_SIZE, REMOVED: DECK, _LOOSE: 0}
    for index, part in enumerate(block):
        if part.label or REDEALS in part.says:
            pile = part.pile
        elif part.places > room[pile] and (pile != STOCK or not 0 < room[pile] < TALON_SIZE):
            pile = _LOOSE
        piles.append(PYRAMID if index in triangle else pile)
        room[piles[-1]] -= part.places
    labels = [index for index, part in enumerate(block) if part.label]
    for start, end in pairwise([*labels, len(block)]):
        _require_known(block[start], sum(part.places for part in block[start:end]), notices)
    return piles


def _require_known(part: Part, places: int, notices: Notices) -> None:
    """A label that names no pile may be that of a row, or a name for a pyramid or a deal."""
    terms = terms_of(part.label)
    of_a_row = any(term.isdecimal() or term in (*LINES, *DEAL_WORDS, "top", "apex", "bottom", "base") for term in terms)
    if part.pile or of_a_row or not terms or not 0 < places < PYRAMID_SIZE:
        return
    if places != TALON_SIZE:
        raise InputError(
            f"line {part.line}: cannot tell what {part.label!r} holds: use Pyramid, Stock, Waste or Removed"
        )
    notices.say(part.line, f"{part.label!r} is taken to be the stock")


def _says_of(block: Block, piles: list[str], notices: Notices) -> Says:
    """What a deal's labels and remarks say, over what its record does."""
    says: Says = {}
    for part, pile in zip(block, piles, strict=True):
        pile = pile or {TALON_SIZE: STOCK, PYRAMID_SIZE: PYRAMID}.get(part.places, PYRAMID * (part.places < MANY))
        attached = (
            heard(part.line, [part.label, *part.remarks], pile, True, notices) if part.words or part.label else {}
        )
        for key, value in (part.says | attached).items():
            if says.setdefault(key, value) != value and key not in (WAY, RULE):
                raise InputError(f"line {part.line} says {value} of the {key}, and an earlier one says {says[key]}")
    settings = dict.fromkeys(setting for part in block for setting in part.settings)
    return heard(block[0].line, list(settings), "", False, notices) | says
