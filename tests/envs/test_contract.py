"""What other libraries expect of an env: `np_random` decides the episodes, and a mask that is ignored is noticed."""

import copy
import pickle

import gymnasium
import numpy as np
import pytest

import pyramid_env  # noqa: F401


@pytest.fixture(params=["single", "batched"])
def make(request):
    if request.param == "single":
        return lambda: gymnasium.make("Pyramid-v0").unwrapped
    return lambda: gymnasium.make_vec("Pyramid-v0", 3)


def episodes(env, **first):
    return [env.reset(**options)[0].tobytes() for options in (first, {}, {})]


def test_the_seed_of_an_unseeded_env_replays_it(make):
    env = make()
    first = episodes(env)
    assert len(set(first)) == 3 and first != episodes(make())
    assert episodes(env, seed=env.np_random_seed) == first


def test_an_assigned_generator_decides_the_deals(make):
    def dealt(seed):
        env = make()
        env.reset()
        env.np_random = np.random.default_rng(seed)
        return episodes(env)

    assert dealt(1) == dealt(1) != dealt(2)
    assert len(set(dealt(1))) == 3


@pytest.mark.parametrize("assigned", [False, True])
def test_a_copy_of_the_generator_or_of_its_state_replays_the_deals(make, assigned):
    env = make()
    env.reset(seed=5)
    if assigned:
        env.np_random = np.random.default_rng(0)
    copies = [copy.deepcopy(env.np_random), pickle.loads(pickle.dumps(env.np_random))]
    state, first = env.np_random.bit_generator.state, episodes(env)
    env.np_random.bit_generator.state = state
    assert episodes(env) == first
    for env.np_random in copies:
        assert episodes(env) == first


def test_a_wrapper_draws_gymnasiums_usual_numbers_and_changes_no_seeded_deal(make):
    env = make()
    expected = episodes(env, seed=7)
    env.reset(seed=7)
    assert env.np_random.random() == np.random.default_rng(7).random()
    assert env.reset()[0].tobytes() == expected[1]


def test_ignoring_the_mask_gets_one_warning_with_the_cure(make):
    env = make()
    env.reset(seed=0)
    env.action_space.seed(0)
    with pytest.warns(UserWarning, match="action_mask.*MaskablePPO") as caught:
        for _ in range(300):
            env.step(env.action_space.sample())
    assert len(caught) == 1


def test_slips_and_steps_after_the_end_get_none(make, recwarn):
    env = make()
    _, info = env.reset(seed=0)
    for step in range(600):
        mask = info["action_mask"]
        info = env.step(mask.argmin(axis=-1) if step % 3 == 0 else mask.argmax(axis=-1))[-1]
    assert not recwarn
