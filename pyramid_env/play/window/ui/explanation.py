"""All that the sidebar says of one position, and what can be done in it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pyramid_env.play.analysis.narration import Verdict, VerdictKind
from pyramid_env.play.window.ui.widgets import Button
from pyramid_env.render import gfx

COLOURS: dict[VerdictKind, str] = {
    "winnable": gfx.GREEN,
    "mistake": gfx.RED,
    "bad luck": gfx.BLUE,
    "unclear": gfx.GOLD,
    "lost": gfx.MUTED,
    "undecided": gfx.MUTED,
}
PENDING, UNKNOWN = "…", "unknown"


class Choice(NamedTuple):
    """A legal move."""

    action: int
    name: str
    probability: float | None  # that the agent plays it
    outcome: str  # for the solver that sees every card: "wins", "loses", PENDING, UNKNOWN, or "" if it is not asked
    chance: str  # the exact one as a percentage, PENDING or UNKNOWN
    colour: str | None = None  # of one that is lit on the board
    is_next: bool = False


class Chance(NamedTuple):
    """Of winning."""

    value: float
    exact: bool


@dataclass(frozen=True)
class Explanation:
    verdict: Verdict
    by: str  # the agent whose advice this is, if there is one
    choices: Sequence[Choice]
    waste: Sequence[int | None]  # None is a card that is not known
    stock: Sequence[int | None]
    unseen: Sequence[int]  # the cards that those may be
    estimates: Sequence[Chance | None]  # by position
    moves: Sequence[str]
    kinds: Sequence[VerdictKind]  # by move
    at: int
    branch_at: int | None = None  # the moves from this index on are being explored, and were not played
    pointed: int | None = None  # the legal move that the player is looking at
    fair: bool = True  # whether the agent sees no hidden card
    suitless: frozenset[int] = frozenset()  # the cards whose suits are made up
    button: Button | None = None  # under the verdict
    play: Callable[[int], object] = lambda action: None
    point: Callable[[int | None], object] = lambda action: None
    seek: Callable[[int], object] | None = None  # to the position after this many moves
