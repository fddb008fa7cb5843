"""How an experiment is run, and how its figures are tested."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from PySide6.QtWidgets import QDoubleSpinBox, QFormLayout, QGroupBox, QLineEdit, QSpinBox

from algorithms.core.messages import _
from algorithms.evaluation.modes import PercentageSplit
from algorithms.experiments.plan import Experiment, Measure
from workbench.widgets.controls import button, combo, quiet, row, tip
from workbench.workspace.session import Session

_KEY = "experiment-design"
_TEST_KEY = "experiment-test"


class DesignBox(QGroupBox):
    """The workspace keeps it, so that Start after a crash asks for the same experiment."""

    def __init__(self, session: Session) -> None:
        super().__init__(_("Experiment type"))
        self._session = session
        self.kind = combo(_("Experiment type"))
        self.kind.addItems([_("Cross-validation"), _("Percentage split")])
        self.kind.setSizeAdjustPolicy(self.kind.SizeAdjustPolicy.AdjustToContents)
        self.folds = QSpinBox(minimum=2, maximum=100_000)
        self.folds.setAccessibleName(_("Folds"))
        self.folds.setSuffix(" " + _("folds"))
        self.percent = QSpinBox(minimum=1, maximum=99, suffix="%")
        self.percent.setAccessibleName(_("Percentage"))
        self.repeats = QSpinBox(minimum=1, maximum=10_000)
        self.repeats.setAccessibleName(_("Repetitions"))
        self.scheduler = QLineEdit(placeholderText=_("This computer’s cores"))
        self.scheduler.setAccessibleName(_("Run on"))
        self.scheduler.setToolTip(tip(_("To use other machines, give a dask scheduler’s address.")))
        form = QFormLayout(self)
        form.setContentsMargins(6, 6, 6, 6)
        form.addRow(row(self.kind, self.folds, self.percent))
        form.addRow(_("Repetitions"), self.repeats)
        form.addRow(_("Run on"), self.scheduler)
        self._recall()
        self.kind.currentIndexChanged.connect(self._keep)
        for box in (self.folds, self.percent, self.repeats):
            box.valueChanged.connect(self._keep)
        session.replaced.connect(self._recall)

    def design(self) -> tuple[int, float | None, int]:
        split = float(self.percent.value()) if self.kind.currentIndex() else None
        return self.folds.value(), split, self.repeats.value()

    def set_design(self, experiment: Experiment) -> None:
        mode = experiment.mode
        if isinstance(mode, PercentageSplit):
            self._set(1, self.folds.value(), round(mode.percent), experiment.repeats)
        else:
            self._set(0, mode.folds, self.percent.value(), experiment.repeats)
        self._keep()

    def _set(self, kind: int, folds: int, percent: int, repeats: int) -> None:
        with quiet(self.kind, self.folds, self.percent, self.repeats):
            self.kind.setCurrentIndex(int(bool(kind)))
            self.folds.setValue(folds)
            self.percent.setValue(percent)
            self.repeats.setValue(repeats)
        self._show_kind()

    def _recall(self) -> None:
        # The scheduler is never recalled: another person's workspace must not send data anywhere.
        self._set(0, 10, 66, 10)
        with suppress(ValueError, TypeError, OverflowError):
            self._set(*map(int, self._session.workspace.commands.get(_KEY, "").split()))

    def _keep(self) -> None:
        numbers = [box.value() for box in (self.folds, self.percent, self.repeats)]
        self._session.set_command(_KEY, " ".join(map(str, [self.kind.currentIndex(), *numbers])))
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
            tip(_("Test the chosen result’s figures again, without running it"))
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

    def recall(self) -> None:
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
        with quiet(self.significance):
            self.significance.setValue(significance)

    def offer_bases(self, names: Sequence[str]) -> None:
        chosen = self.base.currentText()
        self.base.clear()
        self.base.addItems(names)
        self.base.setCurrentIndex(names.index(chosen) if chosen in names else 0)
