"""What is written in a documented form reads back the same. With a card short, it is refused."""

import json
import random
import re
from pathlib import Path

import pytest

from game.test_no_misreading import FIRST, SECOND, A, B, lines, read
from game.test_phrases import MIDGAME, each
from game.test_positions import POSITION
from game.typing_deals import BARE, LAYOUTS, POSITION_LAYOUTS, SUITED, TABLES, table
from pyramid_env import Deal, Game, InputError, Rules
from pyramid_env.game.reader import phrases

SPELLINGS = SUITED | BARE


def sample(name):
    return (Path(__file__).parent / "misread" / name).read_text("utf-8")


def spelled(spelling, cards):
    return [card if card in ("--", "??") else SPELLINGS[spelling](card) for card in cards]


def without_suits(deal):
    return re.sub(r"\b([2-9TJQKA])[cdhs]\b", r"\1", str(deal).split(" / Removed")[0])


def assert_same(deals, expected, spelling):
    assert [deal.suited for deal in deals] == [spelling in SUITED] * len(expected)
    shown = str if spelling in SUITED else without_suits
    assert list(map(shown, deals)) == list(map(shown, expected))


@pytest.mark.parametrize("layout", LAYOUTS | TABLES)
def test_a_deal_reads_back_and_a_short_one_is_refused(layout):
    rng, write = random.Random(layout), (LAYOUTS | TABLES)[layout]
    for spelling in [*rng.sample(list(SUITED), 2), *BARE]:
        deal = Deal.numbered(rng.randrange(10**6))
        cards = spelled(spelling, str(deal).split())
        if spelling == "rank digits" and "packed" in layout and re.search(r"10|(?<!\S)1[1-3]\b", write(cards)):
            with pytest.raises(InputError):  # "10" is a ten, although an Ace and a ten would make the count come out
                read(write(cards))
            continue
        assert_same(read(write(cards))[0], [deal], spelling)
        del cards[rng.randrange(52)]
        for above in ("", "Redeals: 0\n"):
            with pytest.raises(InputError):
                read(above + write(cards), unknown=True)


def random_piles(rng):
    """A game with a gap in its pyramid, and its piles as it prints them."""
    game = Game(rng.randrange(10**6))
    for _ in range(rng.randrange(8, 50)):
        if not game.over:
            game.play(rng.choice(game.legal_actions))
    if None not in game.pyramid:
        return random_piles(rng)
    _, *rows = str(game).splitlines()
    labelled = dict(row.split(": ") for row in rows[7:])
    piles = {"pyramid": " ".join(rows[:7]).split()}
    piles |= {pile.lower(): labelled[pile].replace("--", "").split() for pile in ("Stock", "Waste", "Removed")}
    return piles, int(labelled["Redeals left"])


@pytest.mark.parametrize("layout", POSITION_LAYOUTS)
def test_a_position_reads_back_and_a_short_one_is_refused(layout):
    rng, write = random.Random(layout), POSITION_LAYOUTS[layout]
    for spelling in ["plain", "symbols", "upper", "ranks", "ranks", "rank digits"]:
        piles, redeals = random_piles(rng)
        expected = read(POSITION_LAYOUTS["triangle"](piles, redeals))[0]
        piles = {pile: spelled(spelling, cards) for pile, cards in piles.items()}
        assert_same(read(write(piles, redeals))[0], expected, spelling)
        assert_same(read(write(piles | {"removed": []}, redeals))[0], expected, spelling)
        for pile in filter(piles.get, ("pyramid", "stock", "waste")):
            short = list(piles[pile])
            del short[rng.randrange(len(short))]
            with pytest.raises(InputError):
                read(write(piles | {pile: short}, redeals))


def test_a_ten_is_a_ten_whatever_the_count():
    with pytest.raises(InputError, match="the deal has 50 cards"):
        read(sample("tens.txt"), unknown=True)
    (deal,), notices = read(sample("tens.txt").replace("x22", "x24"), unknown=True)
    assert [card // 4 for card in deal.cards[:28]] == [card // 4 for card in FIRST.cards[:28]] and not notices


@each("column-beside.csv", "rank-suit.csv", "comments.txt")
def test_a_sheet_or_comments_give_the_deal(text):
    assert read(sample(text)) == ([SECOND], "")


def test_seven_cards_first_need_a_layout():
    with pytest.raises(InputError, match=r"line 1: .*--layout"):
        read(sample("seven-first.txt"))
    assert read(sample("seven-first.txt"), layout="diagonals") == ([SECOND], "")


@pytest.mark.parametrize(
    ("name", "numbers", "rules"),
    [
        ("face-down-named.txt", [2], Rules("face-down", 0)),
        ("redeals-above-deals.txt", [1, 2, 3, 4, 5], Rules(redeals=0)),
        ("rule-all-52.txt", [3], Rules(win="all")),
        ("rule-overlap.txt", [None], Rules(overlap=True)),
    ],
)
def test_a_file_is_read_under_its_rules(name, numbers, rules):
    deals, notices = read(sample(name))
    assert [deal.rules for deal in deals] == [rules] * len(numbers) and not notices
    assert all(number is None or deal == Deal.of(number) for deal, number in zip(deals, numbers, strict=True))


@pytest.mark.parametrize(
    ("name", "words"),
    [("challenge-deals-left.txt", "line [12]: .* put # before it"), ("stock-arrow.txt", "line 8: .* 'Stock:'")],
)
def test_a_refusal_of_prose_names_the_cure(name, words):
    with pytest.raises(InputError, match=words):
        read(sample(name))


@each(
    *(
        "# stuck, stock, waste, pyramid",
        '# he said, "draw',
        "#3 cards left",
        "#PASS",
        "## I had 3 left",
        "// Kh was gone",
    ),
    *("# Stock: 3s Jh 2d", "# Redeals left: none, I think", "# Rules: draw three", "# 52 cards", "# 3 cards", "# top"),
    *("# top last", "# reversed", "# 5 redeals", "# all cards", "# my game", "# (4d) ?? --", "# a;b\tc | d", "#"),
    *("# waste reversed", "# {", "# see https://cards.example/?stock=1", "# moves: draw", "# " + "Kh " * 30),
)
def test_a_comment_is_never_refused(text):
    typed = table(A.split(), ",").splitlines()
    beside = [f"{a},{b}" for a, b in zip(A.split(), A.split()[28:] + [""] * 4, strict=False)]
    forms = [
        ([A, B], [FIRST, SECOND]),
        (typed, [FIRST]),
        (POSITION.splitlines() * 2, [MIDGAME] * 2),
        (["name,deal", f"x,{A}", f"y,{B}"], [FIRST, SECOND]),
        (["pyramid,stock", *beside], [FIRST]),
        (TABLES["rank and suit"](A.split()).splitlines(), [FIRST]),
        ([json.dumps({"deal": A})] * 2, [FIRST] * 2),
    ]
    for rows, deals in forms:
        for place in {0, 1, 7, 8, len(rows) // 2, len(rows)}:
            found, _ = read(lines([*rows[:place], text, *rows[place:]]))
            assert found == deals and not any(deal.rules for deal in found), (rows[0], place)
    if phrases.meaning_of(text) is None and not text.startswith(("##", "#3")):
        for rows, deals in forms[:3]:
            assert read(lines(f"{row}  {text}" for row in rows))[0] == deals
