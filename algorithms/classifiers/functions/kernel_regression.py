"""SMOreg and GaussianProcesses: a number predicted as a weighted sum of kernels."""

from dataclasses import dataclass, field, replace
from typing import Annotated, NamedTuple, TypeAlias

import numpy as np

from algorithms.classifiers.base import Classifier, ClassifierModel, FoldRunner
from algorithms.classifiers.functions.encoding import (
    Encoding,
    InputScaling,
    Scaling,
    check_numbers,
    encoded,
)
from algorithms.classifiers.functions.svm_kernels import KernelFunction, PolyKernel, row_batches
from algorithms.classifiers.functions.svm_solver import solve_regression
from algorithms.classifiers.functions.weighted_sums import weight_bars
from algorithms.core.arrays import Floats, Indices, ordered_sum
from algorithms.core.formats import aligned, shortest
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.core.stored import Stored
from algorithms.data.dataset import Dataset
from algorithms.filters.attributes.nominal_to_binary import NominalToBinary
from algorithms.filters.cleaning.replace_missing import ReplaceMissingValues
from algorithms.schemes.accepts import NUMERIC, Accepts, Refusal
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Scheme
from algorithms.views.base import View

MAX_PROCESS_ROWS = 15_000  # their kernel table takes 1.8 GB
_MAX_VECTORS_PRINTED = 2_000
_SCALING_NAMES = (
    "Normalize training data",
    "Standardize training data",
    "No normalization/standardization",
)

Rescaling: TypeAlias = Annotated[
    InputScaling, Option("-N", "filterType", N_("How to rescale the attributes and the class"))
]
Kernel: TypeAlias = Annotated[
    KernelFunction, Option("-K", "kernel", N_("How alike two rows are"), common=True)
]


@dataclass(frozen=True, eq=False)
class Units(Stored, tag="smoreg.units/1"):
    """From a table to rescaled numbers, for the inputs and for the class."""

    encoding: Encoding
    rescaling: InputScaling
    inputs: Scaling
    target: Scaling


class _Rescaled(NamedTuple):
    units: Units
    points: Floats
    targets: Floats
    weights: Floats

    @classmethod
    def of(cls, data: Dataset, rescaling: InputScaling) -> "_Rescaled":
        rows = data.take(~np.isnan(data.target) & (data.weights > 0))
        encoding, columns = encoded(rows, ReplaceMissingValues(), NominalToBinary())
        inputs, target = (rescaling.fitted(part, rows.weights) for part in (columns, [rows.target]))
        points, targets = (
            inputs.points(columns, len(rows)),
            target.stacked([rows.target], len(rows)),
        )
        return cls(Units(encoding, rescaling, inputs, target), points, targets[0], rows.weights)


@dataclass(frozen=True, eq=False)
class KernelSum(ClassifierModel):
    units: Units
    kernel: KernelFunction
    vectors: Floats  # none for a linear kernel
    weights: Floats  # for each vector, or for each input if the kernel is linear
    bias: float

    def distributions(self, data: Dataset) -> Floats:
        points = self.units.inputs.points(self.units.encoding.columns(data), len(data))
        with np.errstate(all="ignore"):
            if self.kernel.is_linear:
                sums = points @ self.weights
            else:
                sums = (
                    self.kernel.sums(points, self.vectors, self.weights)
                    if len(data)
                    else np.empty(0)
                )
            scaled = sums[:, None] + self.bias
            return np.asarray(scaled * self.units.target.scales + self.units.target.offsets)

    def views(self, data: Dataset) -> list[View]:
        names = self.units.encoding.names
        return [weight_bars(self.header, names, self.weights)] if self.kernel.is_linear else []


@dataclass(frozen=True, eq=False)
class SMOregModel(KernelSum, tag="smoreg/1"):
    support: Indices  # the training row of each vector

    def text(self) -> str:
        def signed(value: float) -> str:
            return f" {'-' if value < 0 else '+'} {aligned(abs(value), 12, 4)}"

        if self.kernel.is_linear:
            pairs = zip(self.weights.tolist(), self.units.encoding.names, strict=True)
            lines = [f"{signed(w)} * {self.units.rescaling.prefix}{name}" for w, name in pairs]
            lines.insert(0, "weights (not support vectors):")
        else:
            shown = zip(self.weights.tolist(), self.support[:_MAX_VECTORS_PRINTED], strict=False)
            lines = [f"{'+' * (w > 0)}{shortest(w)} * k[{row}]" for w, row in shown]
            if len(lines) < len(self.support):
                lines.append(f"   ... {len(self.support) - len(lines)} more")
            lines.insert(0, "Support vectors:")
        return "\n".join(["SMOreg\n", *lines, signed(self.bias), ""])


@dataclass(frozen=True, eq=False)
class GaussianProcessModel(KernelSum, tag="gaussianprocesses/1"):
    extremes: Floats  # of the inverted covariance matrix, and of it times the targets

    def text(self) -> str:
        low, high, least, most = map(shortest, self.extremes)
        return (
            f"Gaussian Processes\n\nKernel used:\n  {self.kernel.text()}\n\n"
            f"All values shown based on: {_SCALING_NAMES[int(self.units.rescaling.value)]}\n\n"
            f"Average Target Value : {shortest(self.bias)}\n"
            f"Inverted Covariance Matrix:\n    Lowest Value = {low}\n    Highest Value = {high}\n"
            "Inverted Covariance Matrix * Target-value Vector:\n"
            f"    Lowest Value = {least}\n    Highest Value = {most}\n"
        )


@dataclass(frozen=True, kw_only=True)
class RegOptimizer(Scheme):
    """Weka's two optimisers seek the same optimum, so here they only hold its settings."""

    family = "optimizer"
    ignored_flags = {"-P": 1, "-W": 1, "-V": 0}

    epsilon: Annotated[
        float,
        Option(
            "-L",
            "epsilonParameter",
            N_("An error up to this size, on the rescaled class, costs nothing"),
            at_least=0,
            common=True,
        ),
    ] = 0.001
    tolerance: Annotated[
        float, Option("-T", "tolerance", N_("How exactly to solve"), above=0, own=True)
    ] = 0.001


@dataclass(frozen=True, kw_only=True)
class RegSMOImproved(RegOptimizer):
    """SMO for regression with two thresholds (Shevade and others, 2000)."""

    summary = N_("The width of SMOreg’s tube, and how exactly it is solved.")


@dataclass(frozen=True, kw_only=True)
class RegSMO(RegOptimizer):
    """SMO for regression (Smola and Schölkopf, 1998)."""

    summary = N_("Weka’s older optimiser; here the same as RegSMOImproved.")


@dataclass(frozen=True, kw_only=True)
class SMOreg(Classifier):
    """Support vector regression with the ε-insensitive loss (Vapnik, 1995)."""

    summary = N_("Support vector regression: the flattest function that stays near the rows.")
    help = N_(
        "Errors inside a tube cost nothing, and the others cost their size. The class is rescaled "
        "too, so C, the tube and the printed weights are in rescaled units."
    )
    accepts = Accepts(target=NUMERIC, min_inputs=1)

    complexity: Annotated[
        float, Option("-C", "c", N_("What an error outside the tube costs"), above=0, common=True)
    ] = 1.0
    rescaling: Rescaling = InputScaling.NORMALIZE
    optimizer: Annotated[
        RegOptimizer, Option("-I", "regOptimizer", N_("The tube and the tolerance"))
    ] = field(default_factory=RegSMOImproved)
    kernel: Kernel = field(default_factory=PolyKernel)

    @property
    def may_differ_from_weka(self) -> bool:
        return True

    def check(self, data: Dataset) -> None:
        super().check(data)
        check_numbers(self.name, data)

    def train(self, data: Dataset) -> SMOregModel:
        units, points, targets, weights = _Rescaled.of(data, self.rescaling)
        settings = self.complexity * weights, self.optimizer.epsilon, self.optimizer.tolerance
        found = solve_regression(self.kernel, points, targets, *settings)
        parts = points[found.support], found.weights, found.bias, found.support
        return SMOregModel(data.header, units, self.kernel, *parts)


@dataclass(frozen=True, kw_only=True)
class GaussianProcesses(Classifier):
    """The posterior mean of a Gaussian process (Rasmussen and Williams, 2006)."""

    summary = N_("Regression by a Gaussian process: rows that are alike have alike values.")
    help = N_(
        "The kernel says how alike two rows are. More noise gives a smoother function. The class "
        "is rescaled too, so the noise is in rescaled units. Time grows with the cube of the rows."
    )
    accepts = Accepts(target=NUMERIC, min_inputs=1)
    ignored_flags = {"-S": 1}

    noise: Annotated[
        float,
        Option(
            "-L",
            "noise",
            N_("The deviation of the noise in the class"),
            at_least=0,
            at_most=1e100,
            common=True,
        ),
    ] = 1.0
    rescaling: Rescaling = InputScaling.NORMALIZE
    kernel: Kernel = field(default_factory=PolyKernel)

    def check(self, data: Dataset) -> None:
        super().check(data)
        check_numbers(self.name, data)
        if len(data) > MAX_PROCESS_ROWS:
            raise Refusal(
                Message(
                    "GaussianProcesses takes {limit} rows at most. Draw a sample, or use SMOreg.",
                    limit=MAX_PROCESS_ROWS,
                )
            )

    def train(self, data: Dataset) -> GaussianProcessModel:
        from scipy.linalg.lapack import dpotri

        model, factor = self._solved(data)
        if not len(factor):
            return model
        inverse = dpotri(factor, overwrite_c=True)[0]  # only its upper half is filled
        low = min(float(inverse[: place + 1, place].min()) for place in range(len(inverse)))
        return replace(model, extremes=np.array([low, inverse.max(), *model.extremes[2:]]))

    def fold_runner(self, data: Dataset) -> FoldRunner:
        """Only the text needs the inverse."""
        return lambda train, test: self._solved(data.take(train))[0].distributions(data.take(test))

    def _solved(self, data: Dataset) -> tuple[GaussianProcessModel, Floats]:
        """The model without its inverse's extremes, and the Cholesky factor of the covariances."""
        from scipy.linalg import cho_solve
        from scipy.linalg.lapack import dpotrf

        units, points, targets, weights = _Rescaled.of(data, self.rescaling)
        mean, roots = ordered_sum(weights * targets) / (ordered_sum(weights) or 1), np.sqrt(weights)
        table = np.empty((len(points),) * 2)
        with np.errstate(all="ignore"):
            for rows in row_batches(len(points), len(points)):
                table[rows] = self.kernel.table(points[rows], points) * roots * roots[rows, None]
        table.flat[:: len(table) + 1] += self.noise**2
        factor, failed = dpotrf(table.T, overwrite_a=True)
        if failed or not np.isfinite(factor.diagonal()).all():
            raise PukekoError(
                Message("GaussianProcesses found no solution. Raise the noise (-L), or normalise.")
            )
        solved = cho_solve((factor, False), roots * (targets - mean), check_finite=False)
        extremes = np.array([0, 0, solved.min(), solved.max()]) if len(solved) else np.zeros(4)
        scaled = solved * roots
        parts = (points[:0], scaled @ points) if self.kernel.is_linear else (points, scaled)
        return GaussianProcessModel(data.header, units, self.kernel, *parts, mean, extremes), factor
