"""The selected attribute: its figures and its histogram. Also every histogram at once."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from algorithms.core.messages import Message, _
from algorithms.data.dataset import Dataset
from algorithms.filters.attributes.roles import role_offer
from algorithms.schemes.accepts import Offer
from algorithms.views.base import Panels
from workbench.jobs.pool import Jobs, Latest
from workbench.tabs.preprocess.looks import (
    PANELS_ON_A_PAGE,
    AttributeLook,
    attribute_look,
    histogram_page,
)
from workbench.widgets.controls import ShortLabel, button, column, combo, row, splitter, tip
from workbench.widgets.pages import Slot
from workbench.widgets.views.factory import view_widget

_STACKED_FROM = 420  # the height that has room for the figures above the histogram


class AttributePanel(QWidget):
    role_wanted = Signal(object)  # an Offer

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._job = Latest(jobs, self)
        self._shows_pair = False  # before and after, which need the whole width
        self.name, self.figures = ShortLabel("heading"), ShortLabel()
        self.statistics, self.picture = Slot(), Slot()
        self._split = splitter(
            "attribute", [4100, 5900], self.statistics, self.picture, upright=True
        )
        self._role_offer: Offer | None = None
        self.role = button("", lambda: self.role_wanted.emit(self._role_offer))
        self.role.setToolTip(tip(_("An identifier labels the rows, and no scheme learns from it")))
        heading = row()
        heading.addWidget(self.name, 1)
        heading.addWidget(self.role)
        layout = column(heading, self.figures)
        layout.addWidget(self._split, 1)
        self.setLayout(layout)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        is_low = self.height() < _STACKED_FROM and not self._shows_pair
        self._split.setOrientation(Qt.Orientation.Horizontal if is_low else Qt.Orientation.Vertical)

    def show_attribute(
        self, data: Dataset | None, index: int | None, before: Dataset | None
    ) -> None:
        if data is not None and index is not None and index < len(data.attributes):
            self._role_offer, marked = role_offer(data, index), data.attributes[index].identifier
            self.role.setText(_("Make it an input") if marked else _("Make it an identifier"))
            self.role.show()
            done = partial(self._show, data, index)
            self._job.submit(attribute_look, data, index, before, done=done)
            return
        self._job.cancel()
        self.role.hide()
        for text in (self.name, self.figures):
            text.setText("")
        for slot in (self.statistics, self.picture):
            slot.hold(None)

    def _show(self, data: Dataset, index: int, look: AttributeLook) -> None:
        attribute, figures = data.attributes[index], look.statistics

        def share(count: int) -> str:
            return f"{count} ({count / max(1, len(data)):.0%})"

        self.name.setText(attribute.name)
        self.figures.setText(
            _(
                "Type: {kind}     Missing: {missing}     Distinct: {distinct}     Unique: {unique}",
                kind=_(attribute.kind_label),
                missing=share(figures.missing),
                distinct=figures.distinct,
                unique=share(figures.unique),
            )
        )
        self.statistics.hold(view_widget(figures.table))
        self.picture.hold(view_widget(look.picture))
        self._shows_pair = isinstance(look.picture, Panels)
        self._arrange()


class AllHistograms(QWidget):
    def __init__(self, jobs: Jobs, data: Dataset) -> None:
        super().__init__()
        self._job, self._data = Latest(jobs, self), data
        self.page, self.picture = combo(_("Attributes")), Slot()
        count = len(data.attributes)
        starts = range(0, count, PANELS_ON_A_PAGE)
        self.page.addItems([f"{i + 1}–{min(count, i + PANELS_ON_A_PAGE)}" for i in starts])
        self.page.currentIndexChanged.connect(self._ask)
        layout = column(self.page)
        layout.addWidget(self.picture, 1)
        self.setLayout(layout)
        self.page.setVisible(len(starts) > 1)
        self._ask(0)

    def _ask(self, page: int) -> None:
        self._job.submit(
            histogram_page,
            self._data,
            page,
            done=lambda panels: self.picture.hold(view_widget(panels)),
            title=Message("Drawing"),
        )
