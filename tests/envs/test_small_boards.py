"""Boards of 4, 5 and 6 rows: what a deal means there, and both envs."""

import gymnasium
import numpy as np
import pytest

from envs.helpers import IDS, make, winning_steps
from pyramid_env import Deal, Game, InputError, Rules
from pyramid_env.game import ALL_RULES, TRAINING_DEALS, board_deal, card_name
from pyramid_env.game.small_boards import rows_of
from pyramid_env.render.text import deal_text
from pyramid_env.solver import solve

BOARDS = {4: ("A2JQ", 10, 6), 5: ("A23TJQ", 15, 9), 6: ("A234589TJQ", 21, 19)}
FIRST = TRAINING_DEALS[0]


@pytest.mark.parametrize("rows", BOARDS)
def test_a_small_deal_is_the_whole_one_without_the_other_ranks(rows):
    ranks, pyramid, stock = BOARDS[rows]
    for number in (0, 1, 2, 2**63 - 1):
        kept = [card for card in Deal.numbered(number).cards if card_name(card)[0] in ranks]
        deal = board_deal(number, rows)
        game = Game(deal)
        assert game.pyramid == kept[:pyramid] + [None] * (28 - pyramid)
        assert (game.view(fair=False).stock, len(game.stock), game.waste) == (kept[pyramid:], stock, [])
        assert (deal.number, rows_of(deal), deal_text(game)) == (number, rows, f"Deal {number} on {rows} rows")
        assert Deal.of(str(deal)) == deal == board_deal(str(Deal.numbered(number)), rows) == board_deal(deal, rows)
        assert eval(repr(game)).key == game.key


def test_seven_rows_are_the_full_game_and_no_other_size_exists():
    assert board_deal(3, 7) == Deal.numbered(3)
    assert deal_text(Game(board_deal(3, 7))) == "Deal 3"
    for rows in (3, 8, True, "5", None, 4.5):
        with pytest.raises(InputError, match="rows must be one of 4, 5, 6, 7"):
            make(rows=rows)


@pytest.mark.parametrize("rows", BOARDS)
@pytest.mark.parametrize("rules", ALL_RULES, ids=str)
def test_the_compiled_dealing_gives_the_states_of_the_typed_positions(rows, rules):
    envs = gymnasium.make_vec(IDS[0], 5, stock=rules.stock, redeals=rules.redeals, rows=rows)
    envs.reset(seed=1)
    for index, number in enumerate(envs.deal_numbers.tolist()):
        assert number in TRAINING_DEALS
        assert envs.game(index).deal == board_deal(number, rows)
        assert envs.states[[index]].tobytes() == Game(str(board_deal(number, rows)), rules).state.tobytes()


@pytest.mark.parametrize("deals", [None, TRAINING_DEALS[:9], [FIRST, str(Deal.numbered(FIRST + 1))]])
@pytest.mark.parametrize("winnable_only", [False, True])
def test_both_envs_play_the_same_small_games(deals, winnable_only):
    options = {"rows": 4, "redeals": 1, "deals": deals, "winnable_only": winnable_only, "reward": "cards"}
    batch, singles = (gymnasium.make_vec(IDS[0], 3, mode, **options) for mode in ("vector_entry_point", "sync"))
    ours, theirs, ended = batch.reset(seed=5), singles.reset(seed=5), 0
    for _ in range(60):
        assert all(np.array_equal(mine, other) for mine, other in zip(ours[:-1], theirs[:-1], strict=True))
        for game, other in zip(batch.call("game"), singles.call("game"), strict=True):
            assert (game.key, game.deal, game.deal.number) == (other.key, other.deal, other.deal.number)
            assert rows_of(game.deal) == 4
            assert game.move_count or not winnable_only or solve(game).winnable
        actions = ours[-1]["action_mask"].argmax(axis=1)
        ours, theirs = batch.step(actions), singles.step(actions)
        ended += ours[2].sum()
    assert ended > 3


def test_reset_deals_a_number_for_the_board_and_rewards_count_from_there():
    number = next(number for number in range(1, 99) if solve(Game(board_deal(number, 5))).winnable)
    for reward, total in (("win", 1), ("cards", 1 + 15 / 28)):
        env = make(rows=5, reward=reward, scoring="standard")
        assert env.reset(options={"deal": number})[1]["score"] == 5 * (52 - 24)
        assert env.unwrapped.game.deal == board_deal(number, 5)
        assert sum(step[1] for step in winning_steps(env)) == pytest.approx(total)


def test_a_game_in_progress_is_played_as_it_stands_if_it_fits_the_board():
    env, small, full = make(rows=4), Game(board_deal(1, 4), moves=["draw"]), Game(1, moves=["draw"])
    for start in ({"deal": str(small)}, {"game": small}):
        env.reset(options=start)
        assert env.unwrapped.game.key == small.key
    for start in ({"deal": str(full)}, {"game": full}):
        with pytest.raises(InputError, match="more than 4 rows"):
            env.reset(options=start)
    with pytest.raises(InputError, match="more than 4 rows"):
        make(rows=4, deals=[str(full)])
    other_ranks = str(board_deal(1, 4)).translate(str.maketrans("A3QT", "3ATQ"))
    with pytest.raises(InputError, match="4 rows use only A 2 J Q"):
        env.reset(options={"deal": other_ranks})
    with pytest.raises(InputError, match="dealt for 4 rows, not for 5"):
        board_deal(small.deal, 5)


def test_a_small_deal_in_a_full_env_is_not_taken_for_the_full_deal_of_its_number():
    deal = board_deal(FIRST, 5)
    env, envs = make(), gymnasium.make_vec(IDS[0], 2, deals=[deal])
    env.reset(options={"deal": deal})
    envs.reset()
    assert env.unwrapped.game.key == envs.game(1).key == Game(deal, Rules()).key
    assert (envs.game(1).deal, envs.deal_numbers.tolist()) == (deal, [-1, -1])


def test_a_typed_small_deal_is_known_as_an_evaluation_deal():
    with pytest.warns(UserWarning, match="evaluation deals"):
        make(rows=4, deals=[str(board_deal(7, 4))])
