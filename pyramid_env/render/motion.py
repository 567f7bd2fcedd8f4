"""Where each card belongs, and its flight there. Any change of position animates alike: a move, an undo, a deal."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pygame import Vector2

from pyramid_env.game import DRAW, Game, card_name
from pyramid_env.game.board import PYRAMID_SIZE
from pyramid_env.game.cards import DECK
from pyramid_env.render.layout import REMOVED, STOCK, WASTE

FLIGHT_SECONDS = 0.26
SHAKE_SECONDS = 0.35
DEAL_STAGGER = 0.018  # between one dealt card and the next
_CARDS = {card_name(card): card for card in range(DECK)}


class Spot(NamedTuple):
    """Spots sort in painting order."""

    slot: int
    depth: int  # in a pile, from the bottom
    face_up: bool


def _cards_of(moves: str) -> list[int]:
    """Names take one compiled call, where `Game.removed` takes ten a move. Each lets a thinking agent cut in."""
    return [_CARDS[name] for name in moves.split() if name in _CARDS]


def spots_of(game: Game, hidden: Collection[int] = (), removed: Sequence[int] = ()) -> dict[int, Spot]:
    """Every card's spot. `hidden` cards lie face down. `removed` are the last to go, if the game has no history."""
    spots = {card: Spot(place, 0, True) for place, card in enumerate(game.pyramid) if card is not None}
    spots |= {card: Spot(WASTE, depth, card not in hidden) for depth, card in enumerate(game.waste)}
    # The unseen cards are all backs, so their order shows nowhere.
    unseen = iter(game.unseen)
    stock = [(next(unseen), False) if card is None else (card, game.rules.face_up) for card in game.stock]
    for depth, (card, face_up) in enumerate(reversed(stock)):
        spots[card] = Spot(STOCK, depth, face_up and card not in hidden)
    played = list(removed) or _cards_of(" ".join(game.moves))
    gone = [card for card in range(DECK) if card not in spots and card not in played]  # before a game in progress began
    return spots | {card: Spot(REMOVED, depth, card not in hidden) for depth, card in enumerate(gone + played)}


def action_slots(game: Game, action: int) -> tuple[int, ...]:
    """The slots that a legal action takes cards from. A draw or a redeal has the stock."""
    if action == DRAW:
        return (STOCK,)
    pyramid, piles = game.pyramid, {"waste": WASTE, "stock": STOCK}
    taken = zip(game.action_cards(action), game.action_piles(action), strict=True)
    return tuple(piles[pile] if pile in piles else pyramid.index(card) for card, pile in taken)


@dataclass(frozen=True)
class Flight:
    origin: Vector2
    face_up: bool  # at take-off
    start: float
    seconds: float

    def progress(self, now: float) -> float:
        """From 0 to 1, easing in and out."""
        time = min(max((now - self.start) / self.seconds, 0.0), 1.0)
        return time * time * (3 - 2 * time)

    def landed(self, now: float) -> bool:
        return now >= self.start + self.seconds


def dealing(spots: dict[int, Spot], stock: Vector2, now: float) -> dict[int, Flight]:
    """The flights that lay out the pyramid."""
    return {
        card: Flight(stock, False, now + spot.slot * DEAL_STAGGER, FLIGHT_SECONDS)
        for card, spot in spots.items()
        if spot.slot < PYRAMID_SIZE
    }


def shake_offset(elapsed: float) -> float:
    """Sideways, in card widths."""
    part = elapsed / SHAKE_SECONDS
    return 0.09 * (1 - part) * math.sin(6 * math.pi * part) if 0 <= part < 1 else 0.0
