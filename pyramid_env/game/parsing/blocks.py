"""Where one deal ends and the next begins.

A deal may span lines, but ends where a line ends. So a short one is an error: it never borrows cards.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from pyramid_env.errors import InputError
from pyramid_env.game.board import PYRAMID_SIZE
from pyramid_env.game.cards import DECK
from pyramid_env.game.parsing.labels import PYRAMID, REMOVED, STOCK, WASTE
from pyramid_env.game.parsing.parts import BOUNDARY, Block, Part, cards_in, places_in, row_indexes
from pyramid_env.game.parsing.reading import BY_ROWS, TOP_FIRST, TOP_LAST, Notices
from pyramid_env.game.parsing.remarks import REDEALS, RULE, WAY, Says, heard
from pyramid_env.game.parsing.words import is_suited

_USUAL = {PYRAMID: TOP_FIRST, STOCK: TOP_FIRST, WASTE: TOP_LAST, WAY: BY_ROWS}
_NUMBERED = re.compile(r"(?i)(deal|game)?\W*\d+\W*")  # a label that promises cards
_MOST_PARTS = 8 * DECK


def blocks_of(parts: Iterable[Part], notices: Notices, live: bool) -> Iterator[tuple[Block, Says]]:
    """Each deal's parts, with what the lines ahead of the first deal say: that holds for all."""
    heading: Says = {}
    deals = 0
    for block, last in _grouped(parts, notices, live):
        rows = row_indexes(block) or [len(block)]
        ahead, behind = block[: rows[0]], block[rows[-1] + 1 :]
        if not deals:
            heading |= {key: value for part in ahead for key, value in part.says.items()}
        for part in ahead:
            _require_placed(part, {key: value for key, value in part.says.items() if key not in heading})
        for part in behind if deals or not last else ():
            _require_placed(part, {key: value for key, value in part.says.items() - heading.items() if key != REDEALS})
        numbered = [index for index, part in enumerate(block) if part.label and _NUMBERED.fullmatch(part.label)]
        for start, end in pairwise([*numbered, len(block)]):
            if not places_in(block[start:end]):
                notices.skip(block[start].line)
        if _is_number(block):
            notices.skip(block[len(ahead)].line)
        elif cards_in(block) or places_in(block) >= PYRAMID_SIZE:
            deals += 1
            yield block, heading
    if not deals:
        raise InputError("no deal found")


def _require_placed(part: Part, says: Says) -> None:
    """A line between two deals could be about either. That is no matter if it says only what is usual."""
    if any(key != RULE and _USUAL.get(key) != value for key, value in says.items()):
        raise InputError(f"line {part.line}: cannot tell which deal {part.remarks[0]!r} is about")


def _grouped(parts: Iterable[Part], notices: Notices, live: bool) -> Iterator[tuple[Block, bool]]:
    """Each block, and whether it is the last.

    A deal is held until the next begins, since a line after it may change it. On a `live` input, whose writer may be
    waiting for the answer, a whole deal without labels is not.
    """
    block: Block = []
    title, listed = None, False  # a title that may prove to be inside a deal; whether the deals come one a line
    for part in parts:
        if not (part.words or part.label or part is BOUNDARY):
            pile = next((row.pile for row in reversed(block) if row.label), "")
            part.says = heard(part.line, part.remarks, pile, False, notices)
        if part.suspect or (part.title and listed and not part.says):
            notices.skip(part.line)
        elif part.title and not part.says and 0 < cards_in(block) < DECK:
            title = Part(part.line, label=part.remarks[0])
        if not (part.words or part.label or part.says or part is BOUNDARY):
            continue
        if (cut := _cut(block, part)) is not None:
            while cut and block[cut - 1].label and not block[cut - 1].words and block[cut - 1].pile in ("", PYRAMID):
                cut -= 1  # such a label heads what follows it
            yield block[:cut], False
            block, title = block[cut:], None
        if title and part.words and not part.label:
            block.append(title)  # it may name what follows it
        if part.words or part.label:
            title, listed = None, part.cards >= DECK
        if part is not BOUNDARY:
            block.append(part)
        if live and cards_in(block) == places_in(block) == DECK and not any(row.label for row in block):
            yield block, False
            block = []
    yield block, True


def _cut(block: Block, part: Part) -> int | None:
    """How many of the block's parts are one deal, if this part belongs to the next."""
    if len(block) > _MOST_PARTS:
        raise InputError(f"line {block[0].line}: no deal has as many labels and rows as begin here")
    if part.cards >= DECK and cards_in(block) >= DECK:
        return len(block)
    rows = row_indexes(block)
    if not rows:
        return None
    cards, last, before = cards_in(block), block[rows[-1]], block[: rows[-1]]
    labels = [row.pile for row in block[max(0, rows[0] - 1) :] if row.label]  # an earlier one was a title
    if part.places == 2 and last.places == 1 and not part.pile and not last.pile and _may_end(before):
        return rows[-1]  # the last row was an apex
    if part is BOUNDARY:
        begins = places_in(block) > PYRAMID_SIZE or len(set(labels) - {""}) > 1
    elif _is_number(block):
        begins = part.cards >= PYRAMID_SIZE or bool(part.label) or (part.places != 2 and _has_suits([part]))
    elif cards >= DECK:
        begins = bool(part.cards or part.pile) and (part.pile not in (WASTE, REMOVED) or part.pile in labels)
    elif part.pile:
        begins = part.pile in labels[:-1] and part.pile != labels[-1] and not part.in_column
    else:
        a_number = _is_number([part]) and _has_suits(block) and _may_end(block)
        begins = a_number or (part.cards >= PYRAMID_SIZE and cards + part.cards > DECK)
    heads_each = REDEALS in part.says and any(REDEALS in row.says for row in block[: rows[0]])
    return len(block) if begins or heads_each else None


def _may_end(block: Block) -> bool:
    """Whether these are a number, or a pyramid and then a pile."""
    rows = [part for part in block if part.words and part.pile != REMOVED]
    return _is_number(block) or (places_in(rows) > PYRAMID_SIZE and (rows[-1].places > 1 or bool(rows[-1].label)))


def _is_number(block: Block) -> bool:
    """Whether all that they hold is one word that may be a title or a deal's number, and may be a rank."""
    rows = [part for part in block if part.words]
    word = rows[0].words[0] if len(rows) == 1 == len(rows[0].words) and not rows[0].label else ""
    return (word.isdecimal() and len(word) < 20) or word == "J"


def _has_suits(block: Block) -> bool:
    return any(is_suited(word) for part in block for word in part.words)
