"""What Gymnasium expects of an env's spec, and of a batch's attributes and resets."""

import warnings
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.envs.registration import EnvSpec
from gymnasium.vector import AutoresetMode

from envs.helpers import IDS
from pyramid_env import Deal, Game, InputError
from pyramid_env.game import TRAINING_DEALS, board_deal

FEW = TRAINING_DEALS[:6]
DEALS = {
    "range": lambda: TRAINING_DEALS,
    "range with a step": lambda: FEW[::-2],
    "array": lambda: np.array(FEW),
    "generator": lambda: (number for number in FEW),
    "objects": lambda: [Deal.numbered(FEW[0]), board_deal(FEW[1], 4), Deal.of(str(Game(FEW[2], moves=["draw"])))],
    "path": lambda: Path("deals.txt"),
}


@pytest.mark.parametrize("form", DEALS)
@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
def test_a_spec_goes_through_json_and_makes_the_same_env(make, form, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("deals.txt").write_text("\n".join(str(Deal.numbered(number)) for number in FEW))
    batch = {"num_envs": 3, "autoreset_mode": AutoresetMode.SAME_STEP} if make is gymnasium.make_vec else {}
    env = make(IDS[1], deals=DEALS[form](), dtype=np.float32, redeals=np.int64(2), **batch)
    again = make(EnvSpec.from_json(env.spec.to_json()))
    assert again.unwrapped.options == env.unwrapped.options
    assert again.spec.to_json() == env.spec.to_json()
    assert np.array_equal(again.reset(seed=1)[0], env.reset(seed=1)[0])


@pytest.mark.parametrize("span", [{"start": 1}, {"start": 1, "stop": 2.0}, {"start": 1, "stop": 5, "step": 0}])
def test_a_bad_span_of_deals_is_named(span):
    with pytest.raises(InputError, match="a span of deals"):
        gymnasium.make(IDS[0], deals=span)


@pytest.mark.parametrize("values", [7, "text", [1, 2, 3], (1, 2, 3), lambda: 5])
def test_set_attr_is_read_back_as_in_gymnasiums_own_batch(values):
    ours, theirs = (gymnasium.make_vec(IDS[0], 3, mode) for mode in ("vector_entry_point", "sync"))
    for envs in (ours, theirs):
        envs.set_attr("mine", values)
        with pytest.raises(ValueError, match="3"):
            envs.set_attr("mine", [1, 2])
    assert ours.get_attr("mine") == theirs.get_attr("mine")


@pytest.mark.parametrize("name", ["rows", "deals", "options", "np_random", "render_mode", "action_masks"])
def test_set_attr_refuses_what_would_have_no_effect(name):
    with pytest.raises(AttributeError, match="make a new env"):
        gymnasium.make_vec(IDS[0], 2).set_attr(name, None)


@pytest.mark.parametrize("limit", [None, 3])
@pytest.mark.parametrize(
    ("mode", "resets", "expected"), [("Disabled", False, 1), ("Disabled", True, 0), ("NextStep", False, 0)]
)
def test_stepping_a_finished_game_that_nothing_resets_warns_once(mode, resets, expected, limit):
    envs = gymnasium.make_vec(IDS[0], 4, autoreset_mode=mode, rows=4, max_episode_steps=limit)
    envs.reset(seed=0)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for _ in range(80):
            _, _, terminated, truncated, _ = envs.step(envs.action_masks().argmax(axis=1))
            if resets and (terminated | truncated).any():
                envs.reset(options={"reset_mask": terminated | truncated})
    assert ["reset_mask" in str(each.message) for each in caught] == [True] * expected
