"""When a player can be told that a game is over, without being shown a hidden card."""

from itertools import permutations

import numpy as np

from pyramid_env.game import DRAW, View
from pyramid_env.planning import Games


def is_dead_end(view: View) -> bool:
    """Whether no card can be removed any more, in whatever order the unseen cards lie. True of a finished game.

    A move takes at most two cards, so it is enough to try every two unseen cards as the next ones.
    """
    unseen = view.unseen
    orders = ([*two, *(card for card in unseen if card not in two)] for two in permutations(unseen, 2))
    return _only_draws(view, [unseen]) and _only_draws(view, [unseen, *orders])


def _only_draws(view: View, orders: list[list[int]]) -> bool:
    games = Games.arranged(view, orders)
    while not games.over.all() and not np.delete(games.action_masks, DRAW, axis=1).any():
        games.step(np.full(len(games), DRAW))
    return bool(games.over.all())
