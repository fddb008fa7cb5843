"""A result's menu, under Weka's names."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Protocol

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu, QPushButton

from algorithms.core.files import replacing
from algorithms.core.messages import Message, PukekoError, _
from algorithms.runs.base import Request
from algorithms.runs.reuse import ReuseRequest
from algorithms.storage import models
from workbench.jobs import tasks
from workbench.widgets import dialogs
from workbench.widgets.controls import literal
from workbench.widgets.mode_box import ModeBox
from workbench.widgets.notice import Notice
from workbench.widgets.results.listing import ResultList
from workbench.widgets.results.pane import ResultPane, makes_predictions, run_name
from workbench.workspace.document import Run
from workbench.workspace.session import Session

if TYPE_CHECKING:
    from workbench.widgets.results.copying import Copier


class Host(Protocol):
    """The tab that the results belong to."""

    notice: Notice
    modes: ModeBox | None

    def reapply(self, run: Run) -> None: ...

    def run_request(self, request: Request, *, like: Run | None = None) -> None: ...


class ResultMenu(QMenu):
    def __init__(self, session: Session, results: ResultList, pane: ResultPane, host: Host) -> None:
        super().__init__(results)
        self._session, self._results, self._pane, self._host = session, results, pane, host
        self._copier: Copier | None = None
        self.opener = QPushButton(_("More…"), autoDefault=False)
        self.opener.clicked.connect(lambda: self.popup(self.opener.mapToGlobal(QPoint())))
        self.aboutToShow.connect(self._fill)
        results.customContextMenuRequested.connect(
            lambda place: self.popup(results.viewport().mapToGlobal(place))
        )
        delete = QShortcut(QKeySequence.StandardKey.Delete, results, self._delete)
        delete.setContext(Qt.ShortcutContext.WidgetShortcut)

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
            _("Re-evaluate model on current test set"), self._reevaluate, self._host.modes and model
        )
        self._add(_("Re-apply this model’s configuration"), self._host.reapply, one)
        self.addSeparator()
        self._add(_("Copy as a command"), partial(self._copy, False), one)
        self._add(_("Copy as a Python script"), partial(self._copy, True), one)
        self._add(_("Lab report…"), self._report, runs)
        self.addSeparator()
        for place, view in enumerate(one.result.views if one else ()):
            name = _("Visualize {name}", name=str(view.title).lower())
            self.addAction(literal(name), partial(self._pane.pages.open, place))

    def _add(self, text: str, action: Callable[..., object], subject: object) -> None:
        self.addAction(text, lambda: action(subject)).setEnabled(bool(subject))

    def _view_apart(self, runs: list[Run]) -> None:
        pane = ResultPane(self._session)
        pane.show_runs(runs)
        dialogs.show_apart(self._results, ", ".join(map(run_name, runs)), pane, (1240, 680))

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
            self._host.notice.tell(Message("Deleted {name}.", name=names), [(_("Undo"), restore)])

    def _save_model(self, run: Run) -> None:
        name, kinds = run.result.request.scheme.name, {models.SUFFIX: _("Pukeko model")}
        if path := dialogs.file_to_save(self._results, _("Save model"), name, kinds):
            self._session.jobs.save(
                tasks.save_model,
                run.result,
                path,
                done=lambda _none: self._session.log(Message("Saved {name}", name=path.name)),
            )

    def _reevaluate(self, run: Run) -> None:
        assert self._host.modes
        try:
            test = self._host.modes.supplied()
        except PukekoError as error:
            self._host.notice.complain(error)
            return
        costs = run.result.request.costs

        def go(request: ReuseRequest) -> None:
            self._host.run_request(replace(request, test=test, costs=costs), like=run)

        self._session.jobs.submit(tasks.reuse_request, run.result, done=go)

    def _copy(self, as_script: bool, run: Run) -> None:
        from workbench.widgets.results.copying import Copier
        from workbench.workspace import reproduce

        self._copier = self._copier or Copier(self._session, self._host.notice)
        self._copier.copy(reproduce.script if as_script else reproduce.command, run)


def choose_model(session: Session, parent: ResultList) -> None:
    if path := dialogs.file_to_open(parent, _("Load model"), _("Pukeko model"), [models.SUFFIX]):
        session.open_wanted.emit(path)
