"""Keeps a rollout's features for the update that follows, which would otherwise deduce them all again."""

import threading
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import torch

from pyramid_agents.networks.scorer.features import FEATURES, MoveFeatures, describe

_CAPACITY = 1 << 17  # rows, 160 MB if all are used
_MIN_GAMES_TO_SPLIT = 256  # games


class FeatureCache:
    """Three ways to the same `MoveFeatures`. Positions are looked up by their bytes, so a miss costs time and nothing else."""

    def __init__(self, groups: Iterable[str]) -> None:
        self._groups = tuple(groups)
        self._rows = np.empty((_CAPACITY, FEATURES), np.float32)
        self._actions = np.empty(_CAPACITY, np.int64)
        self._spans: dict[bytes, tuple[int, int]] = {}
        self._used = 0
        self._recalled = False
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple:
        return FeatureCache, (self._groups,)

    def describe(self, states: np.ndarray) -> MoveFeatures:
        return describe(states, self._groups)

    def remember(self, states: np.ndarray) -> MoveFeatures:
        with self._lock:
            return self._remember(states)

    def recall(self, states: np.ndarray) -> MoveFeatures:
        with self._lock:
            return self._recall(states)

    def _remember(self, states: np.ndarray) -> MoveFeatures:
        if self._recalled:  # a new rollout
            self._spans, self._used, self._recalled = {}, 0, False
        moves = self._describe_in_halves(states) if _worth_two_threads(states) else self.describe(states)
        first, end = self._used, self._used + len(moves.games)
        if end <= _CAPACITY:
            self._rows[first:end], self._actions[first:end], self._used = moves.rows, moves.actions, end
            sizes = np.bincount(moves.games, minlength=len(states))
            spans = zip((first + sizes.cumsum() - sizes).tolist(), sizes.tolist(), strict=True)
            self._spans.update(zip(_keys(states), spans, strict=True))
        return moves

    def _recall(self, states: np.ndarray) -> MoveFeatures:
        self._recalled = True
        try:
            starts, sizes = np.array([self._spans[key] for key in _keys(states)]).T
        except KeyError:
            return self.describe(states)
        games = np.repeat(np.arange(len(states)), sizes)
        index = np.arange(len(games)) + (starts - sizes.cumsum() + sizes)[games]
        return MoveFeatures(self._rows.take(index, axis=0), games, self._actions[index])

    def _describe_in_halves(self, states: np.ndarray) -> MoveFeatures:
        half = len(states) // 2
        with ThreadPoolExecutor(1) as helper:
            waiting = helper.submit(self.describe, states[half:])
            first, second = self.describe(states[:half]), waiting.result()
        return MoveFeatures(*map(np.concatenate, zip(first, second._replace(games=second.games + half), strict=True)))


def _worth_two_threads(states: np.ndarray) -> bool:
    return len(states) >= _MIN_GAMES_TO_SPLIT and torch.get_num_threads() > 1


def _keys(states: np.ndarray) -> list[bytes]:
    return states.view(f"V{states.itemsize}").tolist()
