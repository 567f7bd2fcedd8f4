import numpy as np
import pytest

from pyramid_env.game.scoring import SCORINGS
from pyramid_experiments.intervals import TOP_SCORES, group_difference, mean_over_seeds, proportion, score_over_seeds

TRIALS = 400


def test_wilsons_interval_at_known_values():
    assert proportion(50, 100) == pytest.approx((0.5, 0.4038, 0.5962), abs=1e-4)
    assert proportion(0, 10) == pytest.approx((0, 0, 0.2775), abs=1e-4)
    assert proportion(10, 10).high == 1


def test_the_paired_interval_covers_the_truth_95_times_in_100():
    rng, covered = np.random.default_rng(0), 0
    for _ in range(2000):
        luck = rng.random(400)
        gap = group_difference(luck[None] < 0.5, ((luck > 0.08) & (luck < 0.53))[None])
        covered += gap.low <= 0.05 <= gap.high
    assert 0.935 < covered / 2000 < 0.97


@pytest.mark.parametrize(("seeds", "t"), [(3, 4.303), (12, 2.201), (31, 2.042)])
def test_on_endless_deals_the_seed_interval_is_students(seeds, t):
    rates = np.linspace(0.4, 0.5, seeds)
    mean = mean_over_seeds(rates, 10**12)
    assert (mean.high - mean.value) / (rates.std(ddof=1) / seeds**0.5) == pytest.approx(t, abs=2e-3)


def test_the_interval_of_two_groups_covers_the_truth_though_seeds_and_deals_vary():
    rng, covered = np.random.default_rng(0), 0
    for _ in range(400):
        ease = rng.random(200)
        first, second = (ease + rng.normal(0, 0.1, (3, 200)) < rng.normal(mean, 0.05, (3, 1)) for mean in (0.55, 0.45))
        gap = group_difference(first, second)
        covered += gap.low <= 0.1 <= gap.high
    assert 375 <= covered < 400


def test_tied_seeds_keep_the_interval_of_their_deals():
    for wins in (0, 405, 1000):
        assert mean_over_seeds([wins / 1000] * 3, 1000) == pytest.approx(proportion(wins, 1000))
    for deals in (1, 50):
        lost = np.zeros((3, deals))
        for estimate in (group_difference(lost, lost), score_over_seeds(lost + 20, 260)):
            assert estimate.low < estimate.value < estimate.high


def test_every_scoring_has_a_top_score():
    assert TOP_SCORES.keys() >= set(SCORINGS)


def wins_of(rng, ease, seeds, rate, spread):
    """bool[seeds, deals]. Seeds mostly win the same deals, and with no `spread` they tie."""
    own = np.where(rng.random((seeds, len(ease))) < 0.2 * bool(spread), rng.random((seeds, len(ease))), ease)
    size = 1 / (spread or 1e-6) ** 2
    return own < rng.beta(rate * size, (1 - rate) * size, (seeds, 1))


@pytest.mark.parametrize("deals", [20, 2000])
@pytest.mark.parametrize("rate", [0.01, 0.4, 0.98])
@pytest.mark.parametrize(("seeds", "spread"), [(2, 0), (2, 0.06), (3, 0.03), (10, 0.06)])
def test_a_groups_intervals_cover_the_truth(seeds, spread, rate, deals):
    rng, covered, other = np.random.default_rng(0), np.zeros(4), 0.9 * rate
    for _ in range(TRIALS):
        ease = rng.random(deals)
        first, second = wins_of(rng, ease, seeds, rate, spread), wins_of(rng, ease, seeds, other, spread)
        found = [
            (mean_over_seeds(first.mean(axis=1), deals), rate),
            (score_over_seeds(100 * (1 - ease) + 150 * first, 260), 50 + 150 * rate),
            (group_difference(first, second), rate - other),
            (group_difference(first, ease[None] < other), rate - other),
        ]
        covered += [estimate.low <= truth <= estimate.high for estimate, truth in found]
    assert min(covered) / TRIALS >= 0.92  # 95%, less the error of 400 trials
