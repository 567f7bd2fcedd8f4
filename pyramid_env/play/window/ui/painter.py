"""Painting the controls: buttons, panels, messages and the confetti."""

import math
from functools import cache, lru_cache

import numpy as np
import pygame
from pygame import Rect, Surface, Vector2

from pyramid_env.play.window.ui import keyboard, text_field, widgets
from pyramid_env.play.window.ui.entry import Entry
from pyramid_env.play.window.ui.widgets import Award, Button, Buttons, Grid, Placed, PlacedPanel, Row, Steps, Text
from pyramid_env.render import gfx
from pyramid_env.render.display_list import DrawTarget
from pyramid_env.render.layout import unit_of

PANEL, RAISED, HOVERED, SUNKEN, DISABLED = "#1c242b", "#33404a", "#465764", "#10151a", "#77828a"
CONFETTI_SECONDS = 3.5
_STEP_HEIGHT = 19  # at the most
_TURNS = 48  # the angles at which a scrap of confetti is drawn


def paint_buttons(surface: DrawTarget, placed: Placed, hover: Rect | None, focus: int | None = None) -> None:
    """The menu lights one item: the one under the pointer, or else the one that Enter would press."""
    unit = unit_of(surface.size)
    if placed and placed[0][0].look == "item":
        hover, focus = hover if hover and focus is None else placed[keyboard.focused(placed, focus)][1], None
    for index, (button, rect) in enumerate(placed):
        fill, ink = _colours(button, rect == hover)
        if fill:
            surface.blit(gfx.rounded_rect(rect.size, min(7 * unit, rect.h / 4), fill), rect)
        if button.look != "flat":
            _paint_label(surface, button, rect, unit, ink)
        if index == focus:
            ring = rect.inflate(round(3 * unit) * 2, round(3 * unit) * 2)
            surface.blit(gfx.rounded_rect(ring.size, 9 * unit, None, gfx.BLUE, 2 * unit), ring)


def _colours(button: Button, hovered: bool) -> tuple[str | None, str]:
    """Of its face, if it has one, and of its label."""
    raised = button.look == "raised"
    lit = button.colour or (gfx.GOLD if button.primary else "#dfe6e4" if button.chosen else "")
    if not button.enabled:
        return RAISED if raised else None, DISABLED
    if lit and button.look in ("raised", "tab"):
        return "#ffd978" if hovered and raised else lit, gfx.DARK
    if raised:
        return HOVERED if hovered else RAISED, gfx.WHITE
    return "#ffffff26" if hovered else None, gfx.GOLD if button.chosen else gfx.WHITE


def _paint_label(surface: DrawTarget, button: Button, rect: Rect, unit: float, ink: str) -> None:
    size = widgets.TEXT_SIZES[button.look] * unit
    if button.look == "tool":
        gfx.blit_at(surface, gfx.icon(button.icon, round(21 * unit), ink), center=(rect.centerx, rect.y + 15 * unit))
        gfx.blit_at(surface, gfx.text_image(button.label, size, ink), center=(rect.centerx, rect.y + 35 * unit))
    elif button.look == "item":
        inner = rect.inflate(-16 * unit, 0)
        gfx.blit_at(surface, gfx.icon(button.icon, round(17 * unit), ink), midleft=inner.midleft)
        paint_line(surface, button.label, inner.move(27 * unit, 0), size, ink)
        paint_line(surface, keyboard.key_label(button), inner, 11 * unit, gfx.MUTED, right=True)
    elif button.label:
        size = min(size, rect.w / 4.2) if len(button.label) > 2 else size
        words = gfx.text_image(gfx.shorten(button.label, size, rect.w - 4, gfx.BOLD), size, ink, gfx.BOLD)
        gfx.blit_at(surface, words, center=rect.center)
    else:
        gfx.blit_at(surface, gfx.icon(button.icon, rect.h // 2, ink), center=rect.center)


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


def paint_frame(surface: DrawTarget, rect: Rect) -> None:
    surface.blit(gfx.rounded_rect(rect.size, 10 * unit_of(surface.size), PANEL, "#5b6973", 1.5), rect)


def paint_panel(surface: DrawTarget, placed: PlacedPanel) -> None:
    """Without its buttons."""
    unit = unit_of(surface.size)
    paint_frame(surface, placed.rect)
    paint_line(surface, placed.panel.title if placed.title.h else "", placed.title, 21 * unit, gfx.GOLD, gfx.SERIF)
    for row, area in placed.rows:
        _paint_row(surface, row, area, unit)


def _paint_row(surface: DrawTarget, row: Row, rect: Rect, unit: float) -> None:
    match row:
        case Text():
            paint_text(surface, row.text, rect, row.size * unit, row.colour)
        case Buttons() if row.label:
            gfx.blit_at(surface, gfx.text_image(row.label, 14 * unit), midleft=rect.midleft)
        case Grid():
            _paint_grid(surface, row, rect, unit)
        case Steps():
            _paint_steps(surface, row, rect, unit)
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
            is_key = grid.labels > 1 and not (grid.header or column % 2)
            colour = gfx.MUTED if heading else gfx.GOLD if is_key else gfx.WHITE
            area = Rect(left if right else left + inset, line.y, width - inset, line.h)
            paint_line(surface, cell, area, size, colour, right=right)
            left += width


def _paint_steps(surface: DrawTarget, steps: Steps, rect: Rect, unit: float) -> None:
    """All are in view, in two columns."""
    rows = max(math.ceil(len(steps.names) / 2), 1)
    height = min(rect.h // rows, round(_STEP_HEIGHT * unit))
    for index, name in enumerate(steps.names):
        cell = Rect(rect.x + index // rows * rect.w // 2, rect.y + index % rows * height, rect.w // 2, height)
        colour = gfx.MUTED if index < steps.at else gfx.GOLD if index == steps.at else gfx.WHITE
        paint_move(surface, cell, f"{index + 1}.", name, min(0.8 * height, cell.w / 9.8), colour, index == steps.at)


def paint_move(
    surface: DrawTarget, cell: Rect, number: str, name: str, size: float, colour: str, current: bool
) -> None:
    """A cell of a list of moves."""
    if current:
        surface.fill(HOVERED, cell)
    paint_line(surface, number, Rect(cell.topleft, (1.8 * size, cell.h)), 0.82 * size, gfx.MUTED, right=True)
    paint_line(surface, name, cell.clip(cell.move(2.1 * size, 0)), size, colour)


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
