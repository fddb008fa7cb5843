"""Where a picture's values lie on screen, and what is under the pointer. In logical pixels."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

_MIN_ZOOM_SHARE = 1e-5

Span: TypeAlias = tuple[float, float]
AxisLimits: TypeAlias = tuple[Span, Span]  # the values at left and right, and at bottom and top
Rect: TypeAlias = tuple[float, float, float, float]  # left, top, width, height


@dataclass(frozen=True)
class Hit:
    """What lies under the pointer."""

    tip: str
    item: int = -1  # a row, a node or a cell, as the picture numbers them
    place: tuple[float, float] | None = None  # its values, where it is a point to ring


HitTest: TypeAlias = Callable[[float, float], Hit | None]  # given the values of x and y


@dataclass(frozen=True)
class AxesTransform:
    box: Rect
    limits: AxisLimits

    def to_pixels(self, x: float, y: float) -> tuple[float, float]:
        (left, top, width, height), ((x0, x1), (y0, y1)) = self.box, self.limits
        return left + (x - x0) / (x1 - x0) * width, top + (y1 - y) / (y1 - y0) * height

    def to_values(self, across: float, down: float) -> tuple[float, float]:
        (left, top, width, height), ((x0, x1), (y0, y1)) = self.box, self.limits
        return x0 + (across - left) / width * (x1 - x0), y1 - (down - top) / height * (y1 - y0)

    @property
    def unit(self) -> tuple[float, float]:
        """The pixels that one unit of x, and one of y, takes."""
        (x0, x1), (y0, y1) = self.limits
        return self.box[2] / abs(x1 - x0), self.box[3] / abs(y1 - y0)

    def holds(self, across: float, down: float) -> bool:
        left, top, width, height = self.box
        return left <= across <= left + width and top <= down <= top + height


@dataclass(frozen=True, eq=False)
class Frame:
    """A rendered picture."""

    pixels: NDArray[np.uint8]  # rows by columns by RGBA
    ratio: float  # device pixels to a logical one
    mapping: AxesTransform
    home: AxisLimits  # before any zoom
    hit_tests: tuple[HitTest, ...]
    min_span: tuple[float, float]  # the shortest span worth zooming to, along x and along y

    def hit(self, across: float, down: float) -> Hit | None:
        if not self.mapping.holds(across, down):
            return None
        x, y = self.mapping.to_values(across, down)
        return next(filter(None, (hit_test(x, y) for hit_test in reversed(self.hit_tests))), None)


def nearest_index(value: float, count: int) -> int:
    """Which of the positions 0 to `count - 1` is nearest."""
    return min(max(round(value), 0), count - 1)


def zoomed(
    span: Span, home: Span, factor: float, about: float, shift: float = 0.0, min_span: float = 0.0
) -> Span:
    """`span` magnified about a value and moved by a share of itself, kept inside `home`."""
    whole = home[1] - home[0]
    start, end, pivot = ((value - home[0]) / whole for value in (*span, about))
    finest = max(_MIN_ZOOM_SHARE, max(min_span, 1e-11 * max(map(abs, home))) / abs(whole))
    length = min(max((end - start) / factor, finest), 1.0)
    if length > 0.999:
        return home
    start = pivot - (pivot - start) * length / (end - start) + shift * length
    start = min(max(start, 0.0), 1.0 - length)
    return home[0] + start * whole, home[0] + (start + length) * whole
