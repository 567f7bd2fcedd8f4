"""One env step, compiled: the move, its reward, the observation and the mask."""

from typing import Any

import numpy as np

from pyramid_env.envs.illegal import MOST_IN_A_ROW
from pyramid_env.envs.observation import write_observation
from pyramid_env.envs.options import CARDS, SCORE
from pyramid_env.game.bits import count, lowest
from pyramid_env.game.scoring import score_of
from pyramid_env.game.soundness import require_in_range
from pyramid_env.game.step import ACTIONS, State, cards_to_clear, step
from pyramid_env.support.jit import inner, kernel

STEPS, IN_A_ROW, COUNTS = range(3)  # of each game in a batch: its steps, and its illegal actions in a row
_ALL_ACTIONS = (1 << ACTIONS) - 1


@inner
def _score(state: State, settings: Any) -> int:
    return score_of(state, settings.scoring, state.moves * settings.seconds_per_move)


@inner
def _total_reward(state: State, settings: Any) -> float:
    """The sum of the game's rewards so far."""
    if settings.reward == SCORE:
        return float(_score(state, settings))
    to_clear = cards_to_clear(state)
    progress = 1 - count(state.left & to_clear) / count(to_clear) if settings.reward == CARDS else 0.0
    return progress + state.won


@inner
def _play(state: State, settings: Any, action: int) -> bool:
    """`step`, in which an illegal action may end the game."""
    legal = step(state, action)
    if settings.terminate and not legal:
        state.legal = 0
    return legal


@inner
def _write_mask(state: State, mask: np.ndarray) -> None:
    """A finished game ignores every action, so it allows them all. A softmax over none would be NaN."""
    allowed = state.legal & _ALL_ACTIONS if state.legal else _ALL_ACTIONS
    while allowed:
        mask[np.uint64(lowest(allowed))] = 1
        allowed &= allowed - 1


@inner
def _observe(state: State, settings: Any, observation: np.ndarray, mask: np.ndarray) -> int:
    write_observation(state, settings.observe, observation)
    _write_mask(state, mask)
    return _score(state, settings)


@kernel
def step_one(
    states: np.ndarray, settings: np.ndarray, action: int, observation: np.ndarray, mask: np.ndarray
) -> tuple[bool, float, int, bool, bool]:
    """Step `states[0]` and fill the observation and the zeroed mask. Returns (legal, reward, score, over, won)."""
    state = states[0]
    before = _total_reward(state, settings[0])
    legal = _play(state, settings[0], action)
    score = _observe(state, settings[0], observation, mask)
    return legal, _total_reward(state, settings[0]) - before, score, state.legal == 0, state.won


@kernel
def step_many(states: np.ndarray, settings: np.ndarray, actions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Step every game, which is safe in any state. Returns float64[n] rewards and bool[n] illegal."""
    rewards, illegal = np.empty(len(states)), np.empty(len(states), np.bool_)
    for game in range(len(states)):
        before = _total_reward(states[game], settings[0])
        illegal[game] = not _play(states[game], settings[0], actions[game])
        rewards[game] = _total_reward(states[game], settings[0]) - before
    return rewards, illegal


@kernel
def observe_many(states: np.ndarray, settings: np.ndarray, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
    """Fill the observations and the zeroed masks. Returns int64[n] scores."""
    scores = np.empty(len(states), np.int64)
    for game in range(len(states)):
        require_in_range(states[game])
        scores[game] = _observe(states[game], settings[0], observations[game], masks[game])
    return scores


@kernel
def masks_many(states: np.ndarray) -> np.ndarray:
    """bool[n, 46]"""
    masks = np.zeros((len(states), ACTIONS), np.bool_)
    for game in range(len(states)):
        _write_mask(states[game], masks[game])
    return masks


@kernel
def step_flags(
    states: np.ndarray,
    counts: np.ndarray,
    restarted: np.ndarray,
    rewards: np.ndarray,
    illegal: np.ndarray,
    finished: np.ndarray,
) -> np.ndarray:
    """bool[5, n]: whether each game made a move, and whether that was illegal, was its last, won it, and truncates it.

    It keeps int64[n, COUNTS] up to date. A game that was restarted has made no move, and its reward becomes 0.
    """
    flags = np.empty((5, len(states)), np.bool_)
    for game in range(len(states)):
        moved = not restarted[game]
        flags[0, game], flags[1, game], flags[2, game] = moved, illegal[game] & moved, finished[game] & moved
        counts[game, STEPS] = (counts[game, STEPS] + 1) * moved
        counts[game, IN_A_ROW] = (counts[game, IN_A_ROW] + 1) * (illegal[game] & moved & (not finished[game]))
        flags[3, game], flags[4, game] = states[game].won, counts[game, IN_A_ROW] >= MOST_IN_A_ROW
        rewards[game] = rewards[game] if moved else 0
    return flags
