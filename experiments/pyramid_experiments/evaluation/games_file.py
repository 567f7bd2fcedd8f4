"""Per-game results, as JSON lines or as CSV."""

import codecs
import csv
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from pydantic import NonNegativeInt, TypeAdapter, ValidationError

from pyramid_agents.playing import GameResult
from pyramid_agents.sources import NAMES, is_stored
from pyramid_env import Deal, Game, InputError
from pyramid_env.game.deals import MAX_DEAL
from pyramid_env.game.notation import move_names
from pyramid_env.game.openings import opening_states
from pyramid_env.game.reader import Reading
from pyramid_env.game.small_boards import board_deal, rows_of
from pyramid_env.game.stored_rules import StoredRules
from pyramid_env.support.errors import reporting_os_errors
from pyramid_env.support.files import as_text
from pyramid_env.support.terminal import printable
from pyramid_experiments.evaluation.blunders import COLUMNS, Blunder
from pyramid_experiments.evaluation.results import Evaluation, Result

FORMAT = 1
MAX_LINE = 2**16
_LABELS = ("fair", "searches", "other_rules", "group", "is_seed")  # of a `Result`
_NAMES = ("agent", "group")  # a user's own text
_FORMULA_STARTS = tuple("=+-@\t\r'")
_BLUNDER = TypeAdapter(Blunder)


class Record(StoredRules, extra="allow"):
    """One game. A field that an earlier release did not write has a default."""

    agent: str
    deal: str
    moves: list[str]
    number: Any = None
    stopped: str | None = None
    task: str | None = None
    scoring: str = "standard"
    seed: NonNegativeInt = 0
    fair: bool | None = None
    searches: bool = False
    other_rules: bool = False
    group: str | None = None
    is_seed: bool = False

    @cached_property
    def game(self) -> Game:
        deal = Deal.of(self.deal, Reading(rules=self.rules))
        if isinstance(self.number, int) and 0 <= self.number <= MAX_DEAL:
            numbered = board_deal(self.number, rows_of(deal))
            deal = numbered if numbered == deal else deal  # a spreadsheet may have rounded the number
        return Game(deal, self.rules, self.moves)

    def whole_game(self) -> Game:
        if not (self.game.over or self.stopped):
            raise InputError("its moves stop before the game's end")
        return self.game


def game_records(evaluation: Evaluation) -> Iterator[dict[str, Any]]:
    openings = opening_states(evaluation.deals, evaluation.rules)
    for result, index, outcome in evaluation.outcomes():
        deal, played = evaluation.deals[index], result.games[index]
        yield {
            "agent": result.agent,
            "deal": str(deal if deal.in_progress else replace(deal, rules=None)),
            "moves": move_names(openings[index : index + 1], played.actions),
            **outcome,
            "stopped": played.stopped,
            **evaluation.rules.fields,
            "scoring": evaluation.scoring,
            "seed": evaluation.seed,
            **{name: getattr(result, name) for name in _LABELS},
            "format": FORMAT,
        }


def write_games(evaluation: Evaluation, file: BinaryIO, as_csv: bool) -> None:
    text = codecs.getwriter("utf-8")(file, "replace")
    table = csv.writer(text)
    for index, record in enumerate(game_records(evaluation)):
        if not as_csv:
            text.write(json.dumps(record) + "\n")
            continue
        if index == 0:
            table.writerow(record)
        formulas = {name: f"'{record[name]}" for name in _NAMES if str(record[name]).startswith(_FORMULA_STARTS)}
        table.writerow((record | formulas | {"moves": ", ".join(record["moves"])}).values())  # none may be run


def is_games_file(name: str) -> bool:
    """As opposed to any other AGENT."""
    path = Path(name)
    if not (is_stored(name) and path.is_file()):
        return False
    with reporting_os_errors(f"read {name}"), path.open("rb") as file:
        return path.suffix.lower() in (".jsonl", ".csv") or bool(re.match(rb'{\s*"(agent|suite)"', file.read(20)))


def tasks_in(name: str) -> list[str]:
    """The benchmark's tasks of which this AGENT holds games."""
    games = stored_games(name) if is_games_file(name) else ()
    return list(dict.fromkeys(str(fields["task"]) for _, fields in games if fields.get("task")))


def read_games(path: Path, agent: str | None = None, skip: int = 0) -> Iterator[tuple[str, Game]]:
    """Each game with its agent's name, one by one; or only those of `agent`. The first `skip` are passed over."""
    chosen = ((place, fields) for place, fields in stored_games(path) if agent in (None, fields.get("agent")))
    for place, fields in islice(chosen, skip, None):
        with errors_at(place):
            yield (record := record_of(fields)).agent, record.game


def read_evaluations(path: str, task: str | None = None) -> list[Evaluation]:
    """One for each agent, with what its moves give when they are replayed. `task` picks among a benchmark's games."""
    found: dict[str, Evaluation] = {}
    winnable = defaultdict(list)
    if len(tasks := tasks_in(path)) > 1 and task not in tasks:
        raise InputError(f"{path} holds {', '.join(tasks)}: choose one with --task (in Python: task=...)")
    for place, fields in stored_games(path):
        if task and fields.get("task", task) != task:
            continue
        with errors_at(place):
            game = (record := record_of(fields)).whole_game()
            own = found[record.agent] = found.get(record.agent) or _empty_evaluation(record)
            if game.rules != own.rules:
                raise InputError(f"its rules are {game.rules}, and those of the games before it {own.rules}")
            result = own.results[0]
            if own.has_blunders and fields["blunder_move"]:
                blunder = {name: fields[column] for name, column in zip(Blunder._fields, COLUMNS, strict=True)}
                result.blunders[len(own.deals)] = _BLUNDER.validate_python(blunder)
            result.games.append(
                GameResult(bytes(game.actions), game.won, game.score(own.scoring), record.stopped or "")
            )
            own.deals.append(game.deal)
            winnable[record.agent].append(game.won or bool(fields["winnable"]))
    if not found:
        raise InputError(f"{path} has no games{f' of the task {task}' if task else ''}")
    return [replace(each, winnable=np.array(winnable[agent])) for agent, each in found.items()]


def _empty_evaluation(record: Record) -> Evaluation:
    name, labels = record.agent, {label: getattr(record, label) for label in _LABELS}
    result = Result(name, origin=name if name in NAMES else "", **labels)
    if result.fair is None and result.origin:  # an earlier release's file, and an agent of ours
        result.fair, result.searches = (
            name not in ("solver", "solver-score"),
            bool(re.search("solver|search|look", name)),
        )
    elif result.fair is None:
        result.notes = (f"The file does not say whether {printable(name)} saw all cards, or searched.",)
    has_blunders = record.model_fields_set.issuperset(COLUMNS)
    return Evaluation(record.rules, [], np.zeros(0, bool), [result], record.scoring, record.seed, has_blunders)


def record_of(fields: dict[str, Any]) -> Record:
    if fields["format"] != FORMAT:
        raise InputError(f"it has format {fields['format']}, and this release reads format {FORMAT}")
    return Record.model_validate(fields | {name: fields[name] for name in ("stock", "redeals")})  # never left out


@contextmanager
def errors_at(place: str) -> Iterator[None]:
    """What is wrong with a stored record becomes one line that names its place."""
    try:
        yield
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{place}: {'.'.join(map(str, first['loc']))}: {first['msg']}") from None
    except KeyError as error:
        raise InputError(f"{place}: {error} is missing") from None
    except (ValueError, TypeError, RecursionError, csv.Error) as error:
        raise InputError(f"{place}: {error}") from None


def stored_games(path: str | Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each game's place, for messages, and its fields. The line with a benchmark's figures is no game."""
    with reporting_os_errors(f"read {path}"), open(path, "rb") as file, as_text(file) as text:
        lines = (line for line in iter(lambda: text.readline(MAX_LINE), "") if line.strip() and line[:3] != "```")
        games, number = (fields for fields in _fields(lines) if "suite" not in fields), 0
        while True:
            with errors_at(place := f"{path}, game {(number := number + 1)}"):
                if (fields := next(games, None)) is None:
                    return
            yield place, fields


def _fields(lines: Iterator[str]) -> Iterator[dict[str, Any]]:
    """A spreadsheet may have put `sep=` or a title above the header, and changed the case of its names."""
    for line in lines:
        if line.lstrip().startswith("{"):
            yield from map(dict, map(json.loads, chain([line], lines)))
            return
        delimiter = next((mark for mark in "\t;|" if mark in line), ",")
        names = ["_".join(name.lower().split()) for name in next(csv.reader([line], delimiter=delimiter))]
        if "deal" in names:
            break
    else:
        raise InputError("not a games file: it has no line of JSON, and no CSV header with 'deal'")
    for cells in csv.reader(lines, delimiter=delimiter, skipinitialspace=True):
        row = {name: cell.strip() for name, cell in zip(names, cells, strict=False)}
        if re.search(r"\w", row.get("deal", "") + row.get("moves", "")) and row["deal"].lower() != "deal":
            yield {name: _value(name, cell) for name, cell in row.items()}


def _value(name: str, cell: str) -> Any:
    """A spreadsheet may have changed the case of a cell, or written 1 as 1.0 or as 1,0."""
    if name == "moves":
        return [move for move in cell.split(",") if move.strip()]
    if name in (*_NAMES, "deal", "blunder_kind", "blunder_better", "blunder_matters"):
        return cell.removeprefix("'") or None
    with suppress(ValueError):
        return json.loads(re.sub(r"\.0+$", "", cell.lower().replace(",", ".")))
    return cell.lower() or None
