"""One typed line: which parts are cards, and which are titles, labels or comments."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from pyramid_env.errors import InputError
from pyramid_env.game.cards import DECK, RANKS, SUITS

MAX_LINE = 10_000
RANK_OF = {rank: index + 1 for index, rank in enumerate(RANKS.lower())} | {"1": 1, "0": 10, "10": 10}
RANK_OF |= {"11": 11, "12": 12, "13": 13}
SUIT_OF = {mark: SUITS.index(marks[0]) for marks in ("c♣♧", "d♦♢", "h♥♡", "s♠♤") for mark in marks}
STOCK_LABELS = ("stock", "talon", "draw", "reserve")
PYRAMID_LABELS = ("pyramid", "tableau", "board", "triangle")

_SUIT = f"[{''.join(SUIT_OF)}]"
CARD = re.compile(rf"(10|1[1-3](?={_SUIT})|[0-9atjqk])({_SUIT}?)", re.IGNORECASE | re.ASCII)
_SUITED = re.compile(rf"(?:1[0-3]|[0-9atjqk]){_SUIT}", re.IGNORECASE | re.ASCII)
_SUIT_FIRST = re.compile(rf"({_SUIT})(1[0-3]|[0-9atjqk])", re.IGNORECASE | re.ASCII)
_SEPARATORS = re.compile(r"""[\s,;|/\\.:=*_+~<>()\[\]{}"'`‘’“”„«»•·–—\-\x00\x1a]+""")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200c\u200d\u200e\u200f\u2060\ufe0e\ufe0f"))
_PICTURES = {  # Unicode's playing cards, which have a Knight before the Queen
    0x1F0A0 + 16 * row + "_A23456789TJ_QK".index(rank): rank + suit for row, suit in enumerate("shdc") for rank in RANKS
}
_COMMENT = re.compile(r"(?<![a-zA-Z] )#.*|#(?![0-9]).*|(//|<-|←).*")
_NUMBERED = re.compile(r"\s*#\d+\b(.*)")
_BRACKETED = re.compile(r"\([^()]*\)")
_DATE_OR_TIME = re.compile(
    r"\b(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?:\d\d(:\d\d)?)\b"
    r"|(?<!\S)\d\d?[-/.]\d\d?[-/.][2-9]\d(?!\S)"
)
_LEADING_LABEL = re.compile(r"^(\s*\d{1,7}(\)|\.\s)|[^:=]*[:=])")
_KNOWN_LABEL = re.compile(
    rf"\b((?:{'|'.join(PYRAMID_LABELS + STOCK_LABELS)}|deck)(?: pile| cards)?)\b(?:\s*\(\d+[a-z ]*\))?"
    r"|^\W*r(?:ow)?\s*\d\b",
    re.I,
)
_ROW_LABEL = re.compile(r"\d|\b(row|top|apex|bottom|base|deck)\b", re.I)
_MANY = 8  # more cards than any title has, or any pyramid row


@dataclass(frozen=True)
class Row:
    """The card words of one line. They may still hold unreadable ones."""

    line: int
    words: list[str]
    section: str = ""  # "stock" or "pyramid" where a label said so


def section_of(label: str) -> str:
    label = label.lower()
    stock, pyramid = (any(word in label for word in words) for words in (STOCK_LABELS, PYRAMID_LABELS))
    return "" if stock == pyramid else "stock" if stock else "pyramid"


def rows_of_line(number: int, line: str, section: str = "") -> Iterator[Row]:
    """No row for a title, and two for "Pyramid: ... Stock: ..."."""
    if len(line) > MAX_LINE:
        raise InputError(f"line {number} is longer than the limit of {MAX_LINE:,} characters")
    line = _without_remarks(unicodedata.normalize("NFKC", line).translate(_INVISIBLE | _PICTURES))
    match = _LEADING_LABEL.match(line)
    label = match[0] if match and _count_cards(_words(match[0])) < _MANY else ""
    section, line = section_of(label) or section, _suits_after_ranks(line[len(label) :])
    if label and not (section or _ROW_LABEL.search(label) or _SUITED.search(line)) and _count_cards(_words(line)) < 24:
        return  # "Score: 1250"
    if _is_title(_words(_KNOWN_LABEL.sub(" ", line))) or re.fullmatch(r"\W*(pyramid|deck)\s*#?\d+\W*", line, re.I):
        return
    parts = _KNOWN_LABEL.split(line)
    for name, part in zip(["", *parts[1::2]], parts[::2], strict=True):
        section = section_of(name or "") or section
        words = _without_notes(_words(part))
        if words or section:
            yield Row(number, words, section)


def is_cards(word: str) -> bool:
    return not CARD.sub("", word)


def _without_remarks(line: str) -> str:
    numbered = _NUMBERED.match(line)
    if numbered and _count_cards(_words(numbered[1])) == DECK:  # "#1" before a whole deal is no comment
        line = numbered[1]
    line = _DATE_OR_TIME.sub(" ", _COMMENT.sub("", line))
    return _BRACKETED.sub(lambda part: " " if _is_title(_words(part[0])) else part[0], line)


def _suits_after_ranks(line: str) -> str:
    """Both "♠Q" and "Q ♠" become "Q♠"."""
    if all(not _SUIT_FIRST.sub("", word) for word in _words(_KNOWN_LABEL.sub(" ", line))):
        return re.sub(rf"(?<!\w)(?:{_SUIT_FIRST.pattern})+(?!\w)", _swapped, line, flags=re.I)
    return re.sub(r"(?<=\w)[ \t]+(?=[♣♧♦♢♥♡♠♤])", "", line)


def _swapped(cards: re.Match[str]) -> str:
    return _SUIT_FIRST.sub(r"\2\1", cards[0])


def _words(text: str) -> list[str]:
    return [word for word in _SEPARATORS.split(text) if word]


def _count_cards(words: list[str]) -> int:
    """Cards that stand alone or packed together, even if a packed run has a slip in it."""
    return sum(len(CARD.findall(word)) for word in words if len(CARD.sub("", word)) <= len(word) // 7)


def _is_title(words: list[str]) -> bool:
    numbers = re.findall(r"[0-9]+", " ".join(words))
    if len(numbers) >= DECK and numbers in ([str(n + first) for n in range(len(numbers))] for first in (0, 1)):
        return True  # a spreadsheet's column numbers
    others = [word for word in words if not is_cards(word) or word.lower() in ("that", "task", "jack")]
    if not others or any(len(word) >= DECK - _MANY and word.isascii() for word in others):  # packed, however wrong
        return False
    if len(words) >= 24 and all(len(word) <= 3 for word in words):  # cards, however wrong, or a header "c1,c2,..."
        return all(re.fullmatch(r"\D\d+", word) for word in words) and len(set(words)) == len(words)
    if _count_cards(words) >= (_MANY if _SUITED.search(" ".join(set(words) - set(others))) else 24):
        return False
    if any(map(_is_prose, others)):
        return sum(bool(_SUITED.fullmatch(word)) for word in words) <= max(1, len(others))
    return len(others) == len(words) > 1 and "?" not in "".join(words)


def _is_prose(word: str) -> bool:
    """Whether a word is too unlike a card to be a slip for one."""
    foreign = sum(letter.isalpha() and not letter.isascii() for letter in word)
    return len(word) > 3 or (len(word) == 3 and word.isalpha()) or foreign > 1 or word.lower() in ("no", "nr")


def _without_notes(words: list[str]) -> list[str]:
    """Drop a name, an index or a remark from the ends of a line that holds a whole deal."""
    suited = [index for index, word in enumerate(words) if not _SUITED.sub("", word)]
    if suited and len(CARD.findall("".join(core := words[suited[0] : suited[-1] + 1]))) == DECK:
        return core
    start = 0
    while start < len(words) and len(words[start]) > 2 and words[start].isalpha() and not is_cards(words[start]):
        start += 1
    if start and len(words) - start > DECK and words[start].lstrip("#").isdigit():
        start += 1
    end = len(words)
    while end - start > DECK and _is_prose(words[end - 1]) and not is_cards(words[end - 1]):
        end -= 1
    return words[start:end] if _count_cards(words[start:end]) >= 24 else words
