"""The explanation beside a board: the verdict, the legal moves, the game's moves, the talon and the curve."""

import math
from functools import lru_cache
from itertools import pairwise, product

import pygame
from pygame import Rect, Surface, Vector2

from pyramid_env.game import card_name, rank_of, suit_of
from pyramid_env.game.cards import DECK
from pyramid_env.play.analysis.narration import VerdictKind
from pyramid_env.play.window.ui.explanation import COLOURS, Explanation
from pyramid_env.play.window.ui.move_tables import HEADER_HEIGHT, LEGAL_ROWS, ROW_HEIGHT, GameMoves, LegalMoves
from pyramid_env.play.window.ui.painter import DISABLED, PANEL, RAISED, SUNKEN, paint_line, paint_text
from pyramid_env.render import gfx
from pyramid_env.render.artwork import PAPER
from pyramid_env.render.cards import RANK_LABELS
from pyramid_env.render.display_list import DisplayList, DrawTarget
from pyramid_env.render.layout import board_width, unit_of
from pyramid_env.render.text import percent, symbol_text
from pyramid_env.render.themes import Theme

VERDICT_TEXT, TITLE_TEXT = 11, 14
_CELLS: dict[VerdictKind, str] = COLOURS | {"winnable": "#3c9a62", "lost": "#5b666d", "undecided": RAISED}
_SIZE = (255, 486)  # in its own units, at the least
_LIST_WIDTH = 92  # of the game's moves, where there is room for them in a column of their own
_HEADING, _TALON, _CHIP = 20, 64, 17  # heights
_TIMELINE_MOVES, _TIMELINE_STEP = 60, 20  # it has room for this many, and grows by this many


class Sidebar:
    """It takes the width that a board of the area's full height leaves, and has a unit of its own to fill that."""

    def __init__(self) -> None:
        self.legal_moves, self.game_moves = LegalMoves(), GameMoves()
        self._painted: tuple[object, Explanation, DisplayList] | None = None  # under what conditions, what, and how

    def place(self, area: Rect, window: tuple[int, int], info: Explanation) -> None:
        width = round(min(max(area.w - board_width(area.h), (_SIZE[0] + 5) * unit_of(window)), area.h * 0.85))
        margin = round(5 * unit_of(window))
        self.unit = unit = min((width - margin) / _SIZE[0], (area.h - 2 * margin) / _SIZE[1])
        self.rect = Rect(area.right - width, 0, width - margin, min(area.h - 2 * margin, round(640 * unit)))
        self.rect.centery = area.centery
        self._info = info
        for size, font in product((9, 10, 11, 13), (gfx.REGULAR, gfx.BOLD)):
            gfx.text_image("0123456789%AJQK♣♦♥♠", size * unit, font=font)  # so that no later frame draws a glyph
        self._free = self.rect.inflate(-round(20 * unit), -round(14 * unit))
        if beside := self.rect.w >= (_SIZE[0] + _LIST_WIDTH) * unit:
            self._free.w -= round(_LIST_WIDTH * unit)
        self.title, self.text, self.button = self._take(19), self._take(64), self._take(23)
        self.legal_moves.place(self._take(HEADER_HEIGHT + LEGAL_ROWS * ROW_HEIGHT, 7), unit, info)
        if beside:
            top = self.title.y + round(_HEADING * unit)
            moves = Rect(self._free.right + 10 * unit, top, (_LIST_WIDTH - 10) * unit, self._free.bottom - top)
        else:
            moves = self._take(60 + (self.rect.h / unit - _SIZE[1]) / 2, _HEADING)
        self.game_moves.place(moves, unit, info)
        self._talon = self._take(_TALON, _HEADING)
        self.plot = self._take(self._free.h / unit - _HEADING, _HEADING)

    def position_at(self, x: float, moves: int) -> int:
        """The place on the timeline of a game of this many moves."""
        return min(max(int((x - self.plot.x) / self._cell(moves)), 0), moves)

    def paint(self, surface: DrawTarget, theme: Theme, may_lag: bool = False) -> None:
        """With `may_lag` it stays as it was last painted, which spreads the work of a move over two frames."""
        conditions, last = (theme, self.rect), self._painted
        if last is None or last[0] != conditions or not (may_lag or last[1] is self._info):
            self._painted = last = conditions, self._info, self._record(DisplayList(surface.size), theme)
        last[2].paint(surface)

    def _take(self, height: float, spacing: float = 0) -> Rect:
        """The next part of the main column, from the top."""
        free = self._free
        part = Rect(free.x, free.y + round(spacing * self.unit), free.w, round(height * self.unit))
        self._free = Rect(free.x, part.bottom, free.w, free.bottom - part.bottom)
        return part

    def _record(self, surface: DisplayList, theme: Theme) -> DisplayList:
        unit, info = self.unit, self._info
        edge = Rect(0, 0, self.rect.w, round(14 * unit))
        rounded = gfx.rounded_rect(edge.size, round(6 * unit), PANEL)  # the rest is a plain fill, which is quicker
        gfx.blit_at(surface, rounded, midtop=self.rect.midtop)
        gfx.blit_at(surface, rounded, midbottom=self.rect.midbottom)
        surface.fill(PANEL, self.rect.inflate(0, -edge.h))
        paint_line(surface, info.verdict.title, self.title, TITLE_TEXT * unit, COLOURS[info.verdict.kind], gfx.BOLD)
        paint_text(surface, info.verdict.text, self.text, VERDICT_TEXT * unit)
        self.legal_moves.paint(surface)
        self._heading(surface, self.game_moves.rect, "The game" if info.branch_at is None else "Variation")
        self.game_moves.paint(surface)
        self._paint_talon(surface, info, theme)
        self._paint_curve(surface, info)
        return surface

    def _cell(self, moves: int) -> float:
        return self.plot.w / max(moves - moves % _TIMELINE_STEP + _TIMELINE_STEP, _TIMELINE_MOVES)

    def _heading(self, surface: DrawTarget, over: Rect, text: str, figure: str = "", colour: str = gfx.GOLD) -> None:
        row = Rect(over.x, over.y - 17 * self.unit, over.w, 16 * self.unit)
        paint_line(surface, figure, row, 13 * self.unit, colour, gfx.BOLD, right=True)
        row.w -= gfx.text_width(figure, 13 * self.unit, gfx.BOLD)
        paint_line(surface, text, row, 10 * self.unit, gfx.MUTED)

    def _paint_talon(self, surface: DrawTarget, info: Explanation, theme: Theme) -> None:
        """The unseen end of the stock has no chips: its ranks are listed in their place."""
        area, unit, cards = self._talon, self.unit, [*info.waste, *info.stock]
        while len(cards) > len(info.waste) and cards[-1] is None:
            cards.pop()
        self._heading(surface, area, "Waste (grey) and known stock")
        width, height = area.w // 8, round(_CHIP * unit)
        chips = _chips((width - 2, height - 2), min(width / 2.7, height / 1.6), theme)
        for index, card in enumerate(cards):
            chip = chips[card, index < len(info.waste)]
            surface.blit(chip, (area.x + index % 8 * width, area.y + index // 8 * height))
        ranks = " ".join(RANK_LABELS[rank_of(card) - 1] for card in info.unseen)
        below = area.move(0, math.ceil(len(cards) / 8) * height)
        paint_text(surface, ranks and f"Unseen: {ranks}", below, 9 * unit, gfx.MUTED)

    def _paint_curve(self, surface: DrawTarget, info: Explanation) -> None:
        unit, cell, now = self.unit, self._cell(len(info.kinds)), info.estimates[info.at]
        if now is None:
            self._heading(surface, self.plot, "The game, move by move")
        elif now.exact:
            title = "Exact chance to win, with best play" if info.fair else "Exact chance, with all cards known"
            self._heading(surface, self.plot, title, percent(now.value), gfx.WHITE)
        else:
            self._heading(surface, self.plot, f"Win estimate by {info.by}", percent(now.value))
        cells = Rect(self.plot.x, self.plot.bottom - 10 * unit, self.plot.w, 10 * unit)
        graph = Rect(*self.plot.topleft, self.plot.w, cells.y - self.plot.y - 2)
        surface.fill(SUNKEN, self.plot)
        surface.fill(RAISED, (graph.x, graph.centery, graph.w, 1))
        gfx.blit_at(surface, gfx.text_image("50%", 9 * unit, DISABLED), topright=graph.midright)
        for move, kind in enumerate(info.kinds):
            left = round(cells.x + move * cell)
            surface.fill(_CELLS[kind], (left, cells.y, round(cells.x + (move + 1) * cell) - left - 1, cells.h))
        surface.fill(DISABLED, (graph.x + (info.at + 0.5) * cell - unit / 2, graph.y, max(unit, 1), graph.h))
        line = max(round(1.5 * unit), 2)

        def point(at: int, chance: float) -> tuple[int, int]:
            return round(graph.x + (at + 0.5) * cell), round(graph.bottom - line - chance * (graph.h - 2 * line))

        for at, (before, after) in enumerate(pairwise(info.estimates)):
            if before and after:
                (x, y), (next_x, next_y) = point(at, before.value), point(at + 1, after.value)
                colour = gfx.WHITE if before.exact and after.exact else gfx.GOLD
                surface.blit(_segment(next_x - x, next_y - y, line, colour), (x - line, min(y, next_y) - line))


@lru_cache(maxsize=256)
def _segment(across: int, down: int, line: int, colour: str) -> Surface:
    """A piece of the curve, with a margin as wide as its line."""
    picture = Surface((across + 2 * line, abs(down) + 2 * line), pygame.SRCALPHA, 32)
    start = Vector2(line, line + max(-down, 0))
    pygame.draw.aaline(picture, colour, start, start + Vector2(across, down), line)
    return picture


@lru_cache(maxsize=2)
def _chips(size: tuple[int, int], text: float, theme: Theme) -> dict[tuple[int | None, bool], Surface]:
    """By card, None for an unseen one, and by whether it is in the waste. All are drawn in one frame."""

    def chip(card: int | None, in_waste: bool) -> Surface:
        fill = theme.back if card is None else "#b4b6b3" if in_waste else PAPER
        picture = gfx.rounded_rect(size, text / 4, fill).copy()
        label, colour = ("?", gfx.WHITE) if card is None else (symbol_text(card_name(card)), theme.suits[suit_of(card)])
        gfx.blit_at(picture, gfx.text_image(label, text, colour, gfx.BOLD), center=picture.get_rect().center)
        return picture

    return {key: chip(*key) for key in product([None, *range(DECK)], (False, True))}
