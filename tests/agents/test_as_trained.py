"""A model is judged as it was trained, or refused."""

import gymnasium
import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecNormalize

from pyramid_agents import CardPolicy, ModelAgent, MoveScorerPolicy, PyramidVecEnv, load_agent, load_model
from pyramid_agents.networks import KINDS
from pyramid_agents.networks.base import PPO_DEFAULTS
from pyramid_agents.sb3.model import tensors_of
from pyramid_env import Game, InputError, Rules
from pyramid_env.envs import observe
from pyramid_experiments import evaluate, train
from pyramid_experiments.runs.config import load_config

SMALL = {"n_steps": 8, "batch_size": 16, "n_epochs": 1, "seed": 0, "device": "cpu"}


def reloaded(model, folder):
    model.save(folder / "model")
    return MaskablePPO.load(folder / "model", device="cpu")


def test_a_model_is_given_its_normalised_observations(tmp_path):
    env = VecNormalize(PyramidVecEnv(4))
    model, game = MaskablePPO("MlpPolicy", env, **SMALL).learn(64), Game(1)
    assert (model.rollout_buffer.observations % 1).any()
    while not game.over:
        game.play(model.predict(env.normalize_obs(observe(game)), action_masks=game.action_mask, deterministic=True)[0])
    count = env.obs_rms.count
    assert evaluate(model, 1).game("model", 0).actions == game.actions
    assert env.obs_rms.count == count
    with pytest.raises(InputError, match="normalizer="):
        evaluate(reloaded(model, tmp_path), 1)
    agent = ModelAgent(reloaded(model, tmp_path), "memory", rules=Rules(), normalizer=env)
    assert evaluate(agent, 1).game("model", 0).actions == game.actions


def test_a_model_plays_the_rules_of_its_env_and_no_others():
    model = MaskablePPO("MlpPolicy", gymnasium.make("pyramid_env:PyramidFaceDown-v0", redeals=2), **SMALL)
    assert evaluate(["greedy", model], 1).rules == Rules("face-down", 2)
    for agent in (model, load_agent("ppo-v1", Rules("face-down", 2), device="auto")):
        with pytest.raises(InputError, match="trained for face-down, 2 redeals, not for face-up"):
            evaluate(agent, 1, stock="face-up")
    assert evaluate(ModelAgent(model, rules=Rules()), 1).rules == Rules()


@pytest.mark.parametrize(
    "env", [lambda: gymnasium.make("PyramidFaceDown-v0"), lambda: PyramidVecEnv(2, stock="face-down")]
)
def test_loading_takes_the_rules_from_the_env(env):
    ours, expected = tensors_of(load_model("ppo-v1", env=env())), tensors_of(load_model("ppo-v1", Rules("face-down")))
    assert all(np.array_equal(ours[name], expected[name]) for name in expected)
    assert load_model("ppo", env=env()).policy.rules.stock == "face-down"
    with pytest.raises(InputError, match="env plays face-down"):
        load_model("ppo", Rules(), env())


@pytest.mark.parametrize("name", ["ppo-v1", "ppo"])
def test_stored_weights_refuse_other_observations(name):
    with pytest.raises(InputError, match="norm_obs=False"):
        load_model(name, env=VecNormalize(PyramidVecEnv(2)))
    with pytest.raises(InputError, match="observe='memory'"):
        load_model(name, env=PyramidVecEnv(2, observe="all"))
    assert load_model(name, env=VecNormalize(PyramidVecEnv(2), norm_obs=False), **SMALL).learn(16).num_timesteps == 16


@pytest.mark.parametrize("policy", [MoveScorerPolicy, CardPolicy])
def test_our_policies_refuse_normalised_observations(policy):
    with pytest.raises(InputError, match="VecNormalize"):
        MaskablePPO(policy, VecNormalize(PyramidVecEnv(4)), **SMALL).learn(64)


def test_the_scorer_refuses_observations_of_no_game():
    policy, rng = load_model("ppo-v1").policy, np.random.default_rng(0)
    for density in (0.03, 0.1, 0.5, 1):
        with pytest.raises(InputError, match=r"invalid (game state|observation)"):
            policy.predict(rng.random((20, 898)) < density)


@pytest.mark.filterwarnings("error")
def test_a_model_without_its_env_says_what_is_assumed(tmp_path):
    model = reloaded(MaskablePPO("MlpPolicy", PyramidVecEnv(2, observe="all"), **SMALL), tmp_path)
    with pytest.warns(UserWarning, match=r'observe="memory".*rules it plays.*ModelAgent\(model, observe='):
        evaluate(model, 1)
    assert not evaluate(ModelAgent(model, "all", rules=Rules()), 1)["model"].fair


def test_the_scorer_obeys_sb3s_arguments(tmp_path):
    own = {"net_arch": [7, 5, 3], "activation_fn": torch.nn.Tanh}
    model = MaskablePPO(MoveScorerPolicy, PyramidVecEnv(2), policy_kwargs=own, **SMALL)
    model.policy.save(tmp_path / "policy")
    for policy in (model.policy, reloaded(model, tmp_path).policy, MoveScorerPolicy.load(tmp_path / "policy")):
        assert [layer.out_features for layer in policy.layers] == [7, 5, 3, 2]
        assert isinstance(policy.activation, torch.nn.Tanh)


@pytest.mark.filterwarnings("ignore")
def test_the_scorer_refuses_to_be_traced():
    with pytest.raises(InputError, match="cannot be traced"):
        torch.jit.trace(load_model("ppo-v1").policy, torch.tensor(observe(Game(1))[None]))


@pytest.mark.parametrize("name", ["ppo-v1", "ppo"])
def test_loading_takes_policy_kwargs_that_leave_the_network_alone(name):
    model = load_model(name, policy_kwargs={"optimizer_class": torch.optim.SGD})
    assert isinstance(model.policy.optimizer, torch.optim.SGD)
    with pytest.raises(InputError, match="not activation_fn"):
        load_model(name, policy_kwargs={"activation_fn": torch.nn.Tanh})


def test_a_loaded_model_has_the_settings_of_train(tmp_path):
    def settings(model):
        values = {key: getattr(model, key) for key in PPO_DEFAULTS.keys() - {"learning_rate"}}
        return values | {"clip_range": model.clip_range(1), "num_envs": model.n_envs}

    for name, policy in {"ppo-v1": "scorer", "ppo": "cards"}.items():
        assert settings(load_model(name)).items() <= load_config(policy=policy).model_dump().items()
    for policy in KINDS:
        own = {"policy": policy, "ent_coef": 0.123, "gamma": 0.9, "num_envs": 4, "n_steps": 4, "batch_size": 8}
        run = train(None, tmp_path / policy, **own, hidden=[4], steps=1, validation_deals=1)
        assert settings(load_model(run)).items() <= load_config(**own).model_dump().items()


def test_a_scorer_refuses_the_other_stock_and_a_reloaded_one_remembers_its_own(tmp_path):
    with pytest.raises(InputError, match='"stock"'):
        MaskablePPO(MoveScorerPolicy, PyramidVecEnv(2, stock="face-down"), **SMALL).learn(16)
    with pytest.warns(UserWarning, match="Assumed"):
        assert evaluate(reloaded(load_model("ppo-v1", Rules("face-down")), tmp_path), 1).rules == Rules("face-down")


def test_a_model_that_has_lost_its_wrapper_is_refused(tmp_path):
    env = gymnasium.wrappers.NormalizeObservation(gymnasium.make("Pyramid-v0"))
    with pytest.raises(InputError, match="load it with one env that has its wrappers"):
        evaluate(reloaded(MaskablePPO("MlpPolicy", env, **SMALL), tmp_path), 1)


def test_a_loaded_model_learns_at_the_rate_of_fine_tuning():
    assert load_model("ppo", env=PyramidVecEnv(2)).learning_rate == load_config(start_from="ppo").learning_rate == 2e-5
