"""A text field on the screen: its keys, its clicks and its picture."""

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

_TEXT, _INSET = 13, 10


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


def _grid(entry: Entry, rect: Rect, unit: float) -> tuple[Rect, range, range]:
    """The cell of the text's first character, and the lines and columns in sight, which follow the cursor."""
    (line, column), (top, left), lines = entry.place, entry.scroll, len(entry.lines)
    width, height = gfx.text_width("0", _TEXT * unit, gfx.MONO), round(ENTRY_LINE * unit)
    rows, columns = min(lines, ENTRY_LINES), int((rect.w - 2 * _INSET * unit) / width)
    longest = max(map(len, entry.lines))
    top = min(max(top, line + 1 - rows), line, lines - rows)
    left = min(max(left, column - columns), column, max(longest - columns, 0))
    entry.scroll = top, left
    first = Rect(rect.x + _INSET * unit - left * width, rect.centery - (rows / 2 + top) * height, width, height)
    return first, range(top, top + rows), range(left, left + columns)


def point_at(entry: Entry, rect: Rect, unit: float, point: Point, select: bool) -> None:
    """Put the cursor as near as it goes."""
    first, rows, columns = _grid(entry, rect, unit)
    line = min(max(int((point[1] - first.y) / first.h), rows.start), rows[-1])
    entry.move(entry.index(line, max(round((point[0] - first.x) / first.w), columns.start)), select)


def paint(surface: DrawTarget, entry: Entry, rect: Rect, unit: float) -> None:
    """What lies in the field's frame. Dots show where a line goes on out of sight."""
    (first, rows, columns), more = _grid(entry, rect, unit), gfx.text_image("…", 9 * unit, gfx.GOLD)
    for row in rows:
        line, start = entry.lines[row], entry.index(row, 0)
        text = "".join(letter if letter.isprintable() else " " for letter in line[columns.start : columns.stop])
        area = Rect(first.x + columns.start * first.w, first.y + row * first.h, len(columns) * first.w, first.h)
        left, right = (first.x + min(max(index - start, 0), len(line)) * first.w for index in entry.selection)
        surface.fill("#2a5d86", area.clip(left, area.y, right - left, area.h))
        words, colour = (text, gfx.WHITE) if entry.text else (entry.prompt, "#77828a")
        gfx.blit_at(surface, gfx.text_image(words, _TEXT * unit, colour, gfx.MONO), midleft=area.midleft)
        if line[: columns.start]:
            gfx.blit_at(surface, more, midright=area.midleft)
        if line[columns.stop :]:
            gfx.blit_at(surface, more, midleft=area.midright)
    row, column = entry.place
    surface.fill(gfx.GOLD, (first.x + column * first.w, first.y + row * first.h, max(unit * 1.5, 1), first.h))
