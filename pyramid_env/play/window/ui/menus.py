"""The options, and choosing an agent or a deal."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import Any, get_args

from pyramid_env.game import Deal, Game, Rules
from pyramid_env.game.cards import DECK
from pyramid_env.game.rules import FIELDS, NAMED_RULES
from pyramid_env.play.agents import Opponent
from pyramid_env.play.playlist import first_deal
from pyramid_env.play.record.saved import Scoring
from pyramid_env.play.window.ui import clipboard, keyboard
from pyramid_env.play.window.ui.chooser import FileChooser
from pyramid_env.play.window.ui.context import WindowContext
from pyramid_env.play.window.ui.entry import Entry, many_lines
from pyramid_env.play.window.ui.widgets import Button, Buttons, Grid, Panel, Row, Text
from pyramid_env.render import gfx
from pyramid_env.render.text import suitless_cards, without_suits
from pyramid_env.render.themes import THEMES
from pyramid_env.support.errors import InputError

DEAL_SUFFIXES = (".txt", ".csv", ".tsv", ".json", ".jsonl")
_DEAL_NOTE = (
    "A number always gives the same deal. A position with ?? for its unknown cards opens on the Advice tab."
    " Shift+Enter begins a new line."
)
_EVERYWHERE = (
    ("1, 2, 3, 4", "Play, Watch, Versus, Advice"),
    ("F, M", "Full screen, Mute"),
    ("Esc", "Close a panel, or leave full screen"),
)
_OPTION_HEIGHT = 30  # of a row, so that all fit the smallest window


def controls_panel(controls: Sequence[tuple[str, str]], buttons: Sequence[Button]) -> Panel:
    """A screen's `controls` are those that none of its `buttons` has."""
    keys, half = [(keyboard.key_label(button), button.label) for button in buttons], (len(buttons) + 1) // 2
    pairs = [(*left, *right) for left, right in zip_longest(keys[:half], keys[half:], fillvalue=("", ""))]
    general = Grid([*controls, *_EVERYWHERE], (1, 3.6), labels=2)
    return Panel("Controls", [general, Grid(pairs, (1, 1.5, 0.6, 1.5), labels=4)], 640)


def options_panel(
    context: WindowContext, rules: Rules, changed: Callable[[str], None], note: str, more: list[Button]
) -> Panel:
    """`rules` are those of the screen's next game. `changed` is told which option was set, or "rules"."""
    shown, options = context.options.changed(**rules.fields), context.build_panel

    def adopt(named: Rules) -> None:
        context.change_rules(named)
        context.open_panel(options or by_name)
        changed("rules")

    def by_name() -> Panel:
        rows = [
            Buttons([Button(f"{name}: {named}", partial(adopt, named), chosen=named == rules)])
            for name, named in NAMED_RULES.items()
        ]
        return Panel("Play by the rules of", rows, 680)

    def choose(name: str, value: Any) -> None:
        if value == getattr(shown, name):
            return
        if name in FIELDS:
            context.change_rules(Rules.asked(usual=rules, **{name: value}))
        else:
            context.profile.change_options(**{name: value})
        changed("rules" if name in FIELDS else name)

    def row(label: str, name: str, choices: dict[Any, str]) -> Buttons:
        current = getattr(shown, name)
        buttons = [
            Button(text, partial(choose, name, value), chosen=value == current) for value, text in choices.items()
        ]
        return Buttons(buttons, label, height=_OPTION_HEIGHT, stays=True)

    name = next((name for name, named in NAMED_RULES.items() if named == rules), "Your own")
    rows: list[Row] = [
        Buttons([Button(f"{name}…", partial(context.open_panel, by_name))], "Rules", height=_OPTION_HEIGHT),
        *(
            row(field.title, name, {value: choice.label for value, choice in field.choices.items()})
            for name, field in FIELDS.items()
        ),
        row("Scoring", "scoring", {scoring: scoring.capitalize() for scoring in get_args(Scoring)}),
        row("Deals", "winnable_only", {False: "Any", True: "Winnable only"}),
        row("Sound", "sound", {True: "On", False: "Off"}),
        row("Table", "table", {name: theme.label for name, theme in THEMES.items()}),
        Text(note, gfx.GOLD, 13),
        Buttons([*more, Button("Done", primary=True)]),
    ]
    return Panel("Options", rows, 680)


def choose_agent(
    context: WindowContext, title: str, current: str, choose: Callable[[Opponent], None], note: str
) -> None:
    rows: list[Row] = []
    for name, opponent in context.registry.opponents.items():
        label = f"{name}: {opponent.about}" if opponent.about else name
        button = Button(label, partial(choose, opponent), chosen=name == current)
        rows.append(Buttons([button], opponent.level or "Yours"))
    context.open_panel(lambda: Panel(title, [*rows, Text(note, gfx.MUTED, 13)], 620))


def copy_button(context: WindowContext, thing: object, name: str = "position", keys: str = "copy") -> Button:
    def copy() -> None:
        with context.alerting("Not copied"):
            clipboard.copy(without_suits(str(thing), suitless_cards(thing.deal) if isinstance(thing, Game) else ()))
            context.say(f"{name.capitalize()} copied")

    return Button(f"Copy {name}", copy, keys, "copy")


def digit_keys(entry: Entry) -> Buttons:
    digits = [Button(digit, partial(entry.add, digit)) for digit in "1234567890"]
    return Buttons([*digits, Button("←", entry.erase)], stays=True)


class DealMenu:
    def __init__(self, context: WindowContext, rules: Rules, use: Callable[[Deal], None]) -> None:
        self.context, self.use, self.reading = context, use, replace(context.reading, usual=rules, unknown=True)
        self.entry = Entry(prompt="A deal number, or paste its cards", limit=20_000, clean=many_lines)

    def open(self) -> None:
        self.context.open_panel(self._panel)

    def open_file(self, path: Path) -> None:
        read = partial(first_deal, path, self.reading)
        self.context.jobs.run("solver", read, self._take, partial(self.context.alert, "That deal cannot be read"))

    def _panel(self) -> Panel:
        entry, chooser = self.entry, FileChooser(self.context, "Open a deal", "Open", self.open_file, DEAL_SUFFIXES)
        rows: list[Row] = [
            entry,
            digit_keys(entry),
            Text(entry.error or _DEAL_NOTE, gfx.RED if entry.error else gfx.MUTED, 13),
            Buttons([Button("From a file…", chooser.open), Button("Deal", self._submit, primary=True)], stays=True),
        ]
        return Panel("Choose a deal", rows, 700)

    def _submit(self) -> None:
        text = self.entry.text
        try:
            if not (word := text.strip()):
                raise InputError("Type a deal number first.")
            self._take(Deal.of(int(word) if word.isdecimal() and len(word) < DECK else text, self.reading))
        except InputError as error:
            self.entry.error = str(error)

    def _take(self, deal: Deal) -> None:
        self.context.close_panel()
        self.use(deal)
