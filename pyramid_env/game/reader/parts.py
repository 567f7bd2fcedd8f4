"""What every kind of input is split into: rows of cards, with what their labels and remarks say."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from pyramid_env.game.board import ROWS
from pyramid_env.game.cards import DECK
from pyramid_env.game.reader import phrases
from pyramid_env.game.reader.phrases import DIRECTIVES, LAYOUT, PILE, REMOVED, RULES_LINE, TOPIC, Meaning, meaning_of
from pyramid_env.game.reader.words import count_cards, count_places
from pyramid_env.support.errors import InputError

NO_PILE = ""  # the pile of the rows that no label claims
TRIANGLE = list(range(1, ROWS + 1))  # the places in each row
TRIANGLES = (TRIANGLE, TRIANGLE[::-1])


@dataclass
class Part:
    """A row of cards, a label, a remark, or all three."""

    line: int
    words: list[str] = field(default_factory=list)  # cards, marks, and any that cannot be read
    label: str = ""  # it holds for the rows after this one too
    pile: str = NO_PILE
    meaning: Meaning = field(default_factory=dict)  # of the label and the remarks
    unknown: list[str] = field(default_factory=list)  # text that is not in the table of phrases
    ignored: list[str] = field(default_factory=list)  # text that is never read, such as moves
    text: str = ""  # as it was typed: the cards, or else the remark
    comment: str = ""  # the line's. Where it cannot be obeyed, it is ignored
    entry: int = 0  # its place in a JSON list

    def __post_init__(self) -> None:
        self.cards = count_cards(self.words)
        self.places = count_places(self.words)


Block = list[Part]  # the parts of one deal
BOUNDARY = Part(0)  # before and after a table's row or a JSON object


def part_of(line: int, words: list[str], label: str = "", remarks: Iterable[str] = (), text: str = "") -> Part:
    """Looks up the label and the remarks. A remark such as "# waste" names the pile, if the label does not."""
    remarks = [remark for remark in remarks if re.search(r"\w", remark)]
    if not (words or label) and remarks and _is_label(remarks[0]):
        label, *remarks = remarks
    part = Part(line, words, label, text=text or " ".join([label, *remarks]).strip())
    is_list_number = re.fullmatch(r"[\W\d]*", label)  # such as "7)", which says nothing
    for typed in remarks if is_list_number else [label, *remarks]:
        meaning = dict(meaning_of(typed) or {})
        pile = str(meaning.pop(PILE, ""))
        at_end = 0 < part.places < DECK and typed not in part.text[:-1]  # else it may be about one card
        if typed == label or (at_end and not part.pile and pile != REMOVED and _is_label(typed)):
            part.pile = pile
        names_other_pile = pile not in ("", part.pile) and (part.pile or DIRECTIVES.isdisjoint(meaning))
        if meaning_of(typed) is None or names_other_pile:
            part.unknown.append(typed)
        else:
            part.meaning = merged(part.meaning, meaning, line)
    return part


def _is_label(text: str) -> bool:
    """Both "Stock" and "Stock, top last" head the cards that follow. "Stock: top last" is about any stock."""
    says_more = (DIRECTIVES - {LAYOUT} | {TOPIC, RULES_LINE}) & (meaning_of(text) or {}).keys()
    return phrases.names_cards(text) and (not says_more or bool(re.search(r":\W*$|^[^:=]+[,(][^:=]*$", text)))


def merged(meaning: Meaning, more: Meaning, line: int) -> Meaning:
    for key in DIRECTIVES & meaning.keys() & more.keys():
        if meaning[key] != more[key]:
            raise InputError(f"line {line}: the text gives both {meaning[key]} and {more[key]} for the {key}")
    return {**meaning, **more}


def cards_in(parts: Block) -> int:
    return sum(part.cards for part in parts)


def places_in(parts: Block) -> int:
    """Cards, and the marks for removed ones."""
    return sum(part.places for part in parts)
