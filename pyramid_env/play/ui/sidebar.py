"""The explanation beside a watched board: the verdict, the ranked moves, the talon, and the chance of winning."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise, product
from typing import NamedTuple

import pygame
from pygame import Rect, Surface, Vector2

from pyramid_env.game import card_name, rank_of, suit_of
from pyramid_env.game.cards import DECK
from pyramid_env.play.narration import Tone, Verdict
from pyramid_env.play.ui.painter import DISABLED, PANEL, RAISED, SUNKEN, paint_text
from pyramid_env.render import ink
from pyramid_env.render.artwork import PAPER
from pyramid_env.render.canvas import Canvas
from pyramid_env.render.cards import RANK_LABELS
from pyramid_env.render.layout import board_width, unit_of
from pyramid_env.render.tables import Theme
from pyramid_env.render.text import percent, symbol_text

COLOURS: dict[Tone, str] = {
    "winnable": ink.GREEN,
    "mistake": ink.RED,
    "bad luck": ink.BLUE,
    "unclear": ink.GOLD,
    "lost": ink.MUTED,
    "undecided": ink.MUTED,
}
_CELLS: dict[Tone, str] = COLOURS | {"winnable": "#3c9a62", "lost": "#5b666d", "undecided": RAISED}
MOVES_LISTED = 4
_SIZE = (255, 486)  # in its own units, at the least
_MOVES_TOP, _TALON_TOP, _CURVE_TOP = 124, 240, 356
_TIMELINE_MOVES, _TIMELINE_STEP = 60, 20  # it has room for this many, and grows by this many


class Choice(NamedTuple):
    name: str
    probability: float | None
    tag: str
    colour: str | None  # of one that stands out


@dataclass(frozen=True)
class Explanation:
    verdict: Verdict
    by: str  # the agent whose opinions these are, if there is one
    choices: Sequence[Choice]
    fear: str
    waste: Sequence[int]
    stock: Sequence[int | None]
    unseen: Sequence[int]
    estimates: Sequence[float | None]  # by position
    tones: Sequence[Tone]  # by move
    at: int


class Sidebar:
    """It takes the width that a board of the area's full height leaves, and has a unit of its own to fill that."""

    def __init__(self, area: Rect, window: tuple[int, int]) -> None:
        width = round(min(max(area.w - board_width(area.h), (_SIZE[0] + 5) * unit_of(window)), area.h * 0.85))
        margin = round(5 * unit_of(window))
        self._unit = min((width - margin) / _SIZE[0], (area.h - 2 * margin) / _SIZE[1])
        self.rect = Rect(area.right - width, 0, width - margin, min(area.h - 2 * margin, round(640 * self._unit)))
        self.rect.centery = area.centery
        for size, face in ((11, ink.REGULAR), (12, ink.REGULAR), (12, ink.BOLD), (13, ink.BOLD)):
            ink.lettering("0123456789%AJQK♣♦♥♠", size * self._unit, face=face)  # so that no later frame draws a glyph
        self.button = self._row(88, 26)
        self.plot = self._row(_CURVE_TOP + 20, self.rect.h / self._unit - _CURVE_TOP - 30)

    def position_at(self, x: float, moves: int) -> int:
        """The place on the timeline of a game of this many moves."""
        return min(max(int((x - self.plot.x) / self._cell(moves)), 0), moves)

    def paint(self, surface: Canvas, told: Explanation, theme: Theme) -> None:
        round_, edge = round(6 * self._unit), Rect(0, 0, self.rect.w, round(14 * self._unit))
        for anchor in ("midtop", "midbottom"):  # a plain fill is much quicker than a whole plate
            ink.put(surface, ink.plate(edge.size, round_, PANEL), **{anchor: getattr(self.rect, anchor)})
        surface.fill(PANEL, self.rect.inflate(0, -edge.h))
        self._write(surface, self._row(8, 20), told.verdict.title, 14, COLOURS[told.verdict.tone], ink.BOLD)
        paint_text(surface, told.verdict.text, self._row(31, 0), 11 * self._unit)
        self._paint_choices(surface, told)
        self._paint_talon(surface, told, theme)
        self._paint_curve(surface, told)

    def _row(self, top: float, height: float) -> Rect:
        unit, rect = self._unit, self.rect
        return Rect(rect.x + 10 * unit, rect.y + top * unit, rect.w - 20 * unit, height * unit)

    def _cell(self, moves: int) -> float:
        return self.plot.w / max(moves - moves % _TIMELINE_STEP + _TIMELINE_STEP, _TIMELINE_MOVES)

    def _write(self, surface: Canvas, row: Rect, text: str, size: float, colour: str, face: str = ink.REGULAR) -> None:
        size *= self._unit
        ink.put(surface, ink.lettering(ink.shorten(text, size, row.w, face), size, colour, face), midleft=row.midleft)

    def _heading(self, surface: Canvas, top: float, text: str, figure: str = "") -> None:
        row = self._row(top, 18)
        surface.fill(RAISED, (row.x, row.y - 3 * self._unit, row.w, 1))
        row.w -= ink.put(surface, ink.lettering(figure, 13 * self._unit, ink.GOLD, ink.BOLD), midright=row.midright).w
        self._write(surface, row, text, 11, ink.MUTED)

    def _paint_choices(self, surface: Canvas, told: Explanation) -> None:
        self._heading(surface, _MOVES_TOP, f"Moves, ranked by {told.by}" if told.by else "Moves")
        for index, (name, probability, tag, colour) in enumerate(told.choices):
            row = self._row(_MOVES_TOP + 19 * (index + 1), 17)
            self._write(surface, row, name, 12, colour or ink.WHITE, ink.BOLD)
            bar = Rect(row.x + 68 * self._unit, row.y + 1, row.w - 110 * self._unit, row.h - 2)
            surface.fill(SUNKEN, bar)
            if probability is not None:
                surface.fill(_dimmed(colour or ink.MUTED), (*bar.topleft, bar.w * probability, bar.h))
                ink.put(surface, ink.lettering(percent(probability), 12 * self._unit), midright=row.midright)
            self._write(surface, bar.move(4 * self._unit, 0), tag, 10, ink.WHITE)
        self._write(surface, self._row(_TALON_TOP - 21, 15), told.fear, 11, ink.RED)

    def _paint_talon(self, surface: Canvas, told: Explanation, theme: Theme) -> None:
        self._heading(surface, _TALON_TOP, "Waste (grey) and stock, as known")
        area = self._row(_TALON_TOP + 20, 63)
        columns = 12 if area.w > 350 * self._unit else 8
        width, height = area.w // columns, area.h // (24 // columns)
        chips = _chips((width - 2, height - 2), min(width / 2.7, height / 1.6), theme)
        for index, card in enumerate([*told.waste, *told.stock]):
            chip = chips[card, index < len(told.waste)]
            surface.blit(chip, (area.x + index % columns * width, area.y + index // columns * height))
        ranks = " ".join(RANK_LABELS[rank_of(card) - 1] for card in told.unseen)
        paint_text(surface, ranks and f"Unseen: {ranks}", self._row(_TALON_TOP + 84, 0), 10 * self._unit, ink.MUTED)

    def _paint_curve(self, surface: Canvas, told: Explanation) -> None:
        unit, cell, known = self._unit, self._cell(len(told.tones)), dict(enumerate(told.estimates))
        now, has_any = known.get(told.at), any(each is not None for each in told.estimates)
        title = f"Chance to win, by {told.by}" if has_any else "The game, move by move"
        self._heading(surface, _CURVE_TOP, title, "" if now is None else percent(now))
        cells = Rect(self.plot.x, self.plot.bottom - 12 * unit, self.plot.w, 12 * unit)
        graph = Rect(*self.plot.topleft, self.plot.w, cells.y - self.plot.y - 2)
        surface.fill(SUNKEN, self.plot)
        surface.fill(RAISED, (graph.x, graph.centery, graph.w, 1))
        if has_any:
            ink.put(surface, ink.lettering("50%", 9 * unit, DISABLED), topright=graph.midright)
        for move, tone in enumerate(told.tones):
            left = round(cells.x + move * cell)
            surface.fill(_CELLS[tone], (left, cells.y, round(cells.x + (move + 1) * cell) - left - 1, cells.h))
        line = max(round(1.5 * unit), 2)
        points = [
            (round(graph.x + (at + 0.5) * cell), round(graph.bottom - line - each * (graph.h - 2 * line)))
            for at, each in known.items()
            if each is not None
        ]
        for start, end in pairwise(points):
            piece = _segment(end[0] - start[0], end[1] - start[1], line)
            surface.blit(piece, (start[0] - line, min(start[1], end[1]) - line))
        surface.fill(ink.WHITE, (graph.x + (told.at + 0.5) * cell - unit / 2, graph.y, max(unit, 1), graph.h))


def _dimmed(colour: str) -> str:
    return pygame.Color(colour).lerp(SUNKEN, 0.5).hex


@lru_cache(maxsize=256)
def _segment(across: int, down: int, line: int) -> Surface:
    """A piece of the curve, with a margin as wide as its line."""
    picture = Surface((across + 2 * line, abs(down) + 2 * line), pygame.SRCALPHA, 32)
    start = Vector2(line, line + max(-down, 0))
    pygame.draw.aaline(picture, ink.GOLD, start, start + Vector2(across, down), line)
    return picture


@lru_cache(maxsize=2)
def _chips(size: tuple[int, int], text: float, theme: Theme) -> dict[tuple[int | None, bool], Surface]:
    """By card, None for an unseen one, and by whether it is in the waste. All are drawn in one frame."""

    def chip(card: int | None, in_waste: bool) -> Surface:
        picture = ink.plate(size, text / 4, theme.back if card is None else "#b4b6b3" if in_waste else PAPER).copy()
        label, colour = ("?", ink.WHITE) if card is None else (symbol_text(card_name(card)), theme.suits[suit_of(card)])
        ink.put(picture, ink.lettering(label, text, colour, ink.BOLD), center=picture.get_rect().center)
        return picture

    return {key: chip(*key) for key in product([None, *range(DECK)], (False, True))}
