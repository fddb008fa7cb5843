"""The expanded part of a tree as shapes, in pixels, which the screen and saved files both draw."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np

from algorithms.core.arrays import Flags
from algorithms.core.messages import _
from algorithms.core.short_names import ShortNames
from algorithms.views.hierarchy import Tree
from workbench.drawing.chart import Chart, LegendKey
from workbench.drawing.fonts import text_width
from workbench.drawing.geometry import Rect
from workbench.drawing.labels import LONGEST_LABEL, condition, count_text, one_line
from workbench.drawing.palette import MISSING, Theme, colour
from workbench.drawing.tree_layout import TreeIndex, tidy_centres

Point: TypeAlias = tuple[float, float]
# The width of a text at a size, bold or not.
TextMeasure: TypeAlias = Callable[[str, float, bool], float]

MARGIN = 12.0
_LABEL_SIZE, _NOTE_SIZE = 12, 11
_LINE = 14.0  # the height of a line of text
_BAR = 5.0  # and of the bar of class shares
_PAD = 7.0
_GAP = 7.0
_MAX_TEXT_WIDTH = 170.0
_BEND = 36.0  # the room for a branch to curve in
_HANDLE = 14.0  # the handle that opens and closes a node
_LEGIBLE = 0.8  # the smallest scale at which a first view is read easily
READABLE = 0.62  # and at which it can be read at all
_MAX_SCREENS = 2.7  # along either side
_MAX_MISSES = 12  # expansions that do not fit, before the search gives up
_MAX_INITIAL_NODES = 150
_ROW, _SHORT_BEND = 18.0, 12.0  # of a compact diagram

TEST = re.compile(r"[<>=!≤≥≠∈∉?]|(not )?in ")  # how a branch that tests its parent begins
_MAX_CLASS_COUNTS = 4
_MAX_CLASSES_LISTED = 8
_MAX_RULE_TESTS = 40

_MIN_PICTURE_WIDTH = 360


@dataclass(frozen=True)
class Block:
    box: Rect
    fill: str
    outline: str = ""
    thickness: float = 1.0
    radius: float = 0.0


@dataclass(frozen=True)
class Caption:
    centre: Point
    text: str
    colour: str
    size: int
    bold: bool = False


@dataclass(frozen=True)
class Branch:
    """A cubic curve, then a straight line to the fifth point."""

    points: tuple[Point, Point, Point, Point, Point]
    colour: str
    thickness: float


Shape: TypeAlias = Block | Caption | Branch


@dataclass(frozen=True)
class _NodeLabel:
    label: str
    lines: tuple[str, ...]
    branch: str
    width: float
    branch_width: float
    label_width: float
    counts_width: float  # of the first of the lines


class MeasuredTree(TreeIndex):
    """A tree with each node's texts and their widths, measured when the node is first shown."""

    def __init__(self, tree: Tree, measure: TextMeasure) -> None:
        super().__init__(tree.parents)
        self.tree = tree
        self.totals = np.nan_to_num(tree.counts.sum(axis=1))
        self.lit = frozenset(tree.lit)
        self._measure = cache(measure)
        self._labels: dict[int, _NodeLabel] = {}
        self._names, self._tests = (
            ShortNames(one_line(text, LONGEST_LABEL) for text in texts)
            for texts in (tree.labels, map(condition, tree.branches))
        )
        self._classes = {name: code for code, name in enumerate(tree.classes)}

    def __getitem__(self, node: int) -> _NodeLabel:
        if node not in self._labels:
            tree = self.tree
            label, label_width = self._fitted(
                str(tree.labels[node]), self._names, _LABEL_SIZE, True
            )
            branch, branch_width = self._fitted(condition(tree.branches[node]), self._tests)
            texts = [short_counts(tree, node), *map(str, tree.notes[node : node + 1])]
            lines, widths = zip(*(self._fitted(t, ShortNames()) for t in texts if t), strict=True)
            width = max(label_width, *widths, 30) + 2 * _PAD
            self._labels[node] = _NodeLabel(
                label, lines, branch, width, branch_width, label_width, widths[0]
            )
        return self._labels[node]

    def shade(self, node: int) -> str:
        """The colour of the class that a node predicts, or else of its commonest."""
        if not self._classes:
            return colour(0)
        label = self.tree.labels[node]
        if not self.child_counts[node] and str(label) in self._classes:
            return colour(self._classes[str(label)])
        return colour(int(self.tree.counts[node].argmax())) if self.totals[node] else MISSING

    def _fitted(
        self, text: str, among: ShortNames, size: int = _NOTE_SIZE, bold: bool = False
    ) -> tuple[str, float]:
        text = one_line(text, LONGEST_LABEL)
        text = among.fitted(text, _MAX_TEXT_WIDTH, lambda part: self._measure(part, size, bold))
        return text, self._measure(text, size, bold)


class TreeDiagram:
    """A tree runs down the page, or `sideways` across it. `opened` flags its expanded nodes.

    `nodes` lists those that show. A place is an index into it, and into the arrays here.
    """

    def __init__(self, measured: MeasuredTree, opened: Flags, sideways: bool) -> None:
        self.measured, self.opened, self.sideways = measured, opened.copy(), sideways
        self.nodes = measured.shown(opened)
        self.places = {node: place for place, node in enumerate(self.nodes)}
        parents = [self.places.get(p, -1) for p in measured.parents[self.nodes].tolist()]
        self.parents = np.array(parents, dtype=np.intp)
        self._lay_out()

    def _lay_out(self) -> None:
        measured, sideways, parents = self.measured, self.sideways, self.parents.tolist()
        texts = [measured[node] for node in self.nodes]
        widths = np.array([text.width for text in texts])
        heights = np.array([_LINE * (len(text.lines) + 1) + 7 for text in texts])
        heights += _BAR * bool(measured.tree.classes)
        branch_widths = np.array([text.branch_width + 8 if text.branch else 0 for text in texts])
        breadths = heights if sideways else np.maximum(widths, branch_widths)
        lengths = widths if sideways else heights
        # Between levels: a curve, then a straight run that carries the branch's test.
        depths = measured.depths[self.nodes]
        runs = _level_maxima(
            depths, branch_widths + 4 if sideways else np.sign(branch_widths) * (_LINE + 6)
        )
        levels = _level_maxima(depths, lengths)
        starts = np.cumsum(runs + levels + _BEND) - levels - _BEND + MARGIN
        self._runs = runs[depths]
        self._ends = (starts + levels)[depths]
        centres = np.array(tidy_centres(parents, breadths.tolist(), _GAP))
        centres += MARGIN - (centres - breadths / 2).min(initial=0)
        if sideways:
            self.boxes = np.stack([starts[depths], centres - heights / 2, widths, heights], axis=1)
        else:
            self.boxes = np.stack([centres - widths / 2, starts[depths], widths, heights], axis=1)
        across = float((centres + breadths / 2).max(initial=0)) + MARGIN
        along = float(self._ends.max(initial=0)) + MARGIN + _HANDLE * (1 + sideways) / 2
        self.size = (along, across) if sideways else (across, along)

    def with_opened(self, opened: Flags) -> "TreeDiagram":
        return TreeDiagram(self.measured, opened, self.sideways)

    def scale_to_fit(self, room: tuple[float, float]) -> float:
        return min(room[0] / self.size[0], room[1] / self.size[1])

    def box(self, node: int) -> Rect:
        left, top, width, height = self.boxes[self.places[node]].tolist()
        return left, top, width, height

    def within(self, area: Rect) -> Any:
        """The places of the nodes whose box or branch may reach into an area."""
        lows, highs = self.boxes[:, :2], self.boxes[:, :2] + self.boxes[:, 2:]
        above = np.maximum(self.parents, 0)
        lows, highs = np.minimum(lows, lows[above]), np.maximum(highs, highs[above])
        start, reach = np.array(area[:2]), _MAX_TEXT_WIDTH / 2
        overlaps = (highs + reach > start) & (lows - reach < start + area[2:])
        return np.flatnonzero(overlaps.all(axis=1))

    def node_at(self, point: Point) -> tuple[int, bool]:
        """The node under a point, or -1; and whether the point is on its handle."""
        for place in self.within((*point, 0, 0)).tolist():
            node = self.nodes[place]
            if self._has_handle(node) and _holds(self._handle_box(place), point, 2):
                return node, True
            if _holds(self.box(node), point, 0):
                return node, False
        return -1, False

    def shapes(
        self, places: list[int], theme: Theme, chosen: int = -1, *, handles: bool = True
    ) -> Iterator[Shape]:
        """Branches first, so that nodes cover their ends."""
        highlighted = self.measured.lit | set(self.measured.path(chosen))
        branches = [place for place in places if self.parents[place] >= 0]
        for place in sorted(branches, key=lambda place: self.nodes[place] in highlighted):
            yield self._branch(place, theme, self.nodes[place] in highlighted)
        for place in places:
            node = self.nodes[place]
            yield from self._branch_label(place, theme)
            yield from self._node(node, theme, node in self.measured.lit or node == chosen)
            if handles and self._has_handle(node):
                yield from self._handle(place, theme)
            elif self.measured.child_counts[node] and not self.opened[node]:
                left, top, size, _size = self._handle_box(place)
                middle = (left + size / 2 + 4 * self.sideways, top + size / 2)
                yield Caption(middle, "…", theme.ink, _NOTE_SIZE)

    def _has_handle(self, node: int) -> bool:
        return bool(self.measured.child_counts[node])

    def _anchor(self, place: int, share: float) -> Point:
        """Where branches enter a node (0) or leave it (1)."""
        left, top, width, height = self.boxes[place].tolist()
        if self.sideways:
            return left + width * share, top + height / 2
        return left + width / 2, top + height * share

    def _branch(self, place: int, theme: Theme, highlighted: bool) -> Branch:
        step = 1 if self.sideways else -1  # (along, across) is then (x, y), or else (y, x)
        parent = int(self.parents[place])
        start, above = self._anchor(parent, 1)[::step]
        end, below = self._anchor(place, 0)[::step]
        turn = end - self._runs[place]
        # Curves bend only past the level's longest node, so that they cross none.
        middle = (self._ends[parent] + turn) / 2
        path = [(start, above), (middle, above), (middle, below), (turn, below), (end, below)]
        points: Any = tuple(point[::step] for point in path)
        share = min(self.measured.totals[self.nodes[place]] / (self.measured.totals[0] or 1), 1)
        thickness = 1 + 5 * max(share, 0) ** 0.7
        return Branch(points, theme.accent if highlighted else theme.rule, thickness + highlighted)

    def _branch_label(self, place: int, theme: Theme) -> Iterator[Shape]:
        text, (x, y) = self.measured[self.nodes[place]], self._anchor(place, 0)
        if text.branch:
            width = text.branch_width + 6
            x, y = (x - width / 2 - 5, y) if self.sideways else (x, y - _LINE / 2 - 5)
            yield Block((x - width / 2, y - _LINE / 2, width, _LINE), theme.paper, radius=3)
            yield Caption((x, y), text.branch, theme.ink, _NOTE_SIZE)

    def _node(self, node: int, theme: Theme, highlighted: bool) -> Iterator[Shape]:
        measured, total = self.measured, self.measured.totals[node]
        if measured.child_counts[node]:
            fill, outline = theme.tint(theme.ink, 0.04), theme.tint(theme.ink, 0.4)
        else:
            shade = measured.shade(node)
            fill, outline = theme.tint(shade, 0.24 if total else 0.07), shade
        outline = theme.accent if highlighted else outline
        yield Block(self.box(node), fill, outline, 2.6 if highlighted else 1, 5)
        yield from self._contents(node, theme)

    def _contents(self, node: int, theme: Theme) -> Iterator[Shape]:
        measured, (left, top, width, height) = self.measured, self.box(node)
        text, total = measured[node], measured.totals[node]
        middle = left + width / 2
        yield Caption((middle, top + 3 + _LINE / 2), text.label, theme.ink, _LABEL_SIZE, True)
        for line, note in enumerate(text.lines):
            yield Caption((middle, top + 3 + _LINE * (line + 1.5)), note, theme.muted, _NOTE_SIZE)
        if measured.tree.classes and total > 0:
            start, counts = left + 5, measured.tree.counts[node]
            for code in np.flatnonzero(counts > 0).tolist():
                length = (width - 10) * counts[code] / total
                if length > 0.2:
                    yield Block((start, top + height - _BAR - 4, length, _BAR), colour(code))
                start += length

    def _handle_box(self, place: int) -> Rect:
        x, y = self._anchor(place, 1)
        x, y = (x + 3, y) if self.sideways else (x, y + 4)
        return x - _HANDLE / 2, y - _HANDLE / 2, _HANDLE, _HANDLE

    def _handle(self, place: int, theme: Theme) -> Iterator[Shape]:
        left, top, size, _size = box = self._handle_box(place)
        is_open = self.opened[self.nodes[place]]
        fill, ink = (theme.paper, theme.muted) if is_open else (theme.accent, theme.paper)
        yield Block(box, fill, theme.rule if is_open else fill, radius=size / 2)
        x, y = left + size / 2, top + size / 2
        yield Block((x - 3.5, y - 0.75, 7, 1.5), ink)
        if not is_open:
            yield Block((x - 0.75, y - 3.5, 1.5, 7), ink)


class CompactDiagram(TreeDiagram):
    """Sideways, with a line for each leaf, and each branch only as long as its own test.

    `from_top` puts a parent beside its first child, for a tree that is scrolled like an outline.
    """

    def __init__(self, measured: MeasuredTree, opened: Flags, from_top: bool = False) -> None:
        self.from_top = from_top
        super().__init__(measured, opened, True)

    def with_opened(self, opened: Flags) -> TreeDiagram:
        return CompactDiagram(self.measured, opened, self.from_top)

    def _lay_out(self) -> None:
        texts, parents = [self.measured[node] for node in self.nodes], self.parents.tolist()
        ends_here = np.bincount(self.parents + 1, minlength=len(parents) + 1)[1:] == 0
        widths = np.array([text.label_width + _PAD for text in texts])
        widths += ends_here * np.array([text.counts_width + _PAD for text in texts])
        # Siblings start together, past the longest of their tests.
        tests = np.array([text.branch_width + 8 for text in texts])
        self._runs = _level_maxima(self.parents + 1, tests)[self.parents + 1] * (self.parents >= 0)
        rows = ends_here.astype(float)
        for place in range(len(parents) - 1, -1, -1):
            if parents[place] >= 0:
                rows[parents[place]] += rows[place]
        lefts, middles = np.full(len(parents), MARGIN), np.zeros(len(parents))
        free = {-1: MARGIN}  # the top of the next child's rows
        for place, parent in enumerate(parents):
            free[place] = free[parent]
            free[parent] += rows[place] * _ROW
            middles[place] = free[place] + _ROW / 2 * (1 if self.from_top else rows[place])
            if parent >= 0:
                lefts[place] = lefts[parent] + widths[parent] + _SHORT_BEND + self._runs[place]
        self._ends, tall = lefts + widths, _ROW - 2
        self.boxes = np.stack([lefts, middles - tall / 2, widths, np.full_like(lefts, tall)], 1)
        self.size = (float(self._ends.max(initial=0)) + MARGIN, free[-1] + MARGIN)

    def _has_handle(self, node: int) -> bool:
        return super()._has_handle(node) and not self.opened[node]

    def _contents(self, node: int, theme: Theme) -> Iterator[Shape]:
        text, (left, top, width, height) = self.measured[node], self.box(node)
        middle = top + height / 2
        start = left + (_PAD + text.label_width) / 2
        yield Caption((start, middle), text.label, theme.ink, _LABEL_SIZE, True)
        if not (self.measured.child_counts[node] and self.opened[node]):
            end = left + width - (_PAD + text.counts_width) / 2
            yield Caption((end, middle), text.lines[0], theme.muted, _NOTE_SIZE)


def opening_diagram(measured: MeasuredTree, room: tuple[float, float]) -> TreeDiagram:
    """For the screen: the whole tree, unless reading it would take many screens."""
    if 0 < len(measured.parents) <= _MAX_INITIAL_NODES:
        whole = readable_diagram(measured, np.ones(len(measured.parents), dtype=bool), room)
        if whole.scale_to_fit(room) >= _LEGIBLE / _MAX_SCREENS:
            return whole
    return initial_diagram(measured, room)


def readable_diagram(
    measured: MeasuredTree, opened: Flags, room: tuple[float, float]
) -> TreeDiagram:
    """Compact, if that is larger and full nodes would be too small."""
    whole = best_orientation(measured, opened, room)
    if whole.scale_to_fit(room) >= _LEGIBLE * 0.9:
        return whole
    compact = CompactDiagram(measured, opened)
    if compact.scale_to_fit(room) < READABLE:
        compact = CompactDiagram(measured, opened, from_top=True)
    return max(whole, compact, key=lambda each: each.scale_to_fit(room))


def initial_diagram(measured: MeasuredTree, room: tuple[float, float]) -> TreeDiagram:
    """The whole tree if it can be read in `room`; else its largest branches and `lit` nodes."""
    opened = np.ones(len(measured.parents), dtype=bool)
    if len(opened) <= _MAX_INITIAL_NODES:
        whole = best_orientation(measured, opened, room)
        if whole.scale_to_fit(room) >= _LEGIBLE * 0.85 or not len(opened):
            return whole
    opened[1:] = False
    for node in measured.lit:
        while (node := int(measured.parents[node])) >= 0 and not opened[node]:
            opened[node] = True
    # No child outweighs its parent, so a parent is tried first.
    inner_nodes = np.flatnonzero(measured.child_counts)
    order = inner_nodes[np.argsort(-measured.totals[inner_nodes], kind="stable")]
    best, misses = best_orientation(measured, opened, room), 0
    if best.scale_to_fit(room) < _LEGIBLE:
        return best
    for node in order[:_MAX_INITIAL_NODES].tolist():
        if node not in best.places or best.opened[node]:
            continue
        wider = best.opened.copy()
        wider[node] = True
        few = len(best.nodes) + measured.child_counts[node] <= _MAX_INITIAL_NODES
        tried = best_orientation(measured, wider, room) if few else None
        if tried and tried.scale_to_fit(room) >= _LEGIBLE:
            best = tried
        elif (misses := misses + 1) == _MAX_MISSES:
            break
    return best


def best_orientation(
    measured: MeasuredTree, opened: Flags, room: tuple[float, float]
) -> TreeDiagram:
    """Downwards, as in the textbooks, unless sideways is clearly larger."""
    down = TreeDiagram(measured, opened, False)
    if down.scale_to_fit(room) >= _LEGIBLE:
        return down
    across = TreeDiagram(measured, opened, True)
    return across if across.scale_to_fit(room) > down.scale_to_fit(room) * 1.1 else down


def expanded_up_to(index: TreeIndex, max_nodes: int) -> Flags:
    """Open nodes level by level, until about `max_nodes` show."""
    order = np.argsort(index.depths, kind="stable")
    opened = np.zeros(len(order), dtype=bool)
    opened[order[np.cumsum(index.child_counts[order]) < max_nodes]] = True
    opened[order[:1]] = True
    return opened


def draw_tree(tree: Tree, opened: Flags, sideways: bool, chart: Chart) -> None:
    """For files and reports. The chart takes the size of the tree."""
    from matplotlib.collections import PathCollection
    from matplotlib.patches import BoxStyle
    from matplotlib.path import Path

    diagram = TreeDiagram(MeasuredTree(tree, text_width), opened, sideways)
    width, height = max(diagram.size[0], _MIN_PICTURE_WIDTH), diagram.size[1]
    keys = [LegendKey(name, colour(code), "s") for code, name in enumerate(tree.classes[:60])]
    if (shown := len(diagram.nodes)) < len(tree.parents):
        text = _("{shown} of {nodes} nodes shown", shown=shown, nodes=len(tree.parents))
        keys.insert(0, LegendKey(text, chart.theme.paper))
    axes = chart.add_diagram(width, height, keys)
    move = (width - diagram.size[0]) / 2
    axes.set(xlim=(-move, width - move), ylim=(height, 0))
    paths, fills, outlines, widths = [], [], [], []
    write = partial(axes.text, ha="center", va="center_baseline")
    for shape in diagram.shapes(list(range(len(diagram.nodes))), chart.theme, handles=False):
        match shape:
            case Caption((x, y), text, ink, size, bold):
                write(x, y, text, color=ink, size=size, weight="bold" if bold else "normal")
                continue
            case Block(box, fill, outline, thickness, radius):
                paths.append(BoxStyle.Round(0, radius)(*box, 1))
            case Branch(points, outline, thickness):
                paths.append(Path(points, [Path.MOVETO, *[Path.CURVE4] * 3, Path.LINETO]))
                fill = "none"
        fills.append(fill)
        outlines.append(outline or "none")
        widths.append(thickness)
    shapes = PathCollection(paths, facecolors=fills, edgecolors=outlines, linewidths=widths)
    axes.add_collection(shapes)


def short_counts(tree: Tree, node: int) -> str:
    """Each class's count while there are few; otherwise the largest, out of all."""
    counts = tree.counts[node]
    if len(counts) > _MAX_CLASS_COUNTS:
        return _("{most} of {all}", most=count_text(counts.max()), all=count_text(counts.sum()))
    if tree.classes:
        return " : ".join(map(count_text, counts))
    return f"n = {count_text(counts.sum())}"


def long_counts(tree: Tree, node: int) -> str:
    counts = tree.counts[node]
    total = _("Rows: {count}", count=count_text(counts.sum()))
    largest: Any = np.argsort(-counts, kind="stable")[:_MAX_CLASSES_LISTED] if tree.classes else []
    shares = [
        f"{one_line(tree.classes[code], 40)} {count_text(counts[code])}"
        f" ({counts[code] / counts.sum():.0%})"
        for code in largest
        if counts[code] > 0
    ]
    return " · ".join([total, *shares])


def rule(tree: Tree, index: TreeIndex, node: int) -> str:
    """The tests that lead to a node; in a tree without tests, the nodes on the way."""
    path = index.path(node)
    cut = ["…"] * (len(path) > _MAX_RULE_TESTS + 1)
    path = path[-_MAX_RULE_TESTS - 1 :]
    if not TEST.match(str(tree.branches[node])):
        names = (
            f"{one_line(tree.labels[step])} ({one_line(tree.branches[step])})" for step in path
        )
        return " → ".join([*cut, *(name.removesuffix(" ()") for name in names)])
    tests = [
        f"{one_line(tree.labels[above])} {one_line(condition(tree.branches[below]))}"
        for above, below in pairwise(path)
    ]
    words = {"tests": _(" and ").join([*cut, *tests]), "label": one_line(tree.labels[node])}
    if index.child_counts[node]:
        return _("If {tests}, then test {label}", **words)
    return _("If {tests}, then {label}", **words)


def _level_maxima(depths: Any, values: Any) -> Any:
    maxima = np.zeros(depths.max(initial=0) + 1)
    np.maximum.at(maxima, depths, values)
    return maxima


def _holds(box: Rect, point: Point, slack: float) -> bool:
    return all(box[i] - slack <= point[i] <= box[i] + box[i + 2] + slack for i in (0, 1))
