"""The result list. Each entry names its scheme, its data and its headline figure."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListWidget

from algorithms.core.messages import Message, Translatable, _
from algorithms.evaluation.modes import (
    ClassesToClusters,
    CrossValidation,
    PercentageSplit,
    SuppliedSet,
    TrainingSet,
)
from workbench.widgets.controls import quiet
from workbench.widgets.results.pane import run_name
from workbench.widgets.two_lines import VALUE, TwoLineList
from workbench.workspace.document import Run, with_step_count
from workbench.workspace.session import Session


class ResultList(TwoLineList):
    picked = Signal()

    def __init__(self, session: Session, tab: str) -> None:
        super().__init__(_("Result list"))
        self._session, self._tab = session, tab
        self.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.itemSelectionChanged.connect(self.picked)
        session.replaced.connect(self._forget)
        session.runs_changed.connect(self.refresh)
        self._practised: object = None

    @property
    def chosen(self) -> list[Run]:
        numbers = {item.data(VALUE) for item in self.selectedItems()}
        return [run for run in self._session.runs(self._tab) if run.number in numbers]

    def choose(self, run: Run) -> None:
        runs = [each.number for each in self._session.runs(self._tab)]
        with quiet(self):
            self.clearSelection()
            self.setCurrentRow(runs.index(run.number))

    def refresh(self) -> None:
        """Keep the selection where its results remain, or else choose the latest."""
        numbers = {item.data(VALUE) for item in self.selectedItems()}
        with quiet(self):
            self.clear()
            for run in self._session.runs(self._tab):
                detail = self._detail(run)
                self.add(run_name(run), detail, run.number).setSelected(run.number in numbers)
            if not self.selectedItems():
                self.setCurrentRow(self.count() - 1)
        if numbers != {item.data(VALUE) for item in self.selectedItems()}:
            self.picked.emit()

    def hide_headline(self, result: object, is_hidden: bool) -> None:
        if is_hidden or result is self._practised:
            self._practised = result if is_hidden else None
            runs = {run.number: run for run in self._session.runs(self._tab)}
            for item in map(self.item, range(self.count())):
                if run := runs.get(item.data(VALUE)):
                    self.describe(item, self._detail(run))

    def _detail(self, run: Run) -> str:
        headline = _("Practice") if run.result is self._practised else run.result.headline
        return f"{headline}\n{_circumstances(run)}"

    def _forget(self) -> None:
        self.clear()


def _circumstances(run: Run) -> str:
    request = run.result.request
    name = run.source.name if run.source else request.data_name
    parts: list[Translatable] = [with_step_count(str(name), len(request.history))]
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
