"""From the parts of one deal to its cards, and how far it has been played."""

from collections.abc import Iterator
from typing import Any

from pyramid_env.game.board import PYRAMID
from pyramid_env.game.cards import DECK
from pyramid_env.game.progress import UNPLAYED, Cards, Progress, opening_rows
from pyramid_env.game.reader import deck, phrases
from pyramid_env.game.reader.notices import Notices
from pyramid_env.game.reader.order import CardOrder
from pyramid_env.game.reader.parts import Block, cards_in, places_in
from pyramid_env.game.reader.phrases import REDEALS, REDEALS_RULE, REMOVED, RULES, STOCK_RULE, UNSEEN, WASTE, Meaning
from pyramid_env.game.reader.piles import meaning_of_block, require_known_labels, require_unmarked
from pyramid_env.game.reader.reading import Reading
from pyramid_env.game.reader.words import CARD_BY_NAME
from pyramid_env.game.rules import Rules, given_rules
from pyramid_env.support.errors import InputError


def assemble(block: Block, defaults: Meaning, reading: Reading, notices: Notices) -> dict[str, Any]:
    """The fields of a `Deal`."""
    require_unmarked(block, notices)
    first, *more = (part for part in block if part.words or part.pile or part.meaning.keys() & phrases.DIRECTIVES)
    has_directives = more or first.pile or first.meaning or defaults or reading.layout or reading.stock_order
    if not has_directives and len(first.words) == DECK and CARD_BY_NAME.keys() == set(first.words):
        return {"cards": tuple(map(CARD_BY_NAME.__getitem__, first.words))}  # a fast path for a printed deal
    line, piles = next(part.line for part in block if part.words), {part.pile for part in block}
    try:
        require_known_labels(block)
        own = meaning_of_block(block)
        if {STOCK_RULE, REDEALS_RULE} <= own.keys():  # it names its rules whole, as we print them
            defaults = {key: value for key, value in defaults.items() if key not in RULES}
        meaning = {**defaults, **own}
        in_progress = {WASTE, REMOVED} & piles or {REDEALS, UNSEEN} & meaning.keys()
        whole = not in_progress and places_in(block) == cards_in(block)
        rows = deck.rows_by_pile(block, whole, reading.unknown)
        ordered = CardOrder(line, whole, meaning, reading, notices).piles(rows)
        cards, progress = deck.build_deal(*ordered, deck.joined(rows.get(REMOVED, [])), reading.unknown)
        named, progress = _rules_and_progress(cards, progress, meaning, piles, reading)
        rules = reading.rules_under(named)
        for notice in _assumptions(cards, progress, rules, named, piles):
            notices.add(line, notice)
    except InputError as error:
        entry = f" (entry {first.entry})" if first.entry and first.entry == block[-1].entry else ""
        where = "" if str(error).startswith("line") else f"line {line}: "
        raise InputError(f"{where}{error}{entry}") from None
    suited = any(card.suit is not None for pile in ordered for card in pile)
    played = None if progress == UNPLAYED else progress
    return {"cards": cards, "progress": played, "rules": rules if named else None, "suited": suited}


def _rules_and_progress(
    cards: Cards, progress: Progress, meaning: Meaning, piles: set[str], reading: Reading
) -> tuple[dict[str, Any], Progress]:
    """The fields of the rules that the text names, and the progress with its counts.

    A deal with no card drawn or removed is at its start, so a count of redeals beside it is the rule. It has been
    through its stock only if the rule is known as well: from the text, or from the caller where a waste is listed.
    """
    named = {name: meaning[key] for key, name in RULES.items() if key in meaning}
    if {STOCK_RULE, REDEALS_RULE} <= meaning.keys():  # whole, as we print them: a rule that is left out is the default
        named = Rules().fields | named
    redeals_left, unseen = (int(meaning[key]) if key in meaning else None for key in (REDEALS, UNSEEN))
    has_rule = "redeals" in named or ("redeals" in given_rules(reading.rules) and WASTE in piles)
    if redeals_left is not None and unseen is None and not has_rule and opening_rows(cards, progress):
        return given_rules(named | {"redeals": redeals_left}), progress
    return given_rules(named), progress._replace(redeals_left=redeals_left, unseen=unseen)


def _assumptions(cards: Cards, progress: Progress, rules: Rules, named: dict, piles: set[str]) -> Iterator[str]:
    """Notices of what a position leaves open, and of rules in it that the caller overrules."""
    progress.redeals_under(rules)
    if progress.left != UNPLAYED.left and progress.left & PYRAMID == PYRAMID and REMOVED not in piles:
        yield "the pyramid has no gap; the cards that are not typed are taken as removed"
    if progress.redeals_left is None and rules.redeals and not opening_rows(cards, progress):
        yield "there is no 'Redeals left:', so the game is taken to be in its first pass"
    if overruled := [f"{name} = {value}" for name, value in named.items() if getattr(rules, name) != value]:
        yield f"the text has {' and '.join(overruled)}, but is played as asked: {rules}"
