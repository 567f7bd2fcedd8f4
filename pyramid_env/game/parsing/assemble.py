"""From the parts of one deal to its cards, and how far it has been played."""

from pyramid_env.errors import InputError
from pyramid_env.game.board import PYRAMID
from pyramid_env.game.cards import DECK
from pyramid_env.game.parsing import deck
from pyramid_env.game.parsing.labels import REDEALS, REMOVED, RULE, UNSEEN, WASTE, Says
from pyramid_env.game.parsing.order import Order
from pyramid_env.game.parsing.parts import Block
from pyramid_env.game.parsing.piles import piles_of, says_of, without_ornaments
from pyramid_env.game.parsing.reading import Notices, Reading
from pyramid_env.game.parsing.words import PLAIN
from pyramid_env.game.progress import UNPLAYED, Cards, Progress
from pyramid_env.game.rules import Rules


def assemble(block: Block, heading: Says, reading: Reading, notices: Notices) -> tuple[Cards, Progress | None]:
    first = block[0]
    bare = len(block) == 1 and not (first.label or first.remarks or first.settings or heading)
    if (
        bare
        and not (reading.layout or reading.stock_order)
        and len(first.words) == DECK
        and PLAIN.keys() == {*first.words}
    ):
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
    whole = all(part.places == part.cards for part in block) and {WASTE, REMOVED, REDEALS, UNSEEN}.isdisjoint(
        [*piles, *says]
    )
    rows: dict[str, list[deck.Row]] = {pile: [] for pile in piles}
    for pile, row in zip(piles, deck.rows_of(block, whole), strict=True):
        rows[pile] += [row] * bool(row)
    removed = deck.joined(rows.get(REMOVED, []))
    cards, progress = deck.dealt(*Order(line, whole, says, reading, notices).piles(rows), removed, reading.unknown)
    redeals_left, unseen = (int(says[key]) if key in says else None for key in (REDEALS, UNSEEN))
    progress = progress._replace(redeals_left=redeals_left, unseen=unseen)
    try:
        progress.redeals_under(reading.rules or Rules())
    except InputError as error:
        raise InputError(f"line {line}: {error}") from None
    if progress.left != UNPLAYED.left and progress.left & PYRAMID == PYRAMID and not removed:
        notices.say(line, "the pyramid has no gap; the cards that are not typed are taken as removed")
    rules, moved = reading.rules or Rules(), (progress.left, progress.gap) != (UNPLAYED.left, UNPLAYED.gap)
    if moved and redeals_left is None and rules.redeals:
        notices.say(line, "there is no 'Redeals left:', so the game is taken to be in its first pass")
    if not moved and redeals_left not in (None, rules.redeals) and REMOVED not in piles and WASTE not in piles:
        notices.say(
            line, f"the game is taken to have used some redeals: for fewer in all, give --redeals {redeals_left}"
        )
    if RULE in says and not (reading.rules and _flags(reading.rules).startswith(says[RULE])):
        notices.say(line, f"the text names rules, which are not taken from it: they are {says[RULE]}")
    return cards, progress


def _flags(rules: Rules) -> str:
    return f"--stock {rules.stock} --redeals {rules.redeals}"
