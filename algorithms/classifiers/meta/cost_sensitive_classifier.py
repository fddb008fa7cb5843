"""CostSensitiveClassifier: make a learner mind some mistakes more than others."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Annotated

import numpy as np

from algorithms.classifiers.base import Classifier
from algorithms.classifiers.ensembles import (
    ANY_NOMINAL_CLASS,
    BaseLearner,
    OuterModel,
    Seed,
    inner_steps,
    resampled,
    takes_weights,
    unweighted,
)
from algorithms.classifiers.rules.zero_r import ZeroR, class_weights
from algorithms.core.arrays import Floats, ordered_sum
from algorithms.core.formats import readable
from algorithms.core.java_random import JavaRandom
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.data.dataset import Dataset
from algorithms.evaluation.costs import check_costs, parse_costs, read_costs
from algorithms.evaluation.scores import costs_text
from algorithms.schemes.command_line import describe_scheme
from algorithms.schemes.options import Option, Role
from algorithms.schemes.scheme import Focus
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Table

_MAX_CLASSES_WORKED = 12


@dataclass(frozen=True, eq=False)
class CostModel(OuterModel, tag="costsensitiveclassifier/1"):
    learner: str
    costs: Floats  # actual classes down
    minimises: bool

    def expected_costs(self, shares: Floats) -> Floats:
        """Of predicting each class. Added in order, so that a tie falls as in Weka."""
        return np.asarray(sum(shares[:, [i]] * row for i, row in enumerate(self.costs)))

    def distributions(self, data: Dataset) -> Floats:
        shares = self.inner.distributions(data)
        if not self.minimises:
            return shares
        cheapest = self.expected_costs(shares).argmin(axis=1)[:, None]
        chosen = (cheapest == np.arange(len(self.costs))) & shares.any(axis=1, keepdims=True)
        return np.asarray(chosen, dtype=np.float64)

    def text(self) -> str:
        # The spelling is Weka's.
        minimising = "minimized expected misclasification cost"
        way = minimising if self.minimises else "reweighted training instances"
        costs = costs_text(tuple(map(tuple, self.costs.tolist())))
        return (
            f"CostSensitiveClassifier using {way}\n\n{self.learner}\n\n"
            f"Classifier Model\n{self.inner.text()}\n\nCost Matrix\n{costs}"
        )


@dataclass(frozen=True, kw_only=True)
class CostSensitiveClassifier(Classifier):
    """Reweights the rows by class (Ting, 2002), or predicts the class of least expected cost."""

    summary = N_("Make a learner avoid the mistakes that cost most.")
    help = N_(
        "Either the rows of a costly class gain weight before training, or each prediction is "
        "the class of least expected cost. Without a matrix, every mistake costs 1."
    )
    accepts = ANY_NOMINAL_CLASS
    focuses = ("node", "row")
    ignored_flags = {"-N": 1}

    matrix: Annotated[
        str,
        Option(
            "-cost-matrix",
            "costMatrix",
            N_("The costs, such as [0 1; 5 0], with a row for each actual class"),
            common=True,
        ),
    ] = ""
    file: Annotated[str, Option("-C", "costFile", N_("A file of costs"), role=Role.FILE)] = ""
    minimise: Annotated[
        bool,
        Option(
            "-M",
            "minimizeExpectedCost",
            N_("Train as usual, and predict the class of least expected cost"),
            common=True,
        ),
    ] = False
    seed: Seed = 1
    classifier: BaseLearner = field(default_factory=ZeroR)

    @property
    def passes_rows_to(self) -> tuple[Classifier, ...]:
        return (self.classifier,) if self.minimise else ()

    def check_options(self) -> None:
        if self.matrix:
            parse_costs(self.matrix)

    @property
    def keeps_sparse(self) -> bool:
        return True

    def check(self, data: Dataset) -> None:
        super().check(data)
        self._costs(data)
        self.classifier.check(data if self.minimise else unweighted(data))

    def train(self, data: Dataset) -> CostModel:
        costs = self._costs(data)
        inner = self.classifier.train(self._rows(data.labelled(), costs))
        return CostModel(data.header, inner, describe_scheme(self.classifier), costs, self.minimise)

    def working(self, data: Dataset, model: CostModel, focus: Focus) -> Iterator[Step]:
        rows = data.labelled()
        if not self.minimise and focus.node is None and focus.row is None:
            yield _reweighting_step(rows, model.costs)
        yield from inner_steps(self.classifier, self._rows(rows, model.costs), model, data, focus)
        for number, row in focus.rows(data) if self.minimise and focus.node is None else ():
            yield _expected_cost_step(model, number, row)

    def _costs(self, data: Dataset) -> Floats:
        if not (self.matrix or self.file):
            return 1 - np.eye(data.class_count)
        costs = parse_costs(self.matrix) if self.matrix else read_costs(self.file)
        check_costs(costs, data.class_count)
        return np.array(costs)

    def _rows(self, rows: Dataset, costs: Floats) -> Dataset:
        if self.minimise:
            return rows
        factors = _class_factors(rows, costs)
        rows = rows.with_weights(rows.weights * factors[rows.target.astype(np.intp)])
        return rows if takes_weights(self.classifier) else resampled(rows, JavaRandom(self.seed))


def _mistake_costs(costs: Floats) -> Floats:
    """Of getting each actual class wrong, once a right answer is made to cost nothing."""
    return np.asarray((costs - costs.diagonal()).cumsum(axis=1)[:, -1])


def _class_factors(rows: Dataset, costs: Floats) -> Floats:
    sums, weights = _mistake_costs(costs), class_weights(rows)
    if (sums < 0).any() or (weights.any() and not sums @ weights > 0):
        raise PukekoError(
            Message("To reweight rows, mistakes must cost more than right answers. Or use -M.")
        )
    return sums * ordered_sum(weights) / (ordered_sum(sums * weights) or 1)


def _reweighting_step(rows: Dataset, costs: Floats) -> Step:
    labels, factors = rows.class_attribute.labels, _class_factors(rows, costs)
    headers = (N_("Class"), N_("Rows"), N_("Cost of its mistakes"), N_("Weight of a row"))
    columns = (labels, class_weights(rows), _mistake_costs(costs), factors)
    table = Table("", tuple(map(Message, headers)), columns)
    return Step(
        Message("Weight each row by the cost of getting its class wrong, keeping the total."),
        tables=(table,),
        given=(table.blanked(3),),
        figures=tuple(map(NamedValue, labels[:_MAX_CLASSES_WORKED], factors.tolist())),
    )


def _expected_cost_step(model: CostModel, number: int, row: Dataset) -> Step:
    labels, shares = row.class_attribute.labels, model.inner.distributions(row)
    expected = model.expected_costs(shares)[0]

    def formula(label: int) -> str:
        pairs = zip(shares[0], model.costs[:, label], strict=True)
        terms = " + ".join(f"{readable(share)} × {readable(cost)}" for share, cost in pairs)
        return f"{labels[label]}: {terms} = {readable(expected[label])}"

    best, headers = int(expected.argmin()), (Message("Prediction"), Message("Expected cost"))
    asked = (
        NamedValue(Message("{figure} of {name}", figure=headers[1], name=name), cost)
        for name, cost in zip(labels[:_MAX_CLASSES_WORKED], expected.tolist(), strict=False)
    )
    costs = Table(
        Message("Cost matrix"),
        (Message("Actual"), Message("Probability"), *labels),
        (labels, shares[0].copy(), *model.costs.T.copy()),
    )
    return Step(
        Message("For row {number}, predict the class of least expected cost.", number=number + 1),
        formulas=tuple(map(formula, range(len(labels) * (len(labels) <= _MAX_CLASSES_WORKED)))),
        tables=(Table("", headers, (labels, expected), marked=(best,)),),
        given=(costs,),
        figures=(*asked, NamedValue(headers[0], labels[best])),
    )
