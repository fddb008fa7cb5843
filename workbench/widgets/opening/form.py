"""The controls for how a file is read. Each starts at Automatic, and says what that came to."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QFormLayout, QWidget

from algorithms.core.messages import N_, _
from algorithms.data.attribute import Kind
from algorithms.data.reading import DateOrder, Layout, Quoting, ReadChoices, Reading
from workbench.drawing.labels import one_line
from workbench.widgets.controls import combo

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


class ReadingForm(QWidget):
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
