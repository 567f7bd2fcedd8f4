"""How to play, in three lines under the board of a first visit."""

from pygame import Rect

from pyramid_env.play.ui.desk import Desk
from pyramid_env.play.ui.widgets import Button, Placed, table_rect
from pyramid_env.render import ink
from pyramid_env.render.canvas import Canvas
from pyramid_env.render.layout import unit_of
from pyramid_env.render.scene import darken

LINES = (
    "Clear the pyramid: click two uncovered cards that add up to 13.",
    "An Ace is 1, a Jack 11 and a Queen 12. A King goes alone.",
    "No pair? Draw from the stock. H gives a hint, and U takes a move back.",
)
_HEIGHT, _LINE = 66, 19


class Primer:
    """It stays until it is dismissed or the window is closed, and the game can be played meanwhile."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._wanted, self.shown = not desk.keeper.options.introduced, False

    def offer(self, playing: bool, waiting: bool) -> None:
        """It is shown where a person plays, and to one who waits for the first screen, which does not use it up."""
        self.shown = self._wanted and (playing or waiting)
        if self.shown and playing and not self._desk.keeper.options.introduced:
            self._desk.keeper.change_options(introduced=True)

    @property
    def rect(self) -> Rect:
        area = table_rect(self._desk.size)
        height = round(_HEIGHT * unit_of(self._desk.size)) * self.shown
        return Rect(0, area.bottom - height, area.w, height)

    @property
    def buttons(self) -> Placed:
        unit = unit_of(self._desk.size)
        rect = Rect(self.rect.centerx + 200 * unit, self.rect.centery - 16 * unit, 90 * unit, 32 * unit)
        return [(Button("Got it", self._dismiss, primary=True), rect)] * self.shown

    def paint(self, surface: Canvas) -> None:
        rect, unit = self.rect, unit_of(surface.size)
        if not self.shown:
            return
        darken(surface, rect)
        for index, line in enumerate(LINES, -1):
            ink.put(
                surface,
                ink.lettering(line, 13 * unit),
                midleft=(rect.centerx - 290 * unit, rect.centery + index * _LINE * unit),
            )

    def _dismiss(self) -> None:
        self._wanted = False
