"""The dead end is told as soon as a player can know it, and no sooner."""

from itertools import permutations

import pytest

from play.driver import greedy_game
from pyramid_env import Game
from pyramid_env.game import ALL_RULES, DRAW
from pyramid_env.play.deductions import is_dead_end


def only_draws(state):
    game = Game.at(state)
    while game.legal_actions == [DRAW]:
        game.play(DRAW)
    return game.over


@pytest.mark.parametrize("rules", ALL_RULES, ids=str)
def test_a_dead_end_is_one_in_every_order_of_the_unseen_cards(rules):
    answers = set()
    for game in (greedy_game(number, rules) for number in range(1, 16)):
        for view in (game.copy(moves).view() for moves in range(15, len(game.actions))):
            if (unseen := len(view.unseen)) <= 4:
                orders = list(permutations(view.unseen))
                states = view.state.repeat(len(orders))
                states["cards"][:, 52 - unseen :] = orders
                dead = all(only_draws(states[[index]]) for index in range(len(orders)))
                assert is_dead_end(view) == dead
                answers.add(dead)
    assert answers == {True, False}
