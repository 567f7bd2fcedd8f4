"""How cards are spelled, and which words are no cards."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from pyramid_env.game.cards import DECK, RANKS, card_name
from pyramid_env.game.progress import EMPTY, UNKNOWN
from pyramid_env.support.errors import InputError

BLANK = "xx"  # a removed card in the pyramid, an unknown card elsewhere
MARKS = (EMPTY, UNKNOWN, BLANK)
MANY_CARDS = 8  # more cards than any title has, or any pyramid row
CARD_BY_NAME = {card_name(card): card for card in range(DECK)}

_RANK_OF = {typed: rank for value, rank in enumerate(RANKS, 1) for typed in (rank.lower(), str(value))}
_RANK_OF |= {"0": "T", "x": "T"}
_SUIT_OF = {mark: marks[0] for marks in ("c♣♧", "d♦♢", "h♥♡", "s♠♤") for mark in marks}
_NAMES = ("ace", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "jack", "queen", "king")
_RANK_NAMED = dict(zip(_NAMES, RANKS, strict=True)) | {"deuce": "2"}

_SUIT, _RANK, _FLAGS = f"[{''.join(_SUIT_OF)}]", "1[0-3]|[0-9atjqkx]", re.IGNORECASE | re.ASCII
# In a packed run, "10" is always a ten, and "12" is an Ace and a two unless a suit follows. Alone, "12" is a Queen.
_CARD = re.compile(rf"(10|^1[1-3]$|(?:1[1-3]|x)(?={_SUIT})|[0-9atjqk])({_SUIT}?)", _FLAGS)
_SUITED = re.compile(rf"(?:(?:{_RANK}){_SUIT})++", _FLAGS)
_ONLY_CARDS = re.compile(rf"(?:[\s,;]*+(?:10|[2-9atjqk]){_SUIT}?)*+[\s,;]*+", _FLAGS)  # the usual case, read quickly
_SUIT_FIRST = re.compile(rf"({_SUIT})({_RANK})", _FLAGS)
_RANK_NAME, _SUIT_NAME = f"(?P<rank>{'|'.join(_RANK_NAMED)}|{_RANK})", "(?P<suit>club|diamond|heart|spade)s?"
_BETWEEN = r"""[\s_,;|"-]"""  # a rank and its suit, which may be in two cells
_IN_WORDS = [
    re.compile(rf"(?<![^\W_]){order}(?![^\W_])", _FLAGS)
    for order in (
        rf"(?:the )?{_RANK_NAME}{_BETWEEN}*+(?:of{_BETWEEN}*+)?{_SUIT_NAME}",
        rf"{_RANK_NAME}(?:{_BETWEEN}++(?:of{_BETWEEN}++)?|(?=[♣♧♦♢♥♡♠♤]))(?P<suit>{_SUIT})",
        rf"{_SUIT_NAME}{_BETWEEN}*+{_RANK_NAME}",
        rf"(?P<suit>{_SUIT}){_BETWEEN}++{_RANK_NAME}",
    )
]
_ALONE = r"""(?<![^\s,;|/(\["'])(?:{})(?![^\s,;|/)\]"'])"""
_MARKED = re.compile(  # a group for each of the MARKS
    "({})|({})|({})".format(
        _ALONE.format(r"[-._·•–—∅□]{1,3}|\[ *\]|\( *\)|none|gone|empty") + r"|(?<=\w)(?:--)+|(?:--)+(?=\w)",
        r"(?:\?\?)+|" + _ALONE.format(r"\?|unknown"),
        _ALONE.format(r"[x*×]{1,3}|##|null") + r"|(?<=-)\*\*|\*\*(?=-)",
    ),
    re.IGNORECASE,
)
_REPEATED = re.compile(r"\?\?? ?[x×*] ?(\d\d?)\b|\b(\d\d?) ?(?:[x×*] ?\?\??|unknown(?: cards)?)", _FLAGS)  # "?? x16"
_WORD = re.compile(r"""(?<=\x01)\S+|[^\s,;|/\\.:=_+<>()\[\]{}"'`‘’“”„«»•·–—\-\x00\x01\x1a]+""")
_INVISIBLE = dict.fromkeys(map(ord, "\x01\ufeff\u200b\u200c\u200d\u200e\u200f\u2060\ufe0e\ufe0f"), "")
_PICTURES = {0x1F0A0: UNKNOWN} | {  # Unicode's playing cards: a back, and each suit with a Knight before the Queen
    0x1F0A0 + 16 * row + "_A23456789TJ_QK".index(rank): rank + suit for row, suit in enumerate("shdc") for rank in RANKS
}


class Card(NamedTuple):
    line: int
    text: str
    name: str = ""  # such as "Td", or "T" without a suit. Empty for one of the MARKS


def normalize(text: str) -> str:
    return unicodedata.normalize("NFKC", text).translate(_INVISIBLE | _PICTURES)


@lru_cache(maxsize=1024)
def words_of(text: str) -> list[str]:
    """The words of a text, with each card as its rank and then its suit, and each mark as one of the MARKS."""
    text = normalize(text)
    if _ONLY_CARDS.fullmatch(text) and "jack" not in text.lower():
        return _WORD.findall(text)
    suits_first = re.match(r"\W*?(club|diamond|heart|spade|[♣♧♦♢♥♡♠♤]|[cdhs]\b)", text, re.IGNORECASE)
    for pattern in _IN_WORDS[2:] if suits_first else _IN_WORDS[:3]:
        text = pattern.sub(lambda card: _RANK_NAMED.get(card["rank"].lower(), card["rank"]) + card["suit"][0], text)
    text = _MARKED.sub(_protect_mark, _REPEATED.sub(lambda run: " ?? " * int(run[1] or run[2]), text))
    words = _WORD.findall(text)
    if all(word.lower() in _RANK_NAMED or word in MARKS or is_cards(word) for word in words):
        return [_RANK_NAMED.get(word.lower(), word) for word in words]
    rank_first = [word if _SUIT_FIRST.sub("", word) else _SUIT_FIRST.sub(r"\2\1", word) for word in words]
    short = [word for word in rank_first if word not in MARKS and not is_prose(word)]
    return rank_first if 2 * sum(map(is_suited, short)) > len(short) else words


def _protect_mark(marks: re.Match[str]) -> str:
    """A mark in its standard form. The \\x01 before it keeps `_WORD` from taking it for separators."""
    count = len(marks[0]) // 2 if marks[0][0] in "-?" and len(marks[0]) > 3 else 1
    return f" \x01{MARKS[(marks.lastindex or 1) - 1]} " * count


@lru_cache(maxsize=1024)
def is_cards(word: str) -> bool:
    return not _CARD.sub("", word)


def is_suited(word: str) -> bool:
    return bool(_SUITED.fullmatch(word))


def has_suits(text: str) -> bool:
    """Whether a text has what can only be a card."""
    return UNKNOWN in text or any(map(is_suited, words_of(text)))


def cards_of(line: int, words: list[str]) -> list[Card]:
    """Raises `InputError` at a word that is no card. Of a long packed one, it names the place where reading stops."""
    cards: list[Card] = []
    for word in words:
        if not (word in MARKS or is_cards(word)):
            wrong = word if len(word) <= 12 else re.sub(rf"^(?:{_CARD.pattern})*+", "", word, flags=_FLAGS)[:6]
            place = len(cards) + _count(word[: word.find(wrong)]) + 1
            raise InputError(f"line {line}: cannot read {wrong!r} as a card (card {place} of the line)")
        names = ((c[0], _RANK_OF[c[1].lower()] + _SUIT_OF.get(c[2].lower(), "")) for c in _CARD.finditer(word))
        cards += [Card(line, text, name) for text, name in names] or [Card(line, word)]
    return cards


def count_cards(words: list[str]) -> int:
    """Known and unknown cards, alone or packed together, even if a packed run has a typo in it."""
    return sum(map(_count, words))


def count_places(words: list[str]) -> int:
    """Cards, and the marks for removed ones."""
    return count_cards(words) + words.count(EMPTY) + words.count(BLANK)


@lru_cache(maxsize=1024)
def _count(word: str) -> int:
    rest, cards = _CARD.subn("", word)
    return cards if len(rest) <= len(word) // 7 else int(word == UNKNOWN)


def is_title(words: list[str]) -> bool:
    """Whether these are words of prose, and not cards with a typo among them."""
    words = [word for word in words if word not in MARKS]
    numbers = re.findall(r"[0-9]+", " ".join(words))
    if len(numbers) >= DECK and numbers in ([str(n + first) for n in range(len(numbers))] for first in (0, 1)):
        return True  # a spreadsheet's column numbers
    others = [word for word in words if not is_cards(word) or is_prose(word)]
    if not others or any(len(word) >= DECK - MANY_CARDS and word.isascii() for word in others):  # packed, however wrong
        return False
    if len(words) >= 24 and all(len(word) <= 3 for word in words):  # cards, however wrong, or a header "c1,c2,..."
        return all(re.fullmatch(r"\D\d+", word) for word in words) and len(set(words)) == len(words)
    suited = [word for word in words if is_suited(word)]
    if count_cards(words) >= (MANY_CARDS if suited else 24):
        return False
    if any(map(is_prose, others)):
        return len(suited) <= len(others)
    return not suited and 2 * len(others) >= len(words) > 1


@lru_cache(maxsize=1024)
def is_prose(word: str) -> bool:
    """Whether a word is too unlike a card to be one, or a typo for one."""
    if is_cards(word):
        return word.lower() in ("ask", "jack", "task", "that")
    foreign = sum(letter.isalpha() and not letter.isascii() for letter in word)
    long = (len(re.sub(r"\W", "", word)) > 3 and not count_cards([word])) or (len(word) == 3 and word.isalpha())
    return long or foreign > 1 or word.lower() in ("no", "nr", "on", "is", "to", "of", "in", "my")
