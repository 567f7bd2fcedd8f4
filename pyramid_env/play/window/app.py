"""The window's contents. It passes time, events and painting on to the components of the screen in view.

It needs no window itself. Its owner calls `tick` with the time, `handle` with each event and `paint` when it is
`stale`, and acts on `fullscreen`, `closed` and the context's `sounds`.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NoReturn

import pygame
from pygame import Event, Rect, Surface

from pyramid_env.game import DRAW, Deal, Game
from pyramid_env.planning import Games
from pyramid_env.play.analysis.partial_game import has_unknown_cards
from pyramid_env.play.window.compiler import CompilerWatch
from pyramid_env.play.window.screens.base import Component
from pyramid_env.play.window.screens.human import PlayScreen
from pyramid_env.play.window.screens.tabs import Tabs
from pyramid_env.play.window.ui import keyboard, menus, painter, text_field, widgets
from pyramid_env.play.window.ui.context import WindowContext
from pyramid_env.play.window.ui.explanation import Explanation
from pyramid_env.play.window.ui.how_to_play import basics_panel
from pyramid_env.play.window.ui.pointer import Pointer
from pyramid_env.play.window.ui.sidebar import Sidebar, sidebar_rect
from pyramid_env.play.window.ui.widgets import Button, Buttons, Panel, WindowLayout
from pyramid_env.render import render_text
from pyramid_env.render.display_list import DirtyRects
from pyramid_env.render.layout import unit_of
from pyramid_env.render.scene import darken, paint_status
from pyramid_env.render.themes import background
from pyramid_env.support.errors import InputError
from pyramid_env.support.jit import COMPILING

_HIDING = (pygame.WINDOWHIDDEN, pygame.WINDOWMINIMIZED)
_SHOWING = (pygame.WINDOWSHOWN, pygame.WINDOWRESTORED, pygame.WINDOWMAXIMIZED)

ShowFirstScreen = Callable[[Tabs], object]


class App:
    def __init__(self, context: WindowContext) -> None:
        self.context, self.tabs = context, Tabs(context)
        self.sidebar, self.visible, self._how_to_play = Sidebar(), True, not context.options.introduced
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
        self.tabs.screen.leave()
        self._compiler.close()
        self.context.close()

    @property
    def stale(self) -> bool:
        return self._stale or self.context.changed

    @property
    def moving(self) -> bool:
        return self._confetti or any(component.moving for component in self._components)

    @property
    def layout(self) -> WindowLayout:
        if self.context.changed:
            self._layout, self._stale, self._laid_out_at = self._lay_out(), True, self.context.now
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
        panel, tabs_end = layout.panel and layout.panel.panel, layout.tabs[-1][1].right if layout.tabs else 0
        paint_status(canvas, layout.status, tabs_end)
        darken(canvas, widgets.toolbar_rect(context.size), 190)
        if layout.side:
            painter.paint_panel(canvas, layout.side)
        elif layout.explained:
            self.sidebar.paint(canvas, context.theme, may_lag=self._laid_out_at == context.now and self.moving)
        painter.paint_buttons(canvas, [*layout.tabs, *layout.tools, *layout.board_buttons], hover)
        for component in () if panel and panel.hides else self._components:
            component.paint(canvas)
        painter.paint_message(canvas, layout.message, widgets.message_rect(context.size))
        if panel and panel.kind == "dialog":
            darken(canvas, surface.get_rect(), 120)
        if self._confetti:
            painter.paint_confetti(canvas, context.now - context.confetti_from)
        if layout.panel:
            painter.paint_panel(canvas, layout.panel)
            painter.paint_buttons(canvas, layout.panel.buttons, hover, context.focus)
        canvas.finish(surface)

    @property
    def _components(self) -> Sequence[Component]:
        return [self.tabs.screen] if self.tabs.screen.dealing else self.tabs.screen.components

    @property
    def _confetti(self) -> bool:
        return self.context.now < self.context.confetti_from + painter.CONFETTI_SECONDS

    @property
    def _hover(self) -> Rect | None:
        return self._pointer.hover(self.layout.buttons)

    def _lay_out(self) -> WindowLayout:
        context, screen, size = self.context, self.tabs.screen, self.context.size
        area, beside, side, buttons = widgets.play_area(size), self._beside(), None, []
        if isinstance(beside, Explanation):
            self.sidebar.place(area, size, beside)
            buttons = self.sidebar.buttons
        elif beside:
            side = widgets.place_panel(beside, size, context.close_panel, sidebar_rect(area, size))
            buttons = side.buttons
        area.w = sidebar_rect(area, size).x if beside else area.w
        for component in self._components:
            component.arrange(area)
        tools, menu = self._tools() if screen.tab else ([], [])
        tabs, placed_tools = widgets.place_bars(self.tabs.buttons() if screen.tab else [], tools, size)
        last_tool, panel = (
            placed_tools[-1][1] if tools else area,
            context.build_panel() if context.build_panel else None,
        )
        messages = context.message or screen.idle_message(), COMPILING if self._compiling else ""
        return WindowLayout(
            status=screen.status(),
            tabs=tabs,
            tools=placed_tools,
            menu=menu,
            board_buttons=[*buttons, *(button for each in self._components for button in each.board_buttons())],
            side=side,
            explained=isinstance(beside, Explanation),
            panel=widgets.place_panel(panel, size, context.close_panel, last_tool) if panel else None,
            message=" · ".join(filter(None, messages)),
        )

    def _beside(self) -> Panel | Explanation | None:
        """The screen's own; or else How to play, where a person plays or waits for the first screen."""
        context, screen = self.context, self.tabs.screen
        own, session = screen.side(), screen.session if isinstance(screen, PlayScreen) else None
        fitting = session is not None or (self._compiling and not screen.tab)
        context.piles_labelled = self._how_to_play and fitting and not own
        dismiss = partial(setattr, self, "_how_to_play", False)
        return basics_panel(context, session, dismiss) if context.piles_labelled else own

    def _tools(self) -> tuple[list[Button], list[Button]]:
        """The toolbar and the menu."""
        context, screen = self.context, self.tabs.screen

        def options() -> Panel:
            return menus.options_panel(context, screen.rules, screen.option_changed, *screen.options_footer())

        def menu() -> Panel:
            items = [Buttons([replace(button, primary=True)], height=30) for button in self._tools()[1]]
            return Panel("Menu", items, 220, kind="menu")

        toggle = partial(setattr, self, "_how_to_play", not self._how_to_play)
        how_to_play = Button("How to play", toggle, "i", "help", chosen=self._how_to_play)
        return [*screen.toolbar(), Button("Menu", partial(context.open_panel, menu), "f10 menu", "menu")], [
            *screen.menu(),
            Button("Deal…", lambda: self._deal_menu().open(), "g", "deal"),
            Button("Options", partial(context.open_panel, options), "o", "options"),
            *([how_to_play] if isinstance(screen, PlayScreen) else []),
            Button("Controls", self._show_controls, "?", "help"),
        ]

    def _show_controls(self) -> None:
        self.context.open_panel(partial(menus.controls_panel, self.tabs.screen.controls, [*chain(*self._tools())]))

    def _deal_menu(self) -> menus.DealMenu:
        return menus.DealMenu(self.context, self.tabs.screen.rules, self._use_deal)

    def _use_deal(self, deal: Deal) -> None:
        with self.context.alerting():
            if has_unknown_cards(deal):
                self.tabs.advise(deal)
            else:
                self.tabs.screen.use_deal(deal)

    def _escape(self) -> bool:
        self.sidebar.scrubbing = False
        return any(component.escape() for component in self._components)

    def _pass_on(self, event: Event) -> None:
        layout = self.layout
        if not layout.panel:
            if not (layout.explained and self.sidebar.handle(event)):
                any(component.handle(event) for component in self._components)
        elif layout.panel.panel.kind == "menu" and event.type == pygame.MOUSEBUTTONUP:  # beside it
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
        elif event.key in keyboard.ENTER and (name != "space" or context.focus is not None):  # Space also makes moves
            layout.buttons[keyboard.focused(layout.buttons, context.focus)][0].action()
        else:
            context.focus = keyboard.steer(layout.buttons, context.focus, event)
