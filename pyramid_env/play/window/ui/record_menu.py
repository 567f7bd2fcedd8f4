"""The record's panel: the results and the past games, with the initials, export and import."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from string import ascii_uppercase

from pyramid_env.play.analysis.analysed_game import AnalysedGame
from pyramid_env.play.controller import review_of
from pyramid_env.play.record.saved import MAX_INITIALS, SavedGame
from pyramid_env.play.record.session import Session
from pyramid_env.play.record.stats import GAMES_HEADER, HEADER, cells, game_cells, has_award, stats_by_category
from pyramid_env.play.window.ui.chooser import FileChooser
from pyramid_env.play.window.ui.context import WindowContext
from pyramid_env.play.window.ui.entry import Entry
from pyramid_env.play.window.ui.widgets import Award, Button, Buttons, Grid, Pager, Panel, Row, Text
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
_Line = tuple[str, ...]


class RecordMenu:
    """It opens at the results of games like this one. `review` shows a past game."""

    def __init__(self, context: WindowContext, like: Session, review: Callable[[AnalysedGame], None]) -> None:
        self.context, self._review, self.notice = context, review, ""
        self._turn_to((like.mode, like.scoring))

    def open(self, notice: str = "") -> None:
        self.notice = notice
        self.context.profile.update(self.context.profile.store.record)  # another window may have added to it
        self.context.open_panel(self._panel)

    def _turn_to(self, tab: tuple[str, str]) -> None:
        self.tab, self._pager = tab, Pager(ROWS)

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
            Button("Done", primary=True),
        ]
        note = "Click a game to review it. The solver then counts as used on its deal." if self.tab == GAMES else _NOTE
        remark = Text(self.notice or note, gfx.GREEN if self.notice else gfx.MUTED, 12)
        rows = [*self._games(), remark] if self.tab == GAMES else [*self._results(), remark, Award(has_award(record))]
        return Panel("Record", [Buttons(tabs, stays=True), *rows, Buttons(buttons)], 780, room=510)

    def _results(self) -> list[Row]:
        found = [line for line in stats_by_category(self.context.profile.record).items() if line[0][:2] == self.tab]
        page, turns = self._pager.of(found)
        if self.tab[0] == "solo":
            return _table(HEADER, [cells(*line) for line in page], turns, 1)
        return _table(
            ("Opponent", *HEADER), [(line[0].opponent or "Unrecorded", *cells(*line)) for line in page], turns, 2
        )

    def _games(self) -> list[Row]:
        """The latest first."""
        games = sorted(self.context.profile.record.games, key=lambda game: game.updated)
        page, turns = self._pager.of(range(len(games))[::-1])
        links = (Button(f"Game {index + 1}", partial(self._open_game, games[index]), look="flat") for index in page)
        return _table(GAMES_HEADER, [game_cells(games[index]) for index in page], turns, 5, links)

    def _open_game(self, saved: SavedGame) -> None:
        with self.context.alerting("That game cannot be shown"):
            self._review(review_of(Session.of(saved), self.context))

    def _transfer(self, work: Callable[[Path], int], success: str, failure: str, path: Path) -> None:
        def done(games: int) -> None:
            self.open(f"{success} {path.name}: {games}.")

        self.open("Working…")
        self.context.jobs.run("disk", partial(work, path), done, partial(self.context.alert, failure))


def _table(header: _Line, lines: list[_Line], turns: Buttons, labels: int, links: Iterable[Button] = ()) -> list[Row]:
    """A column is as wide as it needs, and every page as high as the first."""
    if not lines:
        return [Text("No games yet. Finish one to see it here.")]
    paged = any(button.enabled for button in turns.buttons)
    rows = [header, *lines, *[("",) * len(header)] * (ROWS - len(lines) if paged else 0)]
    widths = [min(max(gfx.text_width(cell, 13) for cell in column), 300) + 9 for column in zip(*rows, strict=True)]
    return [Grid(rows, widths, True, labels, [*links]), *([turns] if paged else [])]


def ask_initials(context: WindowContext, back: Callable[[], Panel], game_id: str | None = None) -> None:
    """Then return to the panel `back`. `game_id` is the id of a finished game that gets them too."""
    entry = Entry(context.profile.record.initials, "Up to three letters", clean=_initials)

    def keep() -> None:
        context.profile.set_initials(entry.text, game_id)
        context.open_panel(back)

    letters = [Button(letter, partial(entry.add, letter)) for letter in ascii_uppercase]
    last = Buttons([Button("←", entry.erase), Button("Save", keep, primary=True)], stays=True)
    rows: list[Row] = [entry, Buttons(letters[:13], stays=True), Buttons(letters[13:], stays=True)]
    context.open_panel(lambda: Panel("Your initials", [*rows, Text(entry.error, gfx.RED, 13), last], 600))


def _initials(text: str) -> str:
    return "".join(letter for letter in text.upper() if letter.isalpha() or letter.isdecimal())[:MAX_INITIALS]
