"""The sidebar's two lists: the legal moves with their figures, and the moves of the game."""

from collections.abc import Sequence
from functools import partial

import pygame
from pygame import Rect
from pygame.typing import Point

from pyramid_env.play.window.ui.explanation import COLOURS, PENDING, UNKNOWN, Choice, Explanation
from pyramid_env.play.window.ui.painter import DISABLED, SUNKEN, paint_line, paint_move
from pyramid_env.play.window.ui.widgets import Button, Placed
from pyramid_env.render import gfx
from pyramid_env.render.display_list import DrawTarget
from pyramid_env.render.text import percent

LEGAL_ROWS, ROW_HEIGHT, HEADER_HEIGHT = 4, 16, 24  # there is room for that many rows at the least
_NAME, _FIGURE = 66, 58  # the width of a legal move's name, and of a column of figures
_CELL = (76, 15)  # of a move of the game, at the least


class LegalMoves:
    """The rows share the rectangle, under their headings."""

    def __init__(self, rect: Rect, unit: float, info: Explanation) -> None:
        self._rect, self._unit, self._info = rect, unit, info
        top = rect.y + round(HEADER_HEIGHT * unit)
        first = Rect(rect.x, top, rect.w, (rect.bottom - top) // max(len(info.choices), LEGAL_ROWS))
        self._rows = [(choice, first.move(0, index * first.h)) for index, choice in enumerate(info.choices)]

    def action_at(self, point: Point) -> int | None:
        return next((choice.action for choice, row in self._rows if row.collidepoint(point)), None)

    def buttons(self) -> Placed:
        play = self._info.play
        return [(Button(each.name, partial(play, each.action), look="flat"), row) for each, row in self._rows]

    def paint(self, surface: DrawTarget) -> None:
        """A column that would say nothing is left out, and the bars have its room."""
        unit, info, area = self._unit, self._info, self._rect.copy()
        for heading, cells in (
            (("This deal's", "outcome"), {each.action: each.outcome for each in info.choices}),
            (("Its exact", "chance"), {each.action: each.chance.replace(PENDING, "") for each in info.choices}),
        ):
            if set(cells.values()) - {"", UNKNOWN}:
                self._paint_figures(surface, area, heading, cells)
                area.w -= round((_FIGURE if area.w == self._rect.w else _FIGURE - 10) * unit)
        widest = max((gfx.text_width(each.name, 11 * unit, gfx.BOLD) for each in info.choices), default=0)
        names = max(_NAME * unit, widest + 13 * unit)
        bars = Rect(area.x + names, area.y, area.w - names, area.h)
        if info.choices:
            self._paint_heading(surface, area, ("", "Legal moves"))
        if any(choice.probability is not None for choice in info.choices):
            self._paint_heading(surface, bars, (info.by.removeprefix("the "), "would play"))
        for choice, row in self._rows:
            self._paint_choice(surface, row, bars, choice)

    def _paint_heading(self, surface: DrawTarget, column: Rect, lines: Sequence[str], right: bool = False) -> None:
        for index, words in enumerate(lines):
            row = Rect(column.x, column.y + 11 * index * self._unit, column.w, 11 * self._unit)
            paint_line(surface, words, row, 9 * self._unit, gfx.MUTED, right=right)

    def _paint_figures(self, surface: DrawTarget, area: Rect, heading: Sequence[str], cells: dict[int, str]) -> None:
        """At the right of the area. `cells` are by action."""
        self._paint_heading(surface, area, heading, right=True)
        for choice, row in self._rows:
            words = cells[choice.action]
            colour = gfx.GREEN if words == "wins" else gfx.WHITE if words.endswith("%") else gfx.MUTED
            font = gfx.REGULAR if colour == gfx.MUTED else gfx.BOLD
            paint_line(surface, words, row.clip(area), 11 * self._unit, colour, font, right=True)

    def _paint_choice(self, surface: DrawTarget, row: Rect, bars: Rect, choice: Choice) -> None:
        unit, colour = self._unit, gfx.HINT if choice.action == self._info.pointed else choice.colour or gfx.WHITE
        paint_line(surface, "▸" if choice.is_next else "", row, 11 * unit, colour)
        paint_line(surface, choice.name, row.move(9 * unit, 0), 11 * unit, colour, gfx.BOLD)
        if choice.probability is not None:
            bar = row.clip(bars).inflate(0, -2)
            dimmed = pygame.Color(choice.colour or gfx.MUTED).lerp(SUNKEN, 0.6).hex
            surface.fill(SUNKEN, bar)
            surface.fill(dimmed, (*bar.topleft, bar.w * choice.probability, bar.h))
            paint_line(surface, percent(choice.probability), bar.move(3 * unit, 0), 11 * unit)


class GameMoves:
    """A cell for each position, named for the move that was made in it. It scrolls to the one that is shown."""

    def __init__(self) -> None:
        self._top = 0  # the first row in sight
        self._followed: object = None

    def place(self, rect: Rect, unit: float, info: Explanation) -> None:
        self.rect, self._unit, self._info = rect, unit, info
        self._columns = max(int(rect.w / (_CELL[0] * unit)), 1)
        self._rows = max(round(rect.h / (_CELL[1] * unit)), 1)
        self._all_rows = len(info.moves) // self._columns + 1
        if self._followed != (followed := (info.at, self._columns, self._rows)):
            row, self._followed = info.at // self._columns, followed
            if not self._top < row < self._top + self._rows - 1:  # the rows around it stay in reach
                self._top = row - (self._rows - 1) // 2
        self.scroll(0)

    def scroll(self, rows: int) -> None:
        self._top = max(min(self._top + rows, self._all_rows - self._rows), 0)

    def buttons(self) -> Placed:
        if not (seek := self._info.seek):
            return []
        return [
            (Button(f"{at + 1}. {self._name(at)}", partial(seek, at), look="flat"), rect) for at, rect in self._cells()
        ]

    def paint(self, surface: DrawTarget) -> None:
        info, unit, rect = self._info, self._unit, self.rect
        surface.fill(SUNKEN, rect)
        for at, cell in self._cells():
            kind, number = (info.kinds[at], str(at + 1)) if at < len(info.moves) else ("lost", "")
            explored = info.branch_at is not None and at >= info.branch_at
            colour = COLOURS[kind] if kind not in ("winnable", "undecided") else gfx.HINT if explored else gfx.WHITE
            paint_move(surface, cell, number, self._name(at), 11 * unit, colour, at == info.at)
        if self._all_rows > self._rows:
            share, width = rect.h / self._all_rows, round(2 * unit)
            surface.fill(DISABLED, (rect.right - width, rect.y + self._top * share, width, self._rows * share))

    def _name(self, at: int) -> str:
        return self._info.moves[at] if at < len(self._info.moves) else "…"

    def _cells(self) -> Sequence[tuple[int, Rect]]:
        width, height = self.rect.w // self._columns, self.rect.h // self._rows
        shown = range(len(self._info.moves) + 1)[self._top * self._columns :][: self._rows * self._columns]
        first = Rect(self.rect.x, self.rect.y - self._top * height, width, height)  # scrolled out of sight, perhaps
        return [(at, first.move(at % self._columns * width, at // self._columns * height)) for at in shown]
