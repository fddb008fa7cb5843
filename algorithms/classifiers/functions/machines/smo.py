"""SMO: a support vector machine for each pair of classes, and a vote among them."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import Annotated

import numpy as np

from algorithms.classifiers.base import Classifier, ClassifierModel
from algorithms.classifiers.functions.encoding import (
    FILL_MISSING,
    INDICATORS,
    Encoding,
    Scaling,
    check_magnitudes,
    check_width,
    encoded,
)
from algorithms.classifiers.functions.logistic import Logistic
from algorithms.classifiers.functions.machines.similarities import PolyKernel, SupportKernel
from algorithms.classifiers.functions.machines.solving import Solution, row_batches, solve
from algorithms.core import convergence
from algorithms.core.arrays import Flags, Floats, Indices
from algorithms.core.java_random import JavaRandom
from algorithms.core.messages import N_, Message
from algorithms.core.parallel import parallel_map
from algorithms.core.stored import Choice, Stored
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.evaluation.modes import cross_validation_folds
from algorithms.schemes.accepts import NOMINAL, Accepts, Refusal, other_classes
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.views.base import View
from algorithms.views.step import Step

MAX_CLASSES = 200
MAX_INPUTS = 100_000
_COUPLING_ROUNDS = 1_000


class InputScaling(Choice):
    NORMALIZE = "0", N_("Normalise")
    STANDARDIZE = "1", N_("Standardise")
    NONE = "2", N_("None")


@dataclass(frozen=True, eq=False)
class PairMachine(Stored, tag="smo.binary/1"):
    """A positive output votes for the second class."""

    first: int
    second: int
    weights: Floats  # for each input if it is linear, or else for each of its support vectors
    support: Indices  # places among the model's vectors
    bias: float
    rows: float  # the weight that it was trained on
    calibrator: ClassifierModel | None = None


@dataclass(frozen=True, eq=False)
class MachinesModel(ClassifierModel, tag="smo/1"):
    encoding: Encoding
    rescaling: InputScaling
    scaling: Scaling
    kernel: SupportKernel
    vectors: Floats  # the support vectors of all the machines, each once
    machines: tuple[PairMachine, ...]

    def points(self, data: Dataset) -> Floats:
        return _points(self.scaling, self.encoding.columns(data), len(data))

    def outputs(self, points: Floats) -> Floats:
        """Machines by rows."""
        with np.errstate(all="ignore"):
            table = points.T if self.kernel.is_linear else self.kernel.table(self.vectors, points)
            sums = [
                machine.weights @ (table if self.kernel.is_linear else table[machine.support])
                + machine.bias
                for machine in self.machines
            ]
        return np.array(sums).reshape(len(self.machines), len(points))

    def distributions(self, data: Dataset) -> Floats:
        points, answers = self.points(data), np.zeros((len(data), data.class_count))

        def fill(rows: slice) -> None:
            answers[rows] = self._combined(self.outputs(points[rows])).T

        parallel_map(fill, row_batches(len(data), len(self.vectors) + len(self.machines)))
        return answers

    def text(self) -> str:
        from algorithms.classifiers.functions.machines.showing import machines_text

        return machines_text(self)

    def views(self, data: Dataset) -> list[View]:
        from algorithms.classifiers.functions.machines.showing import machines_views

        return machines_views(self, data.labelled())

    def _combined(self, outputs: Floats) -> Floats:
        """Classes by rows: shares of the votes, or of the calibrated ones made consistent."""
        pairs = [(machine.first, machine.second) for machine in self.machines]
        shares = np.zeros((self.header.class_count, outputs.shape[1]))
        if not pairs:
            return shares + 1 / max(len(shares), 1)
        wins = np.array(list(map(_share_of_first, self.machines, outputs)))
        if len(pairs) > 1 and any(machine.calibrator for machine in self.machines):
            return _coupled(pairs, wins, np.array([m.rows for m in self.machines]), len(shares))
        for (first, second), win in zip(pairs, wins, strict=True):
            shares[first] += win
            shares[second] += 1 - win
        return shares / len(pairs)


@dataclass(frozen=True, kw_only=True)
class SMO(Classifier):
    summary = N_("A support vector machine: part the classes by the widest margin.")
    help = N_(
        "One machine is trained for each pair of classes, and they vote. A kernel bends the "
        "boundary. Labels become 0/1 columns and missing values take the mean."
    )
    accepts = Accepts(target=NOMINAL, min_inputs=1)
    focuses = ("row",)
    ignored_flags = {"-no-checks": 0, "-P": 1}

    complexity: Annotated[
        float,
        Option("-C", "c", N_("What a row inside the margin costs"), above=0, common=True),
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
        int,
        Option("-V", "numFolds", N_("Folds for the calibration; −1 uses the training rows")),
    ] = -1
    seed: Annotated[int, Option("-W", "randomSeed", N_("The seed for those folds"))] = 1
    kernel: Annotated[
        SupportKernel, Option("-K", "kernel", N_("How alike two rows are"), common=True)
    ] = field(default_factory=PolyKernel)
    calibrator: Annotated[
        Classifier, Option("-calibrator", "calibrator", N_("The learner that calibrates"))
    ] = field(default_factory=Logistic)

    def check(self, data: Dataset) -> None:
        super().check(data)
        check_magnitudes(self.name, data, data.inputs)
        check_width(self.name, data, MAX_INPUTS)
        if data.class_count > MAX_CLASSES:
            raise Refusal(
                Message("SMO takes {limit} classes at most, as it pairs them.", limit=MAX_CLASSES),
                other_classes(data, NOMINAL),
            )

    def train(self, data: Dataset) -> MachinesModel:
        rows = data.labelled()
        rows = rows if rows.weights.all() else rows.take(rows.weights > 0)
        encoding, columns = encoded(rows, FILL_MISSING, INDICATORS)
        scaling = self._scaling(columns, rows.weights)
        points = _points(scaling, columns, len(rows))
        members = [np.flatnonzero(rows.target == label) for label in range(data.class_count)]
        pairs = [
            (first, second)
            for first, second in combinations(range(data.class_count), 2)
            if len(members[first]) + len(members[second])
        ]

        def machine(pair: tuple[int, int]) -> PairMachine:
            among = np.sort(np.concatenate([members[label] for label in pair]))
            given = points[among], rows.target[among] == pair[1], rows.weights[among]
            found = self._solve(*given)
            labels = [data.class_attribute.labels[label] for label in pair]
            calibrator = self._calibrated(found, labels, *given) if self.calibrate else None
            support, weight = among[found.support].astype(np.int32), float(given[2].sum())
            return PairMachine(*pair, found.weights, support, found.bias, weight, calibrator)

        machines = parallel_map(machine, pairs, Message("Training a machine for each pair"))
        used = np.unique(np.concatenate([np.empty(0, np.int32), *(m.support for m in machines)]))
        placed = (
            replace(m, support=used.searchsorted(m.support).astype(np.int32)) for m in machines
        )
        return MachinesModel(
            data.header, encoding, self.rescaling, scaling, self.kernel, points[used], tuple(placed)
        )

    def working(self, data: Dataset, model: MachinesModel, focus: Focus) -> Iterator[Step]:
        from algorithms.classifiers.functions.machines.showing import machines_steps

        return machines_steps(data, model, focus)

    def _scaling(self, columns: list[Floats], weights: Floats) -> Scaling:
        if self.rescaling is InputScaling.NORMALIZE:
            return Scaling.to_range(columns)
        if self.rescaling is InputScaling.STANDARDIZE:
            return Scaling.standard(columns, weights)
        return Scaling.none(columns)

    def _solve(self, points: Floats, second: Flags, weights: Floats) -> Solution:
        return solve(self.kernel, points, second, self.complexity * weights, self.tolerance)

    def _calibrated(
        self, found: Solution, labels: list[str], points: Floats, second: Flags, weights: Floats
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


def _points(scaling: Scaling, columns: list[Floats], rows: int) -> Floats:
    points = scaling.matrix(columns, rows)
    points[np.isnan(points)] = 0  # An attribute without labels has none to fill its gaps with.
    return points


def _share_of_first(machine: PairMachine, outputs: Floats) -> Floats:
    if machine.calibrator is None:
        return np.where(outputs > 0, 0.0, 1.0)
    attributes = machine.calibrator.header.attributes
    rows = Dataset(attributes, (outputs, np.full(len(outputs), np.nan)), class_index=1)
    return machine.calibrator.distributions(rows)[:, 0]


def _coupled(pairs: list[tuple[int, int]], wins: Floats, sizes: Floats, classes: int) -> Floats:
    """Hastie and Tibshirani's coupling: class shares whose ratios come closest to the pairs'."""
    firsts, seconds = np.array(pairs).T
    as_first, as_second = (np.eye(classes)[:, side] * sizes for side in (firsts, seconds))
    wanted = as_first @ wins + as_second @ (1 - wins)
    shares = np.full((classes, wins.shape[1]), 1 / classes)
    moving = np.arange(shares.shape[1])  # each row stops by itself, whatever others are with it
    for _ in range(_COUPLING_ROUNDS):
        old = shares[:, moving]
        implied = old[firsts] / np.maximum(old[firsts] + old[seconds], 1e-300)
        expected = as_first @ implied + as_second @ (1 - implied)
        new = old * wanted[:, moving] / np.maximum(expected, 1e-300)
        shares[:, moving] = new = new / np.maximum(new.sum(axis=0), 1e-300)
        if not len(moving := moving[np.abs(new - old).max(axis=0) > 1e-3]):
            break
    else:
        convergence.report(Message("SMO’s coupling of the pairs’ probabilities did not converge."))
    return shares
