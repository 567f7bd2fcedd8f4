"""Groups parts into blocks, one for each deal.

A deal may span lines, but ends where a line ends. So a short one is an error: it never borrows cards.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise, takewhile

from pyramid_env.game.board import PYRAMID_SIZE
from pyramid_env.game.cards import DECK
from pyramid_env.game.reader.notices import Notices, quoted
from pyramid_env.game.reader.parts import BOUNDARY, Block, Part, cards_in, merged, over_defaults, places_in, row_indexes
from pyramid_env.game.reader.phrases import DIRECTIVES, LAYOUT, PYRAMID, REDEALS, REMOVED, RULES, UNSEEN, WASTE, Meaning
from pyramid_env.game.reader.piles import NO_PILE, assign_piles
from pyramid_env.game.reader.words import has_suits
from pyramid_env.support.errors import InputError

_MOST_PARTS = 8 * DECK


def blocks_of(parts: Iterable[Part], notices: Notices, interactive: bool) -> Iterator[tuple[Block, Meaning]]:
    """Each deal's parts, with the defaults: what the lines above it, and above earlier deals, have set."""
    defaults: Meaning = {}
    first = True
    for block, last in _split_into_blocks(parts, notices, interactive):
        assign_piles(block)
        is_deal = not _is_number(block) and (cards_in(block) or places_in(block) >= PYRAMID_SIZE)
        rows = row_indexes(block) or [len(block)]
        own_piles = (NO_PILE, *(part.pile for part in block[rows[0] :][:1]))
        said: Meaning = {}
        for part in (part for part in block[: rows[0]] if not (part.label and part.pile in own_piles)):
            if not (first or (is_deal and _is_heading(part, REDEALS in defaults))):
                _require_no_change(part, defaults)
            said = merged(said, part.meaning, part.line)
        defaults = over_defaults(said, defaults)
        for part in [] if first and last else block[rows[-1] + 1 :]:
            if not part.label and (REDEALS in defaults or not is_deal or {REDEALS, UNSEEN}.isdisjoint(part.meaning)):
                _require_no_change(part, defaults)
        for part in _unused_titles(block) if is_deal else [part for part in block if part.text]:
            notices.ignore(part.line, part.text)
        if is_deal:
            first = False
            yield block, defaults


def _unused_titles(block: Block) -> Block:
    """Numbered labels, such as "Deal 7:", with no cards before the next."""
    starts = [index for index, part in enumerate(block) if not part.pile and any(map(str.isdecimal, part.label))]
    return [block[start] for start, end in pairwise([*starts, len(block)]) if not places_in(block[start:end])]


def _require_no_change(part: Part, defaults: Meaning) -> None:
    """For a line that could be about more than one deal."""
    if part.text != part.comment and any(key in DIRECTIVES for key, _ in part.meaning.items() - defaults.items()):
        hint = "put rules above their deal, and an order in the label of its pile"
        raise InputError(f"line {part.line}: cannot tell which deal {quoted(part.text)} is about: {hint}")


def _split_into_blocks(parts: Iterable[Part], notices: Notices, interactive: bool) -> Iterator[tuple[Block, bool]]:
    """Each block, and whether it is the last.

    A deal is held until the next begins, since a line after it may change it. The writer of an `interactive` input may
    be waiting for the answer, so there a whole deal without labels is given at once.
    """
    block: Block = []
    for part in parts:
        notices.check(part)
        if not (part.words or part.label or part.meaning or part is BOUNDARY):
            if not (part.text and part.unknown and part.text != part.comment and 0 < cards_in(block) < DECK):
                continue
            part = Part(part.line, label=part.text, text=part.text)  # a title inside a deal may name what follows it
        if (end := _end_of_deal(block, part)) is not None:
            counts_above = any(REDEALS in row.meaning for row in takewhile(lambda row: not row.words, block))
            while _is_heading(block[end - 1], counts_above):
                end -= 1
            yield block[:end], False
            block = block[end:]
        if part is not BOUNDARY:
            block.append(part)
        if interactive and cards_in(block) == places_in(block) == DECK and not any(row.pile for row in block):
            yield block, False
            block = []
    yield block, True


def _is_heading(part: Part, counts_above: bool) -> bool:
    """Whether a line between two deals belongs to the second: "Deal 2:", "Pyramid:", rules or a comment."""
    if part.words or part.label:
        return not part.words and part.pile in (NO_PILE, PYRAMID)
    if REDEALS in part.meaning or UNSEEN in part.meaning:
        return counts_above
    return part.text == part.comment or DIRECTIVES & part.meaning.keys() <= RULES.keys()


def _end_of_deal(block: Block, part: Part) -> int | None:
    """If this part belongs to the next deal: how many of the block's parts may be the last one's."""
    if len(block) > _MOST_PARTS:
        raise InputError(f"line {block[0].line}: no deal has as many labels and rows as begin here")
    if not (rows := row_indexes(block)):
        return None
    last = block[rows[-1]]
    if last.places == 1 and part.places == 2 and not (last.pile or part.pile) and _may_be_complete(block[: rows[-1]]):
        return rows[-1]  # the last row was the next deal's apex
    return len(block) if _begins_deal(part, block, rows) else None


def _begins_deal(part: Part, block: Block, rows: list[int]) -> bool:
    """Whether a part cannot go on with the block, whose cards are at the indexes `rows`."""
    labelled_piles = [row.pile for row in block[max(0, rows[0] - 1) :] if row.label]  # an earlier label was a title
    named_piles, cards = set(labelled_piles) - {NO_PILE}, cards_in(block)
    if part is BOUNDARY:  # a record ends a deal, unless it held only one pile
        return places_in(block) > PYRAMID_SIZE or len(named_piles) > 1
    if _is_number(block):  # it was a title, unless the second row of a pyramid follows
        return part.cards >= PYRAMID_SIZE or bool(part.label) or (part.places != 2 and has_suits(part.text))
    if cards >= DECK:  # a full deck may still get a waste or removed cards, once each
        pile = part.pile or (NO_PILE if block[-1].words or part.cards >= PYRAMID_SIZE else block[-1].pile)
        return bool(part.cards or part.pile) and (pile not in (WASTE, REMOVED) or part.pile in named_piles)
    if part.pile and part.label:  # a pile comes again, after another
        return part.pile in labelled_piles[:-1] and part.pile != labelled_piles[-1]
    is_deal_number = _is_number([part]) and has_suits(block[rows[-1]].text) and _may_be_complete(block)
    return is_deal_number or (part.cards >= PYRAMID_SIZE and cards + part.cards > DECK)


def _may_be_complete(block: Block) -> bool:
    """Whether these parts are a lone number, or a pyramid and then a pile."""
    rows = [part for part in block if part.words and part.pile != REMOVED]
    return _is_number(block) or (places_in(rows) > PYRAMID_SIZE and (rows[-1].places > 1 or bool(rows[-1].label)))


def _is_number(block: Block) -> bool:
    """Whether the parts hold just a number without a label, such as "7": a rank, or else a deal's number."""
    other = any(LAYOUT in part.meaning or (part.label and part.words) or len(part.words) > 1 for part in block)
    return not other and bool(re.fullmatch(r"\d+|J", " ".join(word for part in block for word in part.words)))
