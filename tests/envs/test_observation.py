"""What observations say, and what nothing may give away."""

import pickle
import random

import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence

from envs.helpers import IDS, make
from model import Model, value
from pyramid_env import Deal, Game
from pyramid_env.envs import observation_fields, observe
from pyramid_env.game import ALL_RULES, Views
from pyramid_env.game.openings import opening_states

each_setting = pytest.mark.parametrize("rules", ALL_RULES, ids=lambda rules: rules.key)


def ranks(cards):
    return [[int(card is not None and value(card) == rank) for rank in range(1, 14)] for card in cards]


def one_of(size, index):
    return [int(each == index) for each in range(size)]


def expected_fields(model, mode):
    diagonals = {row.index(card): card for row in model.rows for card in model.free() if card in row}
    stock_top = model.stock[0] if model.stock and model.face_up else None
    fields = {
        "pyramid": ranks(model.pyramid),
        "in_play": ranks([*map(diagonals.get, range(7)), model.waste[-1] if model.waste else None, stock_top]),
        "redeals_left": one_of(3, model.redeals),
        "stock_size": one_of(25, len(model.stock)),
        "waste_size": one_of(25, len(model.waste)),
    }
    if mode != "table":
        hidden = set() if mode == "all" else set(model.stock) - model.shown
        stock = [None if card in hidden else card for card in model.stock]
        fields["talon"] = ranks(stock + [None] * (24 - len(stock) - len(model.waste)) + model.waste)
        counts = [sum(value(card) == rank for card in hidden) for rank in range(1, 14)]
        fields["unseen"] = [[1] * count + [0] * (4 - count) for count in counts]
    return fields


@each_setting
@pytest.mark.parametrize(("mode", "size"), [("table", 534), ("memory", 898), ("all", 898)])
def test_observations_describe_the_model(rules, mode, size):
    env, rng = make(stock=rules.stock, redeals=rules.redeals, observe=mode), random.Random(0)
    observation, _ = env.reset(seed=rules.redeals)
    game = env.unwrapped.game
    model = Model.deal(str(game.deal), rules.stock, rules.redeals)
    while True:
        assert observation.shape == (size,) and observation in env.observation_space
        fields = {name: field.tolist() for name, field in observation_fields(observation).items()}
        assert fields == expected_fields(model, mode)
        assert np.array_equal(observe(game.view(fair=mode != "all"), mode), observation)
        if game.over:
            break
        action = rng.choice(game.legal_actions)
        model = model.replay([game.move_name(action)])
        game.play(action)
        observation = env.step(action)[0]


def test_a_batch_has_the_same_fields():
    deals = [Deal.numbered(number) for number in range(3)]
    batch = observation_fields(observe(Views.of(opening_states(deals, ALL_RULES[2]))))
    for name, field in observation_fields(observe(Game(2))).items():
        assert np.array_equal(batch[name][2], field)


def with_unseen_shuffled(game, rng):
    """A deal that a fair player cannot yet tell from the game's. The model says which cards have been shown."""
    model = Model.deal(str(game.deal), game.rules.stock, game.rules.redeals).replay(game.moves)
    cards = str(game.deal).split()
    unseen = [card for card in cards[28:] if card not in model.shown]
    return Deal.of(" ".join(cards[: 52 - len(unseen)] + rng.sample(unseen, len(unseen))))


def trace(env, deal, actions):
    results = [env.reset(options={"deal": deal}), *map(env.step, actions)]
    return (*results, env.unwrapped.action_masks(), env.render())


@each_setting
def test_the_order_of_unseen_cards_changes_nothing(rules):
    rng, differing = random.Random(rules.key), 0
    options = {"stock": rules.stock, "redeals": rules.redeals, "reward": "score", "render_mode": "ansi"}
    envs = [make(observe=mode, **options) for mode in ("table", "memory")]
    game = Game(rng.randrange(1000), rules)
    while game.unseen:
        twin = Game(with_unseen_shuffled(game, rng), rules, game.actions)
        differing += twin.deal != game.deal
        assert pickle.dumps(twin.view()) == pickle.dumps(game.view())
        for env in envs:
            assert data_equivalence(trace(env, game.deal, game.actions), trace(env, twin.deal, game.actions), True)
        game.play(rng.choice(game.legal_actions))
    assert differing > 15


@pytest.mark.parametrize("env_id", IDS)
def test_all_does_reveal_the_order(env_id):
    env = make(env_id, observe="all")
    observation, _ = env.reset(seed=0)
    twin = with_unseen_shuffled(env.unwrapped.game, random.Random(0))
    assert not np.array_equal(env.reset(options={"deal": twin})[0], observation)


def test_a_view_is_a_copy():
    game = Game(1)
    before = game.state.tobytes()
    for fair in (True, False):
        game.view(fair).state["left"] = 0
    assert game.state.tobytes() == before
