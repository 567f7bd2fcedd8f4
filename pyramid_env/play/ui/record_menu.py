"""The record's panel, with the initials, export and import."""

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path
from string import ascii_uppercase

from pyramid_env.game import ALL_RULES
from pyramid_env.play.record.saved import MAX_INITIALS, Mode, Scoring
from pyramid_env.play.record.standings import HEADER, Heading, Standing, cells, razed, standings
from pyramid_env.play.ui.chooser import FileChooser
from pyramid_env.play.ui.desk import Desk
from pyramid_env.play.ui.entry import Entry
from pyramid_env.play.ui.widgets import Award, Button, Buttons, Grid, Panel, Row, Text
from pyramid_env.render import ink

WIDTHS = (2.6, 0.9, 0.7, 0.9, 1.15, 1.5, 1, 1.15)
TABS: dict[tuple[Mode, Scoring], str] = {
    ("solo", "timed"): "Solo, timed",
    ("solo", "standard"): "Solo, standard",
    ("versus", "standard"): "Versus",
}
ROWS = len(ALL_RULES)  # on a page
_SUFFIXES = (".json",)


class RecordMenu:
    def __init__(self, desk: Desk, mode: Mode, scoring: Scoring) -> None:
        self.desk, self.tab, self.page, self.news = desk, (mode, scoring), 0, ""

    def open(self, news: str = "") -> None:
        self.news = news
        self.desk.keeper.update(self.desk.keeper.store.record)  # another window may have added to it
        self.desk.open_panel(self._panel)

    def _panel(self) -> Panel:
        desk, record = self.desk, self.desk.keeper.record
        tabs = [Button(text, partial(setattr, self, "tab", tab), chosen=tab == self.tab) for tab, text in TABS.items()]
        found = {heading: row for heading, row in standings(record).items() if heading[:2] == self.tab}
        export = FileChooser(desk, "Export the record", "Save", self._export, _SUFFIXES, "pyramid-record.json")
        buttons = [
            Button(f"Initials: {record.initials or '–'}", partial(ask_initials, desk, self._panel), "i"),
            Button("Export…", export.open),
            Button("Import…", FileChooser(desk, "Import a record", "Import", self._import, _SUFFIXES).open),
            Button("Done", desk.close_panel, primary=True),
        ]
        if self.tab[0] == "versus" and len(found) > ROWS:
            tabs.append(Button("More opponents", partial(setattr, self, "page", self.page + 1)))
        solo = self.tab[0] == "solo"
        table: Row = Text(f"No {'games' if solo else 'matches'} yet. Finish one and it will appear here.")
        if found:
            table = self._by_rules(found) if solo else self._by_opponent(found)
        note = Text(self.news or "Games that used the solver set no best.", ink.GREEN if self.news else ink.MUTED, 12)
        return Panel("Record", [Buttons(tabs), table, note, Award(razed(record)), Buttons(buttons)], 780)

    def _by_rules(self, found: dict[Heading, Standing]) -> Grid:
        headings = (Heading(*self.tab, "", rules.stock, rules.redeals) for rules in ALL_RULES)
        lines = [cells(heading, found.get(heading) or Standing.of([])) for heading in headings]
        return Grid([HEADER, *lines], WIDTHS, header=True)

    def _by_opponent(self, found: dict[Heading, Standing]) -> Grid:
        first = self.page % math.ceil(len(found) / ROWS) * ROWS
        lines = [(heading.opponent or "Unrecorded", *cells(heading, row)) for heading, row in found.items()]
        widths = (1.9, *WIDTHS[:5], 1.1, *WIDTHS[6:])
        return Grid([("Opponent", *HEADER), *lines[first : first + ROWS]], widths, header=True, labels=2)

    def _export(self, path: Path) -> None:
        self._transfer(self.desk.keeper.store.export_to, path, "Games exported to", "Not exported")

    def _import(self, path: Path) -> None:
        self._transfer(self.desk.keeper.store.import_from, path, "Games added from", "Not imported")

    def _transfer(self, work: Callable[[Path], int], path: Path, success: str, failure: str) -> None:
        def done(games: int) -> None:
            self.open(f"{success} {path.name}: {games}.")

        self.open("Working…")
        self.desk.jobs.run("disk", partial(work, path), done, partial(self.desk.alert, failure))


def ask_initials(desk: Desk, back: Callable[[], Panel], sign: str | None = None) -> None:
    """Then return to the panel `back`. `sign` is the id of a finished game that gets them too."""
    entry = Entry(desk.keeper.record.initials, "Up to three letters", clean=_initials)

    def keep() -> None:
        desk.keeper.set_initials(entry.text, sign)
        desk.open_panel(back)

    letters = [Button(letter, partial(entry.add, letter)) for letter in ascii_uppercase]
    last = [Button("←", entry.erase), Button("Save", keep, primary=True)]
    rows: list[Row] = [entry, Buttons(letters[:13]), Buttons(letters[13:])]
    desk.open_panel(lambda: Panel("Your initials", [*rows, Text(entry.error, ink.RED, 13), Buttons(last)], 600))


def _initials(text: str) -> str:
    return "".join(letter for letter in text.upper() if letter.isalpha() or letter.isdecimal())[:MAX_INITIALS]
