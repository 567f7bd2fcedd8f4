"""The closed rule: text is in the table of phrases, or is refused, or is named in a notice."""

import csv
import io
import json
import re
from pathlib import Path

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from game.test_no_misreading import CARDS, FIRST, PYRAMID, STOCK, TRIANGLE, A, B, read
from game.test_positions import CELLS, POSITION, ROWS
from game.typing_deals import line, rows
from pyramid_env import Deal, Game, InputError, Rules
from pyramid_env.game.reader import Reading, json_values, parse_deals, phrases, read_deals
from pyramid_env.render.text import render_text
from pyramid_env.solver import solve

HERE = Path(__file__).parent
MIDGAME = Deal.of(POSITION)
PILES = dict(re.findall(r"(\w[\w ]*): (.*)", POSITION))
FIELDS = {"pyramid": CELLS, "stock": PILES["Stock"].split(), "waste": PILES["Waste"], "redeals_left": 1}


def each(*texts):
    return pytest.mark.parametrize("text", texts, ids=lambda text: ascii(text)[:40])


def refused(text, words):
    with pytest.raises(InputError, match=re.escape(words)):
        read(text)


def test_the_docs_print_the_table():
    page = (HERE.parent.parent / "docs" / "reference" / "deal-files.md").read_text("utf-8")
    section = page.split("## Words\n")[1].split("\n## ")[0]
    cells = [row.split(" | ")[0] for row in section.splitlines() if row.startswith("| `")]
    lists = [phrases.MOVES, phrases.RESULTS, phrases.CARD_KEYS, phrases.GAME_WORDS, phrases.PLACE_WORDS]
    lists.append(phrases.GOAL_WORDS)
    assert [", ".join(re.findall("`([^`]+)`", cell)) for cell in cells] == [*phrases.PHRASES, *lists]


@pytest.mark.parametrize("row", phrases.PHRASES)
def test_the_phrases_of_a_row_mean_the_same(row):
    form = {"rules": "{}: face-up", "win": "{}: all", "all": "Win: {}"}.get(row.split(", ")[0], "{}")
    first, *others = (phrases.meaning_of(form.format(phrase.replace("N", "2"))) for phrase in row.split(", "))
    assert first is not None and all(other == first for other in others)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("redeals-used.txt", "line 10: cannot tell what '0 redeals used' means: .*'Redeals left: 1'"),
        ("redeals-of-two.txt", "line 10: cannot tell what '0 of 2 redeals left' means: .*'Redeals left: 1'"),
        ("order-of-both.txt", r"line 1: cannot tell what 'Stock and waste: top card first' .*'Stock \(top last\):'"),
        ("removed-flags.json", "line 1: a card's 'isRemoved' is not read: .* null for a removed one"),
        ("dash-joined-position.txt", "line 1: .* -- between cards is read as a gap"),
        ("numbers-1-52.txt", "line 1: 16 is no card: ranks run from 1 to 13"),
        ("screen-only.txt", r"line 8: .* add \?\? x23 to the stock"),
    ],
    ids=lambda value: value[:12],
)
def test_a_file_that_was_misread_is_refused(name, words):
    with pytest.raises(InputError, match=words):
        list(read_deals(HERE / "misread" / name, Reading(unknown=True)))


def test_a_file_that_was_misread_is_read(capsys):
    (deal,) = read_deals(HERE / "misread" / "waste-label-ranks.txt", Reading(rules=Rules(redeals=0)))
    assert [card // 4 + 1 for card in Game(deal, Rules(redeals=0)).waste] == [12, 2, 6, 1, 7, 11]
    (deal,) = read_deals(HERE / "misread" / "hash-gaps.txt")
    assert Game(deal).pyramid.count(None) == 7 and solve(Game(deal)).winnable
    (deal,) = read_deals(HERE / "misread" / "suit-tab-number.txt")
    assert str(deal).startswith("3h ") and not capsys.readouterr().err


@each(
    *("Redeals used: 1", "1 of 2 redeals left", "Redeals: 1 of 2", "Redeals: 1/2", "Used 1 redeal"),
    *("Redeals left: -1", "Redeals left: 1.5", "Redeals left: 1 or 2", "Redeals left:", "Redeals left: ∞"),
    *("No more redeals", "second pass", "Pass 2", "Last pass", "Pass 4 of 3", "Passes left: 1", "Max redeals: 1"),
    *("recycled once", "3 cards drawn", "I already drew twice", "the two kings are gone", "2 deals left"),
    *("Stock and waste are reversed", "All piles: top first", "top card first", "Both lists run right to left"),
    *("Waste is not top first", "The newest card comes first", "read the rows from the bottom", "(last card up)"),
)
def test_a_line_that_could_change_the_game_is_refused_wherever_it_stands(text):
    table = POSITION.splitlines()[:-1]
    for place in (0, 7, 8, 9):
        refused("\n".join([*table[:place], text, *table[place:]]), f"line {place + 1}: cannot tell what")
        cured = "\n".join([*table[:place], f"# {text}", *table[place:], "Redeals left: 1"])
        assert read(cured)[0] == [MIDGAME]


@each("used redeals: 1", "0 of 2 redeals left", "not 1 redeal left", "max redeals 1")
def test_no_phrase_is_cut_out_of_a_longer_remark(text):
    for cards in (A, POSITION.removesuffix("\nRedeals left: 1")):
        refused(f"{cards} / {text}", "cannot ")


def test_a_stray_number_takes_no_line_from_a_position():
    refused(POSITION.replace("Redeals", "13\nRedeals"), "line 11: cannot tell which deal 'Redeals left: 1' is about")


@each("newest first", "top", "latest on the right", "reversed", "3 to 1", "not top first", "base first", "5 cards")
def test_a_remark_on_the_waste_that_is_no_order_of_its_cards_is_refused(text):
    for typed in (f"Waste ({text}): 6d Ac 7s", f"Waste, {text}: 6d Ac 7s"):
        refused(POSITION.replace("Waste: 6d Ac 7s", typed), "line 9: ")
    deals, notices = read(POSITION.replace("Ac 7s", f"Ac 7s  # {text}"))
    assert deals == [MIDGAME] and (text in notices or text[0].isdecimal())


@each("Waste, top first: {}", "Waste; top first: {}", "Waste,top card first\n{}")
def test_a_label_with_a_comma_is_no_header(text):
    position = POSITION.replace("Waste: 6d Ac 7s", text.format("7s Ac 6d"))
    assert read(position) == ([MIDGAME], "")
    (deal,), _ = read(re.sub(r"\b([2-9TJQKA])[cdhs]\b", r"\1", position))
    assert [card // 4 + 1 for card in Game(deal).waste] == [6, 1, 7]


def test_a_label_in_a_padded_sheet_is_no_header():
    typed = [*rows(CARDS), ["Stock", "top last"], CARDS[:27:-1]]
    assert read("\n".join(",".join(row + [""] * (24 - len(row))) for row in typed)) == ([FIRST], "")


@each("{}*", "*{}*", "~~{}~~", "({})", "<{}>", "{}✓", "{} ✓", "x{}", "{} x", "{} (removed)", "{} gone", "{}\u0336")
def test_a_mark_on_a_card_is_refused(text):
    for deal in (A, f"{TRIANGLE}Stock: {STOCK}", "\n".join(CARDS), json.dumps(CARDS)):
        refused(deal.replace("Kc", text.format("Kc")), "line ")


@each("[Kc]", "_Kc_", "-Kc", "Kc+", "Kc (played)")
def test_a_mark_that_may_be_ornament_is_named(text):
    for deal in (A, f"{TRIANGLE}Stock: {STOCK}", "\n".join(CARDS), json.dumps(CARDS)):
        deals, notices = read(deal.replace("Kc", text))
        assert deals == [FIRST] and text.split()[-1] in notices


def test_a_piles_name_on_one_card_is_not_about_its_row():
    refused(TRIANGLE + STOCK.replace("3s", "3s (waste)"), "line 8: cannot tell what '(waste)'")


@each("isRemoved", "played", "faceUp", "state", "in_play", "row", "zone")
def test_a_key_of_a_card_may_record_progress(text):
    refused(json.dumps([{"rank": rank, "suit": suit, text: 0} for rank, suit in CARDS]), f"a card's {text!r}")


@pytest.mark.parametrize(
    "extra",
    [
        *({key: 3} for key in ("drawn", "stockIndex", "waste_count", "currentPass", "redealsUsed", "passes_left")),
        *({"discard": ["3s"]}, {"removed": ["Kc"]}, {"removed": [21, 27]}, {"removed": [False] * 27 + [True]}),
        *({"waste": 2}, {"stock_top": "3s"}, {"order": "top-last"}, {"reversed": True}, {"redeals_left": "?"}),
        *({"state": {"drawn": 2}}, {"used": {"redeals": 1}}, {"redeals": {"used": 1}}, {"stock_top_last": False}),
    ],
    ids=lambda extra: str(extra)[:24],
)
def test_a_key_that_records_progress_is_refused_before_the_deal_is_given(extra):
    for deal in ({"deal": A}, {"pyramid": rows(CARDS), "stock": STOCK}):
        with pytest.raises(InputError):
            next(parse_deals(json.dumps(deal | extra)))


def test_all_else_is_named_in_one_notice():
    cards = [{"rank": rank, "suit": suit, "color": "red"} for rank, suit in B.split()]
    record = json.dumps({"cards": cards, "played": ["4d", "9d"], "note": "tough stock", "moves": ["draw"]})
    text = f"[Daily] challenge\n# a plain comment\n\n{A} won\nScore: 1250\n{record}"
    deals, notices = read(text)
    assert deals == [FIRST, Deal.of(B)] and notices == (
        "this text is ignored: line 1: '[Daily] challenge'; line 4: 'won'; line 5: 'Score: 1250';"
        " line 6: 'played: 4d 9d'; line 6: 'note: tough stock'; line 6: 'moves'; line 6: '(key color)'"
    )


@each("games.csv", "games.jsonl")
def test_our_own_files_need_no_notice(text, capsys):
    assert len(list(read_deals(HERE.parent / "release" / "format-1" / text))) == 6 and not capsys.readouterr().err


def test_a_row_of_a_games_file_without_a_deal_is_named():
    deals, notices = read(f'agent,deal,moves\nann,,"Kc, draw, redeal"\nbob,{A},Kc')
    assert deals == [FIRST] and "line 2: 'ann,," in notices


def test_printed_positions_with_unseen_cards_follow_each_other():
    deal = Deal.of(f"{ROWS}\nStock: {PILES['Stock']}\nWaste: {PILES['Waste']}\nRedeals left: 2\nUnseen: 3")
    assert read(f"{deal}\n{deal}") == ([deal, deal], "")


@each("Deal 2", "Custom deal", "Deal 2 on 5 rows")
def test_the_table_that_solve_prints_reads_back(text):
    drawn = render_text(Game(MIDGAME)).split("\n\n")[0]
    piles = f"Stock, top card first: {PILES['Stock']}\nWaste, top card last: {PILES['Waste']}\nRedeals left: 1"
    assert read(f"{text} (face-up, 2 redeals)\n\n{drawn}\n\n{piles}")[0] == [MIDGAME]


def test_the_number_of_passes_is_a_rule():
    text = POSITION.replace("Redeals left: 1", "Pass 2 of 2")
    assert Game(text).rules == Rules(redeals=1) and Game(text).current_pass == 2
    assert "the text has redeals = 1, but is played as asked" in read(text, rules=Rules())[1]


@each("## Daily", "##", "### 8d", f"## {B}")
def test_hashes_that_begin_a_heading_are_no_gap(text):
    assert read(f"{text}\n{POSITION.replace('--', '##')}")[0] == [MIDGAME]


def test_a_title_in_brackets_is_not_held_as_json(monkeypatch):
    monkeypatch.setattr("pyramid_env.game.reader.parse.MAX_JSON", 300)
    for title in ("[Daily] challenge", "[1] first", "{x} y"):
        assert read(f"{title}\n{PYRAMID}\n{STOCK}\n{A}\n{A}")[0] == [FIRST] * 3


def test_a_long_list_is_refused_from_its_first_items(monkeypatch):
    read_so_far, text_parts = [], json_values.text_parts
    monkeypatch.setattr(json_values, "text_parts", lambda *args: read_so_far.append(args[1]) or text_parts(*args))
    refused(json.dumps([16] * 100_000), "16 is no card")
    assert 0 < len("".join(read_so_far)) < 1000


WORDS = ", ".join([*phrases.PHRASES, phrases.GAME_WORDS, phrases.PLACE_WORDS]).replace("N", "1").split(", ")
OTHERS = ["used", "and", "not", "of", "0", "2", "Kc", "7s", "hard", "score", "May", "oben", "so far", "no", "only"]
texts = st.lists(st.sampled_from(WORDS) | st.sampled_from(OTHERS), min_size=1, max_size=3).map(line)


def with_line(text, place):
    return "\n".join([*POSITION.splitlines()[:place], text, *POSITION.splitlines()[place:]])


def with_remark(form):
    return lambda text, place: "\n".join(
        form.format(row, text) if index == place else row for index, row in enumerate(POSITION.splitlines())
    )


def with_key(text, place):
    return json.dumps({text: [0, 1, True, "yes", "Kc", [1], {"a": 1}, "?", 2.5, ["7s"]][place]} | FIELDS)


def with_column(text, place):
    file = io.StringIO()
    csv.writer(file).writerows([["position", text], [POSITION, place]])
    return file.getvalue()


ADDITIONS = [with_line, with_key, with_column, *map(with_remark, ["{} ({})", "{} # {}", "{}, {}"])]


@settings(max_examples=600, derandomize=True, deadline=None, database=None, phases=[Phase.generate])
@given(texts, st.integers(0, 9), st.sampled_from(ADDITIONS))
def test_added_text_changes_nothing_without_a_word_unless_it_is_in_the_table(text, place, add):
    if any(phrases.meaning_of(typed) is not None for typed in (text, f"{text} 1", f"{text} true")):
        return
    try:
        deals, notices = read(add(text, place))
    except InputError:
        return
    assert deals == [MIDGAME] or text in notices
    if add in (with_key, with_column):
        assert text in notices


@each("Redeals: 1 (used)", "Redeals left: 1 (spent)", "Pass 2 of 3 (finished)")
def test_a_remark_that_could_turn_a_count_around_is_refused(text):
    refused(POSITION.replace("Redeals left: 1", text), "cannot tell what")
