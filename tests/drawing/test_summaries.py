import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.cbook import boxplot_stats
from sklearn.metrics import confusion_matrix

from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.data.samples import load_sample
from algorithms.views.histogram import histogram
from algorithms.views.plot import Curve
from tests.tables import random_table
from workbench.drawing.curves import OperatingPoint
from workbench.drawing.summaries import BoxSummary, correlation_plot

seeds = st.integers(0, 1000)


def correlations(data):
    return correlation_plot(data).layers[0].values


def test_the_outlook_histogram_has_the_textbooks_counts():
    plot = histogram(load_sample("weather.nominal"), 0, 4)
    assert plot.x.ticks == ("sunny", "overcast", "rainy")
    assert {bars.name: bars.lengths.tolist() for bars in plot.layers} == {
        "yes": [2, 4, 3],
        "no": [3, 0, 2],
    }


@given(seeds, st.integers(1, 300))
def test_each_bar_weighs_the_rows_that_lie_under_it(seed, rows):
    data = random_table(seed, rows, missing=0.2, weighted=True)
    values = data.columns[0] + 1e-7
    for bars in histogram(data, 0, 4).layers:
        mine = data.target == bars.colour
        under = [mine & (np.abs(values - place) < bars.width / 2) for place in bars.positions]
        assert bars.lengths.tolist() == [data.weights[rows].sum() for rows in under]
        assert bars.lengths.sum() == data.weights[mine & ~np.isnan(values)].sum()


def test_of_very_many_labels_the_commonest_are_shown_and_the_axis_says_so():
    names = Attribute.nominal("name", map(str, range(500)))
    plot = histogram(Dataset((names,), (np.append(np.arange(500.0), [321, 321]),)), 0, None)
    assert (plot.x.ticks[0], plot.layers[0].lengths[0]) == ("321", 3)
    assert "of 500" in str(plot.x.label)


@given(seeds, st.integers(1, 80))
def test_a_box_is_matplotlibs(seed, count):
    values = np.random.default_rng(seed).standard_cauchy(count)
    box, expected = BoxSummary.of(values), boxplot_stats(values)[0]
    names = ("q1", "med", "q3", "whislo", "whishi", "mean")
    assert [*box.quartiles, *box.whiskers, box.mean] == pytest.approx([expected[n] for n in names])
    assert sorted(box.outliers) == sorted(expected["fliers"])


@given(seeds, st.sampled_from([(1, 0), (1e200, 0), (1e-200, 0), (1, 1e8)]))
def test_correlations_are_pandas_at_any_scale_with_missing_values(seed, change):
    data = random_table(seed, numeric=4, missing=0.2)
    expected = pd.DataFrame(data.matrix(range(4))).corr()
    moved = data.with_column(0, data.attributes[0], data.columns[0] * change[0] + change[1])
    np.testing.assert_allclose(correlations(moved.select(range(4))), expected, atol=1e-6)


def test_correlations_heed_weights_and_a_constant_has_none():
    data = random_table(weighted=True).with_column(2, Attribute("same"), np.full(40, 0.1))
    spread = np.cov(data.stacked([0, 1]), aweights=data.weights)
    found = correlations(data.select(range(3)))
    assert found[0, 1] == pytest.approx(spread[0, 1] / np.sqrt(spread[0, 0] * spread[1, 1]))
    assert np.isnan(found[2]).all()


@given(seeds, st.floats(0, 1.1))
def test_the_counts_at_a_threshold_are_scikit_learns(seed, threshold):
    random = np.random.default_rng(seed)
    scores, truth = np.sort(random.random(30))[::-1], random.random(30) < 0.5
    curve = Curve("", scores, np.cumsum(truth) * 1.0, np.cumsum(~truth) * 1.0, 0, 0)
    (tn, fp), (fn, tp) = confusion_matrix(truth, scores >= threshold, labels=[False, True])
    assert OperatingPoint.at(curve, threshold) == OperatingPoint(tp, fp, fn, tn)
