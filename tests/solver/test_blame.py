"""Mistake, bad luck or unclear."""

import numpy as np
import pytest

from pyramid_env import Game, Rules
from pyramid_env.play.analysis.narration import verdict_kind, verdict_text
from pyramid_env.solver import last_winnable, solve, verdicts
from pyramid_env.solver.blame import blame, fair_chances
from pyramid_env.solver.verdicts import judge_move, sampled_judgement
from pyramid_experiments.evaluation.blunders import find_blunder
from solver.test_fair import ANSWERS, view_of


def test_a_move_that_throws_away_a_good_chance_is_a_mistake_with_its_cost():
    view = view_of(ANSWERS[0])
    games = (view.sample(np.random.default_rng(seed)) for seed in range(9))
    before, action = next(game for game in games if solve(game).winnable), view.action_of("Qd Ad")
    found = blame(before, action)
    assert (verdict_kind(found), found.judgement.cost) == ("mistake", 0.75)
    assert "The exact chance fell from 75% to 0%" in verdict_text(found)


def test_an_exact_verdict_allows_a_point_and_no_more():
    met = set()
    for answer in ANSWERS[1:]:
        view, chances = view_of(answer), answer["chances"]
        exact = fair_chances(view)
        for move, chance in chances.items():
            judged, cost = judge_move(view, view.action_of(move), exact), max(chances.values()) - chance
            assert judged.cost == pytest.approx(cost, abs=1e-9)
            assert judged.verdict == ("mistake" if cost > 0.01 else "bad-luck")
            met.add((judged.verdict, 0 < cost < 0.05))
    assert {("mistake", True), ("mistake", False), ("bad-luck", False)} <= met


def test_sampling_finds_a_large_error_and_clears_a_best_move():
    view = view_of(ANSWERS[0])
    bad, good, equal = map(view.action_of, ("Qd Ad", "4c 9s", "Ad Qc"))
    judged = sampled_judgement(view, bad, [good])
    assert (judged.verdict, judged.best, judged.cost, judged.chances[1]) == ("mistake", good, None, 0)
    assert sampled_judgement(view, good, [bad, equal]).verdict == "bad-luck"
    assert sampled_judgement(view, good, [equal], nodes=1).verdict == "unclear"  # one round of ties proves nothing


def test_running_out_of_nodes_is_never_evidence(monkeypatch):
    monkeypatch.setattr(verdicts, "QUICK_NODES", 1)
    monkeypatch.setattr(verdicts, "_HARD_NODES", 1)
    view = view_of(ANSWERS[0])
    bad, good = map(view.action_of, ("Qd Ad", "4c 9s"))
    assert {sampled_judgement(view, *moves).verdict for moves in ((bad, [good]), (good, [bad]))} == {"unclear"}


def test_the_better_line_wins_and_the_true_order_changes_no_verdict():
    met = set()
    for number in range(13, 25):
        game = Game(number, Rules("face-down", 2 - number % 2))
        while not game.over:
            game.play(game.legal_actions[0])
        if game.won or (moves := last_winnable(game)) is None:
            continue
        before, action = game.copy(moves), game.actions[moves]
        found = blame(before, action)
        assert Game(game.deal, game.rules, [*before.actions, *found.win]).won
        if before.stock_known:
            assert (found.judgement.verdict, found.judgement.cost) == ("mistake", 1)
        else:
            assert blame(before.view().sample(np.random.default_rng(1)), action).judgement == found.judgement
        met.add(before.stock_known)
    assert met == {True, False}


def test_a_blunder_is_the_move_that_an_independent_solver_blames():
    """The chances are those of fair-chances.jsonl, which another program worked out."""
    view = view_of(ANSWERS[0])
    chances = {view.action_of(move): chance for move, chance in ANSWERS[0]["chances"].items()}
    games = (view.sample(np.random.default_rng(seed)) for seed in range(9))
    game = next(game for game in games if solve(game).winnable)
    game.play("Qd Ad")
    while not game.over:
        game.play(game.legal_actions[-1])
    blunder = find_blunder(game)
    assert (blunder.move, blunder.verdict, blunder.stock_seen) == (1, "mistake", False)
    assert blunder.cost == max(chances.values()) - chances[view.action_of("Qd Ad")]
    assert chances[view.action_of(blunder.better)] == max(chances.values())
