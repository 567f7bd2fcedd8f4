"""The text beside the cards. What is not understood is refused if it could change a game, and otherwise named."""

import re
from collections.abc import Callable
from itertools import pairwise

from pyramid_env.game.board import PYRAMID_SIZE, ROWS, TALON_SIZE
from pyramid_env.game.cards import DECK
from pyramid_env.game.reader import phrases
from pyramid_env.game.reader.lines import is_remark
from pyramid_env.game.reader.parts import NO_PILE, Block, Part, cards_in, merged, places_in
from pyramid_env.game.reader.phrases import ORDER, PYRAMID, REDEALS, REVERSED, SIZE, STOCK, UNSEEN, WASTE, Meaning
from pyramid_env.game.reader.reading import TOP_FIRST
from pyramid_env.game.reader.words import count_cards, words_of
from pyramid_env.support.errors import InputError

_PILES_HINT = "'Stock:', 'Stock (top last):', 'Waste:' or 'Redeals left: 1'"
_RULES_HINT = "'Rules: face-down, 1 redeal, all 52 cards, overlap'"
_MOST_NAMED, _MOST_SHOWN = 20, 60
_PILE_OF_SIZE = {TALON_SIZE: STOCK, PYRAMID_SIZE: PYRAMID}
_BRACKETS = r"[(\[{<][^()\[\]{}<>]*[)\]}>]"
_MARKED = re.compile(rf"{_BRACKETS}|(?<!\S)[-_>+]\w\S*|\b\w+[_+<](?!\S)")
_WHOLE_PILE = re.compile(rf"[:=]\s*{_BRACKETS}\W*$")
_ARROW = re.compile(r"(?i)(?:<-+|←)\s*(?:the )?(?:top|next|first|last|bottom)\b")


def quoted(text: str) -> str:
    return repr(text) if len(repr(text)) <= _MOST_SHOWN else repr(text)[:_MOST_SHOWN] + "...'"


def _refusal(line: int, text: str) -> InputError:
    hint = _RULES_HINT if re.search(r"(?i)\b(rule|varia|mode|relax|win|goal|all|overlap|face)", text) else _PILES_HINT
    cure = "give flags like --stock instead" if re.match(r"(?i)\W*rules?\W*[:=]", text) else "put # before it"
    return InputError(f"line {line}: cannot tell what {quoted(text)} means: write as in {hint}, or {cure}")


class Notices:
    """The notices of one input. Each is given once, at its first line. The last names all that was ignored."""

    def __init__(self, notify: Callable[[str], object]) -> None:
        self._notify = notify
        self._given: set[str] = set()
        self.ignored: dict[str, str] = {}  # for each text, how it is named

    def add(self, line: int, notice: str) -> None:
        if notice not in self._given:
            self._given.add(notice)
            self._notify(f"line {line}: {notice}")

    def check(self, part: Part) -> None:
        for text in (text for text in part.unknown if text != part.comment):
            # Any remark may turn these around, as in "Redeals: 1 (used)" or "Stock (oben zuletzt)".
            beside_talon = part.pile in (STOCK, WASTE) or REDEALS in part.meaning or UNSEEN in part.meaning
            if beside_talon or phrases.could_change_game(text, ROWS < part.places < PYRAMID_SIZE):  # it may be a stock
                raise _refusal(part.line, text)
        for text in part.unknown + part.ignored:
            self.ignore(part.line, text)

    def ignore(self, line: int, text: str) -> None:
        if len(self.ignored) < _MOST_NAMED:
            self.ignored.setdefault(text, f"line {line}: {quoted(text)}")
        elif text not in self.ignored:
            self.ignored[""] = "more"


def require_unmarked(block: Block, notices: Notices) -> None:
    """Brackets around a few cards may say that those are gone, and an arrow that a pile's top is not the usual one."""
    for part in (part for part in block if part.words and part.pile != PYRAMID and _ARROW.match(part.comment)):
        rows = [row for row in block if row.words and row.pile == part.pile]
        on_top = part is rows[-1] if part.pile == WASTE else part is rows[0] and part.places == 1
        if not (on_top and re.match(r"(?i)\W*(the )?(top|next)", part.comment)):
            raise _refusal(part.line, part.comment)
    texts = dict.fromkeys((part.line, _WHOLE_PILE.sub("", part.text)) for part in block if part.words and part.text)
    marks = [(line, mark) for line, text in texts for mark in _MARKED.findall(text) if not is_remark(mark)]
    if 0 < sum(count_cards(words_of(mark)) for _, mark in marks) < min(TALON_SIZE, cards_in(block)):
        for line, mark in marks:
            if mark[0] in "({<" and count_cards(words_of(mark)):  # `solve` prints free cards in square ones
                raise InputError(f"line {line}: cannot tell what marks {quoted(mark)}: type -- for a removed card")
            notices.ignore(line, mark)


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
                raise _refusal(part.line, part.text)
            notices.ignore(part.line, part.comment)
            continue
        counted = SIZE in said and pile and part.pile not in (PYRAMID, NO_PILE) and not phrases.meaning_of(part.comment)
        if counted and said[SIZE] != (typed := cards_in([other for other in block if other.pile == part.pile])):
            raise InputError(f"line {part.line}: the {part.pile} is said to have {said[SIZE]} cards, and has {typed}")
        meaning = merged(meaning, said, part.line)
    return meaning


def require_known_labels(block: Block, notices: Notices) -> None:
    """A label that is not in the table may be any name for a whole pile or deal, or number the rows or the cards."""
    labelled = [index for index, part in enumerate(block) if part.label]
    previous: dict[str, list[int]] = {}  # by pile, the number of the last single card
    for start, end in pairwise([*labelled, len(block)]):
        part, places = block[start], places_in(block[start:end])
        line, label, numbers = part.line, quoted(part.label), list(map(int, re.findall(r"\d{1,9}", part.label)))
        if not (phrases.names_cards(part.label) or numbers) and 0 < places < PYRAMID_SIZE and places != TALON_SIZE:
            raise InputError(f"line {line}: cannot tell what {label} holds: write Stock:, Waste: or Removed:")
        if numbers and not (places or part.pile or any(more.pile or more.label.isalpha() for more in block[end:][:1])):
            notices.ignore(line, part.text)  # such as "Deal 7:", with no cards before the next
        row = int(part.meaning.get(phrases.ROW, places))  # rows may count from 1 or 0, or from the base
        if max(places, row) <= ROWS and places not in (0, row, row + 1, ROWS + 1 - row):
            raise InputError(f"line {line}: {label} cannot have {places} places")
        if numbers and places == 1 and not phrases.names_row(part.label):
            if numbers < previous.get(part.pile, []) and places_in(block[:start]) != PYRAMID_SIZE:
                raise InputError(f"line {line}: {label} comes after a higher number: list the cards as they were dealt")
            previous[part.pile] = numbers
