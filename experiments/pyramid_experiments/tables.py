"""A table for a terminal, a notebook or a page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape

from pyramid_env.support.terminal import printable

SEES_ALL = "sees all cards"


def marked(name: str, marks: Mapping[str, object]) -> str:
    """The name, with those of the marks that apply: what a reader must know to judge a result."""
    return f"{name} ({', '.join(filter(marks.get, marks))})" if any(marks.values()) else name


@dataclass(frozen=True, repr=False)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    notes: Sequence[str] = ()

    def __repr__(self) -> str:
        header, *rows = (list(map(printable, row)) for row in (self.header, *self.rows))
        widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]

        def line(cells: Sequence[str]) -> str:
            rest = (cell.rjust(width) for cell, width in zip(cells[1:], widths[1:], strict=True))
            return "   ".join([cells[0].ljust(widths[0]), *rest]).rstrip()

        rule = line(["-" * width for width in widths])
        return "\n".join([self.title, "", line(header), rule, *map(line, rows), *self.notes])

    def _repr_html_(self) -> str:
        def line(cells: Sequence[str], tag: str) -> str:
            sides = ["left", *["right"] * (len(cells) - 1)]
            tagged = (
                f'<{tag} style="text-align:{side}">{escape(cell)}</{tag}>'
                for cell, side in zip(cells, sides, strict=True)
            )
            return f"<tr>{''.join(tagged)}</tr>"

        body = "".join(line(row, "td") for row in self.rows)
        notes = "".join(f"<p><small>{escape(note)}</small></p>" for note in self.notes)
        table = f"<table><thead>{line(self.header, 'th')}</thead><tbody>{body}</tbody></table>"
        return f"<p><b>{escape(self.title)}</b></p>{table}{notes}"
