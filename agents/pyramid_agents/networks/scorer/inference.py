"""The move scorer at play time, without torch."""

from itertools import pairwise
from typing import Self

import numpy as np

from pyramid_agents.networks.base import NetworkAgent, NetworkOutput, require_shapes, softmax
from pyramid_agents.networks.matmul import Linear, linear
from pyramid_agents.networks.scorer.features import AT_DEADLOCK, AT_WON, DEADLOCK_PENALTY, FEATURES, describe
from pyramid_agents.networks.scorer.spec import ScorerSpec, require_usual_game
from pyramid_env import Rules
from pyramid_env.game import ACTIONS

_BLOCK = 512  # games at a time, to bound memory


class ScorerAgent(NetworkAgent):
    def __init__(self, spec: ScorerSpec, tensors: dict[str, np.ndarray], name: str) -> None:
        super().__init__(spec, name)
        require_usual_game(spec.rules)
        sizes = {f"layers.{index}": pair[::-1] for index, pair in enumerate(pairwise((FEATURES, *spec.hidden, 2)))}
        biases = {f"{layer}.bias": shape[:1] for layer, shape in sizes.items()}
        require_shapes(tensors, {f"{layer}.weight": shape for layer, shape in sizes.items()} | biases)
        self._features = spec.features
        self._layers = [
            Linear(*(np.ascontiguousarray(tensors[f"{layer}.{part}"].T, np.float32) for part in ("weight", "bias")))
            for layer in sizes
        ]

    def tried_under(self, rules: Rules) -> Self:
        require_usual_game(rules)
        return super().tried_under(rules)

    def forward(self, states: np.ndarray) -> NetworkOutput:
        scores, chances = np.full((len(states), ACTIONS), -np.inf), np.zeros((len(states), ACTIONS))
        for first in range(0, len(states), _BLOCK):
            rows, games, actions = describe(states[first : first + _BLOCK], self._features)
            out = linear(rows, self._layers[0])
            for layer in self._layers[1:]:
                out = linear(np.maximum(out, 0), layer)
            lost, won = rows[:, AT_DEADLOCK], rows[:, AT_WON]
            scores[first + games, actions] = out[:, 0] + DEADLOCK_PENALTY * (won - lost)
            chance = 1 / (1 + np.exp(-out[:, 1].clip(-30, 30)))  # never 0: that is kept for a proven deadlock
            chances[first + games, actions] = np.maximum(chance * (1 - lost), won)
        return NetworkOutput(scores, np.minimum(1, (softmax(scores) * chances).sum(axis=1)))
