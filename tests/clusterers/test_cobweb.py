"""Hierarchies are Weka 3.9.7's; category utilities are the course's, or summed from the rows."""

import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms import PukekoError, load_sample
from algorithms.clusterers.cobweb.scheme import Cobweb
from algorithms.schemes.scheme import Focus
from tests.tables import random_table

SHAPES = """Number of clusters: 7

node 0 [5]
|   leaf 1 [1]
node 0 [5]
|   leaf 2 [1]
node 0 [5]
|   node 3 [2]
|   |   leaf 4 [1]
|   node 3 [2]
|   |   leaf 5 [1]
node 0 [5]
|   leaf 6 [1]
"""


def utility_of(data, groups):
    def squares(rows):
        return sum(((np.bincount(data.codes(i)[rows]) / len(rows)) ** 2).sum() for i in data.inputs)

    whole = np.concatenate(groups)
    return sum(len(g) / len(whole) * (squares(g) - squares(whole)) for g in groups) / len(groups)


def test_wekas_hierarchy_of_shapes():
    data = load_sample("shapes")
    model = Cobweb().fit(data)
    assert model.text().endswith(SHAPES)
    assert sorted(model.assign(data)) == [1, 2, 4, 5, 6]
    (tree,) = model.views(data)
    assert str(tree.labels[3]) == "node 3 {3, 4}" and tree.branches[3] == "P(Shape = Diamond) = 1"
    assert "P(Color = Blue)" in tree.details[3].columns[0]


def test_rounding_decides_ties_as_in_weka():
    model = Cobweb(acuity=0.1).fit(load_sample("iris"))
    assert (model.merges, model.splits, model.cluster_count) == (61, 44, 177)


def test_the_courses_category_utility():
    scheme, data = Cobweb(partition="1,2; 3-5"), load_sample("shapes")
    step = next(scheme.working(data, scheme.fit(data), Focus()))
    assert str(step.formulas[1]) == "CU = (0.4 × 0.68 + 0.6 × 0.7911) / 2 = 0.3733"
    assert [each.value for each in step.figures] == pytest.approx(
        [1.32, 2, 2.1111, 0.3733], abs=5e-5
    )


def test_groups_that_overlap_are_refused():
    scheme, data = Cobweb(partition="1,2; 2-5"), load_sample("shapes")
    with pytest.raises(PukekoError, match="rows of its own"):
        next(scheme.working(data, scheme.fit(data), Focus()))


@given(st.integers(0, 10_000), st.sampled_from([0.0, 0.2]))
def test_each_nodes_utility_is_that_of_its_rows(seed, cutoff):
    scheme = Cobweb(seed=seed, cutoff=cutoff)
    data = scheme.prepared(random_table(seed, 18, 0, 3))
    model = scheme.train(data)
    (tree,) = model.views(data)
    assert len(model.rows_behind(data, 0)) == len(data)
    for node in set(tree.parents[1:].tolist()):
        groups = [model.rows_behind(data, child) for child in np.flatnonzero(tree.parents == node)]
        assert float(tree.notes[node][3:]) == pytest.approx(utility_of(data, groups), abs=6e-5)


@pytest.mark.parametrize("seed", range(6))
def test_the_workings_sums_give_the_utilities_that_decided(seed):
    scheme = Cobweb(seed=seed, acuity=0.3, cutoff=0.02 * seed)
    data = scheme.prepared(random_table(seed, 12, missing=0.1, weighted=bool(seed % 2)))
    model = scheme.train(data)
    _order, *steps, placed, last = scheme.working(data, model, Focus())
    for step in (*steps, placed):
        for formula, figure in zip(step.formulas, step.figures, strict=False):
            assert float(str(formula).rpartition("= ")[2]) == pytest.approx(figure.value, abs=6e-5)
    assert placed.picture.labels == last.picture.labels == model.views(data)[0].labels


def test_each_picture_of_the_working_has_the_utility_of_the_rows_that_it_names():
    scheme, data = Cobweb(), load_sample("shapes")
    checked = 0
    for tree in filter(
        None, (step.picture for step in scheme.working(data, scheme.fit(data), Focus()))
    ):
        names = map(str, tree.labels)
        members = [[int(row) - 1 for row in re.findall(r"\d+", name)[1:]] for name in names]
        assert [len(rows) for rows in members] == tree.counts[:, 0].tolist()
        for node in np.flatnonzero(tree.notes):
            groups = [members[child] for child in np.flatnonzero(tree.parents == node)]
            assert float(tree.notes[node][3:]) == pytest.approx(utility_of(data, groups), abs=6e-5)
            checked += 1
    assert checked > 4


def test_a_saved_hierarchy_cannot_loop():
    concepts = Cobweb().fit(load_sample("shapes")).concepts
    with pytest.raises(ValueError, match="parent"):
        replace(concepts, parents=np.array([-1, 2, 1, 0, 3, 3, 0], dtype=np.int32))
