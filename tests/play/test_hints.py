"""A hint claims what was shown. The dead end is told as soon as a player can know it, and no sooner."""

from itertools import permutations
from unittest.mock import Mock

import pytest

from play.driver import Drawer, greedy_game
from pyramid_env import Game
from pyramid_env.game import ALL_RULES, DRAW
from pyramid_env.play.agents import AgentRunner
from pyramid_env.play.analysis import hints
from pyramid_env.play.analysis.hints import hint_from, hint_text, is_dead_end
from pyramid_env.render.text import percent
from solver.test_fair import ANSWERS, view_of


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


def test_a_draw_is_called_clearly_better_only_for_a_real_lead_and_with_both_figures():
    met = set()
    for answer in (answer for answer in ANSWERS if answer["unseen"] <= 7 and "draw" in answer["chances"]):
        view = view_of(answer)
        removals = {view.action_of(move): chance for move, chance in answer["chances"].items()}
        draw, hint = removals.pop(DRAW), hint_from(Game.at(view.state), AgentRunner(Drawer))
        if removals and not (hint.draw_evidence and hint.draw_evidence.stocks):
            lead, said = draw - max(removals.values()), hint_text(view, hint, str)
            figures = f"exactly {percent(draw)} against {percent(removals[hint.action])}"
            assert ("clearly better" in said) == (figures in said) == (lead > 0.05)
            met.add(lead > 0.05)
    assert met == {True, False}


def test_a_hint_solves_its_position_once(monkeypatch):
    monkeypatch.setattr(hints, "solve_fair", solver := Mock(wraps=hints.solve_fair))
    game = Game.at(view_of(ANSWERS[0]).state)
    hint_from(game, AgentRunner(Drawer))
    assert (len(game.legal_actions), solver.call_count) == (5, 1)
