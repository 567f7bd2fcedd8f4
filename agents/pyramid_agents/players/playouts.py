"""Short playouts by a network, for search."""

import numpy as np

from pyramid_agents.choices import only_candidates
from pyramid_agents.networks.base import NetworkAgent
from pyramid_env.planning import Games
from pyramid_env.solver import Limits
from pyramid_env.solver.fair.api import best_fair_move

_FEW_UNSEEN = 6  # with this many, the fair solver takes about as long as the network


def playout_values(network: NetworkAgent, games: Games, unseen: int, nodes: int) -> np.ndarray:
    """Play the games until at most `unseen` cards are unseen. Returns float[n]: the chances of winning then.

    Those are exact where few cards are unseen and `nodes` are enough for a solver. The rest are the network's.
    """
    cache: dict[bytes, tuple[int, float]] = {}
    while (live := (games.unseen_counts > unseen) & ~games.stock_known & ~games.over).any():
        batch = games[live]
        actions = only_candidates(batch.views(fair=False).states)
        choosing = actions < 0
        actions[choosing] = _predict(network, batch[choosing], cache)[0]
        batch.step(actions)
        games[live] = batch
    chances, unsolved = games.won.astype(float), ~games.over
    known = unsolved & games.stock_known
    solved = games[known].solve(nodes)
    chances[known], unsolved[known] = solved.winnable, ~solved.decided
    for game in np.flatnonzero(unsolved & (games.unseen_counts <= _FEW_UNSEEN)).tolist():
        position = games[game]
        if best := best_fair_move(position, position.legal_actions, Limits(nodes)):
            chances[game], unsolved[game] = best[1], False
    chances[unsolved] = _predict(network, games[unsolved], cache)[1]
    return chances


def _predict(network: NetworkAgent, games: Games, cache: dict[bytes, tuple[int, float]]) -> tuple[list, list]:
    """The greedy actions and the values. Playouts share most of their positions, so they are cached by observation."""
    keys = list(map(bytes, np.packbits(games.observe(), axis=1)))
    new = {key: index for index, key in enumerate(keys) if key not in cache}
    scores, values, _ = network.predict(games[list(new.values())].views().states)
    cache.update(zip(new, zip(scores.argmax(axis=1), values, strict=True), strict=True))
    return [cache[key][0] for key in keys], [cache[key][1] for key in keys]
