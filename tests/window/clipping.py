"""Finding the controls that a window cuts short."""

from PySide6.QtCore import QCoreApplication, QPoint, QRect
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractScrollArea,
    QAbstractSpinBox,
    QComboBox,
    QLabel,
    QLineEdit,
    QPushButton,
    QTabBar,
    QWidget,
)

CONTROLS = (QAbstractButton, QAbstractSpinBox, QComboBox, QLabel, QLineEdit, QTabBar)


def clipped(window):
    """Those smaller than their content, or partly outside what holds them."""
    for _attempt in range(8):  # a layout settles from the inside out
        QCoreApplication.processEvents()
        if not (found := clipped_now(window)):
            break
    return found


def clipped_now(window):
    return [
        f"{type(each).__name__} {getattr(each, 'text', each.accessibleName)()!r} {each.size()}"
        for each in window.findChildren(QWidget)
        if isinstance(each, CONTROLS)
        and each.isVisible()
        and not isinstance(each.parent(), (*CONTROLS, QAbstractItemView))
        and (is_squeezed(each) or is_cut_off(each))
    ]


def is_squeezed(control):
    if isinstance(control, QLabel) and control.wordWrap():
        return control.heightForWidth(control.width()) > control.height()
    if isinstance(control, QComboBox | QLineEdit | QAbstractSpinBox):
        line = control.fontMetrics().height()
        return control.height() < line + 4 or control.width() < 2.5 * line
    wanted = control.sizeHint() if isinstance(control, QTabBar) else control.minimumSizeHint()
    if isinstance(control, QPushButton):  # a style asks for 80 pixels, however short the text
        wanted.setWidth(
            min(wanted.width(), control.fontMetrics().size(0, control.text()).width() + 12)
        )
    return control.width() < wanted.width() or control.height() < wanted.height()


def is_cut_off(control):
    """Only scrolling down may be needed to reach it."""
    holder, scrolls = control, False
    while not holder.isWindow():
        holder = holder.parentWidget()
        scrolls = scrolls or isinstance(holder.parentWidget(), QAbstractScrollArea)
        area = QRect(control.mapTo(holder, QPoint()), control.size())
        if area.left() < 0 or area.right() >= holder.width():
            return True
        if not scrolls and (area.top() < 0 or area.bottom() >= holder.height()):
            return True
    return False
