"""Where one deal ends and the next begins.

A deal may span lines, but ends where a line ends. So a short one is an error: it never borrows cards.
"""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from pyramid_env.errors import InputError
from pyramid_env.game.board import PYRAMID_SIZE
from pyramid_env.game.cards import DECK
from pyramid_env.game.parsing.notices import Notices, quoted
from pyramid_env.game.parsing.parts import BOUNDARY, Block, Part, cards_in, merged, places_in, row_indexes
from pyramid_env.game.parsing.phrases import (
    ABOUT_ONE_DEAL,
    LAYOUT,
    PYRAMID,
    REDEALS,
    REMOVED,
    STOCK,
    UNSEEN,
    WASTE,
    Meaning,
)
from pyramid_env.game.parsing.piles import assign_piles
from pyramid_env.game.parsing.words import has_suits
from pyramid_env.game.reading import BY_ROWS, TOP_FIRST, TOP_LAST

_DEFAULT_ORDERS = {PYRAMID: TOP_FIRST, STOCK: TOP_FIRST, WASTE: TOP_LAST, LAYOUT: BY_ROWS}
_MOST_PARTS = 8 * DECK


def blocks_of(parts: Iterable[Part], notices: Notices, interactive: bool) -> Iterator[tuple[Block, Meaning]]:
    """Each deal's parts, with what the lines ahead of the first deal say: that holds for all."""
    defaults: Meaning = {}
    deals = 0
    for block, last in _split_into_blocks(parts, notices, interactive):
        assign_piles(block)
        is_deal = not _is_number(block) and (cards_in(block) or places_in(block) >= PYRAMID_SIZE)
        rows = row_indexes(block) or [len(block)]
        ahead, behind = block[: rows[0]], block[rows[-1] + 1 :]
        own = ("", block[rows[0]].pile) if block[rows[0] :] else ()  # a label for these cards is no heading
        for part in (part for part in ahead if not (part.label and part.pile in own)):
            defaults = defaults if deals else merged(defaults, part.meaning, part.line)
            _require_unambiguous(part, part.meaning.keys() - defaults.keys())
        closing = {REDEALS, UNSEEN} if is_deal else set()  # these are about the deal above them
        for part in (part for part in behind if not part.label and (deals or not last)):
            _require_unambiguous(part, {key for key, _ in part.meaning.items() - defaults.items()} - closing)
        names = [index for index, part in enumerate(block) if not part.pile and any(map(str.isdecimal, part.label))]
        unused = [block[start] for start, end in pairwise([*names, len(block)]) if not places_in(block[start:end])]
        for part in unused if is_deal else [part for part in block if part.words or part.label]:
            notices.ignore(part.line, part.text)
        if is_deal:
            deals += 1
            yield block, defaults


def _require_unambiguous(part: Part, keys: set[str]) -> None:
    """A line between two deals could be about either. That is no matter if it says only what is usual."""
    if any(_DEFAULT_ORDERS.get(key) != part.meaning[key] for key in keys & ABOUT_ONE_DEAL):
        raise InputError(f"line {part.line}: cannot tell which deal {quoted(part.text)} is about")


def _split_into_blocks(parts: Iterable[Part], notices: Notices, interactive: bool) -> Iterator[tuple[Block, bool]]:
    """Each block, and whether it is the last.

    A deal is held until the next begins, since a line after it may change it. On a `live` input, whose writer may be
    waiting for the answer, a whole deal without labels is not.
    """
    block: Block = []
    for part in parts:
        notices.check(part)
        if part.text and part.unknown and not (part.words or part.label or part.meaning) and 0 < cards_in(block) < DECK:
            part = Part(part.line, label=part.text, text=part.text)  # a title inside a deal may name what follows it
        if not (part.words or part.label or part.meaning or part is BOUNDARY):
            continue
        if (cut := _cut(block, part)) is not None:
            while cut and block[cut - 1].label and not block[cut - 1].words and block[cut - 1].pile in ("", PYRAMID):
                cut -= 1  # such a label heads what follows it
            yield block[:cut], False
            block = block[cut:]
        if part is not BOUNDARY:
            block.append(part)
        if interactive and cards_in(block) == places_in(block) == DECK and not any(row.pile for row in block):
            yield block, False
            block = []
    yield block, True


def _cut(block: Block, part: Part) -> int | None:
    """How many of the block's parts are one deal, if this part belongs to the next."""
    if len(block) > _MOST_PARTS:
        raise InputError(f"line {block[0].line}: no deal has as many labels and rows as begin here")
    if not (rows := row_indexes(block)):
        return None
    cards, last, before = cards_in(block), block[rows[-1]], block[: rows[-1]]
    labels = [row.pile for row in block[max(0, rows[0] - 1) :] if row.label]  # an earlier one was a title
    if part.places == 2 and last.places == 1 and not part.pile and not last.pile and _may_end(before):
        return rows[-1]  # the last row was an apex
    if part is BOUNDARY:
        begins = places_in(block) > PYRAMID_SIZE or len(set(labels) - {""}) > 1
    elif _is_number(block):
        begins = part.cards >= PYRAMID_SIZE or bool(part.label) or (part.places != 2 and has_suits(part.text))
    elif cards >= DECK:
        pile = part.pile or ("" if block[-1].words or part.cards >= PYRAMID_SIZE else block[-1].pile)
        begins = bool(part.cards or part.pile) and (pile not in (WASTE, REMOVED) or part.pile in {*labels} - {""})
    elif part.pile and part.label:
        begins = part.pile in labels[:-1] and part.pile != labels[-1]
    else:
        a_number = _is_number([part]) and has_suits(last.text) and _may_end(block)
        begins = a_number or (part.cards >= PYRAMID_SIZE and cards + part.cards > DECK)
    heads_each = REDEALS in part.meaning and not part.words and any(REDEALS in row.meaning for row in block[: rows[0]])
    return len(block) if begins or heads_each else None


def _may_end(block: Block) -> bool:
    """Whether these are a number, or a pyramid and then a pile."""
    rows = [part for part in block if part.words and part.pile != REMOVED]
    return _is_number(block) or (places_in(rows) > PYRAMID_SIZE and (rows[-1].places > 1 or bool(rows[-1].label)))


def _is_number(block: Block) -> bool:
    """Whether all that they hold is one word that may be a title or a deal's number, and may be a rank."""
    rows = [part for part in block if part.words]
    labelled = any(LAYOUT in part.meaning or (part.label and part.words) for part in block)
    word = rows[0].words[0] if len(rows) == 1 == len(rows[0].words) and not labelled else ""
    return (word.isdecimal() and len(word) < 20) or word == "J"
