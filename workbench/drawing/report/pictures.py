"""The picture of a view as it first appears, for a report or a script."""

import struct
from functools import partial
from pathlib import Path

from algorithms.core.files import PathLike, replacing
from algorithms.core.messages import Message, PukekoError
from algorithms.views.base import Alternatives, View
from algorithms.views.hierarchy import Dendrogram, Tree
from algorithms.views.plot import Plot, Scatter, ThresholdCurves
from algorithms.views.table import Confusion
from workbench.drawing.confusion import draw_confusion
from workbench.drawing.curves import curves_plot
from workbench.drawing.dendrogram import DendrogramLayout, draw_dendrogram, naming_column
from workbench.drawing.documents.blocks import Figure
from workbench.drawing.fonts import text_width
from workbench.drawing.geometry import AxisLimits
from workbench.drawing.plot import draw_plot
from workbench.drawing.rendering import EXPORT_RATIO, PICTURE_FORMATS, Drawing, Size, figure_bytes
from workbench.drawing.scatter import ScatterSettings, draw_scatter
from workbench.drawing.tree import MeasuredTree, draw_tree, initial_diagram

PAGE = (640, 860)  # the room on a printed page, in pixels
SIZE = (560, 380)
_PNG_SIZE_AT = 16


def initial_drawing(
    view: View, size: Size = SIZE, room: Size = PAGE
) -> tuple[Drawing, Size] | None:
    """None for a view that is no picture. Trees and dendrograms may grow to fill `room`."""
    match view:
        case Plot():
            return partial(draw_plot, view), size
        case Scatter():
            return partial(draw_scatter, view, ScatterSettings(view.x, view.y)), size
        case ThresholdCurves():
            return partial(draw_plot, curves_plot(view)), size
        case Confusion():
            side = min(170 + 46 * len(view.counts), room[0] - 120)
            return partial(draw_confusion, view), (side + 120, side)
        case Dendrogram():
            tall = len(view.data) * 16 + 110
            draw = partial(
                draw_dendrogram, DendrogramLayout(view), view.clusters, naming_column(view.data)
            )
            return draw, (size[0], tall if tall <= room[1] else size[1])
        case Tree():
            diagram = initial_diagram(MeasuredTree(view, text_width), room)
            return partial(draw_tree, view, diagram.opened, diagram.sideways), size
    return None


def figure_block(
    draw: Drawing, caption: str, size: Size = SIZE, limits: AxisLimits | None = None
) -> Figure:
    """A tree takes the size that it needs, so the size is read from the picture."""
    png = figure_bytes(draw, size, "png", limits)
    width, height = (side / EXPORT_RATIO for side in struct.unpack_from(">II", png, _PNG_SIZE_AT))
    return Figure(png, width, height, caption)


def save_picture(view: View, path: PathLike, size: Size = SIZE) -> None:
    """Write a PNG, an SVG or a PDF, by the suffix of `path`."""
    file_format = Path(path).suffix[1:].lower()
    if file_format not in PICTURE_FORMATS:
        raise PukekoError(Message("A picture’s file name ends in .png, .svg or .pdf."))
    while isinstance(view, Alternatives) and view.views:
        view = view.views[view.first]
    if not (picture := initial_drawing(view, size, (4000, 4000))):
        raise PukekoError(Message("{title} is not a single picture.", title=view.title))
    with replacing(path) as file:
        file.write(figure_bytes(*picture, file_format))
