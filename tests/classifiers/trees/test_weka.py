"""The same models and figures as Weka."""

import pytest

from algorithms.classifiers.evaluate import evaluate
from algorithms.core.messages import PukekoError
from algorithms.schemes.command_line import format_scheme, parse_scheme
from tests.classifiers.trees.making import fit, sample


def test_j48_gets_144_of_the_irises_right():
    assert evaluate(parse_scheme("J48"), sample("iris")).accuracy == 144 / 150


def test_credit_g_has_wekas_140_nodes_after_raising():
    model = fit("J48", "credit-g")
    assert (model.leaf_count, model.size) == (103, 140)


def test_id3_prints_the_weather_tree_and_leaves_an_empty_branch_unclassified():
    assert fit("Id3", "weather.nominal").text().splitlines()[3:] == [
        "outlook = sunny",
        "|  humidity = high: no",
        "|  humidity = normal: yes",
        "outlook = overcast: yes",
        "outlook = rainy",
        "|  windy = TRUE: no",
        "|  windy = FALSE: yes",
    ]
    weather = sample("weather.nominal")
    no_overcast, overcast = weather.take([0, 1, 3, 4, 7]), weather.take([2])
    assert "outlook = overcast: null" in fit("Id3", no_overcast).text()
    assert fit("Id3", no_overcast).predict(overcast).tolist() == [None]
    assert fit("Id3 -fill-empty", no_overcast).predict(overcast).tolist() == ["no"]


def test_simple_cart_finds_wekas_iris_tree():
    text = fit("SimpleCart", "iris").text()
    assert "petallength < 2.45: Iris-setosa(50.0/0.0)" in text
    assert "Iris-versicolor(47.0/1.0)" in text
    assert text.endswith("Number of Leaf Nodes: 5\n\nSize of the Tree: 9")


@pytest.mark.parametrize("options", ["-U -S", "-U -R", "-U -C 0.1", "-R -C 0.1", "-N 4", "-C 1"])
def test_j48_refuses_what_weka_refuses(options):
    with pytest.raises(PukekoError):
        parse_scheme(f"J48 {options}")


def test_the_command_line_is_spelled_as_weka_spells_it():
    assert format_scheme(parse_scheme("J48")) == "weka.classifiers.trees.J48 -C 0.25 -M 2"
