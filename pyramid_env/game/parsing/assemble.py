"""From rows of card words to deals, with errors that name the line and the card."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from pyramid_env.errors import InputError
from pyramid_env.game.board import PYRAMID_SIZE, ROWS, TALON_SIZE
from pyramid_env.game.cards import DECK, RANKS, SUITS, card_name
from pyramid_env.game.parsing.rows import CARD, RANK_OF, SUIT_OF, Row, is_cards

# Without suits, "10" may be a ten or an Ace and a ten, and "12" a Queen or an Ace and a two. Only one reading can give
# four of each rank.
_READINGS = (CARD, re.compile(r"(\w)()"), re.compile(r"(1[0-3]|\w)()"))
_TRIANGLE = list(range(1, ROWS + 1))
_PLAIN = {card_name(card): card for card in range(DECK)}

Cards = tuple[int, ...]  # those of a deal, in its order


class _Card(NamedTuple):
    line: int
    text: str
    rank: int
    suit: int | None


def assemble(rows: Iterable[Row]) -> Iterator[Cards]:
    """A deal may span lines, but ends where a line ends. So a short one is an error: it never borrows cards."""
    block: list[Row] = []
    section, found = "", False
    for row in rows:
        section = row.section or section
        if not row.words:
            continue
        row = Row(row.line, row.words, section)
        plain = [_PLAIN.get(word, -1) for word in row.words]
        if not block and len(plain) == len(set(plain) - {-1}) == DECK:
            deal: Cards | None = tuple(plain)
        else:
            block = _extended(block, row)
            deal = _deal_of(block)
        if deal:
            block, section, found = [], "", True
            yield deal
        elif _size(block) >= DECK:
            raise _fault(block)
    if block:
        raise _fault(block)
    if not found:
        raise InputError("no deal found")


def _extended(block: list[Row], row: Row) -> list[Row]:
    for index, word in enumerate(row.words):
        if not is_cards(word):
            unreadable = word if len(word) <= 6 else re.sub(rf"^(?:{CARD.pattern})*+", "", word, flags=CARD.flags)[:6]
            before = len(CARD.findall(" ".join([*row.words[:index], word[: word.find(unreadable)]])))
            raise InputError(f"line {row.line}: cannot read {unreadable!r} as a card (card {before + 1} of the line)")
    cards = _cards([row])
    after_number = len(block) == 1 and re.fullmatch(r"\d{1,8}", " ".join(block[0].words))
    if after_number and len(cards) != 2 and (cards[0].suit is not None or len(cards) == DECK):
        return [row]  # the number on the line before was a title
    starts_triangle = len(cards) == 1 and len(block) > ROWS and _size(block[-1:]) > ROWS
    starts_deal = starts_triangle or (len(cards) >= DECK - ROWS and _size(block) + len(cards) != DECK)
    if block and starts_deal and not _deal_of([*block, row]):
        raise _fault(block)
    return [*block, row]


def _cards(block: list[Row], reading: re.Pattern[str] = CARD) -> list[_Card]:
    return [
        _Card(row.line, match[0], RANK_OF[match[1].lower()], SUIT_OF.get(match[2].lower()))
        for row in block
        for word in row.words
        for match in reading.finditer(word)
    ]


def _size(block: list[Row]) -> int:
    return sum(1 if word in RANK_OF else len(CARD.findall(word)) for row in block for word in row.words)


def _in_deal_order(block: list[Row], reading: re.Pattern[str]) -> list[_Card]:
    """The stock may be given first, and the triangle base first."""
    rows = [_cards([row], reading) for row in block]
    sizes = list(map(len, rows))
    cut = next((index for index, total in enumerate(accumulate(sizes[:-1]), 1) if total == TALON_SIZE), 0)
    first, rest = block[0].section, block[cut].section
    labelled = first == "stock" or first != rest == "pyramid"
    if labelled or sorted(sizes[cut:]) == _TRIANGLE or sizes == [TALON_SIZE, PYRAMID_SIZE]:
        rows = rows[cut:] + rows[:cut]
    if list(map(len, rows[:ROWS])) == _TRIANGLE[::-1]:
        rows[:ROWS] = reversed(rows[:ROWS])
    return [card for row in rows for card in row]


def _deal_of(block: list[Row]) -> Cards | None:
    if sum(len(word) for row in block for word in row.words) < DECK:
        return None
    suited = [card.suit is not None for card in _cards(block)]
    for reading in _READINGS[: 1 if any(suited) else None]:
        used: Counter[int] = Counter()
        cards = []
        for card in _in_deal_order(block, reading):
            cards.append((card.rank - 1) * len(SUITS) + (used[card.rank] if card.suit is None else card.suit))
            used[card.rank] += 1
        if all(suited) == any(suited) and sorted(cards) == list(range(DECK)) and max(used.values()) == len(SUITS):
            return tuple(cards)
    return None


def _fault(block: list[Row]) -> InputError:
    cards = _cards(block)
    bare = [card for card in cards if card.suit is None]
    if bare and len(bare) < len(cards):
        odd = bare[0] if 2 * len(bare) <= len(cards) else next(card for card in cards if card.suit is not None)
        problem = "has no suit" if odd.suit is None else "has a suit, but most cards have none"
        return InputError(f"line {odd.line}: {odd.text!r} {problem} (card {cards.index(odd) + 1} of the deal)")
    if bare:
        cards = min((_cards(block, reading) for reading in _READINGS), key=lambda cards: len(_missing(cards)))
    missing = _missing(cards)
    lacks = f"; missing: {' '.join(missing[:8])}{' ...' if len(missing) > 8 else ''}" if missing else ""
    places: dict[str, list[int]] = {}
    for place, card in enumerate(cards, 1):
        copies = places.setdefault(_name(card), [])
        copies.append(place)
        if len(copies) > (len(SUITS) if bare else 1):
            times = "five times" if bare else "twice"
            where = " and ".join(map(str, copies))
            return InputError(f"line {card.line}: duplicate card: {_name(card)} appears {times} (cards {where}){lacks}")
    return InputError(f"line {_short_line(block)}: the deal has {len(cards)} cards, not {DECK}{lacks}")


def _name(card: _Card) -> str:
    return RANKS[card.rank - 1] + ("" if card.suit is None else SUITS[card.suit])


def _missing(cards: list[_Card]) -> list[str]:
    deck = [card_name(card) for card in range(DECK)]
    wanted = Counter(name[0] for name in deck) if cards[0].suit is None else Counter(deck)
    return list((wanted - Counter(map(_name, cards))).elements())


def _short_line(block: list[Row]) -> int:
    """In a triangle, the first row that is too short. Otherwise the deal's first line."""
    if len(block) >= ROWS and _size(block[:1]) <= 2 < _size(block[ROWS - 1 : ROWS]):
        for row, size in zip(block, [*_TRIANGLE, TALON_SIZE], strict=False):
            if _size([row]) < size:
                return row.line
    return block[0].line
