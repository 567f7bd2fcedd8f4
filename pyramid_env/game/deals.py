"""Deals, by number or card by card."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import TYPE_CHECKING, Self

import numpy as np

from pyramid_env.game.cards import DECK, card_name
from pyramid_env.game.progress import Progress, position_lines, rules_line
from pyramid_env.game.rules import Rules
from pyramid_env.game.shuffle import deal_cards
from pyramid_env.support.errors import InputError

if TYPE_CHECKING:  # the reader's package imports this module
    from pyramid_env.game.reader.reading import Reading

MAX_DEAL = 2**63 - 1
# Evaluation takes deals 1..N, so three uses never share a deal. Training numbers stay exact in any JSON reader.
EVALUATION_DEALS = range(1, 10**9 + 1)
VALIDATION_DEALS = range(10**9 + 1, 2 * 10**9 + 1)
"""The deal numbers for validation during training."""
TRAINING_DEALS = range(2**40, 2**53)
"""The deal numbers that an env draws from by default."""


@dataclass(frozen=True)
class Deal:
    """52 cards, or a game in progress. Whatever takes a deal starts there. `str(deal)` is one line that reads back.

    Args:
        cards: The pyramid (apex first, rows left to right), then the stock (top first). Anything but each of 0 to 51
            once raises `InputError`.
        number: The deal number, if it has one.
        progress: How far a game in progress has come. `Deal.of` fills it in from text.
        rules: Those that its text names, or that its game was played under. They hold unless others are given.
        suited: False if its text gave ranks alone. The suits of `cards` are then made up.
    """

    cards: tuple[int, ...]
    number: int | None = field(default=None, compare=False)
    progress: Progress | None = field(default=None, hash=False)
    rules: Rules | None = field(default=None, compare=False)
    suited: bool = field(default=True, compare=False)

    def __post_init__(self) -> None:
        if sorted(self.cards) != list(range(DECK)):
            raise InputError("a deal holds each of the cards 0 to 51 once")

    @classmethod
    def numbered(cls, number: int) -> Self:
        """Returns the deal with this number, the same everywhere. Raises `InputError` outside 0 to 2**63 - 1."""
        if not 0 <= number <= MAX_DEAL:
            raise InputError(f"a deal number lies between 0 and {MAX_DEAL}, not {number}")
        cards = np.empty(DECK, np.int8)
        deal_cards(cards, int(number))
        return cls(tuple(cards.tolist()), int(number))

    @classmethod
    def of(cls, deal: "DealLike", reading: "Reading | None" = None) -> "Deal":
        """Returns a `Deal` for a deal number, or for the text of exactly one deal or game, read as `reading` says.

        A `Deal` is returned as it is. Anything else raises `InputError`.
        """
        if isinstance(deal, Deal):
            return deal
        if isinstance(deal, int | np.integer) and not isinstance(deal, bool):
            return cls.numbered(int(deal))
        if isinstance(deal, str):
            return parse_deal(deal, reading)
        raise InputError(f"a deal is a number or text, not {type(deal).__name__}")

    @property
    def in_progress(self) -> bool:
        """Whether it is a game that has been partly played."""
        return self.progress is not None

    def under(self, rules: Rules) -> "Deal":
        """Returns it as it is played under `rules`: a game in progress, or a deal that has rules, gets those."""
        return replace(self, rules=rules) if (self.in_progress or self.rules) and self.rules != rules else self

    def __str__(self) -> str:
        if self.in_progress:
            cards = "Pyramid: " + " / ".join(position_lines(self.cards, self.progress))
        else:
            cards = " ".join(map(card_name, self.cards))
        return f"{rules_line(self.rules)} / {'' if self.in_progress else 'Deal: '}{cards}" if self.rules else cards


DealLike = Deal | int | str
"""A `Deal`, a deal number, or the text of a deal."""


def parse_deals(text: str, reading: "Reading | None" = None) -> Iterator[Deal]:
    """Returns an iterator over the deals in `text`. A wrong deal raises `InputError` when it is reached."""
    # Imported here, so that the reader is not among the sources that a kernel's cache is named after.
    from pyramid_env.game.reader.parse import deals_in, require_size

    require_size(len(text))
    return (Deal(**fields) for fields in deals_in(io.StringIO(text, None), reading))


def parse_deal(text: str, reading: "Reading | None" = None) -> Deal:
    """Returns the one deal that `text` gives by its cards or its number. Raises `InputError` for any other text."""
    if re.fullmatch(r"\s*-?[0-9]{1,25}\s*", text):
        return Deal.numbered(int(text))
    first, *more = islice(parse_deals(text, reading), 2)
    if more:
        raise InputError("the text holds more than one deal")
    return first
