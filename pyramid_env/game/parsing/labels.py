"""The words that labels, headers and remarks are made of, and what a label names."""

import re
from functools import lru_cache

from pyramid_env.game.parsing.reading import BY_ROWS, DIAGONALS


def _by_word(**meanings: str) -> dict[str, str]:
    return {word: meaning for meaning, words in meanings.items() for word in words.split()}


PYRAMID, STOCK, WASTE, REMOVED = "pyramid", "stock", "waste", "removed"
PILES = _by_word(
    pyramid="pyramid pyramide tableau board triangle",
    stock="stock stockpile talon draw drawpile reserve",
    waste="waste wastepile",
    removed="removed foundation foundations",
)
WAYS = _by_word(**{BY_ROWS: "r row rows", DIAGONALS: "diagonal diagonals diagonally column columns"})
# An order is spelled in signs: Top, Bottom, First, Last, Onward, Reversed, and Not usual. "From the top down" is FTO.
SIGNS = _by_word(
    T="top topmost next newest latest recent apex",
    B="bottom oldest base",
    F="first left leftmost start starting beginning front from",
    L="last right rightmost end final",
    O="to down up",
    R="reverse reversed backward backwards inverted upside",
    N="not false mirrored flipped back inverse rev widest longest shortest",
)
DEAL_WORDS = frozenset(("deal", "deals", "deck", "card", "cards", "game", "position"))
COUNT_WORDS = r"re-?deals?|recycles?|resets?|pass(?:es)?|unseen"
_FILLERS = """the of at on in is are its by and then with most pile order layout listed drawn dealt comes remaining my
    read each major true yes used done hidden unknown"""
_KNOWN = frozenset((*PILES, *WAYS, *SIGNS, *DEAL_WORDS, *_FILLERS.split()))
_ROW_WORDS = frozenset(("deck", "cards", "top", "apex", "bottom", "base"))
_SETTING = re.compile(rf"\b({COUNT_WORDS}|order|layout|reversed?|top)\b")


@lru_cache(maxsize=1024)
def terms_of(text: str) -> list[str]:
    """Lower-case words and numbers, from prose or from a name such as stockOrder or redeals_left."""
    text = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", text).replace(">", " to ").replace("→", " to ")
    return re.findall(r"[^\W\d_]+|(?:(?<![\w-])-)?[0-9]{1,9}", text.lower())


def is_plain(terms: list[str]) -> bool:
    """Whether the reader knows each of these terms."""
    return all(term in _KNOWN or term.lstrip("-").isdecimal() or re.fullmatch(COUNT_WORDS, term) for term in terms)


@lru_cache(maxsize=256)
def pile_of(label: str) -> str:
    """The one pile that a label names, if any."""
    piles = {PILES[term] for term in terms_of(re.sub(r"\(.*\)|draw order", "", label)) if term in PILES}
    return piles.pop() if len(piles) == 1 else ""


def names_row(label: str) -> bool:
    """Whether a label that names no pile may stand before some of the cards of a deal."""
    terms = terms_of(label)
    return any(term.isdecimal() or term in WAYS for term in terms) or _ROW_WORDS.issuperset(terms)


@lru_cache(maxsize=256)
def names_setting(name: str) -> bool:
    """Whether the name of a field is that of an order or a count."""
    terms = terms_of(name)
    return is_plain(terms) and bool(_SETTING.search(" ".join(terms)))
