"""The kernels of a support vector machine: how alike two rows are."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import reduce
from typing import TYPE_CHECKING, Annotated, TypeAlias

import numpy as np

from algorithms.core.arrays import Floats, Indices, Matrix, frozen, frozen_indices
from algorithms.core.formats import shortest
from algorithms.core.kernels import kernel
from algorithms.core.messages import N_
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Scheme

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# Rows by inputs. Only the linear kernel takes sparse ones.
InputRows: TypeAlias = "Floats | csr_array"

Exponent: TypeAlias = Annotated[
    float, Option("-E", "exponent", N_("The power"), above=0, at_most=100, common=True)
]
_BLOCK_CELLS = 1 << 16  # stays in the processor's cache


@dataclass(frozen=True, kw_only=True)
class KernelFunction(Scheme, ABC):
    family = "kernel"
    ignored_flags = {"-C": 1, "-no-checks": 0}

    @property
    def is_linear(self) -> bool:
        return False

    @abstractmethod
    def table(self, left: Floats, right: Floats) -> Floats:
        """The kernel of each row of `left` with each row of `right`."""

    @abstractmethod
    def text(self) -> str: ...

    def gram_matrix(self, points: InputRows) -> Floats:
        """The kernel of each row with each."""
        if isinstance(points, np.ndarray):
            return self.table(points, points)
        table = np.zeros((points.shape[0],) * 2)
        _add_products(_compressed(points), _compressed(points.tocsc()), table)
        return table

    def sums(self, points: InputRows, vectors: InputRows, weights: Floats) -> Floats:
        """For each point, the weighted sum of its kernels with the vectors."""
        if self.is_linear:
            return np.asarray(points @ (weights @ vectors))
        batches = row_batches(len(points), len(vectors))
        return np.concatenate([self.table(points[rows], vectors) @ weights for rows in batches])


@dataclass(frozen=True, kw_only=True)
class PolyKernel(KernelFunction):
    """K(x, y) = (x·y)^p, or (x·y + 1)^p with the lower-order terms."""

    summary = N_("The dot product to a power; with power 1, a linear machine.")

    exponent: Exponent = 1.0
    lower_order: Annotated[
        bool, Option("-L", "useLowerOrder", N_("Add 1 to the dot product first"))
    ] = False

    @property
    def is_linear(self) -> bool:
        return self.exponent == 1 and not self.lower_order

    def table(self, left: Floats, right: Floats) -> Floats:
        products = left @ right.T
        if self.lower_order:
            products += 1
        if self.exponent in range(1, 10):  # Multiplying is several times quicker than a power.
            return reduce(np.multiply, [products] * int(self.exponent))
        return np.asarray(products**self.exponent)

    def text(self) -> str:
        power = "" if self.exponent == 1 else f"^{shortest(self.exponent)}"
        name = "Poly Kernel" if power else "Linear Kernel"
        if self.lower_order:
            product = f"(<x,y> + 1){power}" if power else "<x,y> + 1"
            return f"{name} with lower order: K(x,y) = {product}"
        return f"{name}: K(x,y) = <x,y>{power}"


@dataclass(frozen=True, kw_only=True)
class NormalizedPolyKernel(PolyKernel):
    """K(x, y) / √(K(x, x) K(y, y)), where K is the polynomial kernel."""

    summary = N_("The polynomial kernel, scaled so that each row scores 1 with itself.")

    exponent: Exponent = 2.0

    @property
    def is_linear(self) -> bool:
        return False

    def table(self, left: Floats, right: Floats) -> Floats:
        def lengths(rows: Floats) -> Floats:
            squares = np.square(rows).sum(axis=1) + self.lower_order
            return np.where(squares > 0, squares ** (self.exponent / 2), np.inf)

        return super().table(left, right) / lengths(left)[:, None] / lengths(right)

    def text(self) -> str:
        power = shortest(self.exponent)
        if self.lower_order:
            return (
                f"Normalized Poly Kernel with lower order: K(x,y) = (<x,y>+1)^{power}/"
                f"((<x,x>+1)^{power}*(<y,y>+1)^{power})^(1/2)"
            )
        return f"Normalized Poly Kernel: K(x,y) = <x,y>^{power}/(<x,x>^{power}*<y,y>^{power})^(1/2)"


@dataclass(frozen=True, kw_only=True)
class RBFKernel(KernelFunction):
    """K(x, y) = exp(−γ |x − y|²)."""

    summary = N_("A bell curve of the distance between two rows.")

    gamma: Annotated[
        float,
        Option("-G", "gamma", N_("How fast likeness falls with distance"), above=0, common=True),
    ] = 0.01

    def table(self, left: Floats, right: Floats) -> Floats:
        return np.exp(-self.gamma * _squared_distances(left, right))

    def text(self) -> str:
        return f"RBF Kernel: K(x,y) = exp(-{shortest(self.gamma)}*(x-y)^2)"


@dataclass(frozen=True, kw_only=True)
class Puk(KernelFunction):
    """The Pearson VII universal kernel (Üstün, Melssen and Buydens, 2006)."""

    summary = N_("Pearson’s universal kernel: a peak whose width and tails can both be set.")

    omega: Annotated[
        float, Option("-O", "omega", N_("How thin the tails are"), at_least=0.01, common=True)
    ] = 1.0
    sigma: Annotated[
        float, Option("-S", "sigma", N_("The width of the peak"), at_least=1e-100, common=True)
    ] = 1.0

    def table(self, left: Floats, right: Floats) -> Floats:
        stretch = 4 * (2 ** (1 / self.omega) - 1) / self.sigma / self.sigma
        return np.asarray((1 + stretch * _squared_distances(left, right)) ** -self.omega)

    def text(self) -> str:
        return "Puk kernel"


def row_batches(rows: int, width: int) -> list[slice]:
    """Blocks of rows whose kernel tables stay small."""
    size = max(128, _BLOCK_CELLS // max(width, 1))
    return [slice(start, start + size) for start in range(0, rows, size)]


_Compressed: TypeAlias = tuple[Indices, Indices, Floats]


def _compressed(cells: "csr_array") -> _Compressed:
    return frozen_indices(cells.indptr), frozen_indices(cells.indices), frozen(cells.data)


@kernel
def _add_products(by_row: _Compressed, by_column: _Compressed, table: Matrix[Floats]) -> None:
    """The rows' dot products. SciPy takes several times as long, as it makes a sparse answer."""
    row_starts, columns, row_values = by_row
    column_starts, rows, column_values = by_column
    for row in range(len(table)):
        for cell in range(row_starts[row], row_starts[row + 1]):
            column, value = columns[cell], row_values[cell]
            for other in range(column_starts[column], column_starts[column + 1]):
                if rows[other] > row:
                    break
                table[row, rows[other]] += value * column_values[other]
        for earlier in range(row):
            table[earlier, row] = table[row, earlier]


def _squared_distances(left: Floats, right: Floats) -> Floats:
    squares = left @ (-2 * right.T)
    squares += np.square(left).sum(axis=1)[:, None]
    squares += np.square(right).sum(axis=1)
    return np.asarray(np.maximum(squares, 0, out=squares))
