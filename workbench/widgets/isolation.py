"""Leaving one widget alone in its tab, as a lesson does with its steps."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitterHandle, QWidget
from shiboken6 import isValid


class Isolation:
    """Hides all else in `root`. What was hidden already, such as a notice, can still appear."""

    def __init__(self, widget: QWidget, root: QWidget) -> None:
        self._hidden: list[QWidget] = []
        while widget is not root and (parent := widget.parentWidget()):
            direct = Qt.FindChildOption.FindDirectChildrenOnly
            for other in parent.findChildren(QWidget, options=direct):
                is_other = other is not widget and not isinstance(other, QSplitterHandle)
                if is_other and not other.isWindow() and not _was_hidden(other):
                    other.hide()
                    self._hidden.append(other)
            widget = parent

    def end(self) -> None:
        hidden, self._hidden = self._hidden, []
        for widget in filter(isValid, hidden):
            widget.show()


def _was_hidden(widget: QWidget) -> bool:
    """A widget that is only waiting for its first layout is hidden too, but not on purpose."""
    return widget.isHidden() and widget.testAttribute(Qt.WidgetAttribute.WA_WState_ExplicitShowHide)
