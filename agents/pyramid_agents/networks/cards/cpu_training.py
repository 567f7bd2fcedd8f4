"""The card network with its rounds in compiled code, which torch can differentiate. It is how a CPU trains."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from pyramid_agents.networks.cards.graphs import Graphs, add_graph, empty_graphs
from pyramid_agents.networks.cards.inputs import CARDS, IN_PYRAMID, NODE, RELATIONS, SAME_RANK, UNSEEN
from pyramid_agents.networks.cards.network import CardNetwork, Outputs, normed
from pyramid_agents.networks.cards.observed import LEFT, OVERLAP, RANK, RIGHT, TURN, WHERE, PositionBatch
from pyramid_agents.networks.cards.rounds import RoundWeights, backward_rounds, forward_rounds
from pyramid_env.game.board import BLOCKERS, PYRAMID_SIZE
from pyramid_env.game.cards import DECK
from pyramid_env.support.jit import inner, kernel


def forward_compiled(network: CardNetwork, positions: PositionBatch) -> Outputs:
    """What `network(positions)` gives, up to rounding."""
    graphs, card_of_node, node_of_card = _graphs(positions.cards.contiguous().numpy())
    cards, games = torch.from_numpy(card_of_node), torch.from_numpy(card_of_node // positions.cards.shape[1])
    x = network.embed_cards(positions.cards.flatten(0, 1).index_select(0, cards))
    x = x + network.embed_table(positions).index_select(0, games)
    layers: Any = network.rounds
    by_round = [(layer.send.weight, layer.own.weight, layer.own.bias, layer.out.weight) for layer in layers]
    send, first, bias, out = map(torch.stack, zip(*by_round, strict=True))
    width = x.shape[1]
    heard = first[..., width:].unflatten(-1, (RELATIONS, -1)).transpose(1, 2)
    x = _Rounds.apply(graphs, x, send, first[..., :width] - heard[:, SAME_RANK] @ send, heard, bias[..., None], out)
    vectors = normed(x).index_select(0, torch.from_numpy(node_of_card).flatten())
    return network.heads(positions, vectors.view(*node_of_card.shape, width))


class _Rounds(torch.autograd.Function):
    """It takes the fields of `RoundWeights` as torch lays them out: [rounds, outputs, inputs]."""

    @staticmethod
    def forward(context: Any, graphs: Graphs, x: Tensor, *weights: Tensor) -> Tensor:
        x = x.clone()
        saved = forward_rounds(_arrays([each.mT for each in weights]), graphs, x.numpy(), any(context.needs_input_grad))
        context.graphs, context.activations, context.weights = graphs, saved, weights
        return x

    @staticmethod
    def backward(context: Any, d_x: Tensor) -> tuple[Tensor | None, ...]:
        d_x = d_x.clone(memory_format=torch.contiguous_format)
        d_weights = [torch.zeros(each.mT.shape) for each in context.weights]
        backward_rounds(_arrays(context.weights), context.graphs, context.activations, d_x.numpy(), _arrays(d_weights))
        return None, d_x, *(each.mT for each in d_weights)


def _arrays(weights: list[Tensor]) -> RoundWeights:
    return RoundWeights(*(each.detach().contiguous().numpy() for each in weights))


@kernel
def _graphs(cards: np.ndarray) -> tuple[Graphs, np.ndarray, np.ndarray]:
    """From `PositionBatch.cards`: the graphs, a card for each node (counted over all games), and each card's node."""
    games, most = cards.shape[:2]
    graphs = empty_graphs(games)
    card_of_node, node_of_card = np.empty(games * most, np.int64), np.zeros((games, most), np.int64)
    nodes = np.empty(CARDS, NODE)
    for game in range(games):
        start = graphs.starts[game]
        add_graph(graphs, game, nodes[: _list_nodes(cards[game], nodes, node_of_card[game])])
        for card in range(most):
            if cards[game, card, WHERE]:
                node_of_card[game, card] += start
                card_of_node[node_of_card[game, card]] = game * most + card
    return graphs, card_of_node[: graphs.starts[games]], node_of_card


@inner
def _list_nodes(cards: np.ndarray, nodes: np.ndarray, node_of_card: np.ndarray) -> int:
    """As `inputs.list_nodes`, from one game's cards, and with only the fields that the relations need."""
    size = seen_talon = 0
    for index in range(len(cards)):
        card, last = cards[index], nodes[max(0, size - 1)]
        if not card[WHERE]:
            break
        if size and card[WHERE] == last.where == UNSEEN and card[RANK] == last.rank:  # they are sorted by rank
            last.copies += 1
        else:
            node, row = nodes[size], card[LEFT] + card[RIGHT]
            node.where, node.rank, node.copies, node.overlap = card[WHERE], card[RANK], 1, card[OVERLAP]
            if node.where == IN_PYRAMID:
                node.place = row * (row + 1) // 2 + card[LEFT]
                node.before = BLOCKERS[node.place]
            elif node.where == UNSEEN:
                node.place, node.before = DECK, 0  # a place that is before no card
            else:
                node.place, node.before = PYRAMID_SIZE + card[TURN], seen_talon
                seen_talon |= 1 << node.place
            size += 1
        node_of_card[index] = size - 1
    return size
