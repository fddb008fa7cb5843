import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from algorithms import PukekoError, load_sample, parse_scheme
from algorithms.core.kernels import forced
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.distances import pairwise
from algorithms.runs.distances import MAX_ROWS, DistanceRequest
from algorithms.schemes.accepts import Refusal
from algorithms.schemes.scheme import Focus
from algorithms.views.printing import working_text
from tests.distances.slow import figures, numbers, slow_compared
from tests.tables import random_table
from workbench.cli.run import main

ORDERS = {"EuclideanDistance": 2, "ManhattanDistance": 1, "ChebyshevDistance": math.inf}


def matrix(line, data):
    return parse_scheme(line).fit(data).between(data)


def labelled(**columns):
    """Each column is its declared labels and its cells, as strings of letters."""
    attributes = tuple(Attribute.nominal(name, labels) for name, (labels, _) in columns.items())
    cells = (
        [math.nan if cell == "?" else labels.index(cell) for cell in cells]
        for labels, cells in columns.values()
    )
    return Dataset(attributes, tuple(map(np.array, cells)))


def worked(line, data):
    scheme = parse_scheme(line)
    return list(scheme.working(data, scheme.fit(data), Focus()))


@pytest.mark.parametrize(
    ("line", "metric", "more"),
    [
        ("EuclideanDistance -D", "euclidean", {}),
        ("ManhattanDistance -D", "cityblock", {}),
        ("ChebyshevDistance -D", "chebyshev", {}),
        ("MinkowskiDistance -D -P 3", "minkowski", {"p": 3}),
        ("CosineDistance", "cosine", {}),
        ("JaccardDistance", "jaccard", {}),
        ("SimpleMatchingDistance", "hamming", {}),
    ],
)
def test_numbers_agree_with_scipy(line, metric, more):
    rows = np.random.default_rng(0).integers(-1, 3, (20, 7))
    assert matrix(line, numbers(rows)) == pytest.approx(cdist(rows, rows, metric, **more))


@given(st.integers(0, 999), st.sampled_from(list(ORDERS)), st.booleans())
def test_mixed_rows_with_gaps_have_the_bits_of_the_slow_twin(seed, name, normalise):
    data = random_table(seed, rows=9, numeric=5, missing=0.2 * (seed % 2))
    rows, space = data.matrix(), parse_scheme(name + " -D" * (not normalise)).fit(data)
    ranges = np.nanmin(rows, axis=0), np.nanmax(rows, axis=0)
    expected = [
        [slow_compared(data, x, y, *ranges, ORDERS[name], normalise) for y in rows] for x in rows
    ]
    points = space.points(data)
    for way in ("plain", "compiled"):
        with forced(way):
            assert space.compared_table(points, points).tolist() == expected


@pytest.mark.parametrize("name", ORDERS)
def test_the_compiled_sweep_has_the_same_bits(name):
    data = random_table(rows=600, numeric=9)
    data = data.with_column(
        6, data.attributes[6], np.where(data.columns[0] > 1, np.nan, data.columns[6])
    )
    space = parse_scheme(name).fit(data)
    points = space.points(data)
    with forced("plain"):
        plain = space.table(points, points)
    with forced("compiled"):
        assert (space.table(points, points) == plain).all()
        assert (pairwise.condensed(space, points) == plain[np.triu_indices(600, 1)]).all()


def test_a_range_chooses_the_attributes_and_the_class_never_counts():
    data = numbers([[0, 0, 0, 0], [1, 2, 4, 8]]).with_class(3)
    assert matrix("ManhattanDistance -D", data)[0, 1] == 7
    assert matrix("ManhattanDistance -D -R 2-last", data)[0, 1] == 6
    assert matrix("ManhattanDistance -D -R 2 -V", data)[0, 1] == 5


def test_the_courses_cosine_is_in_the_working():
    text = "".join(working_text(worked("CosineDistance", numbers([[2, 1, 0, 1], [1, 1, 1, 0]]))))
    assert "cos = (2 + 1 + 0 + 0) / (√3 × √6) = 0.7071" in text


def test_asymmetric_binary_leaves_out_shared_absences():
    # Han and Kamber's Jack, Mary and Jim.
    cells = {"fever": "YYY", "cough": "NNY", "a": "YYN", "b": "NNN", "c": "NYN", "d": "NNN"}
    data = labelled(**{name: ("YN", column) for name, column in cells.items()})
    for line in ("MixedDissimilarity -asymmetric first-last", "JaccardDistance"):
        steps = worked(line, data)
        assert [value for _, value in figures(steps)] == pytest.approx([1 / 3, 2 / 3, 3 / 4])
        counts = steps[0].tables[1]
        assert counts.columns[1:] == (("q = 2", "s = 0"), ("r = 1", "t = 3"))
    assert matrix("SimpleMatchingDistance", data)[0, 1] == pytest.approx(1 / 6)


def test_mixed_attributes_give_the_textbooks_matrix():
    # Han and Kamber's nominal, ordinal and numeric tests.
    data = labelled(code=("ABC", "ABCA"), grade=("FGE", "EFGE"))
    data = data.with_column(2, Attribute("score"), [45, 22, 64, 28])
    found = matrix("MixedDissimilarity -ordinal 2", data)[np.tril_indices(4, -1)]
    assert found.round(2).tolist() == [0.85, 0.65, 0.83, 0.13, 0.71, 0.79]


def test_a_missing_value_is_left_out_of_the_mean():
    data = labelled(a=("xy", "xy?"), b=("xy", "xx?"), c=("xy", "?x?"))
    assert matrix("SimpleMatchingDistance", data)[0].tolist() == [0, 0.5, 1]


@pytest.mark.parametrize(
    ("line", "rows", "words"),
    [
        ("EuclideanDistance", [0, math.inf], "x0 has a value that is infinite"),
        ("MixedDissimilarity -asymmetric 1", [0, 2], "not binary"),
        ("MixedDissimilarity -asymmetric 1 -ordinal 1", [0, 1], "both"),
        ("EuclideanDistance -V", [0, 1], "no numeric or nominal attribute"),
        ("EuclideanDistance -R 3", [0, 1], "not a position"),
    ],
)
def test_what_cannot_be_measured_is_named(line, rows, words):
    with pytest.raises(PukekoError, match=words):
        matrix(line, numbers(rows))


def test_the_result_has_the_courses_similarities_and_a_heat_map():
    scheme = parse_scheme("SimpleMatchingDistance")
    heat, _, similarities = (
        DistanceRequest(scheme=scheme, data=load_sample("credit-five")).run().views
    )
    assert similarities.columns[1] == pytest.approx([1, 0.2, 0.8, 0.4, 0.4])
    assert heat.layers[0].values[1] == pytest.approx([0.8, 0, 1, 0.2, 0.4])


def test_too_many_rows_are_refused_with_a_sample_that_fits():
    data = numbers(range(3 * MAX_ROWS + 1))
    with pytest.raises(Refusal, match="up to 2000 rows") as caught:
        DistanceRequest(scheme=parse_scheme("EuclideanDistance"), data=data).run()
    assert MAX_ROWS - 10 < len(parse_scheme(caught.value.fixes[0].command).apply(data)) <= MAX_ROWS


def test_the_command_line_prints_the_matrix(capsys):
    main(["ManhattanDistance", "-t", "credit-five.arff", "-c", "Sex", "--ignore", "1"])
    assert "5 1 1 2 1" in " ".join(capsys.readouterr().out.split())
