"""Text in and out, with colour and suit symbols where there is a terminal that has them."""

import locale
import os
import re
import sys
from collections.abc import Collection, Sequence
from contextlib import suppress

import rich.console
from rich.columns import Columns
from rich.table import Table
from rich.text import Text

from pyramid_env.game import Game, card_name
from pyramid_env.render.text import FACE_DOWN, piles_text, pyramid_text, suitless_cards, symbol_text, without_suits
from pyramid_env.support.terminal import printable

_ASCII = str.maketrans({"♣": "c", "♦": "d", "♥": "h", "♠": "s", "–": "-", "…": "...", "·": "-"})
_STYLES = {r"\b(10|[2-9TJQKA])([♦♥]|[dh]\b)": "red", r"\[ ?\w+[♣♦♥♠]?\]": "bold"}


def at_terminal() -> bool:
    """Whether a person types the input and reads the output."""
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))


class Console:
    """rich decides on colour, so NO_COLOR and TERM hold. Text is never read as markup."""

    def __init__(self) -> None:
        in_notebook = rich.console.Console().is_jupyter
        self._out = out = rich.console.Console(force_jupyter=False)  # a cell's output is one stream, as a terminal's is
        # In the C locale Python writes UTF-8, which the terminal may not read. A Windows console does in any locale.
        unicode = not out.options.ascii_only and (os.name == "nt" or "utf" in locale.getencoding().lower())
        self.symbols = out.is_terminal and unicode
        self.piped = not (in_notebook or (sys.stdin and sys.stdin.isatty()))
        if at_terminal():
            with suppress(ImportError):  # Windows edits lines without it
                import readline  # noqa: F401 (with it, the arrow keys work in `input`)

    def read(self, question: str) -> str:
        """One line. Raises `EOFError` when there are no more."""
        try:
            if sys.stdin is None:  # closed
                raise EOFError
            typed = input(question)
        except (EOFError, KeyboardInterrupt):
            print()
            raise
        typed = typed.lstrip("\ufeff").strip()
        if self.piped:  # nothing else shows what was typed
            print(printable(typed))
        return typed

    def say(self, *lines: str) -> None:
        """At a terminal, long lines break between words."""
        self._out.print(self._styled(lines), soft_wrap=not self._out.is_terminal)

    def board(self, game: Game, hidden: Collection[int] = ()) -> list[str]:
        """What a player sees, with the `hidden` cards face down too."""

        def spell(card: int) -> str:
            name = without_suits(card_name(card), suitless_cards(game.deal))
            return FACE_DOWN if card in hidden else symbol_text(name) if self.symbols else name

        return [*pyramid_text(game, spell, 3 if self.symbols else 2).split("\n"), "", piles_text(game, spell)]

    def beside(self, *blocks: Sequence[str]) -> None:
        """Side by side if they fit."""
        self._out.print(Columns(map(self._styled, blocks), padding=(1, 4)))

    def table(self, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        table = Table(*header, box=None, pad_edge=False, padding=(0, 2, 0, 0))
        for column in table.columns:
            column.overflow = "fold"
        for row in rows:
            table.add_row(*(self._styled([cell]) for cell in row))
        self._out.print(table)

    def _styled(self, lines: Sequence[str]) -> Text:
        whole = "\n".join(map(printable, lines))
        text = Text(whole if self.symbols else re.sub("10(?=[♣♦♥♠])", "T", whole).translate(_ASCII))
        for pattern, style in _STYLES.items():
            text.highlight_regex(pattern, style)
        return text
