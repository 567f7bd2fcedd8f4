"""A whole frame without controls: the table, the status bar and one board."""

from collections.abc import Sequence
from typing import NamedTuple

from pygame import Rect

from pyramid_env.game import Game
from pyramid_env.game.scoring import SCORINGS
from pyramid_env.render import gfx
from pyramid_env.render.board import Board
from pyramid_env.render.display_list import DrawTarget
from pyramid_env.render.layout import status_bar, unit_of
from pyramid_env.render.text import deal_text, ending_text, spelled, status_numbers
from pyramid_env.render.themes import FELT, background
from pyramid_env.support.errors import require_choice


def darken(surface: DrawTarget, rect: Rect, alpha: int = 165) -> None:
    surface.blit(gfx.rounded_rect(rect.size, 0, f"#080b0e{alpha:02x}"), rect)


class Status(NamedTuple):
    title: str
    note: str = ""
    numbers: Sequence[tuple[str, str]] = ()  # with their labels


def paint_status(surface: DrawTarget, status: Status, start: int = 0) -> None:
    """The bar at the top: from `start` on the title and the note, and on the right the numbers."""
    unit, bar, (title, note, numbers) = unit_of(surface.size), status_bar(surface.size), status
    darken(surface, bar)
    size, right = 14 * unit, bar.right - 12 * unit
    for label, value in reversed(numbers):
        left = right - max(gfx.text_width(value, size, gfx.BOLD), 22 * unit)
        gfx.blit_at(surface, gfx.text_image(value, size, gfx.WHITE, gfx.BOLD), midleft=(left, bar.centery))
        caption = gfx.text_image(label, 12 * unit, gfx.MUTED)
        right = gfx.blit_at(surface, caption, midright=(left - 5 * unit, bar.centery + 1)).left - 16 * unit
    left, size = start + 12 * unit, 13 * unit
    stacked = note and left + gfx.text_width(title, size, gfx.BOLD) + 12 * unit + gfx.text_width(note, size) > right
    size, apart = (10 * unit, 7 * unit) if stacked else (size, 0)
    for text, colour, font, down in ((title, gfx.GOLD, gfx.BOLD, -apart), (note, gfx.WHITE, gfx.REGULAR, apart)):
        words = gfx.text_image(gfx.shorten(text, size, right - left, font), size, colour, font)
        end = gfx.blit_at(surface, words, midleft=(left, bar.centery + down)).right
        left = left if stacked else end + 12 * unit


class Scene:
    """What `rgb_array`, `human` and GIFs show. Call `show` before `paint`."""

    def __init__(self, scoring: str, caption: str = "") -> None:
        require_choice("scoring", scoring, SCORINGS)
        self.scoring, self.caption = scoring, caption
        self.board = Board()

    def show(self, game: Game, now: float = 0, seconds: float = 0, clock: float | None = None) -> None:
        """Take this position; the cards that moved fly for `seconds`."""
        self._game, self._clock = game, clock
        self._note = f"Last move: {spelled(game, game.moves[-1])}" if game.actions else str(game.rules)
        self.board.show(game, now, seconds)

    def paint(self, surface: DrawTarget, now: float = 0) -> None:
        surface.blit(background(FELT, surface.size), (0, 0))
        bar = status_bar(surface.size)
        title = self.caption or deal_text(self._game)
        paint_status(surface, Status(title, self._note, status_numbers(self._game, self.scoring, self._clock)))
        self.board.place(Rect(0, bar.bottom, bar.w, surface.size[1] - bar.h))
        self.board.paint(surface, now)
        if self._game.over and not self.board.moving(now):
            area = self.board.layout.area
            colours = (gfx.DARK, gfx.GOLD) if self._game.won else (gfx.WHITE, "#14191dee")
            banner = gfx.pill(ending_text(self._game), min(area.w / 26, area.h / 18), *colours)
            gfx.blit_at(surface, banner, center=area.center)
