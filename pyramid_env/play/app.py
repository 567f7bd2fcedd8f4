"""All that is in the window. It passes time, events and painting on to the parts of the screen in view.

It needs no window itself. Its owner calls `tick` with the time, `handle` with each event and `paint` when it is
`stale`, and acts on `fullscreen`, `closed` and the desk's `sounds`.
"""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NoReturn

import pygame
from pygame import Event, Rect, Surface

from pyramid_env.errors import InputError
from pyramid_env.game import DRAW, Deal, Game
from pyramid_env.jit import COMPILING
from pyramid_env.planning import Games
from pyramid_env.play.compiler import CompilerWatch
from pyramid_env.play.screens.base import Part
from pyramid_env.play.screens.tabs import Tabs
from pyramid_env.play.situation import has_unknown_cards
from pyramid_env.play.ui import keyboard, menus, painter, text_field, widgets
from pyramid_env.play.ui.desk import Desk
from pyramid_env.play.ui.pointer import Pointer
from pyramid_env.play.ui.primer import Primer
from pyramid_env.play.ui.widgets import Button, Frame
from pyramid_env.render import render_text
from pyramid_env.render.canvas import Recorder
from pyramid_env.render.layout import unit_of
from pyramid_env.render.scene import Status, darken
from pyramid_env.render.tables import table

_HIDING = (pygame.WINDOWHIDDEN, pygame.WINDOWMINIMIZED)
_SHOWING = (pygame.WINDOWSHOWN, pygame.WINDOWRESTORED, pygame.WINDOWMAXIMIZED)

Opening = Callable[[Tabs], object]  # it shows the first screen


class App:
    def __init__(self, desk: Desk) -> None:
        self.desk, self.tabs = desk, Tabs(desk)
        self.primer, self._pointer, self._compiler = Primer(desk, self._show_controls), Pointer(), CompilerWatch()
        self._recorder, self.visible = Recorder(), True
        self.fullscreen = self.closed = False
        self._stale = self._was_moving = self._compiling = False

    def open(self, prepare: Callable[[], Opening]) -> None:
        """The table stays empty until `prepare` has run in the background. If it fails, `tick` raises `InputError`."""

        def work() -> Opening:
            opening = prepare()
            # Numba compiles one kernel at a time, so one that the painting thread first used in mid-game would freeze
            # the window for as long as an agent or the solver is being compiled. This uses them all.
            game = Game(str(Game(0, moves=[DRAW])), moves=[DRAW])
            render_text(game)
            Games.arranged(game.view(), [game.unseen]).step([DRAW])
            self.desk.keeper.read_record()
            return opening

        def refuse(cause: str) -> NoReturn:
            raise InputError(cause)

        self.desk.jobs.run("agent", work, lambda opening: opening(self.tabs), refuse)

    def close(self) -> None:
        for part in self._parts:
            part.leave()
        self._compiler.close()
        self.desk.close()

    @property
    def stale(self) -> bool:
        return self._stale or self.desk.changed

    @property
    def moving(self) -> bool:
        return any(part.moving for part in self._parts)

    @property
    def frame(self) -> Frame:
        if self.desk.changed:
            self._frame, self._stale = self._lay_out(), True
            self.desk.changed = False
        return self._frame

    def tick(self, now: float) -> None:
        desk, elapsed = self.desk, now - self.desk.now
        running = self.visible and not desk.build_panel
        desk.tick(now)
        if desk.build_panel:
            self._escape()
        for part in self._parts:
            part.advance(elapsed if running else 0)
        moving, compiling = self.moving, self._compiler.busy
        self._stale |= moving or self._was_moving
        desk.changed |= compiling != self._compiling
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
            self._recorder.forget()
        elif event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP) and event.button == pygame.BUTTON_LEFT:
            self.desk.focus = None  # SDL reports a touch as this button too
            if not self._pointer.click(event, self.frame.buttons):
                self._pass_on(event)
        elif event.type == pygame.KEYDOWN:
            self._key(event)
        elif event.type == pygame.MOUSEWHEEL:
            self._pass_on(event)
        elif event.type == pygame.WINDOWLEAVE:
            self._pointer.at = None
        elif event.type == pygame.DROPFILE and self.tabs.screen.tab:
            self._deal_menu().open_file(Path(event.file))
        self.desk.changed = True

    def paint(self, surface: Surface) -> None:
        desk = self.desk
        desk.changed, desk.size = desk.changed or desk.size != surface.size, surface.size
        frame, hover, canvas = self.frame, self._hover, self._recorder
        self._stale = False
        canvas.begin(surface)
        canvas.blit(table(desk.theme, desk.size), (0, 0))
        self.primer.paint(canvas)
        for part in self._parts:
            part.paint_ground(canvas)
        painter.paint_bars(canvas, frame, hover)
        for part in () if frame.panel and frame.panel.panel.hides else self._parts:
            part.paint(canvas)
        painter.paint_message(canvas, frame.message, widgets.message_rect(desk.size))
        if frame.panel and frame.panel.panel.dims:
            darken(canvas, surface.get_rect(), 120)
        for part in self._parts:
            part.paint_effects(canvas)
        if frame.panel:
            painter.paint_panel(canvas, frame.panel, hover, desk.focus)
        canvas.finish(surface)

    @property
    def _parts(self) -> Sequence[Part]:
        return self.tabs.screen.parts

    @property
    def _hover(self) -> Rect | None:
        return self._pointer.hover(self.frame.buttons)

    def _lay_out(self) -> Frame:
        desk, screen, area = self.desk, self.tabs.screen, widgets.table_rect(self.desk.size)
        self.primer.offer(screen.is_played, self._compiling and not screen.tab)
        area.h -= self.primer.rect.h
        for part in self._parts:
            part.arrange(area)
        news = next(filter(None, (part.news() for part in self._parts)), "" if screen.tab else "Shuffling…")
        return Frame(
            status=next(filter(None, (part.status() for part in self._parts)), Status("Pyramid")),
            tabs=widgets.place_tabs(self.tabs.buttons(), desk.size),
            tools=widgets.place_toolbar([*screen.toolbar(), *self._tools()] if screen.tab else [], desk.size),
            table_buttons=[*self.primer.buttons, *(button for part in self._parts for button in part.table_buttons())],
            panel=desk.build_panel and widgets.place_panel(desk.build_panel(), desk.size, desk.close_panel),
            message=" · ".join(filter(None, [desk.message or news, COMPILING if self._compiling else ""])),
        )

    def _tools(self) -> list[Button]:
        """Those that every screen has."""
        desk, screen = self.desk, self.tabs.screen

        def options() -> widgets.Panel:
            return menus.options_panel(desk, screen.rules, self._options_changed, *screen.under_options())

        controls = Button("Controls", self._show_controls, icon="help")
        return [
            Button("Deal…", lambda: self._deal_menu().open(), "g", "deal"),
            Button("Options", partial(desk.open_panel, options), "o", "options"),
            self.primer.tool if screen.is_played else controls,
        ]

    def _show_controls(self) -> None:
        self.desk.open_panel(partial(menus.controls_panel, self.tabs.screen.controls))

    def _deal_menu(self) -> menus.DealMenu:
        return menus.DealMenu(self.desk, self.tabs.screen.rules, self._use_deal)

    def _use_deal(self, deal: Deal) -> None:
        with self.desk.alerting():
            if has_unknown_cards(deal):
                self.tabs.advise(deal, self.tabs.screen.rules)
            else:
                for part in self._parts:
                    part.use_deal(deal)

    def _options_changed(self, names: set[str]) -> None:
        for part in self._parts:
            part.options_changed(names)

    def _escape(self) -> bool:
        return any(part.escape() for part in self._parts)

    def _pass_on(self, event: Event) -> None:
        frame = self.frame
        if not frame.panel:
            any(part.handle(event) for part in self._parts)
        elif frame.entry and (rect := frame.entry_rect) and hasattr(event, "pos") and rect.collidepoint(event.pos):
            dragging = event.type == pygame.MOUSEMOTION and any(getattr(event, "buttons", ()))
            if dragging or event.type == pygame.MOUSEBUTTONDOWN:
                text_field.point_at(frame.entry, rect, unit_of(self.desk.size), event.pos, select=dragging)
                self._stale = True

    def _key(self, event: Event) -> None:
        desk, frame, name = self.desk, self.frame, keyboard.key_name(event)
        if event.key == pygame.K_ESCAPE:
            if frame.panel:
                desk.close_panel()
            elif not self._escape():
                self.fullscreen = False
        elif frame.entry is not None and text_field.type_into(frame.entry, event, desk.focus is None):
            desk.focus = None
        elif name in ("f", "f11"):
            self.fullscreen = not self.fullscreen
        elif name == "m":
            desk.keeper.change_options(sound=not desk.keeper.options.sound)
            desk.say("Sound on" if desk.keeper.options.sound else "Sound off", 1.2)
        elif name in ("?", "f1"):
            self._show_controls()
        elif keyed := [button for button, _ in frame.buttons if name in button.keys.split()]:
            if keyed[0].enabled:
                keyed[0].action()
        elif not frame.panel:
            self._pass_on(event)
        elif event.key in keyboard.ENTER:
            frame.buttons[keyboard.focused(frame.buttons, desk.focus)][0].action()
        else:
            desk.focus = keyboard.steer(frame.buttons, desk.focus, event)
