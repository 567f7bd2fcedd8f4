"""Waiting that Ctrl-C can stop. Windows notices it only between two waits, so each is short."""

from collections.abc import Collection
from concurrent.futures import Future, wait

WAIT_SECONDS = 0.2


def wait_for(futures: Collection[Future], seconds: float | None = None) -> None:
    """Until all are done; or else for a moment, if `seconds` are given."""
    while wait(futures, WAIT_SECONDS if seconds is None else seconds).not_done and seconds is None:
        pass
