"""Where the nodes of a tree go: tidy, without overlap, and without recursion."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from algorithms.core.arrays import Flags, Indices


class TreeIndex:
    """Children, depths and paths of a tree whose parents come before their children."""

    def __init__(self, parents: Indices) -> None:
        self.parents = parents
        self._order = np.argsort(parents, kind="stable")
        self._starts = np.searchsorted(parents[self._order], np.arange(-1, len(parents) + 1))
        self.child_counts = np.diff(self._starts)[1:]
        # Pointer jumping: each round doubles how far up every node has counted.
        self.depths = (parents >= 0).astype(np.int32)
        above = parents.copy()
        while len(rising := np.flatnonzero(above >= 0)):
            self.depths[rising] += self.depths[above[rising]]
            above[rising] = above[above[rising]]

    def children(self, node: int) -> list[int]:
        """The children of -1 are the roots."""
        children: list[int] = self._order[self._starts[node + 1] : self._starts[node + 2]].tolist()
        return children

    def path(self, node: int) -> list[int]:
        """From the root down to `node`."""
        nodes = []
        while node >= 0:
            nodes.append(node)
            node = int(self.parents[node])
        return nodes[::-1]

    def shown(self, opened: Flags) -> list[int]:
        """The nodes whose ancestors are all open, level by level."""
        nodes = self.children(-1)
        for node in nodes:
            if opened[node]:
                nodes.extend(self.children(node))
        return nodes


@dataclass
class _Contour:
    """A subtree's extent on each level, deepest first; `shift` applies to all of it."""

    lows: list[float]
    highs: list[float]
    shift: float = 0.0

    def clearance(self, other: "_Contour") -> float:
        """How far `other` must move to lie after this one on every level that they share."""
        pairs = zip(reversed(self.highs), reversed(other.lows), strict=False)
        return max(high - low for high, low in pairs) + self.shift - other.shift

    def joined(self, other: "_Contour") -> "_Contour":
        """The shallower is written into the deeper, which keeps the whole layout linear."""
        if len(self.lows) >= len(other.lows):
            lag = other.shift - self.shift
            self.highs[-len(other.highs) :] = [high + lag for high in other.highs]
            return self
        lag = self.shift - other.shift
        other.lows[-len(self.lows) :] = [low + lag for low in self.lows]
        return other


def tidy_centres(parents: Sequence[int], breadths: Sequence[float], gap: float) -> list[float]:
    """Each node's centre along its level, after Reingold and Tilford (1981).

    A parent is centred on its children, and subtrees are packed as closely as `gap` allows.
    """
    count = len(parents)
    children: list[list[int]] = [[] for _ in range(count + 1)]  # the last holds the roots
    for node, parent in enumerate(parents):
        children[parent].append(node)
    offsets = [0.0] * (count + 1)
    contours: dict[int, _Contour] = {}
    for node in range(count - 1, -2, -1):
        contour = _packed(children[node], contours, offsets)
        half = (breadths[node] + gap) / 2 if node >= 0 else 0.0
        contour.lows.append(-half - contour.shift)
        contour.highs.append(half - contour.shift)
        contours[node] = contour
    for node, parent in enumerate(parents):
        offsets[node] += offsets[parent]
    return offsets[:count]


def _packed(siblings: list[int], contours: dict[int, _Contour], offsets: list[float]) -> _Contour:
    """Put siblings side by side, centred on 0."""
    if not siblings:
        return _Contour([], [])
    contour = contours.pop(siblings[0])
    for sibling in siblings[1:]:
        following = contours.pop(sibling)
        offsets[sibling] = contour.clearance(following)
        following.shift += offsets[sibling]
        contour = contour.joined(following)
    middle = offsets[siblings[-1]] / 2
    for sibling in siblings:
        offsets[sibling] -= middle
    contour.shift -= middle
    return contour
