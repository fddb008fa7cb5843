"""The compiled tree kernels."""

import numpy as np
import pytest

from algorithms.core.kernels import forced
from tests.classifiers.trees.making import fit, table_of
from tests.tables import random_table

CLASSES = {"seed": 1, "rows": 150, "weighted": True}
NUMBERS = {"seed": 2, "rows": 80, "classes": 0}


@pytest.mark.parametrize(
    ("command", "shape"),
    [
        *((command, CLASSES) for command in ("J48", "PART", "REPTree", "SimpleCart -N 2")),
        *((command, NUMBERS) for command in ("RandomTree", "CART -loss absolute", "M5P")),
        ("RandomForest -I 1 -depth 2", {"rows": 2_100}),
    ],
)
def test_compiled_kernels_grow_the_same_trees(command, shape):
    data, answers = random_table(**shape, missing=0.1), []
    for way in ("plain", "compiled"):
        with forced(way):
            model = fit(command, data)
            answers.append((model.text(), model.distributions(data).tolist()))
    assert answers[0] == answers[1]


def test_a_compiled_tree_may_be_thousands_of_levels_deep():
    stripes = table_of(np.arange(3_000), "ab" * 1_500)
    with forced("compiled"):
        deep = fit("CART", stripes)
    assert deep.arrays.depths.max() == 2_999
    assert "".join(deep.predict(stripes)) == "ab" * 1_500
    assert len(deep.text().splitlines()) > deep.size == len(deep.diagram().parents)
