"""The one table of phrases that labels, remarks, headers and JSON keys are looked up in. The docs print it.

A text is understood only if it is these phrases from end to end. Nothing is inferred from single words: they only
decide whether a text that is not understood is refused, or named in the notice.
"""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache

from pyramid_env.game.reader.reading import BY_ROWS, DIAGONALS, TOP_FIRST, TOP_LAST
from pyramid_env.game.reader.words import normalize
from pyramid_env.game.rules import FIELDS, MOST_REDEALS, RULES_BY_NAME

PYRAMID, STOCK, WASTE, REMOVED = "pyramid", "stock", "waste", "removed"
DEAL, ROW, REVERSED = "deal", "row", "reversed"

# What a text says. Beside these keys, each pile is the key of its own order.
Meaning = Mapping[str, str | int]
PILE, NAME, SIZE, ORDER, LAYOUT, TOPIC = "pile", "name", "number of cards", "order", "layout", "topic"
FIRST, REDEALS, UNSEEN = "first pile", "redeals left", "unseen cards"
RULES = {f"--{name}": name for name in FIELDS}  # a key for each field of the rules
STOCK_RULE, REDEALS_RULE, WIN_RULE, OVERLAP_RULE = "--stock", "--redeals", "--win", "--overlap"
RULES_LINE, GOAL = "rules", "goal"  # each says that a rule follows
DIRECTIVES = {PYRAMID, STOCK, WASTE, REMOVED, ORDER, LAYOUT, FIRST, REDEALS, UNSEEN, *RULES}

# N is any number. A meaning that depends on the numbers is a function of them.
PHRASES: dict[str, Meaning | Callable[..., Meaning | None]] = {
    "pyramid, tableau, board, triangle": {PILE: PYRAMID},
    "stock pile, stockpile, stock, talon, draw pile, draw, reserve": {PILE: STOCK},
    "waste pile, wastepile, waste": {PILE: WASTE},
    "removed, foundations, foundation": {PILE: REMOVED},
    "deal, deal N, deals, custom deal, game, game N, games, position, deck, cards, card N": {NAME: DEAL},
    "row N, r N": lambda number: {NAME: ROW, LAYOUT: BY_ROWS, ROW: number},
    "row, rows, rows 1 to 7, rows 1-7, apex, base, top row, bottom row": {NAME: ROW, LAYOUT: BY_ROWS},
    "diagonal N, column N": {NAME: ROW, LAYOUT: DIAGONALS},
    "diagonals, columns": {PILE: PYRAMID, LAYOUT: DIAGONALS},
    "top first, top card first, top to bottom, top down, from top, from top to bottom": {ORDER: TOP_FIRST},
    "top last, top card last, bottom to top, bottom up, bottom first, from bottom to top": {ORDER: TOP_LAST},
    "reversed, reverse order, in reverse order": {ORDER: REVERSED},
    "apex first, top row first": {PILE: PYRAMID, ORDER: TOP_FIRST},
    "base first, bottom row first, row 7 first, rows 7 to 1, rows 7-1": {PILE: PYRAMID, ORDER: TOP_LAST},
    "stock first, stock pyramid, stock then pyramid": {FIRST: STOCK},
    "N cards, N card": lambda size: {SIZE: size},
    "redeals left N, redeals remaining N, redeals N, recycles left N": lambda left: {REDEALS: left},
    "N redeals left, N redeal left, N redeals remaining, N redeal remaining": lambda left: {REDEALS: left},
    "pass N of N, pass N/N": lambda now, of: {REDEALS: of - now, REDEALS_RULE: of - 1} if 0 < now <= of else None,
    "unseen N": lambda unseen: {UNSEEN: unseen},
    "rules, rule, game rules, variant, variation, mode, game mode": {RULES_LINE: True},
    "face-up, faceup": {STOCK_RULE: "face-up"},
    "face-down, facedown": {STOCK_RULE: "face-down"},
    "N redeals, N redeal": lambda redeals: {REDEALS_RULE: redeals} if redeals <= MOST_REDEALS else None,
    "win, to win, win by, win condition, goal, clear, clearing, remove, removing": {GOAL: True},
    "win pyramid, goal pyramid, clear pyramid, clearing pyramid": {GOAL: True, WIN_RULE: "pyramid"},
    "all, all 52, all 52 cards, all cards": {WIN_RULE: "all"},
    "overlap, overlap allowed, overlap true, overlap yes, overlap on, overlap 1, with overlap": {OVERLAP_RULE: True},
    "no overlap, overlap not allowed, overlap false, overlap no, overlap off, without overlap": {OVERLAP_RULE: False},
    "order, layout, options, settings": {TOPIC: "a setting"},
    "left to right, in order, in draw order, pyramid stock, pyramid then stock, on N rows, true, sep": {},
}
# Names of fields that are never read, whatever they hold. The results are those that our own commands write.
MOVES = "moves, solution, steps, clearing moves"
RESULTS = (
    "agent, number, won, winnable, score, seconds, nodes, format, most cleared, chance, chances, blunder move, "
    "blunder pass, blunder kind, blunder stock seen, blunder mistake, blunder verdict, blunder cost, "
    "stopped, scoring, seed, fair, searches, other rules, group, is seed, task"
)
UNREAD = f"{MOVES}, {RESULTS}"
CARD = "card, rank, value, suit"
CARD_KEYS = f"{CARD}, id, code, name, color, colour, symbol, image, images, note, notes, remarks, comment"
# A text could change a game if it has one of the first list, or two of the others. Beside cards, one is enough.
GAME_WORDS = (
    "stock, talon, waste, pile, piles, discard, discards, discarded, foundation, order, reverse, reversed, backward, "
    "backwards, inverted, flipped, mirrored, upside, bottom, topmost, newest, oldest, diagonal, diagonals, redeal, "
    "redeals, redealt, recycle, recycles, recycled, resets, pass, passes, left, remaining, draw, draws, drawn, drew, "
    "unseen, remove, removed, gone, rule, rules, variant, overlap, overlaps, overlapping, face, faceup, facedown, "
    "relaxed, strict, reshuffle, reshuffles"
)
PLACE_WORDS = "top, down, first, last, next, end, right, card, cards, row, rows, column, deck, base, apex, turned"
GOAL_WORDS = "win, goal, objective, clear, cleared, all"

_SPELLED = {"no": "0", "none": "0", "zero": "0", "one": "1", "two": "2", "three": "3"}
_MEANINGS = {
    tuple(_SPELLED.get(term, term) for term in re.split("[ /-]", phrase)): meaning
    for row, meaning in PHRASES.items()
    for phrase in row.split(", ")
}
_NAMED = {re.sub(r"\W", "", f"rules {name}".lower()): f"Rules: {rules}" for name, rules in RULES_BY_NAME.items()}
_LONGEST, _MOST_TERMS = max(map(len, _MEANINGS)), 24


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
    text = _NAMED.get(re.sub(r"\W", "", text.lower()), text)
    terms = terms_of(re.sub(r"(?i)^(#+|//)\s*(?=all 52 cards\W*$)", "Win: ", text))  # a comment is no label of cards
    if len(terms) > _MOST_TERMS or (meaning := _phrases(terms)) is None:
        return None
    if RULES_LINE in meaning and ({REDEALS, *RULES}.isdisjoint(meaning) or SIZE in meaning):
        return None  # "Rules: deal 3"
    if GOAL in meaning and WIN_RULE not in meaning:
        return None  # "Win: 28 cards"
    if WIN_RULE in meaning and meaning.keys().isdisjoint({GOAL, RULES_LINE, STOCK_RULE, REDEALS_RULE, OVERLAP_RULE}):
        return None  # "All 52 cards" may only say what is listed
    if PILE in meaning and ORDER in meaning:
        return {str(meaning[PILE]) if key == ORDER else key: value for key, value in meaning.items()}
    return meaning


@lru_cache(maxsize=1024)
def _phrases(terms: tuple[str, ...]) -> Meaning | None:
    """The longest phrase that leaves only phrases is taken first: "overlap, 1 redeal" has no "overlap 1"."""
    for length in range(min(len(terms), _LONGEST), 0, -1):
        if (first := _phrase(terms[:length])) is not None and (rest := _phrases(terms[length:])) is not None:
            agree = all(rest.get(key, value) == value for key, value in first.items() if key != NAME)
            return {**first, **rest} if agree else None
    return None if terms else {}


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


def names_rules(text: str) -> bool:
    return not {RULES_LINE, GOAL}.isdisjoint(meaning_of(text) or ())


@lru_cache(maxsize=1024)
def could_change_game(text: str, beside_cards: bool = False) -> bool:
    terms, label = set(terms_of(text)), terms_of(re.split("[:=]", text)[0])
    is_rule = not {RULES_LINE, GOAL}.isdisjoint(_phrases(label) or ())
    weak = beside_cards + sum(is_among(term, f"{PLACE_WORDS}, {GOAL_WORDS}") for term in terms)
    return is_rule or weak > 1 or any(is_among(term, GAME_WORDS) for term in terms)
