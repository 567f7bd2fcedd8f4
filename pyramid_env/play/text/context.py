"""What the text screens share: a `Context` with a console."""

from pyramid_env.game.reader.reading import Reading
from pyramid_env.play.agents import AgentRegistry
from pyramid_env.play.context import Context
from pyramid_env.play.record.store import Store
from pyramid_env.play.text.console import Console


class TextContext(Context):
    def __init__(self, store: Store, registry: AgentRegistry, reading: Reading) -> None:
        super().__init__(store, registry, reading)
        self.console = Console()
        self.saving = True  # until a save fails
        self.profile.read_record()

    def wait(self) -> None:
        """For the work in the background, and then tell of any fault in the data folder."""
        while self.jobs.busy:
            self.jobs.wait()
            self.jobs.poll()
        if notices := self.profile.new_notices():
            self.console.say(f"About your saved files: {notices}")

    def say(self, text: str, seconds: float = 0) -> None:
        self.console.say("", f"{text}.")

    def save_failed(self, cause: str) -> None:
        if self.saving:
            self.console.say(f"Not saved: {cause}")
        self.saving = False
