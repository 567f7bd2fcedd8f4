"""From the parts of one deal to its cards, and how far it has been played."""

from collections.abc import Iterator

from pyramid_env.errors import InputError
from pyramid_env.game.board import PYRAMID
from pyramid_env.game.cards import DECK
from pyramid_env.game.parsing import deck, phrases
from pyramid_env.game.parsing.notices import Notices
from pyramid_env.game.parsing.order import Order
from pyramid_env.game.parsing.parts import Block, cards_in, places_in
from pyramid_env.game.parsing.phrases import REDEALS, REDEALS_RULE, REMOVED, STOCK_RULE, UNSEEN, WASTE, Meaning
from pyramid_env.game.parsing.piles import require_known_labels, require_unmarked, says_of
from pyramid_env.game.parsing.words import PLAIN
from pyramid_env.game.progress import UNPLAYED, Cards, Progress
from pyramid_env.game.reading import Reading
from pyramid_env.game.rules import Rules


def assemble(block: Block, heading: Meaning, reading: Reading, notices: Notices) -> tuple[Cards, Progress | None]:
    require_unmarked(block, notices)
    first, *more = (part for part in block if part.words or part.pile or part.says.keys() & phrases.DIRECTIVES)
    told = more or first.pile or first.says or heading or reading.layout or reading.stock_order
    if not told and len(first.words) == DECK and PLAIN.keys() == set(first.words):  # as a deal prints: the quick way
        return tuple(map(PLAIN.__getitem__, first.words)), None
    line, piles = next(part.line for part in block if part.words), {part.pile for part in block}
    try:
        require_known_labels(block)
        says = {**heading, **says_of(block)}
        whole = places_in(block) == cards_in(block) and not ({WASTE, REMOVED} & piles or {REDEALS, UNSEEN} & {*says})
        rows = deck.rows_by_pile(block, whole, reading.unknown)
        ordered = Order(line, whole, says, reading, notices).piles(rows)
        cards, progress = deck.dealt(*ordered, deck.joined(rows.get(REMOVED, [])), reading.unknown)
        redeals_left, unseen = (int(says[key]) if key in says else None for key in (REDEALS, UNSEEN))
        progress = progress._replace(redeals_left=redeals_left, unseen=unseen)
        for notice in _assumptions(progress, reading.rules or Rules(), says, piles):
            notices.say(line, notice)
    except InputError as error:
        entry = f" (entry {first.entry})" if first.entry and first.entry == block[-1].entry else ""
        raise InputError(f"{'' if str(error).startswith('line') else f'line {line}: '}{error}{entry}") from None
    return cards, None if progress == UNPLAYED else progress


def _assumptions(progress: Progress, rules: Rules, says: Meaning, piles: set[str]) -> Iterator[str]:
    """What a position leaves open, and what it says in vain."""
    gone, redeals = progress.left != UNPLAYED.left, progress.redeals_under(rules)
    if gone and progress.left & PYRAMID == PYRAMID and REMOVED not in piles:
        yield "the pyramid has no gap; the cards that are not typed are taken as removed"
    if REDEALS not in says and rules.redeals and (gone or progress.gap != UNPLAYED.gap):
        yield "there is no 'Redeals left:', so the game is taken to be in its first pass"
    if redeals != rules.redeals and not gone and WASTE not in piles:
        yield f"the game is taken to have used some of its redeals: for fewer in all, give --redeals {redeals}"
    in_use = {STOCK_RULE: rules.stock, REDEALS_RULE: rules.redeals}
    if any(says.get(flag, value) != value for flag, value in in_use.items()):
        flags = " ".join(f"{flag} {says[flag]}" for flag in in_use if flag in says)
        yield f"the rules in the text are ignored: pass {flags}"
