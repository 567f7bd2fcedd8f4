"""Several rules: a mix and `winnable_only` on the plain env, and trying a run under other rules."""

from pathlib import Path

import numpy as np
import pytest
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy

from pyramid_agents import PyramidVecEnv, load_agent, load_model
from pyramid_env import InputError, Rules
from pyramid_env.planning import Games
from pyramid_experiments import evaluate, resume, train
from pyramid_experiments.runs.run_folder import RunFolder
from pyramid_experiments.training.learner import Learner

MIX = ["face-up-2", "face-down-0"]


class Own(MaskableActorCriticPolicy):
    pass


def dealt(env):
    env.seed(0)
    env.reset()
    return Games(env.env_method("game"))


@pytest.mark.parametrize(
    "setting", [{"mix": ["face-up-2", "face-down-0-all"]}, {"stock": "face-down", "redeals": 0, "win": "all"}]
)
def test_winnable_only_refuses_rules_that_hardly_any_deal_can_be_won_under(setting):
    with pytest.raises(InputError, match=r"too few deals \(face-down, no redeal, all 52 cards\)"):
        PyramidVecEnv(2, winnable_only=True, **setting)


def test_each_deal_is_winnable_under_its_own_rules_and_the_mix_keeps_its_shares():
    env = PyramidVecEnv(120, mix=MIX, winnable_only=True)
    games = dealt(env)
    assert games.solve().winnable.all() and dealt(env).keys() == games.keys()
    assert np.mean([game.rules == Rules("face-down", 0) for game in games]) == pytest.approx(0.5, abs=0.15)
    with pytest.raises(InputError, match="each of mix must be one of"):
        PyramidVecEnv(2, mix=["face-up"])


@pytest.mark.parametrize("policy", ["mlp", Own])
def test_a_run_trains_on_them_and_plays_each_setting(policy):
    run = train("tiny.toml", policy=policy, hidden=[64, 32], mix=MIX, winnable_only=True, steps=128, rows=4)
    assert "share_of_winnable/face-down-0" in resume(run, steps=256).history[-1]
    games = dealt(Learner(RunFolder(run.path).read_config().changed({"policy": "mlp", "mix": MIX})).env)
    assert {game.rules.key for game in games} == set(MIX)
    assert dealt(load_model(run).env).solve().winnable.all()
    assert evaluate(load_agent(run), 2, stock="face-down", redeals=0).rules == Rules("face-down", 0)
    with pytest.raises(InputError, match="not for face-up, no redeal"):
        evaluate(run, 2, redeals=0)


def test_the_card_network_trains_on_a_mix_that_allows_more_moves_than_its_own_rules():
    mix = ["face-down-1", "face-up-2-all-overlap"]
    run = train("tiny.toml", policy="cards", stock="face-down", mix=mix, num_envs=64, steps=1, validation_deals=1)
    assert load_model(run, n_steps=2).learn(1).num_timesteps


@pytest.mark.parametrize("policy", ["scorer", "cards", "mlp"])
def test_a_run_is_tried_under_other_rules_only_when_asked_and_is_labelled(pyramid, policy):
    train("tiny.toml", "run", policy=policy, steps=1, validation_deals=1)
    command = "evaluate run greedy --deals 3 --stock face-down"
    assert "pass --other-rules" in pyramid(command).err
    records = pyramid(f"{command} --other-rules --json").records
    assert [(record["stock"], record["other_rules"]) for record in records] == [
        ("face-down", True),
        ("face-down", False),
    ]
    found = evaluate({"stored": "run", "model": load_model("run")}, 3, stock="face-down", other_rules=True)
    assert found["stored"].games == found["model"].games
    assert "stored (trained for other rules)" in str(found) and "model was trained for face-up, 2 redeals" in str(found)
    assert "other rules" not in str(evaluate("run", 3, other_rules=True))


def test_a_report_labels_a_group_under_other_rules(pyramid):
    for seed in range(2):
        train("tiny.toml", f"run-{seed}", steps=1, validation_deals=1, seed=seed)
    assert pyramid("report run-0 run-1 --deals 3 --redeals 1 --other-rules").status == 0
    assert "run-0 (trained for other rules)" in Path("report.html").read_text(encoding="utf-8")
    assert "(mean of 2, trained for other rules)" in evaluate(["run-0", "run-1"], 1, redeals=1, other_rules=True).label(
        "run-*"
    )
