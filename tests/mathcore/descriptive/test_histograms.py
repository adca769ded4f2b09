"""Summaries and histograms of a sample."""

import statistics

import numpy as np
import pytest

from mathcore.descriptive.frequencies import Frequencies
from mathcore.descriptive.histograms import Histogram, bin_edges, histogram, sample_range
from mathcore.descriptive.moments import sample_statistics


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


@pytest.mark.parametrize("log", [False, True])
@pytest.mark.parametrize("seed", range(20))
def test_bins_of_data_count_as_numpy_does_and_lose_nothing(seed, log):
    rng = np.random.default_rng(seed)
    values = (rng.pareto(1, [1, 2, 30, 5000][seed % 4]) + 1).round(seed % 3) * 10.0 ** (seed - 9)
    sample = Frequencies.of(values)
    bins = Histogram.of(sample, bin_edges(sample, log=log), log)
    assert bins.below + bins.counts.sum() + bins.above == len(values)
    assert bins.counts.tolist() == np.histogram(values, [*bins.edges, np.inf])[0][:-1].tolist()
    if len(values) == 5000:
        assert np.count_nonzero(bins.counts) >= 5


def test_a_value_on_an_edge_goes_above_it():
    sample = Frequencies.of([0.1, 0.2, 0.3, 0.3, 0.6])
    assert Histogram.of(sample, bin_edges(sample, 0.1)).counts.tolist() == [1, 1, 2, 0, 0, 1]
