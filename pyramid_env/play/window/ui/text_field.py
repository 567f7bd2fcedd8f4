"""A text field on the screen: its keys, its clicks and its picture."""

from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import accumulate
from typing import NamedTuple

import pygame
from pygame import Event, Rect
from pygame.typing import Point

from pyramid_env.play.window.ui import clipboard
from pyramid_env.play.window.ui.entry import Entry, many_lines
from pyramid_env.play.window.ui.keyboard import COMMAND, held
from pyramid_env.play.window.ui.widgets import ENTRY_LINE, ENTRY_LINES
from pyramid_env.render import gfx
from pyramid_env.render.display_list import DrawTarget
from pyramid_env.support.errors import InputError

_TEXT, _INSET = 14, 10
_WIDEST = 250  # more characters than fit on a line


def type_into(entry: Entry, event: Event, active: bool) -> bool:
    """Returns whether the key was one for the field. The arrows are a button's while the field is not `active`."""
    typed, command = getattr(event, "unicode", ""), held(event, COMMAND)
    shortcut = held(event, pygame.KMOD_GUI) or (command and not held(event, pygame.KMOD_ALT))  # AltGr is Ctrl and Alt
    if event.key in (pygame.K_BACKSPACE, pygame.K_DELETE):
        if command:
            entry.select_all()
        entry.erase(1 if event.key == pygame.K_DELETE else -1)
    elif typed and typed.isprintable() and not shortcut:
        entry.add(typed)
    elif event.key == pygame.K_RETURN and held(event, pygame.KMOD_SHIFT) and entry.clean is many_lines:
        entry.add("\n")
    elif command and event.key == pygame.K_a:
        entry.select_all()
    elif command and event.key in (pygame.K_c, pygame.K_x, pygame.K_v):
        _use_clipboard(entry, event.key)
    elif active and (index := _destination(entry, event)) is not None:
        entry.move(index, held(event, pygame.KMOD_SHIFT))
    else:
        return False
    return True


def _use_clipboard(entry: Entry, key: int) -> None:
    try:
        if key == pygame.K_v:
            entry.add(clipboard.paste())
        elif key == pygame.K_c:
            clipboard.copy(entry.selected or entry.text)
        elif entry.selected:
            clipboard.copy(entry.selected)
            entry.erase()
    except InputError as error:
        entry.error = str(error)


def _destination(entry: Entry, event: Event) -> int | None:
    """Where a key puts the cursor. Up from the first line and Down from the last leave the field."""
    (line, column), lines, (start, end) = entry.place, entry.lines, entry.selection
    collapses, whole = start != end and not held(event, pygame.KMOD_SHIFT), held(event, COMMAND)
    match event.key:
        case pygame.K_LEFT:
            return start if collapses else entry.cursor - 1
        case pygame.K_RIGHT:
            return end if collapses else entry.cursor + 1
        case pygame.K_HOME:
            return 0 if whole else entry.index(line, 0)
        case pygame.K_END:
            return len(entry.text) if whole else entry.index(line, len(lines[line]))
        case pygame.K_UP if line > 0:
            return entry.index(line - 1, column)
        case pygame.K_DOWN if line + 1 < len(lines):
            return entry.index(line + 1, column)
    return None


class _Shown(NamedTuple):
    """The part of one line that is in sight."""

    start: int  # in the whole text
    text: str
    edges: list[float]  # the x before each character, and after the last
    rect: Rect


def _shown(entry: Entry, rect: Rect, unit: float) -> Iterator[_Shown]:
    """It scrolls as little as keeps the cursor in sight: down, and along the cursor's line."""
    lines, (line, column), (top, left) = entry.lines, entry.place, entry.scroll
    rows, height, room = min(len(lines), ENTRY_LINES), round(ENTRY_LINE * unit), rect.w - 2 * _INSET * unit
    fitting = partial(_fitting, size=_TEXT * unit, room=room)
    top = min(max(top, line + 1 - rows), line, len(lines) - rows)
    earliest, latest = (end - len(fitting(lines[line][:end][::-1])) + 1 for end in (column, len(lines[line])))
    left = min(max(left, earliest), column, latest)
    entry.scroll = top, left
    for row in range(rows):
        first = left if top + row == line else 0
        edges, y = fitting(lines[top + row][first:]), rect.centery + (row - rows / 2) * height
        area = Rect(rect.x + _INSET * unit, y, room, height)
        text = _visible(lines[top + row][first : first + len(edges) - 1])
        yield _Shown(entry.index(top + row, first), text, [area.x + edge for edge in edges], area)


@lru_cache(maxsize=64)
def _fitting(text: str, size: float, room: float) -> tuple[float, ...]:
    """The width of each beginning of the text that fits, from the empty one on."""
    widths = accumulate((gfx.letter_width(letter, size) for letter in _visible(text[:_WIDEST])), initial=0)
    return tuple(width for width in widths if width <= room)


def _visible(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)


def point_at(entry: Entry, rect: Rect, unit: float, point: Point, select: bool) -> None:
    """Put the cursor as near as it goes."""
    line = min(_shown(entry, rect, unit), key=lambda each: abs(each.rect.centery - point[1]))
    entry.move(line.start + min(range(len(line.edges)), key=lambda at: abs(line.edges[at] - point[0])), select)


def paint(surface: DrawTarget, entry: Entry, rect: Rect, unit: float) -> None:
    """What lies in the field's frame. Dots show where a line goes on out of sight."""
    for start, text, edges, area in _shown(entry, rect, unit):
        left, right = (edges[min(max(index - start, 0), len(text))] for index in entry.selection)
        if right > left:
            surface.fill("#2a5d86", (left, area.y, right - left + 1, area.h))
        words, colour = (text, gfx.WHITE) if entry.text else (entry.prompt, "#77828a")
        gfx.blit_at(surface, gfx.text_image(words, _TEXT * unit, colour), midleft=area.midleft)
        more = gfx.text_image("…", 9 * unit, gfx.GOLD)
        if entry.text[:start][-1:] not in ("", "\n"):
            gfx.blit_at(surface, more, midright=area.midleft)
        if entry.text[start + len(text) :][:1] not in ("", "\n"):
            gfx.blit_at(surface, more, midleft=area.midright)
        if 0 <= entry.cursor - start <= len(text):
            surface.fill(gfx.GOLD, (edges[entry.cursor - start], area.y, max(unit * 1.5, 1), area.h))
