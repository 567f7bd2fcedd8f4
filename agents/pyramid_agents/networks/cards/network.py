"""The card network in torch. Each card is a node, and in each round it hears the cards that it is related to."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from pyramid_agents.networks.cards import inputs, observed
from pyramid_agents.networks.cards.observed import PositionBatch
from pyramid_env.game.board import ROWS
from pyramid_env.game.step import ACTION_SOURCES, DRAW, FIRST_KING, SOURCES

_MASKED_LOGIT = -1e4
_FIRST_WIN_LOGIT = -4  # a new network seldom wins. If it thought otherwise, it would learn to put off losing by drawing
_EPSILON = torch.finfo(torch.float32).eps


class Outputs(NamedTuple):
    log_probabilities: Tensor  # [n, 46]
    winning: Tensor  # [n]: the logit of the chance to win
    removal: Tensor  # [n, 28]: for each pyramid place, the logit of its card's chance of being removed
    has_card: Tensor  # bool[n, 28]: the places that hold a card other than a King. Only those have such a logit


def normed(x: Tensor) -> Tensor:
    return x * torch.rsqrt((x * x).mean(-1, keepdim=True) + _EPSILON)


class Round(nn.Module):
    """Each card sends one message, and reads the sum of the messages along each relation."""

    def __init__(self, width: int, message: int, hidden: int) -> None:
        super().__init__()
        self.send = nn.Linear(width, message, bias=False)
        self.own = nn.Linear(width + inputs.RELATIONS * message, hidden)
        self.out = nn.Linear(hidden, width, bias=False)
        nn.init.zeros_(self.out.weight)

    def forward(self, x: Tensor, relations: Tensor) -> Tensor:
        own = normed(x).to(relations.dtype)
        sums = self.send(own).transpose(1, 2) @ relations  # BLAS is far faster with the long side last
        heard = sums.transpose(1, 2).reshape(-1, x.shape[1], inputs.RELATIONS * self.send.out_features)
        return x + self.out(functional.gelu(self.own(torch.cat([own, heard], -1))))


class CardNetwork(nn.Module):
    def __init__(self, width: int, message: int, hidden: int, rounds: int) -> None:
        super().__init__()
        self.card = nn.Linear(inputs.CARD_INPUTS, width)
        self.table = nn.Linear(inputs.TABLE_INPUTS, width, bias=False)
        self.rounds = nn.ModuleList(Round(width, message, hidden) for _ in range(rounds))
        self.card_head = nn.Linear(width, inputs.CARD_OUTPUTS)
        last = nn.Linear(2 * width, inputs.TABLE_OUTPUTS)
        self.table_head = nn.Sequential(nn.Linear(2 * width, 2 * width), nn.GELU(), last)
        for head in (self.card_head, last):
            head.weight.data *= 0.1
            nn.init.zeros_(head.bias)
        last.bias.data[inputs.WINNING] = _FIRST_WIN_LOGIT
        self.pairs: Tensor
        sources = ACTION_SOURCES.copy()
        sources[FIRST_KING : FIRST_KING + ROWS, 1] += SOURCES  # where it is no King, a card and the one under it
        self.register_buffer("pairs", torch.as_tensor(sources @ [observed.OFFERS, 1]), persistent=False)

    def embed_cards(self, cards: Tensor) -> Tensor:
        return self.card(observed.card_inputs(cards).float())

    def embed_table(self, positions: PositionBatch) -> Tensor:
        return self.table(observed.table_inputs(positions.cards.long(), positions.rule.long()).float())

    def vectors(self, positions: PositionBatch) -> Tensor:
        """[n, k, width]: each of `positions.cards` after the last round, as the heads read it."""
        cards = positions.cards.long()
        x = self.embed_cards(cards) + self.embed_table(positions)[:, None]
        dtype = x.dtype  # bfloat16 under autocast
        relations = observed.relations(cards, dtype).flatten(1, 2).transpose(1, 2)
        for layer in self.rounds:
            x = layer(x, relations)
        return normed(x).to(dtype)

    def forward(self, positions: PositionBatch) -> Outputs:
        """`positions.cards` may be cut short of 48, as long as it keeps every card that is there."""
        return self.heads(positions, self.vectors(positions))

    def heads(self, positions: PositionBatch, x: Tensor) -> Outputs:
        cards = positions.cards.long()
        dtype, where = x.dtype, cards[..., observed.WHERE]
        piles = torch.stack([where == inputs.IN_PYRAMID, where > inputs.IN_PYRAMID], 1).to(dtype)
        whole = self.table_head(((piles @ x) / piles.sum(-1, keepdim=True).clamp(min=1)).flatten(1)).float()
        each, places = self.card_head(x), observed.places(cards)
        sources = observed.sources(cards)
        offered = (sources.to(dtype) @ each).float()
        removal = (places * each[:, None, :, inputs.REMOVAL].float()).sum(-1)
        kings = positions.legal[:, FIRST_KING:DRAW] & ~sources[:, :SOURCES].any(-1)  # a King is no node
        scores = self._scores(offered, whole[:, inputs.DRAWING], positions.legal, kings.long())
        return Outputs(scores.log_softmax(1), whole[:, inputs.WINNING], removal, places.any(-1))

    def _scores(self, offered: Tensor, drawing: Tensor, legal: Tensor, kings: Tensor) -> Tensor:
        queries, keys = offered[..., inputs.AT_QUERY : inputs.AT_KEY], offered[..., inputs.AT_KEY :]
        matches = (queries[:, :, None] * keys[:, None]).sum(-1)
        one_way = offered[..., inputs.PAIR_BIAS, None] + inputs.MATCH_WEIGHT * matches
        pairs = (one_way + one_way.transpose(1, 2)).flatten(1)[:, self.pairs]
        first_king = functional.pad((kings.cumsum(1) * kings == 1).float(), (FIRST_KING, 1))
        later = _MASKED_LOGIT * first_king.sum(1, keepdim=True)  # any other move, while a King is in play
        scores = (1 - first_king) * (torch.cat([pairs, drawing[:, None]], 1) + later)
        return torch.where(legal, scores, 2 * _MASKED_LOGIT)
