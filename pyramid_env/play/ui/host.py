"""What the menus need of the screen that they open on."""

from collections.abc import Callable
from typing import Any, Protocol

from pyramid_env.game import Deal
from pyramid_env.play.jobs import Jobs
from pyramid_env.play.record.saved import Mode, Preferences, Record, Scoring
from pyramid_env.play.record.session import Sitting
from pyramid_env.play.record.store import Store
from pyramid_env.play.ui.widgets import Panel


class Host(Protocol):
    store: Store
    jobs: Jobs
    options: Preferences
    record: Record
    sitting: Sitting
    dealing: bool

    @property
    def mode(self) -> Mode: ...
    @property
    def scoring(self) -> Scoring: ...
    def open_panel(self, build: Callable[[], Panel]) -> None: ...
    def close_panel(self) -> None: ...
    def alert(self, title: str, text: str) -> None: ...
    def change_options(self, **changes: Any) -> None: ...
    def leave_for(self, deal: Deal | None = None) -> None: ...
    def update_record(self, work: Callable[[], Record | None]) -> None: ...
