"""Back-propagation against numerical gradients, and the network's stopping rules."""

import numpy as np
import pytest

from algorithms import Attribute, Dataset, MultilayerPerceptron, PukekoError, load_sample
from algorithms.classifiers.functions.multilayer_perceptron import forward
from algorithms.schemes.scheme import Focus
from tests.tables import random_table


@pytest.mark.parametrize("classes", [0, 3])
def test_one_step_follows_the_gradient_of_the_squared_error(classes):
    row = random_table(classes=classes).take([0])
    options = {"hidden": "3,2", "epochs": 1, "scale_inputs": False, "scale_class": False}
    before = MultilayerPerceptron(rate=1e-300, **options).fit(row)
    after = MultilayerPerceptron(rate=1, **options).fit(row)

    def loss():
        outputs = forward(before.layers, before.points(row), before.is_linear)[-1][1]
        return np.square(outputs - before.targets(row)).sum() / 2

    for old, new in zip(before.layers, after.layers, strict=True):
        for place in np.ndindex(old.shape):
            weight, here = old[place], loss()
            old[place] += 1e-7
            slope, old[place] = (loss() - here) / 1e-7, weight
            assert new[place] - weight == pytest.approx(-slope, abs=1e-5)


def test_a_hidden_layer_learns_exclusive_or_and_shows_how():
    attributes = (Attribute("a"), Attribute("b"), Attribute.nominal("xor", "01"))
    data = Dataset(attributes, ([0, 0, 1, 1], [0, 1, 0, 1], [0, 1, 1, 0]), class_index=2)
    scheme = MultilayerPerceptron(hidden="4", rate=1, momentum=0.9, epochs=900)
    model = scheme.fit(data)
    assert model.predict(data).tolist() == list("0110")
    network, loss = model.views(data)
    assert len(network.layers[0].strengths) == 2 * 4 + 4 * 2
    assert loss.layers[0].y[-1] < loss.layers[0].y[0] / 10
    assert list(scheme.working(data, model, Focus(row=1)))[-1].figures[0].value == "1"


def test_the_first_weights_are_wekas():
    text = (
        MultilayerPerceptron(hidden="2,2", epochs=1, rate=1e-200).fit(load_sample("iris.2D")).text()
    )
    assert text.startswith("Sigmoid Node 0\n    Inputs    Weights\n    Threshold    -0.04913826738")
    assert "Attrib petalwidth    0.02133110393823469" in text


def test_validation_stops_training_once_its_error_keeps_rising():
    noise = random_table(rows=30).with_column(
        4, Attribute.nominal("class", "ab"), np.arange(30) % 2
    )
    model = MultilayerPerceptron(validation=40, patience=3, hidden="3").fit(noise)
    assert len(model.losses) < 500 and (np.diff(model.validation_losses[-5:]) >= 0).all()


def test_a_diverging_network_starts_again_more_slowly_or_says_so():
    data = random_table(classes=0, numeric=12, nominal=0)
    options = {"hidden": "0", "rate": 1, "epochs": 40, "scale_inputs": False}
    assert np.isfinite(MultilayerPerceptron(**options).fit(data).predict(data)).all()
    with pytest.raises(PukekoError, match="diverged"):
        MultilayerPerceptron(reset=False, **options).fit(data)


@pytest.mark.parametrize("hidden", ["x", "3,0", "-1", "2.5", "90000,90000"])
def test_impossible_layers_are_refused(hidden):
    with pytest.raises(PukekoError, match=r"hiddenLayers|too large"):
        MultilayerPerceptron(hidden=hidden)
