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
_NOTE = re.compile(r"(?i)(?=.*\b(top|bottom|base|revers|diagonal|redeal))(?!.*://)\S+ .{,60}$")
_MOVES = re.compile(r"\b(draw|redeal)\b.*\b(draw|redeal)\b(?!\W*(pile|left|\d\b))", re.DOTALL)


def text_parts(line: int, text: str) -> Block:
    """The parts of a cell or a JSON string, which may have many lines."""
    return [part for row in text.replace("\r", "\n").split("\n") if row for part in parts_of(line, row)]


@lru_cache(maxsize=256)
def names_cards(name: str) -> bool:
    """Whether a name promises a deal, a pile or a row of the pyramid."""
    terms = terms_of(re.sub(r"\(.*\)", "", name))
    return is_plain(terms) and bool(pile_of(name) or _ROW.search(name) or DEAL_WORDS.intersection(terms))


def label_of(name: str) -> str:
    return "" if re.match("(?i)col", name) else name  # a spreadsheet's "Column1" is no column of the pyramid


def is_moves(name: str) -> bool:
    return not {"moves", "solution"}.isdisjoint(terms_of(name))


def card_fields(fields: list[Field]) -> tuple[list[int], bool]:
    """Which fields hold the cards, by their names or their texts; and whether one that is left out may hold some."""
    usable = [index for index, field in enumerate(fields) if not (is_moves(field[0]) or _is_setting(*field))]
    sizes = {index: _size(fields[index][1]) for index in usable}
    found = [index for index in usable if sizes[index] >= TALON_SIZE or _is_part(*fields[index])]
    if sum(sizes[index] for index in found) < DECK:  # the rest may be under a name that is not known
        found = [index for index in usable if index in found or (fields[index][0] and has_suits(fields[index][1]))]
    whole = [index for index in found if sizes[index] >= DECK]
    chosen = [index for index in whole if names_cards(fields[index][0])] or whole or found
    others = [fields[index][1] for index in usable if index not in chosen and (index in found or not whole)]
    return chosen, any(has_suits(text) or _size(text) >= TALON_SIZE for text in others)


def settings_of(fields: list[Field]) -> tuple[str, ...]:
    """A record's remarks on its deal. Beside a stock rule, as in a games file, `redeals` is a rule too."""
    found = {" ".join(terms_of(name)): text for name, text in fields if text and _is_setting(name, text)}
    rule = next((found.pop(name) for name, text in found.items() if _STOCK_RULE.fullmatch(text)), "")
    if rule and "redeals" in found:
        rule += f", {found.pop('redeals')[0]} redeals"
    notes = [text for name, text in fields if _NOTE.match(text) and not (rule or has_suits(text) or is_moves(name))]
    return rule, *notes, *(f"{name}: {text}" for name, text in found.items())


def _size(text: str) -> int:
    return places_in(text_parts(0, text)) if len(text) >= TALON_SIZE and not _MOVES.search(text) else 0


def _is_part(name: str, text: str) -> bool:
    """Whether a field is a pile or a row by its name. A name such as "my old stock" needs cards to bear it out."""
    return bool(pile_of(name) or _ROW.search(name)) and (names_cards(name) or has_suits(text))


def _is_setting(name: str, text: str) -> bool:
    return bool(_STOCK_RULE.fullmatch(text)) or (names_setting(name) and not (has_suits(text) or _size(text)))
