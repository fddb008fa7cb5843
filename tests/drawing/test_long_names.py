"""Pictures of long names, few values, and classes beside clusters."""

import numpy as np
import pytest
from matplotlib.colors import to_hex

from algorithms import HierarchicalClusterer, load, prepare
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.data.samples import load_sample, samples
from algorithms.views.hierarchy import Dendrogram
from algorithms.views.plot import Scatter
from tests.questionnaires import TAKEAWAY, long_questions
from workbench.drawing.chart import Chart, LegendKey
from workbench.drawing.dendrogram import DendrogramLayout, draw_dendrogram
from workbench.drawing.multivariate import draw_plot_matrix
from workbench.drawing.palette import LIGHT, colour
from workbench.drawing.scales import Scale
from workbench.drawing.scatter import ScatterSettings, draw_scatter, positions

PANE = (440, 230)  # a histogram's, at 1366x768
MOST = 12


def written(names, place):
    chart, span = Chart(*PANE, LIGHT), (-0.5, len(names) - 0.5)
    named, hidden = Scale(span, names=names), Scale(span, hidden=True)
    if place == "legend":
        chart.legend([LegendKey(name, colour(0)) for name in names])
    else:
        chart.add_axes(*((named, hidden) if place == "across" else (hidden, named)))
    return [text.get_text() for text in chart.figure.texts]


def test_no_axis_or_legend_shortens_two_labels_to_one_text(tmp_path):
    tables = [load(sample.path) for sample in samples()]
    for path in (TAKEAWAY, long_questions(tmp_path)):
        tables.append(prepare(load(path), ["CleanUp", "SplitAnswers"]).data)
    lists = {
        tuple(names[:MOST])
        for data in tables
        for names in (data.names, *(attribute.labels for attribute in data.attributes))
        if max(map(len, names), default=0) > 11
    }
    shortened = 0
    for names in lists:
        for place in ("across", "down", "legend")[: 3 if max(map(len, names)) > 20 else 1]:
            texts = written(names, place)
            assert len(set(texts)) == len(texts), (place, texts)
            shortened += any("…" in text for text in texts)
    assert shortened > 10


def test_a_scatter_plot_and_a_matrix_say_which_of_the_like_questions_they_show(tmp_path):
    data = load(long_questions(tmp_path))
    view, settings = Scatter("", data, 1, 2), ScatterSettings(1, 2)
    draw_scatter(view, settings, plot := Chart(*PANE, LIGHT))
    draw_plot_matrix(view, settings, [1, 2, 3], matrix := Chart(*PANE, LIGHT))
    for chart in (plot, matrix):
        texts = " ".join(text.get_text() for text in chart.figure.texts)
        assert "座位" in texts and "环境" in texts


@pytest.mark.parametrize(
    ("values", "is_spread"),
    [
        (np.arange(200) % 5, True),
        (np.arange(10) % 5, False),  # an exercise's few points stay where they are
        (np.arange(200) % 50, False),
        (np.arange(200) % 5 / 2, False),
    ],
)
def test_only_a_few_whole_numbers_on_many_rows_are_spread(values, is_spread):
    moved = positions(Dataset((Attribute("mark"),), (values.astype(float),)), 0, 0) - values
    assert moved.any() == is_spread and np.abs(moved).max() < 0.5


def test_a_dendrogram_gives_clusters_other_colours_than_the_classes_beside_them():
    iris = load_sample("iris")
    views = HierarchicalClusterer().fit(iris).views(iris)
    view = next(view for view in views if isinstance(view, Dendrogram))
    draw_dendrogram(DendrogramLayout(view), 3, 4, chart := Chart(600, 400, LIGHT), cut=False)
    pens = {to_hex(line.get_color()) for line in chart.axes.lines} - {LIGHT.pen(None)}
    assert len(pens) == 3 and not pens & {colour(code) for code in range(3)}
