"""One typed line, as labelled parts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile
from urllib.parse import unquote_plus

from pyramid_env.errors import InputError
from pyramid_env.game.board import PYRAMID_SIZE, TALON_SIZE
from pyramid_env.game.cards import DECK
from pyramid_env.game.parsing.labels import COUNT_WORDS, LINES, PILES, Says, is_plain, pile_of, terms_of
from pyramid_env.game.parsing.words import (
    BLANK,
    MANY,
    MARKS,
    PLAIN,
    count_cards,
    count_places,
    is_prose,
    is_suited,
    is_title,
    normal,
    words_of,
)

MAX_LINE = 10_000
_LINK = re.compile(r"""(?:\b[a-z]{2,9}://|\bwww\.)[^\s"'<>]+""", re.IGNORECASE)
_COMMENT = re.compile(r"(?<![a-zA-Z] )#\d.*|(?:#(?!\d)|//|<-|←).*")
_FACE_DOWN = re.compile(r"(?<=\S )##(?=(?: +(?:##|\w{1,3}))*\s*$)|^ *##(?= +##)")
_TOP_OF_WASTE = re.compile(r"(waste\b.*\b(?:10|\w)[cdhs♣♦♥♠])\W+(?:on )?top\W*$", re.IGNORECASE)
_NUMBERED = re.compile(r"\s*#\d+\b(.*)")
_BRACKETED = re.compile(r"\([^()]*\)")
_DATE_OR_TIME = re.compile(
    r"\b(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?:\d\d(:\d\d)?)\b"
    r"|(?<!\S)\d\d?[-/.]\d\d?[-/.][2-9]\d(?!\S)"
)
_NEXT_LABEL = re.compile(  # a known word that a colon or a card follows, outside parentheses
    rf"(?<!\w)(?:(?:{'|'.join(PILES)}|deck|{COUNT_WORDS})(?=[^:=]{{0,40}}[:=]|(?: pile| left)?\W+\w{{1,3}}\b)"
    r"|\d redeals?(?: left)?\W*$)(?![^(]*\))",
    re.IGNORECASE,
)
_LABEL = re.compile(r"""\s*(\d{1,7}(\)|\.\s))?([^:=]*[:=]([\s"'{]*[a-zA-Z]{3}[^:=]*[:=])*(\*\*(?<=[:=]..))?)?""")
_ROW = re.compile(r"\W*(r|row|column|diagonal)\s*\d\b", re.IGNORECASE)
_TERM = re.compile(r"[^\W_]+|--|\?")
_MOVES = re.compile(r"\W*(moves?|solution|steps)\b[^:=]*[:=]", re.IGNORECASE)


@dataclass
class Part:
    """A row of cards, a label or a remark; or all of them. `words` may still hold unreadable ones."""

    line: int
    words: list[str] = field(default_factory=list)
    label: str = ""
    remarks: list[str] = field(default_factory=list)
    skipped: bool | None = False  # True: it might have been a deal. None: it is a title
    settings: tuple[str, ...] = ()  # the remarks of the record or the heading that it stands under
    says: Says = field(default_factory=dict)  # what it says, if it is only remarks
    goes_on: bool = False  # whether its label may come again in the same deal
    entry: int = 0  # its place in a JSON list of deals

    @cached_property
    def cards(self) -> int:
        return count_cards(self.words)

    @cached_property
    def places(self) -> int:
        return count_places(self.words)

    @property
    def pile(self) -> str:
        return pile_of(self.label)


BOUNDARY = Part(0)  # between two records


def parts_of(number: int, line: str) -> Iterator[Part]:
    """Two for "Pyramid: ... Stock: ...", and one without words for a title."""
    if len(line) > MAX_LINE:
        raise InputError(f"line {number} is longer than the limit of {MAX_LINE:,} characters")
    if len(words := line.split(" ")) == DECK and PLAIN.keys() >= {*words[:-1], words[-1].rstrip()}:
        yield Part(number, line.split())
        return
    line = _TOP_OF_WASTE.sub(r"\1", _FACE_DOWN.sub(BLANK, _with_links_read(normal(line))))
    if (numbered := _NUMBERED.match(line)) and count_places(words_of(numbered[1])) >= DECK:  # "#1" is then no comment
        line = numbered[1]
    comment = found[0].strip() if (found := _COMMENT.search(line)) else ""
    line = _DATE_OR_TIME.sub(" ", _COMMENT.sub("", line))
    if _MOVES.match(line):
        parts = [Part(number, skipped=count_cards(words_of(line)) > 3)]
    else:
        parts = [part for text in _segments(line) for part in _labelled(number, text)] or [Part(number)]
    if count_cards(words_of(comment)) >= TALON_SIZE or _LINK.search(line + comment):
        parts[-1].skipped = not parts[-1].words or count_cards(words_of(comment)) >= TALON_SIZE
    elif re.fullmatch(r"#\S+", comment) and not line.strip():  # such as a spreadsheet's #N/A
        parts[-1].skipped = None
    elif comment:
        parts[-1].remarks.append(comment)
    yield from (part for part in parts if part != Part(number))


def _with_links_read(line: str) -> str:
    """A deal in a link becomes labelled text, unless the line has cards of its own. Other links become comments."""
    links, rest = _LINK.findall(line), _LINK.sub(" ", line)
    if not links:
        return line
    if count_cards(words_of(rest)) < MANY:
        fields = [
            unquote_plus(field).rpartition("=")[::2] for link in links for field in re.split("[?&#](?![?])", link)
        ]
        if text := " ".join(filter(None, (_link_field(key, normal(value)) for key, value in fields))):
            return f"{rest} {text}" if _COMMENT.match(rest.strip()) else text
    return f"{rest} # {links[0]}"


def _link_field(key: str, value: str) -> str:
    if key and is_plain(terms_of(key)) and (pile_of(key) or re.search(f"{COUNT_WORDS}|order|layout", key)):
        return f"{' '.join(terms_of(key))}: {value}"
    return " / ".join(
        text for text in ([value] if key else value.split("/")) if count_cards(words_of(text)) >= TALON_SIZE
    )


def _segments(line: str) -> Iterator[str]:
    """The line, cut before each label that follows cards or another label."""
    start = 0
    for label in _NEXT_LABEL.finditer(line):
        before = line[start : label.start()]
        words = words_of(before)
        if re.search("[:=]", before) or count_places(words) >= MANY or any(map(is_suited, words)):
            yield before
            start = label.start()
    yield line[start:]


def _labelled(number: int, text: str) -> Iterator[Part]:
    whole, remarks = text.strip(), [found for found in _BRACKETED.findall(text) if _is_remark(found)]
    text = _BRACKETED.sub(lambda found: " " if found[0] in remarks else found[0], text)
    label = _label_of(text)
    body, label = text[len(label) :], label.strip(" \t\n:=,;\"'{[*")
    words, terms = words_of(body), terms_of(label)
    few = count_cards(words) < MANY
    if few and not pile_of(label) and re.search(rf"(?i)(?<![a-z])({COUNT_WORDS})(?![a-z])", text):
        yield Part(number, remarks=[whole])
        return
    a_figure = label and not any(map(is_suited, words)) and count_cards(words) < TALON_SIZE and words  # "Score: 1250"
    holds_cards = (
        pile_of(label) or re.search(r"\d", label) or {*LINES, "deck", "top", "apex", "bottom", "base"} & {*terms}
    )
    titled = is_title(words) and not (pile_of(label) and any(map(is_suited, words)))
    if titled or (a_figure and not holds_cards) or re.fullmatch(r"(?i)\W*(pyramid|deck|board)\s*#?\d+\W*", text):
        suspect = sum(map(is_suited, words)) > 1 or any(len(word) >= TALON_SIZE for word in words)
        names_deal = {"deal", "deck", "game"} & {*terms}
        yield Part(number, remarks=[whole], skipped=suspect or (False if a_figure and not names_deal else None))
        return
    start, end = _core(words)
    remarks += [" ".join(notes) for notes in (words[:start], words[end:]) if notes]
    if not words and not re.search("[:=]", text) and {"first", "last", "reversed"} & {*terms}:
        label, remarks = "", [whole]  # "Stock top last" tells an order, and does not begin the stock
    first, *rest = _rows(body, words[start:end])
    yield Part(number, first, label, remarks)
    yield from (Part(number, row) for row in rest)


def _is_remark(bracketed: str) -> bool:
    return is_title(words_of(bracketed)) or bracketed[1:-1].isdecimal()


def _label_of(text: str) -> str:
    """What comes before a colon; or else a row's number, or the known words that name a pile."""
    label = found[0] if (found := _LABEL.match(text)) else ""
    if label.strip() and count_cards(words_of(label)) < MANY:
        return label
    if row := _ROW.match(text):
        return row[0]
    label = ""
    for word in takewhile(lambda word: word[0].isalpha() and is_plain([word[0].lower()]), _TERM.finditer(text)):
        label = text[: word.end()]
    known = pile_of(label) or {"deck", "discard", "discards"} & set(terms_of(label)) or not words_of(text[len(label) :])
    return label if known else ""


def _core(words: list[str]) -> tuple[int, int]:
    """Where the cards begin and end, between a name, an index or a remark at the ends of the line."""
    suited = [index for index, word in enumerate(words) if is_suited(word) and not is_prose(word)]
    if suited and count_cards(words[suited[0] : suited[-1] + 1]) == DECK:
        return suited[0], suited[-1] + 1
    start, end = 0, len(words)
    while start < end and words[start].isalpha() and is_prose(words[start]):
        start += 1
    if start and end - start > DECK and words[start].lstrip("#").isdigit():
        start += 1
    while end > start and is_prose(words[end - 1]):
        end -= 1
    notes = terms_of(" ".join(words[:start] + words[end:]))
    return (start, end) if count_cards(words[start:end]) >= TALON_SIZE or is_plain(notes) else (0, len(words))


def _rows(text: str, words: list[str]) -> list[list[str]]:
    """A whole pyramid on one line may have marks between its rows."""
    if (
        count_cards(words) >= MANY
        and len(words) > 2
        and set(words[1::2]) <= set(MARKS[:1])
        and MARKS[0] not in words[::2]
    ):
        return [words[::2]]  # dashes between the cards
    if count_places(words) >= PYRAMID_SIZE:
        for mark in "/|];\t, ":
            rows = [row for group in text.split(mark) if (row := words_of(group))] if mark in text else []
            if 1 < len(rows) < count_places(words) // 2 and [word for row in rows for word in row] == words:
                return rows
    return [words]
