"""What labels and remarks say: which end of a pile is its top, how the pyramid runs, how many redeals are left.

A remark is obeyed only if each of its words is known. Another that may matter is refused, or gets a notice.
"""

import re
from functools import lru_cache

from pyramid_env.errors import InputError
from pyramid_env.game.parsing.labels import COUNT_WORDS, PILES, PYRAMID, SIGNS, STOCK, WASTE, WAYS, is_plain, terms_of
from pyramid_env.game.parsing.reading import TOP_FIRST, TOP_LAST, Notices

Says = dict[str, str]  # for a pile, which end is its top; and these:
WAY, FIRST, REDEALS, UNSEEN, RULE = "lines of the pyramid", "first pile", "redeals left", "unseen cards", "rules"
UNCLEAR = "unclear"

_TOP_FIRST = ("TF", "FT", "BL", "LB", "TB", "TO", "OB", "FTO", "TOB", "FTOB", "TFBL", "FTLB")  # in SIGNS
_TOP_LAST = tuple(signs.translate(str.maketrans("TB", "BT")) for signs in _TOP_FIRST)
_ORDERS = dict.fromkeys(_TOP_FIRST, TOP_FIRST) | dict.fromkeys(_TOP_LAST, TOP_LAST)
_NO_MATTER = re.compile("(from )?left to right|cards left|draw order|not reversed|reversed (false|0)")

_NUMBERS = {"no": "0", "none": "0", "zero": "0", "one": "1", "two": "2", "second": "2", "three": "3", "third": "3"}
_REDEALS, _LEFT = "(?:re ?deal|recycle|reset)s?", "(?:left|remaining)"
_COUNT_LABEL = re.compile(rf"(?i)\W*({_REDEALS}|deals(?= left))\W*{_LEFT}?\W*[:=]")
_RULE = re.compile(rf"\bface ?(up|down)\b(?: (\d) {_REDEALS}\b(?! {_LEFT}))?")
_COUNTS = (
    (REDEALS, rf"\b{_REDEALS} (?:{_LEFT} )?(\d+)\b(?: {_LEFT})?"),
    (REDEALS, rf"(?<!-)\b(\d+) {_REDEALS}(?: {_LEFT})?\b"),
    (REDEALS, r"\bpass (\d+) (?:of )?(\d+)\b"),
    (UNSEEN, r"^unseen (\d+)$"),
)
# Orders that are told by number, in the reader's own words. The last is refused: card 1 could be at either end.
_BY_NUMBER = (
    (r"\b(row 7|7 th row|seventh row) (is |comes )?first|\brow 1 (is |comes )?last", "base first"),
    (r"\b(from )?rows? 7 (down |to |row )*1\b|\b(from|starting|beginning) (with |at )?row 7\b", "base first"),
    (r"\b(7|2[48]) (down |to )*1$|\bcard 2[48] (is |on )*(first|top)|\bcard 1 (is )?last", "mirrored"),
)

_ORDER_HINT = "give an order as in 'Stock (top card last):' or 'Pyramid (base first):'"
_COUNT_HINT = "write as in 'Redeals left: 1'"
_MOST_SHOWN = 60


def heard(line: int, remarks: list[str], pile: str, attached: bool, notices: Notices) -> Says:
    """What remarks say. They are `attached` to the cards of `pile`, or else only follow them."""
    says: Says = {}
    for remark in filter(None, remarks):
        shown = repr(remark if len(remark) <= _MOST_SHOWN else remark[:_MOST_SHOWN] + "...")
        try:
            more = _said(remark, pile, attached)
        except InputError as error:
            raise InputError(f"line {line}: cannot tell what {shown} means: {error}") from None
        if more is None:
            notices.say(line, f"{shown} is not understood, and changes nothing")
        says = together(says, more or {}, line)
    return says


def together(says: Says, more: Says, line: int) -> Says:
    for key in says.keys() & more.keys() - {WAY, RULE}:
        if says[key] != more[key]:
            raise InputError(f"line {line}: the text gives both {says[key]} and {more[key]} for the {key}")
    return more | says


@lru_cache(maxsize=256)
def _said(remark: str, pile: str, attached: bool) -> Says | None:
    """None for one that may matter and is not understood."""
    says, terms = _counts_in(remark)
    for pattern, words in _BY_NUMBER if attached or PILES.keys() & terms else ():
        terms = re.sub(pattern, words, " ".join(terms)).split()
    signs = re.sub(r"(.)\1+", r"\1", "".join(SIGNS.get(term, "") for term in terms))
    piles = list(dict.fromkeys(PILES[term] for term in terms if term in PILES)) or [pile] * bool(attached and pile)
    numbered = signs or any(term[-1].isdigit() for term in terms)
    other_count = numbered and any(re.fullmatch(COUNT_WORDS, term) for term in terms)
    if (other_count and is_plain(terms)) or (_COUNT_LABEL.match(remark) and not (says and is_plain(terms))):
        raise InputError(_COUNT_HINT)
    if not is_plain(terms) and piles == [STOCK, PYRAMID] and not signs:  # perhaps a header without delimiters
        return says | {FIRST: UNCLEAR}
    if not is_plain(terms):
        return None if _may_tell_order(remark, signs, piles, attached) or other_count or REDEALS in says else says
    if (piles == [STOCK, PYRAMID] and signs in ("", "F", "FL")) or (terms[-2:] == [STOCK, "first"] and signs == "F"):
        return says | {FIRST: STOCK}
    way = next((WAYS[term] for term in terms if term in WAYS), None)
    if not piles and (way or "apex" in terms or "base" in terms):
        piles = [PYRAMID]
    elif not piles and "card" in terms and signs in _ORDERS and _has_talon([pile]):
        piles = [pile]
    return says | ({WAY: way} if way and PYRAMID in piles else {}) | _order(signs, piles)


def _order(signs: str, piles: list[str]) -> Says:
    order = TOP_LAST if (signs, piles) == ("R", [STOCK]) else _ORDERS.get(signs)
    if order and len(piles) == 1:
        return {piles[0]: order}
    a_name = (signs in ("T", "B") and not _has_talon(piles)) or (signs == "N" and not piles)  # as in "Top row"
    if order == TOP_FIRST or a_name or signs in ("", "F", "L", "O") or (signs, piles) == ("FL", [PYRAMID, STOCK]):
        return {}
    raise InputError(_ORDER_HINT)


def _may_tell_order(remark: str, signs: str, piles: list[str], attached: bool) -> bool:
    """For a remark with unknown words. If it seems to turn the stock or the waste around, it is refused."""
    ends = "R" if remark.startswith(("#", "//")) else "TBR"  # a comment may well say "top score"
    turns = signs not in _TOP_FIRST and (any(sign in ends for sign in signs) or len(signs.replace("O", "")) > 1)
    if (turns and _has_talon(piles)) or (attached and signs in _TOP_LAST):
        raise InputError(_ORDER_HINT)
    on_a_pile = (_has_talon(piles) and (attached or signs)) or len(piles) > 1 or (piles and remark.startswith("("))
    return bool(on_a_pile) or signs in _ORDERS or "R" in signs or len(signs) > 2


def _has_talon(piles: list[str]) -> bool:
    return STOCK in piles or WASTE in piles


def _counts_in(remark: str) -> tuple[Says, list[str]]:
    """The rules and the counts that a remark gives, and its other terms that may matter."""
    says, text = {}, " ".join(_NUMBERS.get(term, term) for term in terms_of(re.sub(r"(?<=\d)[.,]0+$", "", remark)))
    if rule := _RULE.search(text):
        says[RULE] = f"--stock face-{rule[1]}" + (f" --redeals {rule[2]}" if rule[2] else "")
        text = text.replace(rule[0], "")
    for key, pattern in _COUNTS:
        if found := re.search(pattern, text):
            count = int(found[2]) - int(found[1]) if found.lastindex == 2 else int(found[1])
            if count >= 0:
                says[key], text = str(count), text.replace(found[0], "")
    return says, _NO_MATTER.sub("", text).split()
