"""The widget for each kind of view, and the widgets of views that hold other views."""

import math
from collections.abc import Callable
from typing import TypeAlias

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QScrollArea, QStackedWidget, QWidget

from algorithms.views.base import Alternatives, Panels, Text, View
from algorithms.views.hierarchy import Dendrogram, Tree
from algorithms.views.plot import Plot, Scatter, ThresholdCurves
from algorithms.views.table import Confusion, Rows, Table
from workbench.widgets.controls import ShortLabel
from workbench.widgets.views.base import ViewWidget
from workbench.widgets.views.confusion import ConfusionWidget
from workbench.widgets.views.controls import add_choice
from workbench.widgets.views.curves import CurvesWidget
from workbench.widgets.views.dendrogram import DendrogramWidget
from workbench.widgets.views.figure import PlotWidget
from workbench.widgets.views.scatter import ScatterWidget
from workbench.widgets.views.table import RowsWidget, TableWidget
from workbench.widgets.views.text import TextWidget
from workbench.widgets.views.tree import TreeWidget

Maker: TypeAlias = Callable[[View], ViewWidget]

_LEAST_PANEL = (260, 220)
_BEST_SHAPE = 1.3  # a panel's width over its height


def view_widget(view: View) -> ViewWidget:
    match view:
        case Text():
            return TextWidget(view)
        case Table():
            return TableWidget(view)
        case Rows():
            return RowsWidget(view)
        case Plot():
            return PlotWidget(view)
        case Tree():
            return TreeWidget(view)
        case Scatter():
            return ScatterWidget(view)
        case Dendrogram():
            return DendrogramWidget(view)
        case Confusion():
            return ConfusionWidget(view)
        case ThresholdCurves():
            return CurvesWidget(view)
        case Alternatives():
            return AlternativesWidget(view, view_widget)
        case Panels():
            return PanelsWidget(view, view_widget)
    return ViewWidget(view.title)


class AlternativesWidget(ViewWidget):
    """Each view is built when it is first chosen."""

    def __init__(self, view: Alternatives, make: Maker) -> None:
        super().__init__(view.title)
        self._views, self._make = view.views, make
        self._built: dict[int, ViewWidget] = {}
        self.choice = add_choice(
            self.controls, view.prompt, (v.title for v in view.views), view.first
        )
        self.controls.addStretch(1)
        self.pages = QStackedWidget()
        self.stack.addWidget(self.pages, 1)
        self.choice.currentIndexChanged.connect(self._show)
        self._show(self.choice.currentIndex())

    def carry_on_from(self, earlier: ViewWidget) -> None:
        if isinstance(earlier, AlternativesWidget) and self._views and earlier._views:
            self.choice.setCurrentIndex(max(self.choice.findText(earlier.choice.currentText()), 0))
            shown = self._built[self.choice.currentIndex()]
            shown.carry_on_from(earlier._built[earlier.choice.currentIndex()])

    def _show(self, place: int) -> None:
        if place < 0:
            return
        if place not in self._built:
            self._built[place] = self._make(self._views[place])
            self.adopt(self._built[place])
            self.pages.addWidget(self._built[place])
        self.pages.setCurrentWidget(self._built[place])


class PanelsWidget(ViewWidget):
    """In as many columns as suit the room; it scrolls when the panels would be too small."""

    def __init__(self, view: Panels, make: Maker) -> None:
        super().__init__(view.title)
        self.panels = list(map(make, view.views))
        for panel in self.panels:
            self.adopt(panel)
            panel.stack.insertWidget(0, heading := ShortLabel("heading"))
            heading.setText(panel.title)
        sheet = QWidget()
        self._grid = QGridLayout(sheet)
        self._grid.setContentsMargins(0, 0, 0, 0)
        area = QScrollArea(widgetResizable=True)
        area.setFrameShape(QFrame.Shape.NoFrame)
        area.setWidget(sheet)
        self.stack.addWidget(area)
        self._columns = 0
        self._arrange(1)

    def carry_on_from(self, earlier: ViewWidget) -> None:
        if isinstance(earlier, PanelsWidget):
            for panel, before in zip(self.panels, earlier.panels, strict=False):
                panel.carry_on_from(before)

    def resizeEvent(self, event: QResizeEvent) -> None:
        def misfit(columns: int) -> float:
            rows = max(math.ceil(len(self.panels) / columns), 1)
            tall = max(self.height() / rows, _LEAST_PANEL[1])
            return abs(math.log(max(self.width(), 1) / columns / tall / _BEST_SHAPE))

        least = max([_LEAST_PANEL[0], *(p.minimumSizeHint().width() for p in self.panels)])
        most = max(min(self.width() // least, len(self.panels)), 1)
        self._arrange(min(range(1, most + 1), key=misfit))

    def _arrange(self, columns: int) -> None:
        if columns == self._columns:
            return
        self._columns = columns
        rows = math.ceil(len(self.panels) / columns)
        for place, panel in enumerate(self.panels):
            # One row takes the height that there is, or its axes would be scrolled away.
            panel.setMinimumHeight(_LEAST_PANEL[1] * (rows > 1))
            self._grid.removeWidget(panel)
            self._grid.addWidget(panel, *divmod(place, columns))
            self._grid.setColumnStretch(place, int(place < columns))
            self._grid.setRowStretch(place, int(place < rows))
