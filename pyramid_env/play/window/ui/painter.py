"""Painting the controls: buttons, panels, messages and the confetti."""

import math
from functools import cache, lru_cache

import numpy as np
import pygame
from pygame import Rect, Surface, Vector2

from pyramid_env.play.window.ui import keyboard, text_field, widgets
from pyramid_env.play.window.ui.entry import Entry
from pyramid_env.play.window.ui.widgets import Award, Button, Buttons, Grid, PlacedPanel, Row, Text, WindowLayout
from pyramid_env.render import gfx
from pyramid_env.render.display_list import DrawTarget
from pyramid_env.render.layout import unit_of
from pyramid_env.render.scene import darken, paint_status

PANEL, RAISED, HOVERED, SUNKEN, DISABLED = "#1c242b", "#33404a", "#465764", "#10151a", "#77828a"
CONFETTI_SECONDS = 3.5
_KEY_LABELS = {"copy": "Ctrl+C", "up": "↑", "down": "↓"}
_TURNS = 48  # the angles at which a scrap of confetti is drawn


def paint_bars(surface: DrawTarget, layout: WindowLayout, hover: Rect | None) -> None:
    """The status bar, the toolbar and the buttons on the table."""
    paint_status(surface, layout.status, layout.tabs[-1][1].right if layout.tabs else 0)
    darken(surface, widgets.toolbar_rect(surface.size), 190)
    groups = (layout.tabs, _paint_tab), (layout.tools, _paint_tool), (layout.board_buttons, _paint_button)
    for placed, paint in groups:
        for button, rect in placed:
            paint(surface, button, rect, rect == hover)


def _paint_tool(surface: DrawTarget, button: Button, rect: Rect, hovered: bool) -> None:
    """A toolbar button: an icon over its label."""
    unit = unit_of(surface.size)
    if hovered and button.enabled:
        pad = rect.inflate(-2, -round(6 * unit))
        surface.blit(gfx.rounded_rect(pad.size, 6 * unit, "#ffffff26"), pad)
    colour = DISABLED if not button.enabled else gfx.GOLD if button.chosen else gfx.WHITE
    gfx.blit_at(surface, gfx.icon(button.icon, round(21 * unit), colour), center=(rect.centerx, rect.y + 17 * unit))
    label = gfx.text_image(button.label, widgets.TOOL_TEXT * unit, colour)
    gfx.blit_at(surface, label, center=(rect.centerx, rect.y + 37 * unit))


def _paint_tab(surface: DrawTarget, button: Button, rect: Rect, hovered: bool) -> None:
    unit = unit_of(surface.size)
    if button.chosen or hovered:
        pad = rect.inflate(-2, -round(8 * unit))
        surface.blit(gfx.rounded_rect(pad.size, 6 * unit, "#dfe6e4" if button.chosen else "#ffffff26"), pad)
    colour = gfx.DARK if button.chosen else gfx.WHITE
    gfx.blit_at(surface, gfx.text_image(button.label, widgets.TAB_TEXT * unit, colour, gfx.BOLD), center=rect.center)


def _paint_button(surface: DrawTarget, button: Button, rect: Rect, hovered: bool, focused: bool = False) -> None:
    unit = unit_of(surface.size)
    if button.flat:
        if (hovered or focused) and button.enabled:
            surface.blit(gfx.rounded_rect(rect.size, 3 * unit, "#ffffff26"), rect)
        return
    lit, hovered = button.enabled and (button.primary or button.chosen), hovered and button.enabled
    if lit:
        fill = "#ffd978" if hovered else gfx.GOLD if button.primary else "#dfe6e4"
    else:
        fill = HOVERED if hovered else RAISED if button.label else PANEL
    surface.blit(gfx.rounded_rect(rect.size, 7 * unit, fill), rect)
    colour = gfx.DARK if lit else gfx.WHITE if button.enabled else DISABLED
    if not button.label:
        picture = gfx.icon(button.icon, rect.h // 2, colour)
    else:
        size = min(13 * unit, rect.w / 4.6) if len(button.label) > 2 else 13 * unit
        picture = gfx.text_image(gfx.shorten(button.label, size, rect.w - 4, gfx.BOLD), size, colour, gfx.BOLD)
    gfx.blit_at(surface, picture, center=rect.center)
    if focused:
        ring = rect.inflate(round(3 * unit) * 2, round(3 * unit) * 2)
        surface.blit(gfx.rounded_rect(ring.size, 9 * unit, None, gfx.BLUE, 2 * unit), ring)


def _paint_menu_item(surface: DrawTarget, button: Button, rect: Rect, lit: bool) -> None:
    """An icon, the label, and the key."""
    unit = unit_of(surface.size)
    if lit and button.enabled:
        surface.blit(gfx.rounded_rect(rect.size, 6 * unit, HOVERED), rect)
    colour = DISABLED if not button.enabled else gfx.GOLD if button.chosen else gfx.WHITE
    inner, key = rect.inflate(-16 * unit, 0), button.keys.partition(" ")[0]
    gfx.blit_at(surface, gfx.icon(button.icon, round(17 * unit), colour), midleft=inner.midleft)
    paint_line(surface, button.label, inner.move(27 * unit, 0), 13 * unit, colour)
    paint_line(surface, _KEY_LABELS.get(key, key.capitalize()), inner, 11 * unit, gfx.MUTED, right=True)


def paint_line(
    surface: DrawTarget,
    text: str,
    rect: Rect,
    size: float,
    colour: str = gfx.WHITE,
    font: str = gfx.REGULAR,
    right: bool = False,
) -> None:
    """At the left or the right of the rectangle, and cut to its width."""
    if text:
        words = gfx.text_image(gfx.shorten(text, size, rect.w, font), size, colour, font)
        surface.blit(words, (rect.right - words.width if right else rect.x, rect.centery - words.height // 2))


def paint_text(surface: DrawTarget, text: str, rect: Rect, size: float, colour: str = gfx.WHITE) -> None:
    for index, line in enumerate(gfx.wrap(text, size, rect.w)):
        surface.blit(gfx.text_image(line, size, colour), (rect.x, rect.y + index * size * widgets.LEADING))


def paint_panel(surface: DrawTarget, placed: PlacedPanel, hover: Rect | None, focus: int | None) -> None:
    unit, rect = unit_of(surface.size), placed.rect
    surface.blit(gfx.rounded_rect(rect.size, 14 * unit, PANEL, "#5b6973", 1.5), rect)
    if placed.panel.menu:
        lit = hover if hover and focus is None else placed.buttons[keyboard.focused(placed.buttons, focus)][1]
        for button, area in placed.buttons:
            _paint_menu_item(surface, button, area, area == lit)
        return
    title = gfx.shorten(placed.panel.title, 21 * unit, rect.w - 76 * unit, gfx.SERIF)
    corner = (rect.x + widgets.PADDING * unit - 1, rect.y + 18 * unit)
    surface.blit(gfx.text_image(title, 21 * unit, gfx.GOLD, gfx.SERIF), corner)
    for row, area in placed.rows:
        _paint_row(surface, row, area, unit)
    for index, (button, area) in enumerate(placed.buttons):
        _paint_button(surface, button, area, area == hover, index == focus)


def _paint_row(surface: DrawTarget, row: Row, rect: Rect, unit: float) -> None:
    match row:
        case Text():
            paint_text(surface, row.text, rect, row.size * unit, row.colour)
        case Buttons() if row.label:
            gfx.blit_at(surface, gfx.text_image(row.label, 14 * unit), midleft=rect.midleft)
        case Grid():
            _paint_grid(surface, row, rect, unit)
        case Entry():
            surface.blit(gfx.rounded_rect(rect.size, 6 * unit, SUNKEN, gfx.RED if row.error else DISABLED), rect)
            text_field.paint(surface, row, rect, unit)
        case Award():
            colour = gfx.GOLD if row.unlocked else gfx.MUTED
            surface.blit(gfx.rounded_rect(rect.size, 8 * unit, SUNKEN, colour if row.unlocked else None), rect)
            emblem = gfx.icon("pyramid" if row.unlocked else "lock", round(30 * unit), colour)
            left = gfx.blit_at(surface, emblem, midleft=(rect.x + 12 * unit, rect.centery)).right + 12 * unit
            surface.blit(gfx.text_image("Pyramid razed", 14 * unit, colour, gfx.BOLD), (left, rect.y + 8 * unit))
            state = "Award unlocked: you cleared a deal." if row.unlocked else "Locked until you clear a deal."
            surface.blit(gfx.text_image(state, 12 * unit, gfx.MUTED), (left, rect.y + 27 * unit))


def _paint_grid(surface: DrawTarget, grid: Grid, rect: Rect, unit: float) -> None:
    height, size, inset = rect.h // len(grid.rows), 13 * unit, 6 * unit
    for index, cells in enumerate(grid.rows):
        line = Rect(rect.x, rect.y + index * height, rect.w, height)
        heading = grid.header and index == 0
        if index % 2 == grid.header:
            surface.fill("#242e36", line)
        left = float(line.x)
        for column, (cell, share) in enumerate(zip(cells, grid.widths, strict=True)):
            width, right = line.w * share / sum(grid.widths), column >= grid.labels
            colour = (
                gfx.MUTED if heading else gfx.GOLD if not (grid.header or column) and grid.labels > 1 else gfx.WHITE
            )
            area = Rect(left if right else left + inset, line.y, width - inset, line.h)
            paint_line(surface, cell, area, size, colour, right=right)
            left += width


def paint_message(surface: DrawTarget, text: str, strip: Rect) -> None:
    if not text:
        return
    size = 13 * unit_of(surface.size)
    capsule = gfx.pill(gfx.shorten(text, size, strip.w - 2 * size), size, fill="#14191df2", font=gfx.REGULAR)
    gfx.blit_at(surface, capsule, midtop=strip.midtop)


@cache
def _confetti_paths() -> list[list[float]]:
    return np.random.default_rng(7).random((140, 4)).tolist()


@lru_cache(maxsize=512)
def _confetti_piece(colour: str, side: int, turn: int) -> Surface:
    picture, spin = Surface((2 * side + 1, 2 * side + 1), pygame.SRCALPHA, 32), turn * math.tau / _TURNS
    along = Vector2(side, 0).rotate_rad(spin)
    across = along.rotate(90) * 0.6 * math.cos(2 * spin)
    pygame.draw.polygon(picture, colour, [corner + Vector2(side) for corner in (along, across, -along, -across)])
    return picture


def paint_confetti(surface: DrawTarget, elapsed: float) -> None:
    colours, side = (gfx.GOLD, gfx.WHITE, gfx.RED, gfx.BLUE, gfx.GREEN), round(7 * unit_of(surface.size))
    for index, (across, delay, pace, phase) in enumerate(_confetti_paths()):
        fallen = (elapsed / CONFETTI_SECONDS - 0.35 * delay) * (1.7 + pace)
        if 0 < fallen < 1.05:
            spin = 6 * phase + elapsed * (4 + 5 * pace)
            x, y = across * surface.size[0] + 3 * side * math.sin(spin / 2), fallen * surface.size[1] - 2 * side
            surface.blit(_confetti_piece(colours[index % 5], side, int(spin / math.tau * _TURNS) % _TURNS), (x, y))
