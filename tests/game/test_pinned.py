"""What must never change: deal numbers, and what the env says during a stored game."""

import zlib

import gymnasium
import pytest

from model import DECK
from pyramid_env import Deal, InputError
from pyramid_env.game.deals import EVALUATION_DEALS, MAX_DEAL, TRAINING_DEALS, VALIDATION_DEALS

DEALS = {
    1: "5s 3c 5c 9d 6c Js 6s 5h Qs 3h 5d 7d Ah 4h Tc 8h 9c 8d Ad 4d Qc 4c Th 9s Kc Kd 6h Qh "
    "3s Jh 2d 2h Ts 2c 7h Ks 8s Kh Td 7c 6d 4s Jd Ac As 7s 2s 3d 8c Jc 9h Qd",
    42: "2h 8c 4c Ts Jc Ac 7h 7d 6h 2c Qh Tc 7s Jh 8s 5d 4h Js 5h 4d 5s Ad 9d 2s 5c 9c Ks Kc "
    "8d 4s 9s Kd As Qc Qd Jd 6c 7c Qs Th 8h 2d Kh 6d 6s 3s Ah 9h Td 3c 3h 3d",
    2**63 - 1: "2c 3h 9d 7h 6h 9h Ad 3d Qh Td 8c Ah Kc 3s 6c Ts 4h 5s 9c Kd Th 4s Qs 7c 4c Tc 2h 5d "
    "5h 6d 4d Qc 2d Jc Jh 3c Js 8s 9s 5c Ac Qd 2s 7d Jd 8d 6s 7s As Kh 8h Ks",
}
# Wins of deal 2: the moves, their actions, the timed score, and a checksum of all observations and masks.
PLAYTHROUGHS = {
    "Pyramid-v0": (
        "4d 9d, draw, 7c 6d, 8d 5h, Kd, draw, Jc 2c, 3d Ts, draw, draw, draw, 6s 7s, draw, 2h Jh, draw, draw, draw, "
        "Kc, Kh, Ks, draw, draw, draw, Qs Ad, Ah Qc, Js 2s, Tc 3s, draw, draw, redeal, 5s 8c, Qd Ac, Th 3h, 6h 7h, 8h"
        " 5c, 9c 4c, draw, draw, 8s 5d, Jd 2d, 4h 9s, As Qh, Td 3c",
        "23 45 29 20 44 45 14 13 45 45 45 25 45 35 45 45 45 44 44 44 45 45 45 20 11 3 1 45 45 45 25 1 7 14 4 14 45 45"
        " 29 2 19 14 6",
        8363,
        1663127903,
    ),
    "PyramidFaceDown-v0": (
        "4d 9d, draw, draw, 7c 6d, draw, 8d 5h, draw, Kd, draw, draw, Jc 2c, 3d Ts, draw, draw, 6s 7h, draw, draw, "
        "draw, Js 2h, draw, draw, draw, draw, draw, Kc, draw, Kh, draw, Ks, draw, draw, draw, draw, Qs Ad, Ah Qc, Tc "
        "3s, draw, draw, redeal, draw, 5c 8c, draw, draw, draw, 6h 7s, draw, 2s Jh, 5s 8s, Qd Ac, 9c 4c, Th 3h, draw,"
        " draw, draw, 8h 5d, Jd 2d, 4h 9s, draw, As Qh, Td 3c",
        "23 45 45 28 45 19 45 43 45 45 13 13 45 45 24 45 45 45 6 45 45 45 45 45 43 45 43 45 43 45 45 45 45 19 11 1 45"
        " 45 45 45 31 45 45 45 13 45 28 21 1 13 6 45 45 45 6 2 19 45 13 6",
        6049,
        1753910480,
    ),
}


def documented_deal(number):
    """The generator as docs/reference/deal-files.md gives it."""
    cards, state = list(DECK), number
    for last in range(51, 0, -1):
        state = (state + 0x9E3779B97F4A7C15) % 2**64
        z = (state ^ state >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
        other = (z ^ z >> 31) % (last + 1)
        cards[last], cards[other] = cards[other], cards[last]
    return " ".join(cards)


def test_deal_numbers_are_pinned():
    assert {number: str(Deal.numbered(number)) for number in DEALS} == DEALS


def test_deals_follow_the_documented_generator():
    for number in (*range(50), VALIDATION_DEALS[0], TRAINING_DEALS[0], TRAINING_DEALS[-1], MAX_DEAL):
        assert str(Deal.numbered(number)) == documented_deal(number)


def test_the_three_ranges_share_no_deal():
    assert EVALUATION_DEALS[0] == 1
    assert EVALUATION_DEALS[-1] < VALIDATION_DEALS[0] <= VALIDATION_DEALS[-1] < TRAINING_DEALS[0]


@pytest.mark.parametrize("deal", [-1, 2**63, "-1", True, 1.0, None])
def test_what_is_no_deal_is_refused(deal):
    with pytest.raises(InputError, match="a deal"):
        Deal.of(deal)


@pytest.mark.parametrize("env_id", PLAYTHROUGHS)
def test_a_stored_game_plays_as_it_did(env_id):
    moves, actions, score, stored_checksum = PLAYTHROUGHS[env_id]
    env, checksum, rewards = gymnasium.make(env_id), 0, []
    env.reset(options={"deal": 2})
    for move, action in zip(moves.split(", "), map(int, actions.split()), strict=True):
        assert env.unwrapped.move_name(action) == move
        observation, reward, terminated, _, info = env.step(action)
        legal = info["action_mask"] * (not terminated)
        checksum = zlib.crc32(observation.astype("int8").tobytes() + legal.tobytes(), checksum)
        rewards.append(reward)
    assert terminated and info["is_success"] and sum(rewards) == rewards[-1] == 1
    assert (info["score"], checksum) == (score, stored_checksum)
