"""The controls that only views need."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QLabel, QToolButton, QWidget

from algorithms.core.messages import Translatable
from workbench.drawing.labels import LONGEST_LABEL, one_line
from workbench.drawing.palette import Theme
from workbench.widgets.controls import combo, label, named, small_button, tooltip

_LONGEST_TIP = 2000


def theme_of(widget: QWidget) -> Theme:
    colour, active = widget.palette().color, QPalette.ColorGroup.Active
    roles = QPalette.ColorRole.Base, QPalette.ColorRole.Text
    return Theme(*(colour(active, role).name() for role in roles))


def short_tip(text: str) -> str:
    """For a cell or a node, whose text may be empty or pages long."""
    return tooltip(text[:_LONGEST_TIP]) if text else ""


def paragraph(words: Translatable = "", role: str = "") -> QLabel:
    """It wraps and can be selected, and no long name in it widens the window."""
    made = label(words, role, wrap=True)
    made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    made.setMinimumWidth(40)
    return made


def tool_button(text: str, meaning: str, act: Callable[[], object]) -> QToolButton:
    button = small_button(text, text if len(text) > 1 else meaning)
    button.setToolTip(meaning)
    button.setMinimumWidth(button.sizeHint().height())
    button.clicked.connect(lambda: act())
    return button


def add_choice(
    row: QHBoxLayout, name: Translatable, items: Iterable[Translatable], first: int = 0
) -> QComboBox:
    """A labelled box that shares the row's width, however long its items."""
    box = combo(str(name))
    box.setMinimumContentsLength(4)
    box.setMaximumWidth(320)
    box.addItems([one_line(item, LONGEST_LABEL) for item in items])
    box.setCurrentIndex(first)
    add_labelled(row, name, box, 3)
    return box


def add_labelled(row: QHBoxLayout, name: Translatable, field: QWidget, stretch: int = 0) -> None:
    row.addWidget(label(name))
    row.addWidget(named(field, name), stretch)
