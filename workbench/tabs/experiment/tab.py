"""The Experiment tab: several schemes on several tables, compared by a t-test."""

from functools import partial

from PySide6.QtCore import QTimer

from algorithms.core.messages import N_, Message, PukekoError, _
from algorithms.data.saving import save
from algorithms.experiments.plan import Measure
from algorithms.experiments.request import AnalyseRequest
from algorithms.runs.base import Result
from algorithms.schemes.command_line import format_scheme
from workbench.jobs import experimenting
from workbench.tabs.experiment.lists import SchemeList, TableList
from workbench.tabs.experiment.settings import DesignBox, SignificanceBox
from workbench.tabs.run_tab import RunTab
from workbench.widgets import dialogs
from workbench.widgets.controls import button, row
from workbench.widgets.notice import Action
from workbench.workspace.document import Run, Source
from workbench.workspace.session import Session


class ExperimentTab(RunTab):
    name = "experiment"
    families = ("classifier",)
    default = "J48 -C 0.25 -M 2"
    invitation = N_("Add datasets and algorithms, then press Start. The comparison appears here.")

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.tables = TableList(session)
        self.schemes = SchemeList(session, button(_("Add the scheme above"), self._add_scheme))
        self.design, self.test = DesignBox(session), SignificanceBox(session, self._perform_test)
        boxes = row()
        for box, share in ((self.schemes, 3), (self.tables, 3), (self.design, 2)):
            boxes.addWidget(box, share)
        self.top.addLayout(boxes)
        self.controls.addWidget(self.test)
        self.schemes.changed.connect(self._offer_listed_bases)
        self.schemes.listing.itemDoubleClicked.connect(self._edit_scheme)
        self.results.picked.connect(self._show_test)
        self._offer_listed_bases()
        self.test.perform.setEnabled(False)
        session.replaced.connect(self._recall_test)
        self._recall_test()

    def start_run(self) -> None:
        try:
            tables, schemes = self.tables.tables(), self.schemes.schemes()
            if not tables or not schemes:
                raise PukekoError(Message("Add at least one dataset and one algorithm."))
        except PukekoError as error:
            self.complain(error)
            return
        self.notice.hide()
        self._offer_listed_bases()
        self.test.keep()
        self._job = self.session.jobs.submit(
            experimenting.run,
            tables,
            schemes,
            self.design.design(),
            self.test.test(),
            self.design.scheduler.text().strip(),
            done=self._finish,
            failed=self.complain,
            title=Message("Running the experiment"),
        )
        self._show_state()

    def stop_run(self) -> None:
        if self.is_running:
            super().stop_run()
            self.notice.tell(Message("Stopped. Start carries on from the finished repetitions."))

    def recheck(self) -> None:
        """The bar's scheme need not suit the open data."""

    def keep(self, result: Result, source: Source | None, test_path: str = "") -> Run:
        run = super().keep(result, None)
        self._show_test()
        return run

    def next_steps(self, run: Run) -> list[Action]:
        return [(_("Save every fold as CSV…"), partial(self._save_folds, _request_of(run)))]

    def reapply(self, run: Run) -> None:
        experiment = _request_of(run).outcome.experiment
        self.tables.set_entries([subject.path for subject in experiment.tables])
        self.schemes.set_entries(experiment.scheme_names)
        self.design.set_design(experiment)
        self._show_test()

    def _finish(self, result: Result) -> None:
        outcome = _request_of(self.keep(result, None)).outcome
        if outcome.resumed:
            self.session.log(
                Message("Resumed after {count} finished repetitions.", count=outcome.resumed)
            )

    def _add_scheme(self) -> None:
        try:
            self.schemes.add(format_scheme(self.bar.value(), brief=True))
            self.notice.hide()
        except PukekoError as error:
            self.complain(error)

    def _edit_scheme(self) -> None:
        self.bar.set_line(self.schemes.entries[self.schemes.listing.currentRow()])

    def _offer_listed_bases(self) -> None:
        self.test.offer_bases(self.schemes.entries)

    def _recall_test(self) -> None:
        self.test.set_test(Measure.CORRECT, 0, 0.05)
        QTimer.singleShot(0, self, self.test.recall)  # after the latest result has shown its own

    def _show_test(self) -> None:
        runs = self.results.chosen
        self.test.perform.setEnabled(len(runs) == 1)
        if len(runs) == 1:
            request = _request_of(runs[0])
            self.test.offer_bases(request.outcome.experiment.scheme_names)
            self.test.set_test(request.measure, request.base, request.significance)

    def _perform_test(self) -> None:
        if self.is_running:
            self.notice.tell(Message("Wait for the experiment, or stop it first."))
            return
        outcome = _request_of(self.results.chosen[0]).outcome
        self.test.offer_bases(outcome.experiment.scheme_names)
        self.test.keep()
        self.run_request(AnalyseRequest.of(outcome, *self.test.test()))

    def _save_folds(self, request: AnalyseRequest) -> None:
        kinds = {".csv": "CSV", ".xlsx": "XLSX", ".arff": "ARFF"}
        if path := dialogs.file_to_save(self, _("Save every fold"), "experiment", kinds):
            self.session.jobs.save(
                save,
                request.outcome.folds(),
                path,
                done=lambda _notes: self.session.log(Message("Saved {name}", name=path.name)),
            )


def _request_of(run: Run) -> AnalyseRequest:
    request = run.result.request
    if not isinstance(request, AnalyseRequest):
        raise PukekoError(Message("This result is not an experiment’s."))
    return request
