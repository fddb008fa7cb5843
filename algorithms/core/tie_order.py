"""The order in which Weka's unstable quicksort leaves equal numbers, where a user can see it."""

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arrays import Floats, Indices, frozen
from algorithms.core.kernels import kernel


def weka_order(values: ArrayLike) -> Indices:
    """The positions of the values from smallest to largest, with missing ones last."""
    keys = np.asarray(values, dtype=np.float64)
    order = np.arange(len(keys), dtype=np.int32)
    pending = np.empty(2 * len(keys) + 4, dtype=np.int32)
    quicksort(frozen(np.where(np.isnan(keys), np.finfo(np.float64).max, keys)), order, pending)
    return order


@kernel(inline=True)
def _put_in_order(keys: Floats, order: Indices, earlier: int, later: int) -> None:
    if keys[order[earlier]] > keys[order[later]]:
        order[earlier], order[later] = order[later], order[earlier]


@kernel
def quicksort(keys: Floats, order: Indices, pending: Indices) -> None:
    """Median of three. `pending` is a stack of the first and last places of each segment."""
    pending[0], pending[1], top = 0, len(order) - 1, 2
    while top:
        top -= 2
        first, last = int(pending[top]), int(pending[top + 1])
        if last - first == 1:
            _put_in_order(keys, order, first, last)
        if last - first < 2:
            continue
        middle = (first + last) // 2
        _put_in_order(keys, order, first, middle)
        _put_in_order(keys, order, first, last)
        _put_in_order(keys, order, middle, last)
        if last - first == 2:
            continue
        order[middle], order[last - 1] = order[last - 1], order[middle]
        pivot = keys[order[last - 1]]
        left, right = first, last - 1
        while True:
            left, right = left + 1, right - 1
            while keys[order[left]] < pivot:
                left += 1
            while keys[order[right]] > pivot:
                right -= 1
            if left >= right:
                break
            order[left], order[right] = order[right], order[left]
        order[left], order[last - 1] = order[last - 1], order[left]
        pending[top], pending[top + 1] = first, left - 1
        pending[top + 2], pending[top + 3] = left + 1, last
        top += 4
