"""Who hears whom, in the form that the compiled rounds read. `observed.relations` says the same in torch.

Many cards hear the same speakers along a relation: all the Fives have the same partners in the talon, and every card
hears everyone. Such listeners form one *group*, whose message is summed and read once. That saves a third of the work.
"""

from typing import NamedTuple

import numpy as np

import pyramid_agents.networks.cards.inputs as inputs  # `from` a package would tie the kernels' cache to all of it
from pyramid_agents.networks.cards.inputs import CARDS, RELATIONS
from pyramid_env.game.board import ROW
from pyramid_env.game.cards import KING
from pyramid_env.support.jit import inner, kernel

NO_GROUP = -1  # for a node that hears nobody along a relation


class Graphs(NamedTuple):
    """A ragged batch. Nodes and groups are both numbered through all its games."""

    starts: np.ndarray  # int64[games + 1]: each game's first node
    groups: np.ndarray  # int64[games * RELATIONS + 1]: the first group of each game's each relation
    group_of: np.ndarray  # int64[any, RELATIONS]: for each node, counted within its game
    speakers: np.ndarray  # float32[games, any]. A row starts with its game's [group, node]: the weights in the sums


@kernel
def empty_graphs(games: int) -> Graphs:
    starts, groups = np.zeros(games + 1, np.int64), np.zeros(games * RELATIONS + 1, np.int64)
    speakers = np.empty((games, RELATIONS * CARDS * CARDS), np.float32)
    return Graphs(starts, groups, np.empty((games * CARDS, RELATIONS), np.int64), speakers)


@kernel
def add_graph(graphs: Graphs, game: int, nodes: np.ndarray) -> None:
    """Fill in a game, after those before it."""
    size, start, first = len(nodes), graphs.starts[game], graphs.groups[game * RELATIONS]
    heard, group = np.zeros((RELATIONS, size), np.int64), 0
    _relate(nodes, heard)
    for relation in range(RELATIONS):
        weight, group_of = inputs.RELATION_WEIGHTS[relation], graphs.group_of[start:, relation]
        for node in range(size):
            speakers, alike = heard[relation, node], 0
            while heard[relation, alike] != speakers:
                alike += 1
            if not speakers or alike < node:
                group_of[node] = group_of[alike] if speakers else NO_GROUP
                continue
            for speaker in range(size):
                graphs.speakers[game, group * size + speaker] = (
                    weight * nodes[speaker].copies * (speakers >> speaker & 1)
                )
            group_of[node] = group
            group += 1
        graphs.groups[game * RELATIONS + relation + 1] = first + group
    graphs.starts[game + 1] = start + size


@inner
def _relate(nodes: np.ndarray, heard: np.ndarray) -> None:
    """Set a bit for each speaker in the zeroed [relation, listener].

    Here a card is of its own rank, so that a whole rank is one group. `RoundWeights.own` takes its message out again.
    """
    for i in range(len(nodes)):
        one, further = nodes[i], 0
        for j in range(len(nodes)):
            further |= nodes[j].before * (one.before >> nodes[j].place & 1)
        for j in range(len(nodes)):
            other = nodes[j]
            before, after = one.before >> other.place & 1, other.before >> one.place & 1
            directly = before & ~further >> other.place
            heard[inputs.EVERYONE, i] |= 1 << j
            heard[inputs.SAME_RANK, i] |= (one.rank == other.rank) << j
            heard[inputs.BEFORE, i] |= before << j
            heard[inputs.AFTER, j] |= before << i
            heard[inputs.JUST_BEFORE, i] |= directly << j
            heard[inputs.JUST_AFTER, j] |= directly << i
            if one.rank + other.rank == KING:
                if other.where != inputs.IN_PYRAMID:
                    heard[inputs.TALON_PARTNERS, i] |= 1 << j
                elif not (before or after) or (one.overlap and abs(ROW[one.place] - ROW[other.place]) == 1):
                    heard[inputs.PYRAMID_PARTNERS, i] |= 1 << j
