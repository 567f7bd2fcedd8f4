"""From an observation back to a position, so that the policy can read the env's ordinary observations."""

from dataclasses import replace

import numpy as np

from pyramid_env.envs.observation import (
    AT_PYRAMID,
    AT_REDEALS,
    AT_STOCK_SIZE,
    AT_TALON,
    AT_UNSEEN,
    AT_WASTE_SIZE,
    observation_fields,
)
from pyramid_env.game.board import PYRAMID_SIZE, TALON_SIZE
from pyramid_env.game.cards import COPIES, DECK, KING
from pyramid_env.game.rules import MOST_REDEALS, REDEALS, Rules
from pyramid_env.game.soundness import require_sound
from pyramid_env.game.step import STOCK, State, blank_states, settle
from pyramid_env.support.errors import InputError
from pyramid_env.support.jit import inner, kernel

_REDEAL_CHOICES = len(REDEALS)


def decode(observations: np.ndarray, rules: Rules) -> np.ndarray:
    """STATE[n] that play as the observed games do. The suits are made up, and the talon's holes are closed."""
    fields = observation_fields(observations)
    if ((fields["in_play"][:, STOCK].any(axis=1) != rules.face_up) & (fields["stock_size"][:, 0] == 0)).any():
        raise InputError(f'invalid observation for a {rules.stock} stock: set policy_kwargs={{"stock": ...}}')
    states = blank_states(len(observations), replace(rules, redeals=MOST_REDEALS))  # only those left matter
    _decode_all(np.ascontiguousarray(observations, np.int8), states)
    return require_sound(states)


@inner
def _read_one_hot(observation: np.ndarray, at: int, size: int) -> int:
    """Which of `size` values is set, counted from 1; 0 if none is."""
    which = 0
    for index in range(size):
        which += (index + 1) * observation[at + index]
    return min(max(which, 0), size)


@inner
def _put_card(state: State, place: int, rank: int) -> None:
    if rank and place < DECK:
        state.cards[place] = COPIES * (rank - 1)
        state.left |= 1 << place


@kernel
def _decode_all(observations: np.ndarray, states: np.ndarray) -> None:
    for game in range(len(states)):
        observation, state = observations[game], states[game]
        for place in range(PYRAMID_SIZE):
            _put_card(state, place, _read_one_hot(observation, AT_PYRAMID + KING * place, KING))
        stock = max(0, _read_one_hot(observation, AT_STOCK_SIZE, TALON_SIZE + 1) - 1)
        waste = max(0, _read_one_hot(observation, AT_WASTE_SIZE, TALON_SIZE + 1) - 1)
        state.redeals_left = max(0, _read_one_hot(observation, AT_REDEALS, _REDEAL_CHOICES) - 1)
        # The talon is pushed to the last places, so that the unseen cards end at the last one, as in a real game.
        first = DECK - min(stock + waste, TALON_SIZE)
        state.gap = state.seen = first + waste
        for index in range(waste):
            row = TALON_SIZE - waste + index
            _put_card(state, first + index, _read_one_hot(observation, AT_TALON + KING * row, KING))
        for index in range(DECK - state.gap):
            rank = _read_one_hot(observation, AT_TALON + KING * index, KING)
            _put_card(state, state.seen, rank)
            state.seen += rank > 0
        place = state.seen
        for slot in range(KING * COPIES):
            if observation[AT_UNSEEN + slot]:
                _put_card(state, place, slot // COPIES + 1)
                place += 1
        settle(state)
