"""Rules that a text names are obeyed or refused, and never ignored."""

import csv
import io
import json

import pytest

from game.test_no_misreading import FIRST, A, read
from game.test_phrases import each, refused
from game.test_positions import POSITION
from pyramid_env import Deal, Game, Rules
from pyramid_env.game.reader import Reading
from pyramid_env.game.rules import EVERY_SETTING, RULES_BY_NAME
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
    nested = json.dumps([{"rules": rules.fields, "deal": A} for rules in EVERY_SETTING])
    for text in (sheet(records), json.dumps(records), "\n".join(map(json.dumps, records)), nested):
        assert rules_in(text) == list(EVERY_SETTING) and not read(text)[1]


@pytest.mark.parametrize(
    ("rules", "texts"),
    [
        (
            ALL,
            ["Win: all 52 cards", "win=all", "Goal: remove all cards", "To win, clear all 52 cards"],
        ),
        (ALL, ["Rules: all 52", "Mode: all 52", "face-up, all 52 cards", "# all 52 cards", "Rules: pysolfc's pyramid"]),
        (OVERLAP, ["Rules: overlap allowed", "Overlap: yes", "# with overlap", "Rules: overlap, 2 redeals"]),
        (Rules(), ["Win: pyramid", "Goal: clear the pyramid", "No overlap", "Overlap: off", "Rules: Microsoft"]),
        (Rules(redeals=0, overlap=True), ["Rules: overlap, no redeal", "Overlap: on\nRedeals: 0"]),
    ],
    ids=range(5),
)
def test_ways_to_say_a_rule(rules, texts):
    for text in texts:
        assert rules_in(f"{text}\n{A}\n{A}") == [rules] * 2 and rules_in(f"{A}\n{text}") == [rules], text


@each(
    *("Rules: draw three", "Rules: deal 3", "Rules: Giza", "Rules:", "Rules: face-up, 3 cards", "Variant: Giza"),
    *("Win: any two rows", "Win: 1000 points", "Win: 28 cards", "Goal: 2 boards", "All 52 cards", "Overlap: maybe"),
    *("Rules: face-up, face-down", "You must clear the whole deck", "Stock is face up at times"),
    *("Mode: relaxed", "Game mode: hard", "Strict Pyramid"),
)
def test_a_rule_that_is_not_understood_is_refused(text):
    for typed in (f"{text}\n{A}", f"{A}\n{text}", f"{text} / Deal: {A}"):
        refused(typed, "cannot tell what")
    name, _, value = text.partition(": ")
    if value:
        for typed in (json.dumps({"deal": A, name: value}), sheet([{"deal": A, name: value}])):
            refused(typed, "cannot tell what")


def test_rules_are_read_by_name_and_unknown_ones_are_not_to_be_commented_out():
    for name, rules in RULES_BY_NAME.items():
        assert rules_in(f"Rules: {name}\n{A}") == rules_in(json.dumps({"rules": name, "deal": A})) == [rules]
    refused(f"Rules: Giza\n{A}", "or give flags")


def test_a_result_or_a_title_is_no_rule():
    for text in (f"Easy win\n{A}", f"Microsoft\n{A}", f"deal,win\n{A},yes", json.dumps({"deal": A, "win": False})):
        assert rules_in(text) == [None]


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("{A}\nRules: face-down\n{A}", [None, "face-down-1"]),
        ("Rules: overlap\n{A}\n{A}\nRules: 1 redeal\n{A}\n{A}", ["face-up-2-overlap"] * 2 + ["face-up-1"] * 2),
        ("Win: all\nface-down\n{A}\nDeal 2\nface-up\n{A}", ["face-down-1-all", "face-up-2-all"]),
        ("Rules: face-down / Deal: {A}\n{A}", ["face-down-1", None]),
        ("Redeals: 0\n{A}\nRedeals: 1\n{A}", ["face-up-0", "face-up-1"]),
        ("Redeals: 0\n{A}\nRules: face-up, 2 redeals\n{A}", ["face-up-0", "face-up-2"]),
        ("{A}\n# face-down\n{A}", [None, "face-down-1"]),
    ],
    ids=range(7),
)
def test_rules_hold_for_the_deals_below_them(text, keys):
    deals, notices = read(text.format(A=A))
    assert [deal.rules and deal.rules.key for deal in deals] == keys and deals == [FIRST] * len(keys) and not notices


@each("{A}\n{A}\nRules: face-down", "Rules: face-up\n{A}\nRules: face-down", "Redeals: 0\n{A}\n{A}\nRedeals: 1\n{A}")
def test_rules_that_are_above_no_deal_are_refused(text):
    refused(text.format(A=A), "line ")


@pytest.mark.parametrize("deal", [FIRST, board_deal(FIRST, 5)], ids=["whole", "small"])
def test_a_count_of_redeals_beside_a_new_deal_is_the_rule(deal):
    records = [{"deal": str(deal), "redeals": 0}] * 2
    for text in (f"Redeals: 0\n{deal}\n{deal}", sheet(records), json.dumps(records)):
        assert read(text) == ([deal] * 2, "") and rules_in(text) == [Rules(redeals=0)] * 2


def test_a_pass_stays_with_its_position():
    text = f"Rules: face-down\n{POSITION.replace('Redeals left: 1', 'Pass 2 of 3')}\n" * 2
    assert [(Game(deal).rules.key, Game(deal).current_pass) for deal in read(text)[0]] == [("face-down-2", 2)] * 2
