"""The controls around and over a screen, laid out for one size."""

from dataclasses import dataclass

from pygame import Rect

from pyramid_env.play.ui import painter
from pyramid_env.play.ui.entry import Entry
from pyramid_env.play.ui.widgets import Placed, PlacedPanel, toolbar_rect
from pyramid_env.render.canvas import Canvas
from pyramid_env.render.scene import Status, darken, paint_status


@dataclass(frozen=True)
class Frame:
    status: Status
    tabs: Placed
    tools: Placed
    table_buttons: Placed
    panel: PlacedPanel | None
    message: str

    @property
    def buttons(self) -> Placed:
        """Those within reach: a panel's, if one is open."""
        return self.panel.buttons if self.panel else [*self.tabs, *self.tools, *self.table_buttons]

    @property
    def entry(self) -> Entry | None:
        return self.panel.panel.entry if self.panel else None

    @property
    def entry_rect(self) -> Rect | None:
        return next((rect for row, rect in self.panel.rows if row is self.entry), None) if self.panel else None

    def paint_bars(self, surface: Canvas, hover: Rect | None) -> None:
        paint_status(surface, self.status, self.tabs[-1][1].right if self.tabs else 0)
        darken(surface, toolbar_rect(surface.size), 190)
        for placed, paint in (
            (self.tabs, painter.paint_tab),
            (self.tools, painter.paint_tool),
            (self.table_buttons, painter.paint_button),
        ):
            for button, rect in placed:
                paint(surface, button, rect, rect == hover)
