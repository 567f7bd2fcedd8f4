"""A hint is the adviser's move. The dead end is told as soon as a player can know it, and no sooner."""

from itertools import permutations

import pytest

from play.driver import Greedy, greedy_game
from pyramid_env import Game, Rules
from pyramid_env.game import ALL_RULES, DRAW
from pyramid_env.play.analysis.dead_end import is_dead_end
from pyramid_env.render.text import symbol_text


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


def test_whoever_follows_the_hints_plays_the_advisers_game(solo):
    for number in (3, 4):
        table, expected = solo(number, "face-down", adviser=Patient), Game(number, Rules("face-down"))
        while not table.screen.ended:
            table.press("Hint")
            action = Patient().choose(expected.view(), None)
            assert table.message == f"Hint: {symbol_text(expected.move_name(action))}"
            table.click(*sorted(table.cards.marks.glows))
            expected.play(action)
        assert table.game.actions == expected.actions


class Patient(Greedy):
    """In the first pass it draws, whatever it could remove."""

    def choose(self, view, rng):
        return view.legal_actions[-1 if view.current_pass == 1 else 0]
