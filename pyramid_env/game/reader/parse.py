"""From text to the fields of deals. It builds no `Deal`, so that `Deal.of` can call it.

1. The input is split into `parts` (rows of cards, labels and remarks), as `lines`, `tables` or `json_values`.
2. Labels and remarks are looked up in `phrases`, and `remarks` refuses or names the rest.
3. `blocks` groups the parts, deal by deal and pile by pile.
4. The piles are put in `order`, and `deck` checks the cards.
"""

import io
import json
import re
from collections.abc import Iterator
from typing import IO, Any

from pyramid_env.game.cards import DECK
from pyramid_env.game.progress import UNPLAYED, Cards, Progress
from pyramid_env.game.reader import deck, phrases
from pyramid_env.game.reader.blocks import blocks_of, over_defaults
from pyramid_env.game.reader.json_values import JsonReader
from pyramid_env.game.reader.order import CardOrder
from pyramid_env.game.reader.parts import Block, Part, cards_in, places_in
from pyramid_env.game.reader.phrases import REDEALS, REMOVED, RULES, STOCK, UNSEEN, WASTE, Meaning
from pyramid_env.game.reader.reading import Reading
from pyramid_env.game.reader.remarks import Notices, meaning_of_block, require_known_labels, require_unmarked
from pyramid_env.game.reader.tables import TableReader
from pyramid_env.game.reader.words import CARD_BY_NAME
from pyramid_env.game.rules import Rules, given_rules
from pyramid_env.support.errors import InputError

MAX_INPUT = 256 * 2**20  # about 1.7 million deals
MAX_JSON = 16 * 2**20  # one JSON document is held in memory; JSON lines and plain text are not
_FENCE = re.compile(r"^(```\w*|\|( ?:?---+:? ?\|)+)\s*?$|^\ufeff", re.MULTILINE)  # Markdown's; and a joined file's BOM
_UNFINISHED = object()


def require_size(size: int) -> None:
    """Raises `InputError` if an input of this `size` is over the limit of 256 MiB."""
    if size > MAX_INPUT:
        raise InputError(f"the input is larger than the limit of {MAX_INPUT >> 20} MiB")


def deals_in(text: IO[str], reading: Reading | None) -> Iterator[dict[str, Any]]:
    """Yields the fields of each `Deal`."""
    reading = reading or Reading()
    notices, deal = Notices(reading.notify), None
    try:
        for block, defaults in blocks_of(_parts_in(text), notices, interactive=not text.seekable()):
            yield (deal := _deal_of(block, defaults, reading, notices))
    finally:
        if deal and notices.ignored:
            reading.notify(f"this text is ignored: {'; '.join(notices.ignored.values())}")
    if not deal:
        first = "".join(f": {line} is not understood" for line in list(notices.ignored.values())[:1])
        raise InputError(f"no deal found{first}. A deal is 52 cards, such as 'Qs 10h 3c ...'")


def _parts_in(text: IO[str], start: int = 1, may_span: bool = True) -> Iterator[Part]:
    """JSON, JSON lines, a table or plain text. A JSON value may span lines only if it comes before any card."""
    lines, table, in_json = _lines(text, start), TableReader(), False
    for number, line in lines:
        value = _parsed(line.rstrip().removesuffix(",")) if line.lstrip()[:1] in ("[", "{") else None
        if value is _UNFINISHED and may_span:
            if len(line := line + text.read(MAX_JSON)) > MAX_JSON:
                raise InputError(f"the JSON at line {number} is larger than the limit of {MAX_JSON >> 20} MiB")
            value = _parsed(line := _FENCE.sub("", line))
            if not isinstance(value, list | tuple):  # a Python list, say
                return (yield from _parts_in(io.StringIO(line), number, may_span=False))
        if isinstance(value, list | tuple) and (in_json or value != []):
            parts, in_json = JsonReader(number, line).entry(value), True
        elif (in_json and line.strip() in ("null", "true", "false", '""')) or re.match(r'\s*{\s*"', line):
            raise InputError(f"line {number} is not a valid JSON object or list")
        else:
            parts = iter(table.parts_of(number, line, (more for _, more in lines)))
        for part in parts:
            may_span &= part.places < 2
            yield part
    yield from table.pending_header


def _lines(text: IO[str], start: int) -> Iterator[tuple[int, str]]:
    total = 0
    for number, line in enumerate(iter(lambda: text.readline(MAX_JSON + 1), ""), start):
        require_size(total := total + len(line))
        yield number, _FENCE.sub("", line) if line[0] in "`|\ufeff" else line


def _parsed(text: str) -> Any:
    """None for text that is no JSON, and `_UNFINISHED` for text that only ends too soon."""
    try:
        return json.loads(text, object_pairs_hook=tuple)
    except (ValueError, RecursionError) as error:
        return _UNFINISHED if getattr(error, "pos", 0) >= len(text) else None


def _deal_of(block: Block, defaults: Meaning, reading: Reading, notices: Notices) -> dict[str, Any]:
    require_unmarked(block, notices)
    require_known_labels(block, notices)
    first, *more = (part for part in block if part.words or part.pile or part.meaning.keys() & phrases.DIRECTIVES)
    has_directives = more or first.pile or first.meaning or defaults or reading.layout or reading.stock_order
    if not has_directives and len(first.words) == DECK and CARD_BY_NAME.keys() == set(first.words):
        return {"cards": tuple(map(CARD_BY_NAME.__getitem__, first.words))}  # a fast path for a printed deal
    line, piles = next(part.line for part in block if part.words), {part.pile for part in block}
    try:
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
        if progress.redeals_left is None and rules.redeals and not progress.opening_rows(cards):
            notices.add(line, "there is no 'Redeals left:', so the game is taken to be in its first pass")
        if overruled := [f"{name} = {value}" for name, value in named.items() if getattr(rules, name) != value]:
            notices.add(line, f"the text has {' and '.join(overruled)}, but is played as asked: {rules}")
    except InputError as error:
        entry = f" (entry {first.entry})" if first.entry and first.entry == block[-1].entry else ""
        where = "" if str(error).startswith("line ") else f"line {line}: "
        raise InputError(f"{where}{error}{entry}") from None
    suited = any(len(card.name) == 2 for pile in ordered for card in pile)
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
    if redeals_left is not None and unseen is None and not has_rule and progress.opening_rows(cards):
        return given_rules(named | {"redeals": redeals_left}), progress
    return given_rules(named), progress._replace(redeals_left=redeals_left, unseen=unseen)
