"""Where an env's deals come from. Each game has a stream: one int64 that yields training deal numbers in turn."""

from typing import Any

import numpy as np

from pyramid_env.envs.options import Options
from pyramid_env.envs.randomness import own_streams
from pyramid_env.errors import InputError
from pyramid_env.game.deals import TRAINING_DEALS, Deal
from pyramid_env.game.game import Game
from pyramid_env.game.position import Position
from pyramid_env.game.shuffle import deal_cards, splitmix
from pyramid_env.game.step import start
from pyramid_env.jit import kernel
from pyramid_env.solver import solve

_FIRST, _COUNT = TRAINING_DEALS.start, len(TRAINING_DEALS)


@kernel
def _deal_next(states: np.ndarray, streams: np.ndarray, games: np.ndarray, numbers: np.ndarray) -> None:
    for game in games:
        drawn = splitmix(streams[game], 1)
        streams[game] = np.int64(drawn)
        numbers[game] = _FIRST + np.int64(drawn % np.uint64(_COUNT))
        deal_cards(states[game].cards, numbers[game])
        start(states[game])


class Dealer:
    """Deals new games into STATE[n]."""

    def __init__(self, count: int, options: Options) -> None:
        self.options = options
        self.numbers = np.zeros(count, np.int64)  # each game's deal number; -1 for a deal given as cards

    def deal(self, states: np.ndarray, games: np.ndarray, rng: np.random.Generator) -> None:
        """Start the next deal in each of `games` (int64 indices)."""
        streams = own_streams(rng, len(states))
        if streams is None:
            streams = np.zeros(len(states), np.int64)
            streams[games] = rng.integers(2**63, size=len(games))
        while len(games):
            _deal_next(states, streams, games, self.numbers)
            if not self.options.winnable_only:
                return
            games = games[[not solve(Position(states[[game]])).winnable for game in games]]

    def place(self, states: np.ndarray, game: int, deal: Deal) -> None:
        """Start a given deal, winnable or not."""
        states[game] = Game(deal, self.options.rules).state[0]
        self.numbers[game] = -1 if deal.number is None else deal.number


def check_reset_options(options: dict[str, Any] | None, *known: str) -> dict[str, Any]:
    for key in options or {}:
        if key not in known:
            raise InputError(f"unknown reset option {key!r} (known: {', '.join(known)})")
    return options or {}
