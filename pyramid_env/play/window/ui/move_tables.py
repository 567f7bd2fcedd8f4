"""The sidebar's two lists: the legal moves with their figures, and the moves of the game."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import pygame
from pygame import Rect
from pygame.typing import Point

from pyramid_env.play.window.ui.explanation import COLOURS, PENDING, UNKNOWN, Choice, Explanation
from pyramid_env.play.window.ui.painter import DISABLED, HOVERED, SUNKEN, paint_line
from pyramid_env.play.window.ui.widgets import Button, Placed
from pyramid_env.render import gfx
from pyramid_env.render.display_list import DrawTarget
from pyramid_env.render.text import percent

LEGAL_ROWS, ROW_HEIGHT, HEADER_HEIGHT = 5, 16, 24
_NAME, _FIGURE = 66, 58  # the width of a legal move's name, and of a column of figures
_CELL = (76, 15)  # of a move of the game, at the least


class LegalMoves:
    """More than there are rows for are shown a page at a time."""

    def __init__(self) -> None:
        self._page, self._actions = 0, list[int]()

    def place(self, rect: Rect, unit: float, info: Explanation) -> None:
        self._rect, self._unit, self._info = rect, unit, info
        choices, actions = info.choices, sorted(choice.action for choice in info.choices)
        self._page, self._actions = self._page if actions == self._actions else 0, actions
        self.listed = list(choices)
        if len(choices) > LEGAL_ROWS:
            size = LEGAL_ROWS - 1
            lit_first = sorted(choices, key=lambda choice: (not choice.is_next, choice.colour is None))
            if info.pointed in actions:
                self._page = [choice.action for choice in lit_first].index(info.pointed) // size
            page = lit_first[self._page % math.ceil(len(choices) / size) * size :][:size]
            self.listed = [choice for choice in choices if choice in page]
        self._more = f"{len(choices) - len(self.listed)} more…" if len(choices) > LEGAL_ROWS else ""

    def action_at(self, point: Point) -> int | None:
        return next((each.action for row, each in enumerate(self.listed) if self._row(row).collidepoint(point)), None)

    def buttons(self, play: Callable[[int], object]) -> Placed:
        placed = [
            (Button(choice.name, partial(play, choice.action), flat=True), self._row(row))
            for row, choice in enumerate(self.listed)
        ]
        turn = Button(self._more, partial(setattr, self, "_page", self._page + 1), flat=True)
        return [*placed, (turn, self._row(LEGAL_ROWS - 1))] if self._more else placed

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
        widest = max((gfx.text_width(each.name, 11 * unit, gfx.BOLD) for each in self.listed), default=0)
        names = max(_NAME * unit, widest + 13 * unit)
        bars = Rect(area.x + names, area.y, area.w - names, area.h)
        if info.choices:
            self._paint_heading(surface, area, ("", "Legal moves"))
        if any(choice.probability is not None for choice in info.choices):
            self._paint_heading(surface, bars, (info.by.removeprefix("the "), "would play"))
        for index, choice in enumerate(self.listed):
            self._paint_choice(surface, self._row(index), bars, choice)
        paint_line(surface, self._more, self._row(LEGAL_ROWS - 1).move(9 * unit, 0), 11 * unit, gfx.MUTED)

    def _paint_heading(self, surface: DrawTarget, column: Rect, lines: Sequence[str], right: bool = False) -> None:
        for index, words in enumerate(lines):
            row = Rect(column.x, column.y + 11 * index * self._unit, column.w, 11 * self._unit)
            paint_line(surface, words, row, 9 * self._unit, gfx.MUTED, right=right)

    def _paint_figures(self, surface: DrawTarget, area: Rect, heading: Sequence[str], cells: dict[int, str]) -> None:
        """At the right of the area. `cells` are by action."""
        self._paint_heading(surface, area, heading, right=True)
        for index, choice in enumerate(self.listed):
            words = cells[choice.action]
            colour = gfx.GREEN if words == "wins" else gfx.WHITE if words.endswith("%") else gfx.MUTED
            font = gfx.REGULAR if colour == gfx.MUTED else gfx.BOLD
            paint_line(surface, words, self._row(index).clip(area), 11 * self._unit, colour, font, right=True)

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

    def _row(self, index: int) -> Rect:
        top = self._rect.y + round(HEADER_HEIGHT * self._unit)
        height = round(ROW_HEIGHT * self._unit)
        return Rect(self._rect.x, top + index * height, self._rect.w, height)


class GameMoves:
    """A cell for each position, named for the move that was made in it. It scrolls to the one that is shown."""

    def __init__(self) -> None:
        self._top = 0  # the first row in sight
        self._followed: object = None

    def place(self, rect: Rect, unit: float, info: Explanation) -> None:
        self.rect, self._unit, self._info = rect, unit, info
        self._columns = max(int(rect.w / (_CELL[0] * unit)), 1)
        self._rows = round(rect.h / (_CELL[1] * unit))
        self._all_rows = len(info.moves) // self._columns + 1
        if self._followed != (followed := (info.at, self._columns, self._rows)):
            row, self._followed = info.at // self._columns, followed
            if not self._top < row < self._top + self._rows - 1:  # the rows around it stay in reach
                self._top = row - (self._rows - 1) // 2
        self.scroll(0)

    def scroll(self, rows: int) -> None:
        self._top = max(min(self._top + rows, self._all_rows - self._rows), 0)

    def buttons(self, go_to: Callable[[int], object]) -> Placed:
        return [
            (Button(f"{at + 1}. {self._name(at)}", partial(go_to, at), flat=True), rect) for at, rect in self._cells()
        ]

    def paint(self, surface: DrawTarget) -> None:
        info, unit, rect = self._info, self._unit, self.rect
        surface.fill(SUNKEN, rect)
        for at, cell in self._cells():
            if at == info.at:
                surface.fill(HOVERED, cell)
            kind = info.kinds[at] if at < len(info.kinds) else "lost"
            colour = gfx.WHITE if kind in ("winnable", "undecided") else COLOURS[kind]
            explored = info.branch_at is not None and at >= info.branch_at
            number = Rect(*cell.topleft, 20 * unit, cell.h)
            if at < len(info.moves):
                paint_line(surface, str(at + 1), number, 9 * unit, gfx.HINT if explored else gfx.MUTED, right=True)
            font = gfx.REGULAR if colour in (gfx.WHITE, gfx.MUTED) else gfx.BOLD
            paint_line(surface, self._name(at), cell.move(23 * unit, 0), 11 * unit, colour, font)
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
