"""A board on which clicks, drags and keys on the cards become moves."""

from collections.abc import Callable
from dataclasses import replace

import pygame
from pygame import Event, Rect, Vector2
from pygame.typing import Point

from pyramid_env.game import DRAW, Game
from pyramid_env.game.board import PYRAMID_SIZE
from pyramid_env.play.window.screens.base import Component
from pyramid_env.play.window.ui.context import WindowContext
from pyramid_env.play.window.ui.keyboard import ARROWS, ENTER
from pyramid_env.play.window.ui.widgets import Button, Placed
from pyramid_env.render.board import Board, Marks
from pyramid_env.render.display_list import DrawTarget
from pyramid_env.render.layout import REMOVED, STOCK, WASTE
from pyramid_env.render.motion import action_slots

DRAG_START = 0.07  # card widths that the pointer moves before a press becomes a drag
SLOPPY_CLICK = 0.25  # a drag that ends this near its start was meant as a click
CARD_CONTROLS = (
    ("Click", "Lift a card, then click its partner: they add up to 13"),
    ("Drag", "Drop a card on its partner"),
    ("Values", "A is 1, J is 11, Q is 12; a King is removed alone"),
    ("Arrows, Enter", "Move between the playable cards, and pick one"),
    ("D", "Draw, or redeal"),
)
_PILE_NAMES = {STOCK: "Stock", WASTE: "Waste", REMOVED: "Removed"}


class Table(Component):
    """It asks for moves through `play`. Its owner sets the `marks`, and calls `follow` after each `board.show`."""

    def __init__(self, context: WindowContext, play: Callable[[int], None]) -> None:
        self._context, self.board, self._play = context, Board(spread=True), play
        self.marks = Marks()
        self._game: Game | None = None
        self.stops: list[int] = []  # what is in play, in the order that the arrow keys walk it
        self.lifted: int | None = None
        self.focus: int | None = None
        self.dragged_to: Vector2 | None = None
        self._press: tuple[int, Vector2] | None = None
        self._lifted_before: int | None = None  # the drag began

    @property
    def moving(self) -> bool:
        return self.board.moving(self._context.now) or self.dragged_to is not None

    def follow(self, game: Game | None, live: bool = True) -> None:
        """With no game, the cards are still being laid out. Unless it is `live`, no move can be made."""
        self._game, self._can_draw, self.stops = game, False, []
        self.escape()
        if game is None or game.over or not live:
            self.focus = None
            return
        self._moves = {frozenset(action_slots(game, action)): action for action in game.legal_actions if action != DRAW}
        self._can_draw = DRAW in game.legal_actions
        self._stock_in_play = game.rules.face_up and bool(game.stock)
        in_play = set(game.free_places).union(*self._moves) - {STOCK, WASTE}  # under `overlap`, some are covered
        pyramid = sorted(in_play, key=self._across)
        piles = [STOCK, WASTE] if game.waste else [STOCK]
        self.stops = [*piles, *pyramid]
        if self.focus is not None and self.focus not in self.stops:
            self.focus = self._nearest(pyramid if pyramid and self.focus < PYRAMID_SIZE else self.stops)

    def escape(self) -> bool:
        """Put the lifted card back."""
        held = self.lifted is not None
        self.lifted = self.dragged_to = self._press = None
        return held

    def handle(self, event: Event) -> bool:
        if not self.stops:
            return False
        if event.type == pygame.MOUSEBUTTONDOWN:
            self._press_at(event.pos)
        elif event.type == pygame.MOUSEMOTION:
            self._drag_to(event.pos)
        elif event.type == pygame.MOUSEBUTTONUP:
            self._drag_to(event.pos)
            self._let_go()
        elif event.type == pygame.KEYDOWN and self._press is None:
            if event.key in ARROWS:
                self._walk(*ARROWS[event.key])
            elif event.key in ENTER and self.focus is not None:
                self._take(self.focus)
            elif event.key in ENTER:
                self.focus = STOCK
        return True

    def arrange(self, area: Rect) -> None:
        self.board.place(area)

    def board_buttons(self) -> Placed:
        label = "Redeal" if self.board.can_redeal else "Draw"
        draw = Button(label, self._draw, "d", enabled=self._can_draw, colour=self.marks.draw)
        return [(draw, self.board.layout.draw)] if self._game else []

    def paint(self, surface: DrawTarget) -> None:
        labels = _PILE_NAMES if self._context.piles_labelled or not self._game else self.marks.labels
        marks = replace(self.marks, lifted=self.lifted, dragged_to=self.dragged_to, focus=self.focus, labels=labels)
        self.board.paint(surface, self._context.now, self._context.theme, marks)

    def _draw(self) -> None:
        if self._can_draw:
            self._play(DRAW)
        else:
            self._refuse(STOCK)

    def _take(self, slot: int) -> None:
        """A click on a slot that is in play."""
        pair = frozenset({slot} if self.lifted is None else {slot, self.lifted})
        action = self._moves.get(pair, self._moves.get(frozenset({slot})))
        if action is not None:
            self._play(action)
        elif slot == STOCK:
            self._draw()
        elif self.lifted is None:
            self.lifted = slot
            self._context.sound("lift")
        else:
            self.escape()
            if len(pair) == 2:
                self._refuse(*pair)

    def _refuse(self, *slots: int) -> None:
        for slot in slots:
            self.board.shake(slot, self._context.now)
        self._context.sound("refuse")

    def _press_at(self, point: Point) -> None:
        slot, self.focus = self.board.slot_at(point), None
        if slot in self.stops:
            self._press = (slot, Vector2(point))
        elif slot in self.board.tops:
            self._refuse(slot)
        else:
            self.escape()

    def _drag_to(self, point: Point) -> None:
        if self._press is None or (self._press[0] == STOCK and not self._stock_in_play):
            return
        slot, start = self._press
        shift, rect = Vector2(point) - start, self.board.layout.slots[slot]
        if self.dragged_to is None and shift.length() > DRAG_START * rect.w:
            self._lifted_before, self.lifted = self.lifted, slot
        elif self.dragged_to is None:
            return
        self.dragged_to = shift + rect.topleft

    def _let_go(self) -> None:
        if self._press is None:
            return
        slot, corner, rects = self._press[0], self.dragged_to, self.board.layout.slots
        self._press = self.dragged_to = None
        if corner is None or corner.distance_to(rects[slot].topleft) < SLOPPY_CLICK * rects[slot].w:
            self.lifted = self.lifted if corner is None else self._lifted_before
            self._take(slot)
            return
        self.escape()
        self.board.release(slot, corner, self._context.now)
        card = Rect(corner, rects[slot].size)
        under = [other for other in self.stops if other != slot and card.colliderect(rects[other])]
        under.sort(key=lambda other: corner.distance_to(rects[other].topleft))
        pairs = [frozenset({slot, other}) for other in (*under, slot)]  # the last is a King alone
        action = next((self._moves[pair] for pair in pairs if pair in self._moves), None)
        target = self.board.slot_at(card.center)
        if action is not None:
            self._play(action)
        elif (slot, target) == (STOCK, WASTE):
            self._play(DRAW)
        elif target != slot and target in self.board.tops:
            self._refuse(slot, target)

    def _walk(self, right: int, down: int) -> None:
        """Left and Right go round all that is in play. Up goes to the piles, and Down to the pyramid."""
        pyramid = [slot for slot in self.stops if slot < PYRAMID_SIZE] or self.stops
        if down < 0:
            self.focus = WASTE if self.focus != WASTE and WASTE in self.stops else STOCK
        elif self.focus is None:
            self.focus = pyramid[-1 if right < 0 else 0]
        elif down > 0:
            self.focus = self._nearest(pyramid)
        else:
            self.focus = self.stops[(self.stops.index(self.focus) + right) % len(self.stops)]

    def _across(self, slot: int) -> int:
        return self.board.layout.slots[slot].x

    def _nearest(self, slots: list[int]) -> int | None:
        here = self._across(STOCK if self.focus is None else self.focus)
        return min(slots, key=lambda slot: abs(self._across(slot) - here), default=None)
