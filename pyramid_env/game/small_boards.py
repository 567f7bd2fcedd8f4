"""Small boards: a pyramid of 4, 5 or 6 rows, played with fewer ranks.

Each is an ordinary game in progress, in which the other ranks are already gone. So the geometry is no parameter, and
only dealing knows of `rows`.
"""

from dataclasses import replace

import numpy as np

from pyramid_env.game.board import PYRAMID, ROWS
from pyramid_env.game.cards import DECK, card_name
from pyramid_env.game.deals import Deal, DealLike
from pyramid_env.game.progress import BOARD_CARDS, BOARD_GAP, BOARD_PLACES, BOARD_RANKS, OPENINGS, cards_of_other_ranks
from pyramid_env.game.rules import Rules
from pyramid_env.support.errors import InputError, require_choice
from pyramid_env.support.jit import kernel


def checked_rows(rows: int) -> int:
    require_choice("rows", rows, BOARD_RANKS)
    return int(rows)


def board_deal(deal: DealLike, rows: int) -> Deal:
    """Returns the deal on a small board. It keeps its number.

    Args:
        deal: A whole deal loses the ranks that the board lacks. Its first cards then fill the rows from the apex, and
            the rest are the stock, top first. A game in progress stays as it is.
        rows: 4, 5 or 6; or 7 for the full game.

    Raises:
        InputError: For other `rows`, a deal of another small board, or a game in progress that does not fit this one.
    """
    deal, rows = Deal.of(deal), checked_rows(rows)
    if rows == ROWS:
        return deal
    if deal.progress:
        if rows_of(deal) not in (rows, ROWS):
            name = "this deal" if deal.number is None else f"deal {deal.number}"
            raise InputError(f"{name} was dealt for {rows_of(deal)} rows, not for {rows}")
        require_fit(deal.cards, deal.progress.left, rows)
        return deal
    cards = np.array(deal.cards, np.int8)
    cut_to_board(cards, rows)
    return replace(deal, cards=tuple(cards.tolist()), progress=OPENINGS[rows])


def rows_of(deal: Deal) -> int:
    """The small board that this deal is the start of; 7 for any other deal or game in progress."""
    return (deal.progress and deal.progress.opening_rows(deal.cards)) or ROWS


def require_fit(cards: tuple[int, ...], left: int, rows: int) -> None:
    """Refuse a game in progress that cannot be one of this board. `left` has a bit for each place with a card."""
    hint = "To play it as it stands, ask for 7 rows"
    if left & PYRAMID & ~int(BOARD_PLACES[rows]):
        raise InputError(f"this game in progress has more than {rows} rows. {hint}")
    if others := cards_of_other_ranks(cards, left, rows):
        ranks = " ".join(BOARD_RANKS[rows])
        raise InputError(f"this game in progress has {card_name(others[0])}, and {rows} rows use only {ranks}. {hint}")


def setting_text(rules: Rules, rows: int) -> str:
    """For a title: the rules, after the board if that is a small one."""
    return str(rules) if rows == ROWS else f"{rows} rows, {rules}"


@kernel
def cut_to_board(cards: np.ndarray, rows: int) -> None:
    """Lay a whole deal (int8[52]) out for a small board, in place, as `laid_out` lays out the same piles when typed."""
    own, gap, pyramid, kept = BOARD_CARDS[rows], BOARD_GAP[rows], rows * (rows + 1) // 2, 0
    for place in range(DECK):
        card = cards[place]
        cards[kept] = card
        kept += own >> card & 1
    for depth in range(1, DECK - gap + 1):  # the stock moves to the last places, its bottom card first
        cards[DECK - depth] = cards[kept - depth]
    place = pyramid
    for card in range(DECK):
        if not own >> card & 1:
            cards[place] = card
            place += 1
