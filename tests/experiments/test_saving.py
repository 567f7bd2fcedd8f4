"""`save_model`: a model that was trained elsewhere becomes a folder."""

from pathlib import Path

import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.torch_layers import FlattenExtractor
from stable_baselines3.common.vec_env import VecNormalize

from pyramid_agents import CardPolicy, MoveScorerPolicy, PyramidVecEnv, load_agent, load_model, save_model
from pyramid_env import Game, InputError, Rules
from pyramid_env.planning import Games
from pyramid_experiments import evaluate, train

DOWN = Rules("face-down")


class Narrow(MaskableActorCriticPolicy):
    def __init__(self, *arguments, width=4, **options):
        super().__init__(*arguments, net_arch=[width], **options)


class Doubled(FlattenExtractor):
    def forward(self, observations):
        return 2 * observations


def model_of(policy, env=None, **policy_kwargs):
    env = env or PyramidVecEnv(2, stock="face-down")
    return MaskablePPO(policy, env, n_steps=2, batch_size=4, gamma=1, seed=0, policy_kwargs=policy_kwargs)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("policy", "shape"),
    [
        (CardPolicy, {"stock": "face-down", "net_arch": [8], "rounds": 1}),
        (MoveScorerPolicy, {"stock": "face-down", "net_arch": [8], "features": ["timing"]}),
        ("MlpPolicy", {}),
        ("MlpPolicy", {"net_arch": {"pi": [8], "vf": [4, 4]}, "activation_fn": torch.nn.ReLU}),
        (Narrow, {"width": 6}),
    ],
)
def test_the_folder_judges_as_the_model_did_and_a_run_starts_from_it(policy, shape):
    model, own = model_of(policy, **shape), {"policy": Narrow} if policy is Narrow else {}
    folder = save_model(model, "saved")
    views = Games(Game(deal, DOWN, ["draw"]) for deal in range(20)).views()
    before, after = (load_agent(each, **own).advise_batch(views) for each in (model, folder))
    assert after.probabilities == pytest.approx(before.probabilities, abs=1e-4)
    assert after.win_estimates == pytest.approx(before.win_estimates, abs=1e-4)
    small = {"num_envs": 2, "n_steps": 2, "batch_size": 4, "steps": 4, "validation_deals": 1, "threads": 1}
    run = train(start_from=folder, stock="face-down", learning_rate=1e-30, **small, **own)
    assert load_agent(run).advise_batch(views).probabilities == pytest.approx(before.probabilities, abs=1e-4)


def test_commands_take_it_with_the_rules_and_board_of_its_env(pyramid):
    save_model(model_of("MlpPolicy", PyramidVecEnv(2, rows=4, redeals=0, mix=["face-down-0", "face-up-0"])), "saved")
    (record,) = pyramid("evaluate saved --deals 3 --json").records
    assert (record["stock"], record["redeals"], record["rows"]) == ("face-up", 0, 4)
    assert pyramid("advise --deal 1 --agent saved --stock face-down --redeals 0").status == 0
    assert pyramid("report saved --deals 3").status == 0 and "No learning curve" in Path("report.html").read_text()
    assert load_model("saved").gamma == 1


def test_a_bare_policy_says_what_is_assumed():
    policy = model_of(CardPolicy, stock="face-down", rounds=1).policy
    with pytest.warns(UserWarning, match="saved with rules=.*face-down.* and observe='memory'"):
        assert evaluate(save_model(policy, "assumed"), 1).rules == DOWN
    with pytest.warns(UserWarning, match="made with stock='face-down'"):
        save_model(policy, "told", rules=[Rules(), DOWN], observe="memory")
    assert load_agent("told").trained_for == (Rules(), DOWN)
    with pytest.raises(InputError, match="Pass its policy_kwargs"):
        save_model(model_of(Narrow, width=6).policy, "own", rules=DOWN, observe="memory")


def test_an_own_class_is_stored_by_name_alone():
    save_model(model_of(Narrow), "saved")
    for opening in (lambda: load_agent("saved"), lambda: train("tiny.toml", start_from="saved")):
        with pytest.raises(InputError, match="--policy"):
            opening()


def test_what_would_not_come_back_the_same_is_refused_and_nothing_is_overwritten():
    broken = model_of("MlpPolicy")
    broken.policy.value_net.bias.data[:] = np.nan
    for model, cause in (
        (model_of("MlpPolicy", features_extractor_class=Doubled), "features extractor"),
        (model_of(MoveScorerPolicy, stock="face-down", activation_fn=torch.nn.Tanh), "would not keep"),
        (model_of("MlpPolicy", activation_fn=torch.nn.Softplus), "activation = 'Softplus'"),
        (model_of(Narrow, activation_fn=torch.nn.ReLU), "plain data"),
        (model_of("MlpPolicy", VecNormalize(PyramidVecEnv(2))), "VecNormalize"),
        (broken, "not finite"),
        (torch.nn.Linear(898, 46), "takes a MaskablePPO"),
    ):
        with pytest.raises(InputError, match=cause):
            save_model(model, "saved")
    assert not Path("saved").exists()
    for taken in (".", "tiny.toml"):
        with pytest.raises(InputError, match="not an empty folder"):
            save_model(model_of("MlpPolicy"), taken)
    with pytest.raises(InputError, match="cannot write"):
        save_model(model_of("MlpPolicy"), "tiny.toml/saved")
