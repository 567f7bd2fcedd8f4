"""A panel for picking a file."""

import os
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path

from pyramid_env.play.window.ui.context import WindowContext
from pyramid_env.play.window.ui.entry import Entry
from pyramid_env.play.window.ui.widgets import Button, Buttons, Pager, Panel, Text
from pyramid_env.render import gfx

ROWS, COLUMNS = 6, 2
MAX_LISTED = 5000


@dataclass
class FileChooser:
    """A typed path, over a list of the folder that it names. With `suggest`, it picks a file to write."""

    context: WindowContext
    title: str
    verb: str
    use: Callable[[Path], None]
    suffixes: Collection[str]
    suggest: str = ""
    entry: Entry = field(default_factory=lambda: Entry(prompt="The path of a file"))
    pager: Pager = field(default_factory=lambda: Pager(ROWS * COLUMNS))

    def open(self) -> None:
        self._enter(Path.cwd())
        self.context.open_panel(self._panel)

    @property
    def _typed(self) -> str:
        return os.path.expanduser(self.entry.text)

    def _enter(self, folder: Path) -> None:
        self.entry.set(os.path.join(os.path.abspath(folder), self.suggest))
        self.pager.page = 0

    def _names(self, folder: Path) -> list[str]:
        """Folders first, with a slash. Only files of the right kinds, until the start of a name is typed."""
        start = "" if self.suggest else os.path.basename(self._typed)
        try:
            with os.scandir(folder) as entries:
                names = [entry.name + ("/" if entry.is_dir() else "") for entry in islice(entries, MAX_LISTED)]
        except OSError:
            return []
        shown = (name for name in names if name.isprintable() and self._fits(name.lower(), start.lower()))
        return sorted(shown, key=lambda name: (not name.endswith("/"), name.lower()))

    def _fits(self, name: str, start: str) -> bool:
        return name.startswith(start) if start else name[0] != "." and name.endswith(("/", *self.suffixes))

    def _panel(self) -> Panel:
        folder = Path(os.path.dirname(self._typed))
        names, turns = self.pager.of(self._names(folder))
        files = [Button(name, partial(self._pick, folder / name)) for name in names]
        lines = [Buttons(files[row::ROWS], columns=COLUMNS, height=28, stays=True) for row in range(ROWS)]
        note = f"Listed: {' '.join(self.suffixes)}." + ("" if self.suggest else " Type the name of any other file.")
        remark = Text(self.entry.error or note, gfx.RED if self.entry.error else gfx.MUTED, 13)
        up, use = (
            Button("Up a folder", partial(self._enter, folder / "..")),
            Button(self.verb, self._submit, primary=True),
        )
        return Panel(self.title, [self.entry, *lines, turns, remark, Buttons([up, use], stays=True)], 640)

    def _pick(self, path: Path) -> None:
        self.entry.set(str(path))
        self._submit()

    def _submit(self) -> None:
        path = Path(self._typed)
        if os.path.isdir(path):
            self._enter(path)
        elif not self.suggest and not os.path.isfile(path):
            self.entry.error = "There is no such file."
        elif self.suggest and os.path.exists(path):
            back = Button("Back", lambda: self.context.open_panel(self._panel), primary=True)
            self.context.ask(
                "Replace this file?", f"{path} exists.", Button("Replace it", partial(self.use, path)), back
            )
        else:
            self.use(path)
