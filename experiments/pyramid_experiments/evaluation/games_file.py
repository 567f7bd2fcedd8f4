"""Per-game results, as JSON lines or as CSV."""

import codecs
import csv
import json
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

from pyramid_env import Deal, Game, InputError, Rules
from pyramid_env.game.deals import MAX_DEAL
from pyramid_env.game.notation import move_names
from pyramid_env.game.openings import opening_states
from pyramid_env.game.reader import Reading
from pyramid_env.game.reader.tables import delimiter_of
from pyramid_env.game.rules import FIELDS
from pyramid_env.game.small_boards import board_deal, rows_of
from pyramid_env.support.files import as_text
from pyramid_experiments.evaluation.results import UNPLAYED, Evaluation, blunder_columns

FORMAT = 1
MAX_LINE = 2**16
_ALWAYS_WRITTEN = ("stock", "redeals")  # any other rule that is missing has its default
_FORMULA_STARTS = tuple("=+-@\t\r'")


def game_records(evaluation: Evaluation) -> Iterator[dict[str, Any]]:
    """Agent by agent, in the order of the deals. A deal that was skipped is no game."""
    openings = opening_states(evaluation.deals, evaluation.rules)
    for result in evaluation.results:
        for index, (deal, played) in enumerate(zip(evaluation.deals, result.games, strict=True)):
            if played == UNPLAYED:
                continue
            yield {
                "agent": result.agent,
                "deal": str(deal if deal.in_progress else replace(deal, rules=None)),
                "moves": move_names(openings[index : index + 1], played.actions),
                "won": played.won,
                "winnable": bool(evaluation.winnable[index]),
                "score": played.score,
                "stopped": played.stopped,
                "number": deal.number,
                **evaluation.rules.fields,
                **(blunder_columns(result.blunders.get(index)) if evaluation.has_blunders else {}),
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
        guard = "'" if record["agent"].startswith(_FORMULA_STARTS) else ""  # a spreadsheet must not run a name
        table.writerow((record | {"agent": guard + record["agent"], "moves": ", ".join(record["moves"])}).values())


def read_games(path: Path, agent: str | None = None, skip: int = 0) -> Iterator[tuple[str, Game]]:
    """Each game with its agent's name, one by one; or only those of `agent`. The first `skip` are passed over."""
    number = 0
    try:
        with path.open("rb") as file, as_text(file) as text:
            lines = iter(lambda: text.readline(MAX_LINE), "")
            for record in _records(line for line in lines if line.strip() and not line.startswith("```")):
                if agent in (None, record["agent"]) and (skip := skip - 1) < 0:
                    yield str(record["agent"]), _game(record)
                number += 1
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except KeyError as error:
        raise InputError(f"{path}, game {number + 1}: {error} is missing") from None
    except (ValueError, TypeError, AttributeError, RecursionError, csv.Error) as error:
        raise InputError(f"{path}, game {number + 1}: {error}") from None


def _records(lines: Iterator[str]) -> Iterator[dict[str, Any]]:
    """A spreadsheet may have put `sep=` or a title above the header, and changed the case of its names."""
    for line in lines:
        if line.lstrip().startswith("{"):
            yield from map(json.loads, chain([line], lines))
            return
        delimiter = delimiter_of(line)
        names = ["_".join(name.lower().split()) for name in next(csv.reader([line], delimiter=delimiter))]
        if "deal" in names:
            break
    else:
        raise InputError("not a games file: it has no line of JSON, and no CSV header with 'deal'")
    for cells in csv.reader(lines, delimiter=delimiter, skipinitialspace=True):
        row = {name: cell.strip() for name, cell in zip(names, cells, strict=False)}
        if re.search(r"\w", row.get("deal", "") + row.get("moves", "")) and row["deal"].lower() != "deal":
            moves = [move for move in row["moves"].split(",") if move.strip()]
            yield row | {"agent": row["agent"].removeprefix("'"), "moves": moves}


def _game(record: dict[str, Any]) -> Game:
    version, number = _plain(record["format"]), _plain(record.get("number"))
    if version != str(FORMAT):
        raise InputError(f"it has format {version}, and this release reads format {FORMAT}")
    cells = {name: _plain(record[name]) for name in FIELDS if name in record or name in _ALWAYS_WRITTEN}
    typed = {_plain(value): value for field in FIELDS.values() for value in field.choices}
    rules = Rules(**{name: typed.get(cell, cell) for name, cell in cells.items()})
    deal = Deal.of(record["deal"], Reading(rules=rules))
    if number.isdecimal() and int(number) <= MAX_DEAL:
        numbered = board_deal(int(number), rows_of(deal))
        deal = numbered if numbered == deal else deal  # a spreadsheet may have rounded the number
    return Game(deal, rules, record["moves"])


def _plain(value: Any) -> str:
    """A spreadsheet may have changed the case of a cell, or written 1 as 1.0."""
    return re.sub(r"[.,]0+$", "", str(value).lower())
