"""Algorithms that know no masks, or that scale the observations, work with the default settings."""

import gymnasium
import numpy as np
import pytest
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import EvalCallback
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env import VecNormalize

from envs.helpers import IDS, make
from pyramid_agents import PyramidVecEnv, load_model
from pyramid_agents.networks import KINDS
from pyramid_agents.sb3.training_env import DecisionVecEnv
from pyramid_env.game import ACTIONS, DRAW

pytestmark = pytest.mark.filterwarnings("ignore:Most actions are illegal", "ignore:.*Monitor", "ignore:.*same type")
NEVER_LEGAL = 44  # the King of a stock that lies face down
SMALL = {"n_steps": 8, "batch_size": 8, "n_epochs": 1, "seed": 0, "device": "cpu", "policy_kwargs": {"net_arch": []}}
ENVS = {
    "single": lambda **options: Monitor(make(**options)),
    "batched": lambda **options: PyramidVecEnv(2, **options),
    "decisions": lambda **options: DecisionVecEnv(2, **options),
}


@pytest.mark.parametrize(("illegal", "length"), [("ignore", 500), ("terminate", 1)])
@pytest.mark.parametrize("kind", ENVS)
def test_sb3s_evaluations_return_for_a_policy_that_ignores_the_mask(kind, illegal, length, tmp_path):
    env, held_out = (ENVS[kind](stock="face-down", illegal=illegal) for _ in range(2))
    model = PPO("MlpPolicy", env, **SMALL)
    model.policy.action_net.bias.data[NEVER_LEGAL] = 100
    assert evaluate_policy(model, held_out, 2, return_episode_rewards=True) == ([0, 0], [length, length])
    model.learn(8, EvalCallback(held_out, n_eval_episodes=1, eval_freq=8, log_path=tmp_path, verbose=0))
    with np.load(tmp_path / "evaluations.npz") as log:
        assert (log["ep_lengths"].tolist(), log["successes"].tolist()) == ([[length]], [[False]])


def test_only_illegal_actions_in_a_row_truncate():
    env = make(IDS[1])
    assert env.spec.max_episode_steps is None
    env.reset(seed=0)
    assert not any(env.step(action)[3] for action in [NEVER_LEGAL] * 499 + [DRAW] + [NEVER_LEGAL] * 499)
    _, reward, terminated, truncated, info = env.step(NEVER_LEGAL)
    assert (reward, terminated, truncated, info["is_success"]) == (0, False, True, False)
    assert np.array_equal(info["action_mask"], env.unwrapped.game.action_mask)
    env.reset()
    assert not env.step(NEVER_LEGAL)[3]


@pytest.mark.parametrize("reward", ["win", "cards", "score"])
@pytest.mark.parametrize("action", [NEVER_LEGAL, -1, ACTIONS])
def test_an_illegal_action_can_lose_the_game(reward, action):
    env = make(IDS[1], illegal="terminate", reward=reward)
    env.reset(seed=0)
    before, _, terminated, *_ = env.step(DRAW)
    assert not terminated
    for played in (action, DRAW):
        observation, *outcome, info = env.step(played)
        assert outcome == [0, True, False] and info["illegal"] and not info["is_success"]
        assert np.array_equal(observation, before) and info["action_mask"].all() and env.unwrapped.action_masks().all()
    assert env.unwrapped.game.moves == ["draw"]
    assert not env.reset()[1]["action_mask"].all()


def test_a_masked_softmax_plays_through_the_ends_of_games():
    envs, endings = gymnasium.make_vec(IDS[0], 4, rows=4, illegal="raise"), 0
    _, info = envs.reset(seed=0)
    torch.manual_seed(0)
    for _ in range(80):
        logits = torch.zeros(4, ACTIONS).masked_fill(torch.from_numpy(info["action_mask"] == 0), -torch.inf)
        _, _, terminated, _, info = envs.step(torch.distributions.Categorical(logits=logits).sample().numpy())
        assert np.array_equal(info["action_mask"].all(axis=1), terminated)
        endings += terminated.sum()
    assert endings


@pytest.mark.parametrize("env", [lambda: PyramidVecEnv(2), lambda: PPO("MlpPolicy", make(), **SMALL).env])
def test_normalised_observations_are_not_cut_to_whole_numbers(env):
    assert (PPO("MlpPolicy", VecNormalize(env()), **SMALL).learn(8).rollout_buffer.observations % 1).any()


def test_our_own_training_keeps_the_fast_type():
    assert {kind.env(1).reset().dtype for kind in KINDS.values()} == {np.dtype(np.int8)}


def test_a_loaded_model_takes_a_default_env():
    model, env = load_model("ppo-v1"), PyramidVecEnv(512)
    model.set_env(env)
    assert model.env is env


def test_a_zip_that_was_saved_with_int8_loads_in_both_documented_ways(tmp_path):
    PPO("MlpPolicy", make(dtype="int8"), **SMALL).save(path := tmp_path / "model.zip")
    new_space = {"observation_space": make().observation_space}
    for model in (PPO.load(path, make(dtype="int8")), PPO.load(path, make(), custom_objects=new_space)):
        assert model.learn(8).num_timesteps == 8
