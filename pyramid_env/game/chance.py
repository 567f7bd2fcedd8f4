"""The random stream that an agent gets for a game."""

import numpy as np


def game_rng(seed: int, index: int) -> np.random.Generator:
    """For the game at `index` in a list of games. The index would give away the deal, so the stream hides it."""
    own = np.random.PCG64([seed, index])
    sealed = np.random.PCG64(own.seed_seq.generate_state(4))
    sealed.state = own.state
    return np.random.Generator(sealed)
