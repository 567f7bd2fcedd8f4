"""The data set in minari-1/ was written by commit 789f7b2, and must open in every later release. Never rewrite it."""

import runpy
import shutil
from pathlib import Path

import minari
import numpy as np
import pytest

from pyramid_experiments import collect

HERE = Path(__file__).parent
transitions = runpy.run_path(HERE.parents[1] / "experiments" / "recipes" / "from_minari.py")["transitions"]


@pytest.fixture
def stored(tmp_path, monkeypatch):
    folder = shutil.copytree(HERE / "minari-1", tmp_path / "sets", copy_function=shutil.copyfile)
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(folder))
    return minari.load_dataset("pyramid/careful-v0")


def test_a_new_set_stands_beside_it_and_holds_the_same_steps(stored):
    collect("careful", 2, "pyramid/careful-v1", reward="cards")
    assert list(minari.list_local_datasets()) == ["pyramid/careful-v0", "pyramid/careful-v1"]
    np.testing.assert_equal(transitions(minari.load_dataset("pyramid/careful-v1")), transitions(stored))


def test_the_recipes_transitions_are_the_envs_steps(stored):
    """The conversions for TorchRL and d3rlpy start from these. recipes/run_offline.py checks the rest."""
    env, steps, over = stored.recover_environment(), transitions(stored), True
    starts = [about["options"] for about in stored.storage.get_episode_metadata(range(2))]
    assert {len(column) for column in steps.values()} == {stored.total_steps}
    for step in (dict(zip(steps, row, strict=True)) for row in zip(*steps.values(), strict=True)):
        if over:
            observation, info = env.reset(options=starts[step["episode"]])
        np.testing.assert_equal((step["observation"], step["action_mask"]), (observation, info["action_mask"]))
        assert not (step["winning_actions"] & ~step["action_mask"]).any()
        observation, reward, over, truncated, info = env.step(step["action"])
        np.testing.assert_equal(
            (step["next_observation"], step["next_action_mask"]), (observation, info["action_mask"])
        )
        assert (step["reward"], step["terminated"], step["truncated"]) == (pytest.approx(reward), over, truncated)
    assert over
