"""What the text screens share: the console, the record and the agents."""

from dataclasses import replace
from types import TracebackType
from typing import Self

from pyramid_env.game import Rules
from pyramid_env.game.reading import Reading
from pyramid_env.play.jobs import Jobs
from pyramid_env.play.player import Roster
from pyramid_env.play.record.keeper import Keeper
from pyramid_env.play.record.store import Store
from pyramid_env.play.text.console import Console


class TextContext:
    """Use it in a `with`: however that ends, the saves are finished and a window may take the game."""

    def __init__(self, store: Store, roster: Roster, reading: Reading) -> None:
        self.roster, self._reading = roster, reading
        self.console, self.jobs = Console(), Jobs()
        self.saving = True  # until a save fails
        self.keeper = Keeper(store, self.jobs, self._not_saved)
        self.keeper.read_record()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, trace: TracebackType | None) -> None:
        self.jobs.close()
        self.keeper.store.release()

    def reading(self, rules: Rules) -> Reading:
        return replace(self._reading, rules=rules)

    def wait(self) -> None:
        """For the work in the background, and then tell of any fault in the data folder."""
        self.jobs.wait()
        self.jobs.poll()
        if news := self.keeper.news():
            self.console.say(f"About your saved files: {news}")

    def _not_saved(self, cause: str) -> None:
        if self.saving:
            self.console.say(f"Not saved: {cause}")
        self.saving = False
