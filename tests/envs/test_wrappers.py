"""The env in the shapes that other libraries want."""

import copy

import gymnasium
import numpy as np
import pytest
from gymnasium.envs.registration import EnvSpec
from gymnasium.utils.env_checker import check_env, data_equivalence

from pyramid_env import Game, InputError
from pyramid_env.envs import PyramidEnv
from pyramid_env.game import DRAW
from pyramid_env.solver import solve
from pyramid_env.wrappers import MaskInObservation, UniformInfo

ID = "pyramid_env:Pyramid-v0"


@pytest.mark.filterwarnings("ignore:.*different from the unwrapped")
def test_a_single_env_keeps_the_contract():
    env = MaskInObservation(gymnasium.make(ID), keys=("observations", "action_mask"))
    check_env(env, skip_render_check=True)
    observation, info = copy.deepcopy(env).reset(seed=0)
    assert observation["observations"].dtype == np.float32 and observation["action_mask"].dtype == np.int8
    assert observation["action_mask"][env.action_space.sample(observation["action_mask"])]
    assert np.array_equal(observation["observations"], PyramidEnv().reset(seed=0)[0])
    assert np.array_equal(observation["action_mask"], info["action_mask"])


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_a_batch_matches_wrapped_single_envs(mode):
    options = {"redeals": 0, "dtype": np.int8}
    ours = MaskInObservation(gymnasium.make_vec(ID, 3, autoreset_mode=mode, **options))
    theirs = gymnasium.make_vec(ID, 3, "sync", {"autoreset_mode": mode}, [MaskInObservation], **options)
    assert ours.observation_space == theirs.observation_space
    now, endings = ours.reset(seed=0)[0], 0
    assert data_equivalence(now, theirs.reset(seed=0)[0])
    for _ in range(60):
        actions = now["mask"].argmax(axis=1)
        (now, _, ended, _, info), (other, *_, other_info) = ours.step(actions), theirs.step(actions)
        assert now in ours.observation_space and data_equivalence(now, other)
        for game in np.flatnonzero(ended):
            endings += 1
            assert now["mask"][game].all() == (mode == "NextStep")
            assert mode == "NextStep" or info["final_obs"][game]["mask"].all()
            assert mode == "NextStep" or data_equivalence(info["final_obs"][game], other_info["final_obs"][game])
    assert endings


@pytest.mark.filterwarnings("ignore:.*different from the unwrapped")
def test_uniform_info_has_the_same_keys_throughout_and_the_envs_own_values():
    plain = gymnasium.make(ID)
    env = gymnasium.make(EnvSpec.from_json(UniformInfo(gymnasium.make(ID)).spec.to_json()))
    check_env(env, skip_render_check=True)
    illegal, line = Game(17).action_mask.argmin(), solve(Game(17)).actions
    ours, theirs = (
        [each.reset(options={"deal": 17})[-1], *(each.step(action)[-1] for action in (illegal, *line))]
        for each in (env, plain)
    )
    assert {tuple(info) for info in ours} == {("illegal", "is_success", "action_mask", "score")}
    assert [info["is_success"] for info in ours] == [False] * (len(line) + 1) + [True]
    assert [info["illegal"] for info in ours] == [False, True] + [False] * len(line)
    for info, own in zip(ours, theirs, strict=True):
        assert data_equivalence({key: info[key] for key in own}, own)


def test_call_answers_as_gymnasiums_own_batch_does():
    ours, theirs = gymnasium.make_vec(ID, 2), gymnasium.make_vec(ID, 2, "sync")
    for envs in (ours, theirs):
        envs.reset(seed=0)
    for question in (["action_masks"], ["move_name", DRAW], ["action_space"], ["options"]):
        assert data_equivalence(ours.call(*question), theirs.call(*question))
    with pytest.raises(AttributeError, match="sync"):
        ours.call("nothing")


def test_bad_arguments_are_named():
    with pytest.raises(InputError, match="int8 or float32"):
        PyramidEnv(dtype="float16")
    with pytest.raises(InputError, match="two different names"):
        MaskInObservation(PyramidEnv(), keys=("a", "a"))
    with pytest.raises(InputError, match="wraps a single env"):
        UniformInfo(gymnasium.make_vec(ID, 2))
