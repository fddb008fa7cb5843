"""The radio buttons that choose a test mode."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import QSize, Signal
from PySide6.QtWidgets import (
    QDoubleSpinBox,
    QGridLayout,
    QGroupBox,
    QRadioButton,
    QSpinBox,
    QWidget,
)

from algorithms.core.messages import Message, PukekoError, _
from algorithms.data.dataset import Dataset
from algorithms.evaluation.modes import (
    ClassesToClusters,
    CrossValidation,
    Mode,
    PercentageSplit,
    SuppliedSet,
    TrainingSet,
)
from workbench.widgets.controls import ShortLabel, button, label, named, row, signals_blocked
from workbench.widgets.opening import ExtraFileReader
from workbench.workspace.document import MAX_FOLDS, MODE_KEYS, ModeSettings
from workbench.workspace.session import Session


class NarrowSpinBox(QSpinBox):
    """As wide as the numbers that people type, rather than the largest that it takes."""

    def sizeHint(self) -> QSize:
        size, measure = super().sizeHint(), self.fontMetrics().horizontalAdvance
        widest = max(measure(str(limit)) for limit in (self.minimum(), self.maximum()))
        return QSize(size.width() - widest + measure("99.9%"), size.height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()


class ModeBox(QGroupBox):
    """`names` gives the modes to offer, in order, under their marked names.

    The workspace keeps its settings under the name of its `tab`.
    """

    edited = Signal()

    def __init__(
        self,
        session: Session,
        tab: str,
        title: str,
        names: Mapping[type[Mode], str],
        first: type[Mode],
    ) -> None:
        super().__init__(title)
        self._session, self._tab, self._first = session, tab, first
        self._file = ExtraFileReader(session.jobs, self, _("Supplied test set"), self._use_file)
        self.test_set: SuppliedSet | None = None
        self.test_path = ""
        self.seed, self.preserve_order = 1, False
        self.folds = named(NarrowSpinBox(minimum=2, maximum=MAX_FOLDS, value=10), _("Folds"))
        self.percent = QDoubleSpinBox(minimum=0.1, maximum=99.9, value=66, decimals=1, suffix="%")
        self.percent.setAccessibleName(_("Percentage split"))
        self.set_file = button(_("Set…"), self._file.choose)
        self._test_name = ShortLabel("muted")
        folds = row(None, label(_("Folds")), self.folds)
        beside = {SuppliedSet: row(None, self.set_file), CrossValidation: folds}
        beside[PercentageSplit] = row(None, self.percent)
        self.grid = QGridLayout(self)
        self.grid.setSpacing(3)
        self.radios: dict[type[Mode], QRadioButton] = {}
        for kind, name in names.items():
            self.radios[kind] = radio = QRadioButton(_(name))
            radio.setChecked(kind is first)
            radio.toggled.connect(lambda on: self._save_state() if on else None)
            place = self.grid.rowCount()
            self.grid.addWidget(radio, place, 0, 1, 1 if kind in beside else 2)
            if kind in beside:
                self.grid.addLayout(beside[kind], place, 1)
            if kind is SuppliedSet:
                self.add(self._test_name)
        self._test_name.hide()
        self._load_state()
        session.replaced.connect(self._load_state)
        self.folds.valueChanged.connect(lambda: self.choose(CrossValidation))
        self.percent.valueChanged.connect(lambda: self.choose(PercentageSplit))

    def add(self, widget: QWidget) -> None:
        self.grid.addWidget(widget, self.grid.rowCount(), 0, 1, 2)

    def choose(self, kind: type[Mode]) -> None:
        if kind in self.radios:
            self.radios[kind].setChecked(True)
        self._save_state()

    def set_shuffling(self, seed: int, preserve_order: bool) -> None:
        self.seed, self.preserve_order = seed, preserve_order
        self._save_state()

    @property
    def kind(self) -> type[Mode]:
        return next(kind for kind, radio in self.radios.items() if radio.isChecked())

    @property
    def settings(self) -> ModeSettings:
        return ModeSettings(
            kind="" if self.kind is self._first else MODE_KEYS[self.kind],
            folds=self.folds.value(),
            percent=self.percent.value(),
            seed=self.seed,
            preserve_order=self.preserve_order,
            test_set=self.test_set,
            test_path=self.test_path,
        )

    def restore(self, settings: ModeSettings) -> None:
        self._show(settings)
        self._save_state()

    def mode(self) -> Mode:
        kind, data = self.kind, self._session.data
        if kind is CrossValidation:
            return CrossValidation(self.folds.value(), self.seed)
        if kind is PercentageSplit:
            return PercentageSplit(self.percent.value(), self.seed, self.preserve_order)
        if kind is SuppliedSet:
            return self.supplied()
        if kind is ClassesToClusters:
            index = None if data is None else data.with_default_class().class_index
            return ClassesToClusters(-1 if index is None else index)
        return TrainingSet()

    def supplied(self) -> SuppliedSet:
        if self._file.reading.busy:
            raise PukekoError(Message("The test set is still loading."))
        if self.test_set is None:
            raise PukekoError(Message("Choose the test set first, with Set…"))
        return self.test_set

    def set_mode(self, mode: Mode, path: str = "") -> None:
        match mode:
            case CrossValidation(folds, seed):
                self.folds.setValue(folds)
                self.seed = seed
            case PercentageSplit(percent, seed, preserve_order):
                self.percent.setValue(percent)
                self.seed, self.preserve_order = seed, preserve_order
            case SuppliedSet():
                self._set_test_set(mode, path)
        self.choose(type(mode))

    def _save_state(self) -> None:
        self._session.set_settings(self._tab, modes=self.settings)
        self.edited.emit()

    def _load_state(self) -> None:
        self._file.reading.cancel()
        self._show(self._session.settings(self._tab).modes)
        self.edited.emit()

    def _show(self, settings: ModeSettings) -> None:
        kind = next((each for each in self.radios if MODE_KEYS[each] == settings.kind), self._first)
        with signals_blocked(self.folds, self.percent, *self.radios.values()):
            self.folds.setValue(settings.folds)
            self.percent.setValue(settings.percent)
            self.radios[kind].setChecked(True)
        self.seed, self.preserve_order = settings.seed, settings.preserve_order
        self._set_test_set(settings.test_set, settings.test_path)

    def _set_test_set(self, test_set: SuppliedSet | None, path: str) -> None:
        self.test_set, self.test_path = test_set, path
        self._test_name.setVisible(test_set is not None)
        if test_set is not None:
            name, count = Path(path).name or test_set.data.relation, len(test_set.data)
            self._test_name.setText(_("{name}, rows: {count}", name=name, count=count))

    def _use_file(self, rows: Dataset, path: Path, is_plain: bool) -> None:
        """A copied command names the file only if it would read the same rows from it."""
        self.set_mode(SuppliedSet(rows), str(path) if is_plain else "")
