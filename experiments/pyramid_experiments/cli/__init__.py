"""The `pyramid` command. Each command imports what it needs when it runs, so that `--help` is quick."""

import errno
import os
import re
import signal
import sys
from contextlib import suppress
from typing import Annotated, Any, NoReturn

import typer

from pyramid_experiments.cli import (
    advising,
    benchmarking,
    collecting,
    comparing,
    demo,
    options,
    playing,
    solving,
    training,
)
from pyramid_experiments.cli.streams import prepare_streams

# As torch, C++ and Python's threads word it.
_NO_MEMORY = re.compile("allocate memory|out of memory|not enough memory|bad_alloc|start new thread")
_CANNOT_WRITE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EBADF, errno.EINVAL)  # last: Windows' EPIPE
_COMMANDS = (
    *(demo.demo, playing.play, playing.watch, playing.versus, solving.solve, advising.advise),
    *(training.train, comparing.evaluate, training.sweep, comparing.report, benchmarking.benchmark, collecting.collect),
)


def _app(chosen: str) -> typer.Typer:
    app = typer.Typer(
        help="Pyramid solitaire: train agents, measure them against an exact solver, watch them and play.",
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
        callback=_common_flags,
    )
    for command in _COMMANDS:
        app.command()(options.with_rule_flags(command, command.__name__ == chosen))
    app.add_typer(playing.record, name="record")
    return app


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"pyramid {version('pyramid-env')}")
        raise typer.Exit


def _common_flags(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def run(arguments: list[str] | None = None) -> int:
    """Run a command and return its exit status. Bad input or a lack of room is one line on stderr, and status 2."""
    try:
        # On Windows, typer expands runs/* in place of the shell, but only if it reads the arguments itself.
        words = sys.argv[1:] if arguments is None else arguments
        status = _app("".join(words[:1]))(arguments if words else ["--help"], "pyramid", standalone_mode=False) or 0
        sys.stdout.flush()
        if status != options.INTERRUPTED:
            return status
        message = "stopped"
    except options.Stopped as stop:
        status, message = options.INTERRUPTED, str(stop)
    except BrokenPipeError:
        return 1
    except Exception as error:
        if _is_interrupt(error):
            status, message = options.INTERRUPTED, "stopped"
        elif (cause := _cause(error)) is None:
            raise
        else:
            status, message = 2, cause
    from pyramid_env.support.terminal import printable

    print(f"pyramid: {printable(' '.join(message.splitlines()))}", file=sys.stderr)
    return status


def _is_interrupt(error: BaseException | None) -> bool:
    """Ctrl-C while a kernel hands back its arrays comes out of Numba as the cause of a SystemError, or of several."""
    while isinstance(error, SystemError):
        error = error.__cause__
    return isinstance(error, KeyboardInterrupt)


def _cause(error: Exception) -> str | None:
    """The message for bad input or a lack of resources. None for a bug, which keeps its traceback."""
    from pyramid_env import InputError

    if isinstance(error, typer.TyperException):
        return error.format_message()
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, MemoryError) or (isinstance(error, RuntimeError | OSError) and _NO_MEMORY.search(str(error))):
        return "out of memory: ask for less (--jobs, --max-megabytes, num_envs, batch_size, hidden), or free some"
    if isinstance(error, OSError) and error.errno in _CANNOT_WRITE:
        return f"cannot write {error.filename or 'the output'}: {error.strerror}"
    return None


def main() -> NoReturn:
    # By default torch's idle threads spin, which more than halves training speed if another program wants a core.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    signal.signal(signal.SIGTERM, _interrupt)
    prepare_streams()
    status = run()
    if status:  # threads may still be in a search, or waiting for input: do not wait for them
        with suppress(OSError):
            sys.stdout.flush()
        os._exit(status)
    sys.exit(0)


def _interrupt(*_: Any) -> NoReturn:
    raise KeyboardInterrupt
