"""Watching an agent's games, beside the solver's verdicts."""

from collections.abc import Iterator

import numpy as np
import pygame
from pygame import Event, Rect, Surface

from pyramid_env.errors import InputError
from pyramid_env.game import DRAW
from pyramid_env.play.player import Advice, Line
from pyramid_env.play.record.store import Store
from pyramid_env.play.screens.base import Screen
from pyramid_env.play.sounds import action_sound
from pyramid_env.play.ui.widgets import Button
from pyramid_env.render import ink
from pyramid_env.render.board import Board, Marks
from pyramid_env.render.layout import status_bar, unit_of
from pyramid_env.render.motion import FLIGHT_SECONDS, action_slots
from pyramid_env.render.scene import darken, paint_ending, paint_status
from pyramid_env.render.text import deal_text, figures, symbol_text

SPEEDS = (0.25, 0.5, 1, 2, 4, 8)  # moves a second
OPENING_BEATS, BLUNDER_BEATS, ENDING_BEATS = 2, 3, 4  # the moments that last longer than a move
LOOKAHEAD = 4
TIMELINE_MOVES = 70  # the timeline has room for at least this many


def percent(share: float) -> str:
    return "<1%" if 0 < share < 0.005 else f"{share:.0%}"


class WatchScreen(Screen):
    """`game` is the position on show: the line after `at` moves."""

    controls = (
        ("Space", "Pause, or play on"),
        ("Right, Left", "Step, Back"),
        ("Up, Down", "Faster, Slower"),
        ("Home", "Back to the deal"),
        ("Timeline", "Click a move to go there; the red one lost the game"),
        ("N", "Next deal"),
    )

    def __init__(self, store: Store | None, first: Line, rest: Iterator[Line]) -> None:
        super().__init__(store)
        self.speed, self.paused = 1.0, False
        self.board = Board(self.area)
        self.wins = self.finished = 0
        self._rest: Iterator[Line] | None = rest
        self.arrange()
        self._begin(first)

    @property
    def at(self) -> int:
        return len(self.game.actions)

    @property
    def at_end(self) -> bool:
        return self.line.complete and self.at == len(self.line)

    @property
    def advice(self) -> Advice | None:
        return self.line.advice[self.at] if self.at < len(self.line.advice) else None

    @property
    def moving(self) -> bool:
        return self.board.moving(self.now)

    @property
    def strip(self) -> Rect:
        """Under the board: the estimate, the verdict and the timeline."""
        height = round(42 * unit_of(self.size))
        return Rect(0, self.area.bottom - height, self.size[0], height)

    @property
    def timeline(self) -> Rect:
        strip, unit = self.strip, unit_of(self.size)
        return Rect(12 * unit, strip.bottom - 15 * unit, strip.w - 24 * unit, 10 * unit)

    def arrange(self) -> None:
        self.board.place(Rect(0, self.area.y, self.area.w, self.strip.y - self.area.y))

    def _begin(self, line: Line) -> None:
        self.line, self.game = line, line.game.copy(0)
        self._beats = 1.0 - OPENING_BEATS
        self._stepping = self._counted = False
        self.board.deal(self.game, self.now)
        self.refresh()

    def next_deal(self) -> None:
        try:
            line = next(self._rest, None) if self._rest else None
        except InputError as error:
            line = None
            self.alert("The next deal cannot be read", str(error))
        if line is None:
            self._rest = None
            self.say("That was the last deal")
            self.refresh()
        else:
            self._begin(line)

    def go_to(self, moves: int, seconds: float | None = None) -> None:
        self.game, self._beats = self.line.game.copy(moves), 0.0
        self.board.show(self.game, self.now, seconds or min(FLIGHT_SECONDS, 0.7 / self.speed))
        self.refresh()

    def step(self) -> None:
        self.paused = self._stepping = True  # the move is made as soon as the agent has it

    def seek(self, moves: int) -> None:
        self.paused, self._stepping = True, False
        self.go_to(max(moves, 0))

    def toggle(self) -> None:
        self.paused = not self.paused

    def shift_speed(self, steps: int) -> None:
        self.speed = SPEEDS[min(max(SPEEDS.index(self.speed) + steps, 0), len(SPEEDS) - 1)]
        self.say(f"Speed {self.speed:g}×", 1.2)

    def toolbar(self) -> list[Button]:
        return [
            Button("Back", lambda: self.seek(self.at - 1), "left", "back", self.at > 0),
            Button("Play" if self.paused else "Pause", self.toggle, "space p", "play" if self.paused else "pause"),
            Button("Step", self.step, "right", "step", not self.at_end),
            Button("Slower", lambda: self.shift_speed(-1), "down -", "slower", self.speed > SPEEDS[0]),
            Button("Faster", lambda: self.shift_speed(1), "up + =", "faster", self.speed < SPEEDS[-1]),
            Button("Next deal", self.next_deal, "n", "next", self._rest is not None),
            self.help_button(),
        ]

    def table_event(self, event: Event) -> None:
        if event.type == pygame.KEYDOWN and event.key == pygame.K_HOME:
            self.seek(0)
        elif event.type == pygame.MOUSEBUTTONDOWN and self.strip.collidepoint(event.pos):
            self.seek(min(int((event.pos[0] - self.timeline.x) / self._cell_width), len(self.line)))

    def advance(self, seconds: float) -> None:
        line = self.line
        line.extend(self.jobs, self.at + LOOKAHEAD)
        line.judge(self.jobs)
        if self.at_end and not self._counted:
            self._counted = True
            self.finished, self.wins = self.finished + self.game.over, self.wins + self.game.won
            self.refresh()
            if line.error is not None:
                self.paused = True
                self.alert("The agent cannot play", line.error)
        if not self.paused and not self.panel and (self.at < len(line) or self.at_end):
            self._beats += seconds * self.speed
        beats = ENDING_BEATS if self.at_end else BLUNDER_BEATS if self.at == line.blunder else 1
        if self.at < len(line) and (self._stepping or self._beats >= beats):
            self._stepping = False
            self.sound(action_sound(self.game, line.game.actions[self.at]))
            self.go_to(self.at + 1)
        elif self.at_end and self._beats >= beats and self._rest is not None:
            self.next_deal()

    def chances(self) -> tuple[dict[int, float], float | None]:
        """The probability that the agent plays the card in each slot, and that it draws."""
        if self.advice is None:
            return {}, None
        probabilities, slots = np.nan_to_num(self.advice.probabilities), dict[int, float]()
        for action in self.game.legal_actions:
            for slot in action_slots(self.game, action) if action != DRAW else ():
                slots[slot] = slots.get(slot, 0) + float(probabilities[action])
        return slots, float(probabilities[DRAW]) if DRAW in self.game.legal_actions else None

    def verdict(self) -> tuple[str, str]:
        """The solver's view of the position on show, and its colour."""
        verdicts, blunder = self.line.verdicts, self.line.blunder
        if self.at >= len(verdicts):
            return "thinking…", ink.MUTED
        if self.at == blunder:
            return "this move throws the win away", ink.RED
        if blunder is not None and self.at > blunder:
            return f"lost at move {blunder + 1} ({symbol_text(self.game.moves[blunder])})", ink.RED
        if verdicts[self.at] is None:
            return "undecided", ink.MUTED
        if verdicts[self.at]:
            return "won" if self.game.won else "winnable", ink.GREEN
        return "this deal cannot be won" if verdicts[0] is False else "lost", ink.MUTED

    def paint_table(self, surface: Surface) -> None:
        game, line = self.game, self.line
        tally = f" · won {self.wins} of {self.finished}" if self.finished and self.store else ""
        note = f"{deal_text(game)} · {game.rules}{tally}"
        paint_status(
            surface, status_bar(self.size), line.name or "Loading…", note, figures(game, self.options.scoring, None)
        )
        self._paint_strip(surface)
        marks, layout = Marks(), self.board.layout
        if self.at < len(line) and not self.moving:
            action, (slots, draw) = line.game.actions[self.at], self.chances()
            colour = ink.RED if self.at == line.blunder else ink.GOLD
            labels = {slot: percent(share) for slot, share in slots.items()}
            marks = Marks(glows=dict.fromkeys(action_slots(game, action), colour), labels=labels)
            if draw is not None:
                words = f"{game.move_name(DRAW).capitalize()} {percent(draw)}"
                colours = (ink.DARK, colour) if action == DRAW else (ink.WHITE, ink.SHADE)
                badge = ink.pill(words, max(layout.card[0] * 0.15, 10), *colours)
                surface.blit(badge, badge.get_rect(center=layout.draw.center).clamp(layout.area))
        self.board.paint(surface, self.now, self.theme, marks)
        if game.over and not self.moving:
            paint_ending(surface, layout.area, game)

    @property
    def _cell_width(self) -> float:
        return self.timeline.w / max(len(self.line) + 1, TIMELINE_MOVES)

    def _paint_strip(self, surface: Surface) -> None:
        strip, bar, unit, line = self.strip, self.timeline, unit_of(self.size), self.line
        darken(surface, strip)
        estimate = self.advice.win_estimate if self.advice else None
        waiting = self.at == len(line) and not line.complete
        own = "thinking…" if waiting else "–" if estimate is None else percent(estimate)
        left, middle = float(bar.x), strip.y + 14 * unit
        for label, (value, colour) in (("Agent's chance to win", (own, ink.WHITE)), ("Solver", self.verdict())):
            end = ink.put(surface, ink.lettering(label, 12 * unit, ink.MUTED), midleft=(left, middle + 1)).right
            ink.put(surface, ink.lettering(value, 13 * unit, colour, ink.BOLD), midleft=(end + 6 * unit, middle))
            left += 235 * unit
        if self.at < len(line):
            coming = f"Next: {symbol_text(self.game.move_name(line.game.actions[self.at]))}"
            ink.put(surface, ink.lettering(coming, 13 * unit), midright=(bar.right, middle))
        surface.fill("#0c1114", bar)
        width, blunder = self._cell_width, line.blunder
        for move in range(len(line)):
            winnable = move < len(line.verdicts) and line.verdicts[move]
            cell = Rect(bar.x + move * width, bar.y, width - 1, bar.h)
            surface.fill(ink.RED if move == blunder else "#3c9a62" if winnable else "#5b666d", cell)
        surface.fill(ink.WHITE, (bar.x + self.at * width - unit, bar.y - 2 * unit, 3 * unit, bar.h + 4 * unit))
