"""The option form: an editor for each option under Weka's name, the common ones first."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QLineEdit, QMenu, QPlainTextEdit, QWidget

from algorithms.core.formats import exact, shortened
from algorithms.core.messages import PukekoError, _
from algorithms.core.stored import Choice
from algorithms.data.ranges import format_range, parse_range
from algorithms.schemes.command_line import format_scheme, full_name, parse_pasted
from algorithms.schemes.options import Role, Setting, settings_of
from algorithms.schemes.scheme import Scheme
from workbench.widgets.controls import (
    as_widget,
    button,
    check_box,
    column,
    combo,
    label,
    menu_text,
    named,
    resize_within_screen,
    row,
    scroll_area,
    signals_blocked,
    small_button,
)
from workbench.widgets.dialogs import Dialog, data_file_to_open
from workbench.widgets.notice import Notice

_MAX_NAMES_OFFERED = 300
_LONGEST_LINE = 2**31 - 1
_WIDTH, _MAX_HEIGHT = 820, 620
_EDITOR_WIDTH, _NESTED_WIDTH = 190, 330


class OptionEditor(QWidget):
    """Has the `value()` of one option, and says when it is `edited`."""

    edited = Signal()

    def value(self) -> Any:
        raise NotImplementedError

    def _wrap(self, control: QWidget, setting: Setting, *beside: QWidget) -> None:
        control.setAccessibleName(setting.option.name)
        self.setLayout(row(control, *beside, grow=control))
        self.setFocusProxy(control)


class SwitchEditor(OptionEditor):
    def __init__(self, setting: Setting, value: bool) -> None:
        super().__init__()
        self.box = check_box("", value)
        self.box.toggled.connect(self.edited)
        self._wrap(self.box, setting)

    def value(self) -> bool:
        return self.box.isChecked()


class ChoiceEditor(OptionEditor):
    def __init__(self, setting: Setting, value: Choice | None) -> None:
        super().__init__()
        assert issubclass(setting.kind, Choice)
        self._choices: list[Choice | None] = [*[None] * setting.optional, *setting.kind]
        self.box = combo("", [_choice_text(choice) if choice else "" for choice in self._choices])
        self.box.setCurrentIndex(self._choices.index(value) if value in self._choices else 0)
        self.box.currentIndexChanged.connect(self.edited)
        self._wrap(self.box, setting)

    def value(self) -> Choice | None:
        return self._choices[self.box.currentIndex()]


class LinesEditor(OptionEditor):
    def __init__(self, setting: Setting, value: str | None) -> None:
        super().__init__()
        self._given = value
        lines = "\n".join(line.strip() for line in (value or "").split(";"))
        self.box = QPlainTextEdit(lines, tabChangesFocus=True)
        self.box.setFixedHeight(6 * self.fontMetrics().height())
        self.box.textChanged.connect(self.edited)
        self._wrap(self.box, setting)

    def value(self) -> str | None:
        if not self.box.document().isModified():
            return self._given
        return "; ".join(filter(str.strip, self.box.toPlainText().splitlines()))


class TextEditor(OptionEditor):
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
        self._wrap(self.line, setting, *[more] * bool(more.accessibleName()))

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
        for index, name in enumerate(self._names[:_MAX_NAMES_OFFERED]):
            action = menu.addAction(menu_text(f"{index + 1}  {shortened(name, 60)}"))
            action.setCheckable(True)
            action.setChecked(index in chosen)
            text = format_range(sorted({index}.symmetric_difference(kept)))
            action.triggered.connect(lambda _checked, text=text: self.line.setText(text))
        menu.aboutToHide.connect(menu.deleteLater)
        menu.popup(anchor.mapToGlobal(anchor.rect().bottomLeft()))


class ListEditor(OptionEditor):
    """An option that can be given several times."""

    def __init__(self, values: Sequence[Any], editor_for: Callable[[Any], OptionEditor]) -> None:
        super().__init__()
        self._editor_for = editor_for
        self._editors: list[OptionEditor] = []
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
        line = as_widget(row(editor, remove))
        remove.clicked.connect(lambda: self._remove(editor, line))
        self._editors.append(editor)
        self._rows.addWidget(line)

    def _remove(self, editor: OptionEditor, line: QWidget) -> None:
        self._editors.remove(editor)
        line.deleteLater()
        self.edited.emit()


def plain_editor(setting: Setting, value: Any, names: Sequence[str]) -> OptionEditor:
    """The editor for any one value but a nested scheme."""
    if setting.kind is bool:
        return SwitchEditor(setting, value)
    if issubclass(setting.kind, Choice):
        return ChoiceEditor(setting, value)
    if setting.option.role is Role.LINES:
        return LinesEditor(setting, value)
    return TextEditor(setting, value, names)


class OptionForm(Dialog):
    chosen = Signal(object)

    def __init__(
        self,
        scheme: Scheme,
        families: tuple[str, ...],
        editor_for: Callable[[Setting, Any], OptionEditor],
        parent: QWidget,
    ) -> None:
        super().__init__(parent)
        self._families, self._editor_for = families, editor_for
        self.editors: dict[str, OptionEditor] = {}  # by Weka's name for the option
        self._about = label(wrap=True)
        self.command = named(QLineEdit(maxLength=2**31 - 1), _("Command line"))
        self.command.setPlaceholderText(_("Paste a Weka command line"))
        self.command.textEdited.connect(self._read_command)
        self._scroll = scroll_area()
        self.notice = Notice()
        self.buttons = self.ok_and_cancel(self._finish)
        defaults = button(_("Defaults"), lambda: self._show(type(self._scheme)()))
        ends = row(defaults, None, self.buttons)
        self.setLayout(
            column(self._about, self.command, self._scroll, self.notice, ends, margin=12)
        )
        self._show(scheme)
        fields = self._scroll.widget()
        assert fields
        height = 190 + max(0, fields.heightForWidth(_WIDTH - 24))
        resize_within_screen(self, _WIDTH, min(_MAX_HEIGHT, height))
        self.command.setFocus()
        self.command.selectAll()

    def _show(self, scheme: Scheme, *, typed: bool = False) -> None:
        self._set_scheme(scheme, typed=typed)
        self.setWindowTitle(full_name(scheme))
        self._about.setText(f"{_(scheme.summary)} {_(scheme.help)}")
        fields, self.editors = QWidget(), {}
        grid = QGridLayout(fields)
        grid.setSpacing(9)
        grid.setColumnStretch(2, 1)
        settings = settings_of(type(scheme))
        common = [setting for setting in settings if setting.option.common]
        for setting in common:
            self._add(grid, setting)
        if 0 < len(common) < len(settings):
            grid.addWidget(label(_("More options"), "heading"), grid.rowCount(), 0, 1, 3)
        for setting in settings:
            if not setting.option.common:
                self._add(grid, setting)
        if not settings:
            grid.addWidget(label(_("This scheme has no options."), "muted"), 0, 0, 1, 3)
        grid.setRowStretch(grid.rowCount(), 1)
        self._scroll.setWidget(fields)

    def _add(self, grid: QGridLayout, setting: Setting) -> None:
        value, make = getattr(self._scheme, setting.field), partial(self._editor_for, setting)
        editor = ListEditor(value, make) if setting.repeated else make(value)
        editor.setMinimumWidth(_NESTED_WIDTH if issubclass(setting.kind, Scheme) else _EDITOR_WIDTH)
        editor.edited.connect(self._read_editors)
        self.editors[setting.option.name] = editor
        name, place = label(setting.option.name), grid.rowCount()
        name.setBuddy(editor)
        grid.addWidget(name, place, 0)
        grid.addWidget(editor, place, 1)
        grid.addWidget(label(_(setting.option.help), "muted", wrap=True), place, 2)

    def _read_editors(self) -> None:
        kind = type(self._scheme)
        try:
            values = {s.field: self.editors[s.option.name].value() for s in settings_of(kind)}
            self._set_scheme(kind(**values))
        except PukekoError as error:
            self._error: PukekoError | None = error

    def _read_command(self, line: str) -> None:
        try:
            self._show(parse_pasted(line, *self._families), typed=True)
        except PukekoError as error:
            self._error = error

    def _set_scheme(self, scheme: Scheme, *, typed: bool = False) -> None:
        self._scheme, self._error = scheme, None
        self.notice.hide()
        if not typed:
            with signals_blocked(self.command):
                self.command.setText(format_scheme(scheme))
                self.command.setCursorPosition(0)

    def _finish(self) -> None:
        if self._error:
            self.notice.show_error(self._error)
        else:
            self.accept()
            self.chosen.emit(self._scheme)


def _choice_text(choice: Choice) -> str:
    """A word that Weka shows, such as SINGLE, stays in view for handouts."""
    text = _(choice.label)
    return f"{choice.value}  {text}" if choice.value.isupper() and choice.value != text else text
