"""The policy and the VecEnv, as a user of Stable-Baselines3 meets them."""

import gymnasium
import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.utils import get_action_masks

from pyramid_agents import ModelAgent, PyramidVecEnv, load_agent, load_model
from pyramid_agents.choices import candidate_masks
from pyramid_agents.networks.scorer.cache import FeatureCache
from pyramid_agents.networks.scorer.decode import decode
from pyramid_agents.networks.scorer.features import describe
from pyramid_agents.sb3.model import tensors_of
from pyramid_agents.sb3.training_env import DecisionVecEnv
from pyramid_env import Game, Rules
from pyramid_env.envs import observe
from pyramid_env.game import ALL_RULES, Views
from pyramid_experiments import evaluate


def random_actions(env, rng):
    masks = get_action_masks(env)
    return (rng.random(masks.shape) * masks).argmax(axis=1)


def sampled_views(rules, fair=True):
    env, rng, states = PyramidVecEnv(8, stock=rules.stock, redeals=rules.redeals), np.random.default_rng(0), []
    env.seed(0)
    env.reset()
    for _ in range(90):
        env.step(random_actions(env, rng))
        states.append(env.games.states.copy())
    return Views.of(np.concatenate(states), fair)


@pytest.mark.parametrize("mode", ["memory", "all"])
@pytest.mark.parametrize("rules", ALL_RULES, ids=str)
def test_training_and_play_deduce_the_same_features(rules, mode):
    views, groups = sampled_views(rules, mode == "memory"), ["deadlock", "timing"]
    from_views, from_observations = (
        describe(views.states, groups),
        describe(decode(observe(views, mode), rules), groups),
    )
    np.testing.assert_array_equal(from_views.actions, from_observations.actions)
    np.testing.assert_allclose(from_views.rows, from_observations.rows, atol=1e-5)


@pytest.mark.parametrize("name", ["ppo-v1", "ppo"])
@pytest.mark.parametrize("rules", [Rules("face-up"), Rules("face-down")], ids=str)
def test_the_loaded_model_judges_as_the_agent_does(rules, name):
    model, agent = load_model(name, rules), load_agent(name, rules)
    assert type(model) is MaskablePPO
    model.env.set_attr("end_at_deadlock", name == "ppo-v1")  # as its last training had it
    for view in list(sampled_views(rules))[::29]:
        ours, theirs = agent.advise(view, None), ModelAgent(model).advise(view, None)
        np.testing.assert_allclose(ours.probabilities, theirs.probabilities, atol=1e-3)
        assert ours.win_estimate == pytest.approx(theirs.win_estimate, abs=1e-3)


@pytest.mark.parametrize("name", ["ppo-v1", "ppo"])
def test_the_loaded_model_plays_the_plain_env_and_survives_sb3s_own_save(tmp_path, name):
    env = gymnasium.make("pyramid_env:Pyramid-v0", illegal="raise")
    load_model(name, env=env).save(tmp_path / "model")
    model = MaskablePPO.load(tmp_path / "model", device="cpu")
    (observation, info), over = env.reset(options={"deal": 3}), False
    while not over:
        action, _ = model.predict(observation, action_masks=info["action_mask"], deterministic=True)
        observation, _, over, _, info = env.step(action)
    assert env.unwrapped.game.actions == evaluate(name, [3]).game(name, 0).actions


@pytest.mark.parametrize("env", [lambda: gymnasium.make("pyramid_env:Pyramid-v0"), lambda: PyramidVecEnv(4)])
@pytest.mark.parametrize("name", ["ppo-v1", "ppo"])
def test_every_layer_of_a_loaded_model_goes_on_learning(env, name):
    model = load_model(name, env=env(), n_steps=16, batch_size=16, seed=0)
    before = tensors_of(model)
    model.learn(32)
    assert all(np.isfinite(after).all() and (after != before[name]).any() for name, after in tensors_of(model).items())


def test_a_users_own_model_learns_and_is_evaluated():
    torch.set_num_threads(1)
    env = PyramidVecEnv(64, reward="cards", observe="table")
    model = MaskablePPO("MlpPolicy", env, n_steps=32, batch_size=256, n_epochs=4, learning_rate=2e-3, gamma=0.9, seed=0)
    model.learn(30_000)
    found = evaluate(["random", model], 300, jobs=1)
    assert found.difference("model", "random").low > 0


def test_a_model_that_was_shown_everything_is_not_called_fair():
    for env in (gymnasium.make("pyramid_env:Pyramid-v0", observe="all"), PyramidVecEnv(2, observe="all")):
        assert not load_agent(MaskablePPO("MlpPolicy", env, device="cpu")).fair


def test_the_vec_env_never_reuses_an_array_and_masks_the_new_game():
    env, rng, kept, ended = PyramidVecEnv(4, reward="score"), np.random.default_rng(0), [], 0
    env.seed(1)
    env.reset()
    for _ in range(150):
        observations, _, dones, infos = env.step(random_actions(env, rng))
        masks = env.action_masks()
        kept += [(observations, observations.copy()), (masks, masks.copy())]
        assert masks.any(axis=1).all()
        for game in np.flatnonzero(dones):
            ended += 1
            assert infos[game]["episode"]["r"] == infos[game]["score"]
            assert not np.array_equal(infos[game]["terminal_observation"], observations[game])
    assert ended and all(np.array_equal(*pair) for pair in kept)


def test_neighbouring_seeds_share_no_deals():
    def deals(seed):
        env = PyramidVecEnv(16)
        env.seed(seed)
        return {observation.tobytes() for observation in env.reset()}

    assert deals(0) == deals(0)
    assert not deals(0) & deals(1)


def test_training_steps_are_real_choices():
    env, rng = DecisionVecEnv(16), np.random.default_rng(0)
    env.seed(0)
    env.reset()
    for _ in range(60):
        assert (candidate_masks(env.games.states).sum(axis=1) > 1).all()
        _, rewards, dones, infos = env.step(random_actions(env, rng))
        assert rewards.tolist() == [done and info["is_success"] for done, info in zip(dones, infos, strict=True)]


@pytest.mark.parametrize("threads", [1, 2])
def test_remembered_features_equal_fresh_ones(monkeypatch, threads):
    monkeypatch.setattr(torch, "get_num_threads", lambda: threads)
    memory, states = FeatureCache(["timing"]), sampled_views(Rules()).states
    memory.remember(states[:400])
    memory.remember(states[400:])
    for asked in (states[np.random.default_rng(0).permutation(len(states))[:99]], Game(1).state):
        for recalled, fresh in zip(memory.recall(asked), memory.describe(asked), strict=True):
            np.testing.assert_array_equal(recalled, fresh)
