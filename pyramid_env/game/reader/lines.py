"""Splits one typed line into parts.

Links and the comment come off first. The rest is cut into segments, one for each label. Then each segment is split
into its label, its cards and its remarks: `Stock (top last): 3s Jh 2d  # so far`.
"""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise
from urllib.parse import unquote_plus

from pyramid_env.game.board import PYRAMID_SIZE, ROWS, TALON_SIZE
from pyramid_env.game.cards import DECK
from pyramid_env.game.reader import phrases
from pyramid_env.game.reader.parts import Block, Part, cards_in, merged, part_of
from pyramid_env.game.reader.words import MARKS, count_cards, count_places, is_prose, is_suited, is_title, words_of
from pyramid_env.support.errors import InputError

MAX_LINE = 10_000
_PRINTED_DEAL = re.compile(r"(?:[2-9TJQKA][cdhs] ){51}[2-9TJQKA][cdhs]\s*")
_LINK = re.compile(r"""(?:\b[a-z]{2,9}://|\bwww\.)[^\s"'<>]+""", re.IGNORECASE)
_COMMENT = re.compile(
    r"(?:(?<!#)#(?!#|\d+[\s:.,;)]+\S|[A-Z/]+[!?]$|N/A)"  # a single #, but not "#7 Qs 3c" or a spreadsheet's "#REF!"
    r"|^\s*#(?=\d+\W+(?:[a-z]{2,}\W+)*[a-z]{3,}\b(?!.*[:=]).{0,50}$)"  # "#7 was hard" is one, though
    r"|//|<-|←|###"
    r"|^\s*##(?=\s*(?:$|[^\W\d]{3}|[^#:]{99})|\s[^#:]*\b[a-z]{3}[^#:]*$)).*"  # a heading. Elsewhere, ## is a card
)
_INLINE_REMARK = re.compile(
    r"(?P<brackets>\([^()]*\))"
    r"|\b(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?:\d\d(?::\d\d)?)\b"  # a date or a time
    r"|(?<!\S)\d\d?[-/.]\d\d?[-/.][2-9]\d(?!\S)"  # a date with a short year, which is too high for a rank
)
_PILE = "|".join(name for row in phrases.PHRASES for name in row.split(", ") if phrases.pile_of(name))
_NEXT_LABEL = re.compile(  # a pile or a count that a colon or a card follows, outside parentheses
    rf"(?i)\b(?:(?:{_PILE}|deck|re-?deals|recycles|pass|unseen)(?=[^:=]{{0,40}}[:=]|(?: left)?\W+\w{{1,3}}\b)"
    r"|\d redeals? left\W*$)(?![^(]*\))"
)
_LABEL = re.compile(
    r"""(?i)[^:=]{0,99}[:=](?:[\s"'{]*[a-z]{3}[^:=]{0,40}[:=])*(?:\*\*)?"""  # "Stock:", or "Deal 7: Pyramid:"
    r"|\s*\d{1,7}(?:\)|\.\s)"  # a list's number, "7)"
    rf"|\W*(?:deal|game|r|row|column|diagonal)\s*#?\d+(?=[\s,;]|$)|\W*(?:{_PILE})\b\**"  # "Row 3" or "Stock", no colon
)


def text_parts(line: int, text: str) -> Block:
    """Two parts for "Pyramid: ... Stock: ...", and one without words for a title. A cell's text may have many lines."""
    return [part for row in re.split("[\r\n]", text) if row for part in _line_parts(line, row)]


def _line_parts(number: int, line: str) -> Block:
    if len(line) > MAX_LINE:
        raise InputError(f"line {number} is longer than the limit of {MAX_LINE:,} characters")
    if _PRINTED_DEAL.fullmatch(line):  # a fast path
        return [Part(number, line.split())]

    links, line = _LINK.findall(line), _LINK.sub(" ", line)
    line, comment = (line[: found.start()], found[0].strip()) if (found := _COMMENT.search(line)) else (line, "")
    if phrases.is_among(re.split("[:=]", line)[0], phrases.MOVES):
        return [Part(number, ignored=[(line + comment).strip()])]
    rules, _, rest = line.partition(" / ")  # as a deal prints
    rules, line = (rules, rest) if rest and phrases.names_rules(rules) else ("", line)
    *segments, last = [line] if phrases.names_rules(line) else _segments(line)
    parts = [part for segment in segments for part in _segment_parts(number, segment, "")]
    # A comment matters if it is a phrase, holds a pile of cards, or may be about the cards that it stands beside.
    about_cards = line.strip() and phrases.could_change_game(comment, beside_cards=True)
    matters = about_cards or phrases.meaning_of(comment) or count_cards(words_of(comment)) >= TALON_SIZE
    parts += _segment_parts(number, last, comment if matters else "")
    parts[0].meaning = merged(parts[0].meaning, phrases.meaning_of(rules) or {}, number)
    for part in parts:
        part.comment = comment
    for link in links if line.strip() or not comment else ():  # or else they are commented out
        pieces = map(unquote_plus, re.split(r"[/&#]|(?<!\?)\?(?!\?)", link))
        linked = text_parts(number, "\n".join(piece for piece in pieces if "=" in piece or len(piece) >= DECK))
        only_link_has_deal = cards_in(parts) <= ROWS < cards_in(linked)
        parts += linked if only_link_has_deal else [Part(number, ignored=[link])]
    return parts


def _segments(line: str) -> Iterator[str]:
    """The line, cut before each label that follows cards or another label."""
    start = 0
    for label in _NEXT_LABEL.finditer(line):
        before = line[start : label.start()]
        words = words_of(before)
        in_prose = before.rstrip()[-1:].isalpha() and not count_places(words[-1:])  # as in "used redeals: 1"
        if not in_prose and (re.search("[:=]", before) or len(words) >= PYRAMID_SIZE or any(map(is_suited, words))):
            yield before
            start = label.start()
    yield line[start:]


def _segment_parts(number: int, segment: str, comment: str) -> Block:
    """One part, or a label's and then one for each row that the segment marks."""
    remarks = [found[0] for found in _INLINE_REMARK.finditer(segment) if not found["brackets"] or is_remark(found[0])]
    text = _INLINE_REMARK.sub(lambda found: " " if found[0] in remarks else found[0], segment)
    label = found[0] if (found := _LABEL.match(text)) and count_cards(words_of(found[0])) <= ROWS else ""
    body = text.removeprefix(label)
    words = words_of(body)

    # Phrases alone, such as "Redeals left: 1". Looking them up drops punctuation, but "Stock: ??" has a card.
    only_marks = phrases.names_cards(label) and words and set(words) <= set(MARKS) and not label.startswith("-")
    if phrases.terms_of(text) and phrases.meaning_of(text) is not None and not only_marks:
        return [part_of(number, [], "", [text.strip(), *remarks, comment])]
    if _holds_no_cards(label, body, words):
        unknown = [segment.strip()] if re.search(r"\w", segment) else []
        title = Part(number, unknown=unknown, text="" if label else segment.strip())
        return [title, part_of(number, [], "", [comment])]

    # Words ahead of the cards belong to the label, and those behind them are a remark.
    start, end = _card_span(words)
    label = " ".join([label, *words[:start]]).strip(" \t:=,;\"'{[*")
    remarks += [" ".join(words[end:]), comment]
    rows = _rows(body, words, start, end)
    part = part_of(number, rows.pop() if len(rows) == 1 else [], label, remarks, segment.strip() if words else "")
    return [part, *(Part(number, row, text=part.text) for row in rows)]


def is_remark(brackets: str) -> bool:
    """Whether brackets hold a remark. They may also stand around cards, or for a removed one."""
    return is_title(words_of(brackets)) or bool(re.fullmatch(r"(?i)\((\d+|(?!empty|none)[a-z]{3,}|x)\)", brackets))


def _holds_no_cards(label: str, body: str, words: list[str]) -> bool:
    """Whether the text after a label is something else, though some of its words may look like cards."""
    suited = any(map(is_suited, words))
    if phrases.pile_of(label):
        deal_number = body.strip(" #").isdecimal() and re.fullmatch(r"(?i)\W*(pyramid|board:?)", label)  # "Pyramid 5"
        return bool(deal_number) or (is_title(words) and not suited)
    may_be_row = phrases.names_cards(label) or any(map(str.isdecimal, label))
    statistic = label and words and not (suited or may_be_row) and count_cards(words) < TALON_SIZE  # "Score: 1250"
    divider = not label and len(words) == 1 and words[0] in MARKS and len(body.strip()) > 2  # "---"
    return bool(statistic or divider or is_title(words))


def _card_span(words: list[str]) -> tuple[int, int]:
    """Where the cards begin and end, between a name, an index or a remark at the ends of the line."""
    cards = [index for index, word in enumerate(words) if is_suited(word)]
    if not cards or count_cards(words[cards[0] : cards[-1] + 1]) != DECK:
        cards = [index for index, word in enumerate(words) if not is_prose(word)] or [0]
    return cards[0], cards[-1] + 1


def _rows(text: str, words: list[str], start: int, end: int) -> list[list[str]]:
    """`words[start:end]` as one row, or as several if it is a whole pyramid with a separator between its rows."""
    places = count_places(words[start:end])
    if places >= PYRAMID_SIZE:
        for separator in (*"/|];\t,", "  ", " "):
            groups = [group for group in text.split(separator) if group.strip()]
            if 1 < len(groups) < places // 2:  # with more, it separates cards
                ends = list(accumulate(len(words_of(group)) for group in groups))
                cuts = sorted({start, end, *(cut for cut in ends if start < cut < end)})
                if ends[-1] == len(words) and len(cuts) > 2:
                    return [words[left:right] for left, right in pairwise(cuts)]
    return [words[start:end]]
