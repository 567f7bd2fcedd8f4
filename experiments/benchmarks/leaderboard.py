"""The tables in docs/benchmark.md: python experiments/benchmarks/leaderboard.py [FILE...]

Each FILE, from `pyramid benchmark`, is verified. Its first line then takes the place of that agent's in
experiments/results/leaderboard.jsonl, and the page is written from those lines. No agent plays.
"""

import re
import sys
from dataclasses import replace

from records import RESULTS, replace_records, stored_records

from pyramid_env import InputError
from pyramid_env.game.small_boards import setting_text
from pyramid_env.support.files import write_atomic
from pyramid_experiments import BenchmarkResult, leaderboard
from pyramid_experiments.evaluation.benchmarking.results import verify
from pyramid_experiments.evaluation.benchmarking.suite import SUITE, TASKS
from pyramid_experiments.tables import Table, formatted

FILE, PAGE = RESULTS / "leaderboard.jsonl", RESULTS.parents[1] / "docs" / "benchmark.md"


def task_table() -> Table:
    rows = [
        (name, setting_text(task.rules, task.rows), f"1 to {task.numbers[-1]:,}", task.sha256[:12])
        for name, task in TASKS.items()
    ]
    return Table(f"The tasks of {SUITE}", ("task", "rules", "the winnable among deals", "SHA-256 begins"), rows)


def result_tables() -> list[Table]:
    """The weakest agent on the full game comes first, and the fair solver last."""
    results = [BenchmarkResult.model_validate(record) for record in stored_records(FILE)]
    results.sort(key=lambda result: result.tasks["face-down-1"].wins or sys.maxsize)

    def by_task(title: str, cell) -> Table:
        rows = [
            [each.label, *((name in each.tasks and cell(each.tasks[name])) or "-" for name in TASKS)]
            for each in results
        ]
        return Table(title, ["agent", *TASKS], [row for row in rows if set(row[1:]) != {"-"}])

    versions = ", ".join(sorted({each.versions["pyramid-env"] for each in results}))
    return [
        replace(
            leaderboard(*results), notes=[f"Played with pyramid-env {versions}. A dash is a task that was not played."]
        ),
        by_task("CPU milliseconds a game", lambda task: task.deals and f"{1000 * task.seconds / task.deals:,.2f}"),
        by_task("The weights that played: how their SHA-256 begins", lambda task: task.weights and task.weights[:8]),
    ]


def page() -> str:
    text = PAGE.read_text(encoding="utf-8")
    for name, tables in {"tasks": [task_table()], "leaderboard": result_tables()}.items():
        before, start, _, end, after = re.split(f"(<!-- {name}: .*? -->|<!-- end of {name} -->)", text)
        text = f"{before}{start}\n\n{formatted(tables, 'markdown')}\n\n{end}{after}"
    return text


def main(files: list[str]) -> None:
    for file in files:
        result = verify(file)
        if "face-down-1" not in result.tasks:
            raise InputError(f"{file} lacks face-down-1, which orders the rows: run its command again with that task")
        replace_records(FILE, [result.model_dump()], ["agent"])
    write_atomic(PAGE, page())


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except InputError as error:
        sys.exit(str(error))
