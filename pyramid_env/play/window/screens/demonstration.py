"""The solver's win, played out on a person's board."""

import math
from collections.abc import Sequence

import pygame
from pygame import Event

from pyramid_env.game import DRAW
from pyramid_env.play.window.screens.base import Component
from pyramid_env.play.window.screens.human import HumanSide
from pyramid_env.play.window.ui.context import WindowContext
from pyramid_env.render import gfx
from pyramid_env.render.text import count_text

DRAW_PACE, PAIR_PACE = 0.4, 0.9  # seconds for which a move is lit before it is made


class Demonstration(Component):
    def __init__(self, context: WindowContext, human: HumanSide) -> None:
        self._context, self._human = context, human
        self.began_at = 0  # the number of moves before it
        self._remaining: Sequence[int] = ()  # the moves that are still to be shown
        self._wait = 0.0

    @property
    def running(self) -> bool:
        return bool(self._remaining)

    def start(self, actions: Sequence[int]) -> None:
        self._context.close_panel()
        self.began_at = len(self._human.game.actions)
        self._highlight_next(actions)

    def handle(self, event: Event) -> bool:
        return self.escape() if event.type in (pygame.MOUSEBUTTONDOWN, pygame.KEYDOWN) else self.running

    def escape(self) -> bool:
        if not self.running:
            return False
        self._highlight_next(())
        self._human.hints.clear()
        return True

    def advance(self, seconds: float) -> None:
        self._wait -= seconds
        if self.running and self._wait <= 0:
            (action, *rest), self._remaining = self._remaining, ()
            self._human.session.demonstrated = not rest
            self._human.play(action)
            self._highlight_next(rest)

    def _highlight_next(self, actions: Sequence[int]) -> None:
        self._remaining, self._human.clock_held = actions, bool(actions)
        if actions:
            self._human.hints.light({actions[0]: gfx.HINT})
            self._wait = DRAW_PACE if actions[0] == DRAW else PAIR_PACE
            left = count_text(len(actions), "move")
            self._context.say(f"Solution: {left} to go. Click or press Esc to take over.", math.inf)
