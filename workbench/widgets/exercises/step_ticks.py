"""The steps of a working and their figures, to tick and to give marks."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtWidgets import (
    QDoubleSpinBox,
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from algorithms.core.formats import readable
from algorithms.core.messages import _
from algorithms.exercises.askable import AskableStep
from algorithms.exercises.exercise import MAX_MARKS, Ask
from algorithms.exercises.questions import Part, given_away
from workbench.drawing.labels import one_line
from workbench.widgets.controls import VALUE, named, signals_blocked
from workbench.widgets.views.controls import short_tip

NAME, ANSWER, MARKS = range(3)
_STATES = Qt.CheckState.Unchecked, Qt.CheckState.Checked
_FLAG = Qt.ItemFlag


class StepTicks(QTreeWidget):
    """A step lists its figures once it is opened, since a table can have hundreds."""

    changed = Signal()

    def __init__(self, steps: Sequence[AskableStep], asks: Sequence[Ask]) -> None:
        super().__init__()
        self.setAlternatingRowColors(True)
        named(self, _("Steps"))
        self._steps = steps
        given = {ask.step: dict(zip(ask.figures, ask.marks, strict=True)) for ask in asks}
        self._marks = {step: given.get(step.name, {}) for step in steps}  # of ticked figures
        self._lists_cells = False
        self.setHeaderLabels([_("Asked for"), _("In your table"), _("Worth")])
        self.setStyleSheet("QTreeView::item { padding: 2px 0 }")
        self.setItemDelegate(_MarksDelegate(self))
        self.setEditTriggers(QTreeWidget.EditTrigger.AllEditTriggers)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        for place, letters in ((ANSWER, 16), (MARKS, 9)):
            self.setColumnWidth(place, letters * self.fontMetrics().horizontalAdvance("0"))
        self.itemExpanded.connect(self._list_figures)
        self._items = {step: self._step_item(step) for step in steps}
        for step, item in self._items.items():
            item.setExpanded(bool(self._marks[step]))
        self._refresh()
        self.itemChanged.connect(self._take_change)

    @property
    def asks(self) -> tuple[Ask, ...]:
        asked = self._asked()
        return tuple(
            Ask(step.name, tuple(asked[step]), tuple(asked[step].values()))
            for step in self._steps
            if step in asked
        )

    def list_cells(self, wanted: bool) -> None:
        """Whether to offer the cells of each step's tables, beside its main figures."""
        self._lists_cells = wanted
        self._refresh()

    def _asked(self) -> dict[AskableStep, dict[str, float]]:
        """The ticked figures, without those that a later question tells."""
        asked: dict[AskableStep, dict[str, float]] = {}
        for step in (each for each in reversed(self._steps) if self._marks[each]):
            marks, told = self._marks[step], given_away(step, asked)
            if kept := {k: marks[k] for k in step.figures if k in marks and k not in told}:
                asked[step] = kept
        return asked

    def _step_item(self, step: AskableStep) -> QTreeWidgetItem:
        item = QTreeWidgetItem(self, [one_line(f"{step.number}. {step.task}", 300)])
        item.setToolTip(NAME, short_tip(f"{step.task}\n{step.step.title}"))
        item.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)
        return item

    def _list_figures(self, item: QTreeWidgetItem) -> None:
        if item.childCount():
            return
        step = self._steps[self.indexOfTopLevelItem(item)]
        with signals_blocked(self):
            for key, figure in (step.usual | step.figures).items():
                child = QTreeWidgetItem(item, [one_line(figure.name, 300)])
                child.setToolTip(NAME, short_tip(str(figure.name)))
                child.setData(NAME, VALUE, key)
                child.setFlags(child.flags() | _FLAG.ItemIsEditable)
            self._show_figures(step, item, self._asked())

    def _take_change(self, item: QTreeWidgetItem, column: int) -> None:
        parent, is_ticked = item.parent(), item.checkState(NAME) == Qt.CheckState.Checked
        step = self._steps[self.indexOfTopLevelItem(parent or item)]
        key = item.data(NAME, VALUE)
        if parent is None:
            self._marks[step] = dict.fromkeys((step.usual or step.figures) if is_ticked else (), 1)
            item.setExpanded(is_ticked)
        elif column == MARKS:
            self._marks[step][key] = float(item.data(MARKS, Qt.ItemDataRole.EditRole))
        elif is_ticked:
            self._marks[step][key] = 1
        else:
            self._marks[step].pop(key, None)
        self._refresh()
        self.changed.emit()

    def _refresh(self) -> None:
        asked = self._asked()
        with signals_blocked(self):
            for step, item in self._items.items():
                item.setCheckState(NAME, _STATES[bool(self._marks[step])])
                total = sum(asked.get(step, {}).values())
                item.setText(MARKS, readable(total, 2) if step in asked else "")
                if item.childCount():
                    self._show_figures(step, item, asked)

    def _show_figures(
        self, step: AskableStep, item: QTreeWidgetItem, asked: dict[AskableStep, dict[str, float]]
    ) -> None:
        marks, told = asked.get(step, {}), given_away(step, asked)
        for child in _children(item):
            key = child.data(NAME, VALUE)
            answer = Part(key, step.figures[key], 0).answer
            if key in told:
                answer = _("Step {number} tells it", number=told[key].number)
            child.setText(ANSWER, one_line(answer))
            child.setToolTip(ANSWER, short_tip(answer))
            is_main = key in step.usual or not step.usual
            child.setHidden(not (is_main or self._lists_cells or key in marks))
            child.setDisabled(key in told)
            child.setCheckState(NAME, _STATES[key in marks])
            shown = float(marks[key]) if key in marks else None
            child.setData(MARKS, Qt.ItemDataRole.EditRole, shown)


class _MarksDelegate(QStyledItemDelegate):
    def createEditor(  # type: ignore[override]
        self,
        parent: QWidget,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> QWidget | None:
        if index.column() != MARKS or index.data() is None:
            return None
        box = named(QDoubleSpinBox(parent, maximum=MAX_MARKS, singleStep=0.5), _("Marks"))
        box.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        return box


def _children(item: QTreeWidgetItem) -> Iterator[QTreeWidgetItem]:
    return filter(None, map(item.child, range(item.childCount())))
