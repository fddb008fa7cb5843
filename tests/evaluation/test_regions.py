"""Decision regions show what the model predicts in each cell."""

from dataclasses import replace

import numpy as np
import pytest

from algorithms import PukekoError, load_sample, parse_scheme
from algorithms.classifiers import regions
from algorithms.classifiers.regions import decision_regions, faithful_axes


@pytest.fixture(autouse=True)
def no_hurry(monkeypatch):
    monkeypatch.setattr(regions, "_SECONDS", 1e9)


def test_every_cell_has_the_models_answer_with_the_others_at_their_means():
    iris = load_sample("iris").with_default_class()
    model = parse_scheme("Logistic -R 1").fit(iris)
    cells, points = decision_regions(model, iris, 2, 1).layers
    left, right, bottom, top = cells.extent
    rows, columns = np.indices(cells.codes.shape).reshape(2, -1)
    values = [np.full(len(rows), column.mean()) for column in iris.columns]
    values[2] = left + (columns + 0.5) / cells.codes.shape[1] * (right - left)
    values[1] = bottom + (rows + 0.5) / cells.codes.shape[0] * (top - bottom)
    grid = replace(iris, columns=tuple(values), weights=np.empty(0))
    assert (model.distributions(grid).argmax(axis=1) == cells.codes.ravel()).all()
    assert set(cells.codes.ravel()) == {0, 1, 2} and points.x.tolist() == iris.columns[2].tolist()


def test_a_cell_is_shaded_by_the_probability_of_its_class():
    weather = load_sample("weather.nominal").with_default_class()
    stump = parse_scheme("UserClassifier -split outlook").fit(weather)
    strengths = decision_regions(stump, weather, 0, 3).layers[0].strengths
    assert (strengths[0] + 1) / 2 == pytest.approx([3 / 5, 4 / 4, 3 / 5])


def test_a_nominal_axis_has_a_cell_for_each_label():
    weather = load_sample("weather.nominal").with_default_class()
    plot = decision_regions(parse_scheme("OneR").fit(weather), weather, 0, 3)
    assert plot.x.ticks == ("sunny", "overcast", "rainy")
    assert plot.layers[0].codes.tolist() == [[1, 0, 0]] * 2


@pytest.mark.parametrize(("name", "x", "y"), [("iris", 0, 0), ("iris", 0, 4), ("cpu", 0, 1)])
def test_axes_that_cannot_be_drawn_are_refused(name, x, y):
    data = load_sample(name).with_default_class()
    with pytest.raises(PukekoError):
        decision_regions(parse_scheme("ZeroR").fit(data), data, x, y)


def test_the_picture_opens_on_the_attributes_that_the_model_uses():
    iris = load_sample("iris").with_default_class()
    axes = faithful_axes(parse_scheme("J48").fit(iris), iris)
    assert {iris.names[column] for column in axes} == {"petallength", "petalwidth"}  # Weka's tree
