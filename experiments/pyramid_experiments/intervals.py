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


class ScoreEstimate(Estimate):
    """An estimate of a score."""

    def __str__(self) -> str:
        digits = 1 if self.value < 300 else 0  # a standard score is at most 260
        return "{:,.{n}f} ({:,.{n}f} to {:,.{n}f})".format(*self, n=digits)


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


def group_difference(first: np.ndarray, second: np.ndarray) -> Estimate:
    """`paired_difference` for two groups, each bool[runs, deals]. The interval holds the luck of deals and of seeds.

    Their variances are added, which counts a little twice, and Welch's rule gives the degrees of freedom.
    """
    if len(first) == len(second) == 1:
        return paired_difference(first[0], second[0])
    differences = first.mean(axis=0) - second.mean(axis=0)
    samples = [sample for sample in (differences, first.mean(axis=1), second.mean(axis=1)) if len(sample) > 1]
    variances = np.array([sample.var(ddof=1) / len(sample) for sample in samples]) + 1e-18
    degrees = variances.sum() ** 2 / (variances**2 / [len(sample) - 1 for sample in samples]).sum()
    difference, half = float(differences.mean()), _student(degrees) * math.sqrt(variances.sum())
    return Estimate(difference, max(-1.0, difference - half), min(1.0, difference + half))


def mean_over_seeds(rates: Sequence[float]) -> Estimate:
    """For two or more seeds. The deals are held fixed, so the interval shows the luck of training alone."""
    mean, low, high = mean_with_interval(rates)
    return Estimate(mean, low, min(1.0, high))


def mean_with_interval(scores: Sequence[float]) -> ScoreEstimate:
    """Student's interval for the mean of two or more scores, which are never negative."""
    mean, error = float(np.mean(scores)), float(np.std(scores, ddof=1)) / math.sqrt(len(scores))
    half = _student(len(scores) - 1) * error
    return ScoreEstimate(mean, max(0.0, mean - half), mean + half)


def _student(degrees: float) -> float:
    whole = max(1, int(degrees))
    return _T[whole - 1] if whole <= len(_T) else _Z + 2.372 / whole + 3.0 / whole**2
