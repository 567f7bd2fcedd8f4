"""The move scorer at play time. It needs no torch, and a game's moves do not depend on the batch around it."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from pyramid_agents.base import Advice, BatchAgent
from pyramid_agents.networks.scorer.features import (
    AT_DEADLOCK,
    AT_WON,
    DEADLOCK_PENALTY,
    FEATURES,
    Describer,
    only_candidates,
)
from pyramid_agents.weights import Weights
from pyramid_env import InputError
from pyramid_env.game import ACTIONS, View, Views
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


class PPOAgent(BatchAgent):
    """The trained network alone, always playing its favourite move."""

    name = "ppo"

    def __init__(self, weights: Weights, name: str = "ppo") -> None:
        spec, tensors = weights.spec, weights.tensors
        self.name, self.fair = name, spec.observe != "all"
        self._describe = Describer(spec.features)
        self._layers = []
        for index, (inputs, outputs) in enumerate(pairwise((FEATURES, *spec.hidden, 2))):
            matrix, bias = tensors.get(f"layers.{index}.weight"), tensors.get(f"layers.{index}.bias")
            if matrix is None or bias is None or matrix.shape != (outputs, inputs) or bias.shape != (outputs,):
                raise InputError(f"the weights do not fit the network that their JSON describes (layer {index})")
            self._layers.append((np.ascontiguousarray(matrix.T, np.float32), bias.astype(np.float32)))

    def judge(self, states: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For STATE[n], float[n, 46] each: the moves' scores (-inf unless a candidate), and their chances to win."""
        scores, chances = np.full((len(states), ACTIONS), -np.inf), np.zeros((len(states), ACTIONS))
        for first in range(0, len(states), _BLOCK):
            rows, games, actions = self._describe(states[first : first + _BLOCK])
            out = rows
            for depth, (matrix, bias) in enumerate(self._layers, 1):
                out = _dense(out, matrix, bias, np.float32(-np.inf if depth == len(self._layers) else 0))
            lost, won = rows[:, AT_DEADLOCK], rows[:, AT_WON]
            scores[first + games, actions] = out[:, 0] + DEADLOCK_PENALTY * (won - lost)
            chance = 1 / (1 + np.exp(-out[:, 1].clip(-30, 30)))  # never 0: that is kept for a proven deadlock
            chances[first + games, actions] = np.maximum(chance * (1 - lost), won)
        return scores, chances

    def best_actions(self, states: np.ndarray) -> np.ndarray:
        """int64[n]. The network is asked only where there is a choice."""
        actions = only_candidates(states)
        choosing = actions < 0
        actions[choosing] = self.judge(states[choosing])[0].argmax(axis=1)
        return actions

    def choose_batch(self, views: Views, rngs: Sequence[np.random.Generator]) -> np.ndarray:
        return self.best_actions(views.states)

    def advise(self, view: View, rng: np.random.Generator) -> Advice:
        (scores,), (chances,) = self.judge(view.state)
        probabilities = softmax(scores)
        return Advice(int(scores.argmax()), probabilities, min(1.0, float(probabilities @ chances)))


def softmax(scores: np.ndarray) -> np.ndarray:
    weights = np.exp(scores - scores.max())
    return weights / weights.sum()
