"""A text field's contents: the text, the cursor and the selection."""

from collections.abc import Callable
from dataclasses import dataclass


def one_line(text: str) -> str:
    return "".join(filter(str.isprintable, text))


def many_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


@dataclass
class Entry:
    """It outlives the panels that are built around it. The selection lies between `anchor` and `cursor`."""

    text: str = ""
    prompt: str = ""
    limit: int = 1000
    clean: Callable[[str], str] = one_line
    error: str = ""

    def __post_init__(self) -> None:
        self.cursor = self.anchor = len(self.text)
        self.scroll = (0, 0)  # the first line and the first column in sight

    @property
    def selection(self) -> tuple[int, int]:
        return min(self.anchor, self.cursor), max(self.anchor, self.cursor)

    @property
    def selected(self) -> str:
        return self.text[slice(*self.selection)]

    @property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @property
    def place(self) -> tuple[int, int]:
        """The cursor's line and column."""
        *above, before = self.text[: self.cursor].split("\n")
        return len(above), len(before)

    def index(self, line: int, column: int) -> int:
        """In the text. A column past the end of its line is that end."""
        lines = self.lines
        return sum(len(each) + 1 for each in lines[:line]) + min(column, len(lines[line]))

    def move(self, index: int, select: bool = False) -> None:
        self.cursor = min(max(index, 0), len(self.text))
        if not select:
            self.anchor = self.cursor

    def select_all(self) -> None:
        self.anchor, self.cursor = 0, len(self.text)

    def set(self, text: str) -> None:
        self.select_all()
        self.add(text)

    def add(self, text: str) -> None:
        """At the cursor, in place of what is selected."""
        start, end = self.selection
        before = self.clean(self.text[:start] + text)
        whole = self.clean(before + self.text[end:])
        if len(whole) > self.limit:
            self.error = f"That is more than {self.limit:,} characters."
        else:
            self.text, self.error = whole, ""
            self.move(len(before))

    def erase(self, step: int = -1) -> None:
        """The selection, or else the character before the cursor (-1) or after it (1)."""
        if not self.selected:
            self.move(self.cursor + step, select=True)
        self.add("")
