"""Cut points found without the class."""

import math

import numpy as np

from algorithms.core.arrays import Floats, frozen, ordered_sum
from algorithms.core.kernels import kernel
from algorithms.filters.binning.bins import MAX_BINS, midpoint
from algorithms.stats.describe import KnownValues


def bin_width(known: KnownValues, bins: int) -> float:
    low, high = known.extent
    return (high - low) / bins if math.isfinite(high - low) else high / bins - low / bins


def equal_width_cuts(known: KnownValues, bins: int) -> Floats:
    width = bin_width(known, bins)
    if not width > 0:
        return np.empty(0)
    low, steps = known.extent[0], np.arange(1, bins)
    if math.isinf(width * bins):
        return np.unique((low / 2 + width / 2 * steps) * 2)
    return np.unique(low + width * steps)


def width_entropies(known: KnownValues, most_bins: int) -> Floats:
    """The leave-one-out entropy with 1, 2, ... bins; infinite where a bin weighs less than 2."""
    entropies = np.full(most_bins, np.inf)
    if not bin_width(known, most_bins) > 0:
        return entropies
    values, weights = known.ascending
    below = np.append(0.0, np.cumsum(weights))
    for bins in range(1, min(most_bins, int(known.weight // 2)) + 1):
        ends = np.searchsorted(values, equal_width_cuts(known, bins), side="right")
        sizes = np.diff(below[ends], prepend=0.0, append=below[-1])
        if sizes.min() >= 2:
            entropies[bins - 1] = -sizes @ (np.log(sizes - 1) - math.log(bin_width(known, bins)))
    return entropies


def equal_frequency_cuts(known: KnownValues, bins: int, bin_weight: float = 0.0) -> Floats:
    """A positive `bin_weight` decides the number of bins instead."""
    values, weights = known.ascending
    total = ordered_sum(weights)
    most = int(min(total / bin_weight, MAX_BINS - 1)) if bin_weight > 0 else bins - 1
    cuts = np.empty(most)
    first_target = bin_weight if bin_weight > 0 else total / bins
    return cuts[: _share_out(frozen(values), frozen(weights), total, first_target, cuts)]


@kernel(plain_below=30_000)
def _share_out(values: Floats, weights: Floats, left: float, target: float, cuts: Floats) -> int:
    """Cut whenever a bin has its share, then share what is left among the bins still to come."""
    made, held = 0, 0.0
    uncut, held_at_uncut = -1, 0.0  # the last boundary passed
    for row in range(len(values) - 1):
        held += weights[row]
        left -= weights[row]
        if values[row] == values[row + 1] or made == len(cuts):
            continue
        if held < target:
            uncut, held_at_uncut = row, held
            continue
        if uncut >= 0 and target - held_at_uncut < held - target:
            cuts[made] = midpoint(values[uncut], values[uncut + 1])
            held -= held_at_uncut
            uncut, held_at_uncut = row, held
        else:
            cuts[made] = midpoint(values[row], values[row + 1])
            held, uncut = 0.0, -1
        made += 1
        target = (left + held) / (len(cuts) + 1 - made)
    if made < len(cuts) and uncut >= 0:
        cuts[made] = midpoint(values[uncut], values[uncut + 1])
        made += 1
    return made
