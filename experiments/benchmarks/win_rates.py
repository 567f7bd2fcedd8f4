"""The results table of docs/agents.md: python experiments/benchmarks/win_rates.py [AGENT...]

Each agent named plays all six settings, and its records replace those in experiments/results/win-rates.jsonl. The
tables are then printed from that file. "plain-mlp" is first trained, with the config of that name.
"""

import argparse
import json
import tempfile
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from pyramid_agents import load_agent
from pyramid_agents.rollout import play_games
from pyramid_env import Rules
from pyramid_env.files import write_atomic
from pyramid_env.game import ALL_RULES
from pyramid_experiments import evaluate, train
from pyramid_experiments.intervals import proportion

RESULTS = Path(__file__).parent.parent / "results" / "win-rates.jsonl"
SEARCH_DEALS, TIMED_DEALS = 2000, 100
AGENTS = ("random", "greedy", "careful", "plain-mlp", "ppo", "ppo-lookahead", "search", "solver")


def measure(agents: list[str], rules: Rules, jobs: int | None) -> Iterator[dict[str, Any]]:
    setting: dict[str, Any] = {"stock": rules.stock, "redeals": rules.redeals}
    steps = 200_000 if rules == Rules(rules.stock) else 50_000  # for "plain-mlp", which takes minutes either way
    for deals, group in groupby(agents, lambda agent: SEARCH_DEALS if agent == "search" else 10_000):
        if deals == SEARCH_DEALS and rules.redeals == 0:
            yield search_without_redeal(rules)
            continue
        with tempfile.TemporaryDirectory() as folder:
            players = {
                name: train(name, folder, steps=steps, **setting) if name == "plain-mlp" else name for name in group
            }
            found = evaluate(list(players.values()), deals, jobs=jobs, **setting)
        for name, record in zip(players, found.records(), strict=True):
            record.pop("difference", None)
            yield record | {"agent": name, "format": 1}


def search_without_redeal(rules: Rules) -> dict[str, Any]:
    """Over 90% of these deals are lost whoever plays, so only the rest are played. Times come from the first deals."""
    setting: dict[str, Any] = {"stock": rules.stock, "redeals": 0, "jobs": 1}
    found, agent = evaluate("solver", SEARCH_DEALS, **setting), load_agent("search", rules)
    winnable = found.winnable.nonzero()[0].tolist()
    wins = sum(play_games(agent, [found.deals[index]], rules, first=index)[0].won for index in winnable)
    rate, share = proportion(wins, SEARCH_DEALS), proportion(wins, len(winnable))
    record = evaluate("search", TIMED_DEALS, **setting).records()[0]
    del record["mean_score"]
    record |= {"deals": SEARCH_DEALS, "timed_deals": TIMED_DEALS, "wins": wins, "winnable": len(winnable), "format": 1}
    record |= {"win_rate": rate.value, "interval": rate.interval}
    return record | {"share_of_winnable": share.value, "share_interval": share.interval}


def milliseconds(record: dict[str, Any]) -> str:
    game = 1000 * record["seconds"] / record.get("timed_deals", record["deals"])
    return f"{game:.1f} / {game / record['mean_moves']:.2f}"


def stored() -> dict[tuple[str, Rules], dict[str, Any]]:
    records = map(json.loads, RESULTS.read_text().splitlines() if RESULTS.exists() else [])
    return {(record["agent"], Rules(record["stock"], record["redeals"])): record for record in records}


def percent(record: dict[str, Any], value: str, interval: str) -> str:
    return f"{100 * record[value]:.1f} ({100 * record[interval][0]:.1f}–{100 * record[interval][1]:.1f})"


def print_tables() -> None:
    tables = {
        "Share of the winnable deals won, %": lambda record: percent(record, "share_of_winnable", "share_interval"),
        "Win rate, %": lambda record: percent(record, "win_rate", "interval"),
        "Milliseconds a game / a move": milliseconds,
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
    for rules in (rules for rules in ALL_RULES if rules.key in (arguments.rules or [rules.key])):
        for record in measure(arguments.agents, rules, arguments.jobs):
            records = (stored() | {(record["agent"], rules): record}).values()
            write_atomic(RESULTS, "".join(sorted(json.dumps(each) + "\n" for each in records)))
    print_tables()


if __name__ == "__main__":
    main()
