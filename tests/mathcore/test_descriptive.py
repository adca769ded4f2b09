"""Summaries and histograms of a sample."""

import statistics

import numpy as np
import pytest

from mathcore.descriptive import histogram, sample_range, sample_statistics


@pytest.mark.parametrize("unit", [1e-200, 1, 1e200])
def test_statistics_agree_with_the_standard_library_at_any_scale(unit):
    values = (np.random.default_rng(1).normal(3, 1, 25) * unit).tolist()
    expected = statistics.mean(values), statistics.stdev(values), statistics.median(values)
    assert sample_statistics(np.array(values)) == pytest.approx(expected, rel=1e-13, abs=0)


@pytest.mark.parametrize("lattice", [0, 1])
@pytest.mark.parametrize("values", [range(200), [0, 0], [-7, -7], [1e20, 1e20]])
def test_the_bars_hold_every_value_and_have_area_one(values, lattice):
    sample = np.array(values, float)
    edges, counts, heights = histogram(sample, sample_range(sample), lattice)
    assert counts.sum() == len(sample)
    assert heights @ np.diff(edges) == pytest.approx(1)


def test_a_straggler_is_left_out_of_the_range():
    low, high = sample_range(np.array([*range(100), 1e9]))
    assert low == 0
    assert 99 < high < 1000
