"""Mistake or bad luck."""

from functools import cache

import numpy as np

from pyramid_env import Game, Rules
from pyramid_env.solver import last_winnable
from pyramid_env.solver.blame import FairSearch, blame
from pyramid_experiments.evaluation.blunders import find_blunder


@cache
def losses():
    """Games that were lost by taking the first legal move: each, the position before its losing move, and that move."""
    found = []
    for number in range(1, 25):
        game = Game(number, Rules("face-down", 2 - number % 2))
        while not game.over:
            game.play(game.legal_actions[0])
        if not game.won and (moves := last_winnable(game)) is not None:
            found.append((game, game.copy(moves), game.actions[moves]))
    return found


def test_the_better_line_wins_and_a_known_stock_leaves_no_excuse():
    kinds = set()
    for game, before, action in losses():
        found, blunder = blame(before, action), find_blunder(game)
        assert Game(game.deal, game.rules, [*before.actions, *found.win]).won
        assert (blunder.mistake, blunder.better) == (found.mistake, before.move_name(found.win[0]))
        assert found.mistake == (before.stock_known or found.preferred is not None)
        assert found.shares is None or found.shares[0] > found.shares[1]
        kinds.add((before.stock_known, found.mistake))
    assert kinds == {(True, True), (False, True), (False, False)}


def test_the_order_of_the_unseen_cards_changes_no_verdict():
    for _, before, action in losses()[:5]:
        ours, other = blame(before, action), blame(before.view().sample(np.random.default_rng(1)), action)
        assert (ours.mistake, ours.preferred, ours.shares) == (other.mistake, other.preferred, other.shares)


def test_with_a_known_stock_fair_search_is_exact():
    _, before, action = next(loss for loss in losses() if loss[1].stock_known)
    search, better = FairSearch(before.view()), blame(before, action).win[0]
    assert (search.share(better), search.share(action)) == (1, 0)
    assert search.prefers(better, action) and not search.prefers(action, better)
