"""How to play, in a few lines under the board: on a first visit, and whenever it is asked for."""

from collections.abc import Callable

from pygame import Rect

from pyramid_env.play.window.ui.context import WindowContext
from pyramid_env.play.window.ui.widgets import Button, Placed, play_area
from pyramid_env.render import gfx
from pyramid_env.render.display_list import DrawTarget
from pyramid_env.render.layout import unit_of
from pyramid_env.render.scene import darken

LINES = (
    "Clear the pyramid: click two uncovered cards that add up to 13.",
    "An Ace is 1, a Jack 11 and a Queen 12. A King is removed alone.",
    "You can also pair the top card of the waste, and of a face-up stock.",
    "No pair? Draw from the stock. H gives a hint, and U takes a move back.",
)
WARNING = "Clicking the face-up stock card first draws it. To pair it, click its partner first, or drag."
_HEIGHT, _LINE = 102, 18


class HowToPlay:
    """It stays until it is dismissed or the window is closed, and the game can be played meanwhile."""

    def __init__(self, context: WindowContext, show_controls: Callable[[], None]) -> None:
        self._context, self._show_controls = context, show_controls
        self._wanted, self.shown = not context.options.introduced, False

    def offer(self, playing: bool, waiting: bool) -> None:
        """It is shown where a person plays, and to one who waits for the first screen, which does not use it up."""
        self.shown = self._context.piles_labelled = self._wanted and (playing or waiting)
        if self.shown and playing and not self._context.options.introduced:
            self._context.profile.change_options(introduced=True)

    @property
    def rect(self) -> Rect:
        area = play_area(self._context.size)
        height = round(_HEIGHT * unit_of(self._context.size)) if self.shown else 0
        return Rect(0, area.bottom - height, area.w, height)

    @property
    def tool(self) -> Button:
        return Button("How to play", self._toggle, "i", "help", chosen=self.shown)

    @property
    def buttons(self) -> Placed:
        unit = unit_of(self._context.size)
        upper = Rect(self.rect.centerx + 260 * unit, self.rect.centery - 35 * unit, 90 * unit, 32 * unit)
        controls, dismiss = Button("Controls", self._show_controls), Button("Got it", self._toggle, primary=True)
        return [(controls, upper), (dismiss, upper.move(0, 38 * unit))] if self.shown else []

    def paint(self, surface: DrawTarget) -> None:
        rect, unit = self.rect, unit_of(surface.size)
        if not self.shown:
            return
        darken(surface, rect)
        for index, line in enumerate((*LINES, WARNING), -2):
            words = gfx.text_image(line, 13 * unit, gfx.GOLD if line == WARNING else gfx.WHITE)
            gfx.blit_at(surface, words, midleft=(rect.centerx - 350 * unit, rect.centery + index * _LINE * unit))

    def _toggle(self) -> None:
        self._wanted = not self._wanted
