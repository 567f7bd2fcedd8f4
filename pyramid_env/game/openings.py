"""From deals to the states that their games start in, and back."""

from collections.abc import Sequence

import numpy as np

from pyramid_env.errors import InputError
from pyramid_env.game.board import FULL, PYRAMID_SIZE
from pyramid_env.game.cards import DECK
from pyramid_env.game.deals import Deal
from pyramid_env.game.position import Position
from pyramid_env.game.progress import Progress, laid_out
from pyramid_env.game.rules import Rules
from pyramid_env.game.soundness import require_one, require_sound
from pyramid_env.game.step import blank_states, settle, start_all


def opening_states(deals: Sequence[Deal], rules: Rules, stand_ins: bool = False) -> np.ndarray:
    """STATE[n]: each deal before its first move, or a game in progress as it stands.

    Unknown cards are refused, unless the caller can deal with their `stand_ins`.
    """
    states = blank_states(len(deals), rules)
    if deals:
        states["cards"] = [deal.cards for deal in deals]
    start_all(states)
    for index, deal in enumerate(deals):
        if deal.progress:
            if deal.progress.unknown and not stand_ins:
                raise InputError("a game cannot be played or solved with unknown cards")
            _resume(states[index], deal.progress, rules)
    return require_sound(states)


def _resume(state: np.void, progress: Progress, rules: Rules) -> None:
    redeals_left = progress.redeals_under(rules)
    seen = PYRAMID_SIZE if redeals_left == rules.redeals else DECK  # `settle` adds what the first pass has turned
    if progress.unseen is not None:
        seen = DECK - progress.unseen  # `settle` shows again what is in play
    state["left"], state["gap"], state["redeals_left"] = progress.left, progress.gap, redeals_left
    state["seen"] = min(seen, (FULL & ~progress.unknown).bit_length())
    settle(state)


def deal_at(state: np.ndarray, hide_unseen: bool = False) -> Deal:
    """The deal that starts at this STATE[1], under its rules."""
    position = Position(require_one(state))
    unseen = state["cards"][0, state["seen"].item() :].tolist()
    stock = [card for card in position.stock if card is not None] + unseen
    cards, progress = laid_out(position.pyramid, position.waste, stock)
    unknown = FULL ^ FULL >> len(unseen) if hide_unseen else 0
    progress = progress._replace(redeals_left=position.redeals_left, unknown=unknown)
    for deal in (
        Deal(cards, None, progress if unknown else None),
        Deal(cards, None, progress),
    ):  # the plainest that fits
        if Position(opening_states([deal], position.rules, stand_ins=True)).key == position.key:
            return deal
    return Deal(cards, None, progress._replace(unseen=len(unseen)))
