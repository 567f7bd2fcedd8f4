"""The rounds of `network.py` and their gradients, as compiled code. Play uses it, and so does training on a CPU.

A batch is ragged: game g has the rows `starts[g]` to `starts[g + 1]` of every array of vectors, one for each node.
Each game is worked on alone, so that its matrices stay in the cache and no result depends on the batch.
"""

import math
from typing import NamedTuple

import numpy as np

from pyramid_agents.networks.cards.inputs import RELATIONS
from pyramid_agents.networks.matmul import matmul
from pyramid_env.support.jit import inner, kernel

EPSILON = np.finfo(np.float32).eps
# Abramowitz and Stegun 7.1.28: erfc(x) is (1 + a1 x + ... + a6 x^6) ^ -16 to 3e-7. Scaled here for x / sqrt(2).
_ERFC = (0.0705230784, 0.0422820123, 0.0092705272, 0.0001520143, 0.0002765672, 0.0000430638)
_A1, _A2, _A3, _A4, _A5, _A6 = (np.float32(a / 2 ** (power / 2)) for power, a in enumerate(_ERFC, 1))
_D1, _D2, _D3, _D4, _D5, _D6 = (np.float32(8 * n * a) for n, a in enumerate((_A1, _A2, _A3, _A4, _A5, _A6), 1))
_ZERO, _HALF, _ONE, _FLAT = np.float32(0), np.float32(0.5), np.float32(1), np.float32(8)


class RoundWeights(NamedTuple):
    """Each is float32[rounds, inputs, outputs]."""

    send: np.ndarray
    own: np.ndarray  # the part of the first layer that reads the card itself
    heard: np.ndarray  # the part that reads the sums along the relations
    bias: np.ndarray  # with one input
    out: np.ndarray


class Graphs(NamedTuple):
    starts: np.ndarray  # int64[games + 1]
    relations: np.ndarray  # float32[games, any]. A row starts with its game's [speaker, listener, relation]


class Activations(NamedTuple):
    """What the gradients need of a forward pass. Each is float32[rounds, nodes, ...]."""

    normed: np.ndarray
    scales: np.ndarray
    heard: np.ndarray
    hidden: np.ndarray  # before the GELU


@kernel
def normalize(x: np.ndarray, normed: np.ndarray, scales: np.ndarray) -> None:
    """RMS normalization of each row. `scales` gets the factors."""
    for row in range(len(x)):
        scale = scales[row] = np.float32(1 / math.sqrt(_dot(x[row], x[row]) / x.shape[1] + EPSILON))
        for unit in range(x.shape[1]):
            normed[row, unit] = x[row, unit] * scale


@inner
def _dot(one: np.ndarray, other: np.ndarray) -> np.float32:
    total = _ZERO
    for unit in range(len(one)):
        total += one[unit] * other[unit]
    return total


@inner
def _tail(x: np.float32) -> tuple[np.float32, np.float32]:
    """The normal distribution's share above x, and its density there, for x from 0 to `_FLAT`."""
    root = _ONE / (_ONE + x * (_A1 + x * (_A2 + x * (_A3 + x * (_A4 + x * (_A5 + x * _A6))))))
    power = root * root
    power *= power
    power *= power
    power *= power
    return _HALF * power, power * root * (_D1 + x * (_D2 + x * (_D3 + x * (_D4 + x * (_D5 + x * _D6)))))


@kernel
def gelu(values: np.ndarray, out: np.ndarray) -> None:
    for row in range(len(values)):
        for unit in range(values.shape[1]):
            x = min(abs(values[row, unit]), _FLAT)
            out[row, unit] = max(values[row, unit], _ZERO) - x * _tail(x)[0]


@kernel
def _gelu_backward(values: np.ndarray, out: np.ndarray, gradient: np.ndarray) -> None:
    """`gelu` again, while `gradient` is multiplied by its slope."""
    for row in range(len(values)):
        for unit in range(values.shape[1]):
            value = values[row, unit]
            x = min(abs(value), _FLAT)
            tail, density = _tail(x)
            out[row, unit] = max(value, _ZERO) - x * tail
            slope = tail - x * density
            gradient[row, unit] *= _ONE - slope if value > 0 else slope


@kernel
def _relations_of(graphs: Graphs, game: int) -> np.ndarray:
    size = graphs.starts[game + 1] - graphs.starts[game]
    return graphs.relations[game, : size * RELATIONS * size].reshape((size, size * RELATIONS))


@kernel
def _hear(heard: np.ndarray, relations: np.ndarray, sent: np.ndarray, scratch: np.ndarray) -> None:
    """Sum the messages along each relation. The product is transposed, since one with long rows is far faster."""
    message, sums = sent.shape[1], relations.shape[1]
    transposed, out = scratch[: message * sums].reshape((message, sums)), heard.reshape((sums, message))
    matmul(transposed, sent.T, relations, False)
    for unit in range(message):
        for index in range(sums):
            out[index, unit] = transposed[unit, index]


@kernel
def forward_rounds(weights: RoundWeights, graphs: Graphs, x: np.ndarray, for_backward: bool) -> Activations:
    """Take the vectors x through the rounds, in place. The result means something only `for_backward`."""
    rounds, width, message = weights.send.shape
    most, units = np.diff(graphs.starts).max(), weights.out.shape[1]
    kept = (rounds, len(x)) if for_backward else (1, most)
    saved = Activations(
        np.empty((*kept, width), np.float32),
        np.empty(kept, np.float32),
        np.empty((*kept, RELATIONS * message), np.float32),
        np.empty((*kept, units), np.float32),
    )
    sent, active = np.empty((most, message), np.float32), np.empty((most, units), np.float32)
    ones, scratch = np.ones((most, 1), np.float32), np.empty(most * RELATIONS * message, np.float32)
    for index in range(rounds):
        for game in range(len(graphs.relations)):
            start, end = graphs.starts[game], graphs.starts[game + 1]
            size = end - start
            slot, rows = (index, slice(start, end)) if for_backward else (0, slice(0, size))
            normed, heard, hidden = saved.normed[slot][rows], saved.heard[slot][rows], saved.hidden[slot][rows]
            normalize(x[start:end], normed, saved.scales[slot][rows])
            matmul(sent[:size], normed, weights.send[index], False)
            _hear(heard, _relations_of(graphs, game), sent[:size], scratch)
            matmul(hidden, ones[:size], weights.bias[index], False)
            matmul(hidden, normed, weights.own[index], True)
            matmul(hidden, heard, weights.heard[index], True)
            gelu(hidden, active[:size])
            matmul(x[start:end], active[:size], weights.out[index], True)
    return saved


@kernel
def backward_rounds(
    transposed: RoundWeights, graphs: Graphs, saved: Activations, d_x: np.ndarray, d_weights: RoundWeights
) -> None:
    """Turn `d_x`, the gradient of the last vectors, into that of the first, and add the weights' to `d_weights`."""
    rounds, message, width = transposed.send.shape
    most, units = np.diff(graphs.starts).max(), transposed.own.shape[1]
    scratch = (
        np.empty((most, units), np.float32),
        np.empty((most, units), np.float32),
        np.empty((most, RELATIONS * message), np.float32),
        np.empty((most, message), np.float32),
        np.empty((most, width), np.float32),
    )
    ones = np.ones((1, most), np.float32)
    for index in range(rounds - 1, -1, -1):
        for game in range(len(graphs.relations)):
            rows = slice(graphs.starts[game], graphs.starts[game + 1])
            normed, d_out, size = saved.normed[index][rows], d_x[rows], rows.stop - rows.start
            active, d_hidden, d_heard = scratch[0][:size], scratch[1][:size], scratch[2][:size]
            d_sent, d_normed = scratch[3][:size], scratch[4][:size]

            matmul(d_hidden, d_out, transposed.out[index], False)
            _gelu_backward(saved.hidden[index][rows], active, d_hidden)
            matmul(d_heard, d_hidden, transposed.heard[index], False)
            matmul(d_sent, _relations_of(graphs, game), d_heard.reshape((size * RELATIONS, message)), False)
            matmul(d_normed, d_hidden, transposed.own[index], False)
            matmul(d_normed, d_sent, transposed.send[index], True)

            matmul(d_weights.out[index], active.T, d_out, True)
            matmul(d_weights.bias[index], ones[0, :size].reshape((1, size)), d_hidden, True)
            matmul(d_weights.own[index], normed.T, d_hidden, True)
            matmul(d_weights.heard[index], saved.heard[index][rows].T, d_hidden, True)
            matmul(d_weights.send[index], normed.T, d_sent, True)
            _normalize_backward(normed, saved.scales[index][rows], d_normed, d_out)


@kernel
def _normalize_backward(normed: np.ndarray, scales: np.ndarray, d_normed: np.ndarray, d_x: np.ndarray) -> None:
    width = normed.shape[1]
    for row in range(len(normed)):
        along, scale = _dot(d_normed[row], normed[row]) / np.float32(width), scales[row]
        for unit in range(width):
            d_x[row, unit] += scale * (d_normed[row, unit] - along * normed[row, unit])
