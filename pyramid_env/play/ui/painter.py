"""Painting the controls: buttons, panels, messages and the confetti."""

import math
from functools import cache, lru_cache

import numpy as np
import pygame
from pygame import Rect, Surface, Vector2

from pyramid_env.play.ui import text_field, widgets
from pyramid_env.play.ui.entry import Entry
from pyramid_env.play.ui.widgets import Award, Button, Buttons, Frame, Grid, PlacedPanel, Row, Text
from pyramid_env.render import ink
from pyramid_env.render.canvas import Canvas
from pyramid_env.render.layout import unit_of
from pyramid_env.render.scene import darken, paint_status

PANEL, RAISED, HOVERED, SUNKEN, DISABLED = "#1c242b", "#33404a", "#465764", "#10151a", "#77828a"
CONFETTI_SECONDS = 3.5
_TURNS = 48  # the angles at which a scrap of confetti is drawn


def paint_bars(surface: Canvas, frame: Frame, hover: Rect | None) -> None:
    """The status bar, the toolbar and the buttons on the table."""
    paint_status(surface, frame.status, frame.tabs[-1][1].right if frame.tabs else 0)
    darken(surface, widgets.toolbar_rect(surface.size), 190)
    for placed, paint in ((frame.tabs, _paint_tab), (frame.tools, _paint_tool), (frame.table_buttons, _paint_button)):
        for button, rect in placed:
            paint(surface, button, rect, rect == hover)


def _paint_tool(surface: Canvas, button: Button, rect: Rect, hovered: bool) -> None:
    """A toolbar button: an icon over its label."""
    unit = unit_of(surface.size)
    if hovered and button.enabled:
        pad = rect.inflate(-2, -round(6 * unit))
        surface.blit(ink.plate(pad.size, 6 * unit, "#ffffff26"), pad)
    colour = DISABLED if not button.enabled else ink.GOLD if button.chosen else ink.WHITE
    ink.put(surface, ink.icon(button.icon, round(21 * unit), colour), center=(rect.centerx, rect.y + 17 * unit))
    label = ink.lettering(button.label, widgets.TOOL_TEXT * unit, colour)
    ink.put(surface, label, center=(rect.centerx, rect.y + 37 * unit))


def _paint_tab(surface: Canvas, button: Button, rect: Rect, hovered: bool) -> None:
    unit = unit_of(surface.size)
    if button.chosen or hovered:
        pad = rect.inflate(-2, -round(8 * unit))
        surface.blit(ink.plate(pad.size, 6 * unit, "#dfe6e4" if button.chosen else "#ffffff26"), pad)
    colour = ink.DARK if button.chosen else ink.WHITE
    ink.put(surface, ink.lettering(button.label, widgets.TAB_TEXT * unit, colour, ink.BOLD), center=rect.center)


def _paint_button(surface: Canvas, button: Button, rect: Rect, hovered: bool, focused: bool = False) -> None:
    unit = unit_of(surface.size)
    if button.flat:
        if hovered and button.enabled:
            surface.blit(ink.plate(rect.size, 3 * unit, "#ffffff26"), rect)
        return
    lit, hovered = button.enabled and (button.primary or button.chosen), hovered and button.enabled
    if lit:
        fill = "#ffd978" if hovered else ink.GOLD if button.primary else "#dfe6e4"
    else:
        fill = HOVERED if hovered else RAISED if button.label else PANEL
    surface.blit(ink.plate(rect.size, 7 * unit, fill), rect)
    colour = ink.DARK if lit else ink.WHITE if button.enabled else DISABLED
    if not button.label:
        picture = ink.icon(button.icon, rect.h // 2, colour)
    else:
        size = min(13 * unit, rect.w / 4.6) if len(button.label) > 2 else 13 * unit
        picture = ink.lettering(ink.shorten(button.label, size, rect.w - 4, ink.BOLD), size, colour, ink.BOLD)
    ink.put(surface, picture, center=rect.center)
    if focused:
        ring = rect.inflate(round(3 * unit) * 2, round(3 * unit) * 2)
        surface.blit(ink.plate(ring.size, 9 * unit, None, ink.BLUE, 2 * unit), ring)


def paint_line(
    surface: Canvas,
    text: str,
    rect: Rect,
    size: float,
    colour: str = ink.WHITE,
    face: str = ink.REGULAR,
    right: bool = False,
) -> None:
    """At the left or the right of the rectangle, and cut to its width."""
    if text:
        words = ink.lettering(ink.shorten(text, size, rect.w, face), size, colour, face)
        surface.blit(words, (rect.right - words.width if right else rect.x, rect.centery - words.height // 2))


def paint_text(surface: Canvas, text: str, rect: Rect, size: float, colour: str = ink.WHITE) -> None:
    for index, line in enumerate(ink.wrap(text, size, rect.w)):
        surface.blit(ink.lettering(line, size, colour), (rect.x, rect.y + index * size * widgets.LEADING))


def paint_panel(surface: Canvas, placed: PlacedPanel, hover: Rect | None, focus: int | None) -> None:
    unit, rect = unit_of(surface.size), placed.rect
    surface.blit(ink.plate(rect.size, 14 * unit, PANEL, "#5b6973", 1.5), rect)
    title = ink.shorten(placed.panel.title, 21 * unit, rect.w - 76 * unit, ink.SERIF)
    corner = (rect.x + widgets.PADDING * unit - 1, rect.y + 18 * unit)
    surface.blit(ink.lettering(title, 21 * unit, ink.GOLD, ink.SERIF), corner)
    for row, area in placed.rows:
        _paint_row(surface, row, area, unit)
    for index, (button, area) in enumerate(placed.buttons):
        _paint_button(surface, button, area, area == hover, index == focus)


def _paint_row(surface: Canvas, row: Row, rect: Rect, unit: float) -> None:
    match row:
        case Text():
            paint_text(surface, row.text, rect, row.size * unit, row.colour)
        case Buttons() if row.label:
            ink.put(surface, ink.lettering(row.label, 14 * unit), midleft=rect.midleft)
        case Grid():
            _paint_table(surface, row, rect, unit)
        case Entry():
            surface.blit(ink.plate(rect.size, 6 * unit, SUNKEN, ink.RED if row.error else DISABLED), rect)
            text_field.paint(surface, row, rect, unit)
        case Award():
            colour = ink.GOLD if row.unlocked else ink.MUTED
            surface.blit(ink.plate(rect.size, 8 * unit, SUNKEN, colour if row.unlocked else None), rect)
            emblem = ink.icon("pyramid" if row.unlocked else "lock", round(30 * unit), colour)
            left = ink.put(surface, emblem, midleft=(rect.x + 12 * unit, rect.centery)).right + 12 * unit
            surface.blit(ink.lettering("Pyramid razed", 14 * unit, colour, ink.BOLD), (left, rect.y + 8 * unit))
            state = "Award unlocked: you cleared a pyramid." if row.unlocked else "Locked until you clear a pyramid."
            surface.blit(ink.lettering(state, 12 * unit, ink.MUTED), (left, rect.y + 27 * unit))


def _paint_table(surface: Canvas, table: Grid, rect: Rect, unit: float) -> None:
    height, size, inset = rect.h // len(table.rows), 13 * unit, 6 * unit
    for index, cells in enumerate(table.rows):
        line = Rect(rect.x, rect.y + index * height, rect.w, height)
        heading = table.header and index == 0
        if index % 2 == table.header:
            surface.fill("#242e36", line)
        left = float(line.x)
        for column, (cell, share) in enumerate(zip(cells, table.widths, strict=True)):
            width, right = line.w * share / sum(table.widths), column >= table.labels
            colour = ink.MUTED if heading else ink.GOLD if table.labels == len(cells) and not column else ink.WHITE
            area = Rect(left if right else left + inset, line.y, width - inset, line.h)
            paint_line(surface, cell, area, size, colour, right=right)
            left += width


def paint_message(surface: Canvas, text: str, strip: Rect) -> None:
    if not text:
        return
    size = 13 * unit_of(surface.size)
    capsule = ink.pill(ink.shorten(text, size, strip.w - 2 * size), size, fill="#14191df2", face=ink.REGULAR)
    ink.put(surface, capsule, midtop=strip.midtop)


@cache
def _scraps() -> list[list[float]]:
    return np.random.default_rng(7).random((140, 4)).tolist()


@lru_cache(maxsize=512)
def _scrap(colour: str, side: int, turn: int) -> Surface:
    picture, spin = Surface((2 * side + 1, 2 * side + 1), pygame.SRCALPHA, 32), turn * math.tau / _TURNS
    along = Vector2(side, 0).rotate_rad(spin)
    across = along.rotate(90) * 0.6 * math.cos(2 * spin)
    pygame.draw.polygon(picture, colour, [corner + Vector2(side) for corner in (along, across, -along, -across)])
    return picture


def paint_confetti(surface: Canvas, elapsed: float) -> None:
    colours, side = (ink.GOLD, ink.WHITE, ink.RED, ink.BLUE, ink.GREEN), round(7 * unit_of(surface.size))
    for index, (across, delay, pace, phase) in enumerate(_scraps()):
        fallen = (elapsed / CONFETTI_SECONDS - 0.35 * delay) * (1.7 + pace)
        if 0 < fallen < 1.05:
            spin = 6 * phase + elapsed * (4 + 5 * pace)
            x, y = across * surface.size[0] + 3 * side * math.sin(spin / 2), fallen * surface.size[1] - 2 * side
            surface.blit(_scrap(colours[index % 5], side, int(spin / math.tau * _TURNS) % _TURNS), (x, y))
