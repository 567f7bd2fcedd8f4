"""The agents' tables in docs/results.md: python experiments/benchmarks/win_rates.py [AGENT...]

They hold what the benchmark does not. Each agent named plays the usual settings that are no task of it, those of
`--rules KEY...`, or with `--rules new` those with all 52 or overlap. Its records replace those in
experiments/results/win-rates.jsonl, and the tables are then printed from that file. "plain-mlp" is first trained.
"""

import argparse
import tempfile
from pathlib import Path
from typing import Any

from records import RESULTS, percent, replace_records, stored_records

from pyramid_agents.sb3.model import tensors_of
from pyramid_agents.storage.models import make_env, make_model
from pyramid_agents.storage.shipped import stored_weights
from pyramid_agents.storage.weights import Weights
from pyramid_env import Rules
from pyramid_env.game import ALL_RULES
from pyramid_env.game.rules import FIELDS, RULES_BY_KEY
from pyramid_env.game.stored_rules import StoredRules
from pyramid_experiments import evaluate, train
from pyramid_experiments.runs.config import load_config

FILE = RESULTS / "win-rates.jsonl"
DEALS, UNTRAINED_DEALS = 10_000, 1000
LOOKAHEAD, LOOKAHEAD_DEALS = "ppo-lookahead", (2000, 1000, 1000)  # by the number of redeals
NEW_RULES = [rules for rules in RULES_BY_KEY.values() if rules not in ALL_RULES]
NEW_AGENTS, NEW_DEALS, FEWEST_WINNABLE = ("careful", "ppo-v2", "ppo"), 2000, 50
AGENTS = ("random", "greedy", "careful", "ppo-v1", "ppo", LOOKAHEAD)
OTHER_RULES = [Rules("face-up", 0), Rules("face-down", 0), Rules("face-down", 2)]
NETWORKS = [name + stage for name in ("plain-mlp", "ppo-v1", "ppo") for stage in ("-untrained", "")]


def player(name: str, rules: Rules, folder: Path) -> Any:
    """An untrained network has the shape of the trained one, and the random weights of seed 0."""
    if name == "plain-mlp":
        return train(name, folder, **rules.fields)
    if not name.endswith("-untrained"):
        return name
    name = name.removesuffix("-untrained")
    spec = (load_config(name, **rules.fields) if name == "plain-mlp" else stored_weights(name, rules)).spec
    Weights(spec, tensors_of(make_model(spec, make_env(spec, 512), {}, seed=0, device="cpu"))).save(folder / "best")
    return folder


def measure(name: str, rules: Rules, deals: int | None, jobs: int | None) -> dict[str, Any]:
    usual = NEW_DEALS
    if rules in ALL_RULES:
        usual = {LOOKAHEAD: LOOKAHEAD_DEALS[rules.redeals], "ppo-untrained": UNTRAINED_DEALS}.get(name, DEALS)
    with tempfile.TemporaryDirectory() as folder:
        agent = player(name, rules, Path(folder))
        found = evaluate(agent, deals or usual, skip_unwinnable=True, jobs=jobs, other_rules=True, **rules.fields)
    return found.records()[0] | {"agent": name}


def print_tables() -> None:
    records = {(record["agent"], StoredRules.model_validate(record).rules): record for record in stored_records(FILE)}
    for agents, settings in ((AGENTS, OTHER_RULES), (NETWORKS, [Rules("face-up"), Rules("face-down")])):
        print(f"\n| agent | {' | '.join(map(str, settings))} |\n{'|---' * (len(settings) + 1)}|")
        for agent in agents:
            row = (records[agent, rules] for rules in settings)
            cells = (percent(record["share_of_winnable"], record["share_interval"]) for record in row)
            print(f"| `{agent}`{' (searches)' * (agent == LOOKAHEAD)} | {' | '.join(cells)} |")
    print(f"\n| rules | deals | winnable | {' | '.join(f'`{agent}`' for agent in NEW_AGENTS)} |\n{'|---' * 6}|")
    for rules in sorted(NEW_RULES, key=lambda rules: (rules.win, rules.overlap)):
        found = [records[agent, rules] for agent in NEW_AGENTS if (agent, rules) in records]
        if found and found[0]["winnable"] >= FEWEST_WINNABLE:
            shares = " | ".join(percent(record["share_of_winnable"], record["share_interval"]) for record in found)
            print(f"| {rules} | {found[0]['deals']:,} | {found[0]['winnable']:,} | {shares} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("agents", nargs="*", metavar="AGENT")
    parser.add_argument("--rules", nargs="+", choices=[*RULES_BY_KEY, "new"], default=[one.key for one in OTHER_RULES])
    parser.add_argument("--deals", type=int)
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_args()
    for rules in NEW_RULES if "new" in arguments.rules else map(RULES_BY_KEY.__getitem__, arguments.rules):
        for name in arguments.agents:
            record = measure(name, rules, arguments.deals, arguments.jobs)
            replace_records(FILE, [record], ("agent", *FIELDS))
    print_tables()


if __name__ == "__main__":
    main()
