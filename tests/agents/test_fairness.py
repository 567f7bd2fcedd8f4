"""No fair agent's move depends on a card that it has not seen. The games go through `evaluate`, as a user's do."""

from dataclasses import replace

import numpy as np
import pytest

from pyramid_agents import Agent
from pyramid_env.game import board_deal
from pyramid_experiments import evaluate

BUDGETS = {"search": 10_000}  # small, but with playouts
each_stock = pytest.mark.parametrize("stock", ["face-up", "face-down"])


class Peeker(Agent):
    """Reads the raw state, and lets the last card of the stock pick its move."""

    def choose(self, view, rng):
        return view.legal_actions[int(view.state["cards"][0, -1]) % len(view.legal_actions)]


def moves_before_seeing(agent, stock, deals, hidden):
    """Each game's moves, up to the one that shows any of its last `hidden` cards."""
    found = evaluate({"agent": agent}, deals, stock=stock, redeals=1, budget=BUDGETS.get(agent), fair_ceiling=False)
    games = (found.game("agent", index) for index in range(len(deals)))
    return [
        [action for move, action in enumerate(game.actions) if len(game.copy(move).unseen) >= count]
        for game, count in zip(games, hidden, strict=True)
    ]


def peeks(agent, stock, rows=7, numbers=(1, 2, 3, 4), hidden=(22, 17, 12, 7)):
    """Whether it plays otherwise, before it could know, when the last `hidden` cards of these deals are shuffled."""
    rng = np.random.default_rng(0)
    deals = [board_deal(number, rows) for number in numbers]
    shuffled = [
        replace(deal, cards=(*deal.cards[:-count], *rng.permutation(deal.cards[-count:]).tolist()))
        for deal, count in zip(deals, hidden, strict=True)
    ]
    before, after = (moves_before_seeing(agent, stock, each, hidden) for each in (deals, shuffled))
    assert all(before)
    return before != after


@each_stock
@pytest.mark.parametrize("name", ["random", "greedy", "careful", "ppo-v1", "ppo", "ppo-lookahead", "search"])
def test_a_fair_agent_does_not_peek(name, stock):
    assert not peeks(name, stock)


@each_stock
def test_the_solver_peeks(stock):
    assert peeks("solver", stock)


@each_stock
def test_on_a_small_board_the_solver_peeks_and_the_fair_solver_does_not(stock):
    deal = {"rows": 5, "numbers": [1], "hidden": [6]}
    assert peeks("solver", stock, **deal)
    assert not peeks("solver-fair", stock, **deal)


@each_stock
def test_an_agent_that_tries_to_peek_succeeds_only_if_it_is_labelled_unfair(stock):
    unfair = Peeker()
    unfair.fair = False
    assert peeks(unfair, stock)
    assert not peeks(Peeker(), stock)
