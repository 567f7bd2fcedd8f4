"""The one reader of deals that people type or save. docs/deals.md lists the forms that it takes."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pyramid_env.errors import InputError
from pyramid_env.files import as_text
from pyramid_env.game.deals import Deal, parse_deal, parse_deals
from pyramid_env.game.parsing import cards_in, require_size

__all__ = ["parse_deal", "parse_deals", "read_deals"]


def read_deals(path: str | Path) -> Iterator[Deal]:
    """The deals of a file, or of standard input for "-", one by one. A wrong one raises `InputError` when reached."""
    try:
        if str(path) == "-":
            yield from _read(sys.stdin.buffer)
            return
        require_size(Path(path).stat().st_size)
        with open(path, "rb") as file:
            yield from _read(file)
    except (OSError, InputError) as error:
        name = "standard input" if str(path) == "-" else path
        raise InputError(f"{name}: {getattr(error, 'strerror', None) or error}") from None


def _read(file: Any) -> Iterator[Deal]:
    with as_text(file) as text:
        yield from map(Deal, cards_in(text))
