"""The options that matter most, as labelled controls in step with the option line."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QShowEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractSpinBox, QComboBox, QSizePolicy, QWidget

from algorithms.core.formats import exact
from algorithms.core.languages import ENGLISH, current_language
from algorithms.core.messages import PukekoError, _
from algorithms.schemes.command_line import describe_scheme, parse_pasted
from algorithms.schemes.main_options import PLAIN_NAMES, main_settings
from algorithms.schemes.options import Setting
from algorithms.schemes.scheme import Scheme
from workbench.widgets.controls import (
    FlowLayout,
    as_widget,
    button,
    clear_layout,
    label,
    row,
    tooltip,
)
from workbench.widgets.schemes.bar import SchemeBar
from workbench.widgets.schemes.chooser import Chooser
from workbench.widgets.schemes.form import OptionEditor, SwitchEditor, TextEditor, plain_editor


class QuickOptions(QWidget):
    """Shows the main options of each bar that it follows."""

    changed = Signal(bool)  # by the user; whether by typing, which may not be finished

    def __init__(self, names: Callable[[], tuple[str, ...]], after: QWidget) -> None:
        """The Tab key comes to the options from `after`."""
        super().__init__()
        self._names, self._after = names, after
        self._bars: list[SchemeBar] = []
        self._flow = FlowLayout()
        self.setLayout(self._flow)
        self._shown: list[Scheme | None] = []
        self._fields: list[tuple[SchemeBar, Setting, OptionEditor]] = []
        self._is_editing = False
        self.error: PukekoError | None = None  # what is wrong with a value that was typed

    @property
    def editors(self) -> dict[str, OptionEditor]:
        """By Weka's name for the option."""
        return {setting.option.name: editor for _bar, setting, editor in self._fields}

    def follow(self, bar: SchemeBar) -> None:
        self._bars.append(bar)
        bar.edited.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        schemes = list(map(_scheme_of, self._bars))
        if not self._is_editing and (schemes != self._shown or self.error):
            clear_layout(self._flow)
            self._fields, self.error = [], None
            for bar, scheme in zip(self._bars, schemes, strict=True):
                for setting in main_settings(type(scheme)) if scheme else ():
                    self._add(bar, setting)
            self._order_tabs()
        self._shown = schemes
        for bar, setting, editor in self._fields:
            if isinstance(editor, NumberEditor):
                editor.box.lineEdit().setPlaceholderText(_value_in_use(_scheme_of(bar), setting))

    def showEvent(self, event: QShowEvent) -> None:
        self._order_tabs()

    def _order_tabs(self) -> None:
        if self.window() is self._after.window():
            controls = [editor.focusProxy() or editor for _bar, _setting, editor in self._fields]
            for one, following in pairwise([self._after, *controls]):
                QWidget.setTabOrder(one, following)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._shown = []
            QTimer.singleShot(0, self, self.refresh)

    def _add(self, bar: SchemeBar, setting: Setting) -> None:
        value, option = getattr(bar.value(), setting.field), setting.option
        editor: OptionEditor
        if setting.kind in (int, float):
            editor = NumberEditor(setting, value, partial(self._allows, bar, setting))
        elif issubclass(setting.kind, Scheme):
            editor = SchemeButton(setting, value)
        else:
            editor = plain_editor(setting, value, self._names())
        for box in editor.findChildren(QComboBox):
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
            box.setMaximumWidth(13 * self.fontMetrics().height())
        if isinstance(editor, TextEditor):
            editor.line.setFixedWidth(5 * self.fontMetrics().height())
        plain = PLAIN_NAMES.get(option.name) if current_language() != ENGLISH else None
        text = f"{_(plain)} {option.name}" if plain else option.name
        if isinstance(editor, SwitchEditor):
            editor.box.setText(text)
            field = as_widget(row(editor))
        else:
            name = label(text)
            name.setBuddy(editor)
            field = as_widget(row(name, editor))
        field.setContentsMargins(0, 0, 10, 0)
        field.setMinimumHeight(bar.choose.sizeHint().height())
        field.setToolTip(tooltip(_(option.help)))
        editor.edited.connect(partial(self._take, bar, editor))
        self._fields.append((bar, setting, editor))
        self._flow.addWidget(field)

    def _allows(self, bar: SchemeBar, setting: Setting, value: float) -> bool:
        with suppress(PukekoError):
            return bool(replace(bar.value(), **{setting.field: value}))
        return False

    def _take(self, bar: SchemeBar, edited: OptionEditor) -> None:
        self._is_editing, self.error = True, None
        try:
            values = {s.field: editor.value() for own, s, editor in self._fields if own is bar}
            bar.set_scheme(replace(bar.value(), **values))
        except PukekoError as error:
            self.error = error
        finally:
            self._is_editing = False
        typed = edited.line.isModified() if isinstance(edited, TextEditor | NumberEditor) else False
        self.changed.emit(typed)


class NumberEditor(OptionEditor):
    def __init__(
        self, setting: Setting, value: float | None, allows: Callable[[float], bool]
    ) -> None:
        super().__init__()
        self._setting = setting
        self.box = _NumberBox(setting.kind is int, allows)
        self.line = self.box.lineEdit()
        self.line.setText("" if value is None else _spelled(value))
        self.line.setCursorPosition(0)
        self.line.textChanged.connect(self.edited)
        digits = "0" * max(5, len(self.line.text()) + 1)
        self.box.setFixedWidth(self.fontMetrics().horizontalAdvance(digits) + 32)
        self._wrap(self.box, setting)

    def value(self) -> str | None:
        return self.line.text() or (None if self._setting.optional else "")


class _NumberBox(QAbstractSpinBox):
    """Unlike Qt's own, it holds 1e-8 or nothing, and its steps suit the size of the number."""

    def __init__(self, is_whole: bool, allows: Callable[[float], bool]) -> None:
        super().__init__()
        self._is_whole, self._allows = is_whole, allows
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def stepEnabled(self) -> QAbstractSpinBox.StepEnabledFlag:
        flags = QAbstractSpinBox.StepEnabledFlag
        return flags.StepUpEnabled | flags.StepDownEnabled

    def stepBy(self, steps: int) -> None:
        line = self.lineEdit()
        with suppress(ValueError, OverflowError):
            value = float(line.text() or line.placeholderText() or 0)
            # Twice, to pass over a gap: EM takes -1 or 1 clusters, and not 0.
            for _attempt in range(2):
                value += steps * (1 if self._is_whole else _step_from(value, steps))
                if self._allows(value := float(f"{value:.12g}")):
                    line.setText(_spelled(value))
                    return

    def wheelEvent(self, event: QWheelEvent) -> None:
        super().wheelEvent(event) if self.hasFocus() else event.ignore()


class SchemeButton(OptionEditor):
    """Chooses a scheme inside another. Its own options are in the form."""

    def __init__(self, setting: Setting, value: Scheme | None) -> None:
        super().__init__()
        assert issubclass(setting.kind, Scheme)
        self._family = setting.kind.family
        self.button = button("", self._open_chooser)
        self._show(value)
        self._wrap(self.button, setting)

    def value(self) -> Scheme | None:
        return self._scheme

    def _open_chooser(self) -> None:
        Chooser((self._family,), self.button).chosen.connect(self._choose)

    def _choose(self, name: str) -> None:
        self._show(parse_pasted(name, self._family))
        self.edited.emit()

    def _show(self, scheme: Scheme | None) -> None:
        self._scheme = scheme
        self.button.setText(scheme.name if scheme else _("Choose"))
        self.button.setToolTip(tooltip(describe_scheme(scheme)) if scheme else "")


def _scheme_of(bar: SchemeBar) -> Scheme | None:
    with suppress(PukekoError):  # the tab's own check reports a line that does not parse
        scheme: Scheme | None = bar.value()
        return scheme
    return None


def _value_in_use(scheme: Scheme | None, setting: Setting) -> str:
    """Of an option that is left out, if the scheme tells."""
    return _spelled(getattr(scheme, name)) if scheme and (name := setting.option.otherwise) else ""


def _step_from(value: float, direction: int) -> float:
    """0.5 between 1 and 10, 0.05 between 0.1 and 1, and otherwise one in the first digit."""
    if not value:
        return 0.05
    power = math.floor(math.log10(abs(value + math.copysign(value * 1e-9, direction))))
    return 10.0**power / (2 if power in (-1, 0) else 1)


def _spelled(value: float) -> str:
    return exact(float(value)).removesuffix(".0")
