"""The inputs of `inputs.py`, from the env's observations, in pure torch."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from pyramid_agents.networks.cards import inputs
from pyramid_agents.networks.cards.inputs import CARDS, IN_PYRAMID, IN_STOCK, IN_WASTE, UNSEEN
from pyramid_env.envs import observation as env
from pyramid_env.game import Rules, Views
from pyramid_env.game.board import COLUMN, PYRAMID_SIZE, ROW, ROWS, TALON_SIZE
from pyramid_env.game.cards import DECK, KING
from pyramid_env.game.step import ACTION_SOURCES, FIRST_KING, SOURCES, STOCK, WASTE

WHERE, RANK, LEFT, RIGHT, TURN, DEPTH, SOURCE, OVERLAP, MUST_GO = range(9)
# Under `overlap`, a card that can pair with its cover is offered too: by its diagonal d if that has no free card, and
# else by one more source, SOURCES + d.
OFFERS = SOURCES + ROWS
_COVERED = PYRAMID_SIZE - ROWS  # the places above the base


class PositionBatch(NamedTuple):
    """A batch of positions."""

    cards: Tensor  # int8[n, 48, 9], those still there first: WHERE (0 for none), RANK, ... SOURCE (-1 if not in play)
    rule: Tensor  # int8[n]: 3 * face_up + redeals left
    legal: Tensor  # bool[n, 46]

    def take(self, games: Tensor) -> "PositionBatch":
        return PositionBatch(*(part[games] for part in self))


def rule_flags(states: np.ndarray) -> np.ndarray:
    """bool[n, 3], what observations do not show: whether the stock is face-up, `overlap`, and `win="all"`."""
    flags = np.empty((len(states), 3), bool)
    for rules, games in Views(states).settings.items():
        flags[games] = flags_of(rules)
    return flags


def flags_of(rules: Rules) -> tuple[bool, bool, bool]:
    return rules.face_up, rules.overlap, rules.win == "all"


class ObservationDecoder(torch.nn.Module):
    """From observations [n, 898] to `PositionBatch`. It is a module so that its tables move with the policy."""

    def __init__(self) -> None:
        super().__init__()
        self.row: Tensor
        self.column: Tensor
        self.pairs: Tensor
        for name, table in {"row": ROW, "column": COLUMN, "pairs": ACTION_SOURCES.T.copy()}.items():
            self.register_buffer(name, torch.as_tensor(table), persistent=False)

    def forward(self, observations: Tensor, rules: Tensor) -> PositionBatch:
        """`rules` is `rule_flags`, bool[n, 3]. While the stock has cards, the observation tells if it is face-up."""
        cards, rule, legal = self.in_place(observations, rules)
        kept = is_node(cards)
        order = (torch.arange(DECK, device=cards.device) + DECK * ~kept).topk(CARDS, largest=False).indices
        cards = (cards * kept[..., None]).gather(1, order[..., None].expand(-1, -1, MUST_GO + 1))
        cards = cards - (torch.arange(MUST_GO + 1, device=cards.device) == SOURCE).long()
        return PositionBatch(cards.to(torch.int8), rule, legal)

    def in_place(self, observations: Tensor, rules: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """A `PositionBatch`'s fields, with the cards in the observation's 52 places, and SOURCE counted from 1."""
        values, (face_up, overlap, win_all) = observations.float(), rules.unbind(1)
        pyramid = _decode_one_hot(values[:, env.AT_PYRAMID : env.AT_IN_PLAY], KING)
        in_play = _decode_one_hot(values[:, env.AT_IN_PLAY : env.AT_REDEALS], KING)
        redeals = _decode_one_hot(values[:, env.AT_REDEALS : env.AT_STOCK_SIZE], 3) - 1
        stock = _decode_one_hot(values[:, env.AT_STOCK_SIZE : env.AT_WASTE_SIZE], TALON_SIZE + 1) - 1
        waste = _decode_one_hot(values[:, env.AT_WASTE_SIZE : env.AT_TALON], TALON_SIZE + 1) - 1
        shown = (in_play[:, STOCK] > 0) | (face_up & (stock[:, 0] == 0))
        cards = torch.cat([self._pyramid(pyramid, overlap), _talon(values, stock, shown)], 1)
        must_go = win_all[:, None] & (cards[..., WHERE] > IN_PYRAMID)
        cards = torch.cat([cards, torch.stack([overlap[:, None].expand_as(must_go), must_go], -1).long()], -1)
        offered = (one_hot(cards[..., SOURCE] - 1, OFFERS) * cards[..., RANK, None]).sum(1)
        first, second = offered[:, self.pairs[0]], offered[:, self.pairs[1]]
        free = (in_play[:, self.pairs[0]] > 0) | (self.pairs[1] == self.pairs[0] + 1)  # or else under the second
        pairs = (first + second == KING) & (first > 0) & (in_play[:, self.pairs[1]] > 0) & free
        alone = (in_play == KING) | (torch.cat([offered[:, SOURCES:], torch.zeros_like(offered[:, :2])], 1) > 0)
        legal = torch.cat([pairs[:, :FIRST_KING], alone, (stock > 0) | ((redeals > 0) & (waste > 0))], 1)
        return cards, (3 * shown + redeals[:, 0]).to(torch.int8), legal

    def _pyramid(self, ranks: Tensor, overlap: Tensor) -> Tensor:
        under, base = torch.arange(_COVERED, device=ranks.device) + self.row[:-ROWS] + 1, ranks[:, -ROWS:] * 0

        def covers(values: Tensor) -> tuple[Tensor, Tensor]:
            """The values of the cards that lie on each: the one on its own diagonal, and the one on the next."""
            return torch.cat([values[:, under], base], 1), torch.cat([values[:, under + 1], base], 1)

        own, following = covers(ranks)
        free, zero = own + following == 0, torch.zeros_like(ranks)
        pairs = overlap[:, None] & (own * following == 0) & (ranks + sum(covers(ranks * free)) == KING) & ~free
        source = (free | pairs & (ranks < KING)) * (self.column + 1 + SOURCES * (own > 0))
        place = (zero + self.column, zero + self.row - self.column)
        return torch.stack([zero + IN_PYRAMID, ranks, *place, zero, zero, source], -1)


def is_node(cards: Tensor) -> Tensor:
    """bool[n, k]: where there is a card other than a King."""
    return (cards[..., RANK] > 0) & (cards[..., RANK] < KING)


def _decode_one_hot(values: Tensor, size: int) -> Tensor:
    """For each group of `size` values, which one is set, counted from 1; 0 if none is."""
    numbers = torch.arange(1, size + 1, device=values.device)
    return (values.reshape(-1, values.shape[1] // size, size) * numbers).sum(-1).long()


def _talon(values: Tensor, stock: Tensor, face_up: Tensor) -> Tensor:
    """The rows of the observation's talon, with the unseen ranks put into the stock's blank rows."""
    ranks = _decode_one_hot(values[:, env.AT_TALON : env.AT_UNSEEN], KING)
    row = torch.arange(TALON_SIZE, device=values.device)
    in_stock, zero = row < stock, torch.zeros_like(ranks)
    blank = in_stock & (ranks == 0)
    so_far = values[:, env.AT_UNSEEN :].reshape(-1, KING, env.COPIES).sum(-1).long().cumsum(1)
    ranks = ranks + blank * (1 + (so_far[:, None, :] < blank.long().cumsum(1)[..., None]).sum(-1))
    turn = ((ranks > 0) & (ranks < KING)).long().cumsum(1) - 1
    where = torch.where(blank, zero + UNSEEN, torch.where(in_stock, zero + IN_STOCK, zero + IN_WASTE))
    tops_stock, tops_waste = in_stock & (row == 0) & face_up[:, None], ~in_stock & (row == TALON_SIZE - 1)
    source = tops_stock * (STOCK + 1) + tops_waste * (WASTE + 1)
    return torch.stack([where, ranks, zero, zero, turn * ~blank, (TALON_SIZE - row) * ~in_stock, source], -1)


def one_hot(numbers: Tensor, size: int) -> Tensor:
    return numbers[..., None] == torch.arange(size, device=numbers.device, dtype=numbers.dtype)


def _thermometer(numbers: Tensor, size: int) -> Tensor:
    return numbers[..., None] > torch.arange(size, device=numbers.device, dtype=numbers.dtype)


def sources(cards: Tensor) -> Tensor:
    """bool[n, OFFERS, k]: the card that each source offers."""
    return one_hot(cards[..., SOURCE], OFFERS).transpose(1, 2)


def places(cards: Tensor) -> Tensor:
    """bool[n, 28, k]: the card at each pyramid place."""
    row = cards[..., LEFT] + cards[..., RIGHT]
    inside = (cards[..., WHERE] == IN_PYRAMID)[..., None]
    return (one_hot(row * (row + 1) + 2 * cards[..., LEFT], 2 * PYRAMID_SIZE)[..., ::2] & inside).transpose(1, 2)


def card_inputs(cards: Tensor) -> Tensor:
    """bool[n, k, CARD_INPUTS]"""
    where, _, left, right, turn, depth, source, _, must_go = cards.unbind(-1)
    parts = [
        one_hot(where - IN_PYRAMID, inputs.AT_IN_PLAY - inputs.AT_WHERE),
        (source >= 0)[..., None],
        _thermometer(left, inputs.AT_RIGHT - inputs.AT_LEFT),
        _thermometer(right, inputs.AT_ROW - inputs.AT_RIGHT),
        one_hot(left + right, inputs.AT_TURN - inputs.AT_ROW) & (where == IN_PYRAMID)[..., None],
        _thermometer(turn, inputs.AT_MUST_GO - inputs.AT_TURN),
        (must_go > 0)[..., None],
        _thermometer(depth, inputs.CARD_INPUTS - inputs.AT_DEPTH),
    ]
    return torch.cat(parts, -1)


def table_inputs(cards: Tensor, rule: Tensor) -> Tensor:
    """bool[n, TABLE_INPUTS]"""
    where = cards[..., WHERE]
    piles = (where > IN_PYRAMID, (where == IN_STOCK) | (where == UNSEEN), where == UNSEEN)
    counts = (_thermometer(pile.sum(1), TALON_SIZE) for pile in piles)
    return torch.cat([one_hot(rule, inputs.AT_REDEALS), _thermometer(rule % 3, 2), *counts], -1)


def relations(cards: Tensor, dtype: torch.dtype) -> Tensor:
    """[n, listener, RELATIONS, speaker], in the order of `inputs.py`."""

    def both(group: Tensor) -> Tensor:
        return group[:, :, None] * group[:, None, :]

    def less(numbers: Tensor) -> Tensor:
        return numbers[:, :, None] - numbers[:, None, :]

    def positive(numbers: Tensor) -> Tensor:
        return numbers.clamp(0, 1)

    # Sets are ones and zeros in floats here: on a CPU, torch's arithmetic is several times faster than its logic.
    where, rank, left, right, turn = (cards[..., part].to(dtype) for part in (WHERE, RANK, LEFT, RIGHT, TURN))
    present, pyramid = positive(where), (where == IN_PYRAMID).to(dtype)
    known, everyone = present - pyramid - (where == UNSEEN).to(dtype), both(present)
    others = everyone * (1 - torch.eye(cards.shape[1], device=cards.device, dtype=dtype))
    covers = both(pyramid) * others * positive(1 - torch.maximum(less(left), less(right)))
    before = covers + both(known) * positive(less(turn))
    just_before = before * positive(1 - before @ before)
    partners = everyone * positive(1 - (rank[:, :, None] + (rank[:, None, :] - KING)).abs())
    in_pyramid = partners * pyramid[:, None, :]
    apart = covers * (1 - cards[..., OVERLAP, None].to(dtype) * positive(2 + less(left + right)))  # these cannot pair
    parts = [
        in_pyramid * (1 - apart - apart.transpose(1, 2)),
        partners - in_pyramid,
        others * positive(1 - less(rank).abs()),
        just_before,
        just_before.transpose(1, 2),
        before * inputs.RELATION_WEIGHTS[inputs.BEFORE],
        before.transpose(1, 2) * inputs.RELATION_WEIGHTS[inputs.AFTER],
        everyone * inputs.RELATION_WEIGHTS[inputs.EVERYONE],
    ]
    return torch.stack(parts, 2)
