"""What toolbars and panels are made of, and where their parts go. Lengths are in units (`layout.unit_of`)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from pygame import Rect

from pyramid_env.render import ink
from pyramid_env.render.layout import unit_of

TOOLBAR_HEIGHT, TOOL_TEXT = 48, 11
PADDING, GAP, TITLE_HEIGHT, BUTTON_HEIGHT, LABEL_WIDTH, LINE_HEIGHT = 22, 9, 38, 36, 136, 24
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


@dataclass(frozen=True)
class Text:
    text: str
    colour: str = ink.WHITE
    size: float = 14


@dataclass(frozen=True)
class Buttons:
    buttons: Sequence[Button]
    label: str = ""
    columns: int = 0  # room is left for this many
    height: float = BUTTON_HEIGHT


@dataclass(frozen=True)
class Grid:
    """The first column is set left, and so are the others unless they hold `figures`."""

    rows: Sequence[Sequence[str]]
    widths: Sequence[float]  # relative
    header: bool = False
    figures: bool = True


@dataclass(frozen=True)
class Award:
    unlocked: bool


@dataclass
class Entry:
    """A line of typed text. It outlives the panels that are built around it."""

    text: str = ""
    prompt: str = ""
    limit: int = 1000
    clean: Callable[[str], str] = str
    error: str = ""

    def set(self, text: str) -> None:
        self.text, self.error = self.clean("".join(filter(str.isprintable, text)))[: self.limit], ""

    def add(self, text: str) -> None:
        self.set(self.text + text)

    def erase(self) -> None:
        self.set(self.text[:-1])


Row = Text | Buttons | Grid | Award | Entry


@dataclass(frozen=True)
class Panel:
    title: str
    rows: Sequence[Row]
    width: float = 480

    @property
    def entry(self) -> Entry | None:
        return next((row for row in self.rows if isinstance(row, Entry)), None)


Placed = list[tuple[Button, Rect]]


@dataclass(frozen=True)
class PlacedPanel:
    panel: Panel
    rect: Rect
    rows: list[tuple[Row, Rect]] = field(default_factory=list)
    buttons: Placed = field(default_factory=list)  # the close button comes last


def toolbar_rect(size: tuple[int, int]) -> Rect:
    height = round(TOOLBAR_HEIGHT * unit_of(size))
    return Rect(0, size[1] - height, size[0], height)


def place_toolbar(buttons: Sequence[Button], size: tuple[int, int]) -> Placed:
    unit, bar = unit_of(size), toolbar_rect(size)
    widths = [max(ink.text_width(button.label, TOOL_TEXT * unit), 48 * unit) for button in buttons]
    spare = min((bar.w - 8 * unit - sum(widths)) / max(len(buttons), 1), 30 * unit)
    x, placed = bar.centerx - (sum(widths) + spare * len(buttons)) / 2, []
    for button, width in zip(buttons, widths, strict=True):
        placed.append((button, Rect(x, bar.y, width + spare, bar.h)))
        x += width + spare
    return placed


def _height(row: Row, width: int, unit: float) -> int:
    match row:
        case Text():
            return round(max(len(ink.wrap(row.text, row.size * unit, width)), 1) * row.size * LEADING * unit)
        case Grid():
            return len(row.rows) * round(LINE_HEIGHT * unit)
        case Buttons():
            return round(row.height * unit)
        case Award():
            return round(50 * unit)
    return round(BUTTON_HEIGHT * unit)


def _place_buttons(row: Buttons, rect: Rect, unit: float) -> Placed:
    """Equal widths, unless a label needs more."""
    gap, left = 6 * unit, rect.x + (LABEL_WIDTH * unit if row.label else 0)
    count = max(row.columns, len(row.buttons), 1)
    room = rect.right - left - gap * (count - 1)
    needs = [ink.text_width(button.label, 13 * unit, ink.BOLD) + 12 * unit for button in row.buttons]
    even = row.columns or max(needs, default=0) <= room / count
    placed = []
    for button, need in zip(row.buttons, needs, strict=True):
        width = room / count if even else need + (room - sum(needs)) / count
        placed.append((button, Rect(round(left), rect.y, round(width), rect.h)))
        left += width + gap
    return placed


def place_panel(panel: Panel, size: tuple[int, int], close: Callable[[], None]) -> PlacedPanel:
    unit = unit_of(size)
    padding, gap, title = round(PADDING * unit), round(GAP * unit), round(TITLE_HEIGHT * unit)
    width = round(panel.width * unit) - 2 * padding
    heights = [_height(row, width, unit) for row in panel.rows]
    rect = Rect(0, 0, width + 2 * padding, title + sum(heights) + gap * (len(heights) - 1) + 2 * padding)
    rect.center = (size[0] // 2, size[1] // 2)
    placed, y = PlacedPanel(panel, rect), rect.y + padding + title
    for row, height in zip(panel.rows, heights, strict=True):
        area = Rect(rect.x + padding, y, width, height)
        placed.rows.append((row, area))
        if isinstance(row, Buttons):
            placed.buttons.extend(_place_buttons(row, area, unit))
        y += height + gap
    corner = Rect(rect.right - title - gap, rect.y + gap, title, title)
    placed.buttons.append((Button("", close, icon="close"), corner))
    return placed
