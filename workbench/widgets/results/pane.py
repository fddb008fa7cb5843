"""One result as its text beside its pages, or several as a comparison."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from algorithms.classifiers.base import ClassifierModel
from algorithms.clusterers.base import ClusterModel
from algorithms.core.formats import shortened
from algorithms.core.messages import Message, Translatable, _
from algorithms.data.dataset import Dataset
from algorithms.data.identifiers import left_out_notes
from algorithms.runs.base import Result
from algorithms.runs.compare import comparison
from algorithms.runs.reuse import ReuseRequest
from algorithms.schemes.scheme import Unread
from algorithms.views.base import Panels, Text, View
from workbench.jobs import tasks
from workbench.widgets import notes
from workbench.widgets.controls import (
    FlowLayout,
    as_widget,
    button,
    clear_layout,
    column,
    label,
    row,
    splitter,
    tooltip,
)
from workbench.widgets.notice import Action
from workbench.widgets.pages import Container, Page, Pages, show_rows, view_pages
from workbench.widgets.results.pages import (
    PREDICT,
    REGIONS,
    WORKING,
    PredictPage,
    RegionsPage,
    WorkingPage,
)
from workbench.widgets.views.factory import view_widget
from workbench.widgets.views.text import TextWidget
from workbench.workspace.document import Run, run_name
from workbench.workspace.mismatch import mismatch_note
from workbench.workspace.session import Session


def makes_predictions(result: Result) -> bool:
    return isinstance(result.model, ClassifierModel | ClusterModel)


def is_loaded_model(result: Result) -> bool:
    return isinstance(result.request, ReuseRequest)


class ResultPane(QWidget):
    cut_chosen = Signal(int)
    practised = Signal(object, bool)  # a result, and whether a question on it is in sight

    def __init__(self, session: Session, invitation: Translatable = "") -> None:
        super().__init__()
        self._session = session
        self.runs: Sequence[Run] = ()
        heading = row()  # over the text too: the picture's half would wrap it to five lines
        self.text, self.pages = Container(), Pages(buttons_in=heading)
        self._next_steps = FlowLayout()
        self.enlarge = button(_("Enlarge"), lambda: None, "page")
        self.enlarge.setCheckable(True)
        self.enlarge.toggled.connect(self._arrange)
        self.enlarge.setToolTip(tooltip(_("Hide the text, to give the picture more room")))
        heading.addWidget(self.enlarge, alignment=Qt.AlignmentFlag.AlignTop)
        pictures = column(self.pages, self._next_steps, grow=self.pages)
        self.split = splitter("result", [5000, 5000], self.text, as_widget(pictures))
        self._invitation = label(invitation, "muted", wrap=True)
        self._invitation.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.other_data = label(wrap=True)
        self.other_data.setObjectName("notice")
        self.other_data.setContentsMargins(6, 4, 6, 4)
        self.other_data.hide()
        session.data_changed.connect(self._show_mismatch)
        self.left_out = label(role="muted", wrap=True)
        self.left_out.hide()
        layout = column(self.other_data, self.left_out, heading, self.split, grow=self.split)
        layout.addWidget(self._invitation, 1)
        self.setLayout(layout)
        self._arrange()

    def stack_text_below(self) -> None:
        self.split.setOrientation(Qt.Orientation.Vertical)
        self.split.addWidget(self.text)
        self.split.setSizes([6200, 3800])

    def show_runs(self, runs: Sequence[Run], page: Translatable | None = None) -> None:
        """Open on the page with this title, if there is one."""
        if _needs_room(runs) != _needs_room(self.runs):
            self.enlarge.setChecked(_needs_room(runs))
        self.runs = runs
        self.set_next_steps(())
        self._show_mismatch()
        left_out = dict.fromkeys(
            note for run in runs for note in left_out_notes(run.result.model.header)
        )
        self.left_out.setText(shortened(" ".join(map(str, left_out)), 300))
        self.left_out.setVisible(bool(left_out))
        if len(runs) == 1:
            self.text.set_content(
                output := TextWidget(Text(Message("Output"), runs[0].result.text))
            )
            if runs[0].result.figures:  # the figures come last, and predictions first
                output.show_end()
            if page is None and not runs[0].result.views and is_loaded_model(runs[0].result):
                page = PREDICT  # it has no rows for a working
            self.pages.set_pages(self._pages_of(runs[0]), page)
        else:
            self.text.set_content(None)
            names = [run_name(run) for run in runs]
            views = comparison([run.result for run in runs], names) if runs else []
            self.pages.set_pages(view_pages(views), page)
        self._arrange()

    def set_next_steps(self, actions: Sequence[Action]) -> None:
        clear_layout(self._next_steps)
        for text, action in actions:
            self._next_steps.addWidget(button(shortened(str(text), 48), action))

    def show_working(
        self, node: int | None = None, queries: Dataset | None = None, *, enlarge: bool = False
    ) -> WorkingPage:
        if enlarge:
            self.enlarge.setChecked(True)
        page = self.pages.open_titled(WORKING)
        assert isinstance(page, WorkingPage)
        if node is not None or queries is not None:
            page.focus_on(node=node, queries=queries)
        return page

    def _show_mismatch(self) -> None:
        """The title bar and the Class box name the open data, which a result may not be of."""
        numbers: dict[str, list[str]] = {}
        for run in self.runs:
            if note := mismatch_note(run, self._session.table):
                numbers.setdefault(shortened(str(note), 300), []).append(str(run.number))
        lines = [
            note if len(self.runs) == 1 else f"{', '.join(listed)}: {note}"
            for note, listed in numbers.items()
        ]
        self.other_data.setText("\n".join(lines))
        self.other_data.setVisible(bool(lines))

    def _arrange(self) -> None:
        self.text.setVisible(len(self.runs) == 1 and not self.enlarge.isChecked())
        self.enlarge.setVisible(len(self.runs) == 1)
        self.split.setVisible(bool(self.runs))
        self._invitation.setVisible(not self.runs)

    def _pages_of(self, run: Run) -> list[Page]:
        result, jobs = run.result, self._session.jobs
        header = result.model.header
        prompt = _("Your notes on this result. They go into the lab report.")
        own_notes = notes.TITLE, partial(notes.NotesEditor, self._session, result, prompt)
        if isinstance(result.model, Unread):
            return [(Message("Pictures"), partial(_unread_page, result.model)), own_notes]
        pages = view_pages(result.views, partial(self._view, result))
        has_rows = not is_loaded_model(result)
        classifies = isinstance(result.model, ClassifierModel) and header.class_attribute.is_nominal
        if classifies and has_rows and len(header.inputs) > 1:
            pages.append((REGIONS, partial(RegionsPage, jobs, result)))
        pages.append((WORKING, partial(self._working_page, result, has_rows)))
        if makes_predictions(result):
            pages.append((PREDICT, partial(self._predict_page, result)))
        return [*pages, own_notes]

    def _view(self, result: Result, view: View) -> QWidget:
        widget = view_widget(view)
        widget.item_chosen.connect(partial(self._open_item, result))
        widget.working_wanted.connect(self.show_working)
        widget.rows_opened.connect(partial(show_rows, self))
        widget.cut_chosen.connect(self.cut_chosen)
        return widget

    def _open_item(self, result: Result, item: int) -> None:
        window = self.window()
        self._session.jobs.submit(
            tasks.rows_behind,
            result,
            item,
            done=lambda rows: show_rows(window, rows, Message("Data rows")),
            title=Message("Finding the rows"),
        )

    def _working_page(self, result: Result, has_rows: bool) -> QWidget:
        focuses, data = (result.request.focuses, result.request.data) if has_rows else ((), None)
        page = WorkingPage(self._session, tasks.working, result, focuses, data)
        page.asking.connect(partial(self._hide_answers, result))
        return page

    def _hide_answers(self, result: Result, is_asking: bool) -> None:
        """Weka's text, the headline and the status line all tell figures that practice asks for."""
        self.practised.emit(result, is_asking)
        if is_asking:
            self.enlarge.setChecked(True)
            self._session.log(Message("Practice: the figures are hidden."))

    def _predict_page(self, result: Result) -> QWidget:
        page = PredictPage(self._session.jobs, result)
        page.working_wanted.connect(lambda row: self.show_working(queries=row))
        return page


def _needs_room(runs: Sequence[Run]) -> bool:
    """Three pictures do not fit side by side next to the text."""
    first = runs[0].result.views[:1] if len(runs) == 1 else ()
    return any(isinstance(view, Panels) and len(view.views) > 2 for view in first)


def _unread_page(model: Unread) -> QWidget:
    note = Message(
        "This result’s model and pictures could not be read. {cause} "
        "Its text and notes are as they were saved.",
        cause=model.cause,
    )
    page = label(note, "muted", wrap=True)
    page.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return page
