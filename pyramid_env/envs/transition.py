"""One env step, compiled: the move, its reward, the observation and the mask."""

from typing import Any

import numpy as np

from pyramid_env.envs.observation import write_observation
from pyramid_env.envs.options import CARDS, SCORE
from pyramid_env.game.bits import count, lowest
from pyramid_env.game.scoring import score_of
from pyramid_env.game.soundness import require_in_range
from pyramid_env.game.step import ACTIONS, State, cards_to_clear, step
from pyramid_env.support.jit import inner, kernel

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
