"""CPU time for each objective and setting, on one core: python experiments/benchmarks/solver.py [FILE]

It takes the deals in FILE, or deals 1 to 500. With --lengths it also checks the face-up game with two redeals against
a file that has one line for each deal: the length of its shortest win, or 0 for none. --rules names other settings.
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

QUESTIONS: dict[str, dict[str, Any]] = {
    **{f"`{objective}`": {"objective": objective} for objective in ("win", "shortest", "score", "clear")},
    "Microsoft's score": {"objective": "score", "scoring": "microsoft"},
    "to 400 points": {"objective": "score", "scoring": "microsoft", "target": 400},
    "to 1,275": {"objective": "score", "scoring": "microsoft", "target": 1275},
    "most Aces": {"objective": "rank", "rank": "A"},
    "to 3 Aces": {"objective": "rank", "rank": "A", "target": 3},
}


def milliseconds(game: Game, question: dict[str, Any]) -> float:
    started = time.process_time()
    solve(game, **question)
    return 1000 * (time.process_time() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?")
    parser.add_argument("--lengths", type=Path)
    parser.add_argument("--rules", nargs="+", choices=RULES_BY_KEY, default=[rules.key for rules in ALL_RULES])
    arguments = parser.parse_args()
    deals = list(read_deals(arguments.file) if arguments.file else map(Deal.numbered, range(1, 501)))
    print(f"{len(deals)} deals; milliseconds of CPU time, mean / worst\n")
    print(f"| rules | {' | '.join(QUESTIONS)} |\n|---{'|---' * len(QUESTIONS)}|")
    solve(Game(1))  # loads the compiled code
    for rules in (RULES_BY_KEY[key] for key in arguments.rules):
        cells = []
        for question in QUESTIONS.values():
            times = np.array([milliseconds(Game(deal, rules), question) for deal in deals])
            cells.append(f"{times.mean():.2f} / {times.max():,.0f}")
        print(f"| {rules} | {' | '.join(cells)} |", flush=True)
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
