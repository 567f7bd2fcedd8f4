"""Rules that a text names are obeyed or refused, and never ignored."""

import csv
import io
import json

import pytest

from game.test_no_misreading import FIRST, A, read
from game.test_phrases import each, refused
from pyramid_env import Deal, Game, Rules
from pyramid_env.game.reader import Reading
from pyramid_env.game.rules import EVERY_SETTING
from pyramid_env.game.small_boards import board_deal

ALL, OVERLAP = Rules(win="all"), Rules(overlap=True)


def rules_in(text, **options):
    return [deal.rules for deal in read(text, **options)[0]]


def sheet(records):
    file = io.StringIO()
    csv.writer(file).writerows([records[0], *(record.values() for record in records)])
    return file.getvalue()


@pytest.mark.parametrize(
    "printed",
    [
        lambda rules: Deal(FIRST.cards, rules=rules),
        lambda rules: Game(FIRST, rules),
        lambda rules: Game(FIRST, rules, moves=["draw"]),
        lambda rules: Game(board_deal(FIRST, 4), rules),
        lambda rules: Game.at(Game(FIRST, rules, moves=["draw"]).state).deal,
    ],
    ids=range(5),
)
def test_all_that_is_printed_reads_back_with_its_rules(printed):
    for settings in (EVERY_SETTING, EVERY_SETTING[::-1]):
        texts = [str(printed(rules)) for rules in settings]
        deals, notices = read("\n".join(texts), usual=Rules(win="all", overlap=True))
        assert [deal.rules for deal in deals] == list(settings) and not notices
        assert deals == [Deal.of(text, Reading()) for text in texts]


@pytest.mark.parametrize("spell", [bool, int, lambda on: str(on).upper(), lambda on: str(on).lower()])
def test_rules_as_columns_and_keys(spell):
    records = [{"deal": A, **rules.fields, "overlap": spell(rules.overlap)} for rules in EVERY_SETTING]
    for text in (sheet(records), json.dumps(records), "\n".join(map(json.dumps, records))):
        assert rules_in(text) == list(EVERY_SETTING) and not read(text)[1]


@pytest.mark.parametrize(
    ("rules", "texts"),
    [
        (
            ALL,
            ["Win: all 52 cards", "win=all", "Goal: remove all cards", "To win, clear all 52 cards"],
        ),
        (ALL, ["Rules: all 52", "face-up, all 52 cards"]),
        (OVERLAP, ["Rules: overlap allowed", "Overlap: yes", "# with overlap", "Rules: overlap, 2 redeals"]),
        (Rules(), ["Win: pyramid", "Goal: clear the pyramid", "No overlap", "Overlap: off"]),
        (Rules(redeals=0, overlap=True), ["Rules: overlap, no redeal", "Overlap: on\nRedeals: 0"]),
    ],
    ids=range(5),
)
def test_ways_to_say_a_rule(rules, texts):
    for text in texts:
        assert rules_in(f"{text}\n{A}\n{A}") == [rules] * 2 and rules_in(f"{A}\n{text}") == [rules], text


@each(
    *("Rules: draw three", "Rules: deal 3", "Rules: Microsoft", "Rules:", "Rules: face-up, 3 cards", "Variant: Giza"),
    *("Win: any two rows", "Win: 1000 points", "Win: 28 cards", "Goal: 2 boards", "All 52 cards", "Overlap: maybe"),
    *("Rules: face-up, face-down", "You must clear the whole deck", "Stock is face up at times"),
)
def test_a_rule_that_is_not_understood_is_refused(text):
    for typed in (f"{text}\n{A}", f"{A}\n{text}", f"{text} / Deal: {A}"):
        refused(typed, "cannot tell what")
    name, _, value = text.partition(": ")
    if value:
        for typed in (json.dumps({"deal": A, name: value}), sheet([{"deal": A, name: value}])):
            refused(typed, "cannot tell what")


def test_a_result_or_a_title_is_no_rule():
    for text in (f"Easy win\n{A}", f"deal,win\n{A},yes", json.dumps({"deal": A, "win": False})):
        assert rules_in(text) == [None]
