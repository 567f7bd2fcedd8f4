"""Which pile each part of a deal belongs to, and what its labels and remarks say."""

from dataclasses import replace
from itertools import pairwise

from pyramid_env.errors import InputError
from pyramid_env.game.board import PYRAMID_SIZE, ROWS, TALON_SIZE
from pyramid_env.game.cards import DECK
from pyramid_env.game.parsing.labels import PILES, PYRAMID, REMOVED, STOCK, WASTE, names_row, terms_of
from pyramid_env.game.parsing.parts import Block, cards_in, places_in, row_indexes
from pyramid_env.game.parsing.reading import Notices
from pyramid_env.game.parsing.remarks import REDEALS, Says, heard, together
from pyramid_env.game.parsing.words import BLANK, MANY
from pyramid_env.game.progress import GAP

TRIANGLE = list(range(1, ROWS + 1))
LOOSE = ""  # the pile of the rows that no label claims


def without_ornaments(block: Block) -> Block:
    """With all 52 cards on the table, dashes and dots are no gaps, unless they have a place in a triangle."""
    if cards_in(block) != DECK or places_in(block) == DECK or any(part.pile == REMOVED for part in block):
        return block
    triangle = _triangle(block)
    return [
        part if index in triangle else replace(part, words=[word for word in part.words if word not in (GAP, BLANK)])
        for index, part in enumerate(block)
    ]


def piles_of(block: Block, notices: Notices) -> list[str]:
    """The pile of each part. A label's pile goes on in the rows after it, for as long as it has room."""
    _require_known_labels(block, notices)
    triangle, piles, pile = _triangle(block), [], LOOSE
    room = {PYRAMID: PYRAMID_SIZE, STOCK: TALON_SIZE, WASTE: TALON_SIZE, REMOVED: DECK, LOOSE: 0}
    for index, part in enumerate(block):
        if part.label or REDEALS in part.says:
            pile = part.pile
        elif part.places > room[pile]:
            pile = LOOSE
        piles.append(PYRAMID if index in triangle else pile)
        room[piles[-1]] -= part.places
    return piles


def says_of(block: Block, piles: list[str], notices: Notices) -> Says:
    """What a deal's labels and remarks say, over what its record does."""
    says: Says = {}
    for part, pile in zip(block, piles, strict=True):
        said = part.says
        if part.words or part.label:
            by_size = {TALON_SIZE: STOCK, PYRAMID_SIZE: PYRAMID}.get(part.places, PYRAMID * (0 < part.places < MANY))
            said = heard(part.line, [part.label, *part.remarks], pile or by_size, True, notices)
        says = together(says, said, part.line)
    settings = dict.fromkeys(setting for part in block for setting in part.settings)
    return heard(block[0].line, list(settings), LOOSE, False, notices) | says


def _triangle(block: Block) -> list[int]:
    """The indexes of seven rows in a run that have one to seven places, in any order."""
    rows = row_indexes(block)
    for run in (rows[start : start + ROWS] for start in range(len(rows) - ROWS + 1)):
        parts = [block[index] for index in run]
        if sorted(part.places for part in parts) == TRIANGLE and all(part.pile in (LOOSE, PYRAMID) for part in parts):
            return run
    return []


def _require_known_labels(block: Block, notices: Notices) -> None:
    """A label that names no pile may be that of a row, or any name for a whole stock, pyramid or deal."""
    labelled = [index for index, part in enumerate(block) if part.label]
    for start, end in pairwise([*labelled, len(block)]):
        part, places = block[start], places_in(block[start:end])
        if part.pile or names_row(part.label) or not 0 < places < PYRAMID_SIZE:
            continue
        if places != TALON_SIZE or PILES.keys() & terms_of(part.label):
            raise InputError(f"line {part.line}: cannot tell what {part.label!r} holds: write Stock, Waste or Removed")
        notices.say(part.line, f"the cards after {part.label!r} are taken to be the stock")
