"""An env's `np_random`, which decides its deals."""

from functools import cached_property
from typing import Any

import numpy as np
from gymnasium.utils import seeding


def stream_of(seed: int) -> int:
    return int(np.random.SeedSequence(seed).generate_state(1, np.uint64).view(np.int64)[0])


class DealBitGenerator(np.random.PCG64):
    """Gymnasium's usual generator, whose state also holds a stream of deal numbers for each game.

    So a copy of `np_random` replays the deals, while a wrapper that draws from it changes none.
    """

    def __init__(self, seed: Any = None, games: int = 1) -> None:
        super().__init__(seed)
        self._first, self._games = seed if isinstance(seed, int) else int(self.seed_seq.generate_state(1)[0]), games

    @cached_property
    def streams(self) -> np.ndarray:
        """int64[games]. Game i starts as that of a single env with the seed plus i."""
        return np.array([stream_of(self._first + game) for game in range(self._games)], np.int64)

    @property  # type: ignore[override]
    def state(self) -> dict[str, Any]:
        return {**super().state, "bit_generator": "PCG64", "deals": self.streams.tolist()}

    @state.setter
    def state(self, value: dict[str, Any]) -> None:
        np.random.PCG64.state.__set__(self, value | {"bit_generator": type(self).__name__})  # type: ignore[attr-defined]
        self.streams = np.array(
            value.get("deals") or [stream_of(value["state"]["state"] + game) for game in range(self._games)], np.int64
        )


def seed_env(env: Any, seed: int | None, games: int) -> None:
    """What Gymnasium's `reset` does with a seed, with our generator. None picks one."""
    _, env._np_random_seed = seeding.np_random(seed)
    env._np_random = np.random.Generator(DealBitGenerator(env._np_random_seed, games))


def deal_streams(rng: np.random.Generator, games: int) -> np.ndarray | None:
    """The generator's streams of deal numbers. None for a generator that the user has assigned."""
    bits = rng.bit_generator
    return bits.streams if isinstance(bits, DealBitGenerator) and len(bits.streams) == games else None
