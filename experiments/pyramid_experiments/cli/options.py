"""What several commands share."""

import json
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, BinaryIO

import typer
from typer import Option

AGENT_HELP = "random, greedy, careful, ppo, ppo-lookahead, search, solver, a run folder, or module:attribute."
INTERRUPTED = 130

Stock = Annotated[str | None, Option(metavar="face-up|face-down", help="The stock rule; face-up by default.")]
Redeals = Annotated[int | None, Option(metavar="0|1|2", help="By default 2 face-up and 1 face-down.")]
Json = Annotated[bool, Option("--json", help="Print JSON lines.")]
Jobs = Annotated[int | None, Option(metavar="N", help="Workers; by default one for each core.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster.")]
Device = Annotated[str | None, Option(metavar="NAME", help="cpu (the default), cuda, mps or auto, as in SB3.")]
Budget = Annotated[int | None, Option(metavar="NODES", help="The solver nodes that `search` may spend on one move.")]
Seed = Annotated[int, Option(metavar="S", min=0, help="For the agents' random choices.")]
OneDeal = Annotated[str | None, Option("--deal", metavar="N", help="A deal's number, or its cards.")]


def start() -> None:
    """Call first in a command that may compile."""
    from pyramid_env.jit import announce_compilation

    announce_compilation()


def given(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def at_most_one(**flags: Any) -> None:
    names = [name if name.isupper() else f"--{name.replace('_', '-')}" for name in given(**flags)]
    if len(names) > 1:
        raise typer.TyperException(f"give {names[0]} or {names[1]}, not both")


def print_json(record: dict[str, Any]) -> None:
    print(json.dumps(record), flush=True)


def check_output(path: Path | None, source: Path | None) -> None:
    """Call before the work, so that a bad path wastes none."""
    if path is None or _is_stream(path):
        return
    if path.is_dir():
        raise typer.TyperException(f"cannot write {path}: it is a folder")
    if source and os.path.realpath(source) == os.path.realpath(path):
        raise typer.TyperException(f"{path} is the input: choose another file for the results")
    with _writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path.parent).close()


@contextmanager
def output(path: Path) -> Iterator[BinaryIO]:
    from pyramid_env.files import atomic_open

    with _writing(path), path.open("wb") if _is_stream(path) else atomic_open(path) as file:
        yield file


def _is_stream(path: Path) -> bool:
    return os.path.exists(path) and not (path.is_file() or path.is_dir())


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise typer.TyperException(f"cannot write {path}: {error.strerror or error}") from None
