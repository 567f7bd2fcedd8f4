"""The move scorer at play time, without torch."""

from itertools import pairwise

import numpy as np

from pyramid_agents.networks.base import NetworkAgent, NetworkOutput, require_shapes, softmax
from pyramid_agents.networks.scorer.features import AT_DEADLOCK, AT_WON, DEADLOCK_PENALTY, FEATURES, describe
from pyramid_agents.networks.scorer.spec import ScorerSpec
from pyramid_env.game import ACTIONS
from pyramid_env.jit import kernel

_BLOCK = 512  # games at a time, to bound memory


@kernel
def _dense(rows: np.ndarray, weights: np.ndarray, bias: np.ndarray, floor: np.float32) -> np.ndarray:
    """max(rows @ weights + bias, floor), summed in a fixed order and skipping the many zeros."""
    out = np.empty((len(rows), len(bias)), np.float32)
    active = np.empty(rows.shape[1] + 4, np.int64)
    for row in range(len(rows)):
        inputs, total, used = rows[row], out[row], 0
        for feature in range(len(inputs)):
            active[used] = feature
            used += inputs[feature] != 0
        for unit in range(len(total)):
            total[unit] = bias[unit]
        for at in range(0, used - 3, 4):
            a, b, c, d = active[at], active[at + 1], active[at + 2], active[at + 3]
            xa, xb, xc, xd = inputs[a], inputs[b], inputs[c], inputs[d]
            for unit in range(len(total)):
                total[unit] += (xa * weights[a, unit] + xb * weights[b, unit]) + (
                    xc * weights[c, unit] + xd * weights[d, unit]
                )
        for at in range(used - used % 4, used):
            a = active[at]
            for unit in range(len(total)):
                total[unit] += inputs[a] * weights[a, unit]
        for unit in range(len(total)):
            total[unit] = max(total[unit], floor)
    return out


class ScorerAgent(NetworkAgent):
    def __init__(self, spec: ScorerSpec, tensors: dict[str, np.ndarray], name: str) -> None:
        super().__init__(spec, name)
        sizes = {f"layers.{index}": pair[::-1] for index, pair in enumerate(pairwise((FEATURES, *spec.hidden, 2)))}
        biases = {f"{layer}.bias": shape[:1] for layer, shape in sizes.items()}
        require_shapes(tensors, {f"{layer}.weight": shape for layer, shape in sizes.items()} | biases)
        self._features = spec.features
        self._layers = [
            [np.ascontiguousarray(tensors[f"{layer}.{part}"].T, np.float32) for part in ("weight", "bias")]
            for layer in sizes
        ]

    def forward(self, states: np.ndarray) -> NetworkOutput:
        scores, chances = np.full((len(states), ACTIONS), -np.inf), np.zeros((len(states), ACTIONS))
        for first in range(0, len(states), _BLOCK):
            rows, games, actions = describe(states[first : first + _BLOCK], self._features)
            out = rows
            for depth, (matrix, bias) in enumerate(self._layers, 1):
                out = _dense(out, matrix, bias, np.float32(-np.inf if depth == len(self._layers) else 0))
            lost, won = rows[:, AT_DEADLOCK], rows[:, AT_WON]
            scores[first + games, actions] = out[:, 0] + DEADLOCK_PENALTY * (won - lost)
            chance = 1 / (1 + np.exp(-out[:, 1].clip(-30, 30)))  # never 0: that is kept for a proven deadlock
            chances[first + games, actions] = np.maximum(chance * (1 - lost), won)
        return NetworkOutput(scores, np.minimum(1, (softmax(scores) * chances).sum(axis=1)))
