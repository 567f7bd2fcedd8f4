"""Positions with unseen cards where the network's move is wrong, and `search` must overrule it."""

import numpy as np
import pytest

from pyramid_agents import load_agent
from pyramid_env import Game, Rules
from solver.test_fair import ANSWERS, view_of


def chances_of(answer):
    view = view_of(answer)
    return {view.action_of(move): chance for move, chance in answer["chances"].items()}


def advice_of(agent, view):
    """With several seeds, so that no pin rests on one lucky sample of stocks."""
    return [agent.advise(view, np.random.default_rng(seed)) for seed in range(3)]


@pytest.mark.parametrize(
    ("network", "index"), [("ppo", 0), ("ppo", 2), ("ppo", 15), ("ppo-v1", 0), ("ppo-v1", 12), ("ppo-v1", 18)]
)
def test_with_few_unseen_cards_it_finds_the_best_move_and_its_exact_chance(network, index):
    view, chances = view_of(ANSWERS[index]), chances_of(ANSWERS[index])
    best = max(chances.values())
    assert chances[load_agent(network, view.rules).choose(view, None)] < best
    advice = load_agent("search", view.rules, network=network).advise(view, np.random.default_rng(0))
    assert advice.exact and chances[advice.action] == best == pytest.approx(advice.win_estimate)


@pytest.mark.parametrize("budget", [300, 2000])
def test_with_too_few_nodes_to_be_exact_sampling_avoids_a_certain_loss(budget):
    view, chances = view_of(ANSWERS[0]), chances_of(ANSWERS[0])
    assert chances[load_agent("ppo", view.rules).choose(view, None)] == 0
    for advice in advice_of(load_agent("search", view.rules, budget=budget), view):
        assert not advice.exact and chances[advice.action] == 0.75


# The chances are `solve_fair`'s, with about five times the nodes that `search` has.
@pytest.mark.parametrize(
    ("deal", "moves", "networks_move", "best", "needs_playouts"),
    [
        (82, "272d2d2d1c272d2d2d1f2d2d2d132d1c2d2d2b2d2d2d01", "Ad Qh", {"draw"}, False),  # 94.2% and 96.1%
        (369, "242d2d2d2d2d081a1c2d2d1826272d2d212d2d2d2d2d", "draw", {"3h Td", "3s Td"}, True),  # 54.6, 56.4, 56.2%
    ],
    ids=["9 unseen", "10 unseen"],
)
def test_out_of_the_fair_solvers_reach_it_still_finds_the_best_move(deal, moves, networks_move, best, needs_playouts):
    view = Game(deal, Rules("face-down", 1), bytes.fromhex(moves)).view()
    agent = load_agent("search", view.rules)
    assert view.move_name(agent.network.choose(view, None)) == networks_move
    assert all(view.move_name(advice.action) in best and not advice.exact for advice in advice_of(agent, view))
    agent.playout_margin = -np.inf
    assert (view.move_name(agent.choose(view, np.random.default_rng(0))) not in best) == needs_playouts
