"""What the text screens share: a `Context` with a console."""

from pyramid_env.game.reading import Reading
from pyramid_env.play.context import Context
from pyramid_env.play.player import Roster
from pyramid_env.play.record.store import Store
from pyramid_env.play.text.console import Console


class TextContext(Context):
    def __init__(self, store: Store, roster: Roster, reading: Reading) -> None:
        super().__init__(store, roster, reading)
        self.console = Console()
        self.saving = True  # until a save fails
        self.keeper.read_record()

    def wait(self) -> None:
        """For the work in the background, and then tell of any fault in the data folder."""
        self.jobs.wait()
        self.jobs.poll()
        if news := self.keeper.news():
            self.console.say(f"About your saved files: {news}")

    def save_failed(self, cause: str) -> None:
        if self.saving:
            self.console.say(f"Not saved: {cause}")
        self.saving = False
