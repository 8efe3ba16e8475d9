"""The interval, by simulation and at its edges."""

import numpy as np
import pytest

from inspector.backend.analysis.sample.interval import interval
from tests.backend.analysis.sample.made import clustered, coverage, draw, limits_of


@pytest.mark.parametrize(("rate", "ruined"), [(0.05, 0.02), (0.15, 0.03), (0.4, 0.05)])
@pytest.mark.parametrize("size", [30, 100])
def test_it_covers_the_true_rate_about_95_times_in_100(rate, ruined, size):
    random = np.random.default_rng(1)
    population = clustered(random, rate, ruined)
    covered, _ = coverage(population, [limits_of(population, draw(random, population, size)) for _ in range(1000)])
    assert 0.93 <= covered < 1


def test_a_sample_with_no_errors_does_not_claim_that_there_are_none():
    low, high = interval([0] * 20, [25] * 20, 10_000)
    assert low == 0
    assert 0.13 < high < 0.16  # the rule of three gives 3 in 20


def test_errors_in_bursts_give_a_wider_interval_than_as_many_spread_out():
    even = interval([3] * 40, [30] * 40, 10_000)
    bursts = interval([30] * 4 + [0] * 36, [30] * 40, 10_000)
    assert bursts[0] < even[0] <= 0.1 < even[1] < bursts[1]


def test_it_narrows_to_the_rate_as_the_sample_becomes_the_whole():
    errors = [0, 5] * 15
    widths = [np.ptp(interval(errors, [25] * 30, population)) for population in (3000, 60, 31)]
    assert widths == sorted(widths, reverse=True)
    assert interval(errors, [25] * 30, 30) == (0.1, 0.1)


def test_a_rate_over_100_percent_has_an_interval_around_it():
    low, high = interval([20, 60] * 15, [25] * 30, 1000)
    assert 1 < low < 1.6 < high < 2.2
