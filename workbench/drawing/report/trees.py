"""A tree on paper: one picture if all of it can be read there, or else its top and an outline."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from algorithms.core.arrays import Flags
from algorithms.core.messages import _
from algorithms.views.hierarchy import Tree
from workbench.drawing.documents.blocks import Block, Tabular
from workbench.drawing.fonts import text_width
from workbench.drawing.labels import condition, count_text, one_line
from workbench.drawing.report.pictures import PAGE, figure_block
from workbench.drawing.report.tables import left_out
from workbench.drawing.tree import (
    TEST,
    MeasuredTree,
    TreeDiagram,
    best_orientation,
    draw_tree,
    expanded_up_to,
    initial_diagram,
)

MAX_NODES, _TOP_NODES = 1000, 200
_LEGIBLE = 0.75  # the smallest letters are then over 6 points
_MOST_NODES_DRAWN = 150
_TOP_ROOM = (PAGE[0], 340)
_MOST_CLASSES = 4  # that get a column each


def tree_blocks(tree: Tree, caption: str, *, whole: bool = True) -> list[Block]:
    """Unless `whole`, only what can be read on one page."""
    if not (count := len(tree.parents)):
        return []
    measured, opened = MeasuredTree(tree, text_width), np.ones(count, dtype=bool)

    def picture(diagram: TreeDiagram, words: str) -> Block:
        return figure_block(partial(draw_tree, tree, diagram.opened, diagram.sideways), words)

    if not whole:
        return [picture(initial_diagram(measured, PAGE), caption)]
    blocks: list[Block] = []
    diagram = best_orientation(measured, opened, PAGE) if count <= _MOST_NODES_DRAWN else None
    if diagram and diagram.scale_to_fit(PAGE) >= _LEGIBLE:
        blocks.append(picture(diagram, caption))
        if not any(_is_shortened(measured, node) for node in range(count)):
            return blocks
    elif (top := initial_diagram(measured, _TOP_ROOM)).scale_to_fit(PAGE) >= _LEGIBLE:
        blocks.append(picture(top, caption and _("{title} (its top)", title=caption)))
    if count > MAX_NODES:
        opened = expanded_up_to(measured, _TOP_NODES)
    nodes = list(_depth_first(measured, opened))[:MAX_NODES]
    blocks.append(_outline(measured, nodes, caption and _("{title} (in outline)", title=caption)))
    return [*blocks, *left_out(len(nodes), count, _("{shown} of {count} nodes"))]


def _is_shortened(measured: MeasuredTree, node: int) -> bool:
    return "…" in measured[node].label + measured[node].branch


def _depth_first(measured: MeasuredTree, opened: Flags) -> Iterator[int]:
    pending = measured.children(-1)[::-1]
    while pending:
        yield (node := pending.pop())
        if opened[node]:
            pending += measured.children(node)[::-1]


def _outline(measured: MeasuredTree, nodes: list[int], caption: str) -> Tabular:
    """As in Weka's text, a row is a test, and a leaf's row has its prediction too."""
    tree = measured.tree
    has_tests = any(TEST.match(str(tree.branches[node])) for node in nodes)

    def cells(node: int) -> list[str]:
        label, branch = one_line(tree.labels[node]), one_line(condition(tree.branches[node]))
        if not has_tests:
            return [f"{label} ({branch})" if branch else label]
        parent = int(tree.parents[node])
        test = f"{one_line(tree.labels[parent])} {branch}" if parent >= 0 else _("All rows")
        return [test, "" if measured.child_counts[node] else label]

    headers = [_("Branch"), _("Prediction")] if has_tests else [_("Node")]
    counted, counts = list(map(one_line, tree.classes)), tree.counts[nodes]
    if not 0 < len(counted) <= _MOST_CLASSES:
        counted, counts = [_("Rows")], counts.sum(axis=1, keepdims=True)
    rows = [[*cells(node), *map(count_text, own)] for node, own in zip(nodes, counts, strict=True)]
    numeric = tuple(range(len(headers), len(headers) + len(counted)))
    headers += counted
    if any(map(str, tree.notes)):
        headers.append("")
        for row, node in zip(rows, nodes, strict=True):
            row.append(one_line(tree.notes[node]))
    depths = tuple(measured.depths[nodes].tolist())
    return Tabular(tuple(headers), tuple(map(tuple, rows)), caption, numeric, indents=depths)
