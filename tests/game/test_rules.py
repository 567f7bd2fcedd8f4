"""The compiled step against the plain model, and the game object around it."""

import random
import re
from pathlib import Path

import numpy as np
import pytest

from model import Model, move_of
from pyramid_env.game import ACTIONS, ALL_RULES, DRAW, Game, Rules, board_deal, card_name
from pyramid_env.game.rules import EVERY_SETTING, NAMED_RULES
from pyramid_env.game.step import ACTION_SOURCES, FIRST_KING, king_actions, step_all
from pyramid_env.solver import solve
from pyramid_env.support.errors import InputError
from pyramid_env.support.jit import kernel
from solver.positions import model_of, small_position


def names(cards):
    return [None if card is None else card_name(card) for card in cards]


def assert_same(game, model, rng):
    moves = [move_of(game.move_name(action)) for action in game.legal_actions]
    assert len(moves) == len(model.moves()) and set(moves) == set(model.moves())
    assert names(game.pyramid) == model.pyramid
    assert names(game.waste) == model.waste
    assert names(game.stock) == [card if card in model.shown else None for card in model.stock]
    assert set(names(game.unseen)) == set(model.stock) - model.shown
    assert {model.pyramid[place] for place in game.free_places} == set(model.free())
    assert (game.won, game.over, game.redeals_left) == (model.won, not model.moves(), model.redeals)
    assert (game.score(), game.score("microsoft")) == (model.points, model.microsoft_score())
    assert game.score("timed") == model.timed_score(2 * len(game.actions))
    seconds = rng.choice([0, 9.9, 10, 29, 31, rng.uniform(0, 2000)])
    assert game.score("timed", seconds) == model.timed_score(seconds)


@pytest.mark.parametrize("rules", ALL_RULES, ids=lambda rules: rules.key)
def test_random_play_with_undo_matches_the_model(rules):
    rng = random.Random(rules.key)
    # Random play hardly ever wins, so some games follow a winning line.
    lines = {deal: line for deal in range(100, 220) if (line := solve(Game(deal, rules)).moves)}
    for deal in [*range(20), *list(lines)[:3]]:
        game = Game(deal, rules)
        models = [Model.deal(str(game.deal), rules.stock, rules.redeals)]
        assert_same(game, models[-1], rng)
        while not game.over:
            if game.actions and rng.random() < 0.1:
                game.undo()
                models.pop()
            else:
                move = lines[deal][game.move_count] if deal in lines else game.move_name(rng.choice(game.legal_actions))
                game.play(move)
                models.append(models[-1].replay([move]))
            assert_same(game, models[-1], rng)
        assert game.won or deal not in lines
        assert 5 * len(set(game.removed)) == models[-1].points
        assert Game(deal, rules, game.moves).state.tobytes() == game.state.tobytes()
    assert len(lines) >= 3


@kernel
def king_actions_of(states):
    return king_actions(states[0])


@pytest.mark.parametrize("rules", EVERY_SETTING, ids=lambda rules: rules.key)
def test_every_setting_matches_the_model_on_any_board(rules):
    rng, seen = random.Random(rules.key), set()
    games = [Game(board_deal(deal, rows), rules) for rows in (4, 5, 6, 7) for deal in range(2)]
    games += [Game.at(small_position(rng, rules, rng.randint(1, 4)).state) for _ in range(40)]
    for game in games:
        model = model_of(game)
        model.shown = {*model.waste, *filter(None, names(game.stock))}
        assert_same(game, model, rng)
        while not game.over:
            kings = [action for action in game.legal_actions if len(game.action_cards(action)) == 1]
            assert king_actions_of(game.state) == sum(1 << action for action in kings)
            action = rng.choice(game.legal_actions[:-1] or game.legal_actions)
            if not set(game.action_cards(action)) <= set(game.in_play):
                seen.add("overlap on one diagonal" if action >= FIRST_KING else "overlap on two")
            if not any(model.pyramid):
                seen.add("play after the pyramid")
            model = model.replay([game.move_name(action)])
            game.play(action)
            assert_same(game, model, rng)
        seen.add(game.won)
    overlaps = {"overlap on one diagonal", "overlap on two"} if rules.overlap else set()
    assert seen == {True, False} | overlaps | ({"play after the pyramid"} if rules.win == "all" else set())


def test_the_keys_and_texts_name_only_the_unusual_rules():
    assert (Rules().key, str(Rules())) == ("face-up-2", "face-up, 2 redeals")
    rules = Rules(win="all", overlap=True)
    assert (rules.key, str(rules)) == ("face-up-2-all-overlap", "face-up, 2 redeals, all 52 cards, overlap")
    assert len({rules.key for rules in EVERY_SETTING}) == len({rules.code for rules in EVERY_SETTING}) == 24


def test_actions_are_numbered_by_source():
    pairs = [[first, second] for first in range(9) for second in range(first + 1, 9)]
    assert ACTION_SOURCES.tolist() == pairs + [[source, source] for source in range(9)]
    assert (ACTIONS, DRAW) == (46, 45)
    game, rng = Game(5), random.Random(0)
    while not game.over:
        for action in set(game.legal_actions) - {DRAW}:
            assert set(game.action_cards(action)) == {game.in_play[source] for source in ACTION_SOURCES[action]}
        game.play(rng.choice(game.legal_actions))


def test_an_illegal_move_changes_nothing():
    game = Game(42, moves=["draw"])
    before = game.state.tobytes()
    for action in set(range(-70, 140)) - set(game.legal_actions):
        assert step_all(game.state, np.array([action])) == 0
        with pytest.raises(InputError, match="not legal"):
            game.play(action)
    for name in ("redeal", "", "Ac Ad"):
        with pytest.raises(InputError, match=r"legal: .*draw"):
            game.play(name)
    assert game.state.tobytes() == before and game.moves == ["draw"]


def test_a_move_may_be_named_in_any_case_and_order():
    game = Game(2)
    for name in solve(game).moves:
        assert game.move_name(game.action_of(" ".join(name.swapcase().split()[::-1]))) == name
        game.play(name)
    assert game.won


def test_undo_stops_at_the_deal_and_copies_are_independent():
    game = Game(7, moves=["draw", "draw"])
    first, whole = game.copy(1), game.copy()
    game.undo()
    game.undo()
    assert (first.moves, whole.moves, game.moves) == (["draw"], ["draw", "draw"], [])
    with pytest.raises(InputError, match="no move to undo"):
        game.undo()


def test_passes_are_counted():
    game = Game(3, moves=["draw"] * 24)
    assert game.current_pass == 1
    game.play("redeal")
    assert (game.current_pass, game.waste, len(game.stock)) == (2, [], 24)


@pytest.mark.parametrize("seconds", [-1, float("nan"), float("inf")])
def test_an_impossible_clock_is_refused(seconds):
    with pytest.raises(InputError, match="seconds"):
        Game(2).score("timed", seconds)


def test_the_stock_picks_the_default_redeals():
    assert (Rules().redeals, Rules("face-down").redeals, Rules("face-down", 0).redeals) == (2, 1, 0)


@pytest.mark.parametrize(
    "arguments",
    [("up",), ([],), *(("face-up", *more) for more in ([3], [True], ["1"], [2, "deck"], [2, "all", "no"]))],
)
def test_unknown_rules_are_refused(arguments):
    with pytest.raises(InputError, match="must be one of"):
        Rules(*arguments)


def test_the_rules_page_has_each_programs_settings():
    page = (Path(__file__).parents[2] / "docs" / "rules.md").read_text("utf-8")
    rows = re.findall(r"(?m)^\| (.+) \| `(face-\w+)` \| (\d)(?:, or (\d) on (\w+))? \|(.*)\|$", page)
    listed = {}
    for programs, stock, redeals, other, level, also in rows:
        rules = Rules(stock, int(redeals), "all" if "all" in also else "pyramid", "overlap" in also)
        listed |= dict.fromkeys(programs.lower().split("; "), rules)
        if level:
            listed[f"{programs} on {level}".lower()] = Rules(stock, int(other))
    assert listed == {name.lower(): rules for name, rules in NAMED_RULES.items()}
