"""How far the fair solver reaches in a second: python experiments/benchmarks/fair_solver.py [--games N] [--unseen N...]

`ppo` plays the winnable deals with one redeal, from deal 1 on. Each game that gets so far gives its first position with
that many unseen cards, Kings counted. Every move's chance is asked for, on one core and in the default memory.
"""

import argparse
from collections.abc import Iterator
from itertools import count

import numpy as np

from pyramid_agents import load_agent
from pyramid_env import Game, Rules, View
from pyramid_env.solver import Limits, solve, solve_fair

SECOND = Limits(seconds=1)


def games_of_ppo(rules: Rules) -> Iterator[dict[int, View]]:
    """For each game, its first position with each number of unseen cards."""
    agent, rng = load_agent("ppo", rules), np.random.default_rng(0)
    for deal in count(1):
        game, views = Game(deal, rules), {}
        if solve(game).winnable:
            while not game.over and game.unseen:
                views.setdefault(len(game.unseen), game.view())
                game.play(agent.choose(game.view(), rng))
            yield views


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=150)
    parser.add_argument("--unseen", type=int, nargs="+", choices=range(1, 24), default=[6, 8, 10])
    arguments = parser.parse_args()
    print(f"| unseen cards | {' | '.join(map(str, arguments.unseen))} |\n{'|---' * (len(arguments.unseen) + 1)}|")
    for rules in (Rules("face-up", 1), Rules("face-down", 1)):
        games, seconds = games_of_ppo(rules), {unseen: [] for unseen in arguments.unseen}
        while wanting := [unseen for unseen, found in seconds.items() if len(found) < arguments.games]:
            views = next(games)
            for unseen in views.keys() & wanting:
                solution = solve_fair(views[unseen], SECOND)
                seconds[unseen].append(np.inf if solution.chance is None else solution.seconds)
        cells = []
        for found in seconds.values():
            median = np.median(found)
            typical = f"{1000 * median:,.1f} ms" if median <= 1 else "over 1 s"
            cells.append(f"{np.mean(np.less_equal(found, 1)):.0%} / {typical}")
        print(f"| {rules} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
