"""The picture of a view as it first appears, for a report or a script."""

from pathlib import Path

from algorithms.core.files import PathLike, replacing
from algorithms.core.messages import Message, PukekoError
from algorithms.views.base import Alternatives, View
from algorithms.views.hierarchy import Dendrogram, Tree
from algorithms.views.plot import Plot, Scatter, ThresholdCurves
from algorithms.views.table import Confusion
from workbench.drawing.merge_layout import MergeLayout, naming_column
from workbench.drawing.rendering import PICTURE_FORMS, Drawing, Size, drawing, figure_bytes
from workbench.drawing.scatter_points import Look
from workbench.drawing.thresholds import curves_plot
from workbench.drawing.tree_diagram import first_diagram

PAGE = (640, 860)  # the room on a printed page, in pixels
SIZE = (560, 380)


def first_drawing(view: View, size: Size = SIZE, room: Size = PAGE) -> tuple[Drawing, Size] | None:
    """None for a view that is no picture. Trees and dendrograms may grow to fill `room`."""
    match view:
        case Plot():
            return drawing("plot", view), size
        case Scatter():
            return drawing("scatter", view, Look(view.x, view.y)), size
        case ThresholdCurves():
            return drawing("plot", curves_plot(view, is_roc=True)), size
        case Confusion():
            side = min(170 + 46 * len(view.counts), room[0] - 120)
            return drawing("confusion", view), (side + 120, side)
        case Dendrogram():
            tall = len(view.data) * 16 + 110
            draw = drawing("dendrogram", MergeLayout(view), view.clusters, naming_column(view.data))
            return draw, (size[0], tall if tall <= room[1] else size[1])
        case Tree():
            from workbench.drawing.tree import cards_of

            diagram = first_diagram(cards_of(view), room)
            return drawing("tree", view, diagram.opened, diagram.sideways), size
    return None


def save_picture(view: View, path: PathLike, size: Size = SIZE) -> None:
    """Write a PNG, an SVG or a PDF, by the suffix of `path`."""
    form = Path(path).suffix[1:].lower()
    if form not in PICTURE_FORMS:
        raise PukekoError(Message("A picture’s file name ends in .png, .svg or .pdf."))
    while isinstance(view, Alternatives) and view.views:
        view = view.views[view.first]
    if not (picture := first_drawing(view, size, (4000, 4000))):
        raise PukekoError(Message("{title} is not a single picture.", title=view.title))
    with replacing(path) as file:
        file.write(figure_bytes(*picture, form))
