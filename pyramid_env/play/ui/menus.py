"""The options, and choosing a deal."""

from contextlib import closing
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from pyramid_env.errors import InputError
from pyramid_env.game import Deal
from pyramid_env.game.reader import read_deals
from pyramid_env.play.ui.chooser import FileChooser
from pyramid_env.play.ui.host import Host
from pyramid_env.play.ui.widgets import Button, Buttons, Entry, Panel, Row, Text
from pyramid_env.render import ink
from pyramid_env.render.tables import THEMES


def options_panel(screen: Host) -> Panel:
    options = screen.options

    def choose(name: str, value: object) -> None:
        # The two rules are remembered together, as the panel shows them.
        rules = {"stock": options.stock, "redeals": options.redeals} if name in ("stock", "redeals") else {}
        if value != getattr(options, name):
            screen.change_options(**rules | {name: value})

    def row(label: str, name: str, choices: dict[Any, str]) -> Buttons:
        current = getattr(options, name)
        buttons = [
            Button(text, partial(choose, name, value), chosen=value == current) for value, text in choices.items()
        ]
        return Buttons(buttons, label)

    rows: list[Row] = [
        row("Stock", "stock", {"face-up": "Face up", "face-down": "Face down"}),
        row("Redeals", "redeals", {0: "0", 1: "1", 2: "2"}),
        row("Scoring", "scoring", {"timed": "Timed", "standard": "Standard"}),
        row("Deals", "winnable_only", {False: "Any", True: "Winnable only"}),
        row("Sound", "sound", {True: "On", False: "Off"}),
        row("Table", "table", {name: theme.label for name, theme in THEMES.items()}),
    ]
    waiting = not screen.dealing and (options.rules, screen.scoring) != (
        screen.sitting.game.rules,
        screen.sitting.scoring,
    )
    note = "A match always uses standard scoring." if screen.mode == "versus" else ""
    rows.append(Text("These rules and scoring start with your next game." if waiting else note, ink.GOLD, 13))
    buttons = [Button("New game", screen.leave_for, "n"), Button("Done", screen.close_panel, primary=True)]
    return Panel("Options", [*rows, Buttons(buttons)], 680)


class DealMenu:
    def __init__(self, screen: Host) -> None:
        self.screen = screen
        self.entry = Entry(prompt="A deal number, or paste 52 cards", limit=400)

    def open(self) -> None:
        self.screen.open_panel(self._panel)

    def open_file(self, path: Path) -> None:
        def read() -> list[Deal]:
            with closing(deal for deal in read_deals(path)) as deals:
                return list(islice(deals, 1))

        def play(deals: list[Deal]) -> None:
            if deals:
                self.screen.leave_for(deals[0])
            else:
                failed(f"{path} holds no deal")

        failed = partial(self.screen.alert, "That deal cannot be read")
        self.screen.jobs.run("solver", read, play, failed)

    def _panel(self) -> Panel:
        entry = self.entry
        digits = [Button(digit, partial(entry.add, digit)) for digit in "1234567890"]
        browse = Button("From a file…", FileChooser(self.screen, "Open a deal", "Open", self.open_file).open)
        rows: list[Row] = [
            entry,
            Buttons([*digits, Button("←", entry.erase)]),
            Text(entry.error, ink.RED, 13)
            if entry.error
            else Text("A number always gives the same deal.", ink.MUTED, 13),
            Buttons([browse, Button("Play", self._play, primary=True)]),
        ]
        return Panel("Choose a deal", rows, 540)

    def _play(self) -> None:
        text = self.entry.text.strip()
        try:
            if not text:
                raise InputError("Type a deal number first.")
            self.screen.leave_for(Deal.of(int(text) if text.isdecimal() and len(text) < 52 else text))
        except InputError as error:
            self.entry.error = str(error)
