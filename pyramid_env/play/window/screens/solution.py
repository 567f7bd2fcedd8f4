"""A solver's line beside a board. It waits for each move, made by its button or on the cards."""

import math
import re
from collections.abc import Callable
from functools import partial

from pygame import Rect

from pyramid_env.game.cards import COPIES
from pyramid_env.play.analysis.lines import Goal, Line
from pyramid_env.play.window.ui.context import WindowContext
from pyramid_env.play.window.ui.entry import Entry
from pyramid_env.play.window.ui.menus import copy_button, digit_keys
from pyramid_env.play.window.ui.painter import HOVERED, paint_line
from pyramid_env.play.window.ui.side_panel import SidePanel
from pyramid_env.play.window.ui.widgets import Button, Buttons, Panel, Row, Text
from pyramid_env.render import gfx
from pyramid_env.render.cards import RANK_LABELS
from pyramid_env.render.display_list import DrawTarget
from pyramid_env.render.layout import unit_of

_ROW_HEIGHT = 19  # at the most


class SolutionPanel(SidePanel):
    """At the position of this `key`. The whole list is in view, in two columns."""

    def __init__(
        self, context: WindowContext, area: Rect, line: Line, key: bytes, play: Callable[[int], None], other: Button
    ) -> None:
        self._rows, move = line.rows, line.moves[key]
        self.action, self._at = (move.action, move.row) if move else (None, len(line.rows))
        step = Button("No move is left to make", lambda: None, "space", enabled=False)
        if move:
            step = Button(f"Next: {move.name}", partial(play, move.action), "space", primary=True)
        others = Buttons([copy_button(context, line, "list", ""), other], height=24)
        rows: list[Row] = [Text(line.text, size=12), Buttons([step], height=30), others]
        super().__init__(Panel(line.title, rows), area, context.size)

    def paint(self, surface: DrawTarget) -> None:
        super().paint(surface)
        area, rows = self.rest, max(math.ceil(len(self._rows) / 2), 1)
        height = min(area.h // rows, round(_ROW_HEIGHT * unit_of(surface.size)))
        for index, name in enumerate(self._rows):
            cell = Rect(area.x + index // rows * area.w // 2, area.y + index % rows * height, area.w // 2, height)
            size = min(0.8 * height, cell.w / 10)
            if index == self._at:
                surface.fill(HOVERED, cell)
            colour = gfx.MUTED if index < self._at else gfx.GOLD if index == self._at else gfx.WHITE
            paint_line(
                surface, str(index + 1), Rect(cell.topleft, (1.6 * size, height)), 0.8 * size, gfx.MUTED, right=True
            )
            paint_line(surface, name, cell.clip(cell.move(2 * size, 0)), size, colour)


def choose_goal(context: WindowContext, aim: Callable[[Goal], None]) -> None:
    entry = Entry(prompt="A target, if any: points, or cards", limit=4, clean=lambda text: re.sub("[^0-9]", "", text))

    def choose(goal: Goal) -> None:
        context.close_panel()
        aim(goal)

    def panel() -> Panel:
        target = int(entry.text) if entry.text else None
        score = "The best score" if target is None else f"{target:,} points in the fewest moves"
        count = target if target and target <= COPIES else None
        cards = f"{count} of one rank in the fewest moves" if count else "the most cards of one rank"
        win = Button("Just win", partial(choose, Goal()))
        rows: list[Row] = [
            entry,
            digit_keys(entry),
            Buttons([win, Button(score, partial(choose, Goal("score", None, target)), primary=True)]),
            Text(f"Or remove {cards}:"),
            Buttons([Button(rank, partial(choose, Goal("rank", rank, count))) for rank in RANK_LABELS]),
        ]
        return Panel("Microsoft's challenges", rows, 600)

    context.open_panel(panel)
