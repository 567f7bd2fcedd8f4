"""From a rollout to what the update learns: returns, and a sample of the steps.

The network predicts 29 chances in a position: that of winning, then that of each pyramid place's card being removed.
"""

from typing import NamedTuple

import torch
from torch import Tensor

from pyramid_env.game.board import PYRAMID_SIZE

_CARD_PRIORITY = 0.5  # the weight of the mean error about the cards, beside the error about winning
_LEAST_PRIORITY = 0.15  # in units of the mean. It keeps every importance weight under 8


class Outcome(NamedTuple):
    """What one step did to n games."""

    done: Tensor
    truncated: Tensor  # done, but given up before its end
    won: Tensor
    left: Tensor  # the cards that were left after the move, as bits


def lambda_returns(chances: Tensor, last: Tensor, outcomes: list[Outcome], gamma: float, gae_lambda: float) -> Tensor:
    """[steps, n, 29], from the `chances` before each step and the `last` ones, after the rollout.

    Only the chance of winning is discounted. A truncated game ends as the network expected before its last move.
    """
    returns, next_chances, next_return = torch.empty_like(chances), last, last
    places = torch.arange(PYRAMID_SIZE, device=chances.device)
    for step, outcome in reversed(list(enumerate(outcomes))):
        removed = 1 - (outcome.left[:, None] >> places & 1)
        final = torch.cat([outcome.won[:, None], removed], 1).float()
        final = torch.where(outcome.truncated[:, None], chances[step], final)
        future = next_chances.lerp(next_return, gae_lambda)
        future[:, 0] *= gamma
        returns[step] = next_return = torch.where(outcome.done[:, None], final, future)
        next_chances = chances[step]
    return returns


def sample_by_error(errors: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """`count` of the steps, most often those with large `errors` [steps, 29], and weights that undo that bias.

    This is systematic sampling: evenly spaced marks fall on the priorities laid end to end. A step can be drawn twice.
    """
    priority = errors[:, 0].abs() + _CARD_PRIORITY * errors[:, 1:].abs().mean(1)
    priority = priority / (priority.mean() + 1e-12) + _LEAST_PRIORITY
    ends = priority.cumsum(0)
    marks = (torch.arange(count, device=errors.device) + torch.rand((), device=errors.device)) * (ends[-1] / count)
    steps = torch.searchsorted(ends, marks).clamp(max=len(errors) - 1)
    return steps, priority.mean() / priority[steps]
