"""An editor for each kind of option. Each has `value()` and says when it is `edited`."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QMenu, QPlainTextEdit, QWidget

from algorithms.core.formats import exact, shortened
from algorithms.core.messages import PukekoError, _
from algorithms.core.stored import Choice
from algorithms.data.ranges import format_range, parse_range
from algorithms.schemes.options import Role, Setting
from workbench.widgets.controls import (
    boxed,
    button,
    check_box,
    column,
    combo,
    literal,
    row,
    small_button,
)
from workbench.widgets.dialogs import data_file_to_open

_MOST_NAMES_OFFERED = 300
_LONGEST_LINE = 2**31 - 1


class Editor(QWidget):
    edited = Signal()

    def value(self) -> Any:
        raise NotImplementedError

    def _hold(self, control: QWidget, setting: Setting, *beside: QWidget) -> None:
        control.setAccessibleName(setting.option.name)
        layout = row()
        layout.addWidget(control, 1)
        for extra in beside:
            layout.addWidget(extra)
        self.setLayout(layout)
        self.setFocusProxy(control)


class SwitchEditor(Editor):
    def __init__(self, setting: Setting, value: bool) -> None:
        super().__init__()
        self.box = check_box("", value)
        self.box.toggled.connect(self.edited)
        self._hold(self.box, setting)

    def value(self) -> bool:
        return self.box.isChecked()


class ChoiceEditor(Editor):
    def __init__(self, setting: Setting, value: Choice | None) -> None:
        super().__init__()
        assert issubclass(setting.kind, Choice)
        self._choices: list[Choice | None] = [*[None] * setting.optional, *setting.kind]
        self.box = combo("")
        self.box.addItems([_choice_text(choice) if choice else "" for choice in self._choices])
        self.box.setCurrentIndex(self._choices.index(value) if value in self._choices else 0)
        self.box.currentIndexChanged.connect(self.edited)
        self._hold(self.box, setting)

    def value(self) -> Choice | None:
        return self._choices[self.box.currentIndex()]


class LinesEditor(Editor):
    def __init__(self, setting: Setting, value: str | None) -> None:
        super().__init__()
        self._given = value
        lines = "\n".join(line.strip() for line in (value or "").split(";"))
        self.box = QPlainTextEdit(lines, tabChangesFocus=True)
        self.box.setFixedHeight(6 * self.fontMetrics().height())
        self.box.textChanged.connect(self.edited)
        self._hold(self.box, setting)

    def value(self) -> str | None:
        if not self.box.document().isModified():
            return self._given
        return "; ".join(filter(str.strip, self.box.toPlainText().splitlines()))


class TextEditor(Editor):
    """Numbers are typed as text, as in Weka, and checked by the scheme itself."""

    def __init__(self, setting: Setting, value: Any, names: Sequence[str]) -> None:
        super().__init__()
        self._setting, self._names = setting, names
        self.line = QLineEdit(maxLength=_LONGEST_LINE)
        self.line.setText(exact(value) if isinstance(value, float) else str(value))
        if value is None:
            self.line.clear()
        self.line.textChanged.connect(self.edited)
        role = setting.option.role
        more = small_button("…")
        if role is Role.FILE:
            more.setAccessibleName(_("Choose a file"))
            more.clicked.connect(self._browse)
        elif role in (Role.ATTRIBUTE, Role.ATTRIBUTES) and names:
            more.setAccessibleName(_("Choose by name"))
            more.clicked.connect(lambda: self._offer_names(more))
        self._hold(self.line, setting, *[more] * bool(more.accessibleName()))

    def value(self) -> str | None:
        return self.line.text() or (None if self._setting.optional else "")

    def _browse(self) -> None:
        if path := data_file_to_open(self, _("Choose a file")):
            self.line.setText(str(path))

    def _offer_names(self, anchor: QWidget) -> None:
        chosen: list[int] = []
        with suppress(PukekoError):
            chosen = parse_range(self.line.text(), len(self._names))
        several = self._setting.option.role is Role.ATTRIBUTES
        # Picking one from "all" means that one alone.
        kept = chosen if several and len(chosen) < len(self._names) else []
        menu = QMenu(self)
        for index, name in enumerate(self._names[:_MOST_NAMES_OFFERED]):
            action = menu.addAction(literal(f"{index + 1}  {shortened(name, 60)}"))
            action.setCheckable(True)
            action.setChecked(index in chosen)
            text = format_range(sorted({index}.symmetric_difference(kept)))
            action.triggered.connect(lambda _checked, text=text: self.line.setText(text))
        menu.aboutToHide.connect(menu.deleteLater)
        menu.popup(anchor.mapToGlobal(anchor.rect().bottomLeft()))


class ListEditor(Editor):
    """An option that can be given several times."""

    def __init__(self, values: Sequence[Any], editor_for: Callable[[Any], Editor]) -> None:
        super().__init__()
        self._editor_for = editor_for
        self._editors: list[Editor] = []
        self._rows = column()
        self.setLayout(column(self._rows, row(button(_("Add"), self._add_another), None)))
        for value in values:
            self._add(value)

    def value(self) -> tuple[Any, ...]:
        return tuple(editor.value() for editor in self._editors)

    def _add_another(self) -> None:
        self._add(None)
        self.edited.emit()

    def _add(self, value: Any) -> None:
        editor = self._editor_for(value)
        editor.edited.connect(self.edited)
        remove = small_button("✕", _("Remove"))
        line = boxed(row(editor, remove))
        remove.clicked.connect(lambda: self._remove(editor, line))
        self._editors.append(editor)
        self._rows.addWidget(line)

    def _remove(self, editor: Editor, line: QWidget) -> None:
        self._editors.remove(editor)
        line.deleteLater()
        self.edited.emit()


def _choice_text(choice: Choice) -> str:
    """A word that Weka shows, such as SINGLE, stays in view for handouts."""
    text = _(choice.label)
    return f"{choice.value}  {text}" if choice.value.isupper() and choice.value != text else text


def plain_editor(setting: Setting, value: Any, names: Sequence[str]) -> Editor:
    """The editor for any one value but a nested scheme."""
    if setting.kind is bool:
        return SwitchEditor(setting, value)
    if issubclass(setting.kind, Choice):
        return ChoiceEditor(setting, value)
    if setting.option.role is Role.LINES:
        return LinesEditor(setting, value)
    return TextEditor(setting, value, names)
