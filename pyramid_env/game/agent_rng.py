"""The random stream that an agent gets for a game."""

import numpy as np


def game_rng(seed: int, index: int) -> np.random.Generator:
    """For the game at `index` in a list of games. The index would give away the deal, so the stream hides it."""
    seeded = np.random.PCG64([seed, index])
    bits = np.random.PCG64(seeded.seed_seq.generate_state(4))  # its `seed_seq` holds only a hash of the index
    bits.state = seeded.state
    return np.random.Generator(bits)
