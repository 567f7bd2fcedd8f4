"""What all screens share: the time, the background work, the record, the agents, one panel and one message."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Generic, TypeVar

from pyramid_env.game import Rules
from pyramid_env.game.reading import USUAL, Reading
from pyramid_env.play.jobs import Jobs, Lane
from pyramid_env.play.player import Roster
from pyramid_env.play.record.keeper import Keeper
from pyramid_env.play.record.store import Store
from pyramid_env.play.ui.widgets import Button, Buttons, Panel, Row, Text
from pyramid_env.render.tables import THEMES, Theme

MESSAGE_SECONDS = 3.5
T = TypeVar("T")


class Desk:
    def __init__(self, store: Store, roster: Roster, reading: Reading = USUAL) -> None:
        self.roster, self.jobs, self._reading = roster, Jobs(), reading
        self._notices: list[str] = []  # the reader's, from any thread
        self.keeper = Keeper(store, self.jobs, lambda cause: self.say(f"Not saved: {cause}", 2 * MESSAGE_SECONDS))
        self.size, self.now = (800, 600), 0.0
        self.changed = True  # since the controls were last laid out
        self.sounds: list[str] = []
        self.build_panel: Callable[[], Panel] | None = None
        self.focus: int | None = None  # among the panel's buttons
        self.message, self._message_ends = "", 0.0
        self.piles_labelled = False  # while How to play is open

    @property
    def theme(self) -> Theme:
        return THEMES[self.keeper.options.table]

    def tick(self, now: float) -> None:
        self.now = now
        self.changed |= self.jobs.poll()
        if self.message and now >= self._message_ends:
            self.say("")
        if not self.build_panel and (news := self.keeper.news()):
            self.alert("About your saved files", news)
        if not self.build_panel and self._notices:
            notices = [self._notices.pop(0) for _ in range(len(self._notices))]
            self.alert("How the deal was read", "; ".join(notices))

    def reading(self, rules: Rules) -> Reading:
        """For a deal that is to be played under these rules. The reader's notices appear in a panel."""
        return replace(self._reading, notify=self._notices.append, rules=rules)

    def open_panel(self, build: Callable[[], Panel]) -> None:
        """Show what `build` returns. It is called again whenever something may have changed."""
        self.build_panel, self.focus, self.changed = build, None, True

    def close_panel(self) -> None:
        self.build_panel, self.changed = None, True

    def alert(self, title: str, text: str) -> None:
        okay = Button("OK", self.close_panel, primary=True)
        rows: list[Row] = [Text(text[:1].upper() + text[1:600]), Buttons([okay])]
        self.open_panel(lambda: Panel(title, rows, 560))

    def say(self, text: str, seconds: float = MESSAGE_SECONDS) -> None:
        self.message, self._message_ends, self.changed = text, self.now + seconds, True

    def sound(self, name: str) -> None:
        if self.keeper.options.sound:
            self.sounds.append(name)


class Errand(Generic[T]):
    """Background work that the player waits for. An answer that comes after `cancel` is dropped."""

    def __init__(self, desk: Desk, lane: Lane, waiting: str, failure: str) -> None:
        self._desk, self._lane, self._waiting, self._failure = desk, lane, waiting, failure
        self._ticket: object | None = None

    def run(self, work: Callable[[], T], done: Callable[[T], None]) -> None:
        """Unless it is under way already."""

        def answered(result: T) -> None:
            if ticket is self._ticket:
                self.cancel()
                done(result)

        def failed(cause: str) -> None:
            if ticket is self._ticket:
                self.cancel()
                self._desk.alert(self._failure, cause)

        if self._ticket is None:
            ticket = self._ticket = object()
            self._desk.say(self._waiting, math.inf)
            self._desk.jobs.run(self._lane, work, answered, failed)

    def cancel(self) -> None:
        self._ticket = None
        if self._desk.message == self._waiting:
            self._desk.say("")
