"""The end of a person's game: what it has earned, the confetti, and the panel that follows the last cards."""

import math
from collections.abc import Callable

from pyramid_env.play.window.screens.base import Component
from pyramid_env.play.window.screens.human import HumanSide
from pyramid_env.play.window.ui import painter
from pyramid_env.play.window.ui.context import WindowContext
from pyramid_env.play.window.ui.widgets import Award, Panel, Row, Text
from pyramid_env.render import gfx
from pyramid_env.render.display_list import DrawTarget
from pyramid_env.render.motion import FLIGHT_SECONDS


class GameOver(Component):
    def __init__(self, context: WindowContext, human: HumanSide, panel: Callable[[], Panel]) -> None:
        self._context, self._human, self._panel = context, human, panel
        self._due, self._confetti_from = math.inf, -math.inf

    @property
    def moving(self) -> bool:
        return self._context.now < self._confetti_from + painter.CONFETTI_SECONDS

    @property
    def achievements(self) -> list[Row]:
        earned = self._human.earned
        award: list[Row] = [Award(True)] if earned.award else []
        return [*award, Text(earned.note, gfx.GREEN if earned.is_best else gfx.MUTED)] if earned.note else award

    def follow(self, just_ended: bool) -> None:
        """After a change of position."""
        if just_ended:
            self.schedule_panel()
        elif not self._human.ended:
            self.cancel()

    def schedule_panel(self) -> None:
        """Show the panel once the last cards have landed."""
        self._due = self._context.now + 2 * FLIGHT_SECONDS

    def cancel(self) -> None:
        self._due, self._confetti_from = math.inf, -math.inf

    def advance(self, seconds: float) -> None:
        context, session = self._context, self._human.session
        if context.now >= self._due and not context.build_panel and not self._human.dealing:
            self._due = math.inf
            context.sound("win" if session.result == "won" else "remove" if session.game.won else "lose")
            if session.result == "won":
                self._confetti_from = context.now
            context.open_panel(self._panel)

    def paint_effects(self, surface: DrawTarget) -> None:
        if self.moving:
            painter.paint_confetti(surface, self._context.now - self._confetti_from)
