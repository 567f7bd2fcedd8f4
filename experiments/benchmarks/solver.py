"""Search time for each objective and setting, on one core: python experiments/benchmarks/solver.py [FILE]

It takes the deals in FILE, or deals 1 to 500. With --lengths it also checks the face-up game with two redeals against
a file that has one line for each deal: the length of its shortest win, or 0 for none.
"""

import argparse
import resource
import sys
from pathlib import Path

import numpy as np

from pyramid_env import Deal, Game, Rules
from pyramid_env.game import ALL_RULES
from pyramid_env.game.reader import read_deals
from pyramid_env.solver import solve
from pyramid_env.solver.nodes import OBJECTIVES


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?")
    parser.add_argument("--lengths", type=Path)
    arguments = parser.parse_args()
    deals = list(read_deals(arguments.file) if arguments.file else map(Deal.numbered, range(1, 501)))
    print(f"{len(deals)} deals; milliseconds, mean / worst\n")
    print(f"| rules | `{'` | `'.join(OBJECTIVES)}` |\n|---{'|---' * len(OBJECTIVES)}|")
    for rules in ALL_RULES:
        cells = []
        for objective in OBJECTIVES:
            times = 1000 * np.array([solve(Game(deal, rules), objective).seconds for deal in deals])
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
