"""The card network at play time: `network.py` without torch, one position at a time, on the cards still there."""

import math
from typing import NamedTuple

import numpy as np

from pyramid_agents.choices import candidates
from pyramid_agents.networks.base import Judgement, NetworkAgent, require_shapes
from pyramid_agents.networks.cards.inputs import (
    AT_NEED,
    AT_OFFER,
    CARD_INPUTS,
    CARD_OUTPUTS,
    CARDS,
    DRAWING,
    EVERYONE,
    EVERYONE_WEIGHT,
    IN_PYRAMID,
    MATCH_WEIGHT,
    NODE,
    RELATIONS,
    REMOVAL,
    TABLE_INPUTS,
    TABLE_OUTPUTS,
    WINNING,
    WISH,
    list_nodes,
    write_inputs,
    write_relations,
)
from pyramid_agents.networks.cards.matmul import PANEL, TILE_ROWS, add_product, padded, panels
from pyramid_agents.networks.cards.spec import CardsSpec
from pyramid_env.game.bits import lowest
from pyramid_env.game.board import BLOCKERS, PYRAMID_SIZE
from pyramid_env.game.cards import KING
from pyramid_env.game.step import ACTION_SOURCES, ACTIONS, DRAW, FIRST_KING, SOURCES, State, rank_at
from pyramid_env.jit import inner, kernel

_EPSILON = np.finfo(np.float32).eps
# Abramowitz and Stegun 7.1.28: erfc(x) is (1 + a1 x + ... + a6 x^6) ^ -16 to 3e-7. Scaled here for x / sqrt(2).
_ERFC = (0.0705230784, 0.0422820123, 0.0092705272, 0.0001520143, 0.0002765672, 0.0000430638)
_A1, _A2, _A3, _A4, _A5, _A6 = (np.float32(a / 2 ** (power / 2)) for power, a in enumerate(_ERFC, 1))
_ZERO, _HALF, _ONE, _FLAT = np.float32(0), np.float32(0.5), np.float32(1), np.float32(8)


class _Layers(NamedTuple):
    """The weights, with inputs first. Those that meet every card are in `panels`, and the rounds' are stacked."""

    card: np.ndarray
    table: np.ndarray
    card_bias: np.ndarray
    send: np.ndarray
    own: np.ndarray  # reads the card itself
    heard: np.ndarray  # reads the sums along the relations
    everyone: np.ndarray  # reads the one sum that is the same for all cards
    own_bias: np.ndarray
    out: np.ndarray
    card_head: np.ndarray
    card_head_bias: np.ndarray
    pooled: np.ndarray
    pooled_bias: np.ndarray
    table_head: np.ndarray
    table_head_bias: np.ndarray


class CardAgent(NetworkAgent):
    def __init__(self, spec: CardsSpec, tensors: dict[str, np.ndarray], name: str) -> None:
        super().__init__(spec, name)
        require_shapes(tensors, _shapes(spec))
        self._layers = _packed(spec, {key.removeprefix("network."): value for key, value in tensors.items()})

    def judge(self, states: np.ndarray) -> Judgement:
        count = len(states)
        scores, values, cards = np.full((count, ACTIONS), -np.inf), np.empty(count), np.ones((count, PYRAMID_SIZE))
        _judge_all(self._layers, states, scores, values, cards)
        return Judgement(scores, values, cards)


def _shapes(spec: CardsSpec) -> dict[str, tuple[int, ...]]:
    hidden, width, message = spec.hidden[0], spec.hidden[-1], spec.message
    biased = {"card": (width, CARD_INPUTS), "card_head": (CARD_OUTPUTS, width)}
    biased |= {"table_head.0": (2 * width, 2 * width), "table_head.2": (TABLE_OUTPUTS, 2 * width)}
    plain = {"table": (width, TABLE_INPUTS)}
    for index in range(spec.rounds):
        biased[f"rounds.{index}.own"] = (hidden, width + RELATIONS * message)
        plain |= {f"rounds.{index}.send": (message, width), f"rounds.{index}.out": (width, hidden)}
    weights: dict[str, tuple[int, ...]] = {f"network.{name}.weight": shape for name, shape in (biased | plain).items()}
    return weights | {f"network.{name}.bias": shape[:1] for name, shape in biased.items()}


def _packed(spec: CardsSpec, tensors: dict[str, np.ndarray]) -> _Layers:
    def get(name: str) -> np.ndarray:
        if name in tensors:
            return np.ascontiguousarray(tensors[name].T, np.float32)
        return np.stack([get(f"rounds.{index}.{name}") for index in range(spec.rounds)])

    width, own = spec.hidden[-1], get("own.weight")
    heard = own[:, width:].reshape(spec.rounds, RELATIONS, spec.message, -1)
    spaced = np.pad(heard[:, :EVERYONE], [(0, 0), (0, 0), (0, padded(spec.message) - spec.message), (0, 0)])
    return _Layers(
        *(panels(get("card.weight")), get("table.weight"), get("card.bias")),
        *(panels(get("send.weight")), panels(own[:, :width]), panels(spaced.reshape(spec.rounds, -1, own.shape[-1]))),
        *(heard[:, EVERYONE] * np.float32(EVERYONE_WEIGHT), get("own.bias"), panels(get("out.weight"))),
        *(panels(get("card_head.weight")), get("card_head.bias")),
        *(get(f"table_head.{layer}.{part}") for layer in (0, 2) for part in ("weight", "bias")),
    )


@kernel
def _affine(vector: np.ndarray, matrix: np.ndarray, bias: np.ndarray) -> np.ndarray:
    out = bias.copy()
    for source in range(len(matrix)):
        value, weights = vector[source], matrix[source]
        for unit in range(len(out) if value else 0):
            out[unit] += value * weights[unit]
    return out


@kernel
def _product(rows: np.ndarray, matrix: np.ndarray, bias: np.ndarray) -> np.ndarray:
    """rows @ matrix + bias. What `bias` is too short for gets none."""
    out = np.zeros((len(rows), len(matrix) * PANEL), np.float32)
    for row in range(len(rows)):
        for unit in range(len(bias)):
            out[row, unit] = bias[unit]
    add_product(out, rows, matrix)
    return out


@kernel
def _normed(rows: np.ndarray, width: int) -> np.ndarray:
    out = np.empty(rows.shape, np.float32)
    for row in range(len(rows)):
        values, scaled = rows[row], out[row]
        a = b = c = d = _ZERO  # four sums do not wait for each other
        for at in range(len(values) // 4):
            a, b = a + values[4 * at] * values[4 * at], b + values[4 * at + 1] * values[4 * at + 1]
            c, d = c + values[4 * at + 2] * values[4 * at + 2], d + values[4 * at + 3] * values[4 * at + 3]
        scale = np.float32(1 / math.sqrt((a + b + c + d) / width + _EPSILON))
        for unit in range(len(values)):
            scaled[unit] = values[unit] * scale
    return out


@kernel
def _gelu(values: np.ndarray) -> None:
    for at in range(len(values)):
        x = min(abs(values[at]), _FLAT)
        root = _ONE + x * (_A1 + x * (_A2 + x * (_A3 + x * (_A4 + x * (_A5 + x * _A6)))))
        root *= root
        root *= root
        root *= root
        values[at] = max(values[at], _ZERO) - _HALF * x / (root * root)


@kernel
def _think(layers: _Layers, state: State, nodes: np.ndarray) -> np.ndarray:
    """Each card's vector after the last round."""
    size, rows, width = len(nodes), -(-len(nodes) // TILE_ROWS) * TILE_ROWS, len(layers.card_bias)
    cards, table = np.zeros((rows, CARD_INPUTS), np.float32), np.zeros(TABLE_INPUTS, np.float32)
    relations, no_bias = np.zeros((rows, EVERYONE, size), np.float32), table[:0]
    write_inputs(state, nodes, cards, table)
    write_relations(nodes, relations)
    x = _product(cards, layers.card, _affine(table, layers.table, layers.card_bias))
    for index in range(len(layers.send)):
        normed = _normed(x, width)
        sent = _product(normed, layers.send[index], no_bias)
        messages, total = (
            np.empty((sent.shape[1] // PANEL, size, PANEL), np.float32),
            np.zeros(sent.shape[1], np.float32),
        )
        for node in range(size):
            copies = np.float32(nodes[node].copies)
            for panel in range(len(messages)):
                for lane in range(PANEL):
                    messages[panel, node, lane] = sent[node, PANEL * panel + lane]
                    total[PANEL * panel + lane] += copies * sent[node, PANEL * panel + lane]
        heard = _product(relations.reshape((rows * EVERYONE, size)), messages, no_bias)
        hidden = _product(normed, layers.own[index], _affine(total, layers.everyone[index], layers.own_bias[index]))
        add_product(hidden, heard.reshape((rows, EVERYONE * len(total))), layers.heard[index])
        _gelu(hidden.reshape(hidden.size))
        add_product(x, hidden, layers.out[index])
    return _normed(x, width)


@inner
def _pool(nodes: np.ndarray, x: np.ndarray, pooled: np.ndarray) -> None:
    """The mean vector of the pyramid's cards, then that of the talon's."""
    width = len(pooled) // 2
    for half in range(2):
        cards = 0
        for node in range(len(nodes)):
            if (nodes[node].where != IN_PYRAMID) == half:
                cards += nodes[node].copies
                for unit in range(width):
                    pooled[half * width + unit] += np.float32(nodes[node].copies) * x[node, unit]
        for unit in range(width):
            pooled[half * width + unit] /= max(cards, 1)


@inner
def _wanting(one: np.ndarray, other: np.ndarray) -> float:
    match = 0.0
    for unit in range(AT_NEED - AT_OFFER):
        match += one[AT_OFFER + unit] * other[AT_NEED + unit]
    return one[WISH] + MATCH_WEIGHT * match


@inner
def _chance(logit: float) -> float:
    return 1 / (1 + math.exp(-logit))


@inner
def _add_kings(state: State, chances: np.ndarray) -> None:
    """A King goes when the cards on it have gone, so it gets the lowest of their chances."""
    for place in range(PYRAMID_SIZE - 1, -1, -1):
        blockers = BLOCKERS[place] if rank_at(state, place) == KING else 0
        while blockers:
            chances[place] = min(chances[place], chances[lowest(blockers)])
            blockers &= blockers - 1


@kernel
def _judge_all(layers: _Layers, states: np.ndarray, scores: np.ndarray, values: np.ndarray, cards: np.ndarray) -> None:
    listed, offered = np.empty(CARDS, NODE), np.zeros(SOURCES, np.int64)
    for game in range(len(states)):
        state = states[game]
        nodes = listed[: list_nodes(state, listed)]
        x, pooled = _think(layers, state, nodes), np.zeros(len(layers.pooled), np.float32)
        _pool(nodes, x, pooled)
        pooled = _affine(pooled, layers.pooled, layers.pooled_bias)
        _gelu(pooled)
        whole = _affine(pooled, layers.table_head, layers.table_head_bias)
        each = _product(x, layers.card_head, layers.card_head_bias)
        values[game] = _chance(whole[WINNING])
        for node in range(len(nodes)):
            if nodes[node].where == IN_PYRAMID:
                cards[game, nodes[node].place] = _chance(each[node, REMOVAL])
            if nodes[node].source >= 0:
                offered[nodes[node].source] = node
        _add_kings(state, cards[game])
        actions = candidates(state.legal)
        while actions:
            action = lowest(actions)
            actions &= actions - 1
            if action < FIRST_KING:
                one, other = each[offered[ACTION_SOURCES[action, 0]]], each[offered[ACTION_SOURCES[action, 1]]]
                scores[game, action] = _wanting(one, other) + _wanting(other, one)
            else:
                scores[game, action] = whole[DRAWING] if action == DRAW else 0
