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
_WAYS = _by_word(**{BY_ROWS: "r row rows", DIAGONALS: "diagonal diagonals diagonally column columns"})
COUNT_WORDS = r"re-?deals?|recycles?|resets?|pass(?:es)?|unseen"
_ROW_WORDS = frozenset(("deck", "cards", "top", "apex", "bottom", "base"))
_SETTING = re.compile(rf"\b({COUNT_WORDS}|order|layout|reversed?|top)\b")

# An order is spelled in signs: Top, Bottom, First, Last, Onward, Reversed, and Not usual. "From the top down" is FTO.
_SIGNS = _by_word(
    T="top topmost next newest latest recent apex",
    B="bottom oldest base",
    F="first left leftmost start starting beginning front from",
    L="last right rightmost end final",
    O="to down up",
    R="reverse reversed backward backwards inverted upside",
    N="not false mirrored flipped back inverse rev widest longest shortest",
)
_TOP_FIRST = ("TF", "FT", "BL", "LB", "TB", "TO", "OB", "FTO", "TOB", "FTOB", "TFBL", "FTLB")
_ORDERS = dict.fromkeys(_TOP_FIRST, TOP_FIRST)
_ORDERS |= dict.fromkeys((signs.translate(str.maketrans("TB", "BT")) for signs in _TOP_FIRST), TOP_LAST)
_ORDER_HINT = "give an order as in 'Stock (top card last):' or 'Pyramid (base first):'"
_COUNT_HINT = "write as in 'Redeals left: 1'"
_MOST_SHOWN = 60
_FILLERS = """the of at on in is are its by and then with most pile order layout listed drawn dealt comes remaining my
    read each major true yes used done hidden unknown"""
_KNOWN = frozenset((*PILES, *DEAL_WORDS, *_WAYS, *_SIGNS, *_FILLERS.split()))
_NUMBERS = {"no": "0", "none": "0", "zero": "0", "one": "1", "two": "2", "second": "2", "three": "3", "third": "3"}
_REDEALS, _LEFT = "(?:re ?deal|recycle|reset)s?", "(?:left|remaining)"
_COUNT_LABEL = re.compile(rf"(?i)\W*({_REDEALS}|deals(?= left))\W*{_LEFT}?\W*[:=]")
_RULE = re.compile(rf"\bface ?(up|down)\b(?: (\d) {_REDEALS}\b(?! {_LEFT}))?")
_NO_MATTER = re.compile("(from )?left to right|cards left|draw order|not reversed|reversed (false|0)")
_COUNTS = (
    (REDEALS, rf"\b{_REDEALS} (?:{_LEFT} )?(\d+)\b(?: {_LEFT})?"),
    (REDEALS, rf"(?<!-)\b(\d+) {_REDEALS}(?: {_LEFT})?\b"),
    (REDEALS, r"\bpass (\d+) (?:of )?(\d+)\b"),
    (UNSEEN, r"^unseen (\d+)$"),
)

# What remarks say: for a pile, which end is its top; the WAY that the pyramid's lines run; the pile that comes FIRST.
Says = dict[str, str]


class _Unclear(Exception):
    """A remark may matter, and has words that the reader does not know."""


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
    return any(term.isdecimal() or term in _WAYS for term in terms) or _ROW_WORDS.issuperset(terms)


@lru_cache(maxsize=256)
def names_setting(name: str) -> bool:
    """Whether the name of a field is that of an order or a count."""
    terms = terms_of(name)
    return is_plain(terms) and bool(_SETTING.search(" ".join(terms)))


def heard(line: int, remarks: list[str], pile: str, attached: bool, notices: Notices) -> Says:
    """What remarks say. They are `attached` to the cards of `pile`, or else only follow them.

    One is obeyed only if each of its words is known. Another that may matter is refused, or gets a notice.
    """
    says: Says = {}
    for remark in filter(None, remarks):
        shown = repr(remark if len(remark) <= _MOST_SHOWN else remark[:_MOST_SHOWN] + "...")
        try:
            more = _said(remark, pile, attached)
        except _Unclear:
            notices.say(line, f"{shown} is not understood, and changes nothing")
            continue
        except InputError as error:
            raise InputError(f"line {line}: cannot tell what {shown} means: {error}") from None
        says = together(says, more, line)
    return says


def together(says: Says, more: Says, line: int) -> Says:
    for key in says.keys() & more.keys() - {WAY, RULE}:
        if says[key] != more[key]:
            raise InputError(f"line {line}: the text gives both {says[key]} and {more[key]} for the {key}")
    return more | says


@lru_cache(maxsize=256)
def _said(remark: str, pile: str, attached: bool) -> Says:
    says, terms = _counts_in(remark)
    signs = re.sub(r"(.)\1+", r"\1", "".join(_SIGNS.get(term, "") for term in terms))
    piles = list(dict.fromkeys(PILES[term] for term in terms if term in PILES)) or [pile] * bool(attached and pile)
    on_talon = STOCK in piles or WASTE in piles
    other_count = any(re.fullmatch(COUNT_WORDS, term) for term in terms) and (signs or re.search(r"\d", str(terms)))
    if _COUNT_LABEL.match(remark) and not (REDEALS in says and is_plain(terms)):
        raise InputError(_COUNT_HINT)
    if not is_plain(terms):
        about_ends = set(signs) & set("R" if remark.startswith(("#", "//")) else "TBR")
        if (
            (on_talon or (attached and signs in _ORDERS))
            and (about_ends or len(signs.replace("O", "")) > 1)
            and signs not in _TOP_FIRST
        ):
            raise InputError(_ORDER_HINT)
        about_pile = (on_talon and (attached or signs)) or len(piles) > 1 or (piles and remark.startswith("("))
        if about_pile or signs in _ORDERS or "R" in signs or len(signs) > 2 or other_count or REDEALS in says:
            raise _Unclear
        return says
    if other_count:
        raise InputError(_COUNT_HINT)
    if (piles == [STOCK, PYRAMID] and signs in ("", "F", "FL")) or (terms[-2:] == [STOCK, "first"] and signs == "F"):
        return says | {FIRST: STOCK}
    way = next((_WAYS[term] for term in terms if term in _WAYS), None)
    if not piles and (way or "apex" in terms or "base" in terms):
        piles = [PYRAMID]
    elif not piles and "card" in terms and signs in _ORDERS and pile in (STOCK, WASTE):
        piles = [pile]
    return says | ({WAY: way} if way and PYRAMID in piles else {}) | _order(signs, piles)


def _order(signs: str, piles: list[str]) -> Says:
    order = TOP_LAST if (signs, piles) == ("R", [STOCK]) else _ORDERS.get(signs)
    if order and len(piles) == 1:
        return {piles[0]: order}
    only_a_name = (
        len(signs) == 1 and signs not in ("RN" if piles else "R") and {STOCK, WASTE}.isdisjoint(piles)
    )  # "Top row"
    if order == TOP_FIRST or only_a_name or signs in ("", "F") or (signs, piles) == ("FL", [PYRAMID, STOCK]):
        return {}
    raise InputError(_ORDER_HINT)


def _counts_in(remark: str) -> tuple[Says, list[str]]:
    """The rules and the counts that a remark gives, and its other terms that may matter."""
    says, text = {}, " ".join(_NUMBERS.get(term, term) for term in terms_of(re.sub(r"(?<=\d)[.,]0+$", "", remark)))
    if rule := _RULE.search(text):
        says[RULE] = f"--stock face-{rule[1]}" + (f" --redeals {rule[2]}" if rule[2] else "")
        text = text.replace(rule[0], "")
    for key, pattern in _COUNTS:
        if (found := re.search(pattern, text)) and (count := _count(*map(int, found.groups()))) >= 0:
            says[key], text = str(count), text.replace(found[0], "")
    return says, _NO_MATTER.sub("", text).split()


def _count(number: int, passes: int | None = None) -> int:
    return number if passes is None else passes - number
