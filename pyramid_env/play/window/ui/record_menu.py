"""The record's panel, with the initials, export and import."""

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path
from string import ascii_uppercase

from pyramid_env.game import ALL_RULES
from pyramid_env.play.record.saved import MAX_INITIALS, Mode, Scoring
from pyramid_env.play.record.stats import HEADER, Category, Stats, cells, has_award, stats_by_category
from pyramid_env.play.window.ui.chooser import FileChooser
from pyramid_env.play.window.ui.context import WindowContext
from pyramid_env.play.window.ui.entry import Entry
from pyramid_env.play.window.ui.widgets import Award, Button, Buttons, Grid, Panel, Row, Text
from pyramid_env.render import gfx

WIDTHS = (2.6, 0.9, 0.7, 0.9, 1.15, 1.5, 1, 1.15)
TABS: dict[tuple[Mode, Scoring], str] = {
    ("solo", "timed"): "Solo, timed",
    ("solo", "standard"): "Solo, standard",
    ("versus", "standard"): "Versus",
}
ROWS = len(ALL_RULES)  # on a page
_SUFFIXES = (".json",)
_NOTE = "Games that used the solver cannot set a best score or time."


class RecordMenu:
    def __init__(self, context: WindowContext, mode: Mode, scoring: Scoring) -> None:
        self.context, self.tab, self.page, self.notice = context, (mode, scoring), 0, ""

    def open(self, notice: str = "") -> None:
        self.notice = notice
        self.context.profile.update(self.context.profile.store.record)  # another window may have added to it
        self.context.open_panel(self._panel)

    def _panel(self) -> Panel:
        context, record = self.context, self.context.profile.record
        tabs = [Button(text, partial(setattr, self, "tab", tab), chosen=tab == self.tab) for tab, text in TABS.items()]
        found = {category: row for category, row in stats_by_category(record).items() if category[:2] == self.tab}
        save = partial(self._transfer, context.profile.store.export_to, "Games exported to", "Not exported")
        load = partial(self._transfer, context.profile.store.import_from, "Games added from", "Not imported")
        export = FileChooser(context, "Export the record", "Save", save, _SUFFIXES, "pyramid-record.json")
        buttons = [
            Button(f"Initials: {record.initials or '–'}", partial(ask_initials, context, self._panel), "i"),
            Button("Export…", export.open),
            Button("Import…", FileChooser(context, "Import a record", "Import", load, _SUFFIXES).open),
            Button("Done", context.close_panel, primary=True),
        ]
        solo = self.tab[0] == "solo"
        table: Row = Text(f"No {'games' if solo else 'matches'} yet. Finish one and it will appear here.")
        if found:
            found = {Category(*self.tab, "", rules): Stats.of([]) for rules in ALL_RULES if solo} | found
            table = self._table(found, solo)
        if len(found) > ROWS:
            more = "More rules" if solo else "More opponents"
            tabs.append(Button(more, partial(setattr, self, "page", self.page + 1)))
        note = Text(self.notice or _NOTE, gfx.GREEN if self.notice else gfx.MUTED, 12)
        return Panel("Record", [Buttons(tabs), table, note, Award(has_award(record)), Buttons(buttons)], 780)

    def _table(self, found: dict[Category, Stats], solo: bool) -> Grid:
        first = self.page % math.ceil(len(found) / ROWS) * ROWS
        page = list(found.items())[first : first + ROWS]
        if solo:
            return Grid([HEADER, *(cells(*line) for line in page)], WIDTHS, header=True)
        lines = [(category.opponent or "Unrecorded", *cells(category, row)) for category, row in page]
        widths = (1.9, *WIDTHS[:5], 1.1, *WIDTHS[6:])
        return Grid([("Opponent", *HEADER), *lines], widths, header=True, labels=2)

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
