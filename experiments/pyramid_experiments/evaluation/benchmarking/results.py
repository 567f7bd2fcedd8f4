"""A benchmark's file: a line of figures, and then a games file. How it is checked, and shown."""

import hashlib
import json
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, Literal

from pydantic import BaseModel

from pyramid_env import InputError
from pyramid_env.support.errors import reporting_os_errors, require_choice
from pyramid_env.support.files import as_text, write_atomic
from pyramid_env.support.terminal import printable
from pyramid_experiments.evaluation.benchmarking.suite import SUITE, TASKS
from pyramid_experiments.evaluation.games_file import MAX_LINE, errors_at, record_of, stored_games
from pyramid_experiments.intervals import proportion
from pyramid_experiments.tables import SEES_ALL, Table, marked

Lines = dict[str, list[str]]  # each task's games, as JSON
_TITLE = f"{SUITE}: share of the winnable deals won, with 95% intervals"
_HEADER = ("task", "share", "wins", "CPU ms a game", "weights")


class TaskResult(BaseModel, extra="forbid"):
    task: str
    wins: int | None = None
    deals: int = 0  # those played so far
    interval: list[float] | None = None
    seconds: float = 0.0  # of CPU
    skipped: str | None = None  # why the agent cannot play it
    other_rules: bool = False
    weights: str | None = None  # their SHA-256, if they are known
    weights_file: str | None = None
    deals_sha256: str

    def add(self, won: Sequence[bool]) -> None:
        self.wins, self.deals = (self.wins or 0) + sum(won), self.deals + len(won)
        self.interval = proportion(self.wins, self.deals).interval

    @property
    def share(self) -> str:
        if self.wins is None:
            return "skipped" if self.skipped else "-"
        marks = {"unfinished": not self.finished, "trained for other rules": self.other_rules}
        return marked(str(proportion(self.wins, self.deals)), marks)

    @property
    def finished(self) -> bool:
        return bool(self.skipped) or self.deals == len(TASKS[self.task].numbers)


class BenchmarkResult(BaseModel, extra="forbid"):
    """What `benchmark` found: the first line of its file. It prints, and displays in Jupyter, as its `table()`.

    `tasks` has the figures of each task by name, such as `result.tasks["face-up-2"].wins`.
    """

    suite: str = SUITE
    format: Literal[1] = 1
    agent: str
    origin: str  # the AGENT, whatever it is called here
    fair: bool
    searches: bool
    seed: int
    budget: int | None
    device: str
    versions: dict[str, str]
    tasks: dict[str, TaskResult] = {}
    checksum: str = ""  # of all the rest, and of the games

    @property
    def label(self) -> str:
        """The agent's name, with marks such as "searches"."""
        return marked(self.agent, {SEES_ALL: not self.fair, "searches": self.searches})

    def table(self) -> Table:
        """A row for each task."""
        rows, notes = [], [f"Skipped {each.task}: {each.skipped}." for each in self.tasks.values() if each.skipped]
        for each in self.tasks.values():
            played = each.deals and (f"{each.wins:,} of {each.deals:,}", f"{1000 * each.seconds / each.deals:,.2f}")
            rows.append((each.task, each.share, *(played or ("-", "-")), (each.weights or "-")[:12]))
        return Table(f"{self.label} on {_TITLE}", _HEADER, rows, notes)

    def __repr__(self) -> str:
        return repr(self.table())

    __str__ = __repr__

    def _repr_html_(self) -> str:
        return self.table()._repr_html_()


def leaderboard(*results: str | os.PathLike | BenchmarkResult) -> Table:
    """Returns a table with a row for each result, and a column for each task. No agent plays.

    A file's games are replayed first. That raises `InputError` if anything in it is wrong, or if it is unfinished.
    """
    found = [each if isinstance(each, BenchmarkResult) else verify(each) for each in results]
    tasks = [name for name in TASKS if any(name in each.tasks for each in found)]
    rows = [[each.label, *(each.tasks[name].share if name in each.tasks else "-" for name in tasks)] for each in found]
    return Table(_TITLE, ["agent", *tasks], rows)


def save(path: str | os.PathLike, result: BenchmarkResult, lines: Lines) -> None:
    games = [line for name in result.tasks for line in lines[name]]
    result.checksum = _checksum(result.model_dump(), games)
    with reporting_os_errors(f"write {path}"):
        write_atomic(os.fspath(path), "\n".join([json.dumps(result.model_dump()), *games, ""]))


def _first_line(path: str | os.PathLike) -> str:
    with reporting_os_errors(f"read {path}"), open(path, "rb") as file, as_text(file) as text:
        return text.readline(MAX_LINE)


def has_suite(path: str | os.PathLike) -> bool:
    """Whether it is a benchmark's file, as opposed to any other."""
    return '"suite":' in _first_line(path)


def load(path: str | os.PathLike, replay: bool) -> tuple[BenchmarkResult, Lines]:
    """The checksum finds any edit. To `replay` tells where it is, and finds one whose checksum was made anew."""
    if not has_suite(path):
        raise InputError(f"{path} is not a benchmark's file, and is left as it is")
    first = _first_line(path)
    with errors_at(f"{path}, line 1"):
        require_choice("suite", (head := json.loads(first))["suite"], [SUITE])
        result = BenchmarkResult.model_validate_json(first, strict=True)
        for name in result.tasks:
            require_choice("a task", name, TASKS)
    lines: Lines = defaultdict(list)
    counted = {name: TaskResult(task=name, deals_sha256=TASKS[name].sha256) for name in result.tasks}
    for place, fields in stored_games(os.fspath(path)):
        with errors_at(place):
            require_choice("its task", fields["task"], result.tasks)
            lines[fields["task"]].append(json.dumps(fields))
            if replay:
                counted[fields["task"]].add([_replay(fields, result, counted[fields["task"]].deals)])
    for name, figures in counted.items() if replay else ():
        stated = result.tasks[name].model_dump(include={"task", "deals", "wins", "interval", "deals_sha256"})
        require_same(f"{path}, task {name}", stated, dict(figures), "a replay gives")
    if result.checksum != _checksum(head, chain(*lines.values())):
        raise InputError(f"{path} was changed after it was written: its checksum does not match")
    return result, lines


def verify(path: str | os.PathLike) -> BenchmarkResult:
    result, _ = load(path, replay=True)
    for note in unfinished(path, result):
        raise InputError(note)
    return result


def unfinished(path: str | os.PathLike, result: BenchmarkResult, task: str | None = None) -> Iterator[str]:
    for name, each in result.tasks.items():
        if not each.finished and task in (None, name):
            so_far = f"{name} has {each.deals:,} of its {len(TASKS[name].numbers):,} games"
            yield printable(f"{path} is right so far, but unfinished: {so_far}. To go on, run it with --tasks {name}")


def require_same(place: str, stored: dict[str, Any], true: dict[str, Any], source: str) -> None:
    for key in sorted(stored):
        if stored[key] != true.get(key):
            raise InputError(f"{place}: the file has {key} {stored[key]!r}, and {source} {true.get(key)!r}")


def _replay(fields: dict[str, Any], result: BenchmarkResult, index: int) -> bool:
    """Returns whether this game, the one at `index` of its task, was won."""
    task, record = TASKS[fields["task"]], record_of(fields)
    game, deals = record.whole_game(), task.deals[index : index + 1]
    if [game.deal] != deals or game.rules != task.rules:
        expected = f"deal {deals[0].number}, under {task.rules}" if deals else "no further game"
        raise InputError(f"{record.task} has {expected} here: a deal was changed, or a game dropped, added or moved")
    true = {"won": game.won, "score": game.score("standard"), "winnable": True, "number": deals[0].number}
    true |= result.model_dump(include={"agent", "fair", "searches", "seed"})
    require_same(f"deal {deals[0].number}", {key: fields[key] for key in true}, true, "should have")
    return game.won


def _checksum(head: dict[str, Any], games: Iterable[str]) -> str:
    figures = json.dumps({key: value for key, value in head.items() if key != "checksum"})
    return hashlib.sha256("\n".join([figures, *games]).encode()).hexdigest()
