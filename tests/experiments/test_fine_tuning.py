"""`start_from`: what a run takes over from its source."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest
import tomli_w

from pyramid_agents.storage.shipped import stored_weights
from pyramid_agents.storage.weights import Weights
from pyramid_env import InputError, Rules
from pyramid_experiments import resume, train
from pyramid_experiments.runs.config import load_config, resolve_config
from pyramid_experiments.sweeps.plan import Plan

BRIEF = "--steps 8 --set num_envs=4 --set n_steps=2 --set batch_size=8 --set validation_deals=1 --threads 1 --out run"


def test_ppo_is_the_card_network_with_its_shape_and_a_gentle_rate(pyramid):
    answer = pyramid(f"train --set start_from=ppo {BRIEF}")
    assert answer.status == 0 and "ppo-v1" not in answer.err
    shipped, tuned = stored_weights("ppo"), Weights.load("run/last.json")
    assert tuned.spec.shape == shipped.spec.shape and tuned.settings["learning_rate"] == 2e-5
    assert 0 < max(np.abs(tensor - shipped.tensors[name]).max() for name, tensor in tuned.tensors.items()) < 1e-4


def test_the_rules_are_those_of_the_source_unless_they_are_given():
    assert load_config(start_from="face-down-0").rules == Rules("face-down", 0)
    assert load_config(start_from="face-down-0", redeals=2).rules == Rules("face-down", 2)
    assert load_config(start_from="ppo", stock="face-down").rules == Rules("face-down", 1)
    run = train("tiny.toml", start_from="ppo-v1", hidden=(128, 64), stock="face-down", steps=1, learning_rate=1e-30)
    shipped = stored_weights("ppo-v1", Rules("face-down")).tensors
    assert all(np.allclose(tensor, shipped[name]) for name, tensor in Weights.load(run.path).tensors.items())


def test_ppo_is_never_the_scorer_but_in_a_stored_run_that_meant_it(pyramid):
    assert 'set policy = "cards"' in pyramid(f"train --set start_from=ppo --policy scorer {BRIEF}").err
    Path("old").mkdir()
    stored = load_config("tiny.toml", hidden=(128, 64), steps=1).stored | {"start_from": "ppo"}
    Path("old/config.toml").write_text(tomli_w.dumps(stored))
    assert Weights.load(resume("old").path).spec.policy == "scorer"


def test_what_is_set_wins_and_another_source_brings_its_own():
    Path("c.toml").write_text('start_from = "ppo"\ncard_coef = 1\nlearning_rate = 0.5')
    assert (load_config("c.toml").learning_rate, load_config("c.toml").batch_size) == (0.5, 256)
    other = resolve_config({"start_from": "ppo"}, {"start_from": "face-up-1"})
    assert (other.policy, other.hidden, other.learning_rate, other.batch_size) == ("scorer", (128, 64), 2e-4, 1024)


def test_one_refusal_names_all_that_differs():
    with pytest.raises(InputError, match=r"hidden = \[192, 96\] and policy_kwargs.rounds = 12, or leave"):
        train("tiny.toml", start_from="ppo", policy_kwargs={"rounds": 2})
    for source in ("runs/none", "a\nb\0"):
        with pytest.raises(InputError, match=r"^start_from: [^\n]*It takes a run folder"):
            train(start_from=source, card_coef=1)
    assert not Path("runs").exists()


def test_a_run_resumes_without_its_source():
    source = train("tiny.toml", policy="mlp", observe="table", steps=1)
    run = train(start_from=source, num_envs=2, n_steps=2, batch_size=4, steps=4, validation_deals=1)
    assert Weights.load(run.path).spec == Weights.load(source.path).spec
    shutil.rmtree(source.path)
    assert resume(run, steps=8).steps == 8


def test_a_sweeps_variant_takes_over_as_train_does():
    Path("s.toml").write_text('steps = 9\n[sweep.variants]\nanew = {}\ntuned = { start_from = "ppo" }')
    plan = Plan.load("s.toml", {}, {"seeds": 1})
    plan.save(Path())
    for runs in (plan.runs(), Plan.stored(Path(), {}).runs()):
        assert runs["anew-seed-0"].learning_rate == 3e-3
        assert runs["tuned-seed-0"] == load_config(start_from="ppo", steps=9, threads=1)


def test_it_is_said_when_the_best_weights_are_the_first(pyramid):
    harmful = "--set start_from=face-up-2 --set hidden=[128,64] --set learning_rate=0.3 --set validation_deals=40"
    assert "are its first" in pyramid(f"train tiny.toml {harmful} --out run").out
    assert "are its first" in pyramid("train --resume run --json").err
    assert "give run/last.json as the AGENT" in pyramid("evaluate run --deals 2").out.replace(os.sep, "/")
    assert "are its first" in pyramid("evaluate run/best.json --deals 2 --json").err
    assert "run/last.json  " in (latest := pyramid("evaluate run/last.json --deals 2").out) and "first" not in latest
    assert "are its first" not in pyramid("train tiny.toml --set learning_rate=1e-30 --out level").out
