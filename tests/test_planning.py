"""The batch of games against single `Game`s."""

import copy
from collections import Counter

import numpy as np
import pytest

from pyramid_env import Game, InputError, Rules
from pyramid_env.envs import observe
from pyramid_env.game import DRAW
from pyramid_env.planning import Games
from pyramid_env.solver import solve

DOWN = Rules("face-down")


def test_it_plays_as_single_games_do():
    rng, singles = np.random.default_rng(0), [Game(deal, rules) for deal in range(6) for rules in (Rules(), DOWN)]
    games = Games(singles)
    while not games.over.all():
        actions = games.random_actions(rng)
        games.step(actions)
        for game, action in zip(singles, actions, strict=True):
            if not game.over:
                game.play(action)
        assert games.keys() == [game.key for game in games] == [game.key for game in singles]
        assert games.keys(fair=True) == [game.view().key for game in singles]
        assert np.array_equal(games.action_masks, [game.action_mask for game in singles])
        assert np.array_equal(games.observe("table", "float32"), [observe(game, "table") for game in singles])
        assert games.scores("timed").tolist() == [game.score("timed") for game in singles]
        assert games.unseen_counts.tolist() == [len(game.unseen) for game in singles]
    assert games.won.tolist() == [game.won for game in singles]


def test_verdicts_are_the_solvers_or_say_that_they_are_open():
    singles = [Game(deal, DOWN) for deal in range(40)]
    exact, hurried = Games(singles).solve(), Games(singles).solve(50)
    assert exact.decided.all() and exact.winnable.tolist() == [solve(game).winnable for game in singles]
    assert not hurried.decided.all() and np.array_equal(hurried.winnable, exact.winnable & hurried.decided)


def test_samples_keep_what_is_seen_and_owe_nothing_to_the_true_order():
    game = Game(3, DOWN, ["draw"] * 20)
    view = game.view()
    from_game, from_view = (Games.sample(each, np.random.default_rng(0), 2400) for each in (game, view))
    assert np.array_equal(from_game.observe("all"), from_view.observe("all"))
    rng = np.random.default_rng(0)
    for worlds in (from_view, [view.sample(rng) for _ in range(2400)]):
        assert {world.view().key for world in worlds} == {view.key}
        counts = Counter(world.key for world in worlds)
        assert len(counts) == 24 and game.key in counts and min(counts.values()) > 60


def test_a_sampled_game_can_be_played_taken_back_and_solved():
    world = Game(3, DOWN, ["draw"]).view().sample(np.random.default_rng(1))
    start, solution = world.key, solve(world, "score")
    for action in solution.actions:
        world.play(action)
    assert world.score() == solution.score and world.key != start == world.copy(0).key


def test_keys_ignore_the_order_of_moves_but_not_the_rules():
    game = next(each for each in map(Game, range(99)) if sum(36 <= action < 43 for action in each.legal_actions) > 1)
    kings = [game.move_name(action) for action in game.legal_actions if 36 <= action < 43][:2]
    assert Game(game.deal, moves=kings).key == Game(game.deal, moves=kings[::-1]).key != game.key
    assert Game(1, Rules(redeals=1)).key != Game(1).key


def test_copies_are_independent_and_can_be_put_back():
    games = Games([Game(1), Game(2)])
    for part in (
        games.copy(),
        copy.copy(games),
        copy.deepcopy(games),
        games[:],
        games[[0, 1]],
        games[np.array([True, True])],
    ):
        part.step([DRAW, DRAW])
        assert games[0].move_count == 0
    games[[1]], games[0] = part[[0]], Game(7)
    assert [game.key for game in games] == [Game(7).key, Game(1, moves=["draw"]).key]
    assert not len(games[games.over].observe())


def test_pythons_copy_shares_nothing_with_a_game_or_a_view():
    game = Game(1, moves=["draw"])
    twin = copy.copy(game)
    twin.play("draw")
    assert (game.moves, twin.moves, twin.deal) == (["draw"], ["draw", "draw"], game.deal)
    twin.undo()
    twin.undo()
    game.undo()
    assert game.key == twin.key == Game(1).key
    view, views = game.view(), Games([game]).views()
    for each in (game, view):
        assert copy.copy(each).key == each.key and not np.shares_memory(copy.copy(each).state, each.state)
    assert copy.copy(views)[0].key == view.key and not np.shares_memory(copy.copy(views).states, views.states)


def test_misuse_is_named_and_moves_nothing():
    games, view = Games([Game(1), Game(2)]), Game(1).view()
    for actions, cause in (([DRAW, 99], "action 99 is not legal in game 1"), ([DRAW], "2 whole numbers")):
        with pytest.raises(InputError, match=cause):
            games.step(actions)
    assert games[0].move_count == 0
    with pytest.raises(InputError, match=r"Games\.sample"):
        Games([view])
    with pytest.raises(InputError, match="unseen cards, once each"):
        Games.arranged(view, [[view.unseen[0]] * len(view.unseen)])
    assert Games.arranged(view, [view.unseen[::-1]])[0].view(fair=False).stock[1:] == view.unseen[::-1]
