"""Deals as people type and save them."""

import io
import json
import re
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game.typing_deals import BARE, LAYOUTS, SUITED, SYMBOLS, line, table
from model import DECK, value
from pyramid_env import Deal, InputError, Rules
from pyramid_env.game.reader import json_values, parse, parse_deal, parse_deals, read_deals
from pyramid_env.game.small_boards import board_deal

FIRST, SECOND = Deal.numbered(1), Deal.numbered(42)
CARDS, OTHER = str(FIRST).split(), str(SECOND).split()
quick = settings(max_examples=120, derandomize=True, deadline=None, database=None)


def ranks(deal):
    return [card // 4 for card in deal.cards]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_in_each_spelling(layout):
    for name, spell in SUITED.items():
        assert parse_deal(LAYOUTS[layout](list(map(spell, CARDS)))) == FIRST, name
    for name, spell in BARE.items():
        assert ranks(parse_deal(LAYOUTS[layout](list(map(spell, CARDS))))) == ranks(FIRST), name


@pytest.mark.parametrize("layout", ["line", "commas", "triangle", "a card a line", "four lines"])
def test_ranks_as_numbers(layout):
    assert ranks(parse_deal(LAYOUTS[layout]([str(value(card)) for card in CARDS]))) == ranks(FIRST)


def test_json_numbers_and_card_objects():
    assert ranks(parse_deal(json.dumps(list(map(value, CARDS))))) == ranks(FIRST)
    suits = {"c": "clubs", "d": "diamonds", "h": "hearts", "s": "spades"}
    cards = [{"rank": {"K": "King", "A": "ace"}.get(card[0], value(card)), "suit": suits[card[1]]} for card in CARDS]
    assert parse_deal(json.dumps({"cards": cards})) == FIRST


@pytest.mark.parametrize(
    "title",
    [
        *("Daily challenge", "Deal #12", "No. 5", "Game: 7", "Seed = 42", "[Deal 3]", "=====", "Pyramid 5", "A deal"),
        *("2024-05-03", "3/5/24", "May 3, 2024 12:30", "Jack", "Author: J. K.", "Partie für Jörg", "第1局", "sep=;"),
        *("Note: Kh is at the top", "Pyramid, then stock"),
        ",".join(f"c{number}" for number in range(1, 53)),
        ",".join(f"Card {number}" for number in range(1, 53)),
        ",".join(map(str, range(52))),
    ],
    ids=lambda title: title[:16],
)
def test_a_title_is_no_card(title):
    for layout in (line, table):
        assert parse_deal(f"{title}\n{layout(CARDS)}") == FIRST
        assert ranks(parse_deal(f"{title}\n{layout([card[0] for card in CARDS])}")) == ranks(FIRST)


@pytest.mark.parametrize(
    "text",
    [
        f"{line(CARDS)}\n\n{line(OTHER)}",
        f"#{line(OTHER)}\n{line(CARDS)}\n{line(OTHER)}",
        f"#1 {line(CARDS)}\n#2: {line(OTHER)}",
        f"1. {line(CARDS)}\n2) {line(OTHER)} lost",
        f"1\n{table(CARDS)}2\n{table(OTHER)}",
        f"id,deal,won\n1,{line(CARDS)},yes\n2,{''.join(OTHER)},no",
        json.dumps([CARDS, OTHER], indent=1),
        json.dumps({"deals": [line(CARDS), line(OTHER)]}),
        f"{json.dumps({'deal': line(CARDS), 'score': 5})}\n{json.dumps({'deal': 42, 'cards': OTHER})}",
    ],
    ids=range(9),
)
def test_many_deals(text):
    assert list(parse_deals(text)) == [FIRST, SECOND]
    with pytest.raises(InputError, match="more than one deal"):
        parse_deal(text)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le"])
def test_files_and_standard_input(encoding, newline, tmp_path, monkeypatch):
    content = f"Für heute\n{table(CARDS).translate(SYMBOLS)}{line(OTHER)}\n".replace("\n", newline).encode(encoding)
    (tmp_path / "deals").write_bytes(content)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert list(read_deals(tmp_path / "deals")) == list(read_deals("-")) == [FIRST, SECOND]


def changed(place, card):
    return [*CARDS[:place], *card.split(), *CARDS[place + 1 :]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (line(changed(40, "5s")), "line 2: duplicate card: 5s appears twice (cards 1 and 41); missing: 6d"),
        (table(CARDS[:-1]), "line 9: the deal has 51 cards, not 52; missing: Qd"),
        (table(CARDS).replace(" 6c", ""), "line 4: the deal has 51 cards, not 52; missing: 6c"),
        (line(changed(3, "")), "line 2: the deal has 51 cards, not 52; missing: 9d"),
        (line([*CARDS, "Kh"]), "line 2: duplicate card: Kh"),
        (table(changed(2, "5")), "line 3: '5' has no suit (card 3 of the deal)"),
        (table(changed(4, "6x")), "line 4: cannot read '6x' as a card (card 2 of the line)"),
        (line(CARDS[:30] + ["??"] * 22), "line 2: '??' is an unknown card (card 31 of the deal)"),
        ("".join(CARDS[:30] + ["??"] * 22), "line 2: '??' is an unknown card (card 31 of the deal)"),
        (line(card[0] for card in changed(3, "Kh")), "line 2: duplicate card: K appears five times"),
        (json.dumps({"deal": None}), "line 2: 'deal' holds no cards"),
        (json.dumps({"deal": "to be typed"}), "line 2: 'deal' holds no cards"),
    ],
    ids=range(12),
)
def test_a_wrong_deal_is_named_and_never_borrows_from_the_next(text, message):
    deals = parse_deals(f"{line(OTHER)}\n{text}\n{line(OTHER)}")
    assert next(deals) == SECOND
    with pytest.raises(InputError, match=re.escape(message)):
        next(deals)


def test_a_wrong_card_in_json_names_its_line():
    with pytest.raises(InputError, match="line 3: duplicate card: 5s"):
        list(parse_deals(f'[\n"{line(OTHER)}",\n"{line(changed(9, "5s"))}"\n]'))


def test_a_quotation_mark_that_opens_no_cell_is_refused():
    with pytest.raises(InputError, match=r"line 1 has a quotation mark .* not closed"):
        parse_deal(f'Daily;easy,"\n{FIRST}')


def test_errors_name_the_file(tmp_path):
    (tmp_path / "empty").write_text("# nothing yet\n")
    for name, cause in (("empty", "no deal found"), ("absent", "No such file"), ("", "")):
        with pytest.raises(InputError, match=re.escape(f"{tmp_path / name}: {cause}")):
            list(read_deals(tmp_path / name))


def test_size_limits(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="line 2 is longer than the limit of 10,000"):
        parse_deal("\n" + "Kh " * 4000)
    with pytest.raises(InputError, match="nested too deeply"):
        parse_deal("[" * 20 + json.dumps(CARDS) + "]" * 20)
    monkeypatch.setattr(parse, "MAX_JSON", 300)
    with pytest.raises(InputError, match="JSON at line 1 is larger than the limit"):
        parse_deal(json.dumps(CARDS, indent=4))
    monkeypatch.setattr(parse, "MAX_INPUT", 1000)
    text = f"{FIRST}\n" * 7
    (tmp_path / "deals").write_text(text)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    for read, source in ((parse_deals, text), (read_deals, tmp_path / "deals"), (read_deals, "-")):
        with pytest.raises(InputError, match="input is larger than the limit"):
            list(read(source))


def test_an_object_has_a_limited_number_of_keys_besides_its_deals(monkeypatch):
    looked_at, size_of = [], json_values.size_of
    monkeypatch.setattr(json_values, "MAX_KEYS", 10)
    monkeypatch.setattr(json_values, "size_of", lambda text: looked_at.append(text) or size_of(text))
    keys = {f"key{number}": number for number in range(50_000)}
    for document in (keys, {"extra": keys}):
        with pytest.raises(InputError, match="more than 10 keys that hold no deal"):
            parse_deal(json.dumps(document))
    assert len(looked_at) < 200
    deals = {str(number): str(FIRST) for number in range(30)}
    assert list(parse_deals(json.dumps(deals | {"version": 1}))) == [FIRST] * 30


def test_a_long_file_is_read_as_it_is_used(monkeypatch):
    source = io.BytesIO(f"{FIRST}\n".encode() * 10_000)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(source))
    deals = read_deals("-")
    assert next(deals) == FIRST and source.tell() < 500_000
    deals.close()


decks, layouts = st.permutations(DECK), st.sampled_from(list(LAYOUTS))


@quick
@given(decks, layouts, st.sampled_from([*SUITED, *BARE]))
def test_any_deal_round_trips(cards, layout, spelling):
    deal = parse_deal(LAYOUTS[layout](list(map((SUITED | BARE)[spelling], cards))))
    length = 1 if spelling in BARE else 2
    assert [card[:length] for card in str(deal).split()] == [card[:length] for card in cards]


@quick
@given(decks, layouts, st.sampled_from(["plain", "ranks"]), st.sets(st.integers(0, 51), min_size=1, max_size=40))
def test_a_short_deal_is_always_an_error(cards, layout, spelling, dropped):
    spell = (SUITED | BARE)[spelling]
    short = [spell(card) for place, card in enumerate(cards) if place not in dropped]
    with pytest.raises(InputError, match="line"):
        next(parse_deals(f"{LAYOUTS[layout](short)}\n{line(map(spell, OTHER))}"))


scraps = st.sampled_from([*DECK[:9], *'01AKs♠#:,[]{}()"\n\r ?', "Stock", '"deal"', line(CARDS[:24]), line(CARDS)])
texts = st.text() | st.lists(scraps | st.text(max_size=2), max_size=30).map("".join)
keys = st.sampled_from(["deal", "stock", "rank", "suit", "x"])
leaves = scraps | st.none() | st.integers() | st.just("")
jsons = st.recursive(leaves, lambda inner: st.lists(inner) | st.dictionaries(keys, inner), max_leaves=10)


@settings(quick, max_examples=400)
@given(texts | jsons.map(json.dumps))
def test_any_text_gives_deals_or_one_line_of_error(text):
    try:
        assert list(parse_deals(text))
    except InputError as error:
        assert len(str(error).splitlines()) == 1 and len(str(error)) < 200


def test_a_deal_knows_whether_its_text_gave_suits():
    text = str(Deal.of(1))
    ranks = Deal.of("Rules: face-up\n" + " ".join(name[0] for name in text.split()))
    assert Deal.of(1).suited and Deal.of(text).suited and Deal.of(f"Deal: {text}").suited
    assert not (ranks.suited or ranks.under(Rules("face-down")).suited or board_deal(ranks, 4).suited)
