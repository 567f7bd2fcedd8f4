"""The explanation beside a board: the verdict, the legal moves, the game's moves, the talon and the curve."""

import math
from functools import lru_cache
from itertools import pairwise, product

import pygame
from pygame import Event, Rect, Surface

from pyramid_env.game import card_name, suit_of
from pyramid_env.game.cards import DECK
from pyramid_env.play.analysis.narration import VerdictKind
from pyramid_env.play.window.ui.explanation import COLOURS, Chance, Explanation
from pyramid_env.play.window.ui.move_tables import HEADER_HEIGHT, LEGAL_ROWS, ROW_HEIGHT, GameMoves, LegalMoves
from pyramid_env.play.window.ui.painter import DISABLED, RAISED, SUNKEN, paint_frame, paint_line, paint_text
from pyramid_env.play.window.ui.widgets import LEADING, Placed
from pyramid_env.render import gfx
from pyramid_env.render.artwork import INK, PAPER
from pyramid_env.render.display_list import DisplayList, DrawTarget
from pyramid_env.render.layout import board_width, unit_of
from pyramid_env.render.text import percent, symbol_text
from pyramid_env.render.themes import Theme

VERDICT_TEXT, TITLE_TEXT = 11, 14
_CELLS: dict[VerdictKind, str] = COLOURS | {"winnable": "#3c9a62", "lost": "#5b666d", "undecided": RAISED}
_CURVES = {True: ("— exact", gfx.WHITE), False: ("— estimate", gfx.GOLD)}  # by whether the chance is exact
_SIZE = (255, 486)  # in its own units, at the least
_HEADING, _TALON, _CHIP, _PLOT = 19, 61, 16, 64  # heights


def sidebar_rect(area: Rect, window: tuple[int, int]) -> Rect:
    """It takes the width that a board of the area's full height leaves."""
    unit, margin = unit_of(window), round(5 * unit_of(window))
    width = round(min(max(area.w - board_width(area.h), (_SIZE[0] + 5) * unit), area.h * 0.85))
    height = min(area.h - 2 * margin, round(640 * unit))
    return Rect(area.right - width, area.centery - height // 2, width - margin, height)


class Sidebar:
    """It has a unit of its own, to fit its rectangle."""

    def __init__(self) -> None:
        self.game_moves = GameMoves()
        self._painted: tuple[object, Explanation, DisplayList] | None = None  # under what conditions, what, and how
        self.scrubbing = False  # along the timeline

    def place(self, area: Rect, window: tuple[int, int], info: Explanation) -> None:
        """The verdict and the legal moves take the room that they need, and the game's moves all that is left."""
        self.rect, self.info = sidebar_rect(area, window), info
        self.unit = unit = min(self.rect.w / _SIZE[0], self.rect.h / _SIZE[1], unit_of(window))
        for size, font in product((9, 10, 11, 13), (gfx.REGULAR, gfx.BOLD)):
            gfx.text_image("0123456789%AJQK♣♦♥♠", size * unit, font=font)  # so that no later frame draws a glyph
        self._free = self.rect.inflate(-round(20 * unit), -round(14 * unit))
        self.plot = self._take_last(_PLOT + (self.rect.h / unit - _SIZE[1]) / 4, _HEADING)
        self._talon = self._take_last(_TALON, _HEADING)
        lines = len(gfx.wrap(info.verdict.text, VERDICT_TEXT * unit, self._free.w))
        self.title, self.text = self._take(19), self._take(max(lines, 2) * VERDICT_TEXT * LEADING)
        self.button = self._take(22, 2) if info.button else self._take(0)
        wanted = HEADER_HEIGHT + max(len(info.choices), LEGAL_ROWS) * ROW_HEIGHT
        self.legal_moves = LegalMoves(self._take_last(min(wanted, self._free.h / unit - 26), 5), unit, info)
        self.game_moves.place(self._take(self._free.h / unit - 6, 6), unit, info)

    @property
    def buttons(self) -> Placed:
        own = [(self.info.button, self.button)] if self.info.button else []
        return [*own, *self.legal_moves.buttons(), *self.game_moves.buttons()]

    def handle(self, event: Event) -> bool:
        """Returns whether it used the event up."""
        info, key = self.info, getattr(event, "key", None)
        actions = [choice.action for choice in info.choices]
        if event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            self.scrubbing = event.type == pygame.MOUSEBUTTONDOWN and self.plot.collidepoint(event.pos)
        if self.scrubbing and info.seek and hasattr(event, "pos"):
            info.seek(int((event.pos[0] - self.plot.x) * len(info.moves) / self.plot.w))
        elif event.type == pygame.MOUSEWHEEL:
            self.game_moves.scroll(-event.y)
        elif event.type == pygame.MOUSEMOTION:
            info.point(self.legal_moves.action_at(event.pos))
        elif key == pygame.K_TAB and actions:
            info.point(actions[(actions.index(info.pointed) + 1) % len(actions) if info.pointed in actions else 0])
        elif key in (pygame.K_RETURN, pygame.K_KP_ENTER) and info.pointed is not None:
            info.play(info.pointed)
            return True
        return False

    def paint(self, surface: DrawTarget, theme: Theme, may_lag: bool = False) -> None:
        """With `may_lag` it stays as it was last painted, which spreads the work of a move over two frames."""
        conditions, last = (theme, self.rect), self._painted
        if last is None or last[0] != conditions or not (may_lag or last[1] is self.info):
            self._painted = last = conditions, self.info, self._record(DisplayList(surface.size), theme)
        last[2].paint(surface)

    def _take(self, height: float, spacing: float = 0) -> Rect:
        """The next part, from the top."""
        free = self._free
        part = Rect(free.x, free.y + round(spacing * self.unit), free.w, round(height * self.unit))
        self._free = Rect(free.x, part.bottom, free.w, free.bottom - part.bottom)
        return part

    def _take_last(self, height: float, spacing: float) -> Rect:
        """The next part from the bottom, with this room over it."""
        free, tall = self._free, round(height * self.unit)
        self._free = Rect(*free.topleft, free.w, free.h - tall - round(spacing * self.unit))
        return Rect(free.x, free.bottom - tall, free.w, tall)

    def _record(self, surface: DisplayList, theme: Theme) -> DisplayList:
        unit, info = self.unit, self.info
        paint_frame(surface, self.rect)
        paint_line(surface, info.verdict.title, self.title, TITLE_TEXT * unit, COLOURS[info.verdict.kind], gfx.BOLD)
        paint_text(surface, info.verdict.text, self.text, VERDICT_TEXT * unit)
        self.legal_moves.paint(surface)
        self.game_moves.paint(surface)
        self._paint_talon(surface, info, theme)
        self._paint_curve(surface, info)
        return surface

    def _heading(self, surface: DrawTarget, over: Rect, text: str) -> Rect:
        """Returns the rest of its line."""
        row, size = Rect(over.x, over.y - 17 * self.unit, over.w, 16 * self.unit), 10 * self.unit
        paint_line(surface, text, row, size, gfx.MUTED)
        taken = gfx.text_width(text, size) + size
        return Rect(row.x + taken, row.y, row.w - taken, row.h)

    def _paint_talon(self, surface: DrawTarget, info: Explanation, theme: Theme) -> None:
        """The unseen end of the stock has no chips: its cards are listed in their place."""
        area, unit, cards = self._talon, self.unit, [*info.waste, *info.stock]
        while len(cards) > len(info.waste) and cards[-1] is None:
            cards.pop()
        self._heading(surface, area, "Waste (grey) and known stock")
        width, height = area.w // 8, round(_CHIP * unit)
        chips = _chips((width - 2, height - 2), min(width / 2.7, height / 1.6), theme, info.suitless)
        for index, card in enumerate(cards):
            chip = chips[card, index < len(info.waste)]
            surface.blit(chip, (area.x + index % 8 * width, area.y + index // 8 * height))
        names = " ".join(symbol_text(card_name(card), info.suitless) for card in info.unseen)
        below = area.move(0, math.ceil(len(cards) / 8) * height)
        paint_text(surface, names and f"Not seen yet: {names}", below, 9 * unit, gfx.MUTED)

    def _paint_curve(self, surface: DrawTarget, info: Explanation) -> None:
        """Over the timeline, which has a cell for each move. The heading is its legend."""
        unit, cell = self.unit, self.plot.w / max(len(info.kinds), 1)
        rest = self._heading(surface, self.plot, "Chance to win" if info.fair else "With all cards")
        if now := info.estimates[info.at]:
            paint_line(surface, percent(now.value), rest, 13 * unit, _CURVES[now.exact][1], gfx.BOLD, right=True)
        for exact in sorted({chance.exact for chance in info.estimates if chance}, reverse=True):
            name, colour = _CURVES[exact]
            paint_line(surface, name, rest, 9 * unit, colour)
            rest.x += gfx.text_width(name, 9 * unit) + round(7 * unit)
        cells = Rect(self.plot.x, self.plot.bottom - 8 * unit, self.plot.w, 8 * unit)
        graph = Rect(*self.plot.topleft, self.plot.w, cells.y - self.plot.y - 2)
        surface.fill(SUNKEN, self.plot)
        surface.fill(RAISED, (graph.x, graph.centery, graph.w, 1))
        gfx.blit_at(surface, gfx.text_image("50%", 8 * unit, DISABLED), topright=graph.midright)
        for move, kind in enumerate(info.kinds):
            left = round(cells.x + move * cell)
            surface.fill(_CELLS[kind], (left, cells.y, max(round(cells.x + (move + 1) * cell) - left - 1, 1), cells.h))
        surface.fill(DISABLED, (graph.x + min(info.at * cell, graph.w - unit), graph.y, max(unit, 1), graph.h))
        surface.blit(_curve(graph.size, tuple(info.estimates), max(round(1.5 * unit), 2)), graph)


@lru_cache(maxsize=2)
def _curve(size: tuple[int, int], chances: tuple[Chance | None, ...], line: int) -> Surface:
    picture, step = Surface(size, pygame.SRCALPHA, 32), (size[0] - 1) / max(len(chances) - 1, 1)
    for at, (before, after) in enumerate(pairwise(chances)):
        if before and after:
            y, next_y = (size[1] - line - chance.value * (size[1] - 2 * line) for chance in (before, after))
            colour = _CURVES[before.exact and after.exact][1]
            pygame.draw.aaline(picture, colour, (at * step, y), ((at + 1) * step, next_y), line)
    return picture


@lru_cache(maxsize=2)
def _chips(size: tuple[int, int], text: float, theme: Theme, suitless: frozenset[int]) -> dict[object, Surface]:
    """By card, None for an unseen one, and by whether it is in the waste. All are drawn in one frame."""

    def chip(card: int | None, in_waste: bool) -> Surface:
        fill = theme.back if card is None else "#b4b6b3" if in_waste else PAPER
        picture = gfx.rounded_rect(size, text / 4, fill).copy()
        label = "?" if card is None else symbol_text(card_name(card), suitless)
        colour = gfx.WHITE if card is None else INK if card in suitless else theme.suits[suit_of(card)]
        gfx.blit_at(picture, gfx.text_image(label, text, colour, gfx.BOLD), center=picture.get_rect().center)
        return picture

    return {key: chip(*key) for key in product([None, *range(DECK)], (False, True))}
