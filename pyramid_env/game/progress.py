"""How far a game has come: what a position holds beside its cards, how each board starts, and how that prints."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pyramid_env.game.bits import below
from pyramid_env.game.board import FULL, PYRAMID_SIZE, ROWS
from pyramid_env.game.cards import COPIES, DECK, RANKS, card_name
from pyramid_env.game.rules import Rules
from pyramid_env.support.errors import InputError

EMPTY, UNKNOWN = "--", "??"  # how a removed card and an unknown one are typed
Cards = tuple[int, ...]  # the card dealt to each of the 52 places


class Progress(NamedTuple):
    left: int  # a bit for each place that still holds its card
    gap: int  # the waste lies before this place, the stock from it on
    redeals_left: int | None = None  # None: all that the rules give
    unseen: int | None = None  # the stock cards not shown yet. None: those that the first pass has not turned
    unknown: int = 0  # a bit for each place whose card is only a stand-in

    def redeals_under(self, rules: Rules) -> int:
        if self.redeals_left is not None and self.redeals_left > rules.redeals:
            raise InputError(f"'Redeals left: {self.redeals_left}' is more than the rules give ({rules})")
        return rules.redeals if self.redeals_left is None else self.redeals_left

    def opening_rows(self, cards: Cards) -> int | None:
        """The rows of the board on which no card of these has been drawn or removed, if there is one."""
        boards = (rows for rows, opening in OPENINGS.items() if self[:2] == opening[:2])
        return next((rows for rows in boards if not cards_of_other_ranks(cards, self.left, rows)), None)


UNPLAYED = Progress(FULL, PYRAMID_SIZE)
BOARD_RANKS = {4: "A2JQ", 5: "A23TJQ", 6: "A234589TJQ", ROWS: RANKS}

# By the number of rows: a bit for each of the board's cards; where its stock starts; a bit for each place dealt to.
BOARD_CARDS, BOARD_GAP, BOARD_PLACES = np.zeros((3, ROWS + 1), np.int64)
for _rows, _ranks in BOARD_RANKS.items():
    _pyramid = _rows * (_rows + 1) // 2
    BOARD_CARDS[_rows] = sum(1 << card for card in range(DECK) if card_name(card)[0] in _ranks)
    BOARD_GAP[_rows] = DECK - (COPIES * len(_ranks) - _pyramid)
    BOARD_PLACES[_rows] = below(_pyramid) | FULL & ~below(int(BOARD_GAP[_rows]))
OPENINGS = {rows: Progress(int(BOARD_PLACES[rows]), int(BOARD_GAP[rows])) for rows in BOARD_RANKS}


def cards_of_other_ranks(cards: tuple[int, ...], left: int, rows: int) -> list[int]:
    own = int(BOARD_CARDS[rows])
    return [card for place, card in enumerate(cards) if left >> place & 1 and not own >> card & 1]


def laid_out(
    pyramid: Sequence[int | None], waste: Sequence[int], stock: Sequence[int | None]
) -> tuple[Cards, Progress]:
    """Piles put on the places of a deal. Removed cards fill the others, sorted, so that equal positions are equal."""
    held = [*pyramid, *[None] * (DECK - PYRAMID_SIZE - len(waste) - len(stock)), *waste, *stock]
    removed = (card for card in range(DECK) if card not in held)
    left = sum(1 << place for place, card in enumerate(held) if card is not None)
    return tuple(next(removed) if card is None else card for card in held), Progress(left, DECK - len(stock))


def rules_line(rules: Rules) -> str:
    return f"Rules: {rules}"


def position_lines(cards: Cards, progress: Progress | None) -> list[str]:
    """The rows of the pyramid, then a labelled line for each of the rest."""
    left, gap, redeals_left, unseen, unknown = progress or UNPLAYED
    names = [UNKNOWN if unknown >> place & 1 else card_name(card) for place, card in enumerate(cards)]
    texts = [name if left >> place & 1 else EMPTY for place, name in enumerate(names)]

    def pile(places: list[str]) -> str:
        return " ".join(name for name in places if name != EMPTY) or EMPTY

    labelled = {
        "Stock": pile(texts[gap:]),
        "Waste": pile(texts[PYRAMID_SIZE:gap]) if progress else None,
        "Removed": " ".join(name for name, text in zip(names, texts, strict=True) if text == EMPTY) or None,
        "Redeals left": redeals_left,
        "Unseen": unseen,
    }
    rows = [" ".join(texts[row * (row + 1) // 2 :][: row + 1]) for row in range(ROWS)]
    return rows + [f"{label}: {value}" for label, value in labelled.items() if value is not None]
