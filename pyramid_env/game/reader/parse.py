"""From text to the fields of deals. It builds no `Deal`, so that `Deal.of` can call it.

1. `documents` splits the input into `parts` (rows of cards, labels and remarks), as `lines`, `tables` or `json_values`.
2. Labels and remarks are looked up in `phrases`, and `notices` refuses or names the rest.
3. `blocks` groups the parts, deal by deal.
4. Each block is sorted into `piles`, those are put in `order`, and `deck` checks the cards.
"""

from collections.abc import Iterator
from typing import IO, Any

from pyramid_env.game.cards import DECK
from pyramid_env.game.progress import UNPLAYED, Cards, Progress, opening_rows
from pyramid_env.game.reader import deck, phrases
from pyramid_env.game.reader.blocks import blocks_of
from pyramid_env.game.reader.documents import parts_in
from pyramid_env.game.reader.notices import Notices
from pyramid_env.game.reader.order import CardOrder
from pyramid_env.game.reader.parts import Block, cards_in, over_defaults, places_in
from pyramid_env.game.reader.phrases import REDEALS, REMOVED, RULES, STOCK, UNSEEN, WASTE, Meaning
from pyramid_env.game.reader.piles import meaning_of_block, require_known_labels, require_unmarked
from pyramid_env.game.reader.reading import Reading
from pyramid_env.game.reader.words import CARD_BY_NAME
from pyramid_env.game.rules import Rules, given_rules
from pyramid_env.support.errors import InputError


def deals_in(text: IO[str], reading: Reading | None) -> Iterator[dict[str, Any]]:
    """Yields the fields of each `Deal`."""
    reading = reading or Reading()
    notices, deal = Notices(reading.notify), None
    try:
        for block, defaults in blocks_of(parts_in(text), notices, interactive=not text.seekable()):
            yield (deal := _deal_of(block, defaults, reading, notices))
    finally:
        if deal and notices.ignored:
            reading.notify(f"this text is ignored: {'; '.join(notices.ignored.values())}")
    if not deal:
        first = "".join(f": {line} is not understood" for line in list(notices.ignored.values())[:1])
        raise InputError(f"no deal found{first}. A deal is 52 cards, such as 'Qs 10h 3c ...'")


def _deal_of(block: Block, defaults: Meaning, reading: Reading, notices: Notices) -> dict[str, Any]:
    require_unmarked(block, notices)
    first, *more = (part for part in block if part.words or part.pile or part.meaning.keys() & phrases.DIRECTIVES)
    has_directives = more or first.pile or first.meaning or defaults or reading.layout or reading.stock_order
    if not has_directives and len(first.words) == DECK and CARD_BY_NAME.keys() == set(first.words):
        return {"cards": tuple(map(CARD_BY_NAME.__getitem__, first.words))}  # a fast path for a printed deal
    line, piles = next(part.line for part in block if part.words), {part.pile for part in block}
    try:
        require_known_labels(block)
        meaning = over_defaults(meaning_of_block(block, notices), defaults)
        in_progress = WASTE in piles or (STOCK in piles and {REDEALS, UNSEEN} & meaning.keys())
        has_gaps = REMOVED in piles or places_in(block) != cards_in(block)
        whole = not has_gaps and (cards_in(block) == DECK or not in_progress)
        rows = deck.rows_by_pile(block, whole, reading.unknown)
        ordered = CardOrder(line, whole, meaning, reading, notices).piles(rows)
        cards, progress = deck.build_deal(*ordered, deck.joined(rows.get(REMOVED, [])), reading.unknown)
        named, progress = _rules_and_progress(cards, progress, meaning, piles, reading)
        rules = reading.rules_under(named)
        progress.redeals_under(rules)
        if progress.redeals_left is None and rules.redeals and not opening_rows(cards, progress):
            notices.add(line, "there is no 'Redeals left:', so the game is taken to be in its first pass")
        if overruled := [f"{name} = {value}" for name, value in named.items() if getattr(rules, name) != value]:
            notices.add(line, f"the text has {' and '.join(overruled)}, but is played as asked: {rules}")
    except InputError as error:
        entry = f" (entry {first.entry})" if first.entry and first.entry == block[-1].entry else ""
        where = "" if str(error).startswith("line ") else f"line {line}: "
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
    if {"stock", "redeals"} <= named.keys():  # whole, as we print them: a rule that is left out is the default
        named = Rules().fields | named
    redeals_left, unseen = (int(meaning[key]) if key in meaning else None for key in (REDEALS, UNSEEN))
    has_rule = "redeals" in named or ("redeals" in given_rules(reading.rules) and WASTE in piles)
    if redeals_left is not None and unseen is None and not has_rule and opening_rows(cards, progress):
        return given_rules(named | {"redeals": redeals_left}), progress
    return given_rules(named), progress._replace(redeals_left=redeals_left, unseen=unseen)
