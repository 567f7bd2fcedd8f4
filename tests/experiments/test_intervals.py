import numpy as np
import pytest

from pyramid_experiments.intervals import group_difference, mean_over_seeds, paired_difference, proportion


def test_wilsons_interval_at_known_values():
    assert proportion(50, 100) == pytest.approx((0.5, 0.4038, 0.5962), abs=1e-4)
    assert proportion(0, 10) == pytest.approx((0, 0, 0.2775), abs=1e-4)
    assert proportion(10, 10).high == 1


def test_the_paired_interval_covers_the_truth_95_times_in_100():
    rng, covered = np.random.default_rng(0), 0
    for _ in range(2000):
        luck = rng.random(400)
        gap = paired_difference(luck < 0.5, (luck > 0.08) & (luck < 0.53))
        covered += gap.low <= 0.05 <= gap.high
    assert 0.935 < covered / 2000 < 0.97


@pytest.mark.parametrize(("seeds", "t"), [(3, 4.303), (12, 2.201), (31, 2.042)])
def test_the_seed_interval_is_students(seeds, t):
    rates = np.linspace(0.4, 0.5, seeds)
    mean = mean_over_seeds(rates)
    assert (mean.high - mean.value) / (rates.std(ddof=1) / seeds**0.5) == pytest.approx(t, abs=2e-3)


def test_the_interval_of_two_groups_covers_the_truth_though_seeds_and_deals_vary():
    rng, covered = np.random.default_rng(0), 0
    for _ in range(400):
        ease = rng.random(200)
        first, second = (ease + rng.normal(0, 0.1, (3, 200)) < rng.normal(mean, 0.05, (3, 1)) for mean in (0.55, 0.45))
        gap = group_difference(first, second)
        covered += gap.low <= 0.1 <= gap.high
    assert 375 <= covered < 400
