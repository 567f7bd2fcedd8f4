"""Deals 1 to 100, from their first move.

verdicts.csv, variant-verdicts.csv and challenges.jsonl are independent: separate solvers made them. shortest.csv is
not. Its lengths (0 for a lost deal) are pinned from our own solver, so they show a change, and do not prove that no win
is shorter.
"""

import csv
import json
from pathlib import Path

import pytest

from model import Model
from pyramid_env.game import ALL_RULES, Deal, Game, Rules
from pyramid_env.solver import solve

each_setting = pytest.mark.parametrize("rules", ALL_RULES, ids=lambda rules: rules.key)
DEALS = range(1, 101)


def lines_of(name):
    return Path(__file__).with_name(name).read_text("utf-8").splitlines()


def stored(name, rules):
    rows = csv.DictReader(lines_of(name))
    return {int(row["deal"]): int(row[rules.key]) for row in rows}


@each_setting
def test_the_verdicts_are_those_of_a_separate_solver(rules):
    assert {deal: solve(Game(deal, rules)).winnable for deal in DEALS} == stored("verdicts.csv", rules)


@each_setting
def test_the_shortest_wins_keep_their_lengths_and_win_on_the_plain_model(rules):
    lines = {deal: solve(Game(deal, rules), "shortest").moves for deal in DEALS}
    assert {deal: len(line) for deal, line in lines.items()} == stored("shortest.csv", rules)
    for deal, winnable in stored("verdicts.csv", rules).items():
        assert Model.deal(str(Deal.of(deal)), rules.stock, rules.redeals).replay(lines[deal]).won == winnable


@pytest.mark.parametrize("row", [*csv.reader(lines_of("variant-verdicts.csv"))][1:], ids=lambda row: "-".join(row[:4]))
def test_the_verdicts_under_the_other_rules_are_those_of_a_separate_solver(row):
    stock, redeals, win, overlap, winnable = row
    rules = Rules(stock, int(redeals), win, overlap == "true")
    lines = {deal: line for deal in DEALS if (line := solve(Game(deal, rules)).moves)}
    assert list(lines) == list(map(int, winnable.split()))
    assert all(Model.deal(str(Deal.of(deal)), **rules.fields).replay(line).won for deal, line in lines.items())


@pytest.mark.parametrize("known", [*map(json.loads, lines_of("challenges.jsonl"))])
def test_the_challenges_have_the_answers_of_a_breadth_first_search(known):
    game, rank, best = Game(known["deal"]), known["rank"], known["best_score"]
    assert solve(game, "score", scoring="microsoft").score == best
    moves = solve(game, "score", scoring="microsoft", target=best).moves
    assert len(moves) == known["moves_to_best_score"]
    assert Model.deal(known["deal"], "face-up", 2).replay(moves).microsoft_score() == best

    most = solve(game, "rank", rank=rank)
    assert most.achieved == len(known["moves_to_remove"])
    assert Game(game.deal, moves=most.moves).won == (most.achieved == known["most_with_a_win"])
    lengths = [len(solve(game, "rank", rank=rank, target=cards + 1).moves) for cards in range(most.achieved)]
    assert lengths == known["moves_to_remove"]
