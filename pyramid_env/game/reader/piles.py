"""Which pile each part of a deal belongs to, and what its labels and remarks say of the piles."""

import re
from itertools import pairwise

from pyramid_env.game.board import PYRAMID_SIZE, ROWS, TALON_SIZE
from pyramid_env.game.cards import DECK
from pyramid_env.game.reader import phrases
from pyramid_env.game.reader.lines import is_remark
from pyramid_env.game.reader.notices import Notices, quoted, refusal
from pyramid_env.game.reader.parts import Block, cards_in, merged, places_in, row_indexes
from pyramid_env.game.reader.phrases import ORDER, PYRAMID, REMOVED, REVERSED, SIZE, STOCK, WASTE, Meaning
from pyramid_env.game.reader.reading import TOP_FIRST
from pyramid_env.game.reader.words import count_cards, words_of
from pyramid_env.support.errors import InputError

TRIANGLE = list(range(1, ROWS + 1))
TRIANGLES = (TRIANGLE, TRIANGLE[::-1])
NO_PILE = ""  # the pile of the rows that no label claims
_PILE_OF_SIZE = {TALON_SIZE: STOCK, PYRAMID_SIZE: PYRAMID}
_BRACKETS = r"[(\[{<][^()\[\]{}<>]*[)\]}>]"
_MARKED = re.compile(rf"{_BRACKETS}|(?<!\S)[-_>+]\w\S*|\b\w+[_+<](?!\S)")
_WHOLE_PILE = re.compile(rf"[:=]\s*{_BRACKETS}\W*$")


def require_unmarked(block: Block, notices: Notices) -> None:
    """Brackets and the like may stand around all cards, or a pile. Around a few, they may say that those are gone."""
    texts = dict.fromkeys((part.line, _WHOLE_PILE.sub("", part.text)) for part in block if part.words and part.text)
    marks = [(line, mark) for line, text in texts for mark in _MARKED.findall(text) if not is_remark(mark)]
    if 0 < sum(count_cards(words_of(mark)) for _, mark in marks) < min(TALON_SIZE, cards_in(block)):
        for line, mark in marks:
            if mark[0] in "({<" and count_cards(words_of(mark)):  # `solve` prints free cards in square ones
                raise InputError(f"line {line}: cannot tell what marks {quoted(mark)}: type -- for a removed card")
            notices.ignore(line, mark)


def assign_piles(block: Block) -> None:
    """Gives each part its pile. A label's pile goes on in the rows after it, for as long as it has room."""
    triangle, pile = _triangle(block), NO_PILE
    room = {PYRAMID: PYRAMID_SIZE, STOCK: TALON_SIZE, WASTE: TALON_SIZE, REMOVED: DECK, NO_PILE: 0}
    for index, part in enumerate(block):
        if part.label or (phrases.REDEALS in part.meaning and not part.words):
            pile = part.pile
        elif part.places > room[pile]:
            pile = NO_PILE
        part.pile = PYRAMID if index in triangle else part.pile or pile
        room[part.pile] -= part.places


def meaning_of_block(block: Block, notices: Notices) -> Meaning:
    """What a deal's labels and remarks say. An order that names no pile is that of the cards that it stands beside."""
    meaning: Meaning = {}
    for part in block:
        said = dict(part.meaning)
        pile = (part.pile or _PILE_OF_SIZE.get(part.places)) if part.words or part.label else None
        if ORDER in said and (pile or (said[ORDER], part.cards) == (TOP_FIRST, DECK)):
            said[pile or STOCK] = said.pop(ORDER)
        if ORDER in said or REVERSED in (said.get(PYRAMID), said.get(WASTE)):  # neither has one usual order to reverse
            if not phrases.meaning_of(part.comment):
                raise refusal(part.line, part.text)
            notices.ignore(part.line, part.comment)
            continue
        counted = SIZE in said and pile and part.pile not in (PYRAMID, NO_PILE) and not phrases.meaning_of(part.comment)
        if counted and said[SIZE] != (typed := cards_in([other for other in block if other.pile == part.pile])):
            raise InputError(f"line {part.line}: the {part.pile} is said to have {said[SIZE]} cards, and has {typed}")
        meaning = merged(meaning, said, part.line)
    return meaning


def _triangle(block: Block) -> list[int]:
    """The indexes of seven rows in a run that have one to seven places, or seven to one."""
    rows = row_indexes(block)
    for run in (rows[start : start + ROWS] for start in range(len(rows) - ROWS + 1)):
        if [block[index].places for index in run if block[index].pile in (NO_PILE, PYRAMID)] in TRIANGLES:
            return run
    return []


def require_known_labels(block: Block) -> None:
    """A label that is not in the table may be any name for a whole pile or deal, or number the rows or the cards."""
    labelled = [index for index, part in enumerate(block) if part.label]
    previous: dict[str, list[int]] = {}  # by pile, the number of the last single card
    for start, end in pairwise([*labelled, len(block)]):
        part, places = block[start], places_in(block[start:end])
        line, label, numbers = part.line, quoted(part.label), list(map(int, re.findall(r"\d{1,9}", part.label)))
        if not (phrases.names_cards(part.label) or numbers) and 0 < places < PYRAMID_SIZE and places != TALON_SIZE:
            raise InputError(f"line {line}: cannot tell what {label} holds: write Stock:, Waste: or Removed:")
        row = int(part.meaning.get(phrases.ROW, places))  # rows may count from 1 or 0, or from the base
        if max(places, row) <= ROWS and places not in (0, row, row + 1, ROWS + 1 - row):
            raise InputError(f"line {line}: {label} cannot have {places} places")
        if numbers and places == 1 and not phrases.names_row(part.label):
            if numbers < previous.get(part.pile, []) and places_in(block[:start]) != PYRAMID_SIZE:
                raise InputError(f"line {line}: {label} comes after a higher number: list the cards as they were dealt")
            previous[part.pile] = numbers
