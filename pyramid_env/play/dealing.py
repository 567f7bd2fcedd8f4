"""A deal for a player who asked for none."""

import random

from pyramid_env.game import Game, Rules
from pyramid_env.solver import Limits, solve

RANDOM_DEALS = range(1, 10**7)  # short enough to pass on to a friend
_QUICK = Limits(seconds=0.5)  # a deal that takes longer to decide is passed over


def random_game(rules: Rules, winnable_only: bool) -> Game:
    while True:
        game = Game(random.choice(RANDOM_DEALS), rules)
        if not winnable_only or solve(game, "win", _QUICK).winnable:
            return game
