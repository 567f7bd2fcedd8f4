"""What toolbars and panels are made of, and where their parts go. Lengths are in units (`layout.unit_of`)."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal, TypeVar

from pygame import Rect

from pyramid_env.play.window.ui.entry import Entry
from pyramid_env.render import gfx
from pyramid_env.render.layout import status_bar, unit_of
from pyramid_env.render.scene import Status

TOOLBAR_HEIGHT, TOOL_WIDTH, MESSAGE_HEIGHT, TABS_WIDTH = 48, 104, 24, 236
BUTTON_HEIGHT, LABEL_WIDTH, LINE_HEIGHT = 36, 136, 24
ENTRY_LINE, ENTRY_LINES = 18, 13  # a text field grows to this many lines, which hold a game in progress
LEADING = 1.4
T = TypeVar("T")

Look = Literal["raised", "tab", "tool", "item", "flat"]  # an item is the menu's. A flat one is painted by its owner
TEXT_SIZES: dict[Look, int] = {"raised": 13, "tab": 12, "tool": 11, "item": 13}
_SPACES = {"dialog": (22, 9, 38), "side": (14, 8, 38), "menu": (6, 0, 0)}  # the padding, between rows, for the title


@dataclass(frozen=True)
class Button:
    label: str
    action: Callable[[], object] = lambda: None
    keys: str = ""  # pygame's names of the keys that press it, with spaces between
    icon: str = ""
    enabled: bool = True
    chosen: bool = False  # the current one of several choices
    primary: bool = False  # what Enter presses when a panel opens
    look: Look = "raised"
    colour: str = ""  # in which it is lit


@dataclass(frozen=True)
class Text:
    text: str
    colour: str = gfx.WHITE
    size: float = 14


@dataclass(frozen=True)
class Buttons:
    """Each closes its dialog before it acts, unless the row `stays`."""

    buttons: Sequence[Button]
    label: str = ""
    columns: int = 0  # room is left for this many
    height: float = BUTTON_HEIGHT
    stays: bool = False


@dataclass(frozen=True)
class Grid:
    """The first `labels` columns are set left. The others hold figures."""

    rows: Sequence[Sequence[str]]
    widths: Sequence[float]  # relative
    header: bool = False
    labels: int = 1
    buttons: Sequence[Button] = ()  # flat ones, which lie on the rows under its header


@dataclass(frozen=True)
class Award:
    unlocked: bool


@dataclass(frozen=True)
class Steps:
    """A numbered list that fills the rest of a side panel."""

    names: Sequence[str]
    at: int


Row = Text | Buttons | Grid | Award | Entry | Steps


@dataclass(frozen=True)
class Panel:
    title: str
    rows: Sequence[Row]
    width: float = 480
    hides: bool = False  # the cards
    room: float = 0  # its top is where that of a panel this high would be, and stays there as its rows change
    kind: Literal["dialog", "side", "menu"] = "dialog"  # over the table, beside the board, or over the toolbar's end


@dataclass
class Pager:
    """A long list, a page at a time. It outlives the panels that are built around it."""

    size: int
    page: int = 0

    def of(self, items: Sequence[T]) -> tuple[Sequence[T], Buttons]:
        """Those on the page, and the buttons that turn it."""
        pages = max(math.ceil(len(items) / self.size), 1)
        self.page = page = min(self.page, pages - 1)
        back = Button("Previous", partial(setattr, self, "page", page - 1), enabled=page > 0)
        on = Button("Next", partial(setattr, self, "page", page + 1), enabled=page + 1 < pages)
        turns = Buttons([back, Button(f"Page {page + 1} of {pages}", enabled=False), on], height=26, stays=True)
        return items[page * self.size :][: self.size], turns


Placed = list[tuple[Button, Rect]]


@dataclass(frozen=True)
class PlacedPanel:
    panel: Panel
    rect: Rect
    title: Rect
    rows: list[tuple[Row, Rect]] = field(default_factory=list)
    buttons: Placed = field(default_factory=list)  # a dialog's close button comes last


@dataclass(frozen=True)
class WindowLayout:
    """The controls around and over a screen, laid out for one size."""

    status: Status
    tabs: Placed
    tools: Placed
    menu: Sequence[Button]
    board_buttons: Placed
    side: PlacedPanel | None
    explained: bool  # the sidebar stands in its place
    panel: PlacedPanel | None
    message: str

    @property
    def buttons(self) -> Placed:
        """Those within reach: a panel's, if one is open."""
        return self.panel.buttons if self.panel else [*self.tabs, *self.tools, *self.board_buttons]

    def keyed(self, key: str) -> Button | None:
        """The button that a key presses. Those of the menu need not be in view."""
        buttons = [*(button for button, _ in self.buttons), *(() if self.panel else self.menu)]
        return next((button for button in buttons if key in button.keys.split()), None)

    @property
    def entry(self) -> Entry | None:
        return next((row for row, _ in self.panel.rows if isinstance(row, Entry)), None) if self.panel else None

    @property
    def entry_rect(self) -> Rect | None:
        return next((rect for row, rect in self.panel.rows if row is self.entry), None) if self.panel else None


def toolbar_rect(size: tuple[int, int]) -> Rect:
    height = round(TOOLBAR_HEIGHT * unit_of(size))
    return Rect(0, size[1] - height, size[0], height)


def message_rect(size: tuple[int, int]) -> Rect:
    """Kept free of cards."""
    height = round(MESSAGE_HEIGHT * unit_of(size))
    return Rect(0, toolbar_rect(size).top - height, size[0], height)


def play_area(size: tuple[int, int]) -> Rect:
    top = status_bar(size).bottom
    return Rect(0, top, size[0], message_rect(size).top - top)


def place_row(buttons: Sequence[Button], rect: Rect, unit: float, look: Look = "raised", columns: int = 0) -> Placed:
    """Equal widths, unless a label needs more."""
    spacing, count = (6 if look == "raised" else 2) * unit, max(columns, len(buttons), 1)
    left, room = float(rect.x), rect.w - spacing * (count - 1)
    needs = [gfx.text_width(button.label, TEXT_SIZES[look] * unit, gfx.BOLD) + 12 * unit for button in buttons]
    even = columns or max(needs, default=0) <= room / count
    placed = []
    for button, need in zip(buttons, needs, strict=True):
        width = room / count if even else need + (room - sum(needs)) / count
        placed.append((replace(button, look=look), Rect(round(left), rect.y, round(width), rect.h)))
        left += width + spacing
    return placed


def place_bars(tabs: Sequence[Button], tools: Sequence[Button], size: tuple[int, int]) -> tuple[Placed, Placed]:
    """The tabs on the left of the status bar, and the tools in the middle of theirs."""
    unit, top, bottom = unit_of(size), status_bar(size), toolbar_rect(size)
    left = Rect(4 * unit, 4 * unit, TABS_WIDTH * unit, top.h - 8 * unit)
    middle = bottom.inflate(min(len(tools) * TOOL_WIDTH * unit - bottom.w, 0), -4 * unit)
    return place_row(tabs, left, unit, "tab"), place_row(tools, middle, unit, "tool")


def _height(row: Row, width: int, unit: float) -> int:
    match row:
        case Text():
            return round(max(len(gfx.wrap(row.text, row.size * unit, width)), 1) * row.size * LEADING * unit)
        case Grid():
            return len(row.rows) * round(LINE_HEIGHT * unit)
        case Buttons():
            return round(row.height * unit)
        case Award():
            return round(50 * unit)
        case Steps():
            return 0
    return round(BUTTON_HEIGHT * unit) + (min(len(row.lines), ENTRY_LINES) - 1) * round(ENTRY_LINE * unit)


def place_panel(panel: Panel, size: tuple[int, int], close: Callable[[], None], near: Rect) -> PlacedPanel:
    """A side panel hangs in the rectangle `near`, which a list of steps fills, and a menu stands on it."""

    def choose(button: Button) -> None:
        close()
        button.action()

    unit = unit_of(size)
    padding, spacing, title = (round(space * unit) for space in _SPACES[panel.kind])
    width = (near.w if panel.kind == "side" else round(panel.width * unit)) - 2 * padding
    heights = [_height(row, width, unit) for row in panel.rows]
    rect = Rect(0, 0, width + 2 * padding, title + sum(heights) + spacing * (len(heights) - 1) + 2 * padding)
    rect.midtop = (size[0] // 2, (size[1] - max(rect.h, round(panel.room * unit))) // 2)
    beside = rect.move_to(topleft=near.topleft) if all(heights) else near
    rect = {"dialog": rect, "side": beside, "menu": rect.move_to(bottomright=near.topright)}[panel.kind]
    inner = rect.inflate(-2 * padding, -2 * padding)
    placed, y = PlacedPanel(panel, rect, Rect(inner.topleft, (width, title * 0.6))), inner.y + title
    for row, height in zip(panel.rows, heights, strict=True):
        area = Rect(inner.x, y, width, height or inner.bottom - y)
        placed.rows.append((row, area))
        if isinstance(row, Buttons):
            stay = row.stays or panel.kind == "side"
            buttons = [each if stay else replace(each, action=partial(choose, each)) for each in row.buttons]
            room = area.clip(area.move(LABEL_WIDTH * unit * bool(row.label), 0))
            placed.buttons.extend(place_row(buttons, room, unit, "raised" if title else "item", row.columns))
        elif isinstance(row, Grid):
            line = Rect(area.x, area.y, width, height // len(row.rows))
            placed.buttons.extend((button, line.move(0, index * line.h)) for index, button in enumerate(row.buttons, 1))
        y += height + spacing
    if panel.kind == "dialog":
        corner = Rect(rect.right - title - spacing, rect.y + spacing, title, title)
        placed.buttons.append((Button("", close, icon="close", look="tab"), corner))
        placed.title.w -= title
    return placed
