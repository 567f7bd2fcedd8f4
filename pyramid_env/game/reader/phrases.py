"""The one table of phrases that labels, remarks, headers and JSON keys are looked up in. The docs print it.

A text is understood only if it is these phrases from end to end. Nothing is inferred from single words: they only
decide whether a text that is not understood is refused, or named in the notice.
"""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache

from pyramid_env.game.reader.reading import BY_ROWS, DIAGONALS, TOP_FIRST, TOP_LAST
from pyramid_env.game.reader.words import normalize
from pyramid_env.game.rules import FIELDS

PYRAMID, STOCK, WASTE, REMOVED = "pyramid", "stock", "waste", "removed"
DEAL, ROW, REVERSED = "deal", "row", "reversed"

# What a text says. Beside these keys, each pile is the key of its own order.
Meaning = Mapping[str, str | int]
PILE, NAME, SIZE, ORDER, LAYOUT, TOPIC = "pile", "name", "number of cards", "order", "layout", "topic"
FIRST, REDEALS, UNSEEN = "first pile", "redeals left", "unseen cards"
RULES = {f"--{name}": name for name in FIELDS}  # a key for each field of the rules
STOCK_RULE, REDEALS_RULE = "--stock", "--redeals"
DIRECTIVES = {PYRAMID, STOCK, WASTE, REMOVED, ORDER, LAYOUT, FIRST, REDEALS, UNSEEN, *RULES}

# N is any number. A meaning that depends on the numbers is a function of them.
PHRASES: dict[str, Meaning | Callable[..., Meaning | None]] = {
    "pyramid, tableau, board, triangle": {PILE: PYRAMID},
    "stock pile, stockpile, stock, talon, draw pile, draw, reserve": {PILE: STOCK},
    "waste pile, wastepile, waste": {PILE: WASTE},
    "removed, foundations, foundation": {PILE: REMOVED},
    "deal, deal N, deals, custom deal, game, game N, games, position, deck, cards, card N": {NAME: DEAL},
    "row, row N, r N, rows, rows 1 to 7, rows 1-7, apex, base, top row, bottom row": {NAME: ROW, LAYOUT: BY_ROWS},
    "diagonal N, column N": {NAME: ROW, LAYOUT: DIAGONALS},
    "diagonals, columns": {PILE: PYRAMID, LAYOUT: DIAGONALS},
    "top first, top card first, top to bottom, top down, from top, from top to bottom": {ORDER: TOP_FIRST},
    "top last, top card last, bottom to top, bottom up, bottom first, from bottom to top": {ORDER: TOP_LAST},
    "reversed, reverse order, in reverse order": {ORDER: REVERSED},
    "apex first, top row first": {PILE: PYRAMID, ORDER: TOP_FIRST},
    "base first, bottom row first, row 7 first, rows 7 to 1, rows 7-1": {PILE: PYRAMID, ORDER: TOP_LAST},
    "stock first, stock pyramid, stock then pyramid": {FIRST: STOCK},
    "N cards, N card": lambda size: {SIZE: size},
    "redeals left N, redeals remaining N, redeals N, deals left N, recycles left N": lambda left: {REDEALS: left},
    "N redeals left, N redeal left, N redeals remaining, N redeal remaining": lambda left: {REDEALS: left},
    "pass N of N, pass N/N": lambda now, of: {REDEALS: of - now, REDEALS_RULE: of - 1} if 0 < now <= of else None,
    "unseen N": lambda unseen: {UNSEEN: unseen},
    "face-up": {STOCK_RULE: "face-up"},
    "face-down": {STOCK_RULE: "face-down"},
    "N redeals, N redeal": lambda redeals: {REDEALS_RULE: redeals},
    "order, layout, rules, options, settings": {TOPIC: "a setting"},
    "left to right, in order, in draw order, pyramid stock, pyramid then stock, on N rows, true, sep": {},
}
# Names of fields that are never read, whatever they hold. The results are those that our own commands write.
MOVES = "moves, solution, steps, clearing moves"
RESULTS = (
    "agent, number, won, winnable, score, seconds, nodes, format, most cleared, chance, chances, blunder move, "
    "blunder pass, blunder kind, blunder stock seen, blunder mistake, blunder verdict, blunder cost"
)
CARD_KEYS = "rank, value, suit, id, code, name, color, colour, symbol, image, images"
# One of the first list, or two of the second, and a text could change a game.
GAME_WORDS = (
    "stock, talon, waste, pile, piles, discard, discards, discarded, foundation, order, reverse, reversed, backward, "
    "backwards, inverted, flipped, mirrored, upside, bottom, topmost, newest, oldest, diagonal, diagonals, redeal, "
    "redeals, redealt, recycle, recycles, recycled, resets, pass, passes, left, remaining, draw, draws, drawn, drew, "
    "unseen, remove, removed, gone"
)
PLACE_WORDS = "top, down, first, last, next, end, right, card, cards, row, rows, column, deck, base, apex, turned"

_MEANINGS = {
    tuple(re.split("[ /-]", phrase)): meaning for row, meaning in PHRASES.items() for phrase in row.split(", ")
}
_LONGEST = max(map(len, _MEANINGS))
_SPELLED = {"no": "0", "none": "0", "zero": "0", "one": "1", "two": "2", "three": "3"}


@lru_cache(maxsize=1024)
def terms_of(text: str) -> tuple[str, ...]:
    """Lower-case words and numbers, from prose or from a name such as stockOrder or redeals_left."""
    text = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", normalize(text)).lower().replace("re-deal", "redeal")
    text = re.sub(r"(?<=[0-9])[.,]0+$", "", re.sub(r"\(([0-9]+)\)", r" \1 cards ", text))  # 1.0 is 1; (24) is a size
    terms = re.findall(r"[^\W\d_]+|(?:(?<![\w-])-)?[0-9]{1,25}", text)
    return tuple(_SPELLED.get(term, term) for term in terms if term not in ("the", "my", "is"))


@lru_cache(maxsize=1024)
def meaning_of(text: str) -> Meaning | None:
    """What the phrases of a text say together. None if a word is left over, or if they contradict each other."""
    meaning: dict[str, str | int] = {}
    terms = terms_of(text)
    while terms:
        length = next((length for length in range(_LONGEST, 0, -1) if _phrase(terms[:length]) is not None), 0)
        more = _phrase(terms[:length])
        if more is None or any(meaning.get(key, value) != value for key, value in more.items() if key != NAME):
            return None
        meaning, terms = {**meaning, **more}, terms[length:]
    if PILE in meaning and ORDER in meaning:
        meaning[str(meaning[PILE])] = meaning.pop(ORDER)
    return meaning


def _phrase(terms: tuple[str, ...]) -> Meaning | None:
    meaning = _MEANINGS.get(terms, _MEANINGS.get(tuple("N" if term.isdecimal() else term for term in terms)))
    return meaning(*map(int, filter(str.isdecimal, terms))) if callable(meaning) else meaning


def pile_of(name: str) -> str:
    return str((meaning_of(name) or {}).get(PILE, ""))


def names_cards(name: str) -> bool:
    """Whether a name promises a deal, a pile or a row of the pyramid."""
    return not {PILE, NAME}.isdisjoint(meaning_of(name) or ())


@lru_cache(maxsize=1024)
def is_among(name: str, listed: str) -> bool:
    return " ".join(terms_of(name)) in listed.split(", ")


def names_row(name: str) -> bool:
    return (meaning_of(name) or {}).get(NAME) == ROW


def is_result(name: str) -> bool:
    return is_among(name, MOVES) or is_among(name, RESULTS)


def count_place_words(text: str) -> int:
    return sum(is_among(term, PLACE_WORDS) for term in set(terms_of(text)))


@lru_cache(maxsize=1024)
def could_change_game(text: str) -> bool:
    return any(is_among(term, GAME_WORDS) for term in terms_of(text)) or count_place_words(text) > 1
