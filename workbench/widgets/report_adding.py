"""Add to report: what a view's widget shows, kept in the workspace as it looks now."""

from collections.abc import Callable
from functools import partial

from algorithms.core.messages import Message, _
from algorithms.data.dataset import Dataset
from algorithms.views.base import Text
from algorithms.views.table import Rows
from workbench.drawing.documents.blocks import Block, Paragraph
from workbench.drawing.labels import one_line
from workbench.drawing.report.pictures import PAGE, figure_block
from workbench.drawing.report.tables import grid_blocks
from workbench.drawing.report.views import ADDED, view_blocks
from workbench.widgets.views.background import RENDER_POOL, BackgroundTask
from workbench.widgets.views.base import SavableWidget
from workbench.widgets.views.figure import FigureWidget
from workbench.widgets.views.steps import StepsWidget
from workbench.widgets.views.table import GridWidget
from workbench.widgets.views.text import TextWidget
from workbench.widgets.views.tree import TreeWidget
from workbench.workspace.report import with_added
from workbench.workspace.session import Session

_LEAST_HEIGHT = 360


def add_to_report(session: Session, widget: SavableWidget) -> None:
    title = one_line(widget.title) or _("Untitled")
    task = _adding(session, title, widget.remark)
    task.done.connect(widget.show_added)
    task.failed.connect(widget.show_error)
    task.start(_printer(widget, title))


def add_rows_to_report(session: Session, data: Dataset) -> None:
    title = one_line(data.relation) or _("Untitled")
    task = _adding(session, title)
    task.failed.connect(session.report)
    task.start(partial(view_blocks, Rows(title, data), ADDED))


def _adding(session: Session, title: str, remark: str = "") -> BackgroundTask:
    def keep(blocks: list[Block]) -> None:
        if blocks:
            under = [Paragraph(remark)] if remark else []
            session.set_draft(with_added(session.workspace, title, [*blocks, *under]))
            session.log(Message("Added to the report: {title}", title=title))

    # The session owns the task, so that it ends even if the student turns to another page.
    task = BackgroundTask(session, RENDER_POOL)
    task.done.connect(keep)
    for ended in (task.done, task.failed):
        ended.connect(task.deleteLater)
    return task


def _printer(widget: SavableWidget, title: str) -> Callable[[], list[Block]]:
    """It runs on another thread, so it touches no widget."""
    match widget:
        case FigureWidget() if widget.canvas.draw is not None:
            # At the page's width its letters keep their size, however wide the screen is.
            wide, tall = widget.saved_size()
            size = (PAGE[0], min(max(PAGE[0] * tall // wide, _LEAST_HEIGHT), PAGE[0]))
            figure = partial(figure_block, widget.saved_drawing(), title, size, widget.canvas.zoom)
            return lambda: [figure()]
        case GridWidget():
            rows = widget.model.rows
            return partial(grid_blocks, widget.model.grid, rows[: ADDED.whole_rows], title)
        case TreeWidget():
            return partial(view_blocks, widget.view, ADDED)
        case TextWidget():
            return partial(view_blocks, Text(title, widget.body))
        case StepsWidget():
            return widget.step_printer()
    return list
