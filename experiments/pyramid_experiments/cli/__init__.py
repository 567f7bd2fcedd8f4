"""The `pyramid` command. Each command imports what it needs when it runs, so that `--help` is quick."""

import os
import signal
import sys
from typing import Any, NoReturn

import typer

from pyramid_experiments.cli import comparing, solving, table, training

app = typer.Typer(
    help="Pyramid solitaire: train agents, measure them against an exact solver, watch them and play.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
for _command in (
    *(training.demo, table.play, table.watch, table.versus, solving.solve),
    *(training.train, comparing.evaluate, training.sweep, comparing.report),
):
    app.command()(_command)
app.add_typer(table.record, name="record")


def run(arguments: list[str]) -> int:
    """Run a command and return its exit status. Bad input is one line on stderr, and status 2."""
    try:
        return app(arguments or ["--help"], "pyramid", standalone_mode=False) or 0
    except typer.TyperException as error:
        message = error.format_message()
    except ValueError as error:
        from pyramid_env import InputError

        if not isinstance(error, InputError):
            raise
        message = str(error)
    print(f"pyramid: {' '.join(message.splitlines())}", file=sys.stderr)
    return 2


def main() -> NoReturn:
    # By default torch's idle threads spin, which more than halves training speed if another program wants a core.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    signal.signal(signal.SIGTERM, _interrupt)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    status = run(sys.argv[1:])
    if status:  # threads may still be in a search, or waiting for input: do not wait for them
        sys.stdout.flush()
        os._exit(status)
    sys.exit(0)


def _interrupt(*_: Any) -> NoReturn:
    raise KeyboardInterrupt
