"""Shannon's entropy of counts, H = −Σ p log₂ p, where p is a count's share of the total n.

It is found as (n ln n − Σ c ln c) / (n ln 2), as in Weka, so that moving one row between
two sets changes only two terms.
"""

import math

from algorithms.core.arrays import Floats
from algorithms.core.kernels import kernel

LN2 = math.log(2)  # nats in a bit


def entropy(counts: Floats) -> float:
    """In bits, from one count or weight for each class."""
    present = [count for count in counts.tolist() if count > 0]
    total = sum(present)
    if len(present) < 2:
        return 0.0
    return (total * math.log(total) - sum(n * math.log(n) for n in present)) / (total * LN2)


@kernel(inline=True)
def x_log_x(x: float) -> float:
    """x ln x, which tends to 0 as x does."""
    return x * math.log(x) if x > 0 else 0.0
