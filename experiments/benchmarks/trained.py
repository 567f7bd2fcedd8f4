"""The tables of trained runs in docs/results.md: python experiments/benchmarks/trained.py NAME FOLDER

FOLDER is a run or a sweep that the shipped config NAME has made. Each run's last weights play, and their records
replace those in experiments/results/trained.jsonl. Without arguments it only prints the tables.
"""

import argparse
from collections import defaultdict
from pathlib import Path
from typing import Any

from records import RESULTS, percent, replace_records, stored_records

from pyramid_agents.storage.weights import Weights
from pyramid_experiments import evaluate
from pyramid_experiments.evaluation.agent_list import list_agents
from pyramid_experiments.intervals import mean_over_seeds
from pyramid_experiments.runs.run_folder import RunFolder

FILE = RESULTS / "trained.jsonl"
SWEEP_DEALS, RUN_DEALS = 3000, 10_000


def measure(name: str, folder: Path, jobs: int | None) -> list[dict[str, Any]]:
    runs = [Path(each.agent) for each in list_agents(folder)]
    deals = RUN_DEALS if runs == [folder] else SWEEP_DEALS
    found = evaluate([run / "last.json" for run in runs], deals, skip_unwinnable=True, jobs=jobs)
    records = []
    for run, record in zip(runs, found.records(), strict=True):
        record.pop("difference", None)
        config, history = RunFolder(run).read_config(), Weights.load(run / "last.json").history
        variant = "" if run == folder else run.name.rpartition("-seed-")[0]
        training = {
            "training_seed": config.seed,
            "steps": history[-1]["steps"],
            "training_seconds": history[-1]["seconds"],
        }
        records.append(
            record | {"agent": f"{name} {variant}".strip(), **training, "config": config.model_dump(exclude_none=True)}
        )
    return records


def print_tables() -> None:
    groups = defaultdict(list)
    for record in stored_records(FILE):
        groups[record["agent"], f"{record['stock']}-{record['redeals']}"].append(record)
    print("| config and variant | rules | seeds | steps | share of the winnable deals won, % |\n|---|---|---|---|---|")
    for (agent, rules), (first, *others) in groups.items():
        shares = [record["share_of_winnable"] for record in (first, *others)]
        share, *interval = mean_over_seeds(shares, first["winnable"])
        print(f"| {agent} | {rules} | {len(shares)} | {first['steps']:,} | {percent(share, interval)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", nargs="?", metavar="NAME")
    parser.add_argument("folder", nargs="?", metavar="FOLDER", type=Path)
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_args()
    if arguments.folder:
        records = measure(arguments.name, arguments.folder, arguments.jobs)
        replace_records(FILE, records, ("agent", "stock", "redeals", "training_seed"))
    print_tables()


if __name__ == "__main__":
    main()
