"""The rounds of `network.py` and their gradients, as compiled code. Play uses it, and so does training on a CPU.

A batch goes through one round at a time, so that the round's weights stay in the cache. Within it each game is worked
on alone, so that its own matrices do too, and no result depends on the batch.
"""

from typing import Any, NamedTuple

import numpy as np

from pyramid_agents.networks.cards.graphs import NO_GROUP, Graphs
from pyramid_agents.networks.cards.inputs import RELATIONS
from pyramid_agents.networks.matmul import aligned, matmul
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
    own: np.ndarray  # the part of the first layer that reads the card itself, less what it hears of itself as SAME_RANK
    heard: np.ndarray  # [rounds, RELATIONS, inputs, outputs]: the parts that read the sums along the relations
    bias: np.ndarray  # with one input
    out: np.ndarray


class Activations(NamedTuple):
    """What the gradients need of a forward pass. Each is float32[rounds, nodes, ...]."""

    normed: np.ndarray
    scales: np.ndarray
    heard: np.ndarray  # for groups, not nodes
    hidden: np.ndarray  # before the GELU


@kernel
def normalize(x: np.ndarray, normed: np.ndarray, scales: np.ndarray) -> None:
    """RMS normalization of each row, into another array. `scales` gets the factors."""
    _row_dots(x, x, normed, scales)
    for row in range(len(x)):
        scale = scales[row] = _ONE / np.sqrt(scales[row] / np.float32(x.shape[1]) + EPSILON)
        for unit in range(x.shape[1]):
            normed[row, unit] = x[row, unit] * scale


@kernel
def _row_dots(one: np.ndarray, other: np.ndarray, scratch: np.ndarray, dots: np.ndarray) -> None:
    """A plain sum would wait for each of its additions. `matmul` works on many rows at once."""
    for row in range(len(one)):
        for unit in range(one.shape[1]):
            scratch[row, unit] = one[row, unit] * other[row, unit]
    matmul(dots.reshape((len(dots), 1)), scratch, np.ones((one.shape[1], 1), np.float32), False)


@inner
def _tail(x: np.float32) -> tuple[np.float32, np.float32]:
    """The normal distribution's share above x, and its density there, for x from 0 to `_FLAT`."""
    root = _ONE / (_ONE + x * (_A1 + x * (_A2 + x * (_A3 + x * (_A4 + x * (_A5 + x * _A6))))))
    power = root * root
    power *= power
    power *= power
    power *= power
    return _HALF * power, power * root * (_D1 + x * (_D2 + x * (_D3 + x * (_D4 + x * (_D5 + x * _D6)))))


@inner
def gelu(value: Any) -> np.float32:
    x = min(abs(value), _FLAT)
    return max(value, _ZERO) - x * _tail(x)[0]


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
def _parts_of(graphs: Graphs, game: int) -> tuple[slice, np.ndarray, np.ndarray]:
    """Its nodes, the first group of each relation and of the next game, and its speakers."""
    start, end = graphs.starts[game], graphs.starts[game + 1]
    firsts = graphs.groups[game * RELATIONS : (game + 1) * RELATIONS + 1]
    groups = firsts[-1] - firsts[0]
    return slice(start, end), firsts, graphs.speakers[game, : groups * (end - start)].reshape((groups, end - start))


@inner
def _activate(hidden: np.ndarray, bias: np.ndarray, read: np.ndarray, groups: np.ndarray, active: np.ndarray) -> None:
    """For one node: add what its eight groups have read, and take the GELU. In one pass, memory costs no time."""
    a, b, c, d = read[groups[0]], read[groups[1]], read[groups[2]], read[groups[3]]
    e, f, g, h = read[groups[4]], read[groups[5]], read[groups[6]], read[groups[7]]
    for unit in range(len(hidden)):
        heard = (a[unit] + b[unit]) + (c[unit] + d[unit]) + ((e[unit] + f[unit]) + (g[unit] + h[unit]))
        total = hidden[unit] = hidden[unit] + bias[unit] + heard
        active[unit] = gelu(total)


@kernel
def forward_rounds(weights: RoundWeights, graphs: Graphs, x: np.ndarray, for_backward: bool) -> Activations:
    """Take the vectors x through the rounds, in place. The result means something only `for_backward`."""
    rounds, width, message = weights.send.shape
    most, units = np.diff(graphs.starts).max(), weights.out.shape[1]
    slots, nodes, groups = (rounds, len(x), graphs.groups[-1]) if for_backward else (1, most, most * RELATIONS)
    saved = Activations(
        np.empty((slots, nodes, width), np.float32),
        np.empty((slots, nodes), np.float32),
        np.empty((slots, groups, message), np.float32),
        aligned((slots, nodes, units)),
    )
    sent, active = aligned((most, message)), aligned((most, units))
    read = aligned((most * RELATIONS + 1, units))
    read[NO_GROUP] = 0
    for index in range(rounds):
        for game in range(len(graphs.speakers)):
            own, firsts, speakers = _parts_of(graphs, game)
            size, first = own.stop - own.start, firsts[0]
            slot, rows, at = (index, own, first) if for_backward else (0, slice(0, size), 0)
            normed, heard, hidden = saved.normed[slot][rows], saved.heard[slot][at:], saved.hidden[slot][rows]
            normalize(x[own], normed, saved.scales[slot][rows])
            matmul(sent[:size], normed, weights.send[index], False)
            matmul(heard[: len(speakers)], speakers, sent[:size], False)
            for relation in range(RELATIONS):
                along = slice(firsts[relation] - first, firsts[relation + 1] - first)
                matmul(read[along], heard[along], weights.heard[index, relation], False)
            matmul(hidden, normed, weights.own[index], False)
            for node in range(size):
                _activate(hidden[node], weights.bias[index, 0], read, graphs.group_of[own.start + node], active[node])
            matmul(x[own], active[:size], weights.out[index], True)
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
        np.empty((most, message), np.float32),
        np.empty((most, width), np.float32),
    )
    ones, d_heard = np.ones((1, most), np.float32), np.empty((most * RELATIONS, message), np.float32)
    for index in range(rounds - 1, -1, -1):
        for game in range(len(graphs.speakers)):
            rows, firsts, speakers = _parts_of(graphs, game)
            normed, d_out, size = saved.normed[index][rows], d_x[rows], rows.stop - rows.start
            active, d_hidden = scratch[0][:size], scratch[1][:size]
            d_sent, d_normed = scratch[2][:size], scratch[3][:size]

            matmul(d_hidden, d_out, transposed.out[index], False)
            _gelu_backward(saved.hidden[index][rows], active, d_hidden)
            matmul(d_weights.out[index], active.T, d_out, True)
            for relation in range(RELATIONS):
                first, end = firsts[relation], firsts[relation + 1]
                d_read = active[: end - first]
                _collect(d_read, d_hidden, graphs.group_of[rows, relation], first - firsts[0])
                matmul(d_heard[first - firsts[0] : end - firsts[0]], d_read, transposed.heard[index, relation], False)
                matmul(d_weights.heard[index, relation], saved.heard[index][first:end].T, d_read, True)
            matmul(d_sent, speakers.T, d_heard[: len(speakers)], False)
            matmul(d_normed, d_hidden, transposed.own[index], False)
            matmul(d_normed, d_sent, transposed.send[index], True)

            matmul(d_weights.bias[index], ones[0, :size].reshape((1, size)), d_hidden, True)
            matmul(d_weights.own[index], normed.T, d_hidden, True)
            matmul(d_weights.send[index], normed.T, d_sent, True)
            _normalize_backward(normed, saved.scales[index][rows], d_normed, d_out)


@inner
def _collect(d_read: np.ndarray, d_hidden: np.ndarray, group_of: np.ndarray, first: int) -> None:
    """Sum the gradients of each group's nodes."""
    d_read.fill(0)
    for node in range(len(d_hidden)):
        if group_of[node] != NO_GROUP:
            total = d_read[group_of[node] - first]
            for unit in range(len(total)):
                total[unit] += d_hidden[node, unit]


@kernel
def _normalize_backward(normed: np.ndarray, scales: np.ndarray, d_normed: np.ndarray, d_x: np.ndarray) -> None:
    width, dots = normed.shape[1], np.empty_like(scales)
    _row_dots(d_normed, normed, np.empty_like(normed), dots)
    for row in range(len(normed)):
        along, scale = dots[row] / np.float32(width), scales[row]
        for unit in range(width):
            d_x[row, unit] += scale * (d_normed[row, unit] - along * normed[row, unit])
