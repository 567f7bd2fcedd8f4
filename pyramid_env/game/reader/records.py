"""The named fields of a table's row or a JSON object. Some hold cards, some are settings, and most are neither."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from pyramid_env.game.board import TALON_SIZE
from pyramid_env.game.cards import DECK
from pyramid_env.game.reader import phrases
from pyramid_env.game.reader.lines import text_parts
from pyramid_env.game.reader.parts import Part, merged, part_of, places_in
from pyramid_env.game.reader.phrases import UNREAD, Meaning, could_change_game, is_among, meaning_of, names_cards
from pyramid_env.game.reader.remarks import quoted
from pyramid_env.game.reader.words import has_suits
from pyramid_env.support.errors import InputError

Field = tuple[str, str]  # a name, and the text under it


def record_parts(line: int, fields: list[Field], parts_at: Callable[[int], Iterable[Part]]) -> Iterator[Part]:
    """First the fields that are not used. Then the parts of those that hold the cards, each with the settings."""
    settings = {index: meaning for index, field in enumerate(fields) if (meaning := _setting(*field))}
    chosen = _card_fields({index: field for index, field in enumerate(fields) if index not in settings})
    used = {*settings, *chosen}
    has_rules = any(phrases.STOCK_RULE in meaning for meaning in settings.values())  # then `redeals` is a rule too
    common: Meaning = {}
    for index, meaning in settings.items():
        is_rule = has_rules and phrases.REDEALS in meaning and phrases.terms_of(fields[index][0])[-1:] == ("redeals",)
        common = merged(common, {phrases.REDEALS_RULE: meaning[phrases.REDEALS]} if is_rule else meaning, line)
    unused = _unused(line, [field for index, field in enumerate(fields) if index not in used])
    yield unused if chosen else replace(unused, meaning=common)
    for index in chosen:
        yield part_of(line, [], fields[index][0])
        for part in parts_at(index):
            yield replace(part, meaning=merged(part.meaning, common, line)) if common and part.words else part


def card_text(line: int, fields: Sequence[tuple[str, object]]) -> str:
    """One card from its own fields, such as {"rank": "queen", "suit": "spades"}."""
    card = {name.lower(): value for name, value in fields}
    if others := [name for name, _ in fields if not is_among(name, phrases.CARD_KEYS)]:
        hint = "list the cards in order, each by its rank and suit, with -- or null for a removed one"
        raise InputError(f"line {line}: a card's {quoted(others[0])} is not read: {hint}")
    return f"{card.get('rank') or card.get('card') or card.get('value', '')} {card.get('suit', '')}".strip()


def size_of(text: str) -> int:
    """The places that a text fills. A position with its own stock counts as a whole deal."""
    places = places_in(parts := text_parts(0, text))
    return DECK if places >= TALON_SIZE and any(part.pile == phrases.STOCK for part in parts) else places


def _setting(name: str, text: str) -> Meaning:
    """A field's directives: read with its name, as in "stock_order: top last", or without, as in "notes: top last"."""
    alone = not (names_cards(name) or could_change_game(name) or is_among(name, UNREAD) or phrases.names_row(text))
    found = (meaning_of(f"{name}: {text}") or (alone and meaning_of(text))) if phrases.terms_of(text) else None
    meaning = {key: value for key, value in (found or {}).items() if key in phrases.DIRECTIVES}
    return {} if phrases.ORDER in meaning or phrases.names_row(name) else meaning


def _card_fields(fields: dict[int, Field]) -> list[int]:
    """Those that hold a whole deal or position, or else the piles and rows of one."""
    sizes = {index: size_of(text) for index, (name, text) in fields.items() if not is_among(name, UNREAD)}
    if whole := [index for index, size in sizes.items() if size >= DECK]:
        return [index for index in whole if names_cards(fields[index][0])] or whole
    named = [index for index in sizes if phrases.pile_of(fields[index][0]) or phrases.names_row(fields[index][0])]
    found = [index for index in sizes if sizes[index] >= TALON_SIZE or index in named]
    # A stock or a waste may be empty. If it holds anything but cards, it is left to be refused.
    found = [index for index in found if sizes[index] or not (fields[index][1] and could_change_game(fields[index][0]))]
    if sum(sizes[index] for index in found) < DECK:  # the rest may be under a name that is not known
        return [index for index in sizes if index in found or has_suits(fields[index][1])]
    return found


def _unused(line: int, fields: list[Field]) -> Part:
    """A name may be refused, as may a text without one. The text under a name is only shown, where it may matter."""
    part, own_output = Part(line), any(is_among(name, "winnable, chances") for name, _ in fields)
    for name, text in fields:
        if is_among(name, UNREAD) or not text or re.fullmatch(r"(?i)win: (true|false|yes|no|[01])", f"{name}: {text}"):
            part.ignored += [name] if name and not own_output else []
        elif could_change_game(name or text):
            part.unknown.append(name or text)
        else:
            matters = not name or could_change_game(text) or has_suits(text)
            part.ignored.append(f"{name}: {text}".removeprefix(": ") if matters else name)
    return part
