"""Array types, the conversions that give a kernel its declared arrays, and careful arithmetic."""

import math
from typing import Annotated, Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.int32]
Flags: TypeAlias = NDArray[np.bool_]

_Array = TypeVar("_Array", bound=NDArray[Any])

# To a kernel an array has one dimension, unless it says otherwise, as in `Matrix[Floats]`.
Matrix: TypeAlias = Annotated[_Array, 2]
Cube: TypeAlias = Annotated[_Array, 3]


def read_only(array: _Array) -> _Array:
    """Return the array itself if it is already read-only, so that shared columns stay shared."""
    if not array.flags.writeable:
        return array
    view = array.view()
    view.flags.writeable = False
    return view


def frozen(values: ArrayLike) -> Floats:
    """Return a read-only, contiguous float64 array, copying only if it must."""
    return read_only(np.ascontiguousarray(values, dtype=np.float64))


def frozen_indices(values: ArrayLike) -> Indices:
    """Return a read-only, contiguous int32 array, copying only if it must."""
    return read_only(np.ascontiguousarray(values, dtype=np.int32))


def flagged(flags: Flags) -> Indices:
    return np.flatnonzero(flags).astype(np.int32)


def distinct(values: _Array) -> _Array:
    """`np.unique`, which without counts spends a hundredth of a second importing masked arrays."""
    return np.unique(values, return_counts=True)[0]  # type: ignore[return-value]


def first_least(values: Floats, rounding: float) -> int:
    """The first place within `rounding` of the least value, so that no processor chooses a tie."""
    return int(np.argmax(values <= np.fmin.reduce(values) + rounding))


def divided(above: Floats, below: Floats, otherwise: float = 0.0) -> Floats:
    """`above / below` in the shape of `above`, with `otherwise` where `below` is not positive."""
    quotients = np.full(above.shape, otherwise, dtype=np.float64)
    return np.asarray(np.divide(above, below, out=quotients, where=below > 0))


def ratio(above: float, below: float) -> float:
    """`above / below`. Over 0, a positive number gives infinity and any other NaN."""
    if below:
        return above / below
    return math.inf if above > 0 else math.nan


def stable_argsort(keys: Indices) -> Indices:
    """The places by rising key, equal keys in their own order. Quicker than NumPy's stable sort."""
    # With the place in the low bits no two keys tie, so the quick unstable sort will do.
    packed = (keys.astype(np.int64) << 32) | np.arange(len(keys))
    return (np.sort(packed) & 0xFFFFFFFF).astype(np.int32)


def ordered_sum(values: Floats) -> float:
    """Add from left to right, as Weka does: `np.sum` adds in pairs, which can flip a tie."""
    return float(np.cumsum(values)[-1]) if len(values) else 0.0
