"""Seeded random use of the window. PUKEKO_MONKEY=10000 makes it a long run."""

import math
import os
import random

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QGraphicsView,
    QLineEdit,
    QMenu,
    QMessageBox,
    QTabBar,
    QWidget,
)

from algorithms.data.samples import sample_path
from algorithms.schemes import catalogue
from tests.window.student import LEFT
from workbench.tabs.run_tab import RunTab
from workbench.widgets.views.figure import Canvas
from workbench.workspace.document import run_name

ACTIONS = int(os.environ.get("PUKEKO_MONKEY", "250"))
EACH_WINDOW = 500
SAMPLES = "iris weather.numeric weather.nominal labor cpu baskets-nine shapes CreditCardPromotion"
TEXTS = ["", "1", "3", "0.5", "-1", "last", "1-2", "J48", "x", "<b>", "?", "1e999", "a,b"]
KEYS = [Qt.Key.Key_Down, Qt.Key.Key_Up, Qt.Key.Key_Space, Qt.Key.Key_Delete, Qt.Key.Key_Return]
CONTROLS = (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QGraphicsView,
    QLineEdit,
    QTabBar,
    Canvas,
)


class Monkey:
    def __init__(self, student, folder, seed):
        self.student, self.folder, self.chance = student, folder, random.Random(seed)

    def act(self):
        chance, student = self.chance, self.student
        name = chance.choice(["a.arff", "b.csv", "c.pukeko", "d.pukeko-model", "e.png", "f.html"])
        student.will_choose(self.folder / name)
        top = self._top()
        if isinstance(top, QMenu):
            self._use_menu(top)
        elif top is not student.window:
            top.close() if chance.random() < 0.15 else self._poke(top)
        else:
            moves = {
                self._poke: 70,
                self._run: 12,
                self._open: 3,
                self._menu_bar: 4,
                self._wait: 11,
            }
            chance.choices(list(moves), list(moves.values()))[0](top)

    def _top(self):
        others = [w for w in QApplication.topLevelWidgets() if w.isVisible() and w.isEnabled()]
        others = [w for w in others if w is not self.student.window and not w.inherits("QTipLabel")]
        modal = QApplication.activePopupWidget() or QApplication.activeModalWidget()
        return modal or (others[-1] if others else self.student.window)

    def _poke(self, top):
        chance = self.chance
        usable = [w for w in top.findChildren(QWidget) if w.isVisible() and w.isEnabled()]
        if not (controls := [w for w in usable if isinstance(w, CONTROLS)]):
            top.close()
            return
        control = chance.choice(controls)
        if isinstance(control, QAbstractButton):
            # A button with a menu would wait in an event loop of its own.
            if not (hasattr(control, "menu") and control.menu()):
                QTest.mouseClick(control, LEFT, pos=QPoint(8, control.height() // 2))
        elif isinstance(control, QLineEdit):
            control.selectAll()
            QTest.keyClicks(control, chance.choice(TEXTS))
            QTest.keyClick(control, chance.choice([Qt.Key.Key_Return, Qt.Key.Key_Tab]))
        elif isinstance(control, QComboBox | QAbstractSpinBox) or chance.random() < 0.3:
            QTest.keyClick(control, chance.choice(KEYS))
        else:
            surface = control.viewport() if hasattr(control, "viewport") else control
            size = surface.size()
            place = QPoint(chance.randint(0, size.width()), chance.randint(0, size.height()))
            chance.choice([QTest.mouseClick] * 3 + [QTest.mouseDClick])(surface, LEFT, pos=place)

    def _use_menu(self, menu):
        final = ("Quit", "简体中文", "English", "As the system")
        actions = [
            a for a in menu.actions() if a.isEnabled() and a.text() and a.text() not in final
        ]
        menu.close()
        inner = {each.menuAction(): each for each in menu.findChildren(QMenu)}
        if actions and (action := self.chance.choice(actions)) in inner:
            inner[action].popup(QPoint(50, 50))
        elif actions:
            action.trigger()

    def _menu_bar(self, window):
        bar = window.menuBar()
        menus = [menu for menu in bar.findChildren(QMenu) if menu.menuAction() in bar.actions()]
        self.chance.choice(menus).popup(QPoint(50, 50))

    def _open(self, window):
        window.open_path(sample_path(self.chance.choice(SAMPLES.split())))

    def _run(self, window):
        tab = window.tabs.open(self.chance.choice([0, 1, 1, 2, 3, 4]))
        families = tab.families if isinstance(tab, RunTab) else "filter"
        tab.bar.set_line(self.chance.choice(catalogue.named(families)).name)
        (tab.start if isinstance(tab, RunTab) else tab.apply).click()
        self._wait(window, 40)

    def _wait(self, _window, rounds=4):
        for _round in range(rounds):
            if self.student.session.jobs.active:
                QTest.qWait(10)


def check_what_is_shown(student):
    """Each tab shows the results that are chosen in its list, and the data in use."""
    for tab in student.window.findChildren(RunTab):
        chosen = {item.text() for item in tab.results.selectedItems()}
        assert {run_name(run) for run in tab.pane.runs} == chosen
        if len(tab.pane.runs) == 1:
            assert tab.pane.output.body == tab.pane.runs[0].result.text
    tab, data = student.tab, student.session.data
    if data is not None and hasattr(tab, "relation") and tab.isVisible():
        assert f"Instances: {len(data)} " in tab.relation.text()
        assert tab.attributes.model().rowCount() == len(data.attributes)


@pytest.mark.parametrize("seed", range(math.ceil(ACTIONS / EACH_WINDOW)))
def test_random_use_never_breaks_the_window(student, tmp_path, monkeypatch, seed):
    # The one question that waits in an event loop of its own: whether to replace a file.
    monkeypatch.setattr(QMessageBox, "exec", lambda _box: QMessageBox.StandardButton.Yes)
    student.open("iris")
    monkey = Monkey(student, tmp_path, seed)
    for _action in range(min(ACTIONS, EACH_WINDOW)):
        monkey.act()
        QCoreApplication.processEvents()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        check_what_is_shown(student)
    assert [line for line in student.session.log_lines if "Traceback" in line] == []
