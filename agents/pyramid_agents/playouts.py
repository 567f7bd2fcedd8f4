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
    judge = _CachedNetwork(network)
    while (going := (games.unseen_counts > unseen) & ~games.stock_known & ~games.over).any():
        batch = games[going]
        actions = only_candidates(batch.action_masks)
        choosing = actions < 0
        actions[choosing] = judge(batch[choosing])[0]
        batch.step(actions)
        games[going] = batch
    chances, unsolved = games.won.astype(float), ~games.over
    known = unsolved & games.stock_known
    solved = games[known].solve(nodes)
    chances[known], unsolved[known] = solved.winnable, ~solved.decided
    for game in np.flatnonzero(unsolved & (games.unseen_counts <= _FEW_UNSEEN)).tolist():
        position = games[game]
        if best := best_fair_move(position, position.legal_actions, Limits(nodes)):
            chances[game], unsolved[game] = best[1], False
    chances[unsolved] = judge(games[unsolved])[1]
    return chances


class _CachedNetwork:
    """Asks the network once about positions that a player could not tell apart. Playouts share most of theirs."""

    def __init__(self, network: NetworkAgent) -> None:
        self._network = network
        self._known: dict[bytes, tuple[int, float]] = {}

    def __call__(self, games: Games) -> tuple[list[int], list[float]]:
        """The favourite moves, and the chances of winning."""
        keys = list(map(bytes, np.packbits(games.observe(), axis=1)))
        new = {key: index for index, key in enumerate(keys) if key not in self._known}
        moves, values = self._network.greedy_actions(games[list(new.values())].views())
        self._known.update(zip(new, zip(moves, values, strict=True), strict=True))
        return [self._known[key][0] for key in keys], [self._known[key][1] for key in keys]
