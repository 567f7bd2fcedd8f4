"""95% intervals."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pyramid_env.game.scoring import BONUS, BONUS_MIN_SECONDS

TOP_SCORES = {"standard": 260, "timed": 260 + BONUS // BONUS_MIN_SECONDS, "microsoft": 1290}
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


def proportion(hits: float, count: int) -> Estimate:
    """Wilson's interval."""
    centre = (hits + _Z**2 / 2) / (count + _Z**2)
    half = _Z * math.sqrt(hits * (count - hits) / count + _Z**2 / 4) / (count + _Z**2)
    return Estimate(hits / count, centre - half if hits else 0.0, centre + half if hits < count else 1.0)


def mean_over_seeds(rates: Sequence[float], deals: int) -> Estimate:
    """The mean of rates on the same deals. Averaged over seeds, a deal's outcome varies no more than a win or loss."""
    return _with_seeds(proportion(round(float(np.mean(rates)) * deals, 6), deals), rates)


def score_over_seeds(scores: np.ndarray, top: int) -> ScoreEstimate:
    """From [runs, deals]. A score of 0 and one of `top` stand in for the rare deals that a sample may lack."""
    shares, deals = scores / top, scores.shape[1]
    mean, half = float(shares.mean()), _student(deals + 1) * np.std([0, *shares.mean(axis=0), 1], ddof=1) / deals**0.5
    found = _with_seeds(Estimate(mean, mean - half, mean + half), shares.mean(axis=1))
    return ScoreEstimate(*(top * share for share in found))


def group_difference(first: np.ndarray, second: np.ndarray) -> Estimate:
    """The first win rate less the second, each from bool[runs, deals]. Over deals: Bonett and Price's interval."""
    gains, count = first.mean(axis=0) - second.mean(axis=0), first.shape[1] + 2
    centre = float(gains.sum()) / count
    half = _Z * math.sqrt(gains @ gains + 2 - count * centre**2) / count
    over_deals = Estimate(float(gains.mean()), centre - half, centre + half)
    return _with_seeds(over_deals, first.mean(axis=1), second.mean(axis=1), least=-1.0)


def _with_seeds(over_deals: Estimate, *groups: Sequence[float] | np.ndarray, least: float = 0.0) -> Estimate:
    """Add Welch's interval over the seeds of these groups. Each arm is the root of the sum of the two arms' squares."""
    value, low, high = map(float, over_deals)
    varying = [(np.var(rates, ddof=1) / len(rates), len(rates) - 1) for rates in groups if np.ptp(rates)]
    if variance := sum(part for part, _ in varying):
        half = _student(1e-9 + 1 / sum((part / variance) ** 2 / degrees for part, degrees in varying)) * variance**0.5
        low, high = value - math.hypot(value - low, half), value + math.hypot(high - value, half)
    return Estimate(value, max(least, low), min(1.0, high))


def mean_with_interval(scores: Sequence[float]) -> ScoreEstimate:
    """Student's interval for the mean of two or more scores, which are never negative."""
    mean, error = float(np.mean(scores)), float(np.std(scores, ddof=1)) / math.sqrt(len(scores))
    half = _student(len(scores) - 1) * error
    return ScoreEstimate(mean, max(0.0, mean - half), mean + half)


def _student(degrees: float) -> float:
    whole = max(1, int(degrees))
    return _T[whole - 1] if whole <= len(_T) else _Z + 2.372 / whole + 3.0 / whole**2
