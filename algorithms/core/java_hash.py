"""Java's hash of a string, which seeds some of Weka's schemes and orders some of its lists."""

from collections.abc import Collection

import numpy as np


def java_hash(text: str) -> int:
    units = np.frombuffer(text.encode("utf-16-le", "surrogatepass"), "<u2")[::-1]
    powers = np.full(len(units), 31, dtype=np.int32)
    powers[:1] = 1
    return int((powers.cumprod(dtype=np.int32) * units).sum(dtype=np.int32))


def hash_order(texts: Collection[str]) -> list[str]:
    """As a Java hash table lists them, if they were put in it in this order."""
    size = 16
    while len(texts) > 0.75 * size:
        size *= 2

    def bucket(text: str) -> int:
        code = java_hash(text) & 0xFFFFFFFF
        return (code ^ code >> 16) % size

    return sorted(texts, key=bucket)
