"""A confusion matrix whose cells open their rows."""

from functools import partial

from algorithms.core.messages import _
from algorithms.views.table import Confusion
from workbench.drawing.confusion import cell_rows, cell_title, confusion_table, draw_confusion
from workbench.drawing.geometry import Hit
from workbench.drawing.grid import Grid, write_csv
from workbench.drawing.rendering import PICTURE_FORMATS
from workbench.widgets.views.base import Writer
from workbench.widgets.views.controls import add_choice, tool_button
from workbench.widgets.views.figure import FigureWidget
from workbench.widgets.views.table import copy_grid


class ConfusionWidget(FigureWidget):
    formats = (*PICTURE_FORMATS, "csv")

    def __init__(self, view: Confusion) -> None:
        super().__init__(view.title)
        self.view, self._grid = view, Grid.of_table(confusion_table(view))
        labels = view.data.class_attribute.labels
        # The boxes are the keyboard's way to a cell.
        self.actual = add_choice(self.controls, _("Actual"), labels)
        self.predicted = add_choice(self.controls, _("Predicted"), labels)
        self.rows_button = tool_button(_("Show rows"), _("Open the rows of this cell"), self._open)
        self.controls.addWidget(self.rows_button)
        tip = _("Copy the counts as a table")
        self.table_button = tool_button(_("Copy table"), tip, self._copy_table)
        self.buttons.addWidget(self.table_button)
        self.hint.setText(_("Click a cell for its rows"))
        self.canvas.clicked.connect(self._open_cell)
        self.canvas.show_drawing(partial(draw_confusion, view))

    def writer(self, file_format: str) -> Writer:
        if file_format == "csv":
            return partial(write_csv, grid=self._grid, rows=range(self._grid.length))
        return super().writer(file_format)

    def _copy_table(self) -> None:
        copy_grid(self, self._grid, range(self._grid.length))

    def _open_cell(self, hit: Hit | None) -> None:
        if hit:
            self.actual.setCurrentIndex(hit.item // self._grid.length)
            self.predicted.setCurrentIndex(hit.item % self._grid.length)
            self._open()

    def _open(self) -> None:
        cell = (self.view, self.actual.currentIndex(), self.predicted.currentIndex())
        self.open_rows(partial(cell_rows, *cell), cell_title(*cell))
