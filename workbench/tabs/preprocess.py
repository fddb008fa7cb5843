"""The Preprocess tab: the attributes, the filter line and the history, and the chosen attribute."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from algorithms.core.messages import Message, PukekoError, _
from algorithms.data.dataset import Dataset
from algorithms.data.ranges import format_range
from algorithms.filters.attributes.remove import Remove
from algorithms.filters.attributes.roles import role_offer, unmarked_identifiers, unmarked_note
from algorithms.filters.base import Applied
from algorithms.schemes.accepts import Offer
from algorithms.views.base import Panels, View
from workbench.jobs import tasks
from workbench.jobs.pool import JobPool, LatestJob
from workbench.jobs.tasks import (
    PANELS_ON_A_PAGE,
    AttributeSummary,
    attribute_summary,
    histogram_page,
)
from workbench.widgets.controls import (
    ShortLabel,
    as_widget,
    button,
    column,
    combo,
    group_box,
    label,
    row,
    splitter,
    tooltip,
)
from workbench.widgets.data_controls import AttributeList, ClassBox, HistoryList
from workbench.widgets.dialogs import show_in_window
from workbench.widgets.notice import Notice
from workbench.widgets.pages import Container, Page, Pages, view_pages
from workbench.widgets.results.pages import WORKING, WorkingPage
from workbench.widgets.schemes.bar import TabSchemeBar
from workbench.widgets.views.factory import view_widget
from workbench.workspace.document import DataHistory
from workbench.workspace.session import Session

_SELECTED = Message("Selected attribute")
_STACKED_FROM = 420  # the height that has room for the figures above the histogram


class PreprocessTab(QWidget):
    """The window puts its file commands into `commands`."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._shown: DataHistory | None = None
        self._step: Applied | None = None
        self._step_job, self._role_job = (
            LatestJob(session.jobs, self),
            LatestJob(session.jobs, self),
        )
        self.commands = row()
        self.bar = TabSchemeBar(session, "preprocess", "filter")
        self.apply = button(_("Apply"), self._apply, "primary")
        self.stop = button(_("Stop"), session.stop_changes)
        self.notice, self.relation = Notice(), ShortLabel()
        self.attributes = AttributeList(_("Attributes"))
        self.remove = button(_("Remove"), self._remove)
        self.history = HistoryList(session)
        self.class_box = ClassBox(session, allow_none=True)
        self.visualize_all = button(_("Visualize All"), self._visualize_all)
        self.pages = Pages()
        self._lay_out()
        self._set_pages([])
        self.attributes.picked.connect(self._show_attribute)
        self.attributes.ticks_changed.connect(self._show_state)
        self.bar.edited.connect(self.notice.hide)
        session.data_changed.connect(self._refresh)
        session.jobs.changed.connect(self._show_state)
        self._show_state()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def show_working(self) -> WorkingPage | None:
        """Of the last step, if it has one."""
        self._step_job.cancel()
        page = self.pages.open_titled(WORKING)
        return page if isinstance(page, WorkingPage) else None

    def _apply(self) -> None:
        self.notice.hide()
        try:
            self._session.apply(self.bar.value(), failed=self._show_error)
        except PukekoError as error:
            self._show_error(error)

    def _remove(self) -> None:
        ticked = self.attributes.ticked
        self._session.apply(Remove(attributes=format_range(ticked)), failed=self._show_error)

    def _show_error(self, error: PukekoError) -> None:
        self._session.log_error(error)
        self.notice.show_error(error, self._session.follow)

    def _visualize_all(self) -> None:
        if (data := self._session.data) is not None:
            content = AllHistograms(self._session.jobs, data)
            show_in_window(self, Message("All attributes"), content, (1240, 680))

    def _refresh(self) -> None:
        table, before = self._session.table, self._shown
        if table is before or not self.isVisible():
            return
        self._shown = table
        self.notice.hide()
        data = self._session.data
        other = not (table and before and table.source is before.source)
        if (step := table.applied[-1] if table and table.done else None) is not self._step:
            self._step = step
            self._set_pages([])
            if step:
                self._step_job.submit(tasks.step_report, step, done=self._show_report)
        self._role_job.cancel()
        if data is not None and step is None:
            suggest = partial(self._suggest_identifiers, data)
            self._role_job.submit(unmarked_identifiers, data, (), data.header, done=suggest)
        self.attributes.show_data(data, afresh=other)
        if data is not None:
            self.relation.setText(
                _(
                    "Relation: {name}     Instances: {rows}     Attributes: {columns}",
                    name=data.relation,
                    rows=len(data),
                    columns=len(data.attributes),
                )
            )
        self._show_attribute()

    def _suggest_identifiers(self, data: Dataset, columns: list[int]) -> None:
        if columns and self.notice.isHidden():
            offers = (role_offer(data, column) for column in columns)
            actions = [(offer.label, partial(self._session.follow, offer)) for offer in offers]
            self.notice.show_message(unmarked_note(data, columns), actions)

    def _show_report(self, report: tuple[list[View], list[Offer], list[Message]]) -> None:
        views, offers, notes = report
        if views:
            self._set_pages(views)
        if offers or notes:
            actions = [(offer.label, partial(self._session.follow, offer)) for offer in offers]
            lines = [*notes, Message("A next step:")] if offers else notes
            self.notice.show_message(" ".join(map(str, lines)), actions)

    def _set_pages(self, views: list[View]) -> None:
        """A filter's report comes to the front only where there is no before and after to see."""
        self._step_job.cancel()
        pages: list[Page] = [(_SELECTED, self._attribute_page), *view_pages(views)]
        if (step := self._step) and tasks.has_working(step.scheme):
            subject = step, step.scheme.focuses, step.before
            page = partial(WorkingPage, self._session, tasks.step_working, *subject)
            pages.append((WORKING, page))
        in_place = step and step.after.names == step.before.names and step.after is not step.before
        self.pages.set_pages(pages, views[0].title if views and not in_place else None)

    def _attribute_page(self) -> "AttributePanel":
        page = AttributePanel(self._session.jobs)
        page.role_wanted.connect(self._session.follow)
        self._update_panel(page)
        return page

    def _show_attribute(self) -> None:
        page = self.pages.open(0)
        assert isinstance(page, AttributePanel)
        self._update_panel(page)

    def _update_panel(self, page: "AttributePanel") -> None:
        data = self._shown.data if self._shown else None
        before = self._step.before if self._step else None
        page.show_attribute(data, self.attributes.current, before)

    def _show_state(self) -> None:
        changing = self._session.is_changing
        self.apply.setEnabled(not changing)
        self.stop.setEnabled(changing)
        self.remove.setEnabled(bool(self.attributes.ticked) and not changing)

    def _lay_out(self) -> None:
        attributes = self.attributes
        ticks = row(
            button(_("All"), attributes.tick_all),
            button(_("None"), attributes.tick_none),
            button(_("Invert"), attributes.invert),
            button(_("Pattern"), attributes.ask_pattern),
            None,
            self.remove,
        )
        left = splitter(
            "history",
            [7500, 2500],
            group_box(_("Attributes"), self.relation, ticks, attributes),
            group_box(_("History"), self.history),
            upright=True,
        )
        classes = row(self.class_box, self.visualize_all, grow=self.class_box)
        right = column(classes, self.pages, grow=self.pages)
        split = splitter("preprocess", [4200, 5800], left, as_widget(right))
        line = row(label(_("Filter")), self.bar, self.apply, self.stop)
        self.setLayout(column(self.commands, line, self.notice, split, margin=8, grow=split))


class AttributePanel(QWidget):
    role_wanted = Signal(object)  # an Offer

    def __init__(self, jobs: JobPool) -> None:
        super().__init__()
        self._job = LatestJob(jobs, self)
        self._shows_pair = False  # before and after, which need the whole width
        self.name, self.figures = ShortLabel("heading"), ShortLabel()
        self.statistics, self.picture = Container(), Container()
        self._split = splitter(
            "attribute", [4100, 5900], self.statistics, self.picture, upright=True
        )
        self._role_offer: Offer | None = None
        self.role = button("", lambda: self.role_wanted.emit(self._role_offer))
        self.role.setToolTip(
            tooltip(_("An identifier labels the rows, and no scheme learns from it"))
        )
        heading = row(self.name, self.role, grow=self.name)
        self.setLayout(column(heading, self.figures, self._split, grow=self._split))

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
        self.statistics.set_content(view_widget(figures.table))
        self.picture.set_content(view_widget(summary.picture))
        self._shows_pair = isinstance(summary.picture, Panels)
        self._arrange()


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
