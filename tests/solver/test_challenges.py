"""The objectives "score" and "rank" as a caller meets them. test_exact.py checks that their answers are the best."""

import threading

import pytest

from pyramid_env import Game, InputError
from pyramid_env.solver import Limits, solve

CHALLENGES = [
    {"objective": "score", "scoring": "microsoft", "target": 400},
    {"objective": "rank", "rank": "A", "target": 2},
]


@pytest.mark.parametrize("challenge", CHALLENGES, ids=str)
def test_a_limit_in_any_of_the_searches_gives_unknown(challenge):
    whole = solve(Game(2), **challenge)
    assert solve(Game(2), limits=Limits(whole.nodes), **challenge).actions == whole.actions
    cancel = threading.Event()
    cancel.set()
    for stop in ({"limits": Limits(whole.nodes // 2)}, {"limits": Limits(whole.nodes - 1)}, {"cancel": cancel}):
        found = solve(Game(2), **challenge, **stop)
        assert (found.winnable, found.actions, found.achieved) == (None, (), None)


def test_a_score_counts_from_the_deal_and_a_rank_from_the_position():
    game = Game(2)
    line = iter(solve(game, "rank", rank="A").moves)
    while not any("A" in move for move in game.moves):
        game.play(next(line))
    assert solve(game, "score", scoring="microsoft", target=game.score("microsoft")).moves == ()
    assert solve(game, "rank", rank="A").achieved == solve(Game(2), "rank", rank="A").achieved - 1


def test_a_finished_game_has_an_empty_line():
    game = Game(2, moves=solve(Game(2)).moves)
    for challenge in (*CHALLENGES, {"objective": "score"}):
        found = solve(game, **challenge)
        assert (found.winnable, found.moves) == (True, ())


def test_a_rank_has_several_names():
    assert len({solve(Game(2), "rank", rank=rank, target=2).moves for rank in ("T", "t", "10", 10)}) == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"objective": "rank"}, "needs a rank"),
        ({"objective": "score", "rank": "A"}, "needs the objective rank"),
        ({"objective": "rank", "rank": "14"}, "must be A, .* not '14'"),
        ({"target": 3}, "needs the objective score or rank"),
        ({"objective": "score", "scoring": "timed"}, "standard, microsoft"),
        *(({"objective": "score", "target": target}, "whole number") for target in (-1, 1.5, True, "3")),
    ],
)
def test_a_bad_challenge_is_named(arguments, cause):
    with pytest.raises(InputError, match=cause):
        solve(Game(2), **arguments)
