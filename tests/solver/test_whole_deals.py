"""Deals 1 to 100, from their first move, in all six settings.

verdicts.csv is independent: a separate solver found which deals can be won. shortest.csv is not. Its lengths (0 for a
lost deal) are pinned from our own solver, so they show a change, and do not prove that no win is shorter.
"""

import csv
from pathlib import Path

import pytest

from model import Model
from pyramid_env.game import ALL_RULES, Deal, Game
from pyramid_env.solver import solve

pytestmark = pytest.mark.parametrize("rules", ALL_RULES, ids=lambda rules: rules.key)
DEALS = range(1, 101)


def stored(name, rules):
    rows = csv.DictReader(Path(__file__).with_name(name).read_text("utf-8").splitlines())
    return {int(row["deal"]): int(row[rules.key]) for row in rows}


def test_the_verdicts_are_those_of_a_separate_solver(rules):
    assert {deal: solve(Game(deal, rules)).winnable for deal in DEALS} == stored("verdicts.csv", rules)


def test_the_shortest_wins_keep_their_lengths_and_win_on_the_plain_model(rules):
    lines = {deal: solve(Game(deal, rules), "shortest").moves for deal in DEALS}
    assert {deal: len(line) for deal, line in lines.items()} == stored("shortest.csv", rules)
    for deal, winnable in stored("verdicts.csv", rules).items():
        assert Model.deal(str(Deal.of(deal)), rules.stock, rules.redeals).replay(lines[deal]).won == winnable
