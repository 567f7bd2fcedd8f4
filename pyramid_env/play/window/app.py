"""The window's contents. It passes time, events and painting on to the components of the screen in view.

It needs no window itself. Its owner calls `tick` with the time, `handle` with each event and `paint` when it is
`stale`, and acts on `fullscreen`, `closed` and the context's `sounds`.
"""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NoReturn

import pygame
from pygame import Event, Rect, Surface

from pyramid_env.game import DRAW, Deal, Game
from pyramid_env.planning import Games
from pyramid_env.play.analysis.partial_game import has_unknown_cards
from pyramid_env.play.record.session import Session
from pyramid_env.play.window.compiler import CompilerWatch
from pyramid_env.play.window.screens.base import Component
from pyramid_env.play.window.screens.human import HumanSide
from pyramid_env.play.window.screens.tabs import Tabs
from pyramid_env.play.window.ui import keyboard, menus, painter, text_field, widgets
from pyramid_env.play.window.ui.context import WindowContext
from pyramid_env.play.window.ui.how_to_play import HowToPlay
from pyramid_env.play.window.ui.pointer import Pointer
from pyramid_env.play.window.ui.record_menu import RecordMenu
from pyramid_env.play.window.ui.widgets import Button, WindowLayout
from pyramid_env.render import render_text
from pyramid_env.render.display_list import DirtyRects
from pyramid_env.render.layout import unit_of
from pyramid_env.render.scene import Status, darken
from pyramid_env.render.themes import background
from pyramid_env.support.errors import InputError
from pyramid_env.support.jit import COMPILING

_HIDING = (pygame.WINDOWHIDDEN, pygame.WINDOWMINIMIZED)
_SHOWING = (pygame.WINDOWSHOWN, pygame.WINDOWRESTORED, pygame.WINDOWMAXIMIZED)

ShowFirstScreen = Callable[[Tabs], object]


class App:
    def __init__(self, context: WindowContext) -> None:
        self.context, self.tabs = context, Tabs(context)
        self.how_to_play, self.visible = HowToPlay(context), True
        self._pointer, self._compiler, self._dirty_rects = Pointer(), CompilerWatch(), DirtyRects()
        self.fullscreen = self.closed = False
        self._stale = self._was_moving = self._compiling = False

    def open(self, prepare: Callable[[], ShowFirstScreen]) -> None:
        """The table stays empty until `prepare` has run in the background. If it fails, `tick` raises `InputError`."""

        def work() -> ShowFirstScreen:
            show_first = prepare()
            # Numba compiles one kernel at a time, so one that the painting thread first used in mid-game would freeze
            # the window for as long as an agent or the solver is being compiled. This uses them all.
            game = Game(str(Game(0, moves=["draw"])), moves=["draw"])
            render_text(game)
            Games.arranged(game.view(), [game.unseen]).step([DRAW])
            self.context.profile.read_record()
            return show_first

        def refuse(cause: str) -> NoReturn:
            raise InputError(cause)

        self.context.jobs.run("agent", work, lambda show_first: show_first(self.tabs), refuse)

    def close(self) -> None:
        for component in self._components:
            component.leave()
        self._compiler.close()
        self.context.close()

    @property
    def stale(self) -> bool:
        return self._stale or self.context.changed

    @property
    def moving(self) -> bool:
        return any(component.moving for component in self._components)

    @property
    def layout(self) -> WindowLayout:
        if self.context.changed:
            self._layout, self._stale = self._lay_out(), True
            self.context.changed = False
        return self._layout

    def tick(self, now: float) -> None:
        context, elapsed = self.context, now - self.context.now
        running = self.visible and not context.build_panel
        context.tick(now)
        if context.build_panel:
            self._escape()
        for component in self._components:
            component.advance(elapsed if running else 0)
        moving, compiling = self.moving, self._compiler.busy
        self._stale |= moving or self._was_moving
        context.changed |= compiling != self._compiling
        self._was_moving, self._compiling = moving, compiling

    def handle(self, event: Event) -> None:
        if event.type == pygame.MOUSEMOTION:
            hover, self._pointer.at = self._hover, event.pos
            self._stale |= hover != self._hover
            self._pass_on(event)
            return
        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
            self.closed = True
        elif event.type in _HIDING:
            self.visible = False
        elif event.type in (*_SHOWING, pygame.WINDOWEXPOSED, pygame.WINDOWSIZECHANGED):
            self.visible |= event.type in _SHOWING
            self._dirty_rects.forget()
        elif event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP) and event.button == pygame.BUTTON_LEFT:
            self.context.focus = None  # SDL reports a touch as this button too
            if not self._pointer.click(event, self.layout.buttons):
                self._pass_on(event)
        elif event.type == pygame.KEYDOWN:
            self._key(event)
        elif event.type == pygame.MOUSEWHEEL:
            self._pass_on(event)
        elif event.type == pygame.WINDOWLEAVE:
            self._pointer.at = None
        elif event.type == pygame.DROPFILE and self.tabs.screen.tab:
            self._deal_menu().open_file(Path(event.file))
        self.context.changed = True

    def paint(self, surface: Surface) -> None:
        context = self.context
        context.changed, context.size = context.changed or context.size != surface.size, surface.size
        layout, hover, canvas = self.layout, self._hover, self._dirty_rects
        self._stale = False
        canvas.begin(surface)
        canvas.blit(background(context.theme, context.size), (0, 0))
        self.how_to_play.paint(canvas)
        for component in self._components:
            component.paint_background(canvas)
        painter.paint_bars(canvas, layout, hover)
        for component in () if layout.panel and layout.panel.panel.hides else self._components:
            component.paint(canvas)
        painter.paint_message(canvas, layout.message, widgets.message_rect(context.size))
        if layout.panel and layout.panel.panel.dims:
            darken(canvas, surface.get_rect(), 120)
        for component in self._components:
            component.paint_effects(canvas)
        if layout.panel:
            painter.paint_panel(canvas, layout.panel, hover, context.focus)
        canvas.finish(surface)

    @property
    def _components(self) -> Sequence[Component]:
        return self.tabs.screen.components

    @property
    def _session(self) -> Session | None:
        """The game that a person plays on the screen in view."""
        return next((each.session for each in self._components if isinstance(each, HumanSide)), None)

    @property
    def _hover(self) -> Rect | None:
        return self._pointer.hover(self.layout.buttons)

    def _lay_out(self) -> WindowLayout:
        context, screen, area = self.context, self.tabs.screen, widgets.play_area(self.context.size)
        self.how_to_play.offer(self._session, self._compiling and not screen.tab)
        area.h -= self.how_to_play.rect.h
        for component in self._components:
            component.arrange(area)
        message = context.message or next(filter(None, (each.idle_message() for each in screen.components)), "")
        message = message or ("" if screen.tab else "Shuffling…")
        buttons = [button for each in screen.components for button in each.board_buttons()]
        tools, menu = self._tools() if screen.tab else ([], [])
        placed_tools, panel = widgets.place_toolbar(tools, context.size), None
        if context.build_panel and (built := context.build_panel()).menu:
            panel = widgets.place_menu(built, context.size, placed_tools[-1][1], context.close_panel)
        elif context.build_panel:
            panel = widgets.place_panel(built, context.size, context.close_panel)
        return WindowLayout(
            status=next(filter(None, (component.status() for component in self._components)), Status("Pyramid")),
            tabs=widgets.place_tabs(self.tabs.buttons(), context.size),
            tools=placed_tools,
            menu=menu,
            board_buttons=[*self.how_to_play.buttons, *buttons],
            panel=panel,
            message=" · ".join(filter(None, [message, COMPILING if self._compiling else ""])),
        )

    def _tools(self) -> tuple[list[Button], list[Button]]:
        """The toolbar and the menu."""
        context, screen = self.context, self.tabs.screen

        def options() -> widgets.Panel:
            return menus.options_panel(context, screen.rules, self._option_changed, *screen.options_footer())

        def menu_panel() -> widgets.Panel:
            return widgets.Panel("Menu", [], dims=False, menu=self._tools()[1])

        tools, room, session = screen.toolbar(), widgets.MOST_TOOLS - 1, self._session
        record = (
            [Button("Record", RecordMenu(context, session, self.tabs.watch).open, "t", "record")] if session else []
        )
        return [*tools[:room], Button("Menu", partial(context.open_panel, menu_panel), "f10 menu", "menu")], [
            *tools[room:],
            *screen.menu(),
            *record,
            Button("Deal…", lambda: self._deal_menu().open(), "g", "deal"),
            Button("Options", partial(context.open_panel, options), "o", "options"),
            *([self.how_to_play.tool] if session else []),
            Button("Controls", self._show_controls, "?", "help"),
        ]

    def _show_controls(self) -> None:
        self.context.open_panel(partial(menus.controls_panel, self.tabs.screen.controls))

    def _deal_menu(self) -> menus.DealMenu:
        return menus.DealMenu(self.context, self.tabs.screen.rules, self._use_deal)

    def _use_deal(self, deal: Deal) -> None:
        with self.context.alerting():
            if has_unknown_cards(deal):
                self.tabs.advise(deal)
            else:
                for component in self._components:
                    component.use_deal(deal)

    def _option_changed(self, name: str) -> None:
        for component in self._components:
            component.option_changed(name)

    def _escape(self) -> bool:
        return any(component.escape() for component in self._components)

    def _pass_on(self, event: Event) -> None:
        layout = self.layout
        if not layout.panel:
            any(component.handle(event) for component in self._components)
        elif layout.panel.panel.menu and event.type == pygame.MOUSEBUTTONUP:  # beside it
            self.context.close_panel()
        elif layout.entry and (rect := layout.entry_rect) and hasattr(event, "pos") and rect.collidepoint(event.pos):
            dragging = event.type == pygame.MOUSEMOTION and any(getattr(event, "buttons", ()))
            if dragging or event.type == pygame.MOUSEBUTTONDOWN:
                text_field.point_at(layout.entry, rect, unit_of(self.context.size), event.pos, select=dragging)
                self._stale = True

    def _key(self, event: Event) -> None:
        context, layout, name = self.context, self.layout, keyboard.key_name(event)
        if event.key == pygame.K_ESCAPE:
            if layout.panel:
                context.close_panel()
            elif not self._escape():
                self.fullscreen = False
        elif layout.entry is not None and text_field.type_into(layout.entry, event, context.focus is None):
            context.focus = None
        elif name in ("f", "f11"):
            self.fullscreen = not self.fullscreen
        elif name == "m":
            context.profile.change_options(sound=not context.options.sound)
            context.say("Sound on" if context.options.sound else "Sound off", 1.2)
        elif (keyed := layout.keyed(name)) and not (layout.panel and event.key in keyboard.ARROWS):
            if keyed.enabled:
                keyed.action()
        elif name in ("?", "f1"):
            self._show_controls()
        elif not layout.panel:
            self._pass_on(event)
        elif event.key in keyboard.ENTER:
            layout.buttons[keyboard.focused(layout.buttons, context.focus)][0].action()
        else:
            context.focus = keyboard.steer(layout.buttons, context.focus, event)
