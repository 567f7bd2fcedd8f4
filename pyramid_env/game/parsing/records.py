"""The named fields of a table's row or a JSON object. Some hold cards, some are settings, and most are neither."""

import re
from functools import lru_cache

from pyramid_env.game.board import TALON_SIZE
from pyramid_env.game.cards import DECK
from pyramid_env.game.parsing.labels import DEAL_WORDS, is_plain, names_setting, pile_of, terms_of
from pyramid_env.game.parsing.lines import parts_of
from pyramid_env.game.parsing.parts import Block, places_in
from pyramid_env.game.parsing.words import has_suits

Field = tuple[str, str]  # a name, and the text under it
_ROW = re.compile(r"(?i)(row|diagonal)(s|\W?\d)")
_STOCK_RULE = re.compile(r"(?i)face\W?(up|down)")
_NOTE = re.compile(r"(?i)(?=.*(stock|waste|pyramid))(?=.*(top|bottom|base|revers|diagonal))(?!.*://).{,100}$")
_MOVES = re.compile(r"\b(draw|redeal)\b.*\b(draw|redeal)\b(?!\W*(pile|left|\d\b))", re.DOTALL)


def text_parts(line: int, text: str) -> Block:
    """The parts of a cell or a JSON string, which may have many lines."""
    return [part for row in text.splitlines() for part in parts_of(line, row)]


@lru_cache(maxsize=256)
def names_cards(name: str) -> bool:
    """Whether a name promises a deal, a pile or a row of the pyramid."""
    terms = terms_of(re.sub(r"\(.*\)", "", name))
    return is_plain(terms) and bool(pile_of(name) or _ROW.search(name) or DEAL_WORDS.intersection(terms))


def label_of(name: str) -> str:
    return name if names_cards(name) or pile_of(name) else ""


def is_moves(name: str) -> bool:
    return not {"moves", "solution"}.isdisjoint(terms_of(name))


def card_fields(fields: list[Field]) -> tuple[list[int], bool]:
    """Which fields hold the cards, by their names or their texts; and whether one that is left out may hold some."""
    usable = [index for index, field in enumerate(fields) if not (is_moves(field[0]) or _is_setting(*field))]
    sizes = {index: _size(fields[index][1]) for index in usable}
    promised = [index for index in usable if _is_promised(*fields[index], sizes[index])]
    found = [index for index in usable if index in promised or sizes[index] >= TALON_SIZE]
    whole = [index for index in found if sizes[index] >= DECK]
    chosen = [index for index in whole if index in promised] or whole or found
    others = [index for index in (found if whole else usable) if index not in chosen]
    return chosen, any(sizes[index] >= TALON_SIZE or has_suits(fields[index][1]) for index in others)


def settings_of(fields: list[Field]) -> tuple[str, ...]:
    """A record's remarks on its deal. Beside a stock rule, as in a games file, `redeals` is a rule too."""
    found = {" ".join(terms_of(name)): text for name, text in fields if text and _is_setting(name, text)}
    rule = next((found.pop(name) for name, text in found.items() if _STOCK_RULE.fullmatch(text)), "")
    if rule and "redeals" in found:
        rule += f", {found.pop('redeals')[0]} redeals"
    notes = [rule] if rule else [text for _, text in fields if _NOTE.match(text)]
    return *notes, *(f"{name}: {text}" for name, text in found.items())


def _size(text: str) -> int:
    return places_in(text_parts(0, text)) if len(text) >= TALON_SIZE and not _MOVES.search(text) else 0


def _is_promised(name: str, text: str, size: int) -> bool:
    if names_cards(name) and (pile_of(name) or _ROW.search(name)):
        return True
    return bool(label_of(name)) and (size >= TALON_SIZE or has_suits(text))


def _is_setting(name: str, text: str) -> bool:
    if names_setting(name):
        return not (pile_of(name) and (has_suits(text) or _size(text)))  # as in "waste_top_first": "7s Ac"
    return bool(_STOCK_RULE.fullmatch(text))
