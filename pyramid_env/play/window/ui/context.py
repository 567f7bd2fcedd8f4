"""What all screens share: a `Context` with the time, one panel and one message."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any, Generic, TypeVar

from pyramid_env.game.reader.reading import DEFAULT_READING, Reading
from pyramid_env.play.agents import AgentRegistry
from pyramid_env.play.context import Context
from pyramid_env.play.jobs import Worker
from pyramid_env.play.record.store import Store
from pyramid_env.play.window.ui.widgets import Button, Buttons, Panel, Row, Text
from pyramid_env.render.themes import THEMES, Theme
from pyramid_env.support.errors import InputError

MESSAGE_SECONDS = 3.5
FINDING = "Finding a winnable deal…"
T = TypeVar("T")


class WindowContext(Context):
    def __init__(self, store: Store, registry: AgentRegistry, reading: Reading = DEFAULT_READING) -> None:
        self._notices: list[str] = []  # the deal reader's, from any thread. They appear in a panel
        super().__init__(store, registry, replace(reading, notify=self._notices.append))
        self.size, self.now = (800, 600), 0.0
        self.changed = True  # since the controls were last laid out
        self.sounds: list[str] = []
        self.build_panel: Callable[[], Panel] | None = None
        self.focus: int | None = None  # among the panel's buttons
        self.confetti_from = -math.inf  # the time since which it falls behind the panel
        self.message, self._message_ends = "", 0.0
        self.piles_labelled = False  # while How to play is open

    @property
    def theme(self) -> Theme:
        return THEMES[self.profile.options.table]

    def tick(self, now: float) -> None:
        self.now = now
        self.changed |= self.jobs.poll()
        if self.message and now >= self._message_ends:
            self.say("")
        if not self.build_panel and (faults := self.profile.new_notices()):
            self.alert("About your saved files", faults)
        if not self.build_panel and self._notices:
            notices = [self._notices.pop(0) for _ in range(len(self._notices))]
            self.alert("How the deal was read", "; ".join(notices))

    def open_panel(self, build: Callable[[], Panel], confetti: bool = False) -> None:
        """Show what `build` returns. It is called again whenever something may have changed."""
        self.build_panel, self.focus, self.changed = build, None, True
        self.confetti_from = self.now if confetti else -math.inf

    def close_panel(self) -> None:
        self.build_panel, self.changed, self.confetti_from = None, True, -math.inf

    def ask(self, title: str, text: str, *answers: Button, more: Sequence[Row] = (), hides: bool = False) -> None:
        self.open_panel(lambda: Panel(title, [Text(text), *more, Buttons(answers)], 520, hides))

    def alert(self, title: str, text: str) -> None:
        self.ask(title, text[:1].upper() + text[1:600], Button("OK", primary=True))

    def confirm(self, title: str, text: str, yes: str, action: Callable[[], object]) -> None:
        """Enter declines, so that no slip of a key does what cannot be undone."""
        self.ask(title, text, Button("Cancel", primary=True), Button(yes, action))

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
        if self.profile.options.sound:
            self.sounds.append(name)


class BackgroundTask(Generic[T]):
    """Background work that the player waits for. An answer that comes after `cancel` is dropped."""

    def __init__(self, context: WindowContext, worker: Worker, waiting: str, failure: str) -> None:
        self._context, self._worker, self._waiting = context, worker, waiting
        self._failed = partial(context.alert, failure)
        self._ticket: object | None = None

    def run(self, work: Callable[[], T], done: Callable[[T], None]) -> None:
        """Unless it is under way already."""

        def end(tell: Callable[[Any], None], outcome: object) -> None:
            if ticket is self._ticket:
                self.cancel()
                tell(outcome)

        if self._ticket is None:
            ticket = self._ticket = object()
            self._context.say(self._waiting, math.inf)
            self._context.jobs.run(self._worker, work, partial(end, done), partial(end, self._failed))

    def cancel(self) -> None:
        self._ticket = None
        if self._context.message == self._waiting:
            self._context.say("")
