"""What a player can be told without being shown a hidden card: a hint, and that the game is at a dead end."""

from itertools import permutations

import numpy as np

from pyramid_env.game import DRAW, Game, View
from pyramid_env.planning import Games
from pyramid_env.play.agents import AgentRunner
from pyramid_env.render.text import spelled


def hint_from(game: Game, adviser: AgentRunner) -> int:
    """The adviser's own move, be it a draw: whoever follows the hints plays as well as it does."""
    return adviser.advise(game).action


def hint_text(game: Game, action: int) -> str:
    return f"Hint: {spelled(game, game.move_name(action))}"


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
