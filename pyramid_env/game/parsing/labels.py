"""What labels and remarks say: which pile, which end is its top, how many redeals are left."""

import re
from functools import lru_cache

from pyramid_env.errors import InputError
from pyramid_env.game.parsing.reading import BY_ROWS, DIAGONALS, TOP_FIRST, TOP_LAST, Notices


def _by_word(**meanings: str) -> dict[str, str]:
    return {word: meaning for meaning, words in meanings.items() for word in words.split()}


PYRAMID, STOCK, WASTE, REMOVED = "pyramid", "stock", "waste", "removed"
WAY, FIRST, REDEALS, UNSEEN, RULE = "way", "first pile", "redeals left", "unseen cards", "rule"
PILES = _by_word(
    pyramid="pyramid pyramide tableau board triangle",
    stock="stock stockpile talon draw drawpile reserve",
    waste="waste wastepile",
    removed="removed foundation foundations",
)
DEAL_WORDS = frozenset(("deal", "deals", "deck", "card", "cards", "game", "position"))
LINES = _by_word(**{BY_ROWS: "r row rows", DIAGONALS: "diagonal diagonals column columns"})
COUNT_WORDS = r"re-?deals?|recycles?|resets?|pass(?:es)?|unseen"

# An order is spelled in signs: Top, Bottom, First, Last, Onward, Reversed, Not. "From the top down" is FTO.
_SIGNS = _by_word(
    T="top topmost next newest latest recent apex",
    B="bottom oldest base",
    F="first left leftmost start starting beginning from",
    L="last right rightmost end final",
    O="to down up",
    R="reverse reversed backward backwards inverted upside",
    N="not false",
)
_TOP_FIRST = ("TF", "FT", "BL", "LB", "TB", "TO", "OB", "FTO", "TOB", "FTOB", "TFBL", "FTLB")
_ORDERS = dict.fromkeys(_TOP_FIRST, TOP_FIRST)
_ORDERS |= dict.fromkeys((signs.translate(str.maketrans("TB", "BT")) for signs in _TOP_FIRST), TOP_LAST)
_ORDER_HINT = "give an order as in 'Stock (top card last):' or 'Pyramid (base first):'"
_MOST_SHOWN = 60
_FILLERS = """the of at on in is are its by and then with most pile order layout listed drawn dealt comes remaining my
    true yes used done hidden unknown discard discards discarded"""
_KNOWN = frozenset((*PILES, *DEAL_WORDS, *LINES, *_SIGNS, *_FILLERS.split()))
_NUMBERS = {"no": "0", "none": "0", "zero": "0", "one": "1", "two": "2", "second": "2", "three": "3", "third": "3"}
_REDEALS, _LEFT = "(?:re ?deal|recycle|reset)s?", "(?:left|remaining)"
_COUNTS = (
    (REDEALS, rf"\b{_REDEALS} (?:{_LEFT} )?(-?\d+)\b(?: {_LEFT})?"),
    (REDEALS, rf"\b(\d+) {_REDEALS}(?: {_LEFT})?\b"),
    (REDEALS, r"\bpass (\d+) (?:of )?(\d+)\b"),
    (UNSEEN, r"^unseen (\d+)$"),
)

# What remarks say: for a pile, which end is its top; the WAY that the pyramid's lines run; the pile that comes FIRST.
Says = dict[str, str]


class _Unclear(Exception):
    """A remark may matter, and has words that the reader does not know."""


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


def heard(line: int, remarks: list[str], pile: str, attached: bool, notices: Notices) -> Says:
    """What remarks say. They are `attached` to the cards of `pile`, or else only follow them.

    One is obeyed only if each of its words is known. Another that may matter is refused, or gets a notice.
    """
    says: Says = {}
    for remark in filter(None, remarks):
        shown = repr(remark if len(remark) <= _MOST_SHOWN else remark[:_MOST_SHOWN] + "...")
        try:
            says |= _said(remark, pile, attached)
        except _Unclear:
            notices.say(line, f"{shown} is not understood, and changes nothing")
        except InputError as error:
            raise InputError(f"line {line}: cannot tell what {shown} means: {error}") from None
    return says


@lru_cache(maxsize=256)
def _said(remark: str, pile: str, attached: bool) -> Says:
    says, text = _counts_in(" ".join(_NUMBERS.get(term, term) for term in terms_of(remark)))
    terms = re.sub("(from )?left to right|cards left|draw order|(not reversed|reversed (false|0))", "", text).split()
    signs = re.sub(r"(.)\1+", r"\1", "".join(_SIGNS.get(term, "") for term in terms))
    named = list(dict.fromkeys(PILES[term] for term in terms if term in PILES))
    on_talon = bool({STOCK, WASTE} & {*named, pile * attached})
    other_count = re.search(rf"\b({COUNT_WORDS})\b", text) and (signs or re.search(r"\d|remaining", text))
    if not is_plain(terms):
        tells_order = len(signs.replace("O", "")) > 1 or {*signs} & {*("R" if remark[0] in "#/" else "TBR")}
        if on_talon and tells_order and signs not in _TOP_FIRST:
            raise InputError(_ORDER_HINT)
        about_order = signs in _ORDERS or "R" in signs or len(named) > 1 or (on_talon and (attached or signs))
        if about_order or other_count or REDEALS in says:
            raise _Unclear
        return says
    if other_count or says.get(REDEALS, "").startswith("-"):
        raise InputError("write as in 'Redeals left: 1'")
    if any(term.startswith("discard") for term in terms) and WASTE not in named and REMOVED not in named:
        raise InputError("write 'Waste:' or 'Removed:'")
    if (named == [STOCK, PYRAMID] and signs in ("", "F", "FL")) or (terms[-2:] == [STOCK, "first"] and signs == "F"):
        return says | {FIRST: STOCK}
    ways = [LINES[term] for term in terms if term in LINES]
    if not named and ((attached and pile) or ways or {"apex", "base", "card"} & set(terms)):
        named = [
            pile if attached and pile else PYRAMID if "card" not in terms or ways else WASTE if pile == WASTE else STOCK
        ]
    if ways and named == [PYRAMID]:
        says[WAY] = ways[0]
    order = TOP_LAST if (signs, named) == ("R", [STOCK]) else _ORDERS.get(signs)
    if order and len(named) == 1:
        return says | {named[0]: order}
    only_a_name = len(signs) == 1 and signs != "R" and not on_talon  # as in "Top row"
    if order == TOP_FIRST or only_a_name or signs in ("", "F") or (named == [PYRAMID, STOCK] and signs == "FL"):
        return says
    raise InputError(_ORDER_HINT)


def _counts_in(text: str) -> tuple[Says, str]:
    """The rules and the counts that a text gives, and the rest of it."""
    says = {}
    if rule := re.search(rf"\bface ?(up|down)\b(?: (\d) {_REDEALS}\b(?! {_LEFT}))?", text):
        says[RULE], text = "-".join(filter(None, ["face", *rule.groups()])), text.replace(rule[0], "")
    for key, pattern in _COUNTS:
        if count := re.search(pattern, text):
            says[key] = str(int(count[2]) - int(count[1])) if count.lastindex == 2 else count[1]
            text = text.replace(count[0], "")
    return says, text
