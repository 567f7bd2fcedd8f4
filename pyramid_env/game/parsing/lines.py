"""One typed line, as labelled parts."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, pairwise

from pyramid_env.errors import InputError
from pyramid_env.game.board import PYRAMID_SIZE, TALON_SIZE
from pyramid_env.game.cards import DECK
from pyramid_env.game.parsing import links
from pyramid_env.game.parsing.labels import COUNT_WORDS, PILES, is_plain, names_row, pile_of, terms_of
from pyramid_env.game.parsing.parts import Part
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
_COMMENT = re.compile(r"(?<![a-zA-Z] )#\d.*|(?:#(?!\d)|//|<-|←).*")  # "Deal #7" has none
_INDEX = re.compile(r"\s*#\d+\b")
_FACE_DOWN = re.compile(r"(?<=\S )##(?=(?: +(?:##|\w{1,3}))*\s*$)|^ *##(?= +##)")
_TOP_OF_WASTE = re.compile(r"(?i)^(\W*waste\b.*\b\w\w?[cdhs♣♦♥♠])\W+(?:on )?top\W*$")  # says what holds anyway
_BRACKETED = re.compile(r"\([^()]*\)")
_DATE_OR_TIME = re.compile(
    r"\b(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?:\d\d(:\d\d)?)\b"
    r"|(?<!\S)\d\d?[-/.]\d\d?[-/.][2-9]\d(?!\S)"
)
_PILE = rf"(?:{'|'.join(PILES)}|deck)(?: pile| cards)?"
_NEXT_LABEL = re.compile(  # a known word that a colon or a card follows, outside parentheses
    rf"(?i)\b(?:(?:{_PILE}|{COUNT_WORDS})(?=[^:=]{{0,40}}[:=]|(?: left)?\W+\w{{1,3}}\b)|\d redeals?(?: left)?\W*$)"
    r"(?![^(]*\))"
)
_LABELS = (
    re.compile(r"""[^:=]*[:=](?:[\s"'{]*[a-zA-Z]{3}[^:=]*[:=])*(?:\*\*)?"""),  # "Deal 7: Pyramid:"
    re.compile(rf"(?i)\s*\d{{1,7}}(?:\)|\.\s)|\W*(?:r|row|column|diagonal)\s*\d\b|\W*(?!draw\W*\w+\W*$){_PILE}\b"),
)
_NAMES_PILE = rf"(?i)\W*(?:the |my )?{_PILE}"
_NUMBERED_DEAL = re.compile(r"(?i)\W*(?:deal|game)\W*\d+\W*")  # a remark on it is not about the other deals
_MOVES = re.compile(r"(?i)\W*(?:moves?|solution|steps)\b[^:=]*[:=]")
_COUNT = re.compile(rf"(?i)(?<![a-z])(?:{COUNT_WORDS})(?![a-z])")


def parts_of(number: int, line: str) -> list[Part]:
    """Two for "Pyramid: ... Stock: ...", and one without words for a title."""
    if len(line) > MAX_LINE:
        raise InputError(f"line {number} is longer than the limit of {MAX_LINE:,} characters")
    if len(words := line.rstrip().split(" ")) == DECK and PLAIN.keys() >= set(words):
        return [Part(number, words)]
    line, linked = _with_links_read(normal(line))
    line, comment = _without_comment(_TOP_OF_WASTE.sub(r"\1", _FACE_DOWN.sub(BLANK, line)))
    if _MOVES.match(line):
        return [Part(number, suspect=any(map(is_suited, words_of(line))))]
    parts = [part for text in _segments(_DATE_OR_TIME.sub(" ", line)) for part in _labelled(number, text)]
    last = parts[-1]
    last.suspect |= linked and not any(part.words for part in parts)
    if count_cards(words_of(comment)) >= TALON_SIZE:
        last.suspect = True
    elif comment:
        last.title |= " " not in comment and not line.strip()  # such as "#7", or a spreadsheet's #N/A
        last.remarks.append(comment)
    return [_named_by_remark(part) if part.remarks and not part.label else part for part in parts]


def _named_by_remark(part: Part) -> Part:
    """A remark such as "# waste" or "(the stock)" is a label."""
    pattern = _NAMES_PILE + (r"(?:,.*|\W*is)?" if part.words else "")
    label = next((text for text in part.remarks if re.fullmatch(pattern + r"\W*", text)), "")
    return replace(part, label=label.strip("#/<-←() "), title=False) if label and part.cards < DECK else part


def _with_links_read(line: str) -> tuple[str, bool]:
    """A link's deal takes the place of a line that has no cards of its own. Also, whether there was a link."""
    found, rest = links.LINK.findall(line), links.LINK.sub(" ", line)
    if found and count_cards(words_of(rest)) < MANY and not _COMMENT.match(rest.strip()):
        rest = " / ".join(filter(None, map(links.text_of, found))) or rest
    return rest, bool(found)


def _without_comment(line: str) -> tuple[str, str]:
    if (index := _INDEX.match(line)) and count_places(words_of(line[index.end() :])) >= DECK:
        line = line[index.end() :]
    comment = _COMMENT.search(line)
    return (line[: comment.start()], comment[0].strip()) if comment else (line, "")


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


def _labelled(number: int, segment: str) -> list[Part]:
    remarks = [text for text in _BRACKETED.findall(segment) if is_title(words_of(text)) or text[1:-1].isdecimal()]
    text = _BRACKETED.sub(lambda found: " " if found[0] in remarks else found[0], segment)
    labels = (found[0] for pattern in _LABELS if (found := pattern.match(text)))
    label = next((label for label in labels if count_cards(words_of(label)) < MANY), "")
    if remarks and _NUMBERED_DEAL.fullmatch(text):
        label = text
    body = text[len(label) :]
    words = words_of(body)
    if _is_prose(label, body, words):
        suspect = any(is_suited(word) or len(word) >= TALON_SIZE for word in words)
        a_figure = bool(label) and not re.search("(?i)deal|game|seed", label)
        return [Part(number, remarks=[segment.strip()], title=not a_figure, suspect=suspect)]
    start, end = _core(words)
    parts = [Part(number, row) for row in _rows(body, words, start, end)]
    remarks += [" ".join(notes) for notes in (words[:start], words[end:]) if notes]
    label = label.strip(" \t:=,;\"'{[*")
    return (
        [Part(number, parts[0].words, label, remarks)]
        if len(parts) == 1
        else [Part(number, [], label, remarks), *parts]
    )


def _is_prose(label: str, body: str, words: list[str]) -> bool:
    """Whether a labelled text holds no cards, though some of its words may look like them."""
    suited, cards = any(map(is_suited, words)), count_cards(words)
    if pile_of(label) or "deck" in label.lower():
        numbered = re.fullmatch(r"(?i)[^:=]*|\W*(board|deck)\W*", label) and re.fullmatch(
            r"\s*#?\d+\W*", body
        )  # "Pyramid 5"
        return bool(numbered) or (is_title(words) and not suited)
    a_figure = label and words and not (suited or names_row(label)) and cards < TALON_SIZE  # "Score: 1250"
    a_rule = not label and len(words) == 1 and words[0] in MARKS and len(body.strip()) > 2  # "---"
    return bool(a_figure or a_rule or is_title(words) or (cards < MANY and _COUNT.search(label + body)))


def _core(words: list[str]) -> tuple[int, int]:
    """Where the cards begin and end, between a name, an index or a remark at the ends of the line."""
    suited = [index for index, word in enumerate(words) if is_suited(word)]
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


def _rows(text: str, words: list[str], start: int, end: int) -> list[list[str]]:
    """`words[start:end]`, as one row; but a whole pyramid on one line may have marks between its rows."""
    places = count_places(words[start:end])
    for mark in (*"/|];\t,", "  ", " ") if places >= PYRAMID_SIZE else ():
        groups = [group for group in text.split(mark) if group.strip()]
        if 1 < len(groups) < places // 2:
            ends = list(accumulate(len(words_of(group)) for group in groups))
            cuts = sorted({start, end, *(cut for cut in ends if start < cut < end)})
            if ends[-1] == len(words) and len(cuts) > 2:
                return [words[left:right] for left, right in pairwise(cuts)]
    return [words[start:end]]
