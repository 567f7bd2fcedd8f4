"""From the parts of one deal to its cards, and how far it has been played."""

from collections.abc import Iterator

from pyramid_env.game.board import PYRAMID
from pyramid_env.game.cards import DECK
from pyramid_env.game.progress import UNPLAYED, Cards, Progress
from pyramid_env.game.reader import deck, phrases
from pyramid_env.game.reader.notices import Notices
from pyramid_env.game.reader.order import CardOrder
from pyramid_env.game.reader.parts import Block, cards_in, places_in
from pyramid_env.game.reader.phrases import REDEALS, REDEALS_RULE, REMOVED, STOCK_RULE, UNSEEN, WASTE, Meaning
from pyramid_env.game.reader.piles import meaning_of_block, require_known_labels, require_unmarked
from pyramid_env.game.reader.reading import Reading
from pyramid_env.game.reader.words import CARD_BY_NAME
from pyramid_env.game.rules import Rules
from pyramid_env.support.errors import InputError


def assemble(block: Block, defaults: Meaning, reading: Reading, notices: Notices) -> tuple[Cards, Progress | None]:
    require_unmarked(block, notices)
    first, *more = (part for part in block if part.words or part.pile or part.meaning.keys() & phrases.DIRECTIVES)
    has_directives = more or first.pile or first.meaning or defaults or reading.layout or reading.stock_order
    if not has_directives and len(first.words) == DECK and CARD_BY_NAME.keys() == set(first.words):
        return tuple(map(CARD_BY_NAME.__getitem__, first.words)), None  # a fast path for a deal as we print it
    line, piles = next(part.line for part in block if part.words), {part.pile for part in block}
    try:
        require_known_labels(block)
        meaning = {**defaults, **meaning_of_block(block)}
        in_progress = {WASTE, REMOVED} & piles or {REDEALS, UNSEEN} & meaning.keys()
        whole = not in_progress and places_in(block) == cards_in(block)
        rows = deck.rows_by_pile(block, whole, reading.unknown)
        ordered = CardOrder(line, whole, meaning, reading, notices).piles(rows)
        cards, progress = deck.build_deal(*ordered, deck.joined(rows.get(REMOVED, [])), reading.unknown)
        redeals_left, unseen = (int(meaning[key]) if key in meaning else None for key in (REDEALS, UNSEEN))
        progress = progress._replace(redeals_left=redeals_left, unseen=unseen)
        for notice in _assumptions(progress, reading.rules or Rules(), meaning, piles):
            notices.add(line, notice)
    except InputError as error:
        entry = f" (entry {first.entry})" if first.entry and first.entry == block[-1].entry else ""
        where = "" if str(error).startswith("line") else f"line {line}: "
        raise InputError(f"{where}{error}{entry}") from None
    return cards, None if progress == UNPLAYED else progress


def _assumptions(progress: Progress, rules: Rules, meaning: Meaning, piles: set[str]) -> Iterator[str]:
    """Notices of what a position leaves open, and of rules in it that are not used."""
    gone, redeals = progress.left != UNPLAYED.left, progress.redeals_under(rules)
    if gone and progress.left & PYRAMID == PYRAMID and REMOVED not in piles:
        yield "the pyramid has no gap; the cards that are not typed are taken as removed"
    if REDEALS not in meaning and rules.redeals and (gone or progress.gap != UNPLAYED.gap):
        yield "there is no 'Redeals left:', so the game is taken to be in its first pass"
    if redeals != rules.redeals and not gone and WASTE not in piles:
        yield f"the game is taken to have used some of its redeals: for fewer in all, give --redeals {redeals}"
    in_use = {STOCK_RULE: rules.stock, REDEALS_RULE: rules.redeals}
    if any(meaning.get(flag, value) != value for flag, value in in_use.items()):
        flags = " ".join(f"{flag} {meaning[flag]}" for flag in in_use if flag in meaning)
        yield f"the rules in the text are ignored: pass {flags}"
