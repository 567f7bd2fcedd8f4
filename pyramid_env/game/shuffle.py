"""The generator behind deal numbers: SplitMix64 driving a Fisher-Yates shuffle. It must never change."""

import numpy as np

from pyramid_env.game.cards import DECK
from pyramid_env.support.jit import inner, kernel

GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@inner
def splitmix(seed: int, index: int) -> np.uint64:
    """Output number `index`, counted from 1, of SplitMix64 started at `seed`."""
    z = np.uint64(seed) + np.uint64(index) * GOLDEN
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


@inner
def shuffle_from(cards: np.ndarray, first: int | np.int64, seed: int) -> None:
    """Shuffle `cards[first:]` in place."""
    for last in range(DECK - 1, first, -1):
        other = first + np.int64(splitmix(seed, DECK - last) % np.uint64(last - first + 1))
        cards[last], cards[other] = cards[other], cards[last]


@kernel
def deal_cards(cards: np.ndarray, number: int) -> None:
    """Fill `cards` (int8[52]) with the deal that has this number."""
    for card in range(DECK):
        cards[card] = card
    shuffle_from(cards, np.int64(0), number)
