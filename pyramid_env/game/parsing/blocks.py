"""Where one deal ends and the next begins.

A deal may span lines, but ends where a line ends. So a short one is an error: it never borrows cards.
"""

from collections.abc import Iterable, Iterator
from itertools import takewhile

from pyramid_env.errors import InputError
from pyramid_env.game.board import PYRAMID_SIZE
from pyramid_env.game.cards import DECK
from pyramid_env.game.parsing.labels import REDEALS, REMOVED, RULE, WASTE, Says, heard
from pyramid_env.game.parsing.lines import BOUNDARY, Part
from pyramid_env.game.parsing.reading import Notices
from pyramid_env.game.parsing.words import is_suited

Block = list[Part]  # those of one deal
_MOST_PARTS = 4 * DECK


def blocks_of(parts: Iterable[Part], notices: Notices, live: bool) -> Iterator[tuple[Block, Says]]:
    """Each deal's parts, with what the lines ahead of the first deal say: that holds for all."""
    heading: Says = {}
    deals = 0
    for block, last in _grouped(parts, notices, live):
        ahead = list(takewhile(lambda part: not part.words, block))
        behind = list(takewhile(lambda part: not part.words, reversed(block[len(ahead) :])))
        if not deals:
            heading |= {key: value for part in ahead for key, value in part.says.items()}
        stray = [(part, key) for part in ahead for key in part.says if key not in heading]
        if deals or not last:
            stray += [(part, key) for part in behind for key in part.says if heading.get(key) != part.says[key]]
        for part, key in stray:
            if key != RULE and (key != REDEALS or part in ahead):
                raise InputError(f"line {part.line}: cannot tell which deal {part.remarks[0]!r} is about")
        if _is_number(block):
            notices.skip(block[len(ahead)].line)
        elif any(part.cards for part in block) or _places(block) >= PYRAMID_SIZE:
            deals += 1
            yield block, heading
    if not deals:
        raise InputError("no deal found")


def _grouped(parts: Iterable[Part], notices: Notices, live: bool) -> Iterator[tuple[Block, bool]]:
    """Each block, and whether it is the last.

    A deal is held until the next begins, since a line after it may change it. On a `live` input, whose writer may be
    waiting for the answer, a whole deal without labels is not.
    """
    block: Block = []
    title, listed = None, False  # a title that may prove to be inside a deal; whether the deals come one a line
    for part in parts:
        only_marks = bool(part.words) and not part.cards and not part.label
        if part.skipped or (listed and (part.skipped is None or only_marks)):
            notices.skip(part.line)
            part.words *= not only_marks
        elif part.skipped is None and part.remarks and any(row.cards for row in block):
            title = Part(part.line, label=part.remarks[0])
        if not (part.words or part.label or part is BOUNDARY):
            pile = next((row.pile for row in reversed(block) if row.label), "")
            part.says = heard(part.line, part.remarks, pile, False, notices)
            if not part.says:
                continue
        if (cut := _cut(block, part)) is not None:
            yield block[:cut], False
            block, title = block[cut:], None
        if title and part.words and not part.label:
            block.append(title)  # it may name what follows it
        if part.words or part.label:
            title, listed = None, part.cards >= DECK
        if part is not BOUNDARY:
            block.append(part)
        if live and sum(row.cards for row in block) == _places(block) == DECK and not any(row.label for row in block):
            yield block, False
            block = []
    yield block, True


def _cut(block: Block, part: Part) -> int | None:
    """How many of the block's parts are one deal, if this part belongs to the next."""
    if len(block) > _MOST_PARTS:
        return len(block)
    rows = [index for index, row in enumerate(block) if row.words]
    if not rows:
        return None
    cards, last, before = sum(row.cards for row in block), block[rows[-1]], block[: rows[-1]]
    labels = [row.pile for row in block if row.label]
    if part.places == 2 and last.places == 1 and not part.pile and not last.pile and _may_end(before):
        return rows[-1]  # the last row was an apex
    if part is BOUNDARY:
        begins = _places(block) > PYRAMID_SIZE
    elif _is_number(block):
        begins = part.cards >= PYRAMID_SIZE or bool(part.label) or (part.places != 2 and _has_suits([part]))
    elif cards >= DECK:
        begins = bool(part.cards or part.pile) and (part.pile not in (WASTE, REMOVED) or part.pile in labels)
    elif part.pile:
        begins = part.pile in labels[:-1] and part.pile != labels[-1] and not part.goes_on
    else:
        a_number = _is_number([part]) and _has_suits(block) and _may_end(block)
        begins = a_number or (part.cards >= PYRAMID_SIZE and cards + part.cards > DECK)
    heads_each = REDEALS in part.says and any(REDEALS in row.says for row in block[: rows[0]])
    return len(block) if begins or heads_each else None


def _may_end(block: Block) -> bool:
    """Whether these are a number, or a pyramid and then a pile."""
    rows = [part for part in block if part.words and part.pile != REMOVED]
    return _is_number(block) or (_places(rows[:-1]) >= PYRAMID_SIZE and (rows[-1].places > 1 or bool(rows[-1].label)))


def _is_number(block: Block) -> bool:
    """Whether all that they hold is one word that may be a title or a deal's number, and may be a rank."""
    rows = [part for part in block if part.words]
    word = " ".join(rows[0].words) if len(rows) == 1 and not rows[0].label else ""
    return (word.isdecimal() and len(word) < 20) or word == "J"


def _has_suits(block: Block) -> bool:
    return any(is_suited(word) for part in block for word in part.words)


def _places(block: Block) -> int:
    return sum(part.places for part in block)
