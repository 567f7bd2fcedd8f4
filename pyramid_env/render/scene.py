"""A whole frame without controls: the table, the status bar and one board."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import pygame
from pygame import Rect, Surface

from pyramid_env.errors import require_choice
from pyramid_env.game import Game
from pyramid_env.game.scoring import SCORINGS
from pyramid_env.render import ink
from pyramid_env.render.board import Board
from pyramid_env.render.canvas import Canvas
from pyramid_env.render.layout import status_bar, unit_of
from pyramid_env.render.tables import FELT, table
from pyramid_env.render.text import deal_text, ending_text, figures, symbol_text


@lru_cache(maxsize=8)
def _veil(size: tuple[int, int], alpha: int) -> Surface:
    veil = Surface(size, pygame.SRCALPHA, 32)
    veil.fill((8, 11, 14, alpha))
    return veil


def darken(surface: Canvas, rect: Rect, alpha: int = 165) -> None:
    surface.blit(_veil(rect.size, alpha), rect)


class Status(NamedTuple):
    title: str
    note: str = ""
    numbers: Sequence[tuple[str, str]] = ()  # with their labels


def paint_status(surface: Canvas, status: Status, start: int = 0) -> None:
    """The bar at the top: from `start` on the title and the note, and on the right the numbers."""
    unit, bar, (title, note, numbers) = unit_of(surface.size), status_bar(surface.size), status
    darken(surface, bar)
    size, right = 14 * unit, bar.right - 12 * unit
    for label, value in reversed(numbers):
        left = right - max(ink.text_width(value, size, ink.BOLD), 22 * unit)
        ink.put(surface, ink.lettering(value, size, ink.WHITE, ink.BOLD), midleft=(left, bar.centery))
        caption = ink.lettering(label, 12 * unit, ink.MUTED)
        right = ink.put(surface, caption, midright=(left - 5 * unit, bar.centery + 1)).left - 16 * unit
    left = start + 12 * unit
    for text, colour, face in ((title, ink.GOLD, ink.BOLD), (note, ink.WHITE, ink.REGULAR)):
        words = ink.lettering(ink.shorten(text, 13 * unit, right - left, face), 13 * unit, colour, face)
        left = ink.put(surface, words, midleft=(left, bar.centery)).right + 12 * unit


def paint_ending(surface: Canvas, area: Rect, game: Game) -> None:
    """A banner across a finished game."""
    colours = (ink.DARK, ink.GOLD) if game.won else (ink.WHITE, "#14191dee")
    ink.put(surface, ink.pill(ending_text(game), min(area.w / 26, area.h / 18), *colours), center=area.center)


class Scene:
    """What `rgb_array`, `human` and GIFs show."""

    def __init__(self, scoring: str, caption: str = "") -> None:
        require_choice("scoring", scoring, SCORINGS)
        self.scoring, self.caption = scoring, caption
        self.board = Board(Rect(0, 0, 800, 600))
        self._game: Game | None = None
        self._clock: float | None = None
        self._note = ""

    def show(self, game: Game, now: float = 0, seconds: float = 0, clock: float | None = None) -> None:
        """Take this position; the cards that moved fly for `seconds`."""
        self._game, self._clock = game, clock
        self._note = f"Last move: {symbol_text(game.moves[-1])}" if game.actions else str(game.rules)
        self.board.show(game, now, seconds)

    def paint(self, surface: Canvas, now: float = 0) -> None:
        surface.blit(table(FELT, surface.size), (0, 0))
        if self._game is None:
            return
        bar = status_bar(surface.size)
        title = self.caption or deal_text(self._game)
        paint_status(surface, Status(title, self._note, figures(self._game, self.scoring, self._clock)))
        self.board.place(Rect(0, bar.bottom, bar.w, surface.size[1] - bar.h))
        self.board.paint(surface, now)
        if self._game.over and not self.board.moving(now):
            paint_ending(surface, self.board.layout.area, self._game)
