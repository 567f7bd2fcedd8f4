"""Whole deals, limits, threads and misuse."""

import random
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from model import Model
from pyramid_env import Game, InputError, Rules
from pyramid_env.game import ALL_RULES
from pyramid_env.solver import Limits, api, last_winnable, solve, winning_actions

OBJECTIVES = ("win", "shortest", "score", "clear")


def answer(solution):
    return solution.winnable, solution.actions, solution.score


def test_whole_deals_replay_and_kinder_rules_never_lose_more():
    wins = 0
    for deal in range(1, 41):
        won = {}
        for rules in ALL_RULES:
            game = Game(deal, rules)
            found = solve(game)
            won[rules] = Model.deal(str(game.deal), rules.stock, rules.redeals).replay(found.moves).won
            assert found.winnable is won[rules] and not game.actions
        for rules in ALL_RULES:
            assert won[rules] <= won[Rules(rules.stock, min(2, rules.redeals + 1))]
            assert won[rules] <= won[Rules("face-up", rules.redeals)]
        wins += sum(won.values())
    assert 60 < wins < 140


@pytest.mark.parametrize("objective", OBJECTIVES)
def test_a_finished_game_has_an_empty_line(objective):
    won, lost = Game(2, moves=solve(Game(2)).actions), Game(1, Rules("face-down", 0))
    while not lost.over:
        lost.play(lost.legal_actions[-1])
    assert answer(solve(won, objective)) == (True, (), won.score())
    assert answer(solve(lost, objective)) == (False, (), lost.score())
    assert winning_actions(won) == {}


def test_last_winnable_finds_the_losing_move():
    rng, kinds = random.Random(0), set()
    for deal in range(12):
        game = Game(deal, Rules("face-down"))
        while not game.over:
            game.play(rng.choice(game.legal_actions))
        good = [moves for moves in range(game.move_count + 1) if solve(game.copy(moves)).winnable]
        assert last_winnable(game) == max(good, default=None)
        kinds.add(bool(good))
    assert kinds == {True, False}
    won = Game(2, moves=solve(Game(2)).actions)
    assert last_winnable(won) == won.move_count


@pytest.mark.parametrize("objective", OBJECTIVES)
def test_a_node_limit_gives_the_true_answer_or_none(objective):
    verdicts = set()
    for deal in range(12):
        game = Game(deal, Rules("face-down"))
        whole = solve(game, objective)
        for nodes in (1, max(1, whole.nodes // 2), max(1, whole.nodes - 1), whole.nodes):
            found = solve(game, objective, Limits(nodes=nodes))
            assert found.nodes <= nodes
            assert answer(found) == (answer(whole) if nodes == whole.nodes else (None, (), 0))
            verdicts.add(found.winnable)
    assert verdicts == {True, False, None}


def test_pauses_change_nothing(monkeypatch):
    whole = [answer(solve(Game(2), objective)) for objective in OBJECTIVES]
    monkeypatch.setattr("pyramid_env.solver.limits._NODES_PER_CALL", 97)
    assert [answer(solve(Game(2), objective)) for objective in OBJECTIVES] == whole


def test_time_limits_and_cancelling_give_unknown():
    assert solve(Game(2), "shortest", Limits(seconds=1e-12)).winnable is None
    assert set(winning_actions(Game(2), Limits(nodes=1)).values()) == {None}
    cancel = threading.Event()
    assert solve(Game(2), cancel=cancel).winnable is True
    cancel.set()
    assert solve(Game(2), cancel=cancel).winnable is None


def test_an_interrupt_between_slices_leaves_the_solver_usable(monkeypatch):
    whole, advance, budgets = answer(solve(Game(2), "shortest")), api.advance, []

    def interrupted(space, budget):
        budgets.append(budget)
        if len(budgets) == 3:
            raise KeyboardInterrupt
        return advance(space, min(budget, 50))

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(api, "advance", interrupted)
        solve(Game(2), "shortest")
    assert max(budgets) <= 10**6, "compiled code ignores Ctrl-C, so it must come back soon"
    assert answer(solve(Game(2), "shortest")) == whole


def test_threads_give_the_same_answers():
    jobs = [(Game(deal, Rules("face-down")), objective) for deal in range(12) for objective in OBJECTIVES]
    with ThreadPoolExecutor(4) as pool:
        threaded = list(pool.map(lambda job: answer(solve(*job)), jobs))
    assert threaded == [answer(solve(*job)) for job in jobs]


def test_a_solution_keeps_its_moves_when_the_game_goes_on():
    game = Game(2)
    found = solve(game)
    game.play("draw")
    assert Game(2, moves=found.moves).won


def test_a_view_is_solved_only_if_it_hides_nothing():
    game = Game(2)
    for function in (solve, winning_actions):
        with pytest.raises(InputError, match="pass the Game"):
            function(game.view())
    assert answer(solve(game.view(fair=False))) == answer(solve(game))
    game = Game(2, moves=["draw"] * 24)
    assert winning_actions(game.view()) == winning_actions(game)


def test_an_infinite_limit_is_no_limit():
    assert solve(Game(2), limits=Limits(nodes=float("inf"), seconds=float("inf"))).winnable


@pytest.mark.parametrize(
    "limit", [{"nodes": 0}, {"seconds": float("nan")}, {"megabytes": 0}, {"megabytes": 1e9}], ids=str
)
def test_a_bad_limit_is_named(limit):
    with pytest.raises(InputError, match=next(iter(limit))):
        Limits(**limit)


def test_a_bad_objective_is_named():
    with pytest.raises(InputError, match="objective must be one of win, shortest, score"):
        solve(Game(2), "fastest")
