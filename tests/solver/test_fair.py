"""The fair solver, against an expectimax on the plain model that prunes nothing, and against separate answers."""

import json
import random
import threading
from fractions import Fraction
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from model import Model, move_of
from pyramid_env import Game, InputError, Rules, View
from pyramid_env.game import ALL_RULES
from pyramid_env.game.step import settle
from pyramid_env.solver import Limits, solve, solve_fair
from pyramid_env.solver.fair.api import best_fair_move
from solver.positions import model_of, small_position

ANSWERS = [json.loads(line) for line in Path(__file__).with_name("fair-chances.jsonl").read_text().splitlines()]


def view_of(answer):
    return View.of(answer["position"], Rules(answer["stock"], answer["redeals"]))


def expectimax(view):
    """Each move's chance, as a fraction. Every legal move is tried, and every unseen card as the next, Kings too."""
    known = {}

    def after(model, unseen, move):
        hidden, outcomes = model.stock[len(model.stock) - unseen :], []
        moved = model.after(move)
        if not unseen or not set(hidden) & {*moved.waste[-1:], *moved.stock[: moved.face_up]}:
            return best(moved, unseen)
        for card in hidden:
            stock = [*model.stock[:-unseen], card, *(other for other in hidden if other != card)]
            outcomes.append(Model(model.rows, stock, model.waste, model.face_up, model.redeals).after(move))
        return sum(best(outcome, unseen - 1) for outcome in outcomes) / unseen

    def best(model, unseen):
        ranks, shown = [card[0] for card in model.stock], len(model.stock) - unseen
        key = (*model.pyramid, *ranks[:shown], unseen, *sorted(ranks[shown:]), model.redeals, *model.waste)
        if key not in known:
            known[key] = max((after(model, unseen, move) for move in model.moves()), default=Fraction(model.won))
        return known[key]

    model = model_of(view)
    return {action: after(model, len(view.unseen), move_of(view.move_name(action))) for action in view.legal_actions}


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


def test_the_chances_of_real_games_equal_those_of_a_separate_solver():
    for answer in ANSWERS:
        view = view_of(answer)
        expected = {view.action_of(move): chance for move, chance in answer["chances"].items()}
        assert solve_fair(view).chances == pytest.approx(expected, abs=1e-9)


def test_the_true_order_changes_nothing():
    view, rng = view_of(ANSWERS[0]), np.random.default_rng(0)
    solutions = [solve_fair(position) for position in (view, view.sample(rng), view.sample(rng))]
    assert len({(str(solution.chances), solution.nodes) for solution in solutions}) == 1


@pytest.mark.parametrize("rules", ALL_RULES, ids=lambda rules: rules.key)
def test_with_every_card_shown_it_agrees_with_the_solver(rules):
    for number in range(1, 9):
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
