"""Short playouts by a network, for search."""

import numpy as np

from pyramid_agents.choices import only_candidates
from pyramid_agents.networks.base import NetworkAgent
from pyramid_env.game.board import is_won
from pyramid_env.game.cards import DECK
from pyramid_env.game.position import stock_known
from pyramid_env.game.step import step_all
from pyramid_env.solver.batch import UNDECIDED, WON, judge_all


def chances_ahead(network: NetworkAgent, states: np.ndarray, until: int, nodes: int) -> np.ndarray:
    """Play STATE[n] until the cards before the place `until` are seen. Returns float[n]: the chances of winning then.

    Those are the network's, or the solver's verdicts within `nodes` where the whole stock has become known.
    """
    judge = _Memory(network)
    while len(going := np.flatnonzero((states["seen"] < until) & ~stock_known(states) & (states["legal"] != 0))):
        batch = states[going]
        actions = only_candidates(batch)
        choosing = actions < 0
        actions[choosing] = judge(batch[choosing])[0]
        step_all(batch, actions)
        states[going] = batch
    chances, open_ = is_won(states["left"]).astype(float), states["legal"] != 0
    known = np.flatnonzero(open_ & stock_known(states))
    outcomes = judge_all(states[known], nodes).outcomes
    chances[known], open_[known] = outcomes == WON, outcomes == UNDECIDED
    chances[open_] = judge(states[open_])[1]
    return chances


class _Memory:
    """Asks the network once about positions that a player could not tell apart. Playouts share most of theirs."""

    def __init__(self, network: NetworkAgent) -> None:
        self._network = network
        self._known: dict[bytes, tuple[int, float]] = {}

    def __call__(self, states: np.ndarray) -> tuple[list[int], list[float]]:
        """The favourite moves, and the chances of winning."""
        places = np.arange(DECK)
        alike = states.copy()
        alike["moves"] = 0
        alike["cards"] = states["cards"] // 4 * (places < states["seen"][:, None])
        keys = alike.view(f"V{alike.itemsize}").tolist()
        new = {key: index for index, key in enumerate(keys) if key not in self._known}
        scores, values, _ = self._network.judge(states[list(new.values())])
        self._known.update(zip(new, zip(scores.argmax(axis=1), values, strict=True), strict=True))
        return [self._known[key][0] for key in keys], [self._known[key][1] for key in keys]
