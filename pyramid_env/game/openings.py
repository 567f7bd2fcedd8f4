"""From deals to the states that their games start in, and back."""

from collections.abc import Collection, Sequence

import numpy as np

from pyramid_env.game.board import FULL, PYRAMID_SIZE, ROWS
from pyramid_env.game.cards import DECK
from pyramid_env.game.deals import Deal
from pyramid_env.game.position import Position, as_seen
from pyramid_env.game.progress import Progress, laid_out, position_lines, rules_line
from pyramid_env.game.rules import Rules
from pyramid_env.game.soundness import require_one, require_sound
from pyramid_env.game.step import blank_states, settle, start_all
from pyramid_env.support.errors import InputError


def opening_states(deals: Sequence[Deal], rules: Rules, allow_unknown: bool = False) -> np.ndarray:
    """STATE[n]: each deal before its first move, or a game in progress as it stands.

    Unknown cards are refused, unless `allow_unknown` is set. Other cards then stand in for them.
    """
    states = blank_states(len(deals), rules)
    if deals:
        states["cards"] = [deal.cards for deal in deals]
    start_all(states, ROWS)
    for index, deal in enumerate(deals):
        if deal.progress:
            if deal.progress.unknown and not allow_unknown:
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


def deal_at(state: np.ndarray, unknown: Collection[int] = ()) -> Deal:
    """The deal that starts at this STATE[1] under its rules, with these cards as stand-ins."""
    position = Position(require_one(state))
    cards, progress = laid_out(position.pyramid, position.waste, Position(as_seen(state, fair=False)).stock)
    stand_ins = sum(1 << cards.index(card) for card in unknown)
    progress = progress._replace(redeals_left=position.redeals_left, unknown=stand_ins)
    for simpler in (progress,) if unknown else (None, progress):
        deal = Deal(cards, None, simpler, position.rules)
        if Position(opening_states([deal], position.rules, allow_unknown=True)).key == position.key:
            return deal
    return Deal(cards, None, progress._replace(unseen=len(position.unseen)), position.rules)


def position_text(state: np.ndarray, unknown: Collection[int] = ()) -> str:
    """STATE[1] as people type it, under its rules, with ?? for these cards."""
    deal = deal_at(state, unknown)
    return "\n".join([rules_line(Position(state).rules), *position_lines(deal.cards, deal.progress)])
