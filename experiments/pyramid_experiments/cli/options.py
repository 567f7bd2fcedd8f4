"""What several commands share."""

import functools
import inspect
import json
import os
import re
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Any, BinaryIO, Literal

import typer
from typer import Option

AGENT_HELP = (
    "random, greedy, careful, ppo, ppo-lookahead, search, solver, solver-fair, solver-score, "
    "fixed weights (ppo-v1, ppo-v2, ppo-all-v1, ppo-overlap-v1), a run folder, or module:attribute."
)
INTERRUPTED = 130
_WEIGHTS = (".json", ".safetensors")
_RUN_FILES = re.compile(r".*\.safetensors|(best|last|run|trials)\.json|(config|sweep)\.toml", re.IGNORECASE)

RuleFlags = Mapping[str, Any]  # a command's `rules`: the fields of `Rules` that were given as flags
NO_RULE_FLAGS: RuleFlags = {}
Rows = Annotated[int | None, Option(metavar="4|5|6|7", help="Rows of the pyramid (default: 7, or a run's own).")]
Json = Annotated[bool, Option("--json", help="Print the results as JSON, one object a line.")]
Format = Annotated[Literal["text", "markdown", "latex"], Option("--format", help="How to print the tables.")]
OtherRules = Annotated[bool, Option("--other-rules", help="Let a run play rules that it was not trained for.")]
Jobs = Annotated[int | None, Option(metavar="N", help="How many workers to use (default: one for each core).")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Do the work on this Dask cluster.")]
Device = Annotated[str | None, Option(metavar="NAME", help="Where networks run: cpu (default), cuda, mps or auto.")]
Budget = Annotated[int | None, Option(metavar="NODES", help="Search effort for a move of search or solver-fair.")]
Seed = Annotated[int, Option(metavar="S", min=0, help="The seed of the agents' random choices.")]
_TRUST_HELP = "Import your own policy or wrapper class, for the runs that use it. Repeatable."
Policy = Annotated[list[str] | None, Option("--policy", "--wrapper", metavar="MODULE:CLASS", help=_TRUST_HELP)]
OneDeal = Annotated[str | None, Option("--deal", metavar="N", help="Use this deal: its number, or its cards.")]
StockOrder = Annotated[
    str | None, Option(metavar="top-first|top-last", help="Which end of a typed stock is its top, if it does not say.")
]
PyramidLayout = Annotated[
    str | None, Option(metavar="rows|base-first|diagonals", help="The order of a typed pyramid, if it does not say.")
]


class Stopped(Exception):
    """A stop by Ctrl-C or SIGTERM. The message says how to continue."""


def with_rule_flags(command: Callable, chosen: bool) -> Callable:
    """The command with a flag for each field of the rules, in place of its parameter `rules`.

    The table of fields takes Numba's time to load, so only the command that was `chosen` gets its flags.
    """
    flags, own = {}, inspect.signature(command).parameters
    if "rules" not in own:
        return command
    if chosen:
        from pyramid_env.game.rules import FIELDS

        for name, field in FIELDS.items():
            values = type(next(iter(field.choices)))  # for a bool, typer makes --name and --no-name
            option = Option(metavar=None if values is bool else "|".join(map(str, field.choices)), help=field.help)
            kind = Annotated[values | None, option]  # type: ignore[valid-type]
            flags[name] = inspect.Parameter(
                name, inspect.Parameter.POSITIONAL_OR_KEYWORD, default=None, annotation=kind
            )

    @functools.wraps(command)
    def run(**arguments: Any) -> Any:
        from pyramid_env.game.rules import given_rules

        return command(rules=given_rules({name: arguments.pop(name) for name in flags}), **arguments)

    parameters = [each for name in own for each in (flags.values() if name == "rules" else [own[name]])]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run


def start() -> None:
    """Call first in a command: it announces any compiling, and makes warnings one line."""
    from pyramid_env.support.jit import announce_compilation
    from pyramid_env.support.terminal import printable

    announce_compilation()
    warnings.formatwarning = lambda message, *_: f"pyramid: warning: {printable(str(message))}\n"


def given(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def at_most_one(**flags: Any) -> None:
    names = [name if name.isupper() else f"--{name.replace('_', '-')}" for name in given(**flags)]
    if len(names) > 1:
        raise typer.TyperException(f"give {names[0]} or {names[1]}, not both")


def print_json(record: dict[str, Any]) -> None:
    print(json.dumps(record), flush=True)


def check_output(path: Path | None, *inputs: Path | str | None) -> None:
    """Call before the work, so that a bad path wastes none. `inputs` are the files and the AGENTs that it reads."""
    from pyramid_env.support.errors import reporting_os_errors
    from pyramid_env.support.files import require_writable

    if path is None or _is_stream(path):
        return
    if path.is_dir():
        raise typer.TyperException(f"cannot write {path}: it is a folder")
    if path.exists() and any(_is_part_of(path, str(source)) for source in inputs if source):
        raise typer.TyperException(f"{path} is the input: choose another file for the results")
    with reporting_os_errors(f"write {path}"):
        path.parent.mkdir(parents=True, exist_ok=True)
        require_writable(path.parent)


@contextmanager
def output(path: Path) -> Iterator[BinaryIO]:
    from pyramid_env.support.errors import reporting_os_errors
    from pyramid_env.support.files import atomic_open

    with reporting_os_errors(f"write {path}"), path.open("wb") if _is_stream(path) else atomic_open(path) as file:
        yield file


def _is_part_of(path: Path, source: str) -> bool:
    """Whether the file is this input, or one of the files that an AGENT stands for."""
    with suppress(OSError, ValueError):
        if source == "-":
            return os.path.samestat(path.stat(), os.fstat(0))
        if os.path.isdir(source):
            return bool(_RUN_FILES.fullmatch(path.name)) and any(map(Path(source).samefile, path.resolve().parents))
        files = [Path(source)]
        if files[0].suffix in _WEIGHTS:
            files += map(files[0].with_suffix, _WEIGHTS)
        if ":" in source:
            files.append(Path(source.partition(":")[0].replace(".", "/") + ".py"))
        return any(file.exists() and path.samefile(file) for file in files)
    return False


def _is_stream(path: Path) -> bool:
    return os.path.exists(path) and not (path.is_file() or path.is_dir())
