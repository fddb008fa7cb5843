"""KernelFilter: each row as its kernels with the training rows."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Annotated

import numpy as np

from algorithms.classifiers.functions.svm_kernels import KernelFunction, PolyKernel, RBFKernel
from algorithms.core.arrays import Floats
from algorithms.core.messages import N_
from algorithms.data.dataset import Dataset
from algorithms.data.limits import check_shape
from algorithms.data.loading import load
from algorithms.data.matching import conform
from algorithms.filters.attributes.nominal_to_binary import NominalToBinary
from algorithms.filters.base import Filter, FilterChain, FittedFilter, chained
from algorithms.filters.cleaning.replace_missing import ReplaceMissingValues
from algorithms.filters.columns import in_place_of_inputs
from algorithms.filters.options import position
from algorithms.filters.transformation.expressions import Calculator
from algorithms.filters.transformation.scaling import Center
from algorithms.schemes.accepts import ANYTHING, Accepts
from algorithms.schemes.options import Option, Role


@dataclass(frozen=True, kw_only=True)
class KernelFilter(Filter):
    """The empirical kernel map (Bennett and Embrechts, 2003)."""

    summary = N_("Replace the attributes by each row's kernel with every training row.")
    help = N_(
        "A linear model on the result is a kernel method. There is an attribute for each row, so "
        "on a large table give a small file of rows to compare with. "
        "Gaps are filled, and labels become 0 and 1."
    )
    accepts = Accepts(inputs=ANYTHING)
    ignored_flags = {"-no-checks": 0}

    file: Annotated[
        str, Option("-F", "initFile", N_("A file of rows to compare with instead"), role=Role.FILE)
    ] = ""
    file_class: Annotated[
        str, Option("-C", "initFileClassIndex", N_("The position of that file's class"))
    ] = ""
    kernel: Annotated[
        KernelFunction, Option("-K", "kernel", N_("How alike two rows are"), common=True)
    ] = field(default_factory=PolyKernel)
    factor: Annotated[
        str,
        Option(
            "-kernel-factor",
            "kernelFactorExpression",
            N_("A formula that multiplies RBFKernel's gamma, in N rows and A attributes"),
        ),
    ] = "1"
    preprocessing: Annotated[
        Filter, Option("-P", "preprocessing", N_("The filter to apply first"), common=True)
    ] = field(default_factory=Center)

    @property
    def keeps_sparse(self) -> bool:
        return False

    @property
    def leaks_target(self) -> bool:
        return self.preprocessing.leaks_target

    def train(self, data: Dataset) -> FittedFilter:
        rows, kernel = data, self.kernel
        if self.file:
            rows = conform(load(self.file), data.header)
            rows = rows.with_class(position(rows, self.file_class or "last"))
        first, rows = chained([self.preprocessing, ReplaceMissingValues(), NominalToBinary()], rows)
        Accepts().check(self.name, rows)
        check_shape(len(data), len(rows))
        if isinstance(kernel, RBFKernel):
            sizes = {"N": float(len(rows)), "A": float(len(rows.names) - len(rows.identifiers))}
            factor = Calculator(rows.take([0]), sizes).values(self.factor)[0]
            kernel = replace(kernel, gamma=kernel.gamma * factor)
        return FilterChain(
            data.header, (*first.filters, Kernels(rows.header, kernel, rows.matrix()))
        )


@dataclass(frozen=True, eq=False)
class Kernels(FittedFilter, tag="kernelfilter/1"):
    kernel: KernelFunction
    points: Floats  # rows by inputs

    @property
    def reads(self) -> Iterable[int]:
        return self.header.inputs

    def transform(self, data: Dataset) -> Dataset:
        check_shape(len(data), len(self.points))
        with np.errstate(all="ignore"):
            table = self.kernel.table(self.points, data.matrix(self.header.inputs))
        return in_place_of_inputs(data, (f"Kernel {row}" for row in range(len(table))), table)
