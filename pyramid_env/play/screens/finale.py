"""The end of a person's game: what it has earned, the confetti, and the panel that follows the last cards."""

import math
from collections.abc import Callable

from pyramid_env.play.record.saved import Result
from pyramid_env.play.screens.base import Part
from pyramid_env.play.screens.human import Human
from pyramid_env.play.ui import painter
from pyramid_env.play.ui.desk import Desk
from pyramid_env.play.ui.widgets import Award, Panel, Row, Text
from pyramid_env.render import ink
from pyramid_env.render.canvas import Canvas
from pyramid_env.render.motion import FLIGHT_SECONDS


class Finale(Part):
    def __init__(self, desk: Desk, human: Human, panel: Callable[[], Panel]) -> None:
        self._desk, self._human, self._panel = desk, human, panel
        self.honours: list[Row] = []
        self._due, self._confetti_from = math.inf, -math.inf

    @property
    def moving(self) -> bool:
        return self._desk.now < self._confetti_from + painter.CONFETTI_SECONDS

    def finish(self, result: Result) -> None:
        earned = self._desk.keeper.finish(self._human.session, result)
        self.honours = [Award(True)] if earned.award else []
        if earned.note:
            self.honours.append(Text(earned.note, ink.GREEN if earned.is_best else ink.MUTED))

    def announce(self) -> None:
        """Show the panel once the last cards have landed."""
        self._due = self._desk.now + 2 * FLIGHT_SECONDS

    def call_off(self) -> None:
        self._due, self._confetti_from = math.inf, -math.inf

    def advance(self, seconds: float) -> None:
        desk, session = self._desk, self._human.session
        if desk.now >= self._due and not desk.build_panel and not self._human.dealing:
            self._due = math.inf
            desk.sound("win" if session.result == "won" else "remove" if session.game.won else "lose")
            if session.result == "won":
                self._confetti_from = desk.now
            desk.open_panel(self._panel)

    def paint_effects(self, surface: Canvas) -> None:
        if self.moving:
            painter.paint_confetti(surface, self._desk.now - self._confetti_from)
