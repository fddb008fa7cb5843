"""The selected attribute's figures and histogram, and the histograms of all."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from algorithms.core.messages import Message, _
from algorithms.data.dataset import Dataset
from algorithms.filters.attributes.roles import role_offer
from algorithms.schemes.accepts import Offer
from algorithms.views.base import Alternatives, Panels
from workbench.jobs.pool import JobPool, LatestJob
from workbench.jobs.tasks import (
    PANELS_ON_A_PAGE,
    AttributeSummary,
    attribute_summary,
    histogram_page,
)
from workbench.widgets.controls import (
    ShortLabel,
    button,
    column,
    combo,
    label,
    row,
    splitter,
    tooltip,
)
from workbench.widgets.pages import Container
from workbench.widgets.views.factory import view_widget
from workbench.widgets.views.table import TableWidget

_SCROLL_BAR = 24
_PAIR_WIDTH = 560  # in less, before and after are shown one at a time
_SEARCHED_FROM = 30  # labels
_STACKED_FROM = 520  # the height that has room for the figures above the histogram


class AttributePanel(QWidget):
    role_wanted = Signal(object)  # an Offer

    def __init__(self, jobs: JobPool) -> None:
        super().__init__()
        self._job = LatestJob(jobs, self)
        self._subject: tuple[Dataset | None, int | None, Dataset | None] | None = None
        self.name, self.figures = ShortLabel("heading"), ShortLabel()
        self.statistics, self.picture = Container(), Container()
        self._split = splitter(
            "selected", [4200, 5800], self.statistics, self.picture, upright=True
        )
        self._role_offer: Offer | None = None
        self.role = button("", lambda: self.role_wanted.emit(self._role_offer))
        self.role.setToolTip(
            tooltip(_("An identifier labels the rows, and no scheme learns from it"))
        )
        heading = row(label(_("Selected attribute"), "muted"), self.name, self.role, grow=self.name)
        self.setLayout(column(heading, self.figures, self._split, grow=self._split))

    def resizeEvent(self, event: QResizeEvent) -> None:
        is_low = self.height() < _STACKED_FROM
        self._split.setOrientation(Qt.Orientation.Horizontal if is_low else Qt.Orientation.Vertical)

    def show_attribute(
        self, data: Dataset | None, index: int | None, before: Dataset | None
    ) -> None:
        if (data, index, before) == self._subject:
            return
        self._subject = data, index, before
        if data is not None and index is not None and index < len(data.attributes):
            self._role_offer, marked = role_offer(data, index), data.attributes[index].identifier
            self.role.setText(_("Make it an input") if marked else _("Make it an identifier"))
            self.role.show()
            done = partial(self._show, data, index)
            self._job.submit(attribute_summary, data, index, before, done=done)
            return
        self._job.cancel()
        self.role.hide()
        for text in (self.name, self.figures):
            text.setText("")
        for slot in (self.statistics, self.picture):
            slot.set_content(None)

    def _show(self, data: Dataset, index: int, summary: AttributeSummary) -> None:
        attribute, figures = data.attributes[index], summary.statistics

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
        self.statistics.set_content(table := TableWidget(figures.table))
        if len(figures.table) < _SEARCHED_FROM:
            table.filter.hide()
        self.statistics.setMinimumWidth(table.footer.sizeHint().width())
        room = self._split.width()
        if self._split.orientation() is Qt.Orientation.Horizontal:
            # Long labels get the room that keeps their counts in view.
            width = min(max(sum(table.table.wanted) + _SCROLL_BAR, room // 4), room * 3 // 5)
            room -= width
            self._split.setSizes([width, room])
        picture = summary.picture
        if isinstance(picture, Panels) and room < _PAIR_WIDTH:
            picture = Alternatives(picture.title, Message("Show"), picture.views, first=1)
        self.picture.set_content(view_widget(picture))


class AllHistograms(QWidget):
    def __init__(self, jobs: JobPool, data: Dataset) -> None:
        super().__init__()
        self._job, self._data = LatestJob(jobs, self), data
        self.page, self.picture = combo(_("Attributes")), Container()
        count = len(data.attributes)
        starts = range(0, count, PANELS_ON_A_PAGE)
        self.page.addItems([f"{i + 1}–{min(count, i + PANELS_ON_A_PAGE)}" for i in starts])
        self.page.currentIndexChanged.connect(self._request)
        self.setLayout(column(self.page, self.picture, grow=self.picture))
        self.page.setVisible(len(starts) > 1)
        self._request(0)

    def _request(self, page: int) -> None:
        self._job.submit(
            histogram_page,
            self._data,
            page,
            done=lambda panels: self.picture.set_content(view_widget(panels)),
            title=Message("Drawing"),
        )
