"""What all screens share: a `Context` with the time, one panel and one message."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any, Generic, TypeVar

from pyramid_env.errors import InputError
from pyramid_env.game.reading import USUAL, Reading
from pyramid_env.play.context import Context
from pyramid_env.play.jobs import Lane
from pyramid_env.play.player import Roster
from pyramid_env.play.record.store import Store
from pyramid_env.play.ui.widgets import Button, Buttons, Panel, Row, Text
from pyramid_env.render.tables import THEMES, Theme

MESSAGE_SECONDS = 3.5
T = TypeVar("T")


class Desk(Context):
    def __init__(self, store: Store, roster: Roster, reading: Reading = USUAL) -> None:
        self._notices: list[str] = []  # the deal reader's, from any thread. They appear in a panel
        super().__init__(store, roster, replace(reading, notify=self._notices.append))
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

    def save_failed(self, cause: str) -> None:
        self.say(f"Not saved: {cause}", 2 * MESSAGE_SECONDS)

    def open_panel(self, build: Callable[[], Panel]) -> None:
        """Show what `build` returns. It is called again whenever something may have changed."""
        self.build_panel, self.focus, self.changed = build, None, True

    def close_panel(self) -> None:
        self.build_panel, self.changed = None, True

    def alert(self, title: str, text: str) -> None:
        okay = Button("OK", self.close_panel, primary=True)
        rows: list[Row] = [Text(text[:1].upper() + text[1:600]), Buttons([okay])]
        self.open_panel(lambda: Panel(title, rows, 560))

    @contextmanager
    def alerting(self, title: str = "That deal does not fit these rules") -> Iterator[None]:
        """An `InputError` ends the block, and is shown in a panel."""
        try:
            yield
        except InputError as error:
            self.alert(title, str(error))

    def say(self, text: str, seconds: float = MESSAGE_SECONDS) -> None:
        self.message, self._message_ends, self.changed = text, self.now + seconds, True

    def sound(self, name: str) -> None:
        if self.keeper.options.sound:
            self.sounds.append(name)


class Errand(Generic[T]):
    """Background work that the player waits for. An answer that comes after `cancel` is dropped."""

    def __init__(self, desk: Desk, lane: Lane, waiting: str, failure: str) -> None:
        self._desk, self._lane, self._waiting, self._failed = desk, lane, waiting, partial(desk.alert, failure)
        self._ticket: object | None = None

    def run(self, work: Callable[[], T], done: Callable[[T], None]) -> None:
        """Unless it is under way already."""

        def end(tell: Callable[[Any], None], outcome: object) -> None:
            if ticket is self._ticket:
                self.cancel()
                tell(outcome)

        if self._ticket is None:
            ticket = self._ticket = object()
            self._desk.say(self._waiting, math.inf)
            self._desk.jobs.run(self._lane, work, partial(end, done), partial(end, self._failed))

    def cancel(self) -> None:
        self._ticket = None
        if self._desk.message == self._waiting:
            self._desk.say("")
