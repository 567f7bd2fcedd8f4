"""What toolbars and panels are made of, and where their parts go. Lengths are in units (`layout.unit_of`)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from pygame import Rect

from pyramid_env.play.window.ui.entry import Entry
from pyramid_env.render import gfx
from pyramid_env.render.layout import status_bar, unit_of
from pyramid_env.render.scene import Status

TOOLBAR_HEIGHT, TOOL_TEXT, MESSAGE_HEIGHT, TAB_TEXT = 48, 11, 24, 12
PADDING, SPACING, TITLE_HEIGHT, BUTTON_HEIGHT, LABEL_WIDTH, LINE_HEIGHT = 22, 9, 38, 36, 136, 24
ENTRY_LINE, ENTRY_LINES = 18, 13  # a text field grows to this many lines, which hold a game in progress
MOST_TOOLS, MENU_WIDTH, MENU_LINE = 8, 220, 30
LEADING = 1.4


@dataclass(frozen=True)
class Button:
    label: str
    action: Callable[[], object]
    keys: str = ""  # pygame's names of the keys that press it, with spaces between
    icon: str = ""
    enabled: bool = True
    chosen: bool = False  # the current one of several choices
    primary: bool = False  # what Enter presses when a panel opens
    flat: bool = False  # its owner paints it, and it only lights up under the pointer


@dataclass(frozen=True)
class Text:
    text: str
    colour: str = gfx.WHITE
    size: float = 14


@dataclass(frozen=True)
class Buttons:
    buttons: Sequence[Button]
    label: str = ""
    columns: int = 0  # room is left for this many
    height: float = BUTTON_HEIGHT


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


Row = Text | Buttons | Grid | Award | Entry


@dataclass(frozen=True)
class Panel:
    title: str
    rows: Sequence[Row]
    width: float = 480
    hides: bool = False  # the cards
    dims: bool = True  # the table
    room: float = 0  # its top is where that of a panel this high would be, and stays there as its rows change
    menu: Sequence[Button] = ()  # with these, it is only a list of them, over the toolbar's last button


Placed = list[tuple[Button, Rect]]


@dataclass(frozen=True)
class PlacedPanel:
    panel: Panel
    rect: Rect
    rows: list[tuple[Row, Rect]] = field(default_factory=list)
    buttons: Placed = field(default_factory=list)  # the close button comes last


@dataclass(frozen=True)
class WindowLayout:
    """The controls around and over a screen, laid out for one size."""

    status: Status
    tabs: Placed
    tools: Placed
    menu: Sequence[Button]
    board_buttons: Placed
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


def place_tabs(buttons: Sequence[Button], size: tuple[int, int]) -> Placed:
    """On the left of the status bar."""
    unit, height = unit_of(size), status_bar(size).h
    x, placed = round(4 * unit), []
    for button in buttons:
        width = round(gfx.text_width(button.label, TAB_TEXT * unit, gfx.BOLD) + 18 * unit)
        placed.append((button, Rect(x, 0, width, height)))
        x += width
    return placed


def place_toolbar(buttons: Sequence[Button], size: tuple[int, int]) -> Placed:
    unit, bar = unit_of(size), toolbar_rect(size)
    widths = [max(gfx.text_width(button.label, TOOL_TEXT * unit), 54 * unit) for button in buttons]
    spare = min((bar.w - 8 * unit - sum(widths)) / max(len(buttons), 1), 30 * unit)
    x, placed = bar.centerx - (sum(widths) + spare * len(buttons)) / 2, []
    for button, width in zip(buttons, widths, strict=True):
        placed.append((button, Rect(x, bar.y, width + spare, bar.h)))
        x += width + spare
    return placed


def place_menu(panel: Panel, size: tuple[int, int], under: Rect, close: Callable[[], None]) -> PlacedPanel:
    def choose(button: Button) -> None:
        close()
        button.action()

    unit = unit_of(size)
    line, inset = round(MENU_LINE * unit), round(6 * unit)
    rect = Rect(0, 0, MENU_WIDTH * unit, len(panel.menu) * line + 2 * inset)
    rect.bottomright = under.topright
    first = Rect(rect.x + inset, rect.y + inset, rect.w - 2 * inset, line)
    items = [replace(button, action=partial(choose, button), primary=True) for button in panel.menu]
    return PlacedPanel(panel, rect, [], [(item, first.move(0, index * line)) for index, item in enumerate(items)])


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
    return round(BUTTON_HEIGHT * unit) + (min(len(row.lines), ENTRY_LINES) - 1) * round(ENTRY_LINE * unit)


def _place_buttons(row: Buttons, rect: Rect, unit: float) -> Placed:
    """Equal widths, unless a label needs more."""
    spacing, left = 6 * unit, rect.x + (LABEL_WIDTH * unit if row.label else 0)
    count = max(row.columns, len(row.buttons), 1)
    room = rect.right - left - spacing * (count - 1)
    needs = [gfx.text_width(button.label, 13 * unit, gfx.BOLD) + 12 * unit for button in row.buttons]
    even = row.columns or max(needs, default=0) <= room / count
    placed = []
    for button, need in zip(row.buttons, needs, strict=True):
        width = room / count if even else need + (room - sum(needs)) / count
        placed.append((button, Rect(round(left), rect.y, round(width), rect.h)))
        left += width + spacing
    return placed


def place_panel(panel: Panel, size: tuple[int, int], close: Callable[[], None]) -> PlacedPanel:
    unit = unit_of(size)
    padding, spacing, title = round(PADDING * unit), round(SPACING * unit), round(TITLE_HEIGHT * unit)
    width = round(panel.width * unit) - 2 * padding
    heights = [_height(row, width, unit) for row in panel.rows]
    rect = Rect(0, 0, width + 2 * padding, title + sum(heights) + spacing * (len(heights) - 1) + 2 * padding)
    rect.midtop = (size[0] // 2, (size[1] - max(rect.h, round(panel.room * unit))) // 2)
    placed, y = PlacedPanel(panel, rect), rect.y + padding + title
    for row, height in zip(panel.rows, heights, strict=True):
        area = Rect(rect.x + padding, y, width, height)
        placed.rows.append((row, area))
        if isinstance(row, Buttons):
            placed.buttons.extend(_place_buttons(row, area, unit))
        elif isinstance(row, Grid):
            line = Rect(area.x, area.y, width, height // len(row.rows))
            placed.buttons.extend((button, line.move(0, index * line.h)) for index, button in enumerate(row.buttons, 1))
        y += height + spacing
    corner = Rect(rect.right - title - spacing, rect.y + spacing, title, title)
    placed.buttons.append((Button("", close, icon="close"), corner))
    return placed
