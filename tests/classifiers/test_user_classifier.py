from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import entropy

from algorithms import Attribute, PukekoError, UserClassifier, load_sample
from algorithms.classifiers.trees.engine.tree_arrays import AT_MOST
from algorithms.classifiers.trees.split_choices import SplitChoices
from algorithms.classifiers.trees.user_classifier import Split, parse_split
from algorithms.data.attribute import Kind
from algorithms.schemes.command_line import format_scheme, parse_scheme
from tests.tables import random_table

WEATHER = load_sample("weather.nominal").with_default_class()


def choices(data, *splits, node=None):
    return SplitChoices.at(UserClassifier(splits=splits).fit(data), data, node)


def test_the_gains_are_the_textbooks():
    for found, expected in (
        (choices(WEATHER), [0.247, 0.152, 0.048, 0.029]),
        (choices(WEATHER, "outlook", node=1), [0.971, 0.571, 0.02, 0]),
    ):
        assert [round(gain, 3) for _split, gain in found.ranked] == expected


@pytest.mark.parametrize("seed", range(4))
def test_the_splits_of_j48_give_its_probabilities_with_missing_values_and_weights(seed):
    data = random_table(seed, rows=80, missing=0.15, weighted=seed > 1)
    j48 = parse_scheme("J48 -U -O").fit(data)
    arrays, paths, splits = j48.arrays, {0: ()}, []
    for node in np.flatnonzero(~arrays.leaves):
        paths |= {child: (*paths[node], n) for n, child in enumerate(arrays.children(node), 1)}
        split = Split(arrays.attributes[node], arrays.tests[node], arrays.cuts[node])
        splits.append(split.text(data, paths[node]))
    scheme = parse_scheme(format_scheme(UserClassifier(splits=splits)))
    assert len(splits) > 3
    assert scheme.fit(data).probabilities(data) == pytest.approx(j48.probabilities(data))


@pytest.mark.parametrize("seed", range(4))
def test_the_best_threshold_is_the_best_of_all(seed):
    data = random_table(seed, numeric=1, nominal=0, weighted=seed > 1)
    values, classes = data.columns[0], data.codes(1)

    def information(rows):
        counts = np.bincount(classes[rows], data.weights[rows])
        return counts.sum() * entropy(counts, base=2) / data.weights.sum()

    least = min(information(values <= x) + information(values > x) for x in np.unique(values)[:-1])
    assert choices(data).ranked[0][1] == pytest.approx(information(values == values) - least)


def test_a_name_that_looks_like_a_test_is_still_a_name():
    odd = Attribute.nominal("1: a <= b = c", ("x = y", "z", "w"))
    data = WEATHER.with_column(0, odd, WEATHER.columns[0])
    scheme = UserClassifier().grown(data, [((), Split(0, 4, 0))])
    assert scheme.fit(data).weights.tolist() == [14, 5, 9]


def test_splitting_a_node_again_replaces_what_was_under_it():
    scheme = UserClassifier(splits=("outlook", "1: humidity", "1.1: windy", "3: windy"))
    again = scheme.grown(WEATHER, [((1,), Split(1))])
    assert again == replace(scheme, splits=("outlook", "3: windy", "1: temperature"))


@pytest.mark.parametrize(
    ("splits", "cause"),
    [
        (["sun"], "no input"),
        (["play"], "no input"),
        (["humidity > 70"], "sign"),
        (["humidity"], "a number"),
        (["humidity <= nan"], "a number"),
        (["outlook = foggy"], "one of its labels"),
        (["outlook", "windy"], "no leaf"),
        (["outlook", "4: windy"], "no leaf"),
    ],
)
def test_a_split_that_cannot_be_made_is_named(splits, cause):
    with pytest.raises(PukekoError, match=cause):
        UserClassifier(splits=splits).fit(load_sample("weather.numeric"))


@pytest.mark.parametrize(
    ("cut", "text"), [(86_400_000.0, "1970-01-02"), (1_719_230_400_000.0, "2024-06-24 12:00:00")]
)
def test_the_threshold_of_a_date_is_written_and_read_as_a_date(cut, text):
    data = random_table()
    data = data.with_column(0, Attribute("day", Kind.DATE), data.columns[0])
    assert Split(0, AT_MOST, cut).text(data) == f"day <= {text}"
    assert parse_split(f"day <= {text}", data)[1].cut == cut
