"""The controls that show the open table: its attributes, its class and its history."""

from collections.abc import Iterable
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QRegularExpression, Qt, Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QHeaderView, QListWidget, QListWidgetItem, QTableView, QWidget

from algorithms.core.formats import shortened
from algorithms.core.messages import N_, _
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset
from algorithms.schemes.command_line import format_scheme
from workbench.widgets.controls import combo, label, row, signals_blocked, tooltip
from workbench.widgets.dialogs import ask_text
from workbench.widgets.long_names import NameDelegate
from workbench.widgets.views.table import Index
from workbench.workspace.session import Session

_ROOT = QModelIndex()
_HEADERS = (N_("No."), N_("Name"), N_("Type"))
_Role = Qt.ItemDataRole
_SHORT_KINDS = {
    Kind.NOMINAL: N_("(Nom) {name}"),
    Kind.NUMERIC: N_("(Num) {name}"),
    Kind.STRING: N_("(Str) {name}"),
    Kind.DATE: N_("(Dat) {name}"),
}
_LONGEST_LINE = 200
_ROWS_MEASURED = 300


def kind_and_role(data: Dataset, column: int) -> str:
    """An input's role goes without saying."""
    attribute = data.attributes[column]
    kind = _(attribute.kind_label)
    if column == data.class_index:
        return _("{kind}, class", kind=kind)
    if attribute.identifier:
        return _("{kind}, identifier", kind=kind)
    return _("Free text") if attribute.is_free_text else kind


class _AttributeModel(QAbstractTableModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.header = Dataset((), ())
        self.ticked: set[str] = set()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.header.attributes)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(_HEADERS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        across = orientation is Qt.Orientation.Horizontal
        return _(_HEADERS[section]) if across and role == _Role.DisplayRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsUserCheckable

    def data(self, index: Index, role: int = 0) -> Any:
        place = index.row()
        attribute = self.header.attributes[place]
        if role == _Role.DisplayRole:
            kind = kind_and_role(self.header, place)
            return (str(place + 1), attribute.name, kind)[index.column()]
        if role == _Role.CheckStateRole and index.column() == 0:
            ticked = attribute.name in self.ticked
            return Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked
        return tooltip(attribute.name) if role == _Role.ToolTipRole else None

    def setData(self, index: Index, value: Any, role: int = 0) -> bool:
        self.tick(self.ticked ^ {self.header.names[index.row()]})
        return True

    def tick(self, names: Iterable[str]) -> None:
        self.ticked = set(names)
        self.dataChanged.emit(self.index(0, 0), self.index(self.rowCount() - 1, 0))


class AttributeList(QTableView):
    """The attributes with a tick box each, and Weka's All, None, Invert and Pattern."""

    ticks_changed = Signal()
    picked = Signal()

    def __init__(self, name: str) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self.setAccessibleName(name)

        self._model = _AttributeModel(self)
        self.setModel(self._model)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        self.setItemDelegateForColumn(1, NameDelegate(self))
        self._model.dataChanged.connect(self.ticks_changed)
        self.selectionModel().currentRowChanged.connect(self.picked)

    @property
    def current(self) -> int | None:
        place = self.currentIndex().row()
        return place if place >= 0 else None

    @property
    def ticked(self) -> list[int]:
        names = self._model.header.names
        return [place for place, name in enumerate(names) if name in self._model.ticked]

    def show_data(self, data: Dataset | None, *, afresh: bool = False) -> None:
        """Ticks and the chosen row stay with their names, unless this is other data."""
        model, place = self._model, self.current or 0
        before = () if afresh else model.header.names
        chosen = before[place] if before else None
        model.beginResetModel()
        model.header = Dataset((), ()) if data is None else data
        names = model.header.names
        model.ticked &= set(before) & set(names)

        model.endResetModel()
        self._fit_columns()
        if names:
            fallback = min(place, len(names) - 1) if before else (*model.header.inputs, 0)[0]
            self.selectRow(names.index(chosen) if chosen in names else fallback)
        self.ticks_changed.emit()

    def tick(self, places: Iterable[int]) -> None:
        self._model.tick(self._model.header.names[place] for place in places)

    def tick_all(self) -> None:
        self._model.tick(self._model.header.names)

    def tick_none(self) -> None:
        self._model.tick(())

    def invert(self) -> None:
        self._model.tick(self._model.ticked.symmetric_difference(self._model.header.names))

    def ask_pattern(self) -> None:
        prompt = _("Tick the names that match this regular expression, such as petal.*")
        ask_text(self, _("Pattern"), prompt, self._tick_matches)

    def _fit_columns(self) -> None:
        """The names get the room."""
        measure, data = self.fontMetrics().horizontalAdvance, self._model.header
        self.setColumnWidth(0, measure(f"{len(data.names):02}") + 34)
        kinds = (kind_and_role(data, place) for place in range(len(data.names))[-_ROWS_MEASURED:])
        self.setColumnWidth(2, max(map(measure, (_("Type"), *kinds))) + 12)

    def _tick_matches(self, pattern: str) -> None:
        # Qt's engine gives up on a pattern that would run for ever; Python's does not.
        expression = QRegularExpression(QRegularExpression.anchoredPattern(pattern))
        names = self._model.header.names
        matches = [
            name for name in names if expression.isValid() and expression.match(name).hasMatch()
        ]
        self._model.tick(matches or [name for name in names if pattern.lower() in name.lower()])


def attribute_title(attribute: Attribute) -> str:
    return _(_SHORT_KINDS[attribute.kind], name=attribute.name)


class ClassBox(QWidget):
    """Where no class is not allowed and none is chosen, it shows the one that a run will take."""

    def __init__(self, session: Session, *, allow_none: bool = False) -> None:
        super().__init__()
        self._session, self._allow_none = session, allow_none
        self._listed: tuple[Attribute, ...] = ()
        self.box = combo(_("Class"))
        self.setLayout(row(label(_("Class")), self.box, grow=self.box))
        self.box.currentIndexChanged.connect(self._choose)
        session.data_changed.connect(self._refresh)
        self._refresh()

    def allow_none(self, allowed: bool) -> None:
        if allowed != self._allow_none:
            self._allow_none, self._listed = allowed, ()
            self._refresh()

    def _choose(self, place: int) -> None:
        self._session.set_class(place if 0 <= place < len(self._listed) else None)

    def _refresh(self) -> None:
        data = self._session.data
        if data is not None and not self._allow_none:
            data = data.with_default_class()
        attributes = () if data is None else data.attributes
        with signals_blocked(self.box):
            if attributes is not self._listed:
                self._listed = attributes
                self.box.clear()
                self.box.addItems(
                    [*map(attribute_title, attributes), *[_("No class")] * self._allow_none]
                )
            index = None if data is None else data.class_index
            self.box.setCurrentIndex(len(attributes) if index is None else index)


class HistoryList(QListWidget):
    """The steps that the data has been through. Choosing one goes back or forward to it."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setAccessibleName(_("History"))
        self._session = session
        self._spelled: dict[object, str] = {}
        self.currentRowChanged.connect(session.go_to_step)
        session.data_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        table = self._session.table
        with signals_blocked(self):
            if table is None:
                self.clear()
                return
            self._spelled = {
                step: self._spelled.get(step)
                or shortened(format_scheme(step.scheme, brief=True), _LONGEST_LINE)
                for step in table.steps
            }
            lines = [
                _("Open {name}", name=table.source.name),
                *(f"{number}. {line}" for number, line in enumerate(self._spelled.values(), 1)),
            ]
            while self.count() > len(lines):
                self.takeItem(self.count() - 1)
            for place, line in enumerate(lines):
                item = self.item(place) or QListWidgetItem(self)
                item.setText(" ".join(line.split()))
                item.setToolTip(tooltip(line))
                undone = self.palette().brush(QPalette.ColorRole.PlaceholderText)
                item.setData(Qt.ItemDataRole.ForegroundRole, undone if place > table.done else None)
            self.setCurrentRow(table.done)
