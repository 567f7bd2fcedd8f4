"""Whether typed cards are one deck, or what a game can leave of it. Errors name the line and the card."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from textwrap import shorten

from pyramid_env.game.board import BLOCKERS, PYRAMID_SIZE, ROWS, TALON_SIZE
from pyramid_env.game.cards import COPIES, DECK, KING, RANKS, SUITS, card_name, rank_of
from pyramid_env.game.progress import EMPTY, UNKNOWN, Cards, Progress, laid_out
from pyramid_env.game.reader.parts import TRIANGLE, Block
from pyramid_env.game.reader.words import CARD_BY_NAME, Card, cards_of
from pyramid_env.support.errors import InputError

Row = list[Card]


def rows_by_pile(parts: Block, whole: bool, allow_unknown: bool) -> dict[str, list[Row]]:
    """The cards of each part. None is there twice, and a `whole` deal has all 52."""
    rows = [cards_of(part.line, part.words) for part in parts]
    words = [(part.line, word) for part in parts for word in part.words]
    for line, word in words if all(word.isdecimal() and len(word) <= 2 for _, word in words) else ():  # none is packed
        if int(word) > KING:
            raise InputError(f"line {line}: {word} is no card: ranks run from 1 to 13, as in '12s 10h' or '12 10'")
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
    sizes = (*TRIANGLE, TALON_SIZE) if len(rows) >= ROWS and len(rows[0]) <= 2 < len(rows[ROWS - 1]) else ()
    return next((row[0].line for row, size in zip(rows, sizes, strict=False) if len(row) != size), None)


def build_deal(pyramid: Row, stock: Row, waste: Row, removed: Row, allow_unknown: bool) -> tuple[Cards, Progress]:
    """Each pile is in a deal's order. Ranks without suits get the suits in turn, and unknown cards get stand-ins."""
    stock, waste, removed = ([card for card in pile if card.text != EMPTY] for pile in (stock, waste, removed))
    talon, typed = stock + waste, pyramid + stock + waste + removed
    _require_shape(pyramid, talon, removed)
    unknown = [card for card in talon if not card.name]
    if unknown and not allow_unknown:
        raise InputError(
            f"line {unknown[0].line}: {unknown[0].text!r} is an unknown card (card {typed.index(unknown[0]) + 1} of the"
            " deal): a game is played or solved only with every card known. `pyramid advise` takes unknown cards"
        )
    suits = {rank: iter(SUITS) for rank in RANKS}
    numbers = [CARD_BY_NAME.get(name + next(suits[name]) if name in suits else name) for _, _, name in typed]
    spare = sorted(set(range(DECK)) - set(numbers))
    played = None in numbers[:PYRAMID_SIZE] or (waste and len(spare) > 1)  # else an absent card may be forgotten
    if (unknown or removed or not played) and len(spare) != len(unknown):
        note = ", to tell which cards the unknown ones can be" if unknown and not removed else _missing_note(typed)
        raise InputError(f"line {typed[-1].line}: type every card, and list all removed ones after 'Removed:'{note}")
    piled = [spare.pop(0) if card is None else card for card in numbers[PYRAMID_SIZE:][: len(talon)]]
    _require_pairs([card for card in numbers[:PYRAMID_SIZE] if card is not None] + piled, typed)
    cards, progress = laid_out(numbers[:PYRAMID_SIZE], piled[len(stock) :], piled[: len(stock)])
    places = enumerate(waste + stock, DECK - len(talon))
    return cards, progress._replace(unknown=sum(1 << place for place, card in places if not card.name))


def _require_shape(pyramid: Row, talon: Row, removed: Row) -> None:
    for card in pyramid + removed:
        if card.text == UNKNOWN:
            raise InputError(f"line {card.line}: only a card of the stock or the waste can be unknown ({UNKNOWN!r})")
    for place in (place for place, card in enumerate(pyramid) if not card.name):
        if covers := [card.text for below, card in enumerate(pyramid) if card.name and BLOCKERS[place] >> below & 1]:
            raise InputError(f"line {pyramid[place].line}: a card is gone from under {covers[0]}, which covers it")
    if len(talon) > TALON_SIZE:
        raise InputError(f"line {talon[-1].line}: the stock and the waste have {len(talon)} cards, and only 24 fit")


def _require_distinct(cards: Row) -> None:
    bare, suited = ([card for card in cards if len(card.name) == length] for length in (1, 2))
    if bare and suited:
        odd = min(bare, suited, key=len)[0]
        problem = "has no suit" if odd in bare else "has a suit, but most cards have none"
        raise InputError(f"line {odd.line}: {odd.text!r} {problem} (card {cards.index(odd) + 1} of the deal)")
    places = defaultdict(list)
    for place, (line, _, name) in enumerate(cards, 1):
        places[name].append(str(place))
        if name and len(places[name]) > (COPIES if bare else 1):
            times = f"{'five times' if bare else 'twice'} (cards {' and '.join(places[name])})"
            raise InputError(f"line {line}: duplicate card: {name} appears {times}{_missing_note(cards)}")


def _require_pairs(held: list[int], typed: Row) -> None:
    copies = Counter(map(rank_of, held))
    for low in range(1, KING // 2 + 1):
        if copies[low] != copies[KING - low]:
            counts = " and ".join(f"{copies[rank]} of rank {RANKS[rank - 1]}" for rank in (low, KING - low))
            absent = [card for card in range(DECK) if card not in held and rank_of(card) in (low, KING - low)]
            names = f". Not on the table: {' '.join(map(card_name, absent))}" if any(c.name[1:] for c in typed) else ""
            raise InputError(f"the cards cannot pair off: {counts} are left, and they go together{names}")


def joined(rows: Iterable[Row]) -> Row:
    return [card for row in rows for card in row]


def _missing_note(cards: Row) -> str:
    length = max(len(card.name) for card in cards) or 1  # with or without a suit
    missing = Counter(card_name(card)[:length] for card in range(DECK)) - Counter(card.name for card in cards)
    return f"; missing: {shorten(' '.join(missing.elements()), 27, placeholder=' ...')}" if missing else ""
