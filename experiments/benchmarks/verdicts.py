"""How often the sampled verdict errs: python experiments/benchmarks/verdicts.py [--deals N] [--first N]

Some agents play the winnable deals. Each move that lost a game before the stock was known gets its verdict. Where the
fair solver gave that, the sampled rule is asked too, and the two are compared.
"""

import argparse
import time
from collections import Counter
from collections.abc import Iterator

from pyramid_env import Game, Rules
from pyramid_env.solver import last_winnable
from pyramid_env.solver.blame import fair_chances
from pyramid_env.solver.verdicts import judge_move, sampled_judgement
from pyramid_experiments import evaluate

AGENTS = ("careful", "ppo-v1", "ppo")
SETTINGS = (Rules("face-up", 1), Rules("face-down", 1))
VERDICTS = ("mistake", "bad-luck", "unclear")
COSTS = ("at most 1 point", "1 to 5 points", "over 5 points")


def losing_moves(deals: range) -> Iterator[tuple[Game, int]]:
    met = set()
    for rules in SETTINGS:
        found = evaluate(AGENTS, deals, stock=rules.stock, redeals=rules.redeals, skip_unwinnable=True, jobs=1)
        for agent in AGENTS:
            for index in (found.winnable & ~found[agent].won).nonzero()[0]:
                game = found.game(agent, index)
                moves = last_winnable(game)
                before, action = game.copy(moves), game.actions[moves]
                if not before.stock_known and (before.key, action) not in met:
                    met.add((before.key, action))
                    yield before, action


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=600)
    parser.add_argument("--first", type=int, default=1)
    arguments = parser.parse_args()
    counts, seconds = Counter(), []
    for before, action in losing_moves(range(arguments.first, arguments.first + arguments.deals)):
        view, started = before.view(), time.thread_time()
        judged = judge_move(view, action, fair_chances(before))
        seconds.append(time.thread_time() - started)
        if judged.cost is None:
            counts["out of reach", judged.verdict] += 1
        else:
            cost = COSTS[0 if judged.verdict == "bad-luck" else 1 if judged.cost <= 0.05 else 2]
            others = [other for other in view.legal_actions if other != action]
            counts[cost, sampled_judgement(view, action, others).verdict] += 1
    print(f"| exact cost | {' | '.join(f'sampled: {each}' for each in VERDICTS)} |\n|---|---|---|---|")
    for cost in (*COSTS, "out of reach"):
        print(f"| {cost} | {' | '.join(str(counts[cost, verdict]) for verdict in VERDICTS)} |")
    print(f"\n{len(seconds)} moves, {sum(seconds) / len(seconds):.2f} CPU seconds each")


if __name__ == "__main__":
    main()
