"""SMO: a support vector machine for each pair of classes, and a vote among them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import Annotated

import numpy as np

from algorithms.classifiers.base import Classifier, ClassifierModel
from algorithms.classifiers.functions.encoding import (
    MAX_INPUTS,
    Encoding,
    InputScaling,
    Scaling,
    check_magnitudes,
    check_width,
    encoded,
)
from algorithms.classifiers.functions.logistic import Logistic
from algorithms.classifiers.functions.svm_kernels import (
    InputRows,
    KernelFunction,
    PolyKernel,
    row_batches,
)
from algorithms.classifiers.functions.svm_solver import SvmSolution, solve
from algorithms.classifiers.functions.weighted_sums import (
    effect_bars,
    likeliest_step,
    rescaling_step,
    weighted_sum,
)
from algorithms.core.arrays import Flags, Floats, Indices, distinct
from algorithms.core.formats import aligned, readable, rounded
from algorithms.core.java_random import JavaRandom
from algorithms.core.messages import N_, Message
from algorithms.core.parallel import parallel_map
from algorithms.core.stored import Stored
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.data.limits import MAX_SPARSE_COLUMNS
from algorithms.data.sparse import SparseColumns
from algorithms.evaluation.modes import cross_validation_folds
from algorithms.filters.attributes.nominal_to_binary import NominalToBinary
from algorithms.filters.cleaning.replace_missing import ReplaceMissingValues
from algorithms.schemes.accepts import NOMINAL, Accepts, Refusal, other_classes
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.stats.least_squares import Columns
from algorithms.stats.probability import pairwise_coupling
from algorithms.views.base import Alternatives, Groups, View
from algorithms.views.plot import Axis, Guide, Plot, Points
from algorithms.views.step import NamedValue, Step

MAX_CLASSES = 200
_MAX_MACHINES_SHOWN = 28
_MAX_POINTS_DRAWN = 2_000
_MAX_VECTORS_PRINTED = 2_000


@dataclass(frozen=True, eq=False)
class BinaryMachine(Stored, tag="smo.binary/1"):
    """The machine for two classes. A positive output votes for the second."""

    first: int
    second: int
    weights: Floats  # for each input if it is linear, or else for each of its support vectors
    support: Indices  # places among the model's vectors
    bias: float
    rows: float  # the weight that it was trained on
    calibrator: ClassifierModel | None = None


@dataclass(frozen=True, eq=False)
class SMOModel(ClassifierModel, tag="smo/1"):
    encoding: Encoding
    rescaling: InputScaling
    scaling: Scaling
    kernel: KernelFunction
    vectors: Floats  # the support vectors of all the machines, each once
    machines: tuple[BinaryMachine, ...]

    def points(self, data: Dataset) -> Floats:
        return self.scaling.points(self.encoding.columns(data), len(data))

    def input_rows(self, data: Dataset) -> tuple[InputRows, Floats | None]:
        """`points`, kept sparse if they can be, and what is then still to be taken from each."""
        columns = self.encoding.columns(data, sparse=self.kernel.is_linear)
        return _input_rows(self.scaling, columns, len(data))

    def outputs(self, points: InputRows, shift: Floats | None = None) -> Floats:
        """Machines by rows."""
        with np.errstate(all="ignore"):
            if self.kernel.is_linear:
                sums = [
                    points @ m.weights + m.bias - _along(m.weights, shift) for m in self.machines
                ]
            else:
                table = self.kernel.table(self.vectors, points)
                sums = [m.weights @ table[m.support] + m.bias for m in self.machines]
        return np.array(sums).reshape(len(self.machines), points.shape[0])

    def distributions(self, data: Dataset) -> Floats:
        (points, shift), answers = self.input_rows(data), np.zeros((len(data), data.class_count))

        def fill(rows: slice) -> None:
            answers[rows] = self._combined(self.outputs(points[rows], shift)).T

        parallel_map(fill, row_batches(len(data), len(self.vectors) + len(self.machines)))
        return answers

    def text(self) -> str:

        machines = "\n".join(_machine_text(self, machine) for machine in self.machines)
        return f"SMO\n\nKernel used:\n  {self.kernel.text()}\n\n{machines}"

    def views(self, data: Dataset) -> list[View]:

        return _views(self, data.labelled())

    def _combined(self, outputs: Floats) -> Floats:
        """Classes by rows: shares of the votes, or of the calibrated ones made consistent."""
        pairs = [(machine.first, machine.second) for machine in self.machines]
        shares = np.zeros((self.header.class_count, outputs.shape[1]))
        if not pairs:
            return shares + 1 / max(len(shares), 1)
        wins = np.array(list(map(_probability_of_first, self.machines, outputs)))
        if len(pairs) > 1 and any(machine.calibrator for machine in self.machines):
            return pairwise_coupling(
                pairs, wins, np.array([m.rows for m in self.machines]), len(shares)
            )
        for (first, second), win in zip(pairs, wins, strict=True):
            shares[first] += win
            shares[second] += 1 - win
        return shares / len(pairs)


@dataclass(frozen=True, kw_only=True)
class SMO(Classifier):
    """Soft-margin support vector machines (Cortes and Vapnik, 1995), one for each pair of classes.

    Sequential minimal optimisation trains them, or an interior-point method where that is quicker.
    """

    summary = N_("A support vector machine: part the classes by the widest margin.")
    help = N_(
        "One machine is trained for each pair of classes, and they vote. A kernel bends the "
        "boundary. Labels become 0/1 columns and missing values take the mean."
    )
    accepts = Accepts(target=NOMINAL, min_inputs=1)
    focuses = ("row",)
    ignored_flags = {"-no-checks": 0, "-P": 1}

    complexity: Annotated[
        float, Option("-C", "c", N_("What a row inside the margin costs"), above=0, common=True)
    ] = 1.0
    tolerance: Annotated[
        float, Option("-L", "toleranceParameter", N_("How exactly to solve"), above=0)
    ] = 0.001
    rescaling: Annotated[
        InputScaling, Option("-N", "filterType", N_("How to rescale the attributes"))
    ] = InputScaling.NORMALIZE
    calibrate: Annotated[
        bool, Option("-M", "buildCalibrationModels", N_("Turn the outputs into probabilities"))
    ] = False
    folds: Annotated[
        int, Option("-V", "numFolds", N_("Folds for the calibration; −1 uses the training rows"))
    ] = -1
    seed: Annotated[int, Option("-W", "randomSeed", N_("The seed for those folds"))] = 1
    kernel: Annotated[
        KernelFunction, Option("-K", "kernel", N_("How alike two rows are"), common=True)
    ] = field(default_factory=PolyKernel)
    calibrator: Annotated[
        Classifier, Option("-calibrator", "calibrator", N_("The learner that calibrates"))
    ] = field(default_factory=Logistic)

    @property
    def may_differ_from_weka(self) -> bool:
        return True

    @property
    def keeps_sparse(self) -> bool:
        return self.kernel.is_linear

    def differing_from_weka(self, data: Dataset) -> list[str]:
        return super().differing_from_weka(data) if self.calibrate else [self.name]

    def check(self, data: Dataset) -> None:
        super().check(data)
        check_magnitudes(self.name, data, data.inputs)
        if self.keeps_sparse and data.is_held_sparse:
            machines = math.comb(min(data.class_count, MAX_CLASSES), 2)
            check_width(self.name, data, MAX_SPARSE_COLUMNS, rows=machines)
        else:
            check_width(self.name, data, MAX_INPUTS)
        if data.class_count > MAX_CLASSES:
            raise Refusal(
                Message("SMO takes {limit} classes at most, as it pairs them.", limit=MAX_CLASSES),
                other_classes(data, NOMINAL),
            )

    def train(self, data: Dataset) -> SMOModel:
        rows = data.labelled()
        rows = rows if rows.weights.all() else rows.take(rows.weights > 0)
        encoding, columns = encoded(
            rows, ReplaceMissingValues(), NominalToBinary(), sparse=self.keeps_sparse
        )
        scaling = self.rescaling.fitted(columns, rows.weights)
        points, shift = _input_rows(scaling, columns, len(rows))
        members = [np.flatnonzero(rows.target == label) for label in range(data.class_count)]
        pairs = [
            (first, second)
            for first, second in combinations(range(data.class_count), 2)
            if len(members[first]) + len(members[second])
        ]

        def machine(pair: tuple[int, int]) -> BinaryMachine:
            among = np.sort(np.concatenate([members[label] for label in pair]))
            given = points[among], rows.target[among] == pair[1], rows.weights[among]
            found = self._solve(*given)
            labels = [data.class_attribute.labels[label] for label in pair]
            calibrator = self._fit_calibrator(found, labels, *given) if self.calibrate else None
            support, weight = among[found.support].astype(np.int32), float(given[2].sum())
            bias = found.bias + _along(found.weights, shift)
            return BinaryMachine(*pair, found.weights, support, bias, weight, calibrator)

        machines = parallel_map(machine, pairs, Message("Training a machine for each pair"))
        used = distinct(np.concatenate([np.empty(0, np.int32), *(m.support for m in machines)]))
        placed = (
            replace(m, support=used.searchsorted(m.support).astype(np.int32)) for m in machines
        )
        vectors = np.empty((0, len(columns))) if self.kernel.is_linear else points[used]
        return SMOModel(
            data.header, encoding, self.rescaling, scaling, self.kernel, vectors, tuple(placed)
        )

    def working(self, data: Dataset, model: SMOModel, focus: Focus) -> Iterator[Step]:

        return _steps(data, model, focus)

    def _solve(self, points: InputRows, second: Flags, weights: Floats) -> SvmSolution:
        return solve(self.kernel, points, second, self.complexity * weights, self.tolerance)

    def _fit_calibrator(
        self,
        found: SvmSolution,
        labels: list[str],
        points: InputRows,
        second: Flags,
        weights: Floats,
    ) -> ClassifierModel:
        attributes = (Attribute("pred"), Attribute.nominal("class", labels))
        table = Dataset(attributes, (np.zeros(len(second)), second.astype(np.float64)), weights, 1)
        if (folds := min(self.folds, len(table))) < 2:
            outputs = found.outputs(self.kernel, points, points)
        else:
            outputs = np.empty(len(table))
            for train, test in cross_validation_folds(table, folds, JavaRandom(self.seed)):
                part = self._solve(points[train], second[train], weights[train])
                outputs[test] = part.outputs(self.kernel, points[train], points[test])
        return self.calibrator.fit(table.with_column(0, attributes[0], outputs))


def _input_rows(scaling: Scaling, columns: Columns, rows: int) -> tuple[InputRows, Floats | None]:
    if isinstance(columns, SparseColumns):
        return scaling.sparse_points(columns)
    return scaling.points(columns, rows), None


def _along(weights: Floats, shift: Floats | None) -> float:
    """What shifting every row adds to a linear machine's output."""
    return 0.0 if shift is None else float(weights @ shift)


def _probability_of_first(machine: BinaryMachine, outputs: Floats) -> Floats:
    if machine.calibrator is None:
        return np.where(outputs > 0, 0.0, 1.0)
    attributes = machine.calibrator.header.attributes
    rows = Dataset(attributes, (outputs, np.full(len(outputs), np.nan)), class_index=1)
    return machine.calibrator.distributions(rows)[:, 0]


def _views(model: SMOModel, rows: Dataset) -> list[View]:
    if not model.machines:
        return []
    rows = rows.thinned(_MAX_POINTS_DRAWN)
    shown, prompt = model.machines[:_MAX_MACHINES_SHOWN], Message("Classes")
    outputs = model.outputs(*model.input_rows(rows))
    margins = tuple(_margin_plot(rows, *pair) for pair in zip(shown, outputs, strict=False))
    views: list[View] = [Alternatives(Message("Margin"), prompt, margins)]
    if model.kernel.is_linear:
        labels, names = rows.class_attribute.labels, model.encoding.names
        bars = tuple(
            effect_bars(
                _title(rows, m), Message("Weight"), names, m.weights, labels, (m.second, m.first)
            )
            for m in shown
        )
        views.append(Alternatives(Message("Weights"), prompt, bars))
    return views


def _steps(data: Dataset, model: SMOModel, focus: Focus) -> Iterator[Step]:
    labels = data.class_attribute.labels
    for number, row in focus.rows(data) if model.machines else ():
        point = model.points(row)
        yield rescaling_step(model.encoding, number, row, point[0])
        outputs = model.outputs(point)[:, 0].tolist()
        for machine, output in zip(model.machines[:_MAX_MACHINES_SHOWN], outputs, strict=False):
            values = point[0]
            if not model.kernel.is_linear:
                values = model.kernel.table(model.vectors[machine.support], point)[:, 0]
            rule = "f(x) = b + w · x" if model.kernel.is_linear else "f(x) = b + Σ αᵢ yᵢ K(xᵢ, x)"
            total = weighted_sum(machine.bias, machine.weights, values)
            yield Step(
                Message(
                    "An output above 0 votes for {second}, and any other for {first}.",
                    first=labels[machine.first],
                    second=labels[machine.second],
                ),
                formulas=(rule, f"f(x) = {total} = {readable(output)}"),
                figures=(NamedValue("f(x)", output),),
            )
        yield likeliest_step(
            N_("{name} has the largest share of the vote."),
            Message("Which class wins the vote?"),
            Message("Share of the vote"),
            labels,
            model.distributions(row)[0],
        )


def _title(data: Dataset, machine: BinaryMachine) -> str:
    labels = data.class_attribute.labels
    return f"{labels[machine.first]}, {labels[machine.second]}"


def _margin_plot(rows: Dataset, machine: BinaryMachine, outputs: np.ndarray) -> Plot:
    target, pair = rows.class_attribute, (machine.first, machine.second)
    among = np.isin(rows.target, pair)
    classes = rows.target[among].astype(np.int32)
    jitter = np.random.default_rng(0).uniform(-0.3, 0.3, len(classes))
    groups = Groups(target.name, classes, target.labels)
    return Plot(
        _title(rows, machine),
        Axis(Message("Output of the machine; the margin runs from −1 to 1")),
        Axis(ticks=tuple(target.labels[label] for label in pair)),
        (
            *(Guide(x=edge) for edge in (-1.0, 0.0, 1.0)),
            Points(outputs[among], (classes == machine.second) + jitter, groups),
        ),
    )


def _machine_text(model: SMOModel, machine: BinaryMachine) -> str:
    lines = [f"Classifier for classes: {_title(model.header, machine)}\n\nBinarySMO\n"]
    if model.kernel.is_linear:
        lines.append("Machine linear: showing attribute weights, not support vectors.\n")
        prefix = model.rescaling.prefix
        terms = [
            (w, name) for w, name in zip(machine.weights, model.encoding.names, strict=True) if w
        ]
        for place, (weight, name) in enumerate(terms):
            lines.append(f"{' + ' if place else '   '}{aligned(weight, 12, 4)} * {prefix}{name}")
    else:
        printed = machine.support[:_MAX_VECTORS_PRINTED]
        for place, (weight, row) in enumerate(zip(machine.weights, printed, strict=False)):
            sign = " - " if weight < 0 else " + " if place else "   "
            cells = "".join(f"{rounded(value, 6)} " for value in model.vectors[row].tolist())
            lines.append(f"{sign}{aligned(abs(weight), 12, 4)} * <{cells}> * X]")
        if len(printed) < len(machine.support):
            lines.append(f"   ... {len(machine.support) - len(printed)} more")
    lines.append(f"{' - ' if machine.bias < 0 else ' + '}{aligned(abs(machine.bias), 12, 4)}\n")
    if not model.kernel.is_linear:
        lines.append(f"Number of support vectors: {len(machine.support)}\n")
    if machine.calibrator:
        lines.append(f"Calibration model fit to the output:\n{machine.calibrator.text()}")
    return "\n".join(lines)
