from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy

from algorithms.views.hierarchy import Dendrogram, Tree
from tests.tables import random_table
from workbench.drawing.dendrogram import DendrogramLayout
from workbench.drawing.geometry import zoomed
from workbench.drawing.palette import LIGHT
from workbench.drawing.tree import (
    Caption,
    CompactDiagram,
    MeasuredTree,
    TreeDiagram,
    initial_diagram,
    rule,
)


def measure(text, size, _bold):
    return len(text) * size * 0.6


def cards_of(parents, seed=0, **more):
    random, count = np.random.default_rng(seed), len(parents)
    branches, labels = (
        tuple("= " + "x" * n for n in random.integers(1, 30, count)) for _ in range(2)
    )
    counts = random.integers(0, 50, (count, 2)).astype(float)
    tree = Tree("", np.array(parents, dtype=np.int32), branches, labels, counts, ("a", "b"), **more)
    return MeasuredTree(tree, measure)


def overlap(one, other):
    return all(one[i] < other[i] + other[i + 2] and other[i] < one[i] + one[i + 2] for i in (0, 1))


@given(st.integers(0, 10_000), st.integers(1, 60), st.booleans())
def test_no_node_or_text_of_a_tree_overlaps_another(seed, count, sideways):
    random = np.random.default_rng(seed)
    measured = cards_of([-1, *(random.integers(node) for node in range(1, count))], seed)
    diagram = TreeDiagram(measured, random.random(count) < 0.9, sideways)
    assert not any(overlap(*pair) for pair in combinations(diagram.boxes, 2))
    texts = [
        (
            shape.centre[0] - (width := measure(shape.text, shape.size, False)) / 2,
            shape.centre[1] - 6,
            width,
            12,
        )
        for shape in diagram.shapes(list(range(len(diagram.nodes))), LIGHT)
        if isinstance(shape, Caption)
    ]
    assert not any(overlap(*pair) for pair in combinations(texts, 2))
    for left, top, width, height in (*texts, *diagram.boxes):
        assert 0 <= left <= diagram.size[0] - width and 0 <= top <= diagram.size[1] - height


def test_a_tree_thousands_of_levels_deep_opens_down_to_its_lit_node():
    measured = cards_of([-1, *((node - 1) // 2 * 2 for node in range(1, 6001))], lit=(6000,))
    diagram = initial_diagram(measured, (560, 500))
    left, top, width, height = diagram.box(6000)
    assert diagram.node_at((left + width / 2, top + height / 2)) == (6000, False)
    assert rule(measured.tree, measured, 6000).startswith("If … and ")


def test_a_large_tree_opens_on_what_can_be_read():
    diagram = initial_diagram(cards_of([-1, *(node // 2 for node in range(2000))]), (900, 600))
    assert 3 <= len(diagram.nodes) < 150
    assert diagram.scale_to_fit((900, 600)) >= 0.8


@given(st.integers(0, 1000), st.sampled_from(["single", "average", "ward"]), st.integers(1, 9))
def test_leaves_and_cuts_of_a_dendrogram_are_scipys(seed, link, clusters):
    links = hierarchy.linkage(np.random.default_rng(seed).random((25, 2)), link)
    view = Dendrogram("", links[:, :2].astype(np.int32), links[:, 2], random_table(rows=25), 1, "")
    layout = DendrogramLayout(view)
    assert layout.order.tolist() == hierarchy.leaves_list(links).tolist()
    expected = hierarchy.cut_tree(links, clusters).ravel()
    assert layout.clusters_by_place(clusters).tolist() == expected[layout.order].tolist()
    assert layout.clusters_at(layout.cut_height(clusters)) == clusters


@given(st.floats(0.1, 50), st.floats(0, 1), st.floats(-2, 2), st.sampled_from([(2, 9), (9, 2)]))
def test_zooming_stays_inside_the_picture(factor, share, shift, home):
    about = home[0] + share * (home[1] - home[0])
    start, end = zoomed(home, home, factor, about, shift)
    assert 2 - 1e-9 <= min(start, end) < max(start, end) <= 9 + 1e-9
    assert (end - start) / (home[1] - home[0]) == pytest.approx(min(1 / factor, 1), rel=2e-3)


@given(st.lists(st.integers(0, 10**6), max_size=60), st.booleans())
def test_a_compact_tree_has_no_overlap_and_each_node_after_its_parent(draws, from_top):
    parents = [-1, *(draw % (node + 1) for node, draw in enumerate(draws))]
    diagram = CompactDiagram(cards_of(parents), np.ones(len(parents), dtype=bool), from_top)
    assert not any(overlap(*pair) for pair in combinations(diagram.boxes, 2))
    for node, parent in enumerate(parents):
        left, top, width, height = diagram.box(node)
        assert left + width <= diagram.size[0] and 0 <= top <= diagram.size[1] - height
        assert parent < 0 or left > sum(diagram.box(parent)[::2])
        assert diagram.node_at((left + width / 2, top + height / 2)) == (node, False)
