"""The fixed set of deals that an env can be told to draw from."""

import os
import warnings
from collections.abc import Iterable, Sequence
from itertools import islice, product
from typing import Any

from pyramid_env.game.deals import EVALUATION_DEALS, MAX_DEAL, TRAINING_DEALS, VALIDATION_DEALS, Deal
from pyramid_env.game.reader.reading import DEFAULT_READING, Reading
from pyramid_env.game.small_boards import board_deal, rows_of
from pyramid_env.support.errors import InputError

MAX_LISTED = 1_000_000
_FIRST_DEALS = range(1, 10_001)  # deals that come without numbers are looked for among these
_SPAN_KEYS = {"start", "stop", "step"}

DealSet = range | tuple[Deal, ...]


def deal_set(deals: Any, reading: Reading = DEFAULT_READING) -> DealSet:
    """From a range of numbers, a file, anything that yields deals, or what `plain_deals` gives."""
    if isinstance(deals, str | os.PathLike):
        from pyramid_env.game.reader import read_deals  # here, so that a change to it recompiles no kernel

        deals = read_deals(os.fspath(deals), reading)
    if isinstance(deals, dict) and deals.keys() & _SPAN_KEYS:
        deals = _range_of(deals)
    if not isinstance(deals, Iterable):
        raise InputError(f"deals must be a list, a range or a file, such as TRAINING_DEALS[:100], not {deals!r}")
    found = deals if isinstance(deals, range) else tuple(Deal.of(one, reading) for one in islice(deals, MAX_LISTED + 1))
    if not found:
        raise InputError("deals is empty")
    if isinstance(found, range):
        if not (0 <= found[0] < MAX_DEAL and 0 <= found[-1] < MAX_DEAL):
            raise InputError(f"deals must be a range from 0 up to {MAX_DEAL}, not {found}")
    elif len(found) > MAX_LISTED:
        raise InputError(f"deals can list at most {MAX_LISTED:,} deals; a range can be longer")
    return found


def plain_deals(deals: DealSet) -> dict[str, int] | list[int | str]:
    """For JSON or TOML: a range as a span with `start` and `stop`, and other deals by number or as text."""
    if isinstance(deals, range):
        return {"start": deals.start, "stop": deals.stop} | ({"step": deals.step} if deals.step != 1 else {})
    return [str(deal) if deal.number is None or deal.in_progress else deal.number for deal in deals]


def _range_of(span: dict[str, Any]) -> range:
    whole = {"step": 1} | span
    if whole.keys() != _SPAN_KEYS or not all(type(value) is int for value in whole.values()) or whole["step"] == 0:
        raise InputError(f"a span of deals has whole numbers as start, stop and perhaps step, not {span}")
    return range(whole["start"], whole["stop"], whole["step"])


def warn_if_held_out(deals: DealSet) -> None:
    for use, held_out in (("evaluation", EVALUATION_DEALS), ("validation", VALIDATION_DEALS)):
        if overlap(deals, held_out):
            warnings.warn(
                f"`deals` holds {use} deals ({held_out[0]:,} to {held_out[-1]:,}). An agent that trains on them cannot "
                f"be measured on them. For training, pyramid_env.game.TRAINING_DEALS start at {TRAINING_DEALS[0]}",
                stacklevel=2,
            )


def overlap(deals: range | Sequence[Deal], held_out: range) -> bool:
    """Whether any of the deals is a held-out one, by its number or by its cards."""
    if isinstance(deals, range):
        rising = deals if deals.step > 0 else deals[::-1]
        rest = rising[len(range(rising.start, held_out.start, rising.step)) :]  # without those below the held-out
        return bool(rest) and rest[0] in held_out
    if any(deal.number is not None and deal.number in held_out for deal in deals):
        return True
    typed = {deal.cards: rows_of(deal) for deal in deals if deal.number is None}
    first_deals = (number for number in _FIRST_DEALS if number in held_out)
    return any(board_deal(number, rows).cards in typed for rows, number in product(set(typed.values()), first_deals))
