"""Choose, and the option line beside it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFocusEvent, QMouseEvent
from PySide6.QtWidgets import QLineEdit

from algorithms.core.messages import PukekoError, _
from algorithms.schemes.command_line import parse_pasted, preset_name, short_line
from algorithms.schemes.options import Setting
from algorithms.schemes.scheme import Scheme
from workbench.widgets.controls import button, named, row, tooltip
from workbench.widgets.schemes.chooser import Chooser
from workbench.widgets.schemes.form import OptionEditor, OptionForm, plain_editor
from workbench.workspace.session import Session

Names = Callable[[], Sequence[str]]


class _OptionLine(QLineEdit):
    """A click opens the form, as in Weka. From the keyboard it is typed or pasted into."""

    clicked = Signal()
    _just_focused = False

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._just_focused = event.reason() == Qt.FocusReason.MouseFocusReason
        super().focusInEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        editing = self.hasSelectedText() or (self.isModified() and not self._just_focused)
        if event.button() == Qt.MouseButton.LeftButton and not editing:
            self.clicked.emit()
        self._just_focused = False


class SchemeBar(OptionEditor):
    """`value()` is the scheme that the line spells; it raises a PukekoError if it spells none."""

    def __init__(
        self, family: str | tuple[str, ...], names: Names, *, optional: bool = False
    ) -> None:
        super().__init__()
        self._families = (family,) if isinstance(family, str) else family
        self._names, self._optional = names, optional
        self.choose = button(_("Choose"), self._open_chooser)
        self.command = named(_OptionLine(maxLength=2**31 - 1), _("Scheme and options"))
        self.command.setPlaceholderText(_("Choose a scheme, or paste a Weka command line"))
        self.command.clicked.connect(self.open_form)
        self.command.editingFinished.connect(self._tidy)
        self.setLayout(row(self.choose, self.command))
        self.setFocusProxy(self.choose)

    def value(self) -> Any:
        line = self.command.text()
        return None if self._optional and not line.strip() else parse_pasted(line, *self._families)

    def set_scheme(self, scheme: Scheme) -> None:
        self.command.setToolTip(tooltip(_(scheme.summary)))
        self.set_line(preset_name(scheme) or short_line(scheme))

    def set_line(self, line: str) -> None:
        self.command.setText(line)
        self.command.setCursorPosition(0)
        self.edited.emit()

    def open_form(self) -> None:
        try:
            scheme = self.value()
        except PukekoError:
            scheme = None
        if scheme:
            form = OptionForm(scheme, self._families, self._editor_for, self)
            form.chosen.connect(self.set_scheme)
            form.open()
        elif not self.command.text().strip():
            self._open_chooser()

    def _editor_for(self, setting: Setting, value: Any) -> OptionEditor:
        if not issubclass(setting.kind, Scheme):
            return plain_editor(setting, value, self._names())
        bar = SchemeBar(setting.kind.family, self._names, optional=setting.optional)
        bar.command.setAccessibleName(setting.option.name)
        if value:
            bar.set_scheme(value)
        return bar

    def _open_chooser(self) -> None:
        chooser = Chooser(self._families, self.choose)
        chooser.chosen.connect(lambda name: self.set_scheme(parse_pasted(name, *self._families)))

    def _tidy(self) -> None:
        if not self.command.isModified():
            return
        with suppress(PukekoError):
            if scheme := self.value():
                self.set_scheme(scheme)
                return
        self.edited.emit()


class TabSchemeBar(SchemeBar):
    """A tab's bar. The workspace keeps its line under `name`."""

    def __init__(
        self, session: Session, name: str, family: str | tuple[str, ...], default: str = ""
    ) -> None:
        super().__init__(family, lambda: session.data.names if session.data is not None else ())
        self._session, self._name, self._default = session, name, default
        self.options = button(_("Options…"), self.open_form)
        layout = self.layout()
        assert layout
        layout.addWidget(self.options)
        self._load_state()
        self.edited.connect(lambda: session.set_command(name, self.command.text()))
        session.replaced.connect(self._load_state)

    def _load_state(self) -> None:
        self.command.setText(self._session.workspace.commands.get(self._name, self._default))
        self.command.setCursorPosition(0)
