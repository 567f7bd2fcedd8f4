"""The record's panel, with the initials, export and import."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from string import ascii_uppercase

from pyramid_env.game import ALL_RULES
from pyramid_env.play.record.saved import MAX_INITIALS
from pyramid_env.play.record.standings import Standing, razed
from pyramid_env.play.ui.chooser import FileChooser
from pyramid_env.play.ui.host import Host
from pyramid_env.play.ui.widgets import Award, Button, Buttons, Entry, Grid, Panel, Row, Text
from pyramid_env.render import ink
from pyramid_env.render.text import clock_text

HEADER = ("Rules", "Played", "Won", "Drawn", "Win rate", "Best", "Fastest", "Best run")
WIDTHS = (2.4, 0.9, 0.8, 0.9, 1.1, 1.5, 1, 1.1)


def cells(standing: Standing) -> tuple[str, ...]:
    best, fastest = standing.best, standing.fastest
    return (
        *map(str, (standing.played, standing.won, standing.drawn)),
        f"{standing.won / standing.played:.0%}" if standing.played else "–",
        f"{best.initials} {best.score:,}".strip() if best else "–",
        clock_text(fastest.seconds) if fastest else "–",
        str(standing.best_run),
    )


class RecordMenu:
    def __init__(self, screen: Host) -> None:
        self.screen = screen
        self.tab = (screen.mode, screen.sitting.scoring)
        self.news = ""

    def open(self, news: str = "") -> None:
        self.news = news
        self.screen.update_record(self.screen.store.record)  # another window may have added to it
        self.screen.open_panel(self._panel)

    def _panel(self) -> Panel:
        screen, (mode, scoring) = self.screen, self.tab
        tabs = {
            ("solo", "timed"): "Solo, timed",
            ("solo", "standard"): "Solo, standard",
            ("versus", "standard"): "Versus",
        }
        standings = {rules: Standing.of(screen.record, mode, rules, scoring) for rules in ALL_RULES}
        rows: list[Row] = [
            Buttons(
                [Button(text, partial(setattr, self, "tab", tab), chosen=tab == self.tab) for tab, text in tabs.items()]
            )
        ]
        if any(standing.played for standing in standings.values()):
            lines = [(str(rules).capitalize(), *cells(standing)) for rules, standing in standings.items()]
            rows.append(Grid([HEADER, *lines], WIDTHS, header=True))
            note = f"Best is for {scoring} scoring. Games that used the solver set no best."
        else:
            rows.append(Text(f"No {'games' if mode == 'solo' else 'matches'} yet. Finish one and it will appear here."))
            note = ""
        if self.news or note:
            rows.append(Text(self.news or note, ink.GREEN if self.news else ink.MUTED, 12))
        buttons = [
            Button(f"Initials: {screen.record.initials or '–'}", partial(self.ask_initials, self._panel), "i"),
            Button(
                "Export…", FileChooser(screen, "Export the record", "Save", self._export, "pyramid-record.json").open
            ),
            Button("Import…", FileChooser(screen, "Import a record", "Import", self._import).open),
            Button("Done", screen.close_panel, primary=True),
        ]
        return Panel("Record", [*rows, Award(razed(screen.record)), Buttons(buttons)], 730)

    def ask_initials(self, back: Callable[[], Panel], sign: str | None = None) -> None:
        """Then return to the panel `back`. `sign` is the id of a finished game that gets them too."""
        screen = self.screen
        entry = Entry(screen.record.initials, "Up to three letters", MAX_INITIALS, _letters)

        def keep() -> None:
            screen.record = screen.record.model_copy(update={"initials": entry.text})
            screen.update_record(partial(screen.store.set_initials, entry.text, sign))
            screen.open_panel(back)

        letters = [Button(letter, partial(entry.add, letter)) for letter in ascii_uppercase]
        last = [Button("←", entry.erase), Button("Save", keep, primary=True)]
        rows: list[Row] = [entry, Buttons(letters[:13]), Buttons(letters[13:]), Buttons(last)]
        screen.open_panel(lambda: Panel("Your initials", rows, 600))

    def _export(self, path: Path) -> None:
        self._transfer(partial(self.screen.store.export_to, path), f"Games exported to {path.name}", "Not exported")

    def _import(self, path: Path) -> None:
        self._transfer(partial(self.screen.store.import_from, path), f"Games added from {path.name}", "Not imported")

    def _transfer(self, work: Callable[[], int], success: str, failure: str) -> None:
        self.open("Working…")
        self.screen.jobs.run(
            "disk", work, lambda games: self.open(f"{success}: {games}."), partial(self.screen.alert, failure)
        )


def _letters(text: str) -> str:
    return "".join(letter for letter in text.upper() if letter.isalpha() or letter.isdecimal())
