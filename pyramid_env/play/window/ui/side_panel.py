"""A panel where the sidebar would be, which leaves the board in reach."""

from dataclasses import replace

from pygame import Rect

from pyramid_env.play.window.ui import painter
from pyramid_env.play.window.ui.sidebar import sidebar_rect
from pyramid_env.play.window.ui.widgets import PADDING, Panel, PlacedPanel, place_panel
from pyramid_env.render.display_list import DrawTarget
from pyramid_env.render.layout import unit_of


class SidePanel:
    """Its owner shows the `buttons`, and may paint on the `rest`, which lies under its rows."""

    def __init__(self, panel: Panel, area: Rect, window: tuple[int, int]) -> None:
        self.rect, unit = sidebar_rect(area, window), unit_of(window)
        centred = place_panel(replace(panel, width=self.rect.w / unit), window, lambda: None)
        shift = self.rect.x - centred.rect.x, self.rect.y - centred.rect.y
        self._placed = PlacedPanel(panel, self.rect, [(row, rect.move(shift)) for row, rect in centred.rows])
        self.buttons = [(button, rect.move(shift)) for button, rect in centred.buttons[:-1]]
        last, margin = self._placed.rows[-1][1], round(PADDING * unit / 2)
        self.rest = Rect(last.x, last.bottom + margin, last.w, self.rect.bottom - last.bottom - 2 * margin)

    def paint(self, surface: DrawTarget) -> None:
        painter.paint_panel(surface, self._placed, None, None)
