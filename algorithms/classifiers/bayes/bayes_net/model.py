"""A fitted network: its tables, predictions, text, graph and working."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice, product

import numpy as np

from algorithms.classifiers.base import ClassifierModel
from algorithms.classifiers.bayes.bayes_net.scores import Counter, Parents, printed_scores
from algorithms.classifiers.bayes.bayes_net.searches import depths
from algorithms.classifiers.ensembles import with_target
from algorithms.classifiers.functions.weighted_sums import input_label, likeliest_step
from algorithms.core.arrays import Floats, Indices, divided
from algorithms.core.formats import readable, shortest
from algorithms.core.messages import N_, Message
from algorithms.data.dataset import Dataset
from algorithms.filters.base import FittedFilter
from algorithms.stats.probability import softmax
from algorithms.views.base import Alternatives, View
from algorithms.views.plot import Axis, Links, Plot, Points
from algorithms.views.step import Step
from algorithms.views.table import Table

_MAX_NODES_SHOWN = 100
_MAX_LABELS_SHOWN = 30
_MAX_COMBINATIONS_SHOWN = 200
_CLEARANCE = 0.06  # of the picture's height
_SHIFTS = (0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8, 0.1, 0.9)  # of a node within its share of a level


@dataclass(frozen=True, eq=False)
class BayesNetModel(ClassifierModel, tag="bayesnet/1"):
    filters: FittedFilter  # they leave labels, with no gaps
    nodes: Dataset  # the header after them
    parents: tuple[Parents, ...]
    counts: tuple[Floats, ...]  # for each node, its parents' combinations by its labels, smoothed
    prior: float
    rows: int
    names_ad_tree: bool
    comparison: str = ""  # with a network from a file

    @cached_property
    def probabilities_by_node(self) -> list[Floats]:
        return [divided(table, table.sum(axis=1, keepdims=True)) for table in self.counts]

    def factors(self, data: Dataset) -> Iterator[tuple[int, Indices]]:
        """The class and its children, each with its cell of the table, as classes by rows."""
        blank = np.zeros(len(data))
        counter = Counter(with_target(self.filters.transform(data), blank, self.classes))
        for node, parents in enumerate(self.parents):
            if counter.target in (family := (*parents, node)):
                stride = counter.combinations(family[family.index(counter.target) + 1 :])
                yield node, counter.cells(family) + stride * np.arange(len(self.classes))[:, None]

    @property
    def classes(self) -> tuple[str, ...]:
        return self.header.class_attribute.labels

    def distributions(self, data: Dataset) -> Floats:
        logs = np.zeros((len(self.classes), len(data)))
        with np.errstate(all="ignore"):
            for node, cells in self.factors(data):
                logs += np.log(self.probabilities_by_node[node]).take(cells)
            return np.nan_to_num(softmax(logs).T.copy())

    def text(self) -> str:
        names, scores = self.nodes.names, printed_scores(self.counts, self.prior, self.rows)
        return "\n".join(
            [
                "Bayes Network Classifier",
                "Using ADTree" if self.names_ad_tree else "not using ADTree",
                f"#attributes={len(names)} #classindex={self.nodes.class_index}",
                "Network structure (nodes followed by parents)",
                *(
                    f"{name}({table.shape[1]}): " + "".join(f"{names[each]} " for each in parents)
                    for name, table, parents in zip(names, self.counts, self.parents, strict=True)
                ),
                *(f"LogScore {name}: {shortest(value)}" for name, value in scores.items()),
                self.comparison,
            ]
        )

    def views(self, data: Dataset) -> list[View]:
        target = self.nodes.index_of(self.header.class_attribute.name)
        shown = [target, *self.nodes.inputs][:_MAX_NODES_SHOWN]
        tables = tuple(map(self.table, shown))
        return [
            self._graph(shown),
            Alternatives(Message("Probability tables"), Message("Attribute"), tables),
        ]

    def table(self, node: int) -> Table:
        own, parents = (
            self.nodes.attributes[node],
            [self.nodes.attributes[i] for i in self.parents[node]],
        )
        given = list(
            islice(product(*(each.labels or "?" for each in parents)), _MAX_COMBINATIONS_SHOWN)
        )
        labels = own.labels[:_MAX_LABELS_SHOWN]
        return Table(
            own.name,
            (*(each.name for each in parents), *(f"P({label})" for label in labels)),
            (
                *zip(*given, strict=True),
                *self.probabilities_by_node[node][: len(given), : len(labels)].T.copy(),
            ),
        )

    def row_steps(self, number: int, row: Dataset) -> Iterator[Step]:
        seen, lines = self.filters.transform(row), []
        classes = self.classes[:_MAX_LABELS_SHOWN]

        def event(node: int) -> str:
            attribute = seen.attributes[node]
            known = (
                "" if node == seen.class_index else f" = {attribute.text(seen.columns[node][0])}"
            )
            return attribute.name + known

        for node, cells in islice(self.factors(row), _MAX_NODES_SHOWN):
            given, counts = ", ".join(map(event, self.parents[node])), self.counts[node]
            totals = counts.sum(axis=1)
            fractions = (
                f"{readable(counts.flat[cell])}/{readable(totals[cell // counts.shape[1]])}"
                for cell in cells[: len(classes), 0].tolist()
            )
            lines.append((f"P({event(node)}{' | ' * bool(given)}{given})", *fractions))
        factors = Table.of_rows("", (Message("Factor"), *classes), lines)
        yield Step(
            Message(
                "Look up row {number} in the tables of the class and its children. The other "
                "factors are the same for every class.",
                number=number + 1,
            ),
            tables=(factors,),
        )
        yield likeliest_step(
            N_("Multiply, and scale to add up to 1. {name} is likeliest."),
            Message("Multiply the factors. Which class is likeliest?"),
            Message("Probability"),
            self.classes,
            self.distributions(row)[0],
        )

    def _graph(self, shown: list[int]) -> Plot:
        levels = depths(list(self.parents))
        places = _layout(shown, self.parents, levels)
        arcs = [
            (places[i], places[node]) for node in shown for i in self.parents[node] if i in places
        ]
        starts, ends = np.array(arcs).reshape(-1, 2, 2).transpose(1, 0, 2).copy()
        (x, y), last = np.array([*places.values()]).T.copy(), max(levels[node] for node in shown)
        names = tuple(input_label(self.nodes.names[node]) for node in shown)
        return Plot(
            Message("Network"),
            Axis(limits=(-0.15 * (last + 1), last + 0.25 * (last + 1)), hidden=True),
            Axis(limits=(-0.02, 1.02), hidden=True),
            (
                Links(starts, ends, arrows=True),
                Points(x[:1], y[:1], texts=names[:1], tips=names[:1], colour=1),
                Points(x[1:], y[1:], texts=names[1:], tips=names[1:], colour=0),
            ),
        )


def _layout(
    shown: list[int], parents: tuple[Parents, ...], levels: list[int]
) -> dict[int, tuple[float, float]]:
    """Arcs run from left to right, and the nodes of a level follow their parents' heights."""
    places: dict[int, tuple[float, float]] = {}

    def sources(node: int) -> list[tuple[float, float]]:
        return [places[parent] for parent in parents[node] if parent in places]

    def clearance(node: int, y: float) -> float:
        """How near the arcs into it would come to a node that they pass."""
        gaps = [
            abs(y0 + (y - y0) * (x1 - x0) / (levels[node] - x0) - y1)
            for x0, y0 in sources(node)
            for x1, y1 in places.values()
            if x0 < x1 < levels[node]
        ]
        return min([*gaps, _CLEARANCE])

    for level in sorted({levels[node] for node in shown}):
        nodes = [node for node in shown if levels[node] == level]
        nodes.sort(key=lambda node: -float(np.mean([y for _, y in sources(node)] or 0.5)))
        for place, node in enumerate(nodes):
            heights = [1 - (place + shift) / len(nodes) for shift in _SHIFTS]
            places[node] = float(level), max(heights, key=partial(clearance, node))
    return {node: places[node] for node in shown}
