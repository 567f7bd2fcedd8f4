"""One env step, compiled: the move, its reward, the observation and the mask."""

from typing import Any

import numpy as np

from pyramid_env.envs.observation import write_observation
from pyramid_env.envs.options import CARDS, SCORE
from pyramid_env.game.bits import count, lowest
from pyramid_env.game.scoring import score_of
from pyramid_env.game.soundness import require_in_range
from pyramid_env.game.step import State, cards_to_clear, step
from pyramid_env.support.jit import inner, kernel


@inner
def _score(state: State, settings: Any) -> int:
    return score_of(state, settings.timed != 0, state.moves * settings.seconds_per_move)


@inner
def _total_reward(state: State, settings: Any) -> float:
    """The sum of the game's rewards so far."""
    if settings.reward == SCORE:
        return float(_score(state, settings))
    to_clear = cards_to_clear(state)
    progress = 1 - count(state.left & to_clear) / count(to_clear) if settings.reward == CARDS else 0.0
    return progress + state.won


@inner
def _observe(state: State, settings: Any, observation: np.ndarray, mask: np.ndarray) -> int:
    write_observation(state, settings.observe, observation)
    legal = state.legal
    while legal:
        mask[np.uint64(lowest(legal))] = 1
        legal &= legal - 1
    return _score(state, settings)


@kernel
def step_one(
    states: np.ndarray, settings: np.ndarray, action: int, observation: np.ndarray, mask: np.ndarray
) -> tuple[bool, float, int, bool, bool]:
    """Step `states[0]` and fill the observation and the zeroed mask. Returns (legal, reward, score, over, won)."""
    state = states[0]
    before = _total_reward(state, settings[0])
    legal = step(state, action)
    score = _observe(state, settings[0], observation, mask)
    return legal, _total_reward(state, settings[0]) - before, score, state.legal == 0, state.won


@kernel
def step_many(states: np.ndarray, settings: np.ndarray, actions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Step every game, which is safe in any state. Returns float64[n] rewards and bool[n] illegal."""
    rewards, illegal = np.empty(len(states)), np.empty(len(states), np.bool_)
    for game in range(len(states)):
        before = _total_reward(states[game], settings[0])
        illegal[game] = not step(states[game], actions[game])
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
def step_flags(
    states: np.ndarray, restarted: np.ndarray, rewards: np.ndarray, illegal: np.ndarray, finished: np.ndarray
) -> np.ndarray:
    """bool[4, n]: whether each game made a move, and whether that was illegal, was its last, and won it.

    A game that was restarted has made none, and its reward becomes 0.
    """
    flags = np.empty((4, len(states)), np.bool_)
    for game in range(len(states)):
        moved = not restarted[game]
        flags[0, game], flags[1, game], flags[2, game] = moved, illegal[game] & moved, finished[game] & moved
        flags[3, game] = states[game].won
        rewards[game] = rewards[game] if moved else 0
    return flags
