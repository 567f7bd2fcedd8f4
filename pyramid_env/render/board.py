"""Painting one board: the pyramid, the piles, and the cards on their way between them."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

import pygame
from pygame import Rect, Surface, Vector2
from pygame.typing import Point

from pyramid_env.game import DRAW, Game, rank_of, suit_of
from pyramid_env.game.board import PYRAMID_SIZE, ROW, ROWS
from pyramid_env.game.cards import DECK
from pyramid_env.render import cards, gfx, motion
from pyramid_env.render.display_list import DrawTarget
from pyramid_env.render.layout import REMOVED, STOCK, WASTE, BoardLayout
from pyramid_env.render.motion import FLIGHT_SECONDS, SHAKE_SECONDS, Flight, Spot
from pyramid_env.render.text import pass_text, percent, suitless_cards
from pyramid_env.render.themes import FELT, Theme

CARDS_PER_LAYER = 8  # a pile looks one edge thicker for this many cards
_CHANCE_COLOURS = ("#ff9d94", "#ffb884", "#f5d36e", "#c3dd7c", "#8fdcaa")


@dataclass(frozen=True)
class Marks:
    """What is shown on top of the position, by slot."""

    lifted: int | None = None
    dragged_to: Point | None = None  # the lifted card's top left corner
    focus: int | None = None
    glows: Mapping[int, str] = field(default_factory=dict)  # colours
    labels: Mapping[int, str] = field(default_factory=dict)
    chances: Mapping[int, float] = field(default_factory=dict)  # of being removed
    hardest: int | None = None
    draw: str = ""  # the colour of the Draw button

    @classmethod
    def lit(cls, game: Game, colours: Mapping[int, str]) -> "Marks":
        """The cards of these actions. Where they share one, the later colour shows."""
        glows = {slot: colour for action, colour in colours.items() for slot in motion.action_slots(game, action)}
        return cls(glows=glows, draw=colours.get(DRAW, ""))


@lru_cache(maxsize=2)
def _chance_badges(size: float) -> dict[str, Surface]:
    """By their words, from red to green. All are drawn at once, so that no later frame has to."""
    chances = (0.001, 0.999, *(hundredths / 100 for hundredths in range(101)))
    return {
        percent(each): gfx.pill(percent(each), size, gfx.DARK, _CHANCE_COLOURS[round(4 * each)]) for each in chances
    }


def _covering(slot: int) -> set[int]:
    return {slot + int(ROW[slot]) + side for side in (1, 2)} if slot < PYRAMID_SIZE - ROWS else set()


class Board:
    """A position as it lies on the table. Times are seconds on any clock."""

    def __init__(self, spread: bool = False) -> None:
        self.layout, self._spread = BoardLayout.of(Rect(0, 0, 800, 500), spread), spread
        self.spots: dict[int, Spot] = {}
        self.tops: dict[int, int] = {}  # the top card of each slot that has one
        self._flights: dict[int, Flight] = {}
        self._shakes: dict[int, float] = {}
        self._counter = ""
        self.can_redeal = False
        self._suitless: Collection[int] = ()

    def place(self, area: Rect) -> None:
        if area != self.layout.area:
            self.layout = BoardLayout.of(area, self._spread)
            self._flights.clear()

    def show(
        self,
        game: Game,
        now: float = 0,
        seconds: float = 0,
        hidden: Collection[int] = (),
        removed: Sequence[int] = (),
        suitless: Collection[int] | None = None,
    ) -> None:
        """Take this position; the cards that moved fly for `seconds`. `hidden` and `removed` are as for `spots_of`."""
        spots = motion.spots_of(game, hidden, removed)
        self._flights = {card: flight for card, flight in self._flights.items() if seconds and not flight.landed(now)}
        for card, old in self.spots.items() if seconds else ():
            if old.slot != spots[card].slot:
                face_up = old.face_up and card not in hidden
                self._flights[card] = Flight(self._position(card, now), face_up, now, seconds)
        self.lay(spots, suitless_cards(game.deal) if suitless is None else suitless)
        self._counter = pass_text(game)
        self.can_redeal = not game.stock and DRAW in game.legal_actions

    def lay(self, spots: dict[int, Spot], suitless: Collection[int]) -> None:
        """Put down cards, which need not be a game yet."""
        self.spots, self._suitless = dict(sorted(spots.items(), key=lambda item: item[1])), suitless
        self.tops = {spot.slot: card for card, spot in self.spots.items()}
        self._counter, self.can_redeal = "", False

    def deal(self, game: Game, now: float, hidden: Collection[int] = ()) -> None:
        """Take this position, laying its pyramid out from the stock."""
        self.show(game, hidden=hidden)
        self._flights = motion.dealing(self.spots, Vector2(self.layout.slots[STOCK].topleft), now)

    def release(self, slot: int, corner: Point, now: float) -> None:
        """Let go of a dragged card: it flies from there to wherever it belongs."""
        card = self.tops[slot]
        self._flights[card] = Flight(Vector2(corner), self.spots[card].face_up, now, FLIGHT_SECONDS * 0.6)

    def shake(self, slot: int, now: float) -> None:
        self._shakes[slot] = now

    def shaking(self, now: float) -> set[int]:
        return {slot for slot, start in self._shakes.items() if now < start + SHAKE_SECONDS}

    def moving(self, now: float) -> bool:
        return bool(self.shaking(now)) or not all(flight.landed(now) for flight in self._flights.values())

    def slot_at(self, point: Point) -> int | None:
        """The pile or the topmost pyramid card under a point."""
        slots = (slot for slot in range(STOCK, -1, -1) if slot in self.tops or slot >= PYRAMID_SIZE)
        return next((slot for slot in slots if self.layout.slots[slot].collidepoint(point)), None)

    def paint(self, surface: DrawTarget, now: float = 0, theme: Theme = FELT, marks: Marks | None = None) -> None:
        marks = marks or Marks()
        cards.prepare(self.layout.card, theme, len(self._suitless) < DECK)
        held = self.tops.get(marks.lifted) if marks.lifted is not None else None
        flying = [card for card in self.spots if card in self._flights and not self._flights[card].landed(now)]
        resting: dict[int, list[int]] = {}
        for card, spot in self.spots.items():
            if card not in flying and card != held:
                resting.setdefault(spot.slot, []).append(card)
        for slot in (STOCK, WASTE, REMOVED):
            self._paint_pile(surface, slot, len(resting.get(slot, ())), now, theme)
        marks = replace(marks, glows={}, labels={}) if flying else marks  # they are for cards that have landed
        still = resting.keys() - self.shaking(now)
        for slot, pile in resting.items():
            over, face_up = _covering(slot), self.spots[pile[-1]].face_up
            picture = self._picture(pile[-1], face_up, theme, not over.isdisjoint(self.tops))
            gfx.blit_at(surface, cards.with_shadow(picture, False), center=self._rect(slot, now).center)
            if over and face_up and still >= {slot, *over}:  # slivers of pips between those would be smudges
                rect, top = self.layout.slots[slot], self.layout.slots[min(over)].y
                surface.fill("#b9b7b0", (rect.x + rect.w // 3, top, rect.w // 3, rect.bottom - top - 1))
        for slot, colour in marks.glows.items():
            self._paint_ring(surface, self._rect(slot, now), colour)
        self._paint_counts(surface, marks)
        self._paint_chances(surface, marks)
        for card in flying:
            if card != held:
                self._paint_flight(surface, card, now, theme)
        if held is not None:
            self._paint_held(surface, held, now, theme, marks)
        self._paint_labels(surface, now, marks)

    def _rect(self, slot: int, now: float) -> Rect:
        shift = motion.shake_offset(now - self._shakes[slot]) if slot in self._shakes else 0
        return self.layout.slots[slot].move(round(shift * self.layout.card[0]), 0)

    def _position(self, card: int, now: float) -> Vector2:
        home = Vector2(self._rect(self.spots[card].slot, now).topleft)
        flight = self._flights.get(card)
        return flight.origin.lerp(home, flight.progress(now)) if flight else home

    def _picture(self, card: int, face_up: bool, theme: Theme, covered: bool = False) -> Surface:
        size, suit = self.layout.card, None if card in self._suitless else suit_of(card)
        return cards.face(rank_of(card), suit, size, theme, covered) if face_up else cards.back(size, theme)

    def _paint_pile(self, surface: DrawTarget, slot: int, count: int, now: float, theme: Theme) -> None:
        """What lies under a pile's top card: the edges of the others, or the mark on the table."""
        rect, radius = self._rect(slot, now), cards.corner_radius(self.layout.card)
        for layer in range(min(math.ceil((count - 1) / CARDS_PER_LAYER), 3), 0, -1):
            shift = layer * max(rect.w // 60, 2)
            surface.blit(gfx.rounded_rect(rect.size, radius, "#e4e0d5", "#5d5a54"), rect.move(shift // 2, shift))
        if count:
            return
        edge = "#ffffff" if theme.plain else "#ffffff55"
        surface.blit(gfx.rounded_rect(rect.size, radius, "#00000030", edge, max(rect.w // 50, 1)), rect)
        if slot == STOCK and self.can_redeal:
            gfx.blit_at(surface, gfx.icon("retry", rect.w * 3 // 5), center=rect.center)
        elif slot == REMOVED:
            gfx.blit_at(surface, gfx.icon("pyramid", rect.w // 2, edge), center=rect.center)

    def _paint_flight(self, surface: DrawTarget, card: int, now: float, theme: Theme) -> None:
        flight, face_up = self._flights[card], self.spots[card].face_up
        progress, rect = flight.progress(now), Rect(self._position(card, now), self.layout.card)
        picture = self._picture(card, face_up if progress >= 0.5 else flight.face_up, theme)
        if progress == 0:
            surface.blit(picture, rect)
        elif flight.face_up == face_up:
            gfx.blit_at(surface, cards.with_shadow(picture, False), center=rect.center)
        else:
            turned = (max(round(rect.w * abs(1 - 2 * progress)), 1), rect.h)
            gfx.blit_at(surface, pygame.transform.smoothscale(picture, turned), center=rect.center)

    def _paint_held(self, surface: DrawTarget, card: int, now: float, theme: Theme, marks: Marks) -> None:
        rect = self._marked_rect(self.spots[card].slot, now, marks)
        picture = self._picture(card, self.spots[card].face_up, theme)
        gfx.blit_at(surface, cards.with_shadow(picture, True), center=rect.center)
        self._paint_ring(surface, rect, gfx.GOLD)

    def _marked_rect(self, slot: int, now: float, marks: Marks) -> Rect:
        rect = self._rect(slot, now)
        if slot != marks.lifted:
            return rect
        return rect.move(0, -rect.w // 9) if marks.dragged_to is None else Rect(marks.dragged_to, rect.size)

    def _paint_ring(self, surface: DrawTarget, rect: Rect, colour: str) -> None:
        line = max(rect.w // 24, 3)
        ring = rect.inflate(2 * line - 2, 2 * line - 2)
        surface.blit(gfx.rounded_rect(ring.size, cards.corner_radius(ring.size), colour + "22", colour, line), ring)

    def _paint_counts(self, surface: DrawTarget, marks: Marks) -> None:
        width, counter = self.layout.card[0], self.layout.counter
        small = max(width * 0.14, 9)
        gfx.blit_at(surface, gfx.text_image(self._counter, small, gfx.WHITE, gfx.BOLD), center=counter.center)
        for slot in (STOCK, WASTE, REMOVED):
            if slot in self.tops and slot != marks.lifted:
                rect, count = self.layout.slots[slot], str(self.spots[self.tops[slot]].depth + 1)
                badge = gfx.pill(count, max(width * 0.115, 8), fill="#14191de0")
                gfx.blit_at(surface, badge, bottomleft=(rect.x - width // 20, rect.bottom + width // 20))

    def _paint_chances(self, surface: DrawTarget, marks: Marks) -> None:
        """On the part of each card that stays in sight."""
        size = max(self.layout.card[0] * 0.135, 9)
        in_sight = self.layout.slots[1].y - self.layout.slots[0].y
        for slot, chance in marks.chances.items():
            rect, words = self.layout.slots[slot], percent(chance)
            badge = _chance_badges(size)[words]
            if slot == marks.hardest:
                badge = gfx.pill(words, 1.25 * size, fill="#c4161c")
            gfx.blit_at(surface, badge, bottomright=(rect.right - rect.w // 24, rect.y + in_sight - 1))

    def _paint_labels(self, surface: DrawTarget, now: float, marks: Marks) -> None:
        width = self.layout.card[0]
        for slot, label in marks.labels.items():
            rect, glow = self.layout.slots[slot], marks.glows.get(slot)
            badge = gfx.pill(label, max(width * 0.17, 10), gfx.DARK if glow else gfx.WHITE, glow or "#33404a")
            gfx.blit_at(surface, badge, center=(rect.centerx, rect.y + rect.h * 0.72))
        if marks.focus is not None:
            rect = self._marked_rect(marks.focus, now, marks)
            margin = width // (5 if marks.focus in (*marks.glows, marks.lifted) else 9)  # to leave their ring in sight
            ring = rect.inflate(margin, margin)
            for colour, line in ((gfx.DARK, max(width // 16, 4)), (gfx.BLUE, max(width // 26, 2))):
                surface.blit(gfx.rounded_rect(ring.size, width * 0.11, None, colour, line), ring)
