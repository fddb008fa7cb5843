"""The pages that a result computes on demand: Working, Predict and Decision regions."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import (
    QComboBox,
    QFormLayout,
    QLineEdit,
    QProgressBar,
    QSpinBox,
    QSplitter,
    QWidget,
)
from shiboken6 import isValid

from algorithms.core.formats import fixed
from algorithms.core.messages import N_, Message, PukekoError, _
from algorithms.core.short_names import ShortNames
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.data.saving import save
from algorithms.runs.base import Result
from algorithms.schemes.scheme import Focus
from algorithms.views.base import View
from algorithms.views.step import Step
from algorithms.views.table import Rows
from workbench.drawing.palette import colour
from workbench.jobs import tasks
from workbench.jobs.pool import JobPool, LatestJob
from workbench.widgets import dialogs
from workbench.widgets.controls import (
    ShortLabel,
    as_widget,
    button,
    clear_layout,
    column,
    combo,
    label,
    named,
    row,
    scroll_area,
    signals_blocked,
    tooltip,
)
from workbench.widgets.notice import Notice
from workbench.widgets.opening import ExtraFileReader
from workbench.widgets.pages import Container
from workbench.widgets.views.controls import tool_button
from workbench.widgets.views.factory import view_widget
from workbench.widgets.views.steps import StepsWidget
from workbench.workspace.session import Session

WORKING = Message("Working")
# Each part's name, and the number that people give to the one that `Focus` calls 0.
_PARTS = {"node": (N_("Node"), 0), "row": (N_("Row"), 1), "step": (N_("Step"), 0)}
PREDICT = Message("Predict")
_MAX_FIELDS = 300
_MAX_LABELS_LISTED = 500
_CLASSES_SHOWN = 6
_LONGEST_NAME = 22
REGIONS = Message("Decision regions")


class WorkingPage(QWidget):
    """`compute(subject, focus)` runs in a worker and returns the steps."""

    asking = Signal(bool)  # whether a question is open on this page, and the page is in sight

    def __init__(
        self,
        session: Session,
        compute: Callable[[Any, Focus], list[Step]],
        subject: object,
        focuses: tuple[str, ...],
        data: Dataset | None,
    ) -> None:
        super().__init__()
        self._session, self._compute, self._subject = session, compute, subject
        self._job = LatestJob(session.jobs, self)
        self._queries: Dataset | None = None
        self.parts: dict[str, QSpinBox] = {}
        choices = row()
        for part in focuses:
            if part in _PARTS:
                name, first = _PARTS[part]
                box = QSpinBox(minimum=first - 1, maximum=2**31 - 1)
                box.setKeyboardTracking(False)
                box.setValue(box.minimum())
                box.setSpecialValueText(_("From the start"))
                box.setAccessibleName(_(name))
                box.valueChanged.connect(self._request)
                self.parts[part] = box
                choices.addLayout(row(label(_(name)), box))
        choices.addStretch()
        self.notice, self.steps = Notice(), StepsWidget(data)
        self.steps.answered.connect(session.set_answers)
        self.steps.asking_changed.connect(self._signal_asking)
        self.exercise_button = tool_button(
            _("Make an exercise…"),
            _("Set this working for a class, with a version for each student"),
            lambda: session.exercise_wanted.emit(subject, self._queries),
        )
        self.steps.buttons.addWidget(self.exercise_button)
        self._was_asking = False
        self.setLayout(column(choices, self.notice, self.steps, grow=self.steps))
        self._request()

    def focus_on(self, *, node: int | None = None, queries: Dataset | None = None) -> None:
        """Show the working of one node, or of rows to predict."""
        self._queries = queries
        for part, box in self.parts.items():
            with signals_blocked(box):
                box.setValue(node if part == "node" and node is not None else box.minimum())
        self._request()

    def showEvent(self, event: QShowEvent) -> None:
        self._signal_asking()

    def hideEvent(self, event: QHideEvent) -> None:
        self._signal_asking()

    def _signal_asking(self) -> None:
        self.exercise_button.setVisible(not self.steps.is_asking)  # it shows the answers
        if (is_asking := self.isVisible() and self.steps.is_asking) != self._was_asking:
            self._was_asking = is_asking
            self.asking.emit(is_asking)

    def _request(self) -> None:
        chosen = {
            part: box.value() - _PARTS[part][1]
            for part, box in self.parts.items()
            if box.value() > box.minimum()
        }
        self._job.submit(
            self._compute,
            self._subject,
            Focus(**chosen, queries=self._queries),
            done=self._show,
            failed=self.notice.show_error,
            title=Message("Making the working"),
        )

    def _show(self, steps: list[Step]) -> None:
        self.notice.hide()
        if not steps:
            self.notice.show_message(Message("There are no steps to show for this."))
        self.steps.show_steps(steps, self._session.workspace.answers)


def ask_if_filtered(parent: QWidget, then: Callable[[bool], object]) -> None:
    dialogs.ask(
        parent,
        Message(
            "The training data went through filters. Has this file been through them too? "
            "Its columns do not show it."
        ),
        [
            (Message("No, filter it now"), partial(then, False)),
            (Message("Yes, use it as it is"), partial(then, True)),
        ],
    )


class PredictPage(QWidget):
    working_wanted = Signal(object)  # the typed row, as the model reads it

    def __init__(self, jobs: JobPool, result: Result) -> None:
        super().__init__()
        self._jobs, self._result = jobs, result
        self._job, self._labelling = LatestJob(jobs, self), LatestJob(jobs, self)
        self.answer: tasks.RowPrediction | None = None
        self.fields: dict[str, QLineEdit | QComboBox] = {}
        self._form, self._shares = QFormLayout(), QFormLayout()
        self._form.setContentsMargins(0, 0, 4, 0)
        self._form.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
        form = scroll_area()
        form.setWidget(as_widget(self._form))
        self.verdict, self.notice, self._tree = ShortLabel("title"), Notice(), Container()
        self.show_working = button(_("Show the working"), self._want_working)
        self._file = ExtraFileReader(jobs, self, _("Label a file"), self._use_file)
        self.label_file = button(_("Label a file…"), self._file.choose)
        ends = row(None, self.show_working, self.label_file)
        answer = column(label(_("Prediction"), "muted"), self.verdict, self._shares, None)
        both = row()
        both.addWidget(form, 2)
        both.addLayout(answer, 1)
        self._split = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        self._split.addWidget(as_widget(column(both, ends)))
        self._split.addWidget(self._tree)
        self._tree.hide()
        self.setLayout(column(self.notice, self._split))
        self._job.submit(tasks.typical_row, result, done=self._build, failed=self.notice.show_error)

    def _build(self, example: Dataset) -> None:
        if len(example.inputs) > _MAX_FIELDS:
            self.notice.show_message(
                Message("There are too many attributes to type. Label a file instead.")
            )
            return
        names = ShortNames(example.names)
        for index in example.inputs:
            attribute = example.attributes[index]
            self.fields[attribute.name] = self._field(attribute, example.columns[index][0])
            name = label(names.fitted(attribute.name, _LONGEST_NAME))
            name.setToolTip(tooltip(attribute.name))
            self._form.addRow(name, self.fields[attribute.name])
        self._request()

    def _field(self, attribute: Attribute, value: float) -> QLineEdit | QComboBox:
        if attribute.is_nominal and len(attribute.labels) <= _MAX_LABELS_LISTED:
            box = combo(attribute.name)
            box.addItems([*attribute.labels, "?"])
            box.setCurrentIndex(box.findText(attribute.text(value)))
            box.currentIndexChanged.connect(self._request)
            return box
        line = named(QLineEdit(attribute.text(value), placeholderText="?"), attribute.name)
        line.textChanged.connect(self._request)
        return line

    def _request(self) -> None:
        cells = {
            name: field.text() if isinstance(field, QLineEdit) else field.currentText()
            for name, field in self.fields.items()
        }
        self._job.submit(
            tasks.answer, self._result, cells, done=self._show, failed=self._show_failure
        )

    def _show_failure(self, error: PukekoError) -> None:
        self.answer = None
        self.verdict.setText("")
        clear_layout(self._shares)
        self.notice.show_error(error)

    def _show(self, answer: tasks.RowPrediction) -> None:
        before, self.answer = self.answer, answer
        self.notice.hide()
        self.verdict.setText(answer.verdict)
        clear_layout(self._shares)
        names = ShortNames(name for name, _share in answer.shares)
        likeliest = sorted(enumerate(answer.shares), key=lambda pair: -pair[1][1])
        for code, (name, share) in sorted(likeliest[:_CLASSES_SHOWN]):
            bar = QProgressBar(maximum=1000, value=round(1000 * share), textVisible=False)
            bar.setAccessibleName(name)
            bar.setStyleSheet(f"QProgressBar::chunk {{ background: {colour(code)} }}")
            self._shares.addRow(
                label(names.fitted(name, _LONGEST_NAME)), row(bar, label(fixed(share)))
            )
        if answer.tree and not (before and before.tree and before.tree.lit == answer.tree.lit):
            self._tree.set_content(view_widget(answer.tree))
            if self._tree.isHidden():
                self._tree.show()
                self._split.setSizes([4500, 5500])

    def _want_working(self) -> None:
        if self.answer:
            self.working_wanted.emit(self.answer.row)

    def _use_file(self, rows: Dataset, path: Path, _is_plain: bool) -> None:
        self._label_job(tasks.stage_is_unsure, rows, done=partial(self._label, path, rows))

    def _label(self, path: Path, rows: Dataset, unsure: bool) -> None:
        label_rows = partial(self._label_job, tasks.label, rows, done=partial(self._offer, path))
        if unsure:
            ask_if_filtered(self, label_rows)
        else:
            label_rows(None)

    def _label_job(self, task: Callable[..., object], *arguments: object, done: object) -> None:
        self._labelling.submit(
            task,
            self._result,
            *arguments,
            done=done,
            failed=self.notice.show_error,
            title=Message("Labelling"),
        )

    def _offer(self, path: Path, labelled: Dataset) -> None:
        jobs, title = self._jobs, Message("{name} with predictions", name=path.stem)

        def keep() -> None:
            if target := dialogs.data_file_to_save(window, _("Save"), str(title)):
                jobs.save(save, labelled, target, done=partial(show_message, target))

        def show_message(target: Path, losses: Sequence[Message]) -> None:
            if isValid(saved):  # the window may have been closed meanwhile
                saved.show_message(
                    " ".join(map(str, (Message("Saved {name}", name=target.name), *losses)))
                )

        saved = Notice()
        saving = row(None, button(_("Save with the predictions…"), keep, "primary"))
        content = as_widget(column(view_widget(Rows(title, labelled)), saved, saving))
        window = dialogs.show_in_window(self, title, content, (900, 560))


class RegionsPage(QWidget):
    def __init__(self, jobs: JobPool, result: Result) -> None:
        super().__init__()
        self._result, self._job = result, LatestJob(jobs, self)
        header = result.model.header
        self._inputs = header.inputs
        self.axes = combo(_("Horizontal axis")), combo(_("Vertical axis"))
        choices = row()
        for name, box in zip("XY", self.axes, strict=True):
            box.addItems([header.names[column] for column in self._inputs])
            box.currentIndexChanged.connect(self._choose)
            choices.addWidget(label(name))
            choices.addWidget(box, 1)
        self.notice, self.picture = Notice(), Container()
        self.setLayout(column(choices, self.notice, self.picture, grow=self.picture))
        self._request(None, None)

    def _choose(self) -> None:
        self._request(*(self._inputs[box.currentIndex()] for box in self.axes))

    def _request(self, *axes: int | None) -> None:
        self._job.submit(
            tasks.regions,
            self._result,
            *axes,
            done=self._show,
            failed=self.notice.show_error,
            title=Message("Drawing"),
        )

    def _show(self, drawn: tuple[View, int, int]) -> None:
        view, *columns = drawn
        self.notice.hide()
        with signals_blocked(*self.axes):
            for box, chosen in zip(self.axes, columns, strict=True):
                box.setCurrentIndex(self._inputs.index(chosen))
        self.picture.set_content(view_widget(view))
