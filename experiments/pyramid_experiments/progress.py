"""Progress, on stderr."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from pyramid_env.support.terminal import printable

_LOG_SECONDS = 15

Show = Callable[[float, str], None]


@contextmanager
def progress_bar(title: str, total: float | None, enabled: bool = True) -> Iterator[Show]:
    """Yields `show(done, note)`: a bar on a terminal, and a line now and then anywhere else."""
    if not enabled:
        yield lambda done, note: None
    elif not sys.stderr.isatty():
        yield _logger(title, total)
    else:
        from rich import progress
        from rich.console import Console

        text = progress.TextColumn("{task.description}", markup=False)
        columns = (title, progress.BarColumn(16), progress.TimeRemainingColumn(), text)
        with progress.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            task = bar.add_task("", total=total)
            yield lambda done, note: bar.update(task, completed=done, description=printable(note))


def _logger(title: str, total: float | None) -> Show:
    last = time.monotonic()

    def show(done: float, note: str) -> None:
        nonlocal last
        if time.monotonic() - last > _LOG_SECONDS:
            last = time.monotonic()
            print(f"{title}{f' {done / total:.0%}' if total else ''}: {printable(note)}", file=sys.stderr, flush=True)

    return show
