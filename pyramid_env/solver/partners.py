"""Why a pair loses, where the deadlock test proves it: another card needed one of the two."""

from typing import NamedTuple

import numpy as np

from pyramid_env.game import Game, rank_of
from pyramid_env.game.board import BLOCKED, COVERED, PYRAMID_SIZE
from pyramid_env.game.cards import DECK
from pyramid_env.game.deadlock import DEALT, fewest_stranded, load_deal
from pyramid_env.game.notation import action_places
from pyramid_env.support.jit import kernel

_A_KING = DECK - 1


class Need(NamedTuple):
    """Every win pairs `card` with one of the cards `by`, in whatever order the stock lies."""

    card: int
    by: tuple[int, ...]


def need_for(before: Game, action: int) -> Need | None:
    """If this move deadlocks a winnable game: of its two cards, the one with the fewer partners that do not."""
    pair, cards, left = action_places(before.state, action), before.state["cards"][0], before.state["left"].item()

    def may_win(place: int, partner: int) -> bool:
        """As Kings, the two leave as soon as they are free and take no other card, which a pair cannot beat."""
        state = before.state.copy()
        state["cards"][0, [place, partner]] = _A_KING
        return not _deadlocked(state, np.zeros(1, DEALT))

    def need(place: int, partner: int) -> Need:
        under = BLOCKED[place] & ~(COVERED[place] * before.rules.overlap) if place < PYRAMID_SIZE else 0
        in_reach = (other for other in range(DECK) if (left & ~under) >> other & 1)
        others = (other for other in in_reach if rank_of(cards[other]) == rank_of(cards[partner]))
        return Need(int(cards[place]), tuple(sorted(int(cards[other]) for other in others if may_win(place, other))))

    if len(pair) < 2 or may_win(*pair):
        return None
    return min(need(*pair), need(*reversed(pair)), key=lambda each: len(each.by))


@kernel
def _deadlocked(states: np.ndarray, dealt: np.ndarray) -> bool:
    load_deal(dealt[0], states[0])
    return fewest_stranded(dealt[0], states[0].left) > 0
