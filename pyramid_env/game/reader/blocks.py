"""Groups parts into blocks, one for each deal, and gives each part its pile.

A deal may span lines, but ends where a line ends. So a short one is an error: it never borrows cards.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

from pyramid_env.game.board import PYRAMID_SIZE, ROWS, TALON_SIZE
from pyramid_env.game.cards import DECK
from pyramid_env.game.reader import phrases
from pyramid_env.game.reader.parts import BOUNDARY, NO_PILE, TRIANGLES, Block, Part, cards_in, merged, places_in
from pyramid_env.game.reader.phrases import DIRECTIVES, PYRAMID, REDEALS, REMOVED, RULES, STOCK, UNSEEN, WASTE, Meaning
from pyramid_env.game.reader.remarks import Notices, quoted
from pyramid_env.game.reader.words import has_suits
from pyramid_env.support.errors import InputError

_MOST_PARTS = 8 * DECK


def blocks_of(parts: Iterable[Part], notices: Notices, interactive: bool) -> Iterator[tuple[Block, Meaning]]:
    """Each deal's parts, with the defaults: what the lines above it, and above earlier deals, have set."""
    defaults: Meaning = {}
    first = True
    for block, last in _split_into_blocks(parts, notices, interactive):
        _assign_piles(block)
        is_deal = not _is_number(block) and (cards_in(block) or places_in(block) >= PYRAMID_SIZE)
        rows = _row_indexes(block) or [len(block)]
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
        if is_deal:
            first = False
            yield block, defaults
        for part in (part for part in block if part.text and not is_deal):
            notices.ignore(part.line, part.text)


def over_defaults(meaning: Meaning, defaults: Meaning) -> Meaning:
    """A line that begins with "Rules:" replaces all earlier rules. Any other setting replaces only itself."""
    replaced = {REDEALS, *RULES} if phrases.RULES_LINE in meaning else ()
    return {key: value for key, value in defaults.items() if key not in replaced} | dict(meaning)


def _row_indexes(block: Block) -> list[int]:
    return [index for index, part in enumerate(block) if part.words]


def _assign_piles(block: Block) -> None:
    """A triangle is the pyramid. A label's pile goes on in the rows after it, for as long as it has room."""
    rows, pile = _row_indexes(block), NO_PILE
    sizes = [block[index].places if block[index].pile in (NO_PILE, PYRAMID) else 0 for index in rows]
    triangle = next((rows[at : at + ROWS] for at in range(len(rows)) if sizes[at : at + ROWS] in TRIANGLES), [])
    room = {PYRAMID: PYRAMID_SIZE, STOCK: TALON_SIZE, WASTE: TALON_SIZE, REMOVED: DECK, NO_PILE: 0}
    for index, part in enumerate(block):
        if part.label or (REDEALS in part.meaning and not part.words):
            pile = part.pile
        elif part.places > room[pile]:
            pile = NO_PILE
        part.pile = PYRAMID if index in triangle else part.pile or pile
        room[part.pile] -= part.places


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
        if len(block) > _MOST_PARTS:
            raise InputError(f"line {block[0].line}: no deal has as many labels and rows as begin here")
        if (rows := _row_indexes(block)) and (end := _end_of_deal(part, block, rows)):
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


def _end_of_deal(part: Part, block: Block, rows: list[int]) -> int:
    """If a part cannot go on with the block, whose cards are at the indexes `rows`: where that ends. Else 0."""
    labelled_piles = [row.pile for row in block[max(0, rows[0] - 1) :] if row.label]  # an earlier label was a title
    named_piles, cards, last = set(labelled_piles) - {NO_PILE}, cards_in(block), block[rows[-1]]
    if last.places == 1 and part.places == 2 and not (last.pile or part.pile) and _may_be_complete(block[: rows[-1]]):
        return rows[-1]  # the last row was the next deal's apex
    if part is BOUNDARY:  # a record ends a deal, unless it held only one pile
        ends = places_in(block) > PYRAMID_SIZE or len(named_piles) > 1
    elif _is_number(block):  # it was a title, unless the second row of a pyramid follows
        ends = part.cards >= PYRAMID_SIZE or bool(part.label) or (part.places != 2 and has_suits(part.text))
    elif cards >= DECK:  # a full deck may still get a waste or removed cards, once each
        pile = part.pile or (NO_PILE if block[-1].words or part.cards >= PYRAMID_SIZE else block[-1].pile)
        ends = bool(part.cards or part.pile) and (pile not in (WASTE, REMOVED) or part.pile in named_piles)
    elif part.pile and part.label:  # a pile comes again, after another
        ends = part.pile in labelled_piles[:-1] and part.pile != labelled_piles[-1]
    else:
        is_deal_number = _is_number([part]) and has_suits(last.text) and _may_be_complete(block)
        ends = is_deal_number or (part.cards >= PYRAMID_SIZE and cards + part.cards > DECK)
    return len(block) if ends else 0


def _may_be_complete(block: Block) -> bool:
    """Whether these parts are a lone number, or a pyramid and then a pile."""
    rows = [part for part in block if part.words and part.pile != REMOVED]
    return _is_number(block) or (places_in(rows) > PYRAMID_SIZE and (rows[-1].places > 1 or bool(rows[-1].label)))


def _is_number(block: Block) -> bool:
    """Whether the parts hold just a number without a label, such as "7": a rank, or else a deal's number."""
    other = any(phrases.LAYOUT in part.meaning or (part.label and part.words) or len(part.words) > 1 for part in block)
    return not other and bool(re.fullmatch(r"\d+|J", " ".join(word for part in block for word in part.words)))
