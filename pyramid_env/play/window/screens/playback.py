"""Moving through a game: by itself at some speed, by steps, or off into a variation."""

import math
from collections.abc import Callable
from functools import partial

import pygame
from pygame import Event

from pyramid_env.play.window.screens.analysis_pane import AnalysisPane
from pyramid_env.play.window.screens.base import Component
from pyramid_env.play.window.screens.table import Table
from pyramid_env.play.window.sounds import action_sound
from pyramid_env.play.window.ui.context import WindowContext
from pyramid_env.play.window.ui.widgets import Button
from pyramid_env.render.motion import FLIGHT_SECONDS

SPEEDS = (0.25, 0.5, 1, 2, 4, 8)  # moves a second
OPENING_WAIT, BLUNDER_WAIT, ENDING_WAIT = 2, 4, 4  # in moves: these moments last longer than the others
LOOKAHEAD = 4


class Playback(Component):
    """At the end of a game it calls `go_on`: by itself if `auto_advances` says so, and otherwise on Autoplay."""

    pane: AnalysisPane

    def __init__(self, context: WindowContext, auto_advances: Callable[[], bool], go_on: Callable[[], None]) -> None:
        self._context, self._auto_advances, self._go_on = context, auto_advances, go_on
        self.speed, self.paused, self.table = 1.0, False, Table(context, self.play)

    def begin(self, pane: AnalysisPane, paused: bool, find_blunder: bool = False) -> None:
        self.pane, self.paused = pane, paused
        self._wanted = 0.0  # the number of moves to go on to, as soon as the agent has made them
        self._show(0)
        self._waited, self._finding = 1.0 - OPENING_WAIT, find_blunder

    def seek(self, moves: int) -> None:
        self.pause()
        self._go_to(moves)

    def pause(self) -> None:
        self.paused, self._wanted, self._finding = True, 0, False

    def play(self, action: int) -> None:
        """Make this legal move. Unless it is the game's next, it begins a variation."""
        pane = self.pane
        if pane.analysed.game.actions[pane.at : pane.at + 1] != [action]:
            pane.explore([action], "Exploring")
        self._context.sound(action_sound(pane.game, action))
        self.seek(pane.at + 1)

    def tools(self) -> list[Button]:
        pane = self.pane
        label, icon = ("Autoplay", "play") if self.paused else ("Pause", "pause")
        return [
            Button("Back", partial(self.seek, pane.at - 1), "left", "back", pane.at > 0),
            Button(label, self._toggle, "space p", icon),
            Button("Step", partial(self._step_to, pane.at + 1), "right", "step", not pane.at_end),
        ]

    def menu(self) -> list[Button]:
        return [
            Button("Slower", partial(self._shift_speed, -1), "down -", "slower", self.speed > SPEEDS[0]),
            Button("Faster", partial(self._shift_speed, 1), "up + =", "faster", self.speed < SPEEDS[-1]),
        ]

    def point(self, action: int | None) -> None:
        self._context.changed |= action != self.pane.pointed
        self.pane.pointed = action

    def handle(self, event: Event) -> bool:
        """To look at a move or to take a card pauses. The cards get no keys, which step through the game here."""
        key = getattr(event, "key", None)
        on_card = event.type == pygame.MOUSEBUTTONDOWN and self.table.board.slot_at(event.pos) is not None
        if key in (pygame.K_HOME, pygame.K_END):
            self.seek(len(self.pane.analysed) if key == pygame.K_END else 0)
            self._step_to(math.inf if key == pygame.K_END else 0)
        elif key == pygame.K_TAB or on_card:
            self.pause()
        return key is not None

    def advance(self, seconds: float) -> None:
        pane, analysed, jobs = self.pane, self.pane.analysed, self._context.jobs
        analysed.request_advice(jobs, pane.at + LOOKAHEAD if analysed.plays else len(analysed) + 1)
        analysed.request_verdict(jobs)
        if not self._finding or len(analysed.winnable) > len(analysed):  # the losing move comes first
            analysed.request_analysis(jobs, pane.at)
        if self._finding and analysed.blunder is not None:
            self.seek(analysed.blunder)
        if not self.paused and (pane.at < len(analysed) or pane.at_end):
            self._waited += seconds * self.speed
        wait = ENDING_WAIT if pane.at_end else BLUNDER_WAIT if pane.at == analysed.blunder else 1
        if pane.at < len(analysed) and (pane.at < self._wanted or self._waited >= wait):
            if self._wanted < math.inf:
                self._context.sound(action_sound(pane.game, analysed.game.actions[pane.at]))
            self._go_to(pane.at + 1)
        elif pane.at_end and not self.paused and not self._auto_advances():
            self.paused = self._context.changed = True
        elif pane.at_end and self._waited >= wait:
            self._waited = 0
            self._go_on()

    def _go_to(self, moves: int) -> None:
        self._waited, self._finding = 0.0, False
        self.pane.go_to(moves)
        self._show(min(FLIGHT_SECONDS, 0.7 / self.speed))

    def _show(self, seconds: float) -> None:
        self.table.board.show(self.pane.game, self._context.now, seconds)
        self.table.follow(self.pane.game)
        self._context.changed = True

    def _step_to(self, moves: float) -> None:
        self.paused, self._wanted = True, moves

    def _toggle(self) -> None:
        if self.paused and self.pane.at_end:
            self._go_on()
        else:
            self.paused, self._wanted = not self.paused, 0

    def _shift_speed(self, steps: int) -> None:
        self.speed = SPEEDS[SPEEDS.index(self.speed) + steps]
        self._context.say(f"Speed {self.speed:g}×", 1.2)
