"""Driving the window as a student does: real clicks and keys, and the real workers."""

import time
from pathlib import Path

import psutil
from PySide6.QtCore import QCoreApplication, QEvent, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QCheckBox,
    QFileDialog,
    QMenu,
    QRadioButton,
)

from algorithms.core.messages import _
from algorithms.data.samples import sample_path
from workbench.widgets.schemes.chooser import Chooser

LEFT = Qt.MouseButton.LeftButton


def until(condition, seconds=60):
    """Let the window run until the condition holds, and return its value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the window never got there"
        QCoreApplication.processEvents()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        time.sleep(0.003)
    return value


def has_ended(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def shown(kind):
    """The one visible window, dialog or popup of this type."""
    tops = QApplication.topLevelWidgets
    return until(lambda: next((w for w in tops() if isinstance(w, kind) and w.isVisible()), None))


class Student:
    """Names of buttons, pages and tabs are given in English, whatever the window's language."""

    def __init__(self, bench, monkeypatch):
        self.bench, self.session, self._monkeypatch = bench, bench.session, monkeypatch
        self.clicks = 0

    @property
    def window(self):
        return self.bench.window

    @property
    def tab(self):
        return self.window.tabs.currentWidget().content

    @property
    def output(self):
        return self.tab.pane.output.body

    @property
    def page(self):
        """The open page. Of an overview, its picture."""
        return self.tab.pane.shown if hasattr(self.tab, "pane") else self.tab.pages.current

    def settle(self):
        """Wait until no job is left."""
        for _round in range(3):
            QCoreApplication.processEvents()
            until(lambda: not self.session.jobs.active)

    def click(self, widget, place=None, modifiers=Qt.KeyboardModifier.NoModifier):
        until(widget.isVisible, 5)
        assert widget.isEnabled()
        if place is None and isinstance(widget, QCheckBox | QRadioButton):
            place = QPoint(7, widget.height() // 2)
        self.clicks += 1
        QTest.mouseClick(widget, LEFT, modifiers, place or widget.rect().center())

    def button(self, text, inside=None, **arguments):
        wanted = _(text, **arguments)

        def find():
            buttons = (inside or self.window).findChildren(QAbstractButton)
            return next((b for b in buttons if b.isVisible() and b.text() == wanted), None)

        return until(find, 20)

    def press(self, text, inside=None, **arguments):
        """A page of a result that is in a group takes a click on the group first."""
        pane = getattr(self.tab, "pane", None) if self.window.tabs.isVisible() else None
        titles = {str(title): title for title in pane.pages.titles} if pane and not inside else {}
        if title := titles.get(_(text, **arguments)):
            tab = pane.pages.tabs.buttons[pane.pages.place_of(title)]
            if not tab.isChecked() and tab.text() != str(title):
                self.click(tab)
        self.click(self.button(text, inside, **arguments))

    def type(self, field, text):
        """Replace a field's text from the keyboard."""
        until(field.isVisible, 5)
        field.setFocus()
        QTest.keyClick(field, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
        if text.isascii():
            QTest.keyClicks(field, text)
        else:
            QApplication.clipboard().setText(text)
            QTest.keyClick(field, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)

    def pick(self, box, text):
        """Choose the first entry of a combo box that holds the text."""
        place = box.findText(text, Qt.MatchFlag.MatchContains)
        assert place >= 0 and box.isVisible()
        self.clicks += 2
        box.showPopup()
        box.view().setCurrentIndex(box.model().index(place, 0))
        QTest.keyClick(box.view(), Qt.Key.Key_Return)

    def click_item(self, listing, text, modifiers=Qt.KeyboardModifier.NoModifier):
        item = listing.findItems(text, Qt.MatchFlag.MatchStartsWith)[0]
        listing.scrollToItem(item)
        self.click(listing.viewport(), listing.visualItemRect(item).center(), modifiers)

    def click_cell(self, table, row, column=1, *, tick=False):
        table.scrollTo(index := table.model().index(row, 0 if tick else column))
        cell = table.visualRect(index)
        self.click(table.viewport(), QPoint(cell.left() + 9, cell.center().y()))

    def menu(self, menu, text):
        """Choose an entry of a menu, or of the menu bar's menus."""
        if menu is None:
            menus = self.window.menuBar().findChildren(QMenu)
            menu = next(m for m in menus if any(a.text() == _(text) for a in m.actions()))
        menu.popup(self.window.mapToGlobal(QPoint(50, 50)))
        action = next(action for action in menu.actions() if action.text() == _(text))
        assert action.isEnabled()
        self.click(menu, menu.actionGeometry(action).center())

    def will_choose(self, path):
        """Answer the system's next file dialogs, which a test cannot click."""
        for dialog in ("getOpenFileName", "getSaveFileName"):
            self._monkeypatch.setattr(QFileDialog, dialog, lambda *_a, **_k: (str(path), ""))
        self._monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_a: str(path))

    def open(self, source):
        """A file, or a sample by name."""
        if isinstance(source, Path) or not self.window.welcome.isVisible():
            self.will_choose(source if isinstance(source, Path) else sample_path(source))
            self.menu(None, "Open file…")
        else:
            listing = self.window.welcome.samples
            item = listing.findItems(source, Qt.MatchFlag.MatchExactly)[0]
            listing.scrollToItem(item)
            self.click(listing.viewport(), listing.visualItemRect(item).center())
        self.settle()

    def go(self, title):
        bar = self.window.tabs.tabBar()
        place = next(i for i in range(bar.count()) if bar.tabText(i).endswith(title))
        self.click(bar, bar.tabRect(place).center())
        return self.tab

    def choose(self, query, bar=None):
        """Press Choose, type, and take the first match with Enter."""
        self.click((bar or self.tab.bar).choose)
        chooser = shown(Chooser)
        self.type(chooser.query, query)
        QTest.keyClick(chooser.query, Qt.Key.Key_Return)

    def command(self, line, bar=None):
        field = (bar or self.tab.bar).command
        self.type(field, line)
        QTest.keyClick(field, Qt.Key.Key_Return)

    def start(self, line=None):
        """Run the tab's scheme, and return its text."""
        if line:
            self.command(line)
        tab, runs = self.tab, len(self.session.workspace.runs)
        self.click(tab.start)
        until(lambda: not tab.is_running)
        assert len(self.session.workspace.runs) > runs, self.session.log_lines[-1]
        return self.output

    def apply(self, line):
        self.command(line)
        steps = len(self.session.history)
        self.click(self.tab.apply)
        self.settle()
        assert len(self.session.history) > steps, self.session.log_lines[-1]
