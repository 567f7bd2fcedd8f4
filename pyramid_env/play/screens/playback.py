"""Moving through a line: by itself at some speed, by steps, or along the timeline."""

from collections.abc import Callable
from functools import partial

import pygame
from pygame import Event

from pyramid_env.play.screens.base import Part
from pyramid_env.play.screens.lesson import Lesson
from pyramid_env.play.sounds import action_sound
from pyramid_env.play.ui.desk import Desk
from pyramid_env.play.ui.widgets import Button
from pyramid_env.render.motion import FLIGHT_SECONDS

SPEEDS = (0.25, 0.5, 1, 2, 4, 8)  # moves a second
OPENING_BEATS, BLUNDER_BEATS, ENDING_BEATS = 2, 4, 4  # the moments that last longer than a move
LOOKAHEAD = 4


class Playback(Part):
    """At the end of a game it calls `onward`: by itself if `goes_on` says so, and otherwise on Autoplay."""

    lesson: Lesson

    def __init__(self, desk: Desk, goes_on: Callable[[], bool], onward: Callable[[], None]) -> None:
        self._desk, self._goes_on, self._onward = desk, goes_on, onward
        self.speed, self.paused = 1.0, False

    def begin(self, lesson: Lesson, paused: bool, find_blunder: bool = False) -> None:
        self.lesson, self.paused, self._finding = lesson, paused, find_blunder
        self._beats = 1.0 - OPENING_BEATS
        self._stepping = self._scrubbing = False

    @property
    def moving(self) -> bool:
        return self.lesson.board.moving(self._desk.now)

    def seek(self, moves: int) -> None:
        self.pause()
        self._go_to(moves)

    def pause(self) -> None:
        self.paused, self._stepping, self._finding = True, False, False

    def play(self, action: int) -> None:
        """Make this legal move. Unless it is the line's next, it begins a variation."""
        lesson = self.lesson
        if lesson.line.game.actions[lesson.at : lesson.at + 1] != [action]:
            lesson.explore([action], "Exploring")
        self._desk.sound(action_sound(lesson.game, action))
        self.seek(lesson.at + 1)

    def tools(self) -> list[Button]:
        lesson = self.lesson
        label, icon = ("Autoplay", "play") if self.paused else ("Pause", "pause")
        return [
            Button("Back", partial(self.seek, lesson.at - 1), "left", "back", lesson.at > 0),
            Button(label, self._toggle, "space p", icon),
            Button("Step", self._step, "right", "step", not lesson.at_end),
            Button("Slower", partial(self._shift_speed, -1), "down -", "slower", self.speed > SPEEDS[0]),
            Button("Faster", partial(self._shift_speed, 1), "up + =", "faster", self.speed < SPEEDS[-1]),
        ]

    def handle(self, event: Event) -> bool:
        sidebar, moves = self.lesson.sidebar, len(self.lesson.line)
        if event.type == pygame.KEYDOWN and event.key in (pygame.K_HOME, pygame.K_END):
            self.seek(moves if event.key == pygame.K_END else 0)
        elif event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            self._scrubbing = event.type == pygame.MOUSEBUTTONDOWN and sidebar.plot.collidepoint(event.pos)
        if self._scrubbing and hasattr(event, "pos"):
            self.seek(sidebar.position_at(event.pos[0], moves))
        return False

    def escape(self) -> bool:
        self._scrubbing = False
        return False

    def advance(self, seconds: float) -> None:
        lesson, line, jobs = self.lesson, self.lesson.line, self._desk.jobs
        line.extend(jobs, lesson.at + LOOKAHEAD if line.plays else len(line) + 1)
        line.judge(jobs)
        if not self._finding or len(line.verdicts) > len(line):  # the losing move comes first
            line.analyse(jobs, lesson.at)
        if self._finding and line.blunder is not None:
            self.seek(line.blunder)
        if not self.paused and (lesson.at < len(line) or lesson.at_end):
            self._beats += seconds * self.speed
        beats = ENDING_BEATS if lesson.at_end else BLUNDER_BEATS if lesson.at == line.blunder else 1
        if lesson.at < len(line) and (self._stepping or self._beats >= beats):
            self._stepping = False
            self._desk.sound(action_sound(lesson.game, line.game.actions[lesson.at]))
            self._go_to(lesson.at + 1)
        elif lesson.at_end and not self.paused and not self._goes_on():
            self.paused = self._desk.changed = True
        elif lesson.at_end and self._beats >= beats:
            self._beats = 0
            self._onward()

    def _go_to(self, moves: int) -> None:
        self._beats, self._finding, self._desk.changed = 0.0, False, True
        self.lesson.go_to(moves, self._desk.now, min(FLIGHT_SECONDS, 0.7 / self.speed))

    def _step(self) -> None:
        self.paused = self._stepping = True  # the move is made as soon as the agent has it

    def _toggle(self) -> None:
        if self.paused and self.lesson.at_end:
            self._onward()
        else:
            self.paused = not self.paused

    def _shift_speed(self, steps: int) -> None:
        self.speed = SPEEDS[SPEEDS.index(self.speed) + steps]
        self._desk.say(f"Speed {self.speed:g}×", 1.2)
