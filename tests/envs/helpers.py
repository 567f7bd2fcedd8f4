import gymnasium
import numpy as np

from pyramid_env.solver import solve

IDS = ["pyramid_env:Pyramid-v0", "pyramid_env:PyramidFaceDown-v0"]


def make(env_id=IDS[0], **options):
    return gymnasium.make(env_id, **options)


def random_steps(env, seed=0):
    """Yields each step's result until the game ends."""
    rng, over = np.random.default_rng(seed), False
    while not over:
        result = env.step(rng.choice(np.flatnonzero(env.unwrapped.action_masks())))
        over = result[2]
        yield result


def winning_steps(env):
    return [env.step(action) for action in solve(env.unwrapped.game).actions]
