"""Nothing that could be a deal, or could change its meaning, is dropped without a word."""

import csv
import io
import json
import re
import sys
from urllib.parse import quote

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from game.typing_deals import BARE, LAYOUTS, SUITED, line, rows, triangle
from model import DECK
from pyramid_env import Deal, InputError, Rules
from pyramid_env.game.reader import Reading, parse_deals, read_deals

FIRST, SECOND = Deal.numbered(1), Deal.numbered(2)
CARDS = str(FIRST).split()
A, B, TRIANGLE = str(FIRST), str(SECOND), triangle(CARDS)
PYRAMID, STOCK, REVERSED = line(CARDS[:28]), line(CARDS[28:]), line(CARDS[:27:-1])
BASE_FIRST = [line(row) for row in rows(CARDS)[::-1]]
DIAGONALS = [line(row[diagonal] for row in rows(CARDS)[diagonal:]) for diagonal in range(7)]
RANK_WORDS = ["Ace", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten", "Jack", "Queen", "King"]
SUIT_WORDS = {"c": "Clubs", "d": "Diamonds", "h": "Hearts", "s": "Spades"}
lines = "\n".join


def read(text, **options):
    notices = []
    return list(parse_deals(text, Reading(notify=notices.append, **options))), " ".join(notices)


def cases(*texts):
    return pytest.mark.parametrize("text", texts, ids=range(len(texts)))


def with_words(*pairs):
    return pytest.mark.parametrize(("text", "words"), pairs, ids=range(len(pairs)))


@cases(
    *(
        f"{TRIANGLE}Stock ({order}): {REVERSED}"
        for order in ("top card last", "bottom to top", "reversed", "bottom-up")
    ),
    *(f"{TRIANGLE}Stock ({order}): {STOCK}" for order in ("top first", "24 cards", "left to right", "in draw order")),
    f"{TRIANGLE}Stock, top last\n{REVERSED}",
    f"{TRIANGLE}{REVERSED}  # top card last",
    f"{TRIANGLE}Stock: {REVERSED}\nStock order: bottom to top",
    f"Stock order: top last\n{PYRAMID} {REVERSED}",
    lines(["# stock", *CARDS[28:], "# pyramid", *CARDS[:28]]),
    f"Pyramid (base first): {line(BASE_FIRST)}\nStock: {STOCK}",
    lines([*(f"Row {row + 1}: {line(rows(CARDS)[row])}" for row in (1, 0, 2, 4, 3, 6, 5)), STOCK]),
    f"id,Stock,note,Pyramid\n7,{STOCK},#N/A,{PYRAMID}",
    f"sep=;\nMy deals;\ntableau;talon (top last)\n{PYRAMID};{REVERSED}",
    f"Stock first\n{STOCK} {PYRAMID}",
    f"{STOCK}\n{TRIANGLE}",
    lines(["Diagonals:", *DIAGONALS, STOCK]),
    f"stock,pyramid\n{','.join(CARDS[28:] + CARDS[:28])}",
    f"stock\tpyramid\n{STOCK}\t{PYRAMID}",
    f"pyramid,stock,stock order\n{PYRAMID},{REVERSED},top-last",
    f"Column1,Column2\n{PYRAMID},{STOCK}",
    lines(["stock,pyramid", *map(",".join, zip(CARDS[28:] + [""] * 4, CARDS, strict=False))]),
    f'name,text,link\n# one,"{TRIANGLE}{STOCK}",https://cards.example/a#b',
    json.dumps({"stock_top_last": REVERSED, "pyramid": PYRAMID}),
    json.dumps({"options": {"stockOrder": "top-last"}, "deals": [f"{PYRAMID} {REVERSED}"]}),
    f"```json\n{json.dumps({'stock': CARDS[28:], 'pyramid': CARDS[:28]}, indent=1)}\n```",
)
def test_a_label_or_a_header_is_obeyed(text):
    deals, notices = read(text)
    assert deals == [FIRST]
    assert re.fullmatch(r"(this text is ignored:( line 2: '(id|note|name|link|text)';?)+)?", notices)


@with_words(
    (f"{TRIANGLE}Stock (right to left): {REVERSED}", "line 8: cannot tell what '(right to left)' means"),
    (f"{TRIANGLE}Stock (the final one lies on top): {REVERSED}", "'(the final one lies on top)'"),
    (f"Pyramid (mirrored):\n{TRIANGLE}{STOCK}", "'(mirrored)'"),
    (f"Deck (top card last): {line(CARDS[::-1])}", "'Deck (top card last): "),
    (f"{TRIANGLE}Stock (top first): {STOCK} # top last", "both top-first and top-last for the order"),
    (f"{TRIANGLE}Stock: {line(CARDS[28:44])}\nDiscard: {line(CARDS[44:])}", "line 9: cannot tell what 'Discard'"),
    (json.dumps({"pyramid": PYRAMID, "stock": CARDS[28:44], "played": CARDS[44:]}), "'played'"),
    (f"{A}\nstock top last\n{B}", "line 2: cannot tell which deal"),
    (f"name stock pyramid\nMonday {STOCK} {PYRAMID}", "line 1: cannot tell what 'name stock pyramid'"),
    (f"stock,pyramid\n{STOCK},\n{STOCK},{PYRAMID}", "line 2: the deal has 24 cards"),
    (f"{A}\nRedeals left: some", "'Redeals left: some'"),
    (
        lines(f"{row}      {card}" for row, card in zip(TRIANGLE.splitlines() + [""] * 17, CARDS[28:], strict=True)),
        "beside",
    ),
    (lines(f"{left},{right}" for left, right in zip(CARDS, CARDS[28:] + [""] * 4, strict=False)), "beside"),
    (",".join(sorted(f"c{number}" for number in range(1, 53))) + "\n" + ",".join(CARDS), "'c19', 'c2'"),
    (json.dumps([{"rank": card[0], "suit": card[1], "position": 1} for card in CARDS]), "'position'"),
    *((json.dumps([A, entry, B]), "entry 2") for entry in (None, "", [], {}, 2, "later", {"deal": None}, B[:-3])),
    (json.dumps([*CARDS[:9], None, *CARDS[10:]]), "line 1: cannot tell where the pyramid ends"),
    (lines([json.dumps({"deal": A}), "null", json.dumps({"deal": B})]), "line 2"),
    (f'{{"deal": "{A}", "stock": "face-up", "redeals": 1,}}', "line 1 is not a valid JSON"),
)
def test_what_is_not_understood_is_refused_by_name(text, words):
    with pytest.raises(InputError, match=re.escape(words)):
        read(text)


@with_words(
    (lines([*BASE_FIRST, STOCK]), "--layout base-first or --layout diagonals"),
    (" / ".join([*DIAGONALS, STOCK]), "'Pyramid (base first):' or 'Diagonals:'"),
    (lines(["Pyramid (top first):", *DIAGONALS, STOCK]), "--layout"),
    (lines([",".join(f"Row {n}" for n in range(1, 8)), *(row.replace(" ", ",") for row in DIAGONALS), STOCK]), "line"),
    (f"{STOCK},{PYRAMID}", "whether the stock or the pyramid comes first: put 'Pyramid:', 'Stock:'"),
    (lines(map(line, [CARDS[28:40], CARDS[40:], CARDS[:14], CARDS[14:28]])), "comes first"),
    (f"{line(CARDS[28:51])}\n{TRIANGLE}{CARDS[51]}", "cannot tell the stock from the waste"),
    (f"{TRIANGLE}{CARDS[28]}\n{line(CARDS[29:])}", "fit no layout"),
    (f"{TRIANGLE}Stock (oben zuletzt): {REVERSED}", "'(oben zuletzt)'"),
    (f"{TRIANGLE}Stock: {REVERSED} <- top", "'<- top'"),
    (lines([f"{TRIANGLE}Stock:", *CARDS[:28:-1], f"{CARDS[28]} <- top"]), "line 32: cannot tell what '<- top'"),
    (lines([f"{TRIANGLE}Stock:", f"{CARDS[51]} <- bottom", *CARDS[50:27:-1]]), "'<- bottom'"),
    (f"{PYRAMID} {REVERSED} <- top", "'<- top'"),
    (f"{TRIANGLE}{REVERSED} (top)", "'(top)'"),
    (json.dumps({str(n): card for n, card in enumerate(CARDS, 1)}, sort_keys=True), "'2' comes after a higher"),
    (lines(["position,card", *(f"{CARDS.index(card)},{card}" for card in DECK)]), "comes after a higher"),
    (lines(["row,rank,suit", *(f"1,{rank},{suit}" for rank, suit in CARDS)]), "a card's 'row' is not read"),
    (lines(["Pyramid,,Stock,", "5s,,3s,Ks", "3c,5c,Jh,8s"]), "line 2: put the stock in one column"),
    (LAYOUTS["row labels"](CARDS).replace("\nRow 4: 6s", " 6s\nRow 4:"), "'Row 4' cannot have 3 places"),
)
def test_an_order_is_never_guessed(text, words):
    with pytest.raises(InputError, match=re.escape(words)):
        read(text)


@with_words(
    (f"{TRIANGLE}Pioche: {STOCK}", "'Pioche'"),
    (f"{TRIANGLE.rstrip()} <- bottom\n{STOCK}", "'<- bottom'"),
    (lines([f"{TRIANGLE}Stock:", f"{CARDS[28]} <- top", *CARDS[29:]]), "'<- top'"),
    (f"deal,stock,redeals\n{A},face-down,1", "has stock = face-down and redeals = 1, but is played as asked"),
)
def test_text_that_is_not_obeyed_is_announced(text, words):
    deals, notices = read(text, rules=Rules())
    assert deals == [FIRST] and words in notices


@pytest.mark.parametrize("title", ["Deal 2 (stock top last)", "Game (stock top last):"])
def test_a_remark_in_a_deals_title_is_about_that_deal_alone(title):
    turned = f"{title}\n{TRIANGLE}{REVERSED}"
    assert read(lines([turned, B, turned, B])) == ([FIRST, SECOND] * 2, "")


def test_the_caller_tells_the_order_where_the_text_cannot():
    assert read(f"{PYRAMID} {REVERSED}", stock_order="top-last") == ([FIRST], "")
    for layout, pyramid in (("diagonals", DIAGONALS), ("base-first", BASE_FIRST)):
        for text in (lines([*pyramid, STOCK]), line([*pyramid, STOCK])):
            assert read(text, layout=layout) == ([FIRST], "")
    deals, notices = read(f"{TRIANGLE}Stock (top first): {STOCK}", stock_order="top-last", layout="diagonals")
    assert deals == [FIRST] and "--stock-order top-last is not" in notices and "--layout diagonals is not" in notices
    with pytest.raises(InputError, match="layout must be one of"):
        Reading(layout="spiral")


@cases(
    *(
        lines([A, between, B])
        for between in ("2", "Deal 2\nDeal 3", "to do", "#N/A", f"# {A}", "https://cards.example/2")
    ),
    f"Deal 1: {A}\nDeal 2:\nDeal 3: {B}",
    f"deal,name\n{A},one\n,two\n{B},three",
)
def test_a_skipped_line_that_might_be_a_deal_is_named(text):
    deals, notices = read(text)
    assert deals == [FIRST, SECOND] and re.fullmatch(r"this text is ignored: line 2: .*", notices)


def test_notices_go_to_stderr_once_with_the_name_of_the_file(tmp_path, capsys):
    (tmp_path / "deals").write_text(lines(["Rules: 1 redeal", TRIANGLE + STOCK, f"# {B}"] * 9))
    assert list(read_deals(tmp_path / "deals", Reading(rules=Rules()))) == [FIRST] * 9
    overruled, ignored = capsys.readouterr().err.splitlines()
    assert f"{tmp_path / 'deals'}: line 2: " in overruled and "this text is ignored: line 10: '# Td" in ignored


def test_a_line_cannot_change_a_deal_that_a_pipe_has_been_answered_for(monkeypatch):
    class Pipe(io.BytesIO):
        def seekable(self):
            return False

    for text, late in ((f"{TRIANGLE}Stock: {STOCK}", False), (A, True)):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(Pipe(f"{text}\nRedeals left: 0\n{B}".encode())))
        deals = read_deals("-")
        assert next(deals).rules == (None if late else Rules(redeals=0))
        if late:
            with pytest.raises(InputError, match="line 2: cannot tell which deal"):
                next(deals)


@pytest.mark.parametrize("separator", ["\n", ", ", " "])
@pytest.mark.parametrize(
    "form", ["{word} of {suit}", "{rank}_of_{suit}", "the {word} {suit}", "{suit} {word}", "{suit[0]}{x}"]
)
def test_cards_in_words(form, separator):
    spelled = (
        form.format(
            rank=rank, x=rank.replace("T", "X"), word=RANK_WORDS[DECK.index(rank + suit) // 4], suit=SUIT_WORDS[suit]
        )
        for rank, suit in CARDS
    )
    assert read(separator.join(spelled)) == ([FIRST], "")


@cases(
    f"https://cards.example/solve?v=2&deck={''.join(CARDS)}",
    f"Try [this](https://cards.example/deal/{'-'.join(CARDS)}/view)",
    f"www.cards.example/#{quote(A)}",
    f"https://cards.example/?stock={quote(REVERSED)}&pyramid={','.join(CARDS[:28])}&stock_order=top-last",
    f"name,link\none,https://cards.example/?d={A.replace(' ', '+')}",
)
def test_a_deal_in_a_link(text):
    assert read(text)[0] == [FIRST]


NAMES = ["id", "name", "date", "won", "notes", "Game", "moves", "url", "last"]
CELLS = [
    *("", "7", "13", "1250", "0.5", "yes", "Ann Lee", "a, b", "2024-05-03", "12:30", "Q1 2024", "Deal #7", "(lost)"),
    *("#N/A", "# one", "C#", "//", "https://cards.example/a?b=1#c", "-", "?", "x", "K", "Kh", "6d 7c", "As if"),
    *("stock", "Pyramid", "draw", "top", "reversed", "None", 'say "hi"', "two\nlines"),
]
around = st.lists(st.tuples(st.sampled_from(NAMES), st.sampled_from(CELLS)), max_size=2)


@settings(max_examples=300, derandomize=True, deadline=None, database=None, phases=[Phase.generate])
@given(
    st.permutations(DECK),
    st.sampled_from([*LAYOUTS, "a cell for each card", "a cell for each pile"]),
    st.sampled_from([*SUITED, *BARE]),
    st.tuples(around, around),
    st.sampled_from(",;\t"),
    st.booleans(),
)
def test_any_deal_among_unrelated_cells_is_read_or_refused(cards, layout, spelling, others, delimiter, has_header):
    typed = list(map((SUITED | BARE)[spelling], cards))
    fields = {
        "a cell for each card": [(f"card {number}", card) for number, card in enumerate(typed, 1)],
        "a cell for each pile": [("stock", line(typed[28:])), ("pyramid", line(typed[:28]))],
    }.get(layout) or [("deal", LAYOUTS[layout](typed))]
    names, cells = zip(*others[0], *fields, *others[1], strict=True)
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows([names] * has_header + [cells] * 2)
    try:
        deals, _ = read(file.getvalue())
    except InputError:
        assert not has_header or layout.startswith("json") or spelling in BARE, "a header leaves no doubt"
        return
    length = 1 if spelling in BARE else 2
    assert [[card[:length] for card in str(deal).split()] for deal in deals] == [[card[:length] for card in cards]] * 2


def test_an_order_that_is_told_by_number_is_obeyed_or_refused():
    deal = Deal.numbered(5)
    names = str(deal).split()
    rows = [" ".join(names[row * (row + 1) // 2 :][: row + 1]) for row in range(7)]
    stock = " ".join(names[28:])
    for remark in ("row 7 first", "rows 7 to 1", "rows 7-1"):
        for between in (" ", "\n"):
            assert Deal.of(f"Pyramid ({remark}): {between.join(rows[::-1])}\nStock: {stock}") == deal
    assert Deal.of(f"Pyramid (rows 1-7): {' '.join(rows)}\nStock (24 cards, top first): {stock}") == deal
    for remark in ("24 to 1", "card 24 first", "card 1 last", "7th row first"):
        with pytest.raises(InputError, match="cannot tell what"):
            Deal.of(f"Pyramid: {' '.join(rows)}\nStock ({remark}): {stock}")
