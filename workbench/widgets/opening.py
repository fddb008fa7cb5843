"""The preview of a file, in which the user changes how it is read."""

import html
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QComboBox, QFormLayout, QTextEdit, QWidget

from algorithms.core.messages import N_, Message, PukekoError, _
from algorithms.data import notes
from algorithms.data.attribute import Kind
from algorithms.data.dataset import Dataset
from algorithms.data.loading import read
from algorithms.data.reading import AUTOMATIC, DateOrder, Layout, Quoting, ReadChoices, Reading
from workbench.drawing.labels import one_line
from workbench.jobs.pool import JobPool, LatestJob
from workbench.widgets import dialogs
from workbench.widgets.controls import (
    ShortLabel,
    as_widget,
    button,
    clear_layout,
    column,
    combo,
    label,
    named,
    resize_within_screen,
    row,
)
from workbench.widgets.data_grid import DataGrid, DataGridModel
from workbench.widgets.dialogs import Dialog
from workbench.widgets.notice import Notice

_TITLES = {
    "sheet": N_("Sheet"),
    "encoding": N_("Encoding"),
    "separator": N_("Separator"),
    "quoting": N_("Quotes"),
    "layout": N_("Layout"),
    "skip": N_("Rows to skip"),
    "header": N_("First row"),
    "decimal": N_("Decimal mark"),
    "date_order": N_("Dates"),
    "merge_spellings": N_("Spellings"),
    "na_missing": N_("NA among labels"),
}
_OPTIONS: dict[str, Mapping[Any, str]] = {
    "encoding": {
        "utf-8": "UTF-8",
        "utf-16": "UTF-16",
        "gb18030": N_("GBK (Simplified Chinese)"),
        "big5hkscs": N_("Big5 (Traditional Chinese)"),
        "cp932": N_("Shift JIS (Japanese)"),
        "cp949": N_("EUC-KR (Korean)"),
        "cp1252": N_("Windows-1252 (Western)"),
        "cp1250": N_("Windows-1250 (Central European)"),
        "cp1251": N_("Windows-1251 (Cyrillic)"),
        "utf-16-le": N_("UTF-16 without a mark"),
    },
    "separator": {
        ",": N_("Comma"),
        ";": N_("Semicolon"),
        "\t": N_("Tab"),
        " ": N_("Spaces"),
        "|": N_("Vertical bar"),
        "，": N_("Full-width comma"),
        "；": N_("Full-width semicolon"),
        "、": N_("Enumeration comma"),
        ":": N_("Colon"),
        "::": N_("Two colons"),
        "": N_("None: one column"),
    },
    "quoting": {each: each.label for each in Quoting},
    "layout": {each: each.label for each in Layout},
    "skip": {count: str(count) for count in range(101)},
    "header": {True: N_("Names of columns"), False: N_("Data")},
    "decimal": {".": N_("Point: 1,234.5"), ",": N_("Comma: 1.234,5")},
    "date_order": {each: each.label for each in DateOrder},
    "merge_spellings": {False: N_("Keep apart"), True: N_("Merge: Sunny is sunny")},
    "na_missing": {False: N_("Keep as a label"), True: N_("Read as missing")},
}
_KEEP_COLUMNS = ("decimal", "date_order", "merge_spellings", "na_missing")
_KINDS = (None, *Kind)
_MAX_NOTES = 200
_MAX_COLUMNS_LISTED = 5_000
_SIDE_WIDTH = 370
# Its last argument says whether `load(path)` alone would give these rows.
RowsCallback = Callable[[Dataset, Path, bool], object]


class ReadingForm(QWidget):
    """A box for each field of `ReadChoices`. Each starts at Automatic, and says what that chose."""

    changed = Signal()

    def __init__(self, choices: ReadChoices) -> None:
        super().__init__()
        self.choices = choices
        self._values: dict[str, list[Any]] = {}
        self._rows = QFormLayout(self)
        self._rows.setContentsMargins(0, 0, 0, 0)
        self._rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.boxes = {field: self._add_box(field) for field in _TITLES}
        for field, options in _OPTIONS.items():
            self._offer(field, {value: _(text) for value, text in options.items()})
        self._offer("sheet", {choices.sheet: choices.sheet} if choices.sheet else {})
        self._rows.setRowVisible(self.boxes["sheet"], choices.sheet is not None)

    def show_reading(self, reading: Reading) -> None:
        """Hide what this format does not offer."""
        self._offer("sheet", {name: one_line(name) for name in reading.sheets})
        kinds = {attribute.kind for attribute in reading.data.attributes}
        for field, box in self.boxes.items():
            settled = getattr(reading.choices, field)
            settled = "utf-8" if settled == "utf-8-sig" and field == "encoding" else settled
            chosen = getattr(self.choices, field) is not None
            idle = field == "date_order" and Kind.DATE not in kinds
            self._rows.setRowVisible(box, chosen or (settled is not None and not idle))
            values = self._values[field]
            text = box.itemText(values.index(settled)) if settled in values[1:] else str(settled)
            box.setItemText(0, _("Automatic") if chosen else _("{choice} (automatic)", choice=text))

    def choose_type(self, name: str, kind: Kind | None) -> None:
        types = {**dict(self.choices.types), name: kind}
        chosen = tuple((name, kind) for name, kind in types.items() if kind)
        self.choices = replace(self.choices, types=chosen)
        self.changed.emit()

    def _add_box(self, field: str) -> QComboBox:
        box = combo(_(_TITLES[field]))
        box.setMinimumContentsLength(24)
        box.activated.connect(lambda place: self._choose(field, self._values[field][place]))
        self._rows.addRow(_(_TITLES[field]), box)
        return box

    def _offer(self, field: str, options: Mapping[Any, str]) -> None:
        box, chosen = self.boxes[field], getattr(self.choices, field)
        listed = {None: _("Automatic"), **options}
        listed.setdefault(chosen, str(chosen))
        self._values[field] = list(listed)
        box.clear()
        box.addItems(list(listed.values()))
        box.setCurrentIndex(self._values[field].index(chosen))

    def _choose(self, field: str, value: Any) -> None:
        # Types go by the columns' names, which the other choices can change.
        changes: dict[str, Any] = {field: value} | ({} if field in _KEEP_COLUMNS else {"types": ()})
        self.choices = replace(self.choices, **changes)
        self.changed.emit()


class ReadingPreview(Dialog):
    """The table as it would be opened, the notes on its reading, and the form."""

    chosen = Signal(object, object)  # the Reading, and the ReadChoices that the user made

    def __init__(
        self,
        jobs: JobPool,
        reader: Callable[[ReadChoices], Reading],
        name: str,
        choices: ReadChoices,
        parent: QWidget,
        reading: Reading | None = None,
    ) -> None:
        """`reader` runs in a worker. `reading` is its answer to `choices`, if that is known."""
        super().__init__(parent, _("Open {name}", name=name))
        self._reader, self._name, self._job = reader, name, LatestJob(jobs, self)
        self.reading: Reading | None = None
        self.form = ReadingForm(choices)
        self.column, self.kind = combo(_("Column")), combo(_("Type"))
        self.kind.addItems([_(kind.label) if kind else _("Automatic") for kind in _KINDS])
        self.notes = named(QTextEdit(readOnly=True, tabChangesFocus=True), _("How it was read"))
        self.notice, self.summary = Notice(), ShortLabel("muted")
        self.open_button = button(_("Open"), self._open, "primary")
        self.open_button.setDefault(True)
        self._holder = column()
        self._lay_out()
        self.form.changed.connect(self._read)
        self.column.currentIndexChanged.connect(self._show_type)
        self.kind.activated.connect(self._choose_type)
        self.finished.connect(self._job.cancel)
        self._show_table(Dataset((), ()))
        if reading:
            self._show(reading)
        else:
            self._read()

    def _lay_out(self) -> None:
        heading = label(_("How it was read"), "heading")
        side = as_widget(column(self.form, heading, self.notes))
        side.setFixedWidth(_SIDE_WIDTH)
        self.column.setMinimumContentsLength(16)
        self._types = as_widget(
            row(label(_("Column")), self.column, label(_("Type")), self.kind, None)
        )
        middle = row(side, column(self._types, self.notice, self._holder))
        middle.setSpacing(12)
        buttons = row(self.summary, button(_("Cancel"), self.reject), self.open_button)
        buttons.setStretch(0, 1)
        self.setLayout(column(middle, buttons, margin=10))
        resize_within_screen(self, 1000, 560)

    def _read(self) -> None:
        self.reading = None
        self.open_button.setEnabled(False)
        self.summary.setText(_("Reading…"))
        title = Message("Opening {name}", name=self._name)
        choices = self.form.choices
        self._job.submit(self._reader, choices, done=self._show, failed=self._fail, title=title)

    def _show(self, reading: Reading) -> None:
        self.reading, data = reading, reading.data
        self.notice.hide()
        self.form.show_reading(reading)
        self._show_table(data)
        self._types.setVisible(reading.choices.decimal is not None)
        self.notes.setHtml(_notes_html(reading))
        self.summary.setText(
            _("Rows: {rows}; attributes: {columns}", rows=len(data), columns=len(data.attributes))
        )
        self.open_button.setEnabled(True)

    def _fail(self, error: PukekoError) -> None:
        self.notice.show_error(error)
        self.notes.clear()
        self.summary.setText("")
        self.table.setEnabled(False)

    def _show_table(self, data: Dataset) -> None:
        clear_layout(self._holder)
        self.table = DataGrid(DataGridModel(data))
        self.table.selectionModel().currentColumnChanged.connect(
            lambda current: self.column.setCurrentIndex(current.column())
        )
        self._holder.addWidget(self.table)
        self._names, place = data.names[:_MAX_COLUMNS_LISTED], self.column.currentIndex()
        self.column.clear()
        self.column.addItems(list(map(one_line, self._names)))
        self.column.setCurrentIndex(place if 0 <= place < len(self._names) else 0)

    def _show_type(self, place: int) -> None:
        self.kind.setEnabled(place >= 0)
        if place >= 0:
            chosen = dict(self.form.choices.types).get(self._names[place])
            self.kind.setCurrentIndex(_KINDS.index(chosen))
            self.table.scrollTo(self.table.model().index(max(0, self.table.rowAt(0)), place))

    def _choose_type(self, place: int) -> None:
        self.form.choose_type(self._names[self.column.currentIndex()], _KINDS[place])

    def _open(self) -> None:
        if self.reading:
            self.chosen.emit(self.reading, self.reading.accepted(self.form.choices))
            self.accept()


class ExtraFileReader(QObject):
    """Reads a test set or a file to label, with the preview if the reading is doubtful."""

    def __init__(self, jobs: JobPool, parent: QWidget, title: str, use: RowsCallback) -> None:
        super().__init__(parent)
        self._jobs, self._parent, self._title, self._use = jobs, parent, title, use
        self.reading = LatestJob(jobs, self)

    def choose(self) -> None:
        if path := dialogs.data_file_to_open(self._parent, self._title):
            title = Message("Opening {name}", name=path.name)
            self.reading.submit(
                read, path, done=partial(self._preview_if_doubtful, path), title=title
            )

    def _preview_if_doubtful(self, path: Path, reading: Reading) -> None:
        def use(reading: Reading, choices: ReadChoices) -> None:
            self._use(reading.data, path, choices == AUTOMATIC)

        if not reading.doubtful:
            use(reading, AUTOMATIC)
            if reading.notes:
                self._jobs.notes_read.emit(notes.about(path.name, reading.notes))
            return

        reader = partial(read, path)
        preview = ReadingPreview(self._jobs, reader, path.name, AUTOMATIC, self._parent, reading)
        preview.chosen.connect(use)
        preview.open()


def _notes_html(reading: Reading) -> str:
    """The questions first and in bold, then the other doubts, then the plain notes."""
    groups = reading.questions, reading.doubts, reading.notes
    notes = list(dict.fromkeys(note for group in groups for note in group[:_MAX_NOTES]))
    return "".join(
        f"<p style='margin:5px 2px; font-weight:{600 if place < len(groups[0]) else 400}'>"
        f"{html.escape(str(note))}</p>"
        for place, note in enumerate(notes[:_MAX_NOTES])
    )
