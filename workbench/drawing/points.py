"""Points on a chart: as markers while they can be told apart, then as a raster."""

from collections.abc import Callable
from typing import Any

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.views.base import Groups
from workbench.drawing.chart import Chart, LegendKey
from workbench.drawing.geometry import AxesTransform, Hit, HitTest
from workbench.drawing.palette import COLOURS, MISSING, colour, rgb

MAX_MARKERS = 6000
_REACH = 9  # pixels within which the pointer finds a point
_MAX_KEYS = 200
_RGBA = np.array([[*rgb(shade), 1] for shade in (*COLOURS, MISSING)], dtype=np.float32)


def group_colours(codes: Any) -> Any:
    """A row of RGBA for each code."""
    return _RGBA.take(np.where(codes < 0, len(COLOURS), codes % len(COLOURS)), axis=0)


def group_keys(groups: Groups, marker: str = "o") -> list[LegendKey]:
    """The legend for the groups that occur."""
    present = np.flatnonzero(np.bincount(np.maximum(groups.codes, -1) + 1)) - 1
    named = [
        LegendKey(groups.labels[code], colour(code), marker)
        for code in present.tolist()[:_MAX_KEYS]
        if code >= 0
    ]
    return named + [LegendKey(groups.ungrouped, MISSING, marker)] * (-1 in present[:1])


def marker_area(count: int) -> float:
    return float(np.clip(900 / np.sqrt(max(count, 1)), 13, 90))


class VisiblePoints:
    """The points that fall inside the chart's axes."""

    def __init__(self, chart: Chart, x: Floats, y: Floats) -> None:
        self.chart, self.x, self.y = chart, x, y
        self._shape = (int(chart.mapping.box[3]) + 1, int(chart.mapping.box[2]) + 1)
        self.rows, self._cells = _cells(chart.mapping, self._shape, x, y)

    def draw(
        self, rgba: Any, areas: Any, marker: str = "o", among: Any = None, **style: Any
    ) -> None:
        """`rgba` has a row for each point; `among` flags the points to draw."""
        kept = slice(None) if among is None else among[self.rows]
        rows = self.rows[kept]
        if len(rows) > MAX_MARKERS:
            self._raster(self._cells[kept], rgba.take(rows, axis=0))
            return
        style = {"edgecolors": self.chart.theme.paper, "linewidths": 0.6, "zorder": 3, **style}
        if len(rows) > 1500 and marker == "o":
            style["linewidths"] = 0
        if style.pop("hollow", False):
            style |= {"facecolors": "none", "edgecolors": rgba[rows], "linewidths": 1.3}
        else:
            style["facecolors"] = rgba[rows]
        sizes = areas[rows] if np.ndim(areas) else areas
        self.chart.axes.scatter(self.x[rows], self.y[rows], sizes, marker=marker, **style)

    def hit_test(self, describe: Callable[[int], str]) -> HitTest:
        """Finds the nearest point in constant time, from a map of the point at each pixel."""
        owners = np.full(self._shape, -1, dtype=np.int32)
        owners.ravel()[self._cells] = self.rows
        mapping, xs, ys = self.chart.mapping, self.x, self.y

        def nearest(x: float, y: float) -> Hit | None:
            across, down = np.subtract(mapping.to_pixels(x, y), mapping.box[:2]).astype(int)
            top, left = max(down - _REACH, 0), max(across - _REACH, 0)
            near = owners[top : down + _REACH + 1, left : across + _REACH + 1]
            downs, acrosses = np.nonzero(near >= 0)
            if not len(downs):
                return None
            best = np.argmin(np.hypot(downs + top - down, acrosses + left - across))
            row = int(near[downs[best], acrosses[best]])
            return Hit(describe(row), row, (float(xs[row]), float(ys[row])))

        return nearest

    def _raster(self, cells: Any, rgba: Any) -> None:
        """Each pixel takes the mean colour of its points, and is stronger where they are many."""
        size = self._shape[0] * self._shape[1]
        weights = rgba[:, 3]
        layers = [np.bincount(cells, rgba[:, part] * weights, size) for part in range(3)]
        sums = np.stack([*layers, np.bincount(cells, weights, size)], axis=-1, dtype=np.float32)
        image = sums.reshape(*self._shape, 4)
        # Widen each point, so that a lone one still shows.
        for _ in range(2 if len(cells) < 60_000 else 1):
            image[1:] += image[:-1].copy()
            image[:, 1:] += image[:, :-1].copy()
        density = image[..., 3].copy()
        image[..., :3] /= np.maximum(density, 1e-9)[..., np.newaxis]
        crowding = np.log1p(density) / max(np.log1p(density.max()), 1e-9)
        image[..., 3] = 0.5 * np.minimum(density, 1) + 0.5 * crowding
        extent = np.ravel(self.chart.mapping.limits)
        self.chart.image((image.clip(0, 1) * 255).astype(np.uint8), extent, zorder=2)


def _cells(mapping: AxesTransform, shape: tuple[int, int], x: Any, y: Any) -> tuple[Any, Any]:
    """The points in view, and the pixel of each as a flat index into an array of `shape`."""
    (left, right), (bottom, top) = mapping.limits
    across, down = (x - left) / (right - left), (top - y) / (top - bottom)
    rows = np.flatnonzero((across >= 0) & (across <= 1) & (down >= 0) & (down <= 1))
    columns = (across[rows] * (shape[1] - 1)).astype(np.int32)
    return rows, (down[rows] * (shape[0] - 1)).astype(np.intp) * shape[1] + columns
