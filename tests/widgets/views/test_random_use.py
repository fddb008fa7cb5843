"""Seeded random clicks, drags, keys and resizes. pytest-qt fails a test on any exception."""

import random

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QWidget

from algorithms.schemes.scheme import Focus
from algorithms.views.hierarchy import Dendrogram
from tests.tables import random_table
from tests.widgets.pointer import PLAIN, scroll
from tests.window.student import LEFT, until
from workbench.tabs.visualize import DataPlots
from workbench.widgets.views.background import BackgroundTask
from workbench.widgets.views.figure import Canvas
from workbench.widgets.views.steps import StepsWidget

ACTIONS = 25
ARROWS = [Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Up, Qt.Key.Key_Down]
KEYS = [*ARROWS, Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Plus, Qt.Key.Key_0]


def act(widget, chance):
    parts = [part for part in widget.findChildren(QWidget) if part.isVisible() and part.isEnabled()]
    usable = [p for p in parts if not (isinstance(p, QAbstractButton) and p.text().endswith("…"))]
    part = chance.choices(usable, [1 + p.width() * p.height() / 20_000 for p in usable])[0]
    start, end = (
        QPoint(chance.randint(0, part.width()), chance.randint(0, part.height())) for _ in "se"
    )
    kind = chance.choice(["click", "drag", "scroll", "key", "resize"])
    if isinstance(part, QComboBox):
        QTest.keyClick(part, chance.choice(KEYS[2:4]))
    elif kind == "key":
        QTest.keyClick(part, chance.choice(KEYS))
    elif kind == "scroll":
        scroll(part, start, chance.randint(-5, 30))
    elif kind == "resize":
        widget.resize(chance.randint(200, 1300), chance.randint(150, 700))
    else:
        QTest.mousePress(part, LEFT, PLAIN, start)
        QTest.mouseMove(part, end if kind == "drag" else start)
        QTest.mouseRelease(part, LEFT, PLAIN, end if kind == "drag" else start)
    QApplication.processEvents()


def is_idle(widget):
    QApplication.processEvents()
    return not any(task.is_busy for task in widget.findChildren(BackgroundTask))


@pytest.mark.parametrize("seed", [0])
def test_every_view_settles_after_random_use(show, classified, seed):
    result, chance = classified("J48", "labor"), random.Random(seed)
    working = StepsWidget()
    working.show_steps(result.request.working(result, Focus()))
    merges = np.array([[0, 1], [2, 3], [4, 5]], dtype=np.int32)
    inverted = Dendrogram("", merges, np.array([2.0, 2.0, 1.0]), random_table(rows=4), 2, "")
    for view in (*result.views, inverted, working, DataPlots(random_table(missing=0.2))):
        widget = show(view)
        for _action in range(ACTIONS):
            act(widget, chance)
            if chance.random() < 0.15:
                until(lambda widget=widget: is_idle(widget))
        until(lambda widget=widget: is_idle(widget) and is_idle(widget))
        in_view = (each for each in widget.findChildren(Canvas) if each.visibleRegion().rectCount())
        assert all(each.is_settled for each in in_view)
        widget.hide()
