"""The Experiment tab: several schemes on several tables, compared by a t-test."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import (
    QDoubleSpinBox,
    QFormLayout,
    QGroupBox,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QPushButton,
    QSpinBox,
)

from algorithms.classifiers.base import Classifier
from algorithms.classifiers.leakage import leaking_steps
from algorithms.core.messages import N_, Message, PukekoError, _
from algorithms.data.samples import samples
from algorithms.data.saving import save
from algorithms.evaluation.modes import PercentageSplit
from algorithms.experiments.plan import Experiment, ExperimentData, Measure
from algorithms.experiments.request import AnalyseRequest
from algorithms.runs.base import Result
from algorithms.schemes.command_line import format_scheme, join_line, parse_scheme, split_line
from workbench.jobs.experiment_task import run_planned_experiment
from workbench.tabs.run_tab import RunTab
from workbench.widgets import dialogs
from workbench.widgets.controls import (
    button,
    column,
    combo,
    menu_text,
    named,
    on_key,
    row,
    signals_blocked,
    tooltip,
)
from workbench.widgets.notice import Action
from workbench.workspace.document import Run, TableSource
from workbench.workspace.session import Session

OPEN_DATA = ""  # in place of a path
_ROWS_SHOWN = 4
_DESIGN_KEY = "experiment-design"
_TEST_KEY = "experiment-test"


class SavedList(QGroupBox):
    """A list of an experiment's tables or schemes, which the workspace keeps under `key`."""

    changed = Signal()

    def __init__(self, session: Session, key: str, title: str, adders: list[QPushButton]) -> None:
        super().__init__(title)
        self._session, self._key = session, key
        self.entries: list[str] = []
        self.listing = named(QListWidget(), title)
        self.listing.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.listing.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.listing.setFixedHeight(_ROWS_SHOWN * (self.fontMetrics().height() + 6) + 6)
        self.remove = button(_("Remove"), self._remove)
        self.setLayout(column(self.listing, row(*adders, None, self.remove), margin=6))
        on_key(self.listing, QKeySequence.StandardKey.Delete, self._remove)
        self.listing.itemSelectionChanged.connect(self._show_state)
        session.replaced.connect(self._load_state)
        self._load_state()

    def add(self, *entries: str) -> None:
        self.set_entries([*self.entries, *entries])

    def set_entries(self, entries: Sequence[str]) -> None:
        self._show(entries)
        self._session.set_command(self._key, join_line(self.entries))

    def name_of(self, place: int, entry: str) -> str:
        raise NotImplementedError

    def _show(self, entries: Sequence[str]) -> None:
        self.entries = list(dict.fromkeys(entries))
        self.listing.clear()
        for place, entry in enumerate(self.entries):
            name = self.name_of(place, entry)
            QListWidgetItem(name, self.listing).setToolTip(tooltip(entry or name))
        self.listing.scrollToBottom()
        self._show_state()
        self.changed.emit()

    def _load_state(self) -> None:
        entries = []
        with suppress(PukekoError):
            entries = split_line(self._session.workspace.commands.get(self._key, ""))
        self._show(entries)

    def _remove(self) -> None:
        gone = {index.row() for index in self.listing.selectedIndexes()}
        self.set_entries([entry for place, entry in enumerate(self.entries) if place not in gone])

    def _show_state(self) -> None:
        self.remove.setEnabled(bool(self.listing.selectedItems()))


class TableList(SavedList):
    def __init__(self, session: Session) -> None:
        sample = QPushButton(_("Add a sample"), autoDefault=False)
        adders = [button(_("Add a file…"), self._add_file), sample]
        adders.append(button(_("Add the open data"), lambda: self.add(OPEN_DATA)))
        super().__init__(session, "experiment-tables", _("Datasets"), adders)
        self.samples = QMenu(self)
        for each in samples():
            self.samples.addAction(menu_text(each.name), partial(self.add, each.path.name))
        sample.setMenu(self.samples)

    def name_of(self, place: int, entry: str) -> str:
        return _("The open data, as it stands") if entry == OPEN_DATA else Path(entry).name

    def tables(self) -> list[str | ExperimentData]:
        return [self._open_data() if entry == OPEN_DATA else entry for entry in self.entries]

    def _open_data(self) -> ExperimentData:
        table = self._session.ready_table()
        if steps := leaking_steps(table.applied):
            raise PukekoError(
                Message(
                    "{filter} read the class or copied rows of the open data, which would flatter "
                    "every score. Undo it, and put it inside FilteredClassifier.",
                    filter=steps[0].scheme.name,
                )
            )
        return ExperimentData(Path(table.source.name).stem, table.data)

    def _add_file(self) -> None:
        if path := dialogs.data_file_to_open(self, _("Add a file")):
            self.add(str(path))


class SchemeList(SavedList):
    def __init__(self, session: Session, add: QPushButton) -> None:
        super().__init__(session, "experiment-schemes", _("Algorithms"), [add])

    def name_of(self, place: int, entry: str) -> str:
        return f"({place + 1}) {entry}"

    def schemes(self) -> list[Classifier]:
        parsed = (parse_scheme(entry, "classifier") for entry in self.entries)
        return [scheme for scheme in parsed if isinstance(scheme, Classifier)]


class DesignBox(QGroupBox):
    """The workspace keeps it, so that Start after a crash asks for the same experiment."""

    def __init__(self, session: Session) -> None:
        super().__init__(_("Experiment type"))
        self._session = session
        self.kind = combo(_("Experiment type"), [_("Cross-validation"), _("Percentage split")])
        self.kind.setSizeAdjustPolicy(self.kind.SizeAdjustPolicy.AdjustToContents)
        self.folds = named(QSpinBox(minimum=2, maximum=100_000), _("Folds"))
        self.folds.setSuffix(" " + _("folds"))
        self.percent = named(QSpinBox(minimum=1, maximum=99, suffix="%"), _("Percentage"))
        self.repeats = named(QSpinBox(minimum=1, maximum=10_000), _("Repetitions"))
        self.scheduler = named(QLineEdit(placeholderText=_("This computer’s cores")), _("Run on"))
        self.scheduler.setToolTip(
            tooltip(_("To use other machines, give a dask scheduler’s address."))
        )
        form = QFormLayout(self)
        form.setContentsMargins(6, 6, 6, 6)
        form.addRow(row(self.kind, self.folds, self.percent))
        form.addRow(_("Repetitions"), self.repeats)
        form.addRow(_("Run on"), self.scheduler)
        self._load_state()
        self.kind.currentIndexChanged.connect(self._save_state)
        for box in (self.folds, self.percent, self.repeats):
            box.valueChanged.connect(self._save_state)
        session.replaced.connect(self._load_state)

    def design(self) -> tuple[int, float | None, int]:
        split = float(self.percent.value()) if self.kind.currentIndex() else None
        return self.folds.value(), split, self.repeats.value()

    def set_design(self, experiment: Experiment) -> None:
        mode = experiment.mode
        if isinstance(mode, PercentageSplit):
            self._set(1, self.folds.value(), round(mode.percent), experiment.repeats)
        else:
            self._set(0, mode.folds, self.percent.value(), experiment.repeats)
        self._save_state()

    def _set(self, kind: int, folds: int, percent: int, repeats: int) -> None:
        with signals_blocked(self.kind, self.folds, self.percent, self.repeats):
            self.kind.setCurrentIndex(int(bool(kind)))
            self.folds.setValue(folds)
            self.percent.setValue(percent)
            self.repeats.setValue(repeats)
        self._show_kind()

    def _load_state(self) -> None:
        # The scheduler is never recalled: another person's workspace must not send data anywhere.
        self._set(0, 10, 66, 10)
        with suppress(ValueError, TypeError, OverflowError):
            self._set(*map(int, self._session.workspace.commands.get(_DESIGN_KEY, "").split()))

    def _save_state(self) -> None:
        numbers = [box.value() for box in (self.folds, self.percent, self.repeats)]
        self._session.set_command(
            _DESIGN_KEY, " ".join(map(str, [self.kind.currentIndex(), *numbers]))
        )
        self._show_kind()

    def _show_kind(self) -> None:
        self.folds.setVisible(not self.kind.currentIndex())
        self.percent.setVisible(bool(self.kind.currentIndex()))


class SignificanceBox(QGroupBox):
    """It shows the chosen result's test. The workspace keeps the one that the user last set."""

    def __init__(self, session: Session, perform: Callable[[], object]) -> None:
        super().__init__(_("Configure test"))
        self._session = session
        self.measure, self.base = combo(_("Comparison field")), combo(_("Test base"))
        self.measure.addItems([_(each.label) for each in Measure])
        self.significance = QDoubleSpinBox(decimals=3, minimum=0.001, maximum=0.5, singleStep=0.01)
        self.significance.setAccessibleName(_("Significance"))
        self.significance.setValue(0.05)
        self.perform = button(_("Perform test"), perform)
        self.perform.setToolTip(
            tooltip(_("Test the chosen result’s figures again, without running it"))
        )
        form = QFormLayout(self)
        form.setContentsMargins(6, 6, 6, 6)
        form.addRow(_("Comparison field"), self.measure)
        form.addRow(_("Test base"), self.base)
        form.addRow(_("Significance"), self.significance)
        form.addRow(self.perform)
        for signal in (self.measure.activated, self.base.activated, self.significance.valueChanged):
            signal.connect(self.keep)

    def keep(self) -> None:
        measure, base, significance = self.test()
        self._session.set_command(_TEST_KEY, f"{measure.value} {base} {significance}")

    def load(self) -> None:
        with suppress(ValueError, OverflowError):
            name, base, level = self._session.workspace.commands.get(_TEST_KEY, "").split()
            if 0 < float(level) < 1:
                self.set_test(Measure(name), min(int(base), self.base.count() - 1), float(level))

    def test(self) -> tuple[Measure, int, float]:
        measure = list(Measure)[self.measure.currentIndex()]
        return measure, max(self.base.currentIndex(), 0), self.significance.value()

    def set_test(self, measure: Measure, base: int, significance: float) -> None:
        self.measure.setCurrentIndex(measure.place)
        self.base.setCurrentIndex(base)
        with signals_blocked(self.significance):
            self.significance.setValue(significance)

    def offer_bases(self, names: Sequence[str]) -> None:
        chosen = self.base.currentText()
        self.base.clear()
        self.base.addItems(names)
        self.base.setCurrentIndex(names.index(chosen) if chosen in names else 0)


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
        self.controls.addLayout(row(self.start, self.stop))  # after what it runs
        self.controls.addWidget(self.test)
        self.schemes.changed.connect(self._offer_listed_bases)
        self.schemes.listing.itemDoubleClicked.connect(self._edit_scheme)
        self.results.picked.connect(self._show_test)
        self._offer_listed_bases()
        self.test.perform.setEnabled(False)
        session.replaced.connect(self._load_test)
        session.data_changed.connect(self.notice.hide)  # it may speak of the open data
        self._load_test()

    def start_run(self) -> None:
        try:
            tables, schemes = self.tables.tables(), self.schemes.schemes()
            if not tables or not schemes:
                raise PukekoError(Message("Add at least one dataset and one algorithm."))
        except PukekoError as error:
            self.show_error(error)
            return
        self.notice.hide()
        self._offer_listed_bases()
        self.test.keep()
        self._job = self.session.jobs.submit(
            run_planned_experiment,
            tables,
            schemes,
            self.design.design(),
            self.test.test(),
            self.design.scheduler.text().strip(),
            done=self._finish,
            failed=self.show_error,
            title=Message("Running the experiment"),
        )
        self._show_state()

    def stop_run(self) -> None:
        if self.is_running:
            super().stop_run()
            self.notice.show_message(
                Message("Stopped. Start carries on from the finished repetitions.")
            )

    def recheck(self) -> None:
        """The bar's scheme need not suit the open data."""

    @property
    def runs_trials(self) -> bool:
        return False

    def keep(
        self,
        result: Result,
        source: TableSource | None,
        test_path: str = "",
        *,
        trial: bool = False,
    ) -> Run:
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
            self.show_error(error)

    def _edit_scheme(self) -> None:
        self.bar.set_line(self.schemes.entries[self.schemes.listing.currentRow()])

    def _offer_listed_bases(self) -> None:
        self.test.offer_bases(self.schemes.entries)

    def _load_test(self) -> None:
        self.test.set_test(Measure.CORRECT, 0, 0.05)
        QTimer.singleShot(0, self, self.test.load)  # after the latest result has shown its own

    def _show_test(self) -> None:
        runs = self.results.chosen
        self.test.perform.setEnabled(len(runs) == 1)
        if len(runs) == 1:
            request = _request_of(runs[0])
            self.test.offer_bases(request.outcome.experiment.scheme_names)
            self.test.set_test(request.measure, request.base, request.significance)

    def _perform_test(self) -> None:
        if self.is_running:
            self.notice.show_message(Message("Wait for the experiment, or stop it first."))
            return
        outcome = _request_of(self.results.chosen[0]).outcome
        self.test.offer_bases(outcome.experiment.scheme_names)
        self.test.keep()
        self.run_request(AnalyseRequest.of(outcome, *self.test.test()))

    def _save_folds(self, request: AnalyseRequest) -> None:
        kinds = {".csv": "CSV", ".xlsx": "XLSX", ".arff": "ARFF"}
        if path := dialogs.file_to_save(self, _("Save every fold"), "experiment", kinds):
            self.session.save_file(save, request.outcome.folds(), path)


def _request_of(run: Run) -> AnalyseRequest:
    request = run.result.request
    if not isinstance(request, AnalyseRequest):
        raise PukekoError(Message("This result is not an experiment’s."))
    return request
