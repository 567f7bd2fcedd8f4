"""CPU time as a share of another checkout's: python experiments/benchmarks/against.py FOLDER [WORD]

A process for each checkout does the same work in turn, under the six settings of stock and redeals. A cell is the
median ratio of 15 rounds. Observations are `int8`. WORD picks the rows that have it, such as ppo.
"""

import os
import statistics
import sys
import time
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from subprocess import PIPE, Popen

import gymnasium
import numpy as np

from pyramid_agents import load_agent
from pyramid_env import Game, Rules
from pyramid_env.game import ALL_RULES, board_deal
from pyramid_env.solver import solve, solve_fair
from pyramid_experiments import evaluate

ROUNDS = 15
Work = Callable[[], object]


def playing(games: int | None, steps: int, rules: Rules) -> Work:
    """Random legal play, recorded first, in the single env or in a batch of so many games."""
    make = partial(gymnasium.make_vec, num_envs=games) if games else gymnasium.make
    env, rng = (
        make("pyramid_env:Pyramid-v0", stock=rules.stock, redeals=rules.redeals, dtype="int8"),
        np.random.default_rng(0),
    )
    actions, (_, info) = [], env.reset(seed=0)
    for _ in range(steps):
        actions.append((rng.random(info["action_mask"].shape) * info["action_mask"]).argmax(axis=-1))
        _, _, over, _, info = env.step(actions[-1])
        if not games and over:
            _, info = env.reset()

    def replay() -> None:
        env.reset(seed=0)
        for action in actions:
            if env.step(action)[2] is True:
                env.reset()

    return replay


def solving(objective: str, deals: int, rules: Rules) -> Work:
    games = [Game(deal, rules) for deal in range(1, deals + 1)]
    return lambda: [solve(game, objective) for game in games]


def solving_fairly(rules: Rules) -> Work:
    games = [Game(board_deal(deal, 4), rules) for deal in range(1, 41)]
    games += [Game(board_deal(deal, 5), rules, ["draw", "draw"]) for deal in range(1, 4)]
    return lambda: [solve_fair(game) for game in games]


def evaluating(rules: Rules) -> Work:
    return partial(evaluate, load_agent("ppo", rules), 32, stock=rules.stock, redeals=rules.redeals)


def deciding(rules: Rules) -> Work:
    """Every position of three games, one at a time."""
    agent, rng = load_agent("ppo", rules), np.random.default_rng(0)
    found = evaluate(agent, 3, stock=rules.stock, redeals=rules.redeals)
    views = [
        game.copy(move).view()
        for game in map(partial(found.game, "ppo"), range(3))
        for move in range(len(game.actions))
    ]
    return lambda: [agent.choose(view, rng) for view in views]


TASKS = {
    "single env": partial(playing, None, 3000),
    "batched env": partial(playing, 1024, 200),
    "`win`": partial(solving, "win", 60),
    "`shortest`": partial(solving, "shortest", 10),
    "`score`": partial(solving, "score", 10),
    "`clear`": partial(solving, "clear", 20),
    "fair solver": solving_fairly,
    "`ppo` in `evaluate`": evaluating,
    "`ppo`, one decision at a time": deciding,
}


def serve() -> None:
    """For each line that names a setting and a task, print its seconds."""
    work_for = cache(lambda setting, task: TASKS[task](ALL_RULES[int(setting)]))
    for line in sys.stdin:
        work, started = work_for(*line.strip().split(" ", 1)), time.process_time()
        work()
        print(time.process_time() - started, flush=True)


def compare(folder: str, word: str = "") -> None:
    ours, theirs = (
        Popen(
            [sys.executable, __file__],
            env=os.environ
            | {"PYTHONPATH": os.pathsep.join(str(root / part) for part in ("", "agents", "experiments"))},
            stdin=PIPE,
            stdout=PIPE,
            text=True,
        )
        for root in (Path(__file__).parents[2], Path(folder).resolve())
    )

    def seconds(process: Popen, request: str) -> float:
        print(request, file=process.stdin, flush=True)
        return float(process.stdout.readline())

    print(f"| what | {' | '.join(rules.key for rules in ALL_RULES)} | mean |\n{'|---' * (len(ALL_RULES) + 2)}|")
    for task in (task for task in TASKS if word in task):
        ratios = [
            statistics.median(seconds(ours, request) / seconds(theirs, request) for _ in range(ROUNDS))
            for request in (f"{setting} {task}" for setting in range(len(ALL_RULES)))
        ]
        cells = (f"{ratio:.2f}" for ratio in (*ratios, statistics.geometric_mean(ratios)))
        print(f"| {task} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    compare(*sys.argv[1:]) if sys.argv[1:] else serve()
