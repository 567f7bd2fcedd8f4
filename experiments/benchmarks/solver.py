"""CPU time for each objective and setting, on one core: python experiments/benchmarks/solver.py [FILE]

It takes the deals in FILE, or deals 1 to 500 (--deals N). With --lengths it also checks the face-up game with two
redeals against a file that has one line for each deal: the length of its shortest win, or 0 for none. --rules names
other settings, or "new" for all with `win="all"` or `overlap`. --questions picks the columns.
"""

import argparse
import resource
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np

from pyramid_env import Deal, Game, Rules
from pyramid_env.game import ALL_RULES
from pyramid_env.game.reader import read_deals
from pyramid_env.game.rules import RULES_BY_KEY
from pyramid_env.solver import solve
from pyramid_experiments.intervals import proportion

QUESTIONS: dict[str, dict[str, Any]] = {
    **{objective: {"objective": objective} for objective in ("win", "shortest", "score", "clear")},
    "microsoft": {"objective": "score", "scoring": "microsoft"},
    "to-400": {"objective": "score", "scoring": "microsoft", "target": 400},
    "to-1275": {"objective": "score", "scoring": "microsoft", "target": 1275},
    "aces": {"objective": "rank", "rank": "A"},
    "to-3-aces": {"objective": "rank", "rank": "A", "target": 3},
}
NEW = [key for key, rules in RULES_BY_KEY.items() if rules not in ALL_RULES]


def timed(game: Game, question: dict[str, Any]) -> tuple[float, bool]:
    """The milliseconds, and whether the game can be won."""
    started = time.process_time()
    winnable = solve(game, **question).winnable
    return 1000 * (time.process_time() - started), bool(winnable)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?")
    parser.add_argument("--lengths", type=Path)
    parser.add_argument("--deals", type=int, default=500)
    parser.add_argument("--rules", nargs="+", choices=[*RULES_BY_KEY, "new"], default=[each.key for each in ALL_RULES])
    parser.add_argument("--questions", nargs="+", choices=QUESTIONS, default=list(QUESTIONS))
    arguments = parser.parse_args()
    deals = list(read_deals(arguments.file) if arguments.file else map(Deal.numbered, range(1, arguments.deals + 1)))
    print(f"{len(deals):,} deals; milliseconds of CPU time, mean / worst\n")
    print(f"| rules | winnable | {' | '.join(arguments.questions)} |\n{'|---' * (len(arguments.questions) + 2)}|")
    solve(Game(1))  # loads the compiled code
    for rules in (RULES_BY_KEY[key] for name in arguments.rules for key in (NEW if name == "new" else [name])):
        cells = []
        for name in arguments.questions:
            times, wins = np.array([timed(Game(deal, rules), QUESTIONS[name]) for deal in deals]).T
            cells.append(f"{times.mean():.2f} / {times.max():,.0f}")
        share = proportion(int(wins.sum()), len(deals))
        winnable = f"{share.value:.2%} ({100 * share.low:.2f}–{100 * share.high:.2f})"
        print(f"| {rules} | {winnable} | {' | '.join(cells)} |", flush=True)
    unit = 2**20 if sys.platform == "darwin" else 2**10
    print(f"\nPeak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit:.0f} MB")
    if arguments.lengths:
        expected = list(map(int, arguments.lengths.read_text().split()))
        games = [Game(deal, Rules("face-up", 2)) for deal in deals]
        verdicts = sum(solve(game).winnable == bool(moves) for game, moves in zip(games, expected, strict=True))
        lengths = sum(
            len(solve(game, "shortest").actions) == moves for game, moves in zip(games, expected, strict=True)
        )
        print(f"Against {arguments.lengths.name}: {verdicts} verdicts and {lengths} lengths agree, of {len(deals)}")


if __name__ == "__main__":
    main()
