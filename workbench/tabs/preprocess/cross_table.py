"""Two attributes against each other: the counts, the test and the stacked bars."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from algorithms.core.messages import PukekoError, _
from algorithms.data.dataset import Dataset
from algorithms.runs.cross_table import CrossTable, cross_table, first_pair
from workbench.jobs.pool import JobPool, LatestJob
from workbench.widgets.controls import (
    button,
    check_box,
    column,
    combo,
    label,
    row,
    signals_blocked,
    splitter,
)
from workbench.widgets.pages import Container
from workbench.widgets.views.controls import paragraph
from workbench.widgets.views.factory import view_widget

_ROWS_IN_VIEW = 8


class CrossTablePage(QWidget):
    chosen = Signal()  # a pair of attributes

    def __init__(self, jobs: JobPool) -> None:
        super().__init__()
        self._job, self._data = LatestJob(jobs, self), Dataset((), ())
        self.crossed: CrossTable | None = None
        self.rows, self.columns = combo(_("Down the side")), combo(_("Across the top"))
        self.expected = check_box(_("Expected counts"), False)
        self.figures, self.sentence = label(role="heading"), paragraph()
        self.table, self.picture = Container(), Container()
        self._split = splitter("", [1, 1], self.table, self.picture, upright=True)
        choices = row(
            label(_("Down the side")),
            self.rows,
            button(_("Swap"), self._swap),
            label(_("Across the top")),
            self.columns,
        )
        for box in (self.rows, self.columns):
            choices.setStretchFactor(box, 1)
            box.currentIndexChanged.connect(self._request)
        test = row(self.figures, self.sentence, self.expected, grow=self.sentence)
        test.setSpacing(12)
        self.setLayout(column(choices, test, self._split, grow=self._split))
        self.expected.toggled.connect(self._show_table)

    def show_data(self, data: Dataset, selected: int | None, kept: tuple[str, ...] = ()) -> None:
        """With the attributes that `kept` names, if both are there still."""
        self._data = data
        still = [data.index_of(name) for name in kept if name in data.names]
        pair = still if len(still) == 2 else first_pair(data, selected)
        with signals_blocked(self.rows, self.columns):
            for box, place in zip((self.rows, self.columns), pair, strict=True):
                box.clear()
                box.addItems(list(data.names))
                box.setCurrentIndex(place)
        self._request()

    @property
    def names(self) -> tuple[str, str]:
        return self.rows.currentText(), self.columns.currentText()

    def _swap(self) -> None:
        self.show_data(self._data, None, self.names[::-1])

    def _request(self) -> None:
        pair = self.rows.currentIndex(), self.columns.currentIndex()
        self.chosen.emit()
        self._job.submit(cross_table, self._data, *pair, done=self._show, failed=self._show_error)

    def _show(self, crossed: CrossTable) -> None:
        self.crossed = crossed
        self.figures.setText(crossed.figures())
        self.sentence.setText(" ".join(map(str, crossed.sentences())))
        self._show_table()
        self.picture.set_content(view_widget(crossed.bars()))
        lines = min(len(crossed.row_labels) + 1, _ROWS_IN_VIEW) + 3.0  # with the heading and Copy
        height = min(
            int(lines * (self.fontMetrics().height() + 7)), self._split.height() * 11 // 20
        )
        self._split.setSizes([height, self._split.height() - height])

    def _show_table(self) -> None:
        if crossed := self.crossed:
            table = crossed.expected_table() if self.expected.isChecked() else crossed.table()
            self.table.set_content(view_widget(table))

    def _show_error(self, error: PukekoError) -> None:
        self.crossed = None
        self.figures.clear()
        self.sentence.setText(str(error))
        for slot in (self.table, self.picture):
            slot.set_content(None)
