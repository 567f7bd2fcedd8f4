"""The single env's options, rewards and errors."""

import copy
import pickle
from itertools import islice

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence

from envs.helpers import IDS, make, random_steps, winning_steps
from model import Model
from pyramid_env import Deal, Game, InputError, Rules
from pyramid_env.envs import PyramidEnv
from pyramid_env.game import DRAW, TRAINING_DEALS
from pyramid_env.game.rules import EVERY_SETTING
from pyramid_env.solver import solve


def test_each_id_has_its_rules_and_options_override_them():
    assert [make(env_id).unwrapped.options.rules for env_id in IDS] == [Rules("face-up", 2), Rules("face-down", 1)]
    assert make(stock="face-down").unwrapped.options.rules == Rules("face-down", 1)
    assert make(IDS[1], redeals=0).unwrapped.options.rules == Rules("face-down", 0)


@pytest.mark.parametrize("rules", EVERY_SETTING, ids=lambda rules: rules.key)
def test_masks_scores_and_the_end_follow_the_game(rules):
    env, game = make(**rules.fields), Game(9, rules)
    _, info = env.reset(options={"deal": 9})
    rng = np.random.default_rng(0)
    while not game.over:
        assert info["action_mask"].dtype == np.int8 and env.unwrapped.action_masks().dtype == bool
        assert info["action_mask"].tolist() == env.unwrapped.action_masks().tolist() == game.action_mask.tolist()
        assert "is_success" not in info
        action = rng.choice(game.legal_actions)
        game.play(env.unwrapped.move_name(action))
        _, _, terminated, truncated, info = env.step(action)
        assert (terminated, truncated, info["illegal"]) == (game.over, False, False)
        assert info["action_mask"].all() == env.unwrapped.action_masks().all() == terminated
        assert info["score"] == game.score("timed")
    assert info["is_success"] is game.won


@pytest.mark.parametrize("play", [winning_steps, random_steps])
@pytest.mark.parametrize(
    ("scoring", "tenths"), [("standard", 20), ("timed", 20), ("timed", 0), ("timed", 7), ("timed", 600)]
)
def test_rewards_sum_as_documented(play, scoring, tenths):
    for reward in ("win", "cards", "score"):
        env = make(reward=reward, scoring=scoring, seconds_per_move=tenths / 10)
        env.reset(options={"deal": 2})
        steps = list(play(env))
        game = env.unwrapped.game
        model = Model.deal(str(game.deal), "face-up", 2).replay(game.moves)
        score = model.timed_score(len(steps) * tenths // 10) if scoring == "timed" else model.points
        total = {"win": model.won, "cards": model.won + model.pyramid.count(None) / 28, "score": score}[reward]
        assert sum(step[1] for step in steps) == pytest.approx(float(total))
        assert steps[-1][4]["score"] == score
        assert steps[-1][4]["is_success"] == model.won == (play is winning_steps)
        assert reward != "win" or not any(step[1] for step in steps[:-1])


@pytest.mark.parametrize("play", [winning_steps, random_steps])
@pytest.mark.parametrize("overlap", [False, True])
def test_rewards_under_all_52_and_microsofts_scoring(play, overlap):
    for reward in ("win", "cards", "score"):
        env = make(win="all", overlap=overlap, reward=reward, scoring="microsoft")
        env.reset(options={"deal": 2})
        steps, game = list(play(env)), env.unwrapped.game
        model = Model.deal(str(Deal.of(2)), "face-up", 2, win="all", overlap=overlap).replay(game.moves)
        total = {"win": model.won, "cards": model.won + model.points / 5 / 52, "score": model.microsoft_score()}
        assert sum(step[1] for step in steps) == pytest.approx(float(total[reward]))
        assert [step[2] for step in steps].index(True) == len(steps) - 1
        assert steps[-1][4]["is_success"] == model.won == (steps[-1][4]["score"] == 1290) == (play is winning_steps)


def test_an_illegal_action_changes_nothing():
    env = make(reward="score", seconds_per_move=60)
    env.reset(seed=0)
    observation, _, _, _, info = list(islice(random_steps(env), 15))[-1]
    for action in [*np.flatnonzero(info["action_mask"] == 0), -1, 46, 109, 2**70]:
        assert data_equivalence(env.step(action), (observation, 0.0, False, False, info | {"illegal": True}))
    assert env.unwrapped.game.move_count == 15


def test_an_illegal_action_can_raise():
    env = make(illegal="raise")
    _, info = env.reset(seed=0)
    with pytest.raises(InputError, match=r"not legal here \(legal: .*45"):
        env.step(info["action_mask"].argmin())
    env.step(DRAW)
    assert env.unwrapped.game.moves == ["draw"]


@pytest.mark.parametrize("illegal", ["ignore", "terminate", "raise"])
def test_a_step_after_a_win_earns_nothing(illegal):
    env = make(illegal=illegal)
    env.reset(options={"deal": 2})
    assert winning_steps(env)[-1][1] == 1
    _, reward, terminated, _, info = env.step(DRAW)
    assert (reward, terminated, info["illegal"], info["is_success"]) == (0, True, True, True)


def test_actions_are_whole_numbers_of_any_type():
    env = PyramidEnv()
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(DRAW)
    env.reset(seed=0)
    assert not any(env.step(action)[4]["illegal"] for action in (np.int8(DRAW), np.uint64(DRAW), np.array(DRAW)))
    for action in (45.0, "draw", None, [DRAW]):
        with pytest.raises(InputError, match="whole number"):
            env.step(action)


@pytest.mark.parametrize(
    "option",
    [
        {"stock": "open"},
        {"redeals": 3},
        {"scoring": "vegas"},
        {"reward": "dense"},
        {"observe": "pixels"},
        {"illegal": True},
        {"winnable_only": "yes"},
        {"seconds_per_move": -1},
        {"seconds_per_move": float("nan")},
        {"seconds_per_move": "2"},
        {"render_mode": "text"},
    ],
    ids=str,
)
def test_a_bad_option_is_named(option):
    with pytest.raises(InputError, match=f"^{next(iter(option))} must be"):
        PyramidEnv(**option)


def test_reset_takes_a_deal_in_any_form():
    env, deal = make(), Deal.numbered(42)
    for given in (42, np.int64(42), "42", deal, str(deal), str(deal).upper().replace(" ", ",")):
        env.reset(options={"deal": given})
        assert env.unwrapped.game.deal == deal


@pytest.mark.parametrize("options", [{"deal": -1}, {"deal": 1.5}, {"deal": "Kh Kh"}, {"deel": 1}], ids=str)
def test_a_bad_reset_keeps_the_game(options):
    env = PyramidEnv()
    env.reset(options={"deal": 3})
    env.step(DRAW)
    with pytest.raises(InputError):
        env.reset(options=options)
    assert (env.game.deal.number, env.game.moves) == (3, ["draw"])


def dealt(env, seed, count):
    games = []
    for index in range(count):
        env.reset(seed=None if index else seed)
        games.append(env.unwrapped.game)
    return games


def test_seeds_repeat_their_training_deals_and_neighbours_share_none():
    first, again, neighbour = ([game.deal.number for game in dealt(make(), seed, 30)] for seed in (0, 0, 1))
    assert first == again and len({*first, *neighbour}) == 60
    assert all(number in TRAINING_DEALS for number in first)
    assert dealt(make(), 0, 1)[0].deal == Deal.numbered(first[0])
    assert dealt(make(), None, 1)[0].deal != dealt(make(), None, 1)[0].deal


@pytest.mark.parametrize("env_id", IDS)
def test_winnable_only_skips_exactly_the_lost_deals(env_id):
    winnable = [game.deal for game in dealt(make(env_id, redeals=1), 5, 20) if solve(game).winnable]
    assert 0 < len(winnable) < 20
    assert [game.deal for game in dealt(make(env_id, redeals=1, winnable_only=True), 5, len(winnable))] == winnable


def test_winnable_only_is_refused_where_hardly_any_deal_can_be_won():
    for deals in (None, TRAINING_DEALS[:5000]):
        with pytest.raises(InputError, match=r"too few deals \(face-down, no redeal, all 52 cards\): . of 1,000"):
            make(IDS[1], redeals=0, win="all", winnable_only=True, deals=deals)


def test_winnable_only_plays_a_given_deal_as_it_is():
    lost = next(deal for deal in range(50) if not solve(Game(deal)).winnable)
    env = make(winnable_only=True)
    env.reset(options={"deal": lost})
    assert env.unwrapped.game.deal.number == lost


@pytest.mark.parametrize("env_id", IDS)
@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))], ids=["copy", "pickle"])
def test_a_copy_goes_on_from_mid_game(env_id, clone):
    env = make(env_id, reward="score", render_mode="ansi")
    env.reset(seed=3)
    list(islice(random_steps(env), 10))
    original, twin = ((each.render(), *random_steps(each), each.reset()) for each in (env, clone(env)))
    assert len(original) > 10 and data_equivalence(original, twin, exact=True)


@pytest.mark.parametrize(("scoring", "penalty"), [("standard", 0), ("timed", 14)])
def test_ansi_shows_the_envs_own_clock_and_score(scoring, penalty):
    env = make(render_mode="ansi", scoring=scoring, seconds_per_move=3.5)
    env.reset(options={"deal": 2})
    for action in solve(Game(2)).actions[:20]:
        env.step(action)
    text = env.render()
    assert "Moves 20" in text
    assert text.endswith(f"Time 1:10   Score {env.unwrapped.game.score() - penalty} ({scoring})\n")
