"""A drawing made into pixels for the screen, or into a file's bytes.

matplotlib is safe on one thread only. It is slow to load, so this package imports it in functions.
"""

import io
import math
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from workbench.drawing.chart import Chart
from workbench.drawing.geometry import AxesTransform, AxisLimits, Frame
from workbench.drawing.palette import LIGHT, Theme

# A `draw_` function with all but its last argument bound, as `partial(draw_plot, plot)`.
Drawing: TypeAlias = Callable[[Chart], None]
Size: TypeAlias = tuple[int, int]

PICTURE_FORMATS = ("png", "svg", "pdf")
EXPORT_RATIO = 2.5
_MAX_PIXELS = 40e6
_MAX_SIDE = 30_000


def render(
    draw: Drawing,
    size: Size,
    theme: Theme,
    ratio: float = 1.0,
    limits: AxisLimits | None = None,
    text_zoom: float = 1.0,
) -> Frame:
    """Larger text is a smaller chart, drawn at a higher resolution."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg

    chart = _drawn(draw, (round(size[0] / text_zoom), round(size[1] / text_zoom)), theme, limits)
    chart.figure.set_dpi(72 * ratio * text_zoom)
    canvas: Any = FigureCanvasAgg(chart.figure)
    canvas.draw()
    pixels = np.array(canvas.buffer_rgba())
    # Hit tests hold large arrays and point back at the chart; the cycle would keep them alive.
    hit_tests, chart.hit_tests = tuple(chart.hit_tests), []
    left, top, width, height = (side * text_zoom for side in chart.mapping.box)
    mapping = AxesTransform((left, top, width, height), chart.mapping.limits)
    return Frame(pixels, ratio, mapping, chart.home, hit_tests, chart.min_span)


def figure_bytes(
    draw: Drawing, size: Size, file_format: str, limits: AxisLimits | None = None
) -> bytes:
    """A "png", "svg" or "pdf" on a light background."""
    file = io.BytesIO()
    chart = _drawn(draw, size, LIGHT, limits)
    sides = (chart.width, chart.height)
    ratio = min(EXPORT_RATIO, (_MAX_PIXELS / math.prod(sides)) ** 0.5, _MAX_SIDE / max(sides))
    chart.figure.savefig(file, format=file_format, dpi=72 * ratio)
    return file.getvalue()


def _drawn(draw: Drawing, size: Size, theme: Theme, limits: AxisLimits | None) -> Chart:
    chart = Chart(*size, theme, limits)
    with np.errstate(all="ignore"):
        draw(chart)
    return chart
