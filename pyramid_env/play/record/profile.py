"""The options and the record as one window has them. Changes go to the data folder in the background."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from pyramid_env.game import Deal
from pyramid_env.play.jobs import Jobs
from pyramid_env.play.record.saved import (
    EMPTY_RECORD,
    Mode,
    Options,
    Record,
    SavedGame,
    cards_text,
    fingerprint,
)
from pyramid_env.play.record.session import Session
from pyramid_env.play.record.store import Store
from pyramid_env.support.errors import InputError

T = TypeVar("T")


class Profile:
    """A folder that cannot be used never stops play: `not_saved` gets the cause, and `new_notices` has the rest."""

    def __init__(self, store: Store, jobs: Jobs, not_saved: Callable[[str], None]) -> None:
        self.store, self._jobs, self._not_saved = store, jobs, not_saved
        self._reported: set[str] = set()
        self._solved: set[str | int] = set()  # fingerprints, and the deals of games that used the solver
        self.options = self._try_read(store.options) or Options()
        self.record = EMPTY_RECORD

    def read_record(self) -> None:
        """Unlike the options, it needs compiled code."""
        self._keep(self._try_read(self.store.record))

    def resume(self, mode: Mode, fits: Callable[[SavedGame], bool]) -> Session | None:
        saved = self._try_read(partial(self.store.resume, mode, fits))
        return Session.of(saved) if saved else None

    def new_notices(self) -> str:
        """Each fault in the data folder, once."""
        new = [text for text in dict.fromkeys(self.store.notices.copy()) if text not in self._reported]
        self._reported.update(new)
        return " ".join(new)

    def change_options(self, **changes: Any) -> None:
        self.options = self.options.changed(**changes)
        self.update(partial(self.store.change_options, **changes))

    def save(self, session: Session) -> None:
        """From its first move on, with whether the solver has been used on its deal by now."""
        deal = session.game.deal
        session.used_solver |= not self._solved.isdisjoint([fingerprint(deal), cards_text(deal), deal.number])
        if session.started:
            self.update(partial(self.store.save, session.saved(self.record.initials)))

    def set_initials(self, initials: str, game_id: str | None) -> None:
        self.record = self.record.model_copy(update={"initials": initials})
        self.update(partial(self.store.set_initials, initials, game_id))

    def note_solved(self, deal: Deal) -> None:
        """The player has been told what the solver knows of this deal."""
        if fingerprint(deal) not in self._solved:
            self._solved.add(fingerprint(deal))
            self.update(partial(self.store.note_solved, deal))

    def update(self, work: Callable[[], Record | None]) -> None:
        self._jobs.run("disk", work, self._keep, self._not_saved)

    def _keep(self, record: Record | None) -> None:
        if record:
            self.record = record
            self._solved.update(record.solved, (game.deal for game in record.games if game.used_solver))

    def _try_read(self, read: Callable[[], T]) -> T | None:
        try:
            return read()
        except InputError as error:
            self.store.notices.append(str(error))
            return None
