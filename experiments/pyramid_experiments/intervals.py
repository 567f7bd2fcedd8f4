"""95% intervals."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

_Z = 1.959964
_T = (12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228)  # Student's t for 1, 2, ... degrees


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @property
    def interval(self) -> list[float]:
        return [self.low, self.high]

    def __str__(self) -> str:
        return f"{self.value:.1%} ({100 * self.low:.1f} to {100 * self.high:.1f})"


def proportion(hits: int, count: int) -> Estimate:
    """Wilson's interval."""
    centre = (hits + _Z**2 / 2) / (count + _Z**2)
    half = _Z * math.sqrt(hits * (count - hits) / count + _Z**2 / 4) / (count + _Z**2)
    return Estimate(hits / count, centre - half if hits else 0.0, centre + half if hits < count else 1.0)


def paired_difference(first: np.ndarray, second: np.ndarray) -> Estimate:
    """The first win rate less the second, on the same deals, with Agresti and Min's interval."""
    gained, lost, count = int((first & ~second).sum()), int((second & ~first).sum()), len(first) + 2
    centre = (gained - lost) / count
    half = _Z * math.sqrt(gained + lost + 1 - count * centre**2) / count
    return Estimate((gained - lost) / len(first), max(-1.0, centre - half), min(1.0, centre + half))


def mean_over_seeds(rates: Sequence[float]) -> Estimate:
    """Student's interval for two or more seeds. The deals are held fixed, so it shows the luck of training alone."""
    degrees, mean = len(rates) - 1, float(np.mean(rates))
    t = _T[degrees - 1] if degrees <= len(_T) else _Z + 2.372 / degrees + 3.0 / degrees**2
    half = t * float(np.std(rates, ddof=1)) / math.sqrt(len(rates))
    return Estimate(mean, max(0.0, mean - half), min(1.0, mean + half))
