"""Whether typed cards are one deck, or what a game can leave of it. Errors name the line and the card."""

from collections import Counter
from collections.abc import Iterable
from textwrap import shorten

from pyramid_env.game.board import BLOCKERS, PYRAMID_SIZE, ROWS, TALON_SIZE
from pyramid_env.game.cards import DECK, KING, RANKS, SUITS, card_name, rank_of
from pyramid_env.game.progress import EMPTY, UNKNOWN, Cards, Progress, laid_out
from pyramid_env.game.reader.parts import Block
from pyramid_env.game.reader.words import MARKS, Card, cards_of, count_cards, is_cards, unreadable_piece
from pyramid_env.support.errors import InputError

Row = list[Card]


def rows_by_pile(parts: Block, whole: bool, allow_unknown: bool) -> dict[str, list[Row]]:
    """The cards of each part. None is there twice, and a `whole` deal has all 52."""
    for part in parts:
        for index, word in enumerate(part.words):
            if word not in MARKS and not is_cards(word):
                wrong = unreadable_piece(word)
                place = count_cards([*part.words[:index], word[: word.find(wrong)]]) + 1
                raise InputError(f"line {part.line}: cannot read {wrong!r} as a card (card {place} of the line)")
    numbers = [(part.line, word) for part in parts for word in part.words if word.isdecimal() and len(word) <= 2]
    if len(numbers) == sum(len(part.words) for part in parts):  # so they are no packed ranks
        for line, word in numbers:
            if int(word) > KING:
                raise InputError(f"line {line}: {word} is no card: ranks run from 1 to 13, as in '12s 10h' or '12 10'")
    rows = [joined(cards_of(part.line, word) for word in part.words) for part in parts]
    cards = joined(rows)
    _require_distinct(cards)
    if whole and len(cards) != DECK:
        line = odd_row_line([row for row in rows if row]) or cards[0].line
        unseen = allow_unknown and PYRAMID_SIZE <= len(cards) < DECK
        hint = f" (for unseen ones, add {UNKNOWN} x{DECK - len(cards)} to the stock)" if unseen else ""
        raise InputError(f"line {line}: the deal has {len(cards)} cards, not {DECK}{hint}{_missing_note(cards)}")
    piles = {part.pile for part in parts}
    return {pile: [row for part, row in zip(parts, rows, strict=True) if row and part.pile == pile] for pile in piles}


def odd_row_line(rows: list[Row]) -> int | None:
    """In a triangle, the first row of another length than it should have."""
    if len(rows) >= ROWS and len(rows[0]) <= 2 < len(rows[ROWS - 1]):
        sizes = (*range(1, ROWS + 1), TALON_SIZE)
        return next((row[0].line for row, size in zip(rows, sizes, strict=False) if len(row) != size), None)
    return None


def build_deal(pyramid: Row, stock: Row, waste: Row, removed: Row, allow_unknown: bool) -> tuple[Cards, Progress]:
    """Each pile is in a deal's order. Ranks without suits get the suits in turn, and unknown cards get stand-ins."""
    stock, waste, removed = ([card for card in pile if card.text != EMPTY] for pile in (stock, waste, removed))
    talon, typed = stock + waste, pyramid + stock + waste + removed
    _require_shape(pyramid, talon, removed)
    unknown = [card for card in talon if not card.rank]
    if unknown and not allow_unknown:
        raise InputError(
            f"line {unknown[0].line}: {unknown[0].text!r} is an unknown card (card {typed.index(unknown[0]) + 1} of the"
            " deal): a game is played or solved only with every card known. `pyramid advise` takes unknown cards"
        )
    numbers = _numbers(typed)
    spare = sorted(set(range(DECK)) - set(numbers))
    has_gap = None in numbers[:PYRAMID_SIZE]  # without one, a card that is not typed was more likely forgotten
    if (unknown or removed or not has_gap) and len(spare) != len(unknown):
        note = ", to tell which cards the unknown ones can be" if unknown and not removed else _missing_note(typed)
        raise InputError(f"line {typed[-1].line}: type every card, and list all removed ones after 'Removed:'{note}")
    piled = [spare.pop(0) if card is None else card for card in numbers[PYRAMID_SIZE:][: len(talon)]]
    _require_pairs([card for card in numbers[:PYRAMID_SIZE] if card is not None] + piled, typed)
    cards, progress = laid_out(numbers[:PYRAMID_SIZE], piled[len(stock) :], piled[: len(stock)])
    places = enumerate(waste + stock, DECK - len(talon))
    return cards, progress._replace(unknown=sum(1 << place for place, card in places if not card.rank))


def _require_shape(pyramid: Row, talon: Row, removed: Row) -> None:
    for card in pyramid + removed:
        if card.text == UNKNOWN:
            raise InputError(f"line {card.line}: only a card of the stock or the waste can be unknown ({UNKNOWN!r})")
    for place in (place for place, card in enumerate(pyramid) if not card.rank):
        for below, card in enumerate(pyramid):
            if card.rank and BLOCKERS[place] >> below & 1:
                raise InputError(f"line {pyramid[place].line}: a card is gone from under {card.text}, which covers it")
    if len(talon) > TALON_SIZE:
        raise InputError(f"line {talon[-1].line}: the stock and the waste have {len(talon)} cards, and only 24 fit")


def _require_distinct(cards: Row) -> None:
    bare = [card for card in cards if card.rank and card.suit is None]
    suited = [card for card in cards if card.rank and card.suit is not None]
    if bare and suited:
        odd = min(bare, suited, key=len)[0]
        problem = "has no suit" if odd.suit is None else "has a suit, but most cards have none"
        raise InputError(f"line {odd.line}: {odd.text!r} {problem} (card {cards.index(odd) + 1} of the deal)")
    places: dict[str, list[int]] = {}
    for place, card in enumerate(cards, 1):
        copies = places.setdefault(_name(card), [])
        copies.append(place)
        if card.rank and len(copies) > (len(SUITS) if bare else 1):
            times, where = "five times" if bare else "twice", " and ".join(map(str, copies))
            raise InputError(
                f"line {card.line}: duplicate card: {_name(card)} appears {times} (cards {where}){_missing_note(cards)}"
            )


def _require_pairs(held: list[int], typed: Row) -> None:
    copies = Counter(map(rank_of, held))
    for low in range(1, KING // 2 + 1):
        if copies[low] != copies[KING - low]:
            counts = " and ".join(f"{copies[rank]} of rank {RANKS[rank - 1]}" for rank in (low, KING - low))
            absent = [card for card in range(DECK) if card not in held and rank_of(card) in (low, KING - low)]
            names = f". Not on the table: {' '.join(map(card_name, absent))}" if any(c.suit for c in typed) else ""
            raise InputError(f"the cards cannot pair off: {counts} are left, and they go together{names}")


def _numbers(cards: Row) -> list[int | None]:
    used: Counter[int] = Counter()
    numbers = []
    for card in cards:
        suit = used[card.rank] if card.suit is None else card.suit
        numbers.append((card.rank - 1) * len(SUITS) + suit if card.rank else None)
        used[card.rank] += 1
    return numbers


def joined(rows: Iterable[Row]) -> Row:
    return [card for row in rows for card in row]


def _name(card: Card) -> str:
    return RANKS[card.rank - 1] + ("" if card.suit is None else SUITS[card.suit]) if card.rank else card.text


def _missing_note(cards: Row) -> str:
    length = 2 if any(card.suit is not None for card in cards) else 1  # of a name, with or without its suit
    missing = Counter(card_name(card)[:length] for card in range(DECK)) - Counter(map(_name, cards))
    return f"; missing: {shorten(' '.join(missing.elements()), 27, placeholder=' ...')}" if missing else ""
