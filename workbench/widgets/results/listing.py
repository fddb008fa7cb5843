"""A tab's result list, and the menu of what can be done with a result."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Protocol

from PySide6.QtCore import QObject, QPoint, Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeySequence
from PySide6.QtWidgets import QListWidget, QMenu, QPushButton

from algorithms.core.files import replacing
from algorithms.core.messages import Message, PukekoError, Translatable, _
from algorithms.data.saving import save
from algorithms.evaluation.cost_benefit import TITLE as COST_BENEFIT
from algorithms.evaluation.modes import (
    ClassesToClusters,
    CrossValidation,
    PercentageSplit,
    SuppliedSet,
    TrainingSet,
)
from algorithms.runs.base import Request
from algorithms.runs.reuse import ReuseRequest
from algorithms.storage import models
from workbench.jobs import tasks
from workbench.jobs.pool import LatestJob
from workbench.widgets import dialogs
from workbench.widgets.controls import VALUE, TwoLineList, menu_text, on_key, signals_blocked
from workbench.widgets.mode_box import ModeBox
from workbench.widgets.notice import Notice
from workbench.widgets.results.pages import REGIONS
from workbench.widgets.results.pane import ResultPane, makes_predictions
from workbench.workspace.document import Run, run_name, with_step_count
from workbench.workspace.session import Session

if TYPE_CHECKING:
    from workbench.workspace.reproduce import NotInFile

Reproducer = Callable[[Run, Sequence[str]], str]  # `reproduce.command` or `reproduce.script`


class ResultList(TwoLineList):
    """Each entry names its scheme, its data and its headline figure."""

    picked = Signal()

    def __init__(self, session: Session, tab: str) -> None:
        super().__init__(_("Result list"))
        self._session, self._tab = session, tab
        self.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.itemSelectionChanged.connect(self.picked)
        session.replaced.connect(self._clear)
        session.runs_changed.connect(self.refresh)
        self._practised: object = None
        self._listed: list[Run] = []

    @property
    def chosen(self) -> list[Run]:
        numbers = {item.data(VALUE) for item in self.selectedItems()}
        return [run for run in self._session.runs(self._tab) if run.number in numbers]

    def choose(self, run: Run) -> None:
        runs = [each.number for each in self._session.runs(self._tab)]
        with signals_blocked(self):
            self.clearSelection()
            self.setCurrentRow(runs.index(run.number))

    def refresh(self) -> None:
        """Keep the selection where its results remain, or else choose the latest."""
        numbers = {item.data(VALUE) for item in self.selectedItems()}
        with signals_blocked(self):
            runs = self._session.runs(self._tab)
            if runs[: len(self._listed)] != self._listed:
                self._clear()
            for run in runs[len(self._listed) :]:
                detail = self._detail(run)
                self.add(run_name(run), detail, run.number).setSelected(run.number in numbers)
            self._listed = runs
            self._describe_all()
            if not self.selectedItems():
                self.setCurrentRow(self.count() - 1)
        if numbers != {item.data(VALUE) for item in self.selectedItems()}:
            self.picked.emit()

    def hide_headline(self, result: object, is_hidden: bool) -> None:
        if is_hidden or result is self._practised:
            self._practised = result if is_hidden else None
            self._describe_all()

    def _describe_all(self) -> None:
        runs = {run.number: run for run in self._session.runs(self._tab)}
        for item in map(self.item, range(self.count())):
            if run := runs.get(item.data(VALUE)):
                self.describe(item, self._detail(run))

    def _detail(self, run: Run) -> str:
        headline = _("Practice") if run.result is self._practised else run.result.headline
        summary = _("Trial, not kept yet") if self._session.is_trial(run) else _run_summary(run)
        return f"{headline}\n{summary}"

    def _clear(self) -> None:
        self._listed = []
        self.clear()


class ResultOwner(Protocol):
    """The tab that the results belong to."""

    notice: Notice
    modes: ModeBox | None

    def reapply(self, run: Run) -> None: ...

    def run_request(self, request: Request, *, like: Run | None = None) -> None: ...


class ResultMenu(QMenu):
    """A result's menu, under Weka's names."""

    def __init__(
        self, session: Session, results: ResultList, pane: ResultPane, owner: ResultOwner
    ) -> None:
        super().__init__(results)
        self._session, self._results, self._pane, self._owner = session, results, pane, owner
        self._copier = Copier(session, owner.notice)
        self.opener = QPushButton(_("More…"), autoDefault=False)
        self.opener.clicked.connect(lambda: self.popup(self.opener.mapToGlobal(QPoint())))
        self.aboutToShow.connect(self._fill)
        results.customContextMenuRequested.connect(
            lambda place: self.popup(results.viewport().mapToGlobal(place))
        )
        on_key(results, QKeySequence.StandardKey.Delete, self._delete)

    def _fill(self) -> None:
        self.clear()
        runs = self._results.chosen
        one = runs[0] if len(runs) == 1 else None
        model = one if one and makes_predictions(one.result) else None
        self._add(_("View in separate window"), self._view_apart, runs)
        self._add(_("Save result buffer…"), self._save_text, one)
        self._add(_("Delete"), lambda _runs: self._delete(), runs)
        self.addSeparator()
        self._add(_("Load model…"), lambda _any: choose_model(self._session, self._results), True)
        self._add(_("Save model…"), self._save_model, model)
        self._add(
            _("Re-evaluate model on current test set"),
            self._reevaluate,
            self._owner.modes and model,
        )
        self._add(_("Re-apply this model’s configuration"), self._owner.reapply, one)
        self.addSeparator()
        self._add(_("Copy as a command"), partial(self._copy, False), one)
        self._add(_("Copy as a Python script"), partial(self._copy, True), one)
        self._add(_("Lab report…"), self._report, runs)
        self.addSeparator()
        for view in one.result.views if one else ():
            name = _("Visualize {name}", name=str(view.title).lower())
            self.addAction(menu_text(name), partial(self._pane.pages.open_titled, view.title))
        for title in (COST_BENEFIT, REGIONS):
            if one and title in self._pane.pages.titles:
                self.addAction(str(title), partial(self._pane.pages.open_titled, title))

    def _add(self, text: str, action: Callable[..., object], subject: object) -> None:
        self.addAction(text, lambda: action(subject)).setEnabled(bool(subject))

    def _view_apart(self, runs: list[Run]) -> None:
        pane = ResultPane(self._session)
        pane.show_runs(runs)
        dialogs.show_in_window(self._results, ", ".join(map(run_name, runs)), pane, (1240, 680))

    def _report(self, runs: list[Run]) -> None:
        from workbench.widgets.report import ReportDialog

        ReportDialog(self._results.window(), self._session, [run.number for run in runs]).open()

    def _save_text(self, run: Run) -> None:
        name, kinds = run.result.request.scheme.name, {".txt": _("Text file")}
        if path := dialogs.file_to_save(self._results, _("Save result buffer"), name, kinds):
            try:
                with replacing(path) as file:
                    file.write(run.result.text.encode("utf-8-sig", "replace"))
            except PukekoError as error:
                self._session.report(error)

    def _delete(self) -> None:
        session, gone = self._session, self._results.chosen

        def restore() -> None:
            taken = {run.number for run in session.workspace.runs}
            spare = max(taken | {run.number for run in gone})
            back = [replace(r, number=spare + r.number) if r.number in taken else r for r in gone]
            session.set_runs(
                tuple(sorted([*session.workspace.runs, *back], key=lambda r: r.number))
            )

        if gone:
            session.set_runs(tuple(run for run in session.workspace.runs if run not in gone))
            names = ", ".join(map(run_name, gone))
            self._owner.notice.show_message(
                Message("Deleted {name}.", name=names), [(_("Undo"), restore)]
            )

    def _save_model(self, run: Run) -> None:
        name, kinds = run.result.request.scheme.name, {models.SUFFIX: _("Pukeko model")}
        if path := dialogs.file_to_save(self._results, _("Save model"), name, kinds):
            self._session.save_file(tasks.save_model, run.result, path)

    def _reevaluate(self, run: Run) -> None:
        assert self._owner.modes
        try:
            test = self._owner.modes.supplied()
        except PukekoError as error:
            self._owner.notice.show_error(error)
            return
        costs = run.result.request.costs

        def go(request: ReuseRequest) -> None:
            self._owner.run_request(replace(request, test=test, costs=costs), like=run)

        self._session.jobs.submit(tasks.reuse_request, run.result, done=go)

    def _copy(self, as_script: bool, run: Run) -> None:
        from workbench.workspace import reproduce

        self._copier.copy(reproduce.script if as_script else reproduce.command, run)


def choose_model(session: Session, parent: ResultList) -> None:
    if path := dialogs.file_to_open(parent, _("Load model"), _("Pukeko model"), [models.SUFFIX]):
        session.open_wanted.emit(path)


class Copier(QObject):
    """Copies a result as a command or a script, saving first any table that no file holds."""

    def __init__(self, session: Session, notice: Notice) -> None:
        super().__init__(notice)
        self._session, self._notice = session, notice
        self._job = LatestJob(session.jobs, self)

    def copy(self, reproducer: Reproducer, run: Run) -> None:
        session = self._session
        opened = [table.source.path for table in session.workspace.tables[:1]]
        self._notice.hide()
        self._job.submit(
            reproducer,
            run,
            (*session.saved_files, *opened),
            done=self._to_clipboard,
            failed=partial(self._show_failure, reproducer, run),
            title=Message("Checking the data files"),
        )

    def _to_clipboard(self, text: str) -> None:
        QGuiApplication.clipboard().setText(text)
        self._notice.show_message(Message("Copied to the clipboard."))

    def _show_failure(self, reproducer: Reproducer, run: Run, error: PukekoError) -> None:
        from workbench.workspace.reproduce import NotInFile

        self._session.log_error(error)
        if isinstance(error, NotInFile):
            saving = partial(self._save, error, partial(self.copy, reproducer, run))
            self._notice.show_message(
                error.message, [(_("Save the data and copy…"), saving)], fault=True
            )
        else:
            self._notice.show_error(error)

    def _save(self, missing: "NotInFile", then: Callable[[], object]) -> None:
        # Only ARFF keeps the types, the weights and the order of the labels.
        name, kinds = f"{missing.name}-as-used", {".arff": "ARFF"}
        if path := dialogs.file_to_save(self._notice, _("Save data"), name, kinds):

            def done(_losses: object) -> None:
                self._session.note_saved(path)
                then()

            self._session.jobs.save(save, missing.table, path, done=done)


def _run_summary(run: Run) -> str:
    request = run.result.request
    parts: list[Translatable] = [with_step_count(run.data_name, len(request.history))]
    match request.test_mode:
        case CrossValidation(folds):
            parts.append(Message("{count} folds", count=folds))
        case PercentageSplit(percent):
            parts.append(Message("{percent}% split", percent=percent))
        case SuppliedSet():
            parts.append(Message("test set"))
        case ClassesToClusters():
            parts.append(Message("classes to clusters"))
        case TrainingSet():
            parts.append(Message("training set"))
    return " · ".join([*map(str, parts), run.finished[11:16]])
