"""The card network at play time: `network.py` without torch, on the cards still there."""

import math
from typing import NamedTuple

import numpy as np

import pyramid_agents.networks.cards.inputs as inputs  # `from` a package would tie the kernels' cache to all of it
from pyramid_agents.choices import candidates
from pyramid_agents.networks.base import NetworkAgent, NetworkOutput, require_shapes
from pyramid_agents.networks.cards.graphs import add_graph, empty_graphs
from pyramid_agents.networks.cards.inputs import CARD_INPUTS, CARD_OUTPUTS, RELATIONS, TABLE_INPUTS, TABLE_OUTPUTS
from pyramid_agents.networks.cards.rounds import RoundWeights, forward_rounds, gelu, normalize
from pyramid_agents.networks.cards.spec import CardsSpec
from pyramid_agents.networks.matmul import Linear, aligned, linear, matmul
from pyramid_env.game.bits import count, highest, lowest
from pyramid_env.game.board import BLOCKERS, PYRAMID_SIZE
from pyramid_env.game.cards import DECK, KING
from pyramid_env.game.step import ACTIONS, DRAW, rank_at, removed_by
from pyramid_env.support.jit import inner, kernel

_BATCH = 16  # positions that go through the rounds together


class _Layers(NamedTuple):
    card: Linear  # reads a card's inputs, and then the table's
    rounds: RoundWeights
    card_head: Linear
    pooled: Linear
    table_head: Linear


class CompiledNetwork:
    """A copy of a `CardNetwork`, from the arrays of its `state_dict`."""

    def __init__(self, tensors: dict[str, np.ndarray]) -> None:
        self._layers = _packed(tensors)

    def __call__(self, states: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Logits [n, 46], chances of winning [n], and chances of removal [n, 28]: 1 for a King or an empty place."""
        games = len(states)
        scores, values, cards = np.full((games, ACTIONS), -np.inf), np.empty(games), np.ones((games, PYRAMID_SIZE))
        for first in range(0, games, _BATCH):
            _forward_all(self._layers, *(each[first : first + _BATCH] for each in (states, scores, values, cards)))
        return scores, values, cards


class CardAgent(NetworkAgent):
    def __init__(self, spec: CardsSpec, tensors: dict[str, np.ndarray], name: str) -> None:
        super().__init__(spec, name)
        require_shapes(tensors, _shapes(spec))
        self._network = CompiledNetwork({key.removeprefix("network."): value for key, value in tensors.items()})

    def forward(self, states: np.ndarray) -> NetworkOutput:
        scores, values, cards = self._network(states)
        _add_kings(states, cards)
        return NetworkOutput(scores, values, cards)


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


def _packed(tensors: dict[str, np.ndarray]) -> _Layers:
    rounds, width = sum(name.endswith(".send.weight") for name in tensors), len(tensors["card.bias"])

    def get(*names: str) -> np.ndarray:
        """With inputs first, and those of several layers side by side."""
        return np.concatenate([tensors[name].T for name in names]).astype(np.float32, order="C")

    def stacked(name: str) -> np.ndarray:
        return np.stack([get(f"rounds.{index}.{name}") for index in range(rounds)])

    own, heard = (part.copy() for part in np.split(stacked("own.weight"), [width], axis=1))
    send, bias = stacked("send.weight"), stacked("own.bias").reshape(rounds, 1, -1)
    heard = heard.reshape(rounds, RELATIONS, send.shape[2], -1)
    for index in range(rounds):
        matmul(own[index], -send[index], heard[index, inputs.SAME_RANK], True)
    return _Layers(
        Linear(get("card.weight", "table.weight"), get("card.bias")),
        RoundWeights(*map(_aligned_copy, (send, own, heard, bias, stacked("out.weight")))),
        *(Linear(get(f"{name}.weight"), get(f"{name}.bias")) for name in ("card_head", "table_head.0", "table_head.2")),
    )


def _aligned_copy(array: np.ndarray) -> np.ndarray:
    copy = aligned((array.size,)).reshape(array.shape)
    copy[:] = array
    return copy


@kernel
def _vectors(layers: _Layers, states: np.ndarray, nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """List all the games' nodes. Returns each node's vector after the last round, and where each game's start."""
    graphs, rows = empty_graphs(len(states)), np.zeros((len(nodes), CARD_INPUTS + TABLE_INPUTS), np.float32)
    for game in range(len(states)):
        start = graphs.starts[game]
        own = nodes[start : start + inputs.list_nodes(states[game], nodes[start:])]
        inputs.write_inputs(states[game], own, rows[start:])
        add_graph(graphs, game, own)
    x = linear(rows[: graphs.starts[-1]], layers.card)
    forward_rounds(layers.rounds, graphs, x, False)
    normed = np.empty_like(x)
    normalize(x, normed, np.empty(len(x), np.float32))
    return normed, graphs.starts


@inner
def _pool(nodes: np.ndarray, x: np.ndarray, pooled: np.ndarray) -> None:
    """The mean vector of the pyramid's cards, then that of the talon's."""
    width = len(pooled) // 2
    for half in range(2):
        cards = 0
        for node in range(len(nodes)):
            if (nodes[node].where != inputs.IN_PYRAMID) == half:
                cards += nodes[node].copies
                for unit in range(width):
                    pooled[half * width + unit] += np.float32(nodes[node].copies) * x[node, unit]
        for unit in range(width):
            pooled[half * width + unit] /= max(cards, 1)


@inner
def _pair_score(one: np.ndarray, other: np.ndarray) -> float:
    match = 0.0
    for unit in range(inputs.AT_KEY - inputs.AT_QUERY):
        match += one[inputs.AT_QUERY + unit] * other[inputs.AT_KEY + unit]
    return one[inputs.PAIR_BIAS] + inputs.MATCH_WEIGHT * match


@inner
def _sigmoid(logit: float) -> float:
    return 1 / (1 + math.exp(-logit))


@kernel
def _add_kings(states: np.ndarray, chances: np.ndarray) -> None:
    """A King goes when the cards on it have gone, so it gets the lowest of their chances."""
    for game in range(len(states)):
        for place in range(PYRAMID_SIZE - 1, -1, -1):
            blockers = BLOCKERS[place] if rank_at(states[game], place) == KING else 0
            while blockers:
                chances[game, place] = min(chances[game, place], chances[game, lowest(blockers)])
                blockers &= blockers - 1


@kernel
def _forward_all(
    layers: _Layers, states: np.ndarray, scores: np.ndarray, values: np.ndarray, cards: np.ndarray
) -> None:
    listed, node_at = np.empty(len(states) * inputs.CARDS, inputs.NODE), np.zeros(DECK, np.int64)
    x, starts = _vectors(layers, states, listed)
    pooled = np.zeros((len(states), len(layers.pooled.weights)), np.float32)
    for game in range(len(states)):
        _pool(listed[starts[game] : starts[game + 1]], x[starts[game] :], pooled[game])
    pooled = linear(pooled, layers.pooled)
    for game, unit in np.ndindex(pooled.shape):
        pooled[game, unit] = gelu(pooled[game, unit])
    table_outputs, card_outputs = linear(pooled, layers.table_head), linear(x, layers.card_head)
    for game in range(len(states)):
        state, nodes = states[game], listed[starts[game] : starts[game + 1]]
        whole, each = table_outputs[game], card_outputs[starts[game] :]
        values[game] = _sigmoid(whole[inputs.WINNING])
        for node in range(len(nodes)):
            if nodes[node].where == inputs.IN_PYRAMID:
                cards[game, nodes[node].place] = _sigmoid(each[node, inputs.REMOVAL])
            if nodes[node].in_play:
                node_at[nodes[node].place] = node
        actions = candidates(state)
        while actions:
            action = lowest(actions)
            actions &= actions - 1
            removed = removed_by(state, action)
            if count(removed) == 2:
                one, other = each[node_at[lowest(removed)]], each[node_at[highest(removed)]]
                scores[game, action] = _pair_score(one, other) + _pair_score(other, one)
            else:
                scores[game, action] = whole[inputs.DRAWING] if action == DRAW else 0
