"""A config's `deals` and `validation_deals`: a list of deals, a span of numbers as `{ start, stop }`, or a file."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from pyramid_env.envs.deal_set import MAX_LISTED, deal_set, plain_deals
from pyramid_env.game.reader import Reading
from pyramid_env.game.rules import FIELDS

DealsKey = tuple[int | str, ...] | dict[str, int] | str
_MAX_LIST_CHARACTERS = 2**19  # characters: the stored config must stay under its own limit


def stored_deals(deals: Any) -> Any:
    """What a config keeps of anything that the env takes. A file is only named here: the env reads it."""
    if deals is None or isinstance(deals, str | os.PathLike):
        return deals and os.path.abspath(deals)
    if not isinstance(deals, Iterable) or (isinstance(deals, dict) and "start" not in deals):
        example = "{ start = 1099511627776, stop = 1099511627876 }"
        raise ValueError(f"give a list of deals, a file, or a span such as {example}")
    as_typed = isinstance(deals, list | tuple) and deals and all(isinstance(deal, str) for deal in deals)
    plain = deals if as_typed else plain_deals(deal_set(deals))  # what a text means can depend on the run's rules
    if sum(len(repr(deal)) + 6 for deal in plain) > _MAX_LIST_CHARACTERS:
        raise ValueError("that is too long a list for a config: give a range or a file")
    return plain


def rules_of_deals(given: Mapping[str, Any]) -> dict[str, Any]:
    """The fields of the rules that hold for a config's `deals`, if those name any."""
    deals = given.get("deals")
    if not isinstance(deals, str | os.PathLike | list | tuple) or not deals:
        return {}
    reading = Reading(notify=lambda notice: None, rules={name: given.get(name) for name in FIELDS})  # the env notifies
    listed: Any = deal_set(deals, reading)
    return reading.one_setting(listed).fields if any(deal.rules for deal in listed) else {}


def stored_validation_deals(deals: Any) -> Any:
    """A count, or else what `stored_deals` takes. Every validation plays them all, so a span has a limit too."""
    deals = int(deals) if isinstance(deals, str) and deals.isdecimal() else deals
    if isinstance(deals, int | float | np.integer):
        if 1 <= deals <= MAX_LISTED and deals % 1 == 0:
            return int(deals)
    elif (stored := stored_deals(deals)) and not (isinstance(stored, dict) and deal_set(stored)[MAX_LISTED:]):
        return stored
    raise ValueError(f"give a whole number of deals from 1 to {MAX_LISTED:,}, or a list, a span or a file of them")
