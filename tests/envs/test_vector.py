"""The batched env against Gymnasium's own vectorisation of the single one."""

import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode

from envs.helpers import IDS
from pyramid_env import Deal, InputError
from pyramid_env.envs import PyramidVectorEnv
from pyramid_env.game import DRAW
from pyramid_env.game.position import Position
from pyramid_env.solver import solve

GAMES = 4


def pair(env_id=IDS[0], mode=AutoresetMode.NEXT_STEP, other="sync", **options):
    native = gymnasium.make_vec(env_id, GAMES, autoreset_mode=mode, **options)
    assert isinstance(native, PyramidVectorEnv) and native.metadata["autoreset_mode"] == mode
    return native, gymnasium.make_vec(env_id, GAMES, other, {"autoreset_mode": mode}, **options)


def said(info):
    """An info as one dict of plain values for each game, honouring the masks."""
    games = [{} for _ in range(GAMES)]
    for key in info:
        if not key.startswith("_"):
            values = said(info[key]) if isinstance(info[key], dict) else info[key]
            for game in np.flatnonzero(info[f"_{key}"]):
                games[game][key] = np.asarray(values[game]).tolist()
    return games


def assert_same(ours, theirs):
    for mine, other in zip(ours[:-1], theirs[:-1], strict=True):
        assert mine.dtype == other.dtype and np.array_equal(mine, other)
    assert said(ours[-1]) == said(theirs[-1])


def choose(native, rng):
    """Random moves, a few of them illegal; but game 0 plays to win."""
    actions = (rng.random((GAMES, 46)) + native.action_masks() * (rng.random((GAMES, 1)) > 0.05)).argmax(axis=1)
    actions[0] = (*solve(Position(native.states[:1]), "win").actions, actions[0])[0]
    return actions


def play_both(native, other, steps):
    """Returns how many games were won, lost and truncated."""
    rng, endings = np.random.default_rng(0), np.zeros(3, int)
    assert_same(native.reset(seed=7), other.reset(seed=7))
    for _ in range(steps):
        actions = choose(native, rng)
        result = native.step(actions)
        assert_same(result, other.step(actions))
        _, _, terminated, truncated, info = result
        won = info.get("final_info", info)["is_success"]
        endings += [sum(terminated & won), sum(terminated & ~won), sum(truncated)]
        if native.autoreset_mode == AutoresetMode.DISABLED and (ended := terminated | truncated).any():
            assert_same(native.reset(options={"reset_mask": ended}), other.reset(options={"reset_mask": ended}))
    other.close()
    return endings


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize(
    ("env_id", "options"),
    [
        (IDS[0], {"reward": "score", "seconds_per_move": 3, "redeals": 1}),
        (IDS[1], {"reward": "cards", "observe": "table", "scoring": "standard"}),
        (IDS[0], {"redeals": 0, "observe": "all", "winnable_only": True, "dtype": "int8"}),
        (IDS[0], {"win": "all", "overlap": True, "reward": "score", "scoring": "microsoft"}),
    ],
)
def test_it_matches_single_envs_step_for_step(env_id, options, mode):
    won, lost, truncated = play_both(*pair(env_id, mode, **options), steps=260)
    assert won and lost and not truncated


@pytest.mark.parametrize("mode", AutoresetMode)
def test_it_truncates_as_single_envs_do(mode):
    _, lost, truncated = play_both(*pair(IDS[1], mode, redeals=0, max_episode_steps=32), steps=200)
    assert lost and truncated


@pytest.mark.filterwarnings("ignore:Most actions are illegal")
@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize(("illegal", "limit"), [("ignore", None), ("ignore", 520), ("terminate", None)])
def test_illegal_actions_end_games_as_in_single_envs(mode, illegal, limit):
    """Game 0 never plays a legal action, game 1 plays one, game 2 mostly does, and game 3 always."""
    native, other = pair(IDS[1], mode, illegal=illegal, max_episode_steps=limit, reward="cards")
    assert_same(native.reset(seed=7), other.reset(seed=7))
    endings = []
    for step in range(1010 if illegal == "ignore" else 60):
        masks = native.action_masks()
        assert np.array_equal(masks, other.call("action_masks"))
        actions = np.where([False, step == 30, step % 7, True], masks.argmax(axis=1), masks.argmin(axis=1))
        result = native.step(actions)
        assert_same(result, other.step(actions))
        endings.append(ended := result[2] | result[3])
        if mode == AutoresetMode.DISABLED and ended.any():
            assert [game.key for game in native.call("game")] == [game.key for game in other.call("game")]
            assert_same(native.reset(options={"reset_mask": ended}), other.reset(options={"reset_mask": ended}))
    first_ends = (np.argmax(endings, axis=0) + 1)[:2].tolist()
    assert first_ends == ([500, limit or 531] if illegal == "ignore" else [1, 1])


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_it_matches_single_envs_in_other_processes():
    assert play_both(*pair(IDS[1], other="async", redeals=0), steps=80).any()


def test_resets_match():
    native, other = pair()
    for arguments in ({"seed": [5, 3, 3, 9]}, {}, {"options": {"deal": 42}}, {"seed": [None, 1, None, 2]}):
        assert_same(native.reset(**arguments), other.reset(**arguments))


def test_reset_takes_a_deal_for_each_game():
    native = PyramidVectorEnv(3)
    native.reset(options={"deal": [1, str(Deal.numbered(2)), Deal.numbered(3)]})
    assert [Deal(tuple(cards)) for cards in native.states["cards"].tolist()] == [Deal.numbered(n) for n in (1, 2, 3)]
    assert native.move_name(2, DRAW) == "draw"


def test_winnable_only_holds_for_every_deal():
    native = PyramidVectorEnv(8, max_episode_steps=1, autoreset_mode="SameStep", redeals=0, winnable_only=True)
    native.reset(seed=0)
    for _ in range(3):
        assert all(solve(Position(native.states[[game]])).winnable for game in range(8))
        native.step(np.full(8, DRAW))


def test_results_are_never_overwritten():
    native, rng = PyramidVectorEnv(GAMES, max_episode_steps=3), np.random.default_rng(0)
    kept = [native.reset(seed=0)]
    copies = [copy.deepcopy(kept[0])]
    for _ in range(8):
        kept.append(native.step(choose(native, rng)))
        copies.append(copy.deepcopy(kept[-1]))
    native.reset()
    assert data_equivalence(tuple(kept), tuple(copies), exact=True)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))], ids=["copy", "pickle"])
def test_a_copy_goes_on_from_mid_game(clone):
    native, rng = gymnasium.make_vec(IDS[0], GAMES, max_episode_steps=5), np.random.default_rng(0)
    native.reset(seed=0)
    native.step(choose(native, rng))
    twin = clone(native)
    for _ in range(10):
        actions = choose(native, rng)
        assert_same(native.step(actions), twin.step(actions))


def test_one_illegal_action_raises_before_any_game_moves():
    native = PyramidVectorEnv(3, illegal="raise")
    native.reset(seed=0)
    with pytest.raises(InputError, match="action 99 is not legal in game 2"):
        native.step([DRAW, DRAW, 99])
    assert not native.states["moves"].any()


def test_misuse_is_named():
    native = PyramidVectorEnv(2)
    with pytest.raises(gymnasium.error.ResetNeeded):
        native.step([DRAW, DRAW])
    with pytest.raises(gymnasium.error.ResetNeeded):
        native.reset(options={"reset_mask": [True, False]})
    with pytest.raises(InputError, match="3 entries for 2 games"):
        native.reset(options={"deal": [1, 2, 3]})
    native.reset()
    for actions in ([DRAW], DRAW, [45.0, 45.0], [[DRAW], [DRAW]]):
        with pytest.raises(InputError, match="must be 2 whole numbers"):
            native.step(actions)


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ({"num_envs": 0}, "num_envs"),
        ({"render_mode": "ansi"}, "sync"),
        ({"max_episode_steps": 0}, "max_episode_steps"),
        ({"autoreset_mode": "next"}, "autoreset_mode must be one of NextStep"),
    ],
)
def test_a_bad_option_is_named(option, message):
    with pytest.raises(InputError, match=message):
        PyramidVectorEnv(**option)
