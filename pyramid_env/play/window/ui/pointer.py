"""The mouse or a finger, over buttons."""

import pygame
from pygame import Event, Rect
from pygame.typing import Point

from pyramid_env.play.window.ui.widgets import Placed


class Pointer:
    def __init__(self) -> None:
        self.at: Point | None = None
        self._pressed: Rect | None = None

    def hover(self, buttons: Placed) -> Rect | None:
        return next((rect for _, rect in buttons if self.at and rect.collidepoint(self.at)), None)

    def click(self, event: Event, buttons: Placed) -> bool:
        """A button acts when it is pressed and let go. Returns whether the event was a button's."""
        self.at = event.pos
        hit, pressed = self.hover(buttons), self._pressed
        if getattr(event, "touch", False):
            self.at = None  # a finger does not hover
        if event.type == pygame.MOUSEBUTTONDOWN:
            self._pressed = hit
            return hit is not None
        self._pressed = None
        button = next((button for button, rect in buttons if rect == hit == pressed), None)
        if button and button.enabled:
            button.action()
        return pressed is not None
