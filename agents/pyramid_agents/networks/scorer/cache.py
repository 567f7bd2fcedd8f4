"""Keeps a rollout's features for the update that follows, which would otherwise deduce them all again."""

import threading
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import torch

from pyramid_agents.networks.scorer.features import FEATURES, MoveFeatures, describe

_CAPACITY = 1 << 17  # rows, 160 MB if all are used
_MIN_GAMES_TO_SPLIT = 256


class FeatureCache:
    """Positions are looked up by their bytes, so a miss costs time and nothing else."""

    def __init__(self, groups: Iterable[str]) -> None:
        self._groups = tuple(groups)
        self._rows = np.empty((_CAPACITY, FEATURES), np.float32)
        self._actions = np.empty(_CAPACITY, np.int64)
        self._spans: dict[bytes, tuple[int, int]] = {}  # each position's first row, and its number of rows
        self._used = 0
        self._recalled = False
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple:
        return FeatureCache, (self._groups,)

    def describe(self, states: np.ndarray) -> MoveFeatures:
        return describe(states, self._groups)

    def remember(self, states: np.ndarray) -> MoveFeatures:
        """`describe`, in a rollout."""
        moves = self._describe_in_threads(states)
        with self._lock:
            if self._recalled:  # a new rollout
                self._spans, self._used, self._recalled = {}, 0, False
            first, end = self._used, self._used + len(moves.games)
            if end <= _CAPACITY:
                self._rows[first:end], self._actions[first:end], self._used = moves.rows, moves.actions, end
                sizes = np.bincount(moves.games, minlength=len(states))
                spans = zip((first + sizes.cumsum() - sizes).tolist(), sizes.tolist(), strict=True)
                self._spans.update(zip(_keys(states), spans, strict=True))
        return moves

    def recall(self, states: np.ndarray) -> MoveFeatures:
        """`describe`, in the update."""
        with self._lock:
            self._recalled = True
            try:
                starts, sizes = np.array([self._spans[key] for key in _keys(states)]).T
            except KeyError:
                return self.describe(states)
            games = np.repeat(np.arange(len(states)), sizes)
            index = np.arange(len(games)) + (starts - sizes.cumsum() + sizes)[games]
            return MoveFeatures(self._rows.take(index, axis=0), games, self._actions[index])

    def _describe_in_threads(self, states: np.ndarray) -> MoveFeatures:
        if len(states) < _MIN_GAMES_TO_SPLIT or torch.get_num_threads() == 1:
            return self.describe(states)
        half = len(states) // 2
        with ThreadPoolExecutor(1) as pool:
            waiting = pool.submit(self.describe, states[half:])
            first, second = self.describe(states[:half]), waiting.result()
        second = second._replace(games=second.games + half)
        return MoveFeatures(*map(np.concatenate, zip(first, second, strict=True)))


def _keys(states: np.ndarray) -> list[bytes]:
    return states.view(f"V{states.itemsize}").tolist()
