"""From the parts of one deal to its cards, and how far it has been played."""

from collections.abc import Iterator

from pyramid_env.errors import InputError
from pyramid_env.game.board import PYRAMID
from pyramid_env.game.cards import DECK
from pyramid_env.game.parsing import deck
from pyramid_env.game.parsing.labels import REMOVED, WASTE
from pyramid_env.game.parsing.order import Order
from pyramid_env.game.parsing.parts import Block, cards_in, places_in
from pyramid_env.game.parsing.piles import piles_of, says_of, without_ornaments
from pyramid_env.game.parsing.reading import Notices, Reading
from pyramid_env.game.parsing.remarks import REDEALS, RULE, UNSEEN, Says
from pyramid_env.game.parsing.words import PLAIN
from pyramid_env.game.progress import UNPLAYED, Cards, Progress
from pyramid_env.game.rules import Rules


def assemble(block: Block, heading: Says, reading: Reading, notices: Notices) -> tuple[Cards, Progress | None]:
    first, *more = block
    told = more or first.label or first.remarks or first.settings or heading or reading.layout or reading.stock_order
    if not told and len(first.words) == DECK and PLAIN.keys() == set(first.words):  # as a deal prints: the quick way
        return tuple(map(PLAIN.__getitem__, first.words)), None
    try:
        cards, progress = _assembled(without_ornaments(block), heading, reading, notices)
    except InputError as error:
        entry = f" (entry {first.entry})" if first.entry and first.entry == block[-1].entry else ""
        raise InputError(f"{error}{entry}") from None
    return cards, None if progress == UNPLAYED else progress


def _assembled(block: Block, heading: Says, reading: Reading, notices: Notices) -> tuple[Cards, Progress]:
    line, piles = next(part.line for part in block if part.words), piles_of(block, notices)
    says = heading | says_of(block, piles, notices)
    whole = places_in(block) == cards_in(block) and not ({WASTE, REMOVED} & {*piles} or {REDEALS, UNSEEN} & {*says})
    rows: dict[str, list[deck.Row]] = {pile: [] for pile in piles}
    for pile, row in zip(piles, deck.rows_of(block, whole), strict=True):
        if row:
            rows[pile].append(row)
    removed = deck.joined(rows.get(REMOVED, []))
    cards, progress = deck.dealt(*Order(line, whole, says, reading, notices).piles(rows), removed, reading.unknown)
    redeals_left, unseen = (int(says[key]) if key in says else None for key in (REDEALS, UNSEEN))
    progress, rules = progress._replace(redeals_left=redeals_left, unseen=unseen), reading.rules or Rules()
    try:
        progress.redeals_under(rules)
    except InputError as error:
        raise InputError(f"line {line}: {error}") from None
    for notice in _assumptions(progress, rules, piles):
        notices.say(line, notice)
    in_use = f"--stock {rules.stock} --redeals {rules.redeals}" if reading.rules else ""
    if not in_use.startswith(says.get(RULE, "")):
        notices.say(line, f"the rules that the text names are not taken from it: for those, give {says[RULE]}")
    return cards, progress


def _assumptions(progress: Progress, rules: Rules, piles: list[str]) -> Iterator[str]:
    """What a position leaves open."""
    gone, redeals = progress.left != UNPLAYED.left, progress.redeals_left
    if gone and progress.left & PYRAMID == PYRAMID and REMOVED not in piles:
        yield "the pyramid has no gap; the cards that are not typed are taken as removed"
    if redeals is None and rules.redeals and (gone or progress.gap != UNPLAYED.gap):
        yield "there is no 'Redeals left:', so the game is taken to be in its first pass"
    if redeals not in (None, rules.redeals) and not gone and WASTE not in piles:
        yield f"the game is taken to have used some of its redeals: for fewer in all, give --redeals {redeals}"
