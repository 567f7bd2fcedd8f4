"""The results table of docs/agents.md: python experiments/benchmarks/win_rates.py [AGENT...]

Each agent named plays all six settings, and its records replace those in experiments/results/win-rates.jsonl. The
tables are then printed from that file. "plain-mlp" is first trained, with the config of that name.
"""

import argparse
import json
import tempfile
from pathlib import Path
from typing import Any

from pyramid_env import Rules
from pyramid_env.files import write_atomic
from pyramid_env.game import ALL_RULES
from pyramid_experiments import evaluate, train

RESULTS = Path(__file__).parent.parent / "results" / "win-rates.jsonl"
AGENTS = ("random", "greedy", "careful", "plain-mlp", "ppo", "ppo-lookahead", "search", "solver")


def measure(agent: str, rules: Rules, jobs: int | None) -> dict[str, Any]:
    setting: dict[str, Any] = {"stock": rules.stock, "redeals": rules.redeals}
    with tempfile.TemporaryDirectory() as folder:
        player = train(agent, folder, **setting) if agent == "plain-mlp" else agent
        found = evaluate(player, 2000 if agent == "search" else 10_000, jobs=jobs, **setting)
    return found.records()[0] | {"agent": agent, "format": 1}


def stored() -> dict[tuple[str, Rules], dict[str, Any]]:
    records = map(json.loads, RESULTS.read_text().splitlines() if RESULTS.exists() else [])
    return {(record["agent"], Rules(record["stock"], record["redeals"])): record for record in records}


def percent(record: dict[str, Any], value: str, interval: str) -> str:
    return f"{100 * record[value]:.1f} ({100 * record[interval][0]:.1f}–{100 * record[interval][1]:.1f})"


def print_tables() -> None:
    tables = {
        "Share of the winnable deals won, %": lambda record: percent(record, "share_of_winnable", "share_interval"),
        "Win rate, %": lambda record: percent(record, "win_rate", "interval"),
        "Milliseconds a game / a move": lambda record: (
            f"{1000 * record['seconds'] / record['deals']:.1f} / "
            f"{1000 * record['seconds'] / record['deals'] / record['mean_moves']:.2f}"
        ),
    }
    records = stored()
    for title, cell in tables.items():
        print(f"\n{title}\n\n| agent | {' | '.join(map(str, ALL_RULES))} |\n{'|---' * 7}|")
        for agent in AGENTS:
            cells = (cell(records[agent, rules]) if (agent, rules) in records else "" for rules in ALL_RULES)
            print(f"| `{agent}` | {' | '.join(cells)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("agents", nargs="*", metavar="AGENT")
    parser.add_argument("--rules", nargs="+", choices=[rules.key for rules in ALL_RULES])
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_args()
    for agent in arguments.agents:
        for rules in ALL_RULES:
            if rules.key in (arguments.rules or [rules.key]):
                record = measure(agent, rules, arguments.jobs)
                records = (stored() | {(agent, rules): record}).values()
                write_atomic(RESULTS, "".join(sorted(json.dumps(each) + "\n" for each in records)))
    print_tables()


if __name__ == "__main__":
    main()
