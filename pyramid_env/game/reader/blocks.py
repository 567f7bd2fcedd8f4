"""Groups parts into blocks, one for each deal.

A deal may span lines, but ends where a line ends. So a short one is an error: it never borrows cards.
"""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from pyramid_env.game.board import PYRAMID_SIZE
from pyramid_env.game.cards import DECK
from pyramid_env.game.reader import phrases
from pyramid_env.game.reader.notices import Notices, quoted
from pyramid_env.game.reader.parts import BOUNDARY, Block, Part, cards_in, merged, places_in, row_indexes
from pyramid_env.game.reader.phrases import LAYOUT, PYRAMID, REDEALS, REMOVED, RULES, STOCK, UNSEEN, WASTE, Meaning
from pyramid_env.game.reader.piles import NO_PILE, assign_piles
from pyramid_env.game.reader.reading import BY_ROWS, TOP_FIRST, TOP_LAST
from pyramid_env.game.reader.words import has_suits
from pyramid_env.support.errors import InputError

_DEFAULT_ORDERS = {PYRAMID: TOP_FIRST, STOCK: TOP_FIRST, WASTE: TOP_LAST, LAYOUT: BY_ROWS}
_MOST_PARTS = 8 * DECK


def blocks_of(parts: Iterable[Part], notices: Notices, interactive: bool) -> Iterator[tuple[Block, Meaning]]:
    """Each deal's parts, with the defaults: what the lines ahead of the first deal say about all deals."""
    defaults: Meaning = {}
    first = True
    for block, last in _split_into_blocks(parts, notices, interactive):
        assign_piles(block)
        is_deal = not _is_lone_number(block) and (cards_in(block) or places_in(block) >= PYRAMID_SIZE)
        ahead, behind = _around_cards(block)
        for part in ahead:
            if first:
                defaults = merged(defaults, part.meaning, part.line)
            _require_unambiguous(
                part, part.meaning.keys() - defaults.keys() - set(RULES if _has_rules(defaults) else ())
            )
        if not (first and last):  # else there is no other deal that these lines could be about
            counts = {REDEALS, UNSEEN} if is_deal else set()  # these always belong to the deal above them
            for part in behind:
                _require_unambiguous(part, {key for key, _ in part.meaning.items() - defaults.items()} - counts)
        for part in _unused_titles(block) if is_deal else [part for part in block if part.words or part.label]:
            notices.ignore(part.line, part.text)
        if is_deal:
            first = False
            yield block, defaults


def _has_rules(meaning: Meaning) -> bool:
    return not RULES.keys().isdisjoint(meaning)


def _around_cards(block: Block) -> tuple[Block, Block]:
    """The parts ahead of the first row, without that row's own labels; and the remarks behind the last row."""
    rows = row_indexes(block)
    if not rows:
        return block, []
    own_piles = (NO_PILE, block[rows[0]].pile)
    ahead = [part for part in block[: rows[0]] if not (part.label and part.pile in own_piles)]
    return ahead, [part for part in block[rows[-1] + 1 :] if not part.label]


def _unused_titles(block: Block) -> Block:
    """Numbered labels, such as "Deal 7:", with no cards before the next."""
    starts = [index for index, part in enumerate(block) if not part.pile and any(map(str.isdecimal, part.label))]
    return [block[start] for start, end in pairwise([*starts, len(block)]) if not places_in(block[start:end])]


def _require_unambiguous(part: Part, keys: set[str]) -> None:
    """A line between two deals could be about either. That is harmless only if these keys state a default order."""
    if any(_DEFAULT_ORDERS.get(key) != part.meaning[key] for key in keys & phrases.DIRECTIVES):
        raise InputError(f"line {part.line}: cannot tell which deal {quoted(part.text)} is about")


def _split_into_blocks(parts: Iterable[Part], notices: Notices, interactive: bool) -> Iterator[tuple[Block, bool]]:
    """Each block, and whether it is the last.

    A deal is held until the next begins, since a line after it may change it. The writer of an `interactive` input may
    be waiting for the answer, so there a whole deal without labels is given at once.
    """
    block: Block = []
    for part in parts:
        notices.check(part)
        if not (part.words or part.label or part.meaning or part is BOUNDARY):
            if not (part.text and part.unknown and 0 < cards_in(block) < DECK):
                continue
            part = Part(part.line, label=part.text, text=part.text)  # a title inside a deal may name what follows it
        if (end := _end_of_deal(block, part)) is not None:
            while end and block[end - 1].label and not block[end - 1].words and block[end - 1].pile in ("", PYRAMID):
                end -= 1  # a label without cards, such as "Deal 2:" or "Pyramid:", belongs to what follows
            yield block[:end], False
            block = block[end:]
        if part is not BOUNDARY:
            block.append(part)
        if interactive and cards_in(block) == places_in(block) == DECK and not any(row.pile for row in block):
            yield block, False
            block = []
    yield block, True


def _end_of_deal(block: Block, part: Part) -> int | None:
    """If this part belongs to the next deal: how many of the block's parts are the last one's."""
    if len(block) > _MOST_PARTS:
        raise InputError(f"line {block[0].line}: no deal has as many labels and rows as begin here")
    rows = row_indexes(block)
    if not rows:
        return None
    last = block[rows[-1]]
    if last.places == 1 and part.places == 2 and not (last.pile or part.pile) and _may_be_complete(block[: rows[-1]]):
        return rows[-1]  # the last row was the next deal's apex
    # If a "Redeals left:" or the rules stood above this deal, the next such line stands above the next.
    above = {key for row in block[: rows[0]] for key in row.meaning}
    repeats = not part.words and bool(above & part.meaning.keys() & {REDEALS, *RULES})
    return len(block) if repeats or _begins_deal(part, block, rows) else None


def _begins_deal(part: Part, block: Block, rows: list[int]) -> bool:
    """Whether a part cannot go on with the block, whose cards are at the indexes `rows`."""
    labelled_piles = [row.pile for row in block[max(0, rows[0] - 1) :] if row.label]  # an earlier label was a title
    named_piles, cards = set(labelled_piles) - {NO_PILE}, cards_in(block)
    if part is BOUNDARY:  # a record ends a deal, unless it held only one pile
        return places_in(block) > PYRAMID_SIZE or len(named_piles) > 1
    if _is_lone_number(block):  # it was a title, unless the second row of a pyramid follows
        return part.cards >= PYRAMID_SIZE or bool(part.label) or (part.places != 2 and has_suits(part.text))
    if cards >= DECK:  # a full deck may still get a waste or removed cards, once each
        pile = part.pile or (NO_PILE if block[-1].words or part.cards >= PYRAMID_SIZE else block[-1].pile)
        return bool(part.cards or part.pile) and (pile not in (WASTE, REMOVED) or part.pile in named_piles)
    if part.pile and part.label:  # a pile comes again, after another
        return part.pile in labelled_piles[:-1] and part.pile != labelled_piles[-1]
    is_deal_number = _is_lone_number([part]) and has_suits(block[rows[-1]].text) and _may_be_complete(block)
    return is_deal_number or (part.cards >= PYRAMID_SIZE and cards + part.cards > DECK)


def _may_be_complete(block: Block) -> bool:
    """Whether these parts are a lone number, or a pyramid and then a pile."""
    rows = [part for part in block if part.words and part.pile != REMOVED]
    return _is_lone_number(block) or (places_in(rows) > PYRAMID_SIZE and (rows[-1].places > 1 or bool(rows[-1].label)))


def _is_lone_number(block: Block) -> bool:
    """Whether the parts hold just one word without a label, such as "7": a rank, or else a title or a deal's number."""
    words = [word for part in block for word in part.words]
    if len(words) != 1 or any(LAYOUT in part.meaning or (part.label and part.words) for part in block):
        return False
    return (words[0].isdecimal() and len(words[0]) < 20) or words[0] == "J"
