"""Fixed sets of deals, and starts in mid-game."""

import gymnasium
import numpy as np
import pytest

from pyramid_env import Deal, Game, InputError, Rules
from pyramid_env.envs import PyramidEnv, PyramidVectorEnv, observe
from pyramid_env.game import DRAW, TRAINING_DEALS, VALIDATION_DEALS
from pyramid_env.solver import solve

SOME = TRAINING_DEALS[:9:3]


def mid_game():
    return Game(2, moves=solve(Game(2)).actions[:20])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("form", ["range", "list", "file"])
def test_both_envs_draw_the_same_deals_from_a_set(form, tmp_path):
    wanted = set(map(Deal.numbered, SOME))
    (tmp_path / "deals.txt").write_text("\n".join(map(str, wanted)))
    deals = {"range": SOME, "list": list(SOME), "file": tmp_path / "deals.txt"}[form]
    env, envs = PyramidEnv(deals=deals), gymnasium.make_vec("pyramid_env:Pyramid-v0", 30, deals=deals)
    envs.reset(seed=0)
    dealt = [(env.reset(seed=seed), env.game.deal)[1] for seed in range(30)]
    assert dealt == [game.deal for game in envs.call("game")] and set(dealt) == wanted
    assert {deal.number for deal in dealt} == ({None} if form == "file" else set(SOME))


@pytest.mark.parametrize(
    ("deals", "use"),
    [
        ([3], "evaluation"),
        (range(5, -1, -5), "evaluation"),
        ([str(Deal.numbered(77))], "evaluation"),
        (range(VALIDATION_DEALS[-1], 2**41), "validation"),
    ],
)
def test_held_out_deals_get_a_warning(deals, use):
    with pytest.warns(UserWarning, match=f"holds {use} deals"):
        PyramidEnv(deals=deals)


@pytest.mark.parametrize(("deals", "cause"), [([], "empty"), (100, "a list, a range"), (range(-1, 3), "from 0 up")])
def test_a_bad_set_is_named(deals, cause):
    with pytest.raises(InputError, match=cause):
        PyramidEnv(deals=deals)


def test_a_set_with_nothing_winnable_is_refused_and_not_drawn_from_forever():
    lost = next(deal for deal in TRAINING_DEALS if not solve(Game(deal)).winnable)
    with pytest.raises(InputError, match="0 of 1 could be won"):
        PyramidEnv(deals=[lost], winnable_only=True)


def test_an_episode_goes_on_from_a_game_and_leaves_that_alone():
    game, env = mid_game(), PyramidEnv(reward="score", scoring="standard")
    observation, info = env.reset(options={"game": game})
    assert np.array_equal(observation, observe(game)) and info["score"] == game.score() > 0
    earned = sum(env.step(action)[1] for action in solve(game).actions)
    assert env.game.won and env.game.actions[:20] == game.actions and game.move_count == 20
    assert earned == env.game.score() - game.score()
    env.reset()
    assert not env.game.actions


def test_a_batch_takes_games_and_typed_positions():
    game, envs = mid_game(), PyramidVectorEnv(3)
    envs.reset(options={"game": [game, None, None], "deal": [None, str(game), 5]})
    assert [each.key for each in envs.call("game")] == [game.key, game.key, Game(5).key]
    assert [envs.game(index).deal.number for index in range(3)] == [2, None, 5]
    envs.game(2).play(DRAW)
    assert envs.game(2).move_count == 0


def test_a_game_that_does_not_fit_is_refused():
    won = Game(2, moves=solve(Game(2)).actions)
    for options, cause in (
        ({"game": Game(1, Rules("face-down"))}, "are not the env"),
        ({"game": Game(1).view()}, r"view\.sample"),
        ({"game": won}, "is over"),
        ({"game": Game(1), "deal": 1}, "not both"),
    ):
        with pytest.raises(InputError, match=cause):
            PyramidEnv().reset(options=options)
