"""What all screens share: the toolbar, panels, messages and the keys that work everywhere.

A screen needs no window. Its owner calls `tick` with the time, `handle` with each event and `paint` when it is `stale`,
and acts on `sounds`, `fullscreen` and `closed`.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any, ClassVar

import pygame
from pygame import Event, Rect, Surface
from pygame.typing import Point

from pyramid_env.errors import InputError
from pyramid_env.play.jobs import Jobs
from pyramid_env.play.record.saved import Preferences
from pyramid_env.play.record.store import Store
from pyramid_env.play.ui import painter, widgets
from pyramid_env.play.ui.widgets import Button, Buttons, Entry, Grid, Panel, Placed, PlacedPanel, Row, Text
from pyramid_env.render.layout import status_bar
from pyramid_env.render.scene import darken
from pyramid_env.render.tables import THEMES, Theme, table

MESSAGE_SECONDS = 3.5
ARROWS = {pygame.K_LEFT: (-1, 0), pygame.K_RIGHT: (1, 0), pygame.K_UP: (0, -1), pygame.K_DOWN: (0, 1)}
ENTER = (pygame.K_RETURN, pygame.K_KP_ENTER, pygame.K_SPACE)
_COMMAND = pygame.KMOD_CTRL | pygame.KMOD_GUI
_HIDING = (pygame.WINDOWHIDDEN, pygame.WINDOWMINIMIZED)
_SHOWING = (pygame.WINDOWSHOWN, pygame.WINDOWRESTORED, pygame.WINDOWMAXIMIZED)
_EVERYWHERE = (("F", "Full screen"), ("M", "Mute"), ("?", "This list"), ("Esc", "Close a panel, or leave full screen"))


def key_name(event: Event) -> str:
    """The character that a key typed, or else its name."""
    typed = getattr(event, "unicode", "").lower()
    if typed.isascii() and typed.isprintable() and typed.strip():
        return typed
    return pygame.key.name(event.key) if event.key else ""


class Screen:
    title = "Pyramid"
    controls: ClassVar[Sequence[tuple[str, str]]] = ()

    def __init__(self, store: Store | None) -> None:
        self.store, self.jobs = store, Jobs()
        self.size, self.now = (800, 600), 0.0
        self.stale = self.visible = True
        self.fullscreen = self.closed = False
        self.sounds: list[str] = []
        self.message, self._message_ends = "", 0.0
        self.focus: int | None = None  # among the open panel's buttons
        self._build_panel: Callable[[], Panel] | None = None
        self._placed_panel: PlacedPanel | None = None
        self._placed_tools: Placed | None = None
        self._pointer: Point | None = None
        self._pressed: Rect | None = None
        self._was_moving = False
        self.trouble: list[str] = []  # with the data folder, at the start
        self.options = Preferences()
        try:
            self.options = store.options() if store else self.options
        except InputError as error:
            self.trouble.append(str(error))

    # What a screen fills in.

    def toolbar(self) -> list[Button]:
        raise NotImplementedError

    def table_buttons(self) -> Placed:
        return []

    def arrange(self) -> None:
        """Fit the boards to `area`."""

    def advance(self, seconds: float) -> None:
        """Move on by this much time, which does not pass while the window is out of sight."""

    def table_event(self, event: Event) -> None:
        """A mouse or key event that no button took."""

    def paint_table(self, surface: Surface) -> None:
        raise NotImplementedError

    def paint_effects(self, surface: Surface) -> None:
        """What flies over the table and behind a panel."""

    def escape(self) -> bool:
        """Call off whatever is under way. Returns whether anything was."""
        return False

    @property
    def moving(self) -> bool:
        """Whether the next frame differs from this one."""
        return False

    # What a screen uses.

    @property
    def theme(self) -> Theme:
        return THEMES[self.options.table]

    @property
    def area(self) -> Rect:
        """The table between the two bars."""
        top = status_bar(self.size).bottom
        return Rect(0, top, self.size[0], widgets.toolbar_rect(self.size).top - top)

    @property
    def panel(self) -> PlacedPanel | None:
        if self._placed_panel is None and self._build_panel is not None:
            self._placed_panel = widgets.place_panel(self._build_panel(), self.size, self.close_panel)
        return self._placed_panel

    @property
    def buttons(self) -> Placed:
        """The buttons within reach: a panel's, if one is open."""
        return self.panel.buttons if self.panel else [*self._tools, *self.table_buttons()]

    @property
    def typing(self) -> Entry | None:
        return self.panel.panel.entry if self.panel else None

    def refresh(self) -> None:
        self.stale, self._placed_panel, self._placed_tools = True, None, None

    def open_panel(self, build: Callable[[], Panel]) -> None:
        """Show what `build` returns. It is called again whenever something may have changed."""
        self.escape()
        self._build_panel, self.focus = build, None
        self.refresh()

    def close_panel(self) -> None:
        self._build_panel = None
        self.refresh()

    def alert(self, title: str, text: str) -> None:
        rows: list[Row] = [
            Text(text[:1].upper() + text[1:600]),
            Buttons([Button("OK", self.close_panel, primary=True)]),
        ]
        self.open_panel(lambda: Panel(title, rows, 560))

    def say(self, text: str, seconds: float = MESSAGE_SECONDS) -> None:
        self.message, self._message_ends, self.stale = text, self.now + seconds, True

    def sound(self, name: str) -> None:
        if self.options.sound:
            self.sounds.append(name)

    def change_options(self, **changes: Any) -> None:
        self.options = self.options.changed(**changes)
        if store := self.store:
            self.jobs.run("disk", lambda: store.change_options(**changes), lambda _: None, self.not_saved)

    def not_saved(self, cause: str) -> None:
        self.say(f"Not saved: {cause}", 2 * MESSAGE_SECONDS)

    def help_button(self) -> Button:
        rows = [Grid([*self.controls, *_EVERYWHERE], (1, 3), figures=False)]
        return Button("Controls", lambda: self.open_panel(lambda: Panel("Controls", rows, 640)), "? f1", "help")

    # What its owner calls.

    def resize(self, size: tuple[int, int]) -> None:
        self.size = size
        self.arrange()
        self.refresh()

    def tick(self, now: float) -> None:
        elapsed, self.now = now - self.now, now
        if self.jobs.poll():
            self.refresh()
        if self.message and now >= self._message_ends:
            self.say("")
        if self.visible:
            self.advance(elapsed)
        moving = self.moving
        self.stale |= moving or self._was_moving
        self._was_moving = moving

    def handle(self, event: Event) -> None:
        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
            self.closed = True
        elif event.type in _HIDING or event.type in _SHOWING:
            self.visible = event.type in _SHOWING
        elif event.type == pygame.MOUSEMOTION:
            hover, self._pointer = self._hover, event.pos
            self.stale |= hover != self._hover
            if not self.panel:
                self.table_event(event)
            return
        elif event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP) and event.button == pygame.BUTTON_LEFT:
            self._click(event)  # SDL reports a touch as this button too
        elif event.type == pygame.KEYDOWN:
            self._key(event)
        elif event.type == pygame.WINDOWLEAVE:
            self._pointer = None
        elif event.type == pygame.DROPFILE:
            self.table_event(event)
        self.refresh()

    def paint(self, surface: Surface) -> None:
        if surface.size != self.size:
            self.resize(surface.size)
        self.stale, hover = False, self._hover
        surface.blit(table(self.theme, self.size))
        if self._tools:
            darken(surface, widgets.toolbar_rect(self.size), 190)
        for button, rect in self._tools:
            painter.paint_tool(surface, button, rect, rect == hover)
        for button, rect in self.table_buttons():
            painter.paint_button(surface, button, rect, rect == hover)
        self.paint_table(surface)
        if self.panel:
            painter.dim(surface)
        self.paint_effects(surface)
        if self.panel:
            painter.paint_panel(surface, self.panel, hover, self.focus)
        if self.message:
            painter.paint_message(surface, self.message, self.area)

    def close(self) -> None:
        self.jobs.close()

    # Events.

    @property
    def _tools(self) -> Placed:
        if self._placed_tools is None:
            self._placed_tools = widgets.place_toolbar(self.toolbar(), self.size)
        return self._placed_tools

    @property
    def _hover(self) -> Rect | None:
        pointer = self._pointer
        return next((rect for _, rect in self.buttons if pointer and rect.collidepoint(pointer)), None)

    def _click(self, event: Event) -> None:
        self._pointer = event.pos
        hit, pressed = self._hover, self._pressed
        self._pressed = hit if event.type == pygame.MOUSEBUTTONDOWN else None
        if event.type == pygame.MOUSEBUTTONUP and pressed:
            self.focus = None
            for button, rect in self.buttons:
                if rect == hit == pressed and button.enabled:
                    button.action()
                    break
        elif not self._pressed and not self.panel:
            self.table_event(event)
        if getattr(event, "touch", False):
            self._pointer = None  # a finger does not hover

    def _key(self, event: Event) -> None:
        name, entry, command = key_name(event), self.typing, getattr(event, "mod", 0) & _COMMAND
        if event.key == pygame.K_ESCAPE:
            if self.panel:
                self.close_panel()
            elif not self.escape():
                self.fullscreen = False
        elif entry is not None and self._type(entry, event, bool(command)):
            self.focus = None
        elif command and name != "z":
            return
        elif name in ("f", "f11"):
            self.fullscreen = not self.fullscreen
        elif name == "m":
            self.change_options(sound=not self.options.sound)
            self.say("Sound on" if self.options.sound else "Sound off", 1.2)
        elif keyed := [button for button, _ in self.buttons if name in button.keys.split()]:
            if keyed[0].enabled:
                keyed[0].action()
        elif name == "?":
            self.help_button().action()
        elif self.panel:
            self._steer(event)
        else:
            self.table_event(event)

    def _type(self, entry: Entry, event: Event, command: bool) -> bool:
        typed = getattr(event, "unicode", "")
        if event.key == pygame.K_BACKSPACE:
            entry.set("" if command else entry.text[:-1])
        elif command and event.key == pygame.K_v:
            entry.add(" ".join(pygame.scrap.get_text().split("\n")).strip())
        elif typed and typed.isprintable():
            entry.add(typed)
        else:
            return False
        return True

    def _steer(self, event: Event) -> None:
        """Arrows and Tab walk a panel's buttons, and Enter presses one."""
        buttons = self.buttons
        live = [index for index, (button, _) in enumerate(buttons) if button.enabled]
        primary = next((index for index in live if buttons[index][0].primary), live[-1])
        current = self.focus if self.focus in live else primary
        if event.key in ENTER:
            buttons[current][0].action()
        elif event.key == pygame.K_TAB:
            step = -1 if getattr(event, "mod", 0) & pygame.KMOD_SHIFT else 1
            self.focus = live[(live.index(current) + step) % len(live)]
        elif event.key in ARROWS:
            (right, down), here = ARROWS[event.key], buttons[current][1]

            def distance(index: int) -> float:
                dx, dy = buttons[index][1].centerx - here.centerx, buttons[index][1].centery - here.centery
                if right:
                    return abs(dx) if dx * right > 0 and dy == 0 else math.inf
                return 1000 * abs(dy) + abs(dx) if dy * down > 0 else math.inf

            nearest = min(live, key=distance)
            self.focus = nearest if distance(nearest) < math.inf else current
