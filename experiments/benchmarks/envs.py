"""Steps per second of the envs, with observations and masks: python experiments/benchmarks/envs.py

Random legal play is recorded first and then replayed on the clock, so the figure holds the env and its resets, and not
the choosing of moves. Each figure is the median of 15 rounds, on one core. A batch has 1,024 games.
"""

import statistics
import time

import gymnasium
import numpy as np

from pyramid_env import Game
from pyramid_env.planning import Games

ROUNDS = 15


def single(env_id: str, dtype: str, rows: int = 7, steps: int = 100_000) -> float:
    """Through `gymnasium.make`, its default wrappers included."""
    env, actions = gymnasium.make(f"pyramid_env:{env_id}", rows=rows, dtype=dtype), []
    env.action_space.seed(0)
    _, info = env.reset(seed=0)
    for _ in range(steps):
        actions.append(env.action_space.sample(info["action_mask"]))
        _, _, over, _, info = env.step(actions[-1])
        if over:
            _, info = env.reset()

    def replay() -> float:
        env.reset(seed=0)
        started = time.perf_counter()
        for action in actions:
            if env.step(action)[2]:
                env.reset()
        return steps / (time.perf_counter() - started)

    return statistics.median(replay() for _ in range(ROUNDS))


def batched(env_id: str, dtype: str, rows: int = 7, games: int = 1024, steps: int = 1000) -> float:
    envs = gymnasium.make_vec(f"pyramid_env:{env_id}", games, rows=rows, dtype=dtype)
    rng, actions = np.random.default_rng(0), []
    _, info = envs.reset(seed=0)
    for _ in range(steps):
        actions.append((rng.random(info["action_mask"].shape) * info["action_mask"]).argmax(axis=1))
        info = envs.step(actions[-1])[-1]

    def replay() -> float:
        envs.reset(seed=0)
        started = time.perf_counter()
        for batch in actions:
            envs.step(batch)
        return games * steps / (time.perf_counter() - started)

    return statistics.median(replay() for _ in range(ROUNDS))


def planned(env_id: str, games: int = 1024, batches: int = 20) -> float:
    """`Games.step`, which makes no observations. Only the games that are still going count."""
    rules, rng = gymnasium.make(f"pyramid_env:{env_id}").unwrapped.options.rules, np.random.default_rng(0)
    starts, lines, steps = [Games.sample(Game(deal, rules), rng, games) for deal in range(batches)], [], 0
    for batch in map(Games.copy, starts):
        lines.append([])
        while going := np.count_nonzero(~batch.over):
            lines[-1].append(batch.random_actions(rng))
            batch.step(lines[-1][-1])
            steps += going

    def replay() -> float:
        started = time.perf_counter()
        for batch, line in zip(map(Games.copy, starts), lines, strict=True):
            for actions in line:
                batch.step(actions)
        return steps / (time.perf_counter() - started)

    return statistics.median(replay() for _ in range(ROUNDS))


if __name__ == "__main__":
    for name, rows in (("Pyramid-v0", 7), ("PyramidFaceDown-v0", 7), *(("Pyramid-v0", rows) for rows in (4, 5, 6))):
        for dtype in ("float32", "int8"):
            alone, batch = single(name, dtype, rows), batched(name, dtype, rows)
            print(f"{name} on {rows} rows, {dtype}, steps/s: single {alone:,.0f}, batch {batch:,.0f}")
        if rows == 7:
            print(f"{name}, steps/s: Games {planned(name):,.0f}")
