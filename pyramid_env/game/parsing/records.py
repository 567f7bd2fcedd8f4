"""The named fields of a table's row or a JSON object. Some hold cards, some are settings, and most are neither."""

import re
from collections.abc import Iterable

from pyramid_env.game.parsing.labels import COUNT_WORDS, DEAL_WORDS, LINES, is_plain, pile_of, terms_of
from pyramid_env.game.parsing.lines import Part, parts_of

Field = tuple[str, str]  # a name, and the text under it
_SETTING = re.compile(rf"\b({COUNT_WORDS}|order|layout|reversed?|top)\b")
_STOCK_RULE = re.compile(r"face\W?(up|down)", re.IGNORECASE)
_NOTE = re.compile(r"(?=.*(stock|waste|pyramid))(?=.*(top|bottom|base|revers|diagonal))(?!.*://)", re.IGNORECASE)
_MOVES = re.compile(r"\b(draw|redeal)\b.*\b(draw|redeal)\b(?!\W*(pile|left|\d\b))")


def text_parts(line: int, text: str, name: str = "") -> list[Part]:
    """The parts of a cell or a JSON string, which may have many lines."""
    return [Part(line, label=name)] * bool(name) + [part for row in text.splitlines() for part in parts_of(line, row)]


def places_in(text: str) -> int:
    """The cards and gaps that a text holds, unless it is a list of moves."""
    return 0 if _MOVES.search(text) else sum(part.places for part in text_parts(0, text))


def is_moves(name: str) -> bool:
    return not {"moves", "solution"}.isdisjoint(terms_of(name))


def names_cards(name: str) -> bool:
    """Whether a name promises a pile, a row of the pyramid or a deal."""
    terms = terms_of(re.sub(r"\(.*\)", "", name))
    return is_plain(terms) and bool(pile_of(name) or {*DEAL_WORDS, *LINES}.intersection(terms))


def is_setting(name: str, text: str) -> bool:
    terms = terms_of(name)
    if is_plain(terms) and _SETTING.search(" ".join(terms)):
        return not (pile_of(name) and places_in(text) and not text.isdecimal())  # "waste_top_first" may hold the cards
    return bool(_STOCK_RULE.fullmatch(text))


def settings_of(fields: Iterable[Field]) -> tuple[str, ...]:
    """A record's remarks on its deal. Beside a stock rule, as in a games file, `redeals` is a rule too."""
    fields = list(fields)
    found = {
        " ".join(terms_of(name)): text.removesuffix(".0") for name, text in fields if text and is_setting(name, text)
    }
    rule = next((found.pop(name) for name, text in found.items() if _STOCK_RULE.fullmatch(text)), "")
    if rule and "redeals" in found:
        rule += f", {found.pop('redeals')} redeals"
    notes = [text for _, text in fields if len(text) < 100 and _NOTE.match(text) and not rule]
    return rule, *notes, *(f"{name}: {text}" for name, text in found.items())
