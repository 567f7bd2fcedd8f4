"""The fair solver, against an expectimax on the plain model that prunes nothing, and against separate answers."""

import json
import random
import threading
from copy import copy
from fractions import Fraction
from functools import cache
from itertools import permutations, product
from pathlib import Path

import numpy as np
import pytest

from model import DECK, move_of
from pyramid_env import Game, InputError, Rules, View
from pyramid_env.game import ALL_RULES, Views
from pyramid_env.game.reader import Reading, read_deals
from pyramid_env.game.rules import EVERY_SETTING
from pyramid_env.game.step import STOCK, WASTE, place_in_play, settle
from pyramid_env.play.analysis.partial_game import PartialGame
from pyramid_env.solver import Limits, solve, solve_fair
from pyramid_env.solver.fair.api import best_fair_move
from solver.positions import model_of, small_position

ANSWERS = [json.loads(line) for line in Path(__file__).with_name("fair-chances.jsonl").read_text().splitlines()]
UNKNOWN_WASTE = Path(__file__).with_name("unknown-waste.txt")


def view_of(answer):
    return View.of(answer["position"], Rules(answer["stock"], answer["redeals"]))


def expectimax(view, unknown=()):
    """Each move's chance, as a fraction. Every legal move is tried, and every hidden card as the next, Kings too."""
    known = {}

    def turned(model, hidden):
        shown = hidden & {*model.waste[-1:], *model.stock[: model.face_up]}
        if not shown:
            return best(model, hidden)
        top = min(shown)
        return sum(turned(swapped(model, top, card), hidden - {card}) for card in hidden) / len(hidden)

    def best(model, hidden):
        talon = ("?" if card in hidden else card[0] for card in [*model.waste, "/", *model.stock])
        key = (*model.pyramid, *talon, model.redeals, *sorted(card[0] for card in hidden))
        if key not in known:
            chances = (turned(model.after(move), hidden) for move in model.moves())
            known[key] = max(chances, default=Fraction(model.won))
        return known[key]

    model = model_of(view)
    hidden = {DECK[card] for card in [*view.unseen, *view.state["cards"][0, list(unknown)]]}
    return {action: turned(model.after(move_of(view.move_name(action))), hidden) for action in view.legal_actions}


def swapped(model, first, second):
    other, model = {first: second, second: first}, copy(model)
    model.stock, model.waste = ([other.get(card, card) for card in pile] for pile in (model.stock, model.waste))
    return model


def small_view(rng, rules, pairs, most_unseen):
    """Most are on their first pass. In some, the player knows stock cards that lie above the unseen ones."""
    state = small_position(rng, rules, pairs).state
    cards, left, gap = state["cards"][0].tolist(), state["left"].item(), state["gap"].item()
    talon = [place for place in range(28, 52) if left >> place & 1]
    state["cards"][0, 28:] = [cards[place] for place in sorted(range(28, 52), key=talon.__contains__)]
    state["left"] = left % 2**28 | 2**52 - 2 ** (52 - len(talon))
    unseen = min(len(talon), rng.randint(2, most_unseen))
    state["seen"] = 52 - unseen
    state["gap"] = max(52 - len(talon), 52 - unseen - rng.choice([0, 0, 1, 1, gap % 5]))
    settle(state[0])
    return Game.at(state).view()


def forgetful_view(rng, rules, pairs, most_hidden):
    """A position at any point of any pass, and some of its talon's places, anywhere but in play."""
    view = small_view(rng, rules, pairs, 2) if rng.random() < 0.4 else View(small_position(rng, rules, pairs).state)
    left, seen = view.state[["left", "seen"]].item()
    in_play = [place_in_play(view.state, source) for source in (WASTE, STOCK)]
    places = [place for place in range(28, seen) if left >> place & 1 and place not in in_play]
    return view, rng.sample(places, min(len(places), rng.randint(3, most_hidden) - len(view.unseen)))


@cache
def cases(rules, count=60):
    """Small positions, most of them picked because luck matters there."""
    rng, found = random.Random(rules.key), []
    while len(found) < count:
        view = small_view(rng, rules, rng.randint(3, 6), 5)
        if len(found) % 6 == 0 or any(0 < chance < 1 for chance in solve_fair(view).chances.values()):
            found.append((view, expectimax(view)))
    return found


@pytest.mark.parametrize("rules", ALL_RULES, ids=lambda rules: rules.key)
def test_every_move_has_the_chance_of_an_unpruned_expectimax(rules):
    for view, expected in cases(rules):
        for limits in (Limits(), Limits(megabytes=0.001)):
            solution = solve_fair(view, limits)
            assert solution.chances == pytest.approx(expected, abs=1e-12), str(view)
        assert list(solution.chances.values()) == sorted(solution.chances.values(), reverse=True)
        assert solution.chance == pytest.approx(max(expected.values(), default=view.won))
        if actions := view.legal_actions[::-1]:
            first_best = max(actions, key=expected.get)
            assert best_fair_move(view, actions, Limits()) == (first_best, solution.chance)


@pytest.mark.parametrize("rules", ALL_RULES, ids=lambda rules: rules.key)
def test_with_unknown_places_every_move_has_the_chance_of_an_unpruned_expectimax(rules):
    rng, checked = random.Random(rules.key), 0
    while checked < 24:
        view, unknown = forgetful_view(rng, rules, rng.randint(3, 6), 5)
        chances = solve_fair(view, unknown=unknown).chances
        if unknown and (checked % 6 == 0 or any(0 < chance < 1 for chance in chances.values())):
            assert chances == pytest.approx(expectimax(view, unknown), abs=1e-12), (str(view), unknown)
            assert solve_fair(view, Limits(megabytes=0.001), unknown=unknown).chances == chances
            checked += 1


def where_the_rules_matter(rng, rules, forgetful, pairs):
    """A position and its unknown places. Luck matters there, and without any one new rule some chance is different."""
    usual = {"win": "pyramid", "overlap": False}
    others = {Rules(**rules.fields | {name: value}) for name, value in usual.items()} - {rules}
    while True:
        size = rng.choice(pairs)
        view, unknown = forgetful_view(rng, rules, size, 5) if forgetful else (small_view(rng, rules, size, 5), [])
        found = solve_fair(view, unknown=unknown)
        if bool(unknown) == forgetful and any(0 < chance < 1 for chance in found.chances.values()):
            states = view.state.repeat(len(others))
            states["rules"] = [other.code for other in others]
            for state in states:
                settle(state)
            if all(solve_fair(other, unknown=unknown).chances != found.chances for other in Views(states)):
                return view, unknown


@pytest.mark.parametrize("stock", ["face-up", "face-down"])
@pytest.mark.parametrize(("win", "overlap"), [("all", False), ("pyramid", True), ("all", True)])
def test_under_each_rule_every_move_has_the_chance_of_an_unpruned_expectimax(stock, win, overlap):
    rng = random.Random(f"{stock} {win} {overlap}")
    for redeals, forgetful, _ in product(range(3), (False, True), range(3)):
        view, unknown = where_the_rules_matter(rng, Rules(stock, redeals, win, overlap), forgetful, (3, 4, 5))
        expected = expectimax(view, unknown)
        for limits in (Limits(), Limits(megabytes=0.001)):
            chances = solve_fair(view, limits, unknown=unknown).chances
            assert chances == pytest.approx(expected, abs=1e-12), (str(view), unknown)


def test_a_forgotten_waste_is_solved_alike_whatever_stands_in_for_it():
    game, unknown, _ = PartialGame.of(next(read_deals(UNKNOWN_WASTE, Reading(unknown=True))), Rules())
    solutions = set()
    for cards in permutations(game.state["cards"][0, list(unknown)].tolist()):
        game.state["cards"][0, list(unknown)] = cards
        solution = solve_fair(game, unknown=unknown)
        assert sorted(solution.chances.values()) == [0, 0, 1 / 3] and solution.chances[game.action_of("Ad Qs")]
        solutions.add(solution.nodes)
    assert len(solutions) == 1


@pytest.mark.parametrize("place", [0, 27, 28, 29, 52, -1, "30"])
def test_only_a_covered_card_of_the_talon_can_be_unknown(place):
    with pytest.raises(InputError, match="unknown"):
        solve_fair(Game(2, moves=["draw"]), Limits(10), unknown=[place])


def test_the_chances_of_real_games_equal_those_of_a_separate_solver():
    for answer in ANSWERS:
        view = view_of(answer)
        expected = {view.action_of(move): chance for move, chance in answer["chances"].items()}
        assert solve_fair(view).chances == pytest.approx(expected, abs=1e-9)


def test_the_true_order_changes_nothing():
    view, rng = view_of(ANSWERS[0]), np.random.default_rng(0)
    solutions = [solve_fair(position) for position in (view, view.sample(rng), view.sample(rng))]
    assert len({(str(solution.chances), solution.nodes) for solution in solutions}) == 1


@pytest.mark.parametrize("rules", EVERY_SETTING, ids=lambda rules: rules.key)
def test_with_every_card_shown_it_agrees_with_the_solver(rules):
    for number in range(1, 9 if rules in ALL_RULES else 3):
        game = Game(number, rules)
        assert solve_fair(game.view(fair=False)).chance == solve(game).winnable


def test_a_finished_game_has_no_moves():
    won, lost = Game(2), Game(1)
    for action in solve(won).actions:
        won.play(action)
    while not lost.over:
        lost.play(lost.legal_actions[0])
    assert [(found.chance, found.chances) for found in map(solve_fair, (won, lost))] == [(1, {}), (0, {})]


def test_counts_too_large_for_an_integer_still_give_the_right_chance():
    """With 24 unseen cards and no redeal, two cards go if the lower one's partner comes first, or just after."""
    stock = ["Qc", "Jc", *(rank + suit for suit in "cdhs" for rank in "3T4958")][:24]
    rows = ["Ac", "2c --", *(" ".join(["--"] * size) for size in range(3, 8))]
    view = View.of("\n".join([*rows, f"Stock: {' '.join(stock)}"]), Rules("face-down", 0))
    assert len(view.unseen) == 24 and solve_fair(view).chance == pytest.approx(1 / 2 + 1 / 24, abs=1e-12)


def test_a_limit_gives_unknown_and_never_another_figure():
    view = view_of(ANSWERS[0])
    whole = solve_fair(view)
    for nodes in (1, 10, whole.nodes // 2, whole.nodes - 1):
        stopped = solve_fair(view, Limits(nodes))
        assert (stopped.chance, stopped.chances) == (None, None) and stopped.nodes <= nodes
    assert solve_fair(view, Limits(whole.nodes + 1)).chances == whole.chances
    fresh, cancel = Game(2).view(), threading.Event()
    assert solve_fair(fresh, Limits(seconds=0.01)).chance is None
    assert best_fair_move(fresh, fresh.legal_actions, Limits(1000)) is None
    threading.Timer(0.01, cancel.set).start()
    assert solve_fair(fresh, cancel=cancel).chance is None


def test_an_impossible_state_is_refused():
    view = Game(2).view()
    view.state["cards"][0, 0] = 99
    with pytest.raises(InputError):
        solve_fair(view)
