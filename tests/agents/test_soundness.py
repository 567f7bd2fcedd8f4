"""No edit of a state reaches compiled code unchecked. The tests run with Numba's bounds check, so a miss would show."""

import os
from contextlib import suppress

import gymnasium
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyramid_agents import load_agent
from pyramid_env import Game, InputError, Rules, View
from pyramid_env.envs import observe
from pyramid_env.game import Views
from pyramid_env.solver import Limits, solve, winning_actions
from pyramid_env.support.jit import kernel

AGENTS = ["random", "greedy", "careful", "ppo-v1", "ppo", "ppo-lookahead", "solver"]
FIELDS = ["left", "legal", "gap", "seen", "moves", "cards", "rules", "won", "redeals_left"]
edits = st.tuples(st.sampled_from(FIELDS), st.integers(0, 63), st.integers(-128, 127))


@pytest.fixture(scope="module")
def agents():
    return [load_agent(name) for name in AGENTS]


def edit(states, field, place, value):
    if field == "cards":
        states["cards"][0, place % 52] = value
    elif field in ("left", "legal"):
        states[field] ^= np.int64(1) << place
    else:
        states[field] = value


@kernel
def _past_the_end(numbers):
    return numbers[len(numbers)]


@pytest.mark.skipif(os.environ["NUMBA_BOUNDSCHECK"] != "1", reason="the bounds check was switched off")
def test_the_bounds_check_is_on():
    with pytest.raises(IndexError):
        _past_the_end(np.zeros(3))


@settings(derandomize=True, database=None, max_examples=150, deadline=None)
@given(st.integers(0, 30), st.lists(edits, min_size=1, max_size=3))
def test_an_edited_view_is_answered_or_refused(agents, moves, changes):
    game = Game(2)
    for _ in range(moves):
        game.play(game.legal_actions[0])
    view, rng = game.view(fair=False), np.random.default_rng(0)
    for change in changes:
        edit(view.state, *change)
    uses = [
        *(lambda agent=agent: agent.advise(view, rng) for agent in agents),
        *(lambda agent=agent: agent.choose_batch(Views(view.state), [rng]) for agent in agents),
        *(lambda: observe(view), lambda: solve(view, "score", Limits(500)), lambda: winning_actions(view, Limits(500))),
        *(lambda: view.in_play, view.score, lambda: [view.move_name(action) for action in view.legal_actions]),
    ]
    for use in uses:
        with suppress(InputError):
            use()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (("cards", 3, 99), "out of range"),
        (("gap", 0, 3), "out of range"),
        (("left", 0, 0), "gone from under"),
        (("cards", 0, 51), "more than four|pair off"),
        (("legal", 45, 0), "legal actions"),
    ],
)
def test_the_refusal_names_the_fault(agents, change, cause):
    view = Game(2).view()
    edit(view.state, *change)
    for agent in agents:
        with pytest.raises(InputError, match=cause):
            agent.advise(view, np.random.default_rng(0))


@pytest.mark.parametrize("state", [np.zeros(1), Game(1).state[:0], Game(1).state[0], None], ids=range(4))
def test_a_state_of_another_form_is_refused(state):
    with pytest.raises(InputError, match="state"):
        observe(View(state))


@pytest.mark.parametrize("deal", [1, 2])
def test_a_finished_game_gets_no_advice(agents, deal):
    game = Game(deal, Rules(), solve(Game(deal)).actions)
    while not game.over:
        game.play(game.legal_actions[0])
    for agent in agents:
        for ask in (agent.choose, agent.advise):
            with pytest.raises(InputError, match="is over"):
                ask(game.view(agent.fair), np.random.default_rng(0))


def test_an_edited_line_of_play_is_refused():
    game = Game(1, moves=["draw"])
    game.actions.append(10**9)
    with pytest.raises(InputError, match="no legal line"):
        _ = game.moves


@pytest.mark.filterwarnings("ignore")
@settings(derandomize=True, database=None, max_examples=150, deadline=None)
@given(st.lists(edits, min_size=1, max_size=3))
def test_an_edited_batch_is_stepped_or_refused(changes):
    envs = gymnasium.make_vec("Pyramid-v0", 2)
    envs.reset(seed=0)
    for change in changes:
        edit(envs.states, *change)
    with suppress(InputError):
        for _ in range(5):
            envs.step(envs.action_masks().argmax(axis=1))


@pytest.mark.parametrize("name", ["ppo-lookahead", "search"])
def test_a_forced_move_is_not_chosen_from_an_unsound_state(name):
    view = Game(1).view()
    assert any(view.move_name(action).startswith("K") for action in view.legal_actions)
    view.state["cards"][0, 0] = 99
    with pytest.raises(InputError, match="out of range"):
        load_agent(name).choose(view, np.random.default_rng(0))
