"""A table for a terminal, a notebook, a page or a paper. In each, a name stays text."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from html import escape

from tabulate import LATEX_ESCAPE_RULES, tabulate

from pyramid_env.support.terminal import printable

SEES_ALL = "sees all cards"


def marked(name: str, marks: Mapping[str, object]) -> str:
    """The name, with those of the marks that apply: what a reader must know to judge a result."""
    return f"{name} ({', '.join(filter(marks.get, marks))})" if any(marks.values()) else name


@dataclass(frozen=True, repr=False)
class Table:
    """A `title`, a `header`, `rows` and `notes`, all as text. It prints, and displays in Jupyter."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    notes: Sequence[str] = ()

    def to_markdown(self) -> str:
        """Returns it as Markdown."""
        return "\n\n".join([f"**{_markdown(self.title)}**", self._grid("pipe", _markdown), *map(_markdown, self.notes)])

    def to_latex(self) -> str:
        """Returns it as a LaTeX `table`, which needs the package booktabs."""
        caption = " ".join([f"{self.title}.", *self.notes]).translate(str.maketrans(LATEX_ESCAPE_RULES))
        grid = re.sub(r"(?m)^ ([\[*])", r" {}\1", self._grid("latex_booktabs"))  # or the line above would take it
        return "\n".join([r"\begin{table}", r"\centering", rf"\caption{{{caption}}}", grid, r"\end{table}"])

    def __repr__(self) -> str:
        return "\n".join([self.title, "", self._grid("simple"), *self.notes])

    def _repr_html_(self) -> str:
        notes = "".join(f"<p><small>{escape(note)}</small></p>" for note in self.notes)
        grid = re.sub("<(t[dh])>", r'<\1 style="text-align: left;">', self._grid("html"))  # Jupyter's default is right
        return f"<p><b>{escape(self.title)}</b></p>{grid}{notes}"

    def _grid(self, style: str, escaped: Callable[[str], str] = str) -> str:
        header, *rows = ([escaped(printable(cell)) for cell in row] for row in (self.header, *self.rows))
        sides = ["left", *["right"] * (len(header) - 1)] if rows else None
        return str(tabulate(rows, header, style, colalign=sides, disable_numparse=True))


def formatted(tables: Iterable[Table], form: str) -> str:
    return "\n\n".join(map({"text": repr, "markdown": Table.to_markdown, "latex": Table.to_latex}[form], tables))


def _markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]|]", r"\\\g<0>", escape(text, quote=False))
