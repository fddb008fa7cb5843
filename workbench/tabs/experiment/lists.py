"""The lists of an experiment's tables and schemes. The workspace keeps both."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QGroupBox, QListWidget, QListWidgetItem, QMenu, QPushButton

from algorithms.classifiers.base import Classifier
from algorithms.classifiers.leakage import flattering_steps
from algorithms.core.messages import Message, PukekoError, _
from algorithms.data.samples import samples
from algorithms.experiments.plan import Subject
from algorithms.schemes.command_line import join_line, parse_scheme, split_line
from workbench.widgets import dialogs
from workbench.widgets.controls import button, column, literal, row, tip
from workbench.workspace.session import Session

OPEN_DATA = ""  # in place of a path
_ROWS_SHOWN = 4


class KeptList(QGroupBox):
    changed = Signal()

    def __init__(self, session: Session, key: str, title: str, adders: list[QPushButton]) -> None:
        super().__init__(title)
        self._session, self._key = session, key
        self.entries: list[str] = []
        self.listing = QListWidget()
        self.listing.setAccessibleName(title)
        self.listing.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.listing.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.listing.setFixedHeight(_ROWS_SHOWN * (self.fontMetrics().height() + 6) + 6)
        self.remove = button(_("Remove"), self._remove)
        self.setLayout(column(self.listing, row(*adders, None, self.remove), margin=6))
        delete = QShortcut(QKeySequence.StandardKey.Delete, self.listing, self._remove)
        delete.setContext(Qt.ShortcutContext.WidgetShortcut)
        self.listing.itemSelectionChanged.connect(self._show_state)
        session.replaced.connect(self._recall)
        self._recall()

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
            QListWidgetItem(name, self.listing).setToolTip(tip(entry or name))
        self.listing.scrollToBottom()
        self._show_state()
        self.changed.emit()

    def _recall(self) -> None:
        entries = []
        with suppress(PukekoError):
            entries = split_line(self._session.workspace.commands.get(self._key, ""))
        self._show(entries)

    def _remove(self) -> None:
        gone = {index.row() for index in self.listing.selectedIndexes()}
        self.set_entries([entry for place, entry in enumerate(self.entries) if place not in gone])

    def _show_state(self) -> None:
        self.remove.setEnabled(bool(self.listing.selectedItems()))


class TableList(KeptList):
    def __init__(self, session: Session) -> None:
        sample = QPushButton(_("Add a sample"), autoDefault=False)
        adders = [button(_("Add a file…"), self._add_file), sample]
        adders.append(button(_("Add the open data"), lambda: self.add(OPEN_DATA)))
        super().__init__(session, "experiment-tables", _("Datasets"), adders)
        self.samples = QMenu(self)
        for each in samples():
            self.samples.addAction(literal(each.name), partial(self.add, each.path.name))
        sample.setMenu(self.samples)

    def name_of(self, place: int, entry: str) -> str:
        return _("The open data, as it stands") if entry == OPEN_DATA else Path(entry).name

    def tables(self) -> list[str | Subject]:
        return [self._open_data() if entry == OPEN_DATA else entry for entry in self.entries]

    def _open_data(self) -> Subject:
        session = self._session
        if session.table is None:
            raise PukekoError(Message("Open some data first."))
        if session.is_changing:
            raise PukekoError(Message("A filter is still at work. Start again when it is done."))
        if steps := flattering_steps(session.history):
            raise PukekoError(
                Message(
                    "{filter} read the class or copied rows of the open data, which would flatter "
                    "every score. Undo it, and put it inside FilteredClassifier.",
                    filter=steps[0].scheme.name,
                )
            )
        return Subject(Path(session.table.source.name).stem, session.table.data)

    def _add_file(self) -> None:
        if path := dialogs.data_file_to_open(self, _("Add a file")):
            self.add(str(path))


class SchemeList(KeptList):
    def __init__(self, session: Session, add: QPushButton) -> None:
        super().__init__(session, "experiment-schemes", _("Algorithms"), [add])

    def name_of(self, place: int, entry: str) -> str:
        return f"({place + 1}) {entry}"

    def schemes(self) -> list[Classifier]:
        parsed = (parse_scheme(entry, "classifier") for entry in self.entries)
        return [scheme for scheme in parsed if isinstance(scheme, Classifier)]
