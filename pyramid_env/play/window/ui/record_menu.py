"""The record's panel: the results and the past games, with the initials, export and import."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from string import ascii_uppercase
from typing import TypeVar

from pyramid_env.play.analysis.analysed_game import AnalysedGame
from pyramid_env.play.controller import review_of
from pyramid_env.play.record.saved import MAX_INITIALS, SavedGame
from pyramid_env.play.record.session import Session
from pyramid_env.play.record.stats import GAMES_HEADER, HEADER, cells, game_cells, has_award, stats_by_category
from pyramid_env.play.window.ui.chooser import FileChooser
from pyramid_env.play.window.ui.context import WindowContext
from pyramid_env.play.window.ui.entry import Entry
from pyramid_env.play.window.ui.widgets import Award, Button, Buttons, Grid, Panel, Row, Text
from pyramid_env.render import gfx

GAMES = ("games", "")
TABS = {
    ("solo", "timed"): "Solo, timed",
    ("solo", "standard"): "Solo, standard",
    ("solo", "microsoft"): "Solo, Microsoft",
    ("versus", "standard"): "Versus",
    GAMES: "Past games",
}
ROWS = 8  # on a page
_SUFFIXES = (".json",)
_NOTE = "Games that used the solver cannot set a best score or time."
T = TypeVar("T")


class RecordMenu:
    """It opens at the results of games like this one. `review` shows a past game."""

    def __init__(self, context: WindowContext, like: Session, review: Callable[[AnalysedGame], None]) -> None:
        self.context, self._review, self.notice = context, review, ""
        self._turn_to((like.mode, like.scoring))

    def open(self, notice: str = "") -> None:
        self.notice = notice
        self.context.profile.update(self.context.profile.store.record)  # another window may have added to it
        self.context.open_panel(self._panel)

    def _turn_to(self, tab: tuple[str, str], page: int = 0) -> None:
        self.tab, self.page = tab, page

    def _panel(self) -> Panel:
        context, record = self.context, self.context.profile.record
        tabs = [Button(text, partial(self._turn_to, tab), chosen=tab == self.tab) for tab, text in TABS.items()]
        save = partial(self._transfer, context.profile.store.export_to, "Games exported to", "Not exported")
        load = partial(self._transfer, context.profile.store.import_from, "Games added from", "Not imported")
        export = FileChooser(context, "Export the record", "Save", save, _SUFFIXES, "pyramid-record.json")
        buttons = [
            Button(f"Initials: {record.initials or '–'}", partial(ask_initials, context, self._panel), "i"),
            Button("Export…", export.open),
            Button("Import…", FileChooser(context, "Import a record", "Import", load, _SUFFIXES).open),
            Button("Done", context.close_panel, primary=True),
        ]
        note = "Click a game to review it. The solver then counts as used on its deal." if self.tab == GAMES else _NOTE
        remark = Text(self.notice or note, gfx.GREEN if self.notice else gfx.MUTED, 12)
        rows = [*self._games(), remark] if self.tab == GAMES else [*self._results(), remark, Award(has_award(record))]
        return Panel("Record", [Buttons(tabs), *rows, Buttons(buttons)], 780, room=510)

    def _results(self) -> list[Row]:
        found = [line for line in stats_by_category(self.context.profile.record).items() if line[0][:2] == self.tab]
        if self.tab[0] == "solo":
            return self._table(HEADER, [cells(*line) for line in self._on_page(found)], len(found), 1)
        lines = [(line[0].opponent or "Unrecorded", *cells(*line)) for line in self._on_page(found)]
        return self._table(("Opponent", *HEADER), lines, len(found), 2)

    def _games(self) -> list[Row]:
        """The latest first."""
        games = sorted(self.context.profile.record.games, key=lambda game: game.updated, reverse=True)
        buttons = [
            Button(f"Game {len(games) - index}", partial(self._open_game, game), flat=True)
            for index, game in enumerate(self._on_page(games), self.page * ROWS)
        ]
        return self._table(GAMES_HEADER, [*map(game_cells, self._on_page(games))], len(games), 5, buttons)

    def _open_game(self, saved: SavedGame) -> None:
        with self.context.alerting("That game cannot be shown"):
            self._review(review_of(Session.of(saved), self.context))

    def _on_page(self, lines: list[T]) -> list[T]:
        return lines[self.page * ROWS :][:ROWS]

    def _table(
        self, header: Sequence[str], lines: list[tuple[str, ...]], total: int, labels: int, links: Sequence[Button] = ()
    ) -> list[Row]:
        """One page of `total` lines. A column is as wide as it needs, and every page as high as the first."""
        if not total:
            return [Text(f"No {'matches' if self.tab[0] == 'versus' else 'games'} yet. Finish one to see it here.")]
        rows, pages = [header, *lines, *[[""] * len(header)] * (min(total, ROWS) - len(lines))], math.ceil(total / ROWS)
        widths = [min(max(gfx.text_width(cell, 13) for cell in column), 300) + 9 for column in zip(*rows, strict=True)]
        turns = [
            Button("Previous", partial(self._turn_to, self.tab, self.page - 1), enabled=self.page > 0),
            Button(f"Page {self.page + 1} of {pages}", lambda: None, enabled=False),
            Button("Next", partial(self._turn_to, self.tab, self.page + 1), enabled=self.page + 1 < pages),
        ]
        return [Grid(rows, widths, True, labels, links), *([Buttons(turns, height=26)] if pages > 1 else [])]

    def _transfer(self, work: Callable[[Path], int], success: str, failure: str, path: Path) -> None:
        def done(games: int) -> None:
            self.open(f"{success} {path.name}: {games}.")

        self.open("Working…")
        self.context.jobs.run("disk", partial(work, path), done, partial(self.context.alert, failure))


def ask_initials(context: WindowContext, back: Callable[[], Panel], game_id: str | None = None) -> None:
    """Then return to the panel `back`. `game_id` is the id of a finished game that gets them too."""
    entry = Entry(context.profile.record.initials, "Up to three letters", clean=_initials)

    def keep() -> None:
        context.profile.set_initials(entry.text, game_id)
        context.open_panel(back)

    letters = [Button(letter, partial(entry.add, letter)) for letter in ascii_uppercase]
    last = [Button("←", entry.erase), Button("Save", keep, primary=True)]
    rows: list[Row] = [entry, Buttons(letters[:13]), Buttons(letters[13:])]
    context.open_panel(lambda: Panel("Your initials", [*rows, Text(entry.error, gfx.RED, 13), Buttons(last)], 600))


def _initials(text: str) -> str:
    return "".join(letter for letter in text.upper() if letter.isalpha() or letter.isdecimal())[:MAX_INITIALS]
