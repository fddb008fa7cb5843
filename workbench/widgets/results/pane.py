"""One result as its overview and its other pages, or several as a comparison."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from algorithms.classifiers.base import ClassifierModel
from algorithms.classifiers.trees.user_classifier import UserTree
from algorithms.clusterers.base import ClusterModel
from algorithms.core.formats import shortened
from algorithms.core.messages import Message, Translatable, _
from algorithms.data.dataset import Dataset
from algorithms.data.identifiers import left_out_notes
from algorithms.evaluation.cost_benefit import TITLE as COST_BENEFIT
from algorithms.experiments.sweep_request import SweepRequest
from algorithms.runs.base import Result
from algorithms.runs.classify import ClassifyResult
from algorithms.runs.compare import comparison
from algorithms.runs.overview import overview
from algorithms.runs.reuse import ReuseRequest
from algorithms.schemes.scheme import Unread
from algorithms.views.base import Text, View
from workbench.jobs import tasks
from workbench.widgets import notes
from workbench.widgets.controls import (
    FlowLayout,
    ShortLabel,
    button,
    clear_layout,
    column,
    label,
    panel,
    row,
    tooltip,
)
from workbench.widgets.notice import Action
from workbench.widgets.pages import Page, show_rows, view_pages
from workbench.widgets.results.cost_benefit import CostBenefitPage, TypedCosts
from workbench.widgets.results.groups import PICTURES, TABLES, Group, GroupedPages, alone, group_of
from workbench.widgets.results.overview import OVERVIEW, OverviewPage
from workbench.widgets.results.pages import (
    PREDICT,
    REGIONS,
    WORKING,
    PredictPage,
    RegionsPage,
    WorkingPage,
)
from workbench.widgets.results.tree_builder import BUILD, TreeBuilder, TreeEdits
from workbench.widgets.views.factory import view_widget
from workbench.widgets.views.text import TextWidget
from workbench.workspace.document import Run, run_name
from workbench.workspace.mismatch import mismatch_note
from workbench.workspace.preferences import preference, set_preference
from workbench.workspace.session import Session

OUTPUT = Message("Weka output")


def makes_predictions(result: Result) -> bool:
    return isinstance(result.model, ClassifierModel | ClusterModel)


def is_loaded_model(result: Result) -> bool:
    return isinstance(result.request, ReuseRequest)


class ResultPane(QWidget):
    """A new result opens on the page that the user last chose, if it has one."""

    cut_chosen = Signal(int)
    scheme_edited = Signal(object)  # a tree built by hand, to run in place of the one on show
    practised = Signal(object, bool)  # a result, and whether a question on it is in sight

    def __init__(self, session: Session, invitation: Translatable = "", tab: str = "") -> None:
        super().__init__()
        self._session, self._tab = session, tab
        self.runs: Sequence[Run] = ()
        self._tree_edits, self._typed_costs = TreeEdits(), TypedCosts()
        self.chosen_page: Translatable | None = OUTPUT if preference(f"output/{tab}", "") else None
        tabs = row()
        self.pages = GroupedPages(tabs)
        self.pages.chosen.connect(self._remember_page)
        self.keep = button(_("Keep"), lambda: session.keep_run(self.runs[0].number), "page")
        self.keep.setToolTip(tooltip(_("Keep this trial. Otherwise the next change replaces it.")))
        self.enlarge = button(_("Enlarge"), lambda: None, "page")
        self.enlarge.setCheckable(True)
        self.enlarge.setToolTip(tooltip(_("Give the result the whole width of the window")))
        for made in (self.keep, self.enlarge):
            tabs.addWidget(made, alignment=Qt.AlignmentFlag.AlignVCenter)
        tabs.setContentsMargins(4, 0, 8, 0)
        self._tabs = panel(tabs, "tab-row")
        self._next_steps = FlowLayout()
        self._invitation = label(invitation, "muted", wrap=True)
        self._invitation.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.other_data = label(wrap=True)
        self.other_data.setObjectName("notice")
        self.other_data.setContentsMargins(6, 4, 6, 4)
        self.left_out = ShortLabel("small")
        body = column(self.other_data, self.pages, self._next_steps, self.left_out, grow=self.pages)
        body.addWidget(self._invitation, 1)
        body.setContentsMargins(10, 2, 10, 6)
        self.setLayout(column(panel(column(self._tabs, body, grow=body), "card")))
        for part in (self.other_data, self.left_out):
            part.hide()
        if not tab:
            self.enlarge.hide()
        session.data_changed.connect(self._show_mismatch)
        session.runs_changed.connect(self._arrange)
        self._arrange()

    @property
    def output(self) -> TextWidget:
        """Weka's text of the one result on show."""
        page = self.pages.tabs.page(self.pages.place_of(OUTPUT))
        assert isinstance(page, TextWidget)
        return page

    @property
    def shown(self) -> QWidget | None:
        """The open page, or the overview's picture."""
        page = self.pages.current
        return page.picture or page if isinstance(page, OverviewPage) else page

    def show_runs(self, runs: Sequence[Run], page: Translatable | None = None) -> None:
        """Open on the page with this title, if there is one."""
        self.runs = runs
        self.set_next_steps(())
        self._show_mismatch()
        left_out = dict.fromkeys(
            note for run in runs for note in left_out_notes(run.result.model.header)
        )
        self.left_out.setText(shortened(" ".join(map(str, left_out)), 300))
        self.left_out.setVisible(bool(left_out))
        if len(runs) == 1:
            if page is None and not runs[0].result.views and is_loaded_model(runs[0].result):
                page = PREDICT  # it has no rows for a working
            if page is None and isinstance(runs[0].result.model, UserTree):
                page = BUILD
            self.pages.set_groups(self._groups_of(runs[0].result), page or self.chosen_page)
        else:
            names = [run_name(run) for run in runs]
            views = comparison([run.result for run in runs], names) if runs else []
            self.pages.set_groups(list(map(alone, view_pages(views))), page)
        self._arrange()

    def set_next_steps(self, actions: Sequence[Action]) -> None:
        clear_layout(self._next_steps)
        for text, action in actions:
            self._next_steps.addWidget(button(shortened(str(text), 48), action, "offer"))

    def show_working(self, node: int | None = None, queries: Dataset | None = None) -> WorkingPage:
        page = self.pages.open_titled(WORKING)
        assert isinstance(page, WorkingPage)
        if node is not None or queries is not None:
            page.focus_on(node=node, queries=queries)
        return page

    def _remember_page(self) -> None:
        """Only Weka's output outlasts the window: a handout is followed over several labs."""
        if len(self.runs) == 1 and (title := self.pages.current_title) != notes.TITLE:
            if self._tab and (title == OUTPUT) != (self.chosen_page == OUTPUT):
                set_preference(f"output/{self._tab}", "yes" * (title == OUTPUT))
            self.chosen_page = title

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
        for part in (self._tabs, self.pages):
            part.setVisible(bool(self.runs))
        self._invitation.setVisible(not self.runs)
        self.keep.setVisible(len(self.runs) == 1 and self._session.is_trial(self.runs[0]))
        if not self.runs:
            self.enlarge.setChecked(False)

    def _groups_of(self, result: Result) -> list[Group]:
        header, jobs = result.model.header, self._session.jobs
        prompt = _("Your notes on this result. They go into the lab report.")
        own_notes = alone((notes.TITLE, partial(notes.NotesEditor, self._session, result, prompt)))
        output = alone((OUTPUT, partial(_output_page, result)))
        if isinstance(result.model, Unread):
            return [alone((OVERVIEW, partial(_unread_page, result.model))), output, own_notes]
        views: dict[Translatable, list[Page]] = {PICTURES: [], TABLES: []}
        for view in result.views:
            views[group_of(view)].append((view.title, partial(self._view, result, view)))
        has_rows = not is_loaded_model(result)
        classifies = isinstance(result.model, ClassifierModel) and header.class_attribute.is_nominal
        if classifies and has_rows and len(header.inputs) > 1:
            views[PICTURES].append((REGIONS, partial(RegionsPage, jobs, result)))
        building: list[Page] = []
        if classifies and isinstance(result, ClassifyResult):
            if result.evaluation.total:
                analysis = partial(CostBenefitPage, result.evaluation, self._typed_costs)
                views[PICTURES].append((COST_BENEFIT, analysis))
            if isinstance(result.model, UserTree) and has_rows and self._tab:
                building.append((BUILD, partial(self._builder_page, result)))
        last: list[Page] = []
        if not isinstance(result.request, SweepRequest):
            last.append((WORKING, partial(self._working_page, result, has_rows)))
        if makes_predictions(result):
            last.append((PREDICT, partial(self._predict_page, result)))
        first = alone((OVERVIEW, partial(self._overview_page, result)))
        return [first, *map(alone, building), output, *views.items(), *map(alone, last), own_notes]

    def _builder_page(self, result: ClassifyResult) -> QWidget:
        page = TreeBuilder(self._session.jobs, result, self._tree_edits)
        page.changed.connect(self.scheme_edited)
        return page

    def _overview_page(self, result: Result) -> QWidget:
        made = overview(result)
        picture = self._view(result, made.picture) if made.picture else None
        return OverviewPage(made, picture, partial(_output_page, result))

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
        """The headline and the status line tell figures that practice asks for."""
        self.practised.emit(result, is_asking)
        if is_asking:
            self._session.log(Message("Practice: the figures are hidden."))

    def _predict_page(self, result: Result) -> QWidget:
        page = PredictPage(self._session.jobs, result)
        page.working_wanted.connect(lambda row: self.show_working(queries=row))
        return page


def _output_page(result: Result) -> TextWidget:
    page = TextWidget(Text(OUTPUT, result.text))
    if result.figures:  # the figures come last, and predictions first
        page.show_end()
    return page


def _unread_page(model: Unread) -> QWidget:
    note = Message(
        "This result’s model and pictures could not be read. {cause} "
        "Its text and notes are as they were saved.",
        cause=model.cause,
    )
    page = label(note, "muted", wrap=True)
    page.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return page
