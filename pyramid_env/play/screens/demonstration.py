"""The solver's win, played out on a person's board."""

import math
from collections.abc import Sequence

import pygame
from pygame import Event

from pyramid_env.game import DRAW
from pyramid_env.play.screens.base import Part
from pyramid_env.play.screens.human import Human
from pyramid_env.play.ui.desk import Desk
from pyramid_env.render import ink
from pyramid_env.render.text import count_text

DRAW_PACE, PAIR_PACE = 0.4, 0.9  # seconds for which a move is lit before it is made


class Demonstration(Part):
    def __init__(self, desk: Desk, human: Human) -> None:
        self._desk, self._human = desk, human
        self.began_at = 0  # the number of moves before it
        self._script: Sequence[int] = ()  # the moves that are still to be shown
        self._wait = 0.0

    @property
    def running(self) -> bool:
        return bool(self._script)

    def start(self, actions: Sequence[int]) -> None:
        self._desk.close_panel()
        self.began_at = len(self._human.game.actions)
        self._cue(actions)

    def handle(self, event: Event) -> bool:
        return self.escape() if event.type in (pygame.MOUSEBUTTONDOWN, pygame.KEYDOWN) else self.running

    def escape(self) -> bool:
        if not self.running:
            return False
        self._cue(())
        self._human.hints.clear()
        return True

    def advance(self, seconds: float) -> None:
        self._wait -= seconds
        if self.running and self._wait <= 0:
            (action, *rest), self._script = self._script, ()
            self._human.session.demonstrated = not rest
            self._human.play(action)
            self._cue(rest)

    def _cue(self, actions: Sequence[int]) -> None:
        self._script, self._human.clock_held = actions, bool(actions)
        if actions:
            self._human.hints.light({actions[0]: ink.HINT})
            self._wait = DRAW_PACE if actions[0] == DRAW else PAIR_PACE
            left = count_text(len(actions), "move")
            self._desk.say(f"Solution: {left} to go. Click or press Esc to take over.", math.inf)
