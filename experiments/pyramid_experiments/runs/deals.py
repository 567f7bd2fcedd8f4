"""The `deals` key of a config: a list of deals, a span of numbers as `{ start, stop }`, or a file."""

import os
from collections.abc import Iterable
from typing import Any

from pyramid_env import Deal
from pyramid_env.envs.deal_set import deal_set

DealsKey = tuple[int | str, ...] | dict[str, int] | str
_MOST_LISTED = 2**19  # characters: the stored config must stay under its own limit


def stored_deals(deals: Any) -> Any:
    """What a config keeps of anything that the env takes. A file is only named here: the env reads it."""
    if deals is None or isinstance(deals, str | os.PathLike):
        return deals and os.path.abspath(deals)
    if not isinstance(deals, Iterable) or (isinstance(deals, dict) and not _is_span(deals)):
        raise ValueError(
            "give a list of deals, a file, or a span such as { start = 1099511627776, stop = 1099511627876 }"
        )
    found = deal_set(env_deals(deals))
    if isinstance(found, range):
        return {"start": found.start, "stop": found.stop} | ({"step": found.step} if found.step != 1 else {})
    listed = tuple(map(_as_text_or_number, found))
    if sum(len(repr(deal)) + 6 for deal in listed) > _MOST_LISTED:
        raise ValueError("that is too long a list for a config: give a range or a file")
    return listed


def env_deals(deals: Any) -> Any:
    return range(deals["start"], deals["stop"], deals.get("step", 1)) if isinstance(deals, dict) else deals


def _is_span(table: dict) -> bool:
    return table.keys() - {"step"} == {"start", "stop"} and all(type(value) is int for value in table.values())


def _as_text_or_number(deal: Deal) -> int | str:
    return str(deal) if deal.number is None else deal.number
