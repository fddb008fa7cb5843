"""The widget for each kind of view, and the widgets of views that hold other views."""

import math
from collections.abc import Callable
from typing import Any

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QStackedWidget

from algorithms.core.short_names import ShortNames
from algorithms.views.base import Alternatives, Panels, Text, View
from algorithms.views.hierarchy import Dendrogram, Tree
from algorithms.views.plot import Plot, Scatter, ThresholdCurves
from algorithms.views.table import Confusion, Rows, Table
from workbench.widgets.controls import ShortLabel, as_widget, scroll_area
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

_MIN_PANEL_SIZE = (260, 220)
_BEST_ASPECT = 1.3  # a panel's width over its height


def view_widget(view: View) -> ViewWidget:
    widgets: dict[type[View], Callable[[Any], ViewWidget]] = {
        Text: TextWidget,
        Table: TableWidget,
        Rows: RowsWidget,
        Plot: PlotWidget,
        Tree: TreeWidget,
        Scatter: ScatterWidget,
        Dendrogram: DendrogramWidget,
        Confusion: ConfusionWidget,
        ThresholdCurves: CurvesWidget,
        Alternatives: AlternativesWidget,
        Panels: PanelsWidget,
    }
    make = next((make for kind, make in widgets.items() if isinstance(view, kind)), None)
    return make(view) if make else ViewWidget(view.title)


class AlternativesWidget(ViewWidget):
    """Each view is built when it is first chosen."""

    def __init__(self, view: Alternatives) -> None:
        super().__init__(view.title)
        self._views = view.views
        self._built: dict[int, ViewWidget] = {}
        titles = (each.title for each in view.views)
        self.choice = add_choice(self.controls, view.prompt, titles, view.first)
        self.controls.addStretch(1)
        self.pages = QStackedWidget()
        self.stack.addWidget(self.pages, 1)
        self.choice.currentIndexChanged.connect(self._show)
        self._show(self.choice.currentIndex())

    def restore_state(self, earlier: ViewWidget) -> None:
        if isinstance(earlier, AlternativesWidget) and self._views and earlier._views:
            self.choice.setCurrentIndex(max(self.choice.findText(earlier.choice.currentText()), 0))
            shown = self._built[self.choice.currentIndex()]
            shown.restore_state(earlier._built[earlier.choice.currentIndex()])

    def _show(self, place: int) -> None:
        if place < 0:
            return
        if place not in self._built:
            self._built[place] = view_widget(self._views[place])
            self.forward_signals(self._built[place])
            self.pages.addWidget(self._built[place])
        self.pages.setCurrentWidget(self._built[place])


class PanelsWidget(ViewWidget):
    """In as many columns as suit the room; it scrolls when the panels would be too small."""

    def __init__(self, view: Panels) -> None:
        super().__init__(view.title)
        self.panels = list(map(view_widget, view.views))
        titles = ShortNames([panel.title for panel in self.panels])
        for panel in self.panels:
            self.forward_signals(panel)
            panel.stack.insertWidget(0, heading := ShortLabel("heading", titles))
            heading.setText(panel.title)
        self._grid = QGridLayout()
        self._grid.setContentsMargins(0, 0, 0, 0)
        area = scroll_area()
        area.setWidget(as_widget(self._grid))
        self.stack.addWidget(area)
        self._columns = 0
        self._arrange(1)

    def restore_state(self, earlier: ViewWidget) -> None:
        if isinstance(earlier, PanelsWidget):
            for panel, before in zip(self.panels, earlier.panels, strict=False):
                panel.restore_state(before)

    def resizeEvent(self, event: QResizeEvent) -> None:
        def misfit(columns: int) -> float:
            rows = max(math.ceil(len(self.panels) / columns), 1)
            tall = max(self.height() / rows, _MIN_PANEL_SIZE[1])
            return abs(math.log(max(self.width(), 1) / columns / tall / _BEST_ASPECT))

        least = max([_MIN_PANEL_SIZE[0], *(p.minimumSizeHint().width() for p in self.panels)])
        most = max(min(self.width() // least, len(self.panels)), 1)
        self._arrange(min(range(1, most + 1), key=misfit))

    def _arrange(self, columns: int) -> None:
        if columns == self._columns:
            return
        self._columns = columns
        rows = math.ceil(len(self.panels) / columns)
        for place, panel in enumerate(self.panels):
            # One row takes the height that there is, or its axes would be scrolled away.
            panel.setMinimumHeight(_MIN_PANEL_SIZE[1] * (rows > 1))
            self._grid.removeWidget(panel)
            self._grid.addWidget(panel, *divmod(place, columns))
            self._grid.setColumnStretch(place, int(place < columns))
            self._grid.setRowStretch(place, int(place < rows))
