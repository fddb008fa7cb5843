"""The Preprocess tab: the filter line, the attributes and the history, the rows and their check."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from algorithms.core.messages import Message, PukekoError, _
from algorithms.data.ranges import format_range
from algorithms.filters.attributes.remove import Remove
from algorithms.filters.base import Applied, Filter
from algorithms.filters.edits import ChangeType
from algorithms.schemes.accepts import Offer
from algorithms.views.base import View
from workbench.jobs import tasks
from workbench.jobs.pool import LatestJob
from workbench.tabs.preprocess.attribute import AllHistograms, AttributePanel
from workbench.tabs.preprocess.check import CheckPanel
from workbench.tabs.preprocess.column_menu import ColumnMenu
from workbench.tabs.preprocess.cross_table import CrossTablePage
from workbench.tabs.preprocess.rows import RowsView
from workbench.widgets.controls import (
    ShortLabel,
    as_widget,
    button,
    column,
    group_box,
    label,
    row,
    signals_blocked,
    splitter,
)
from workbench.widgets.data_controls import AttributeList, ClassBox, HistoryList
from workbench.widgets.dialogs import show_in_window
from workbench.widgets.notice import Notice
from workbench.widgets.pages import Page, Pages, view_pages
from workbench.widgets.results.pages import WORKING, WorkingPage
from workbench.widgets.schemes.bar import TabSchemeBar
from workbench.workspace.document import DataHistory
from workbench.workspace.session import Session

_DATA, _CROSS_TABLE = Message("Data"), Message("Cross-table")
_NARROWEST_BUTTON = 40
_LOWEST_PAGE = 13  # lines


class _Pages(Pages):
    opened = Signal(QWidget)

    def open(self, place: int) -> QWidget:
        self.opened.emit(page := super().open(place))
        return page


class PreprocessTab(QWidget):
    """The window puts its file commands into `commands`."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._shown: DataHistory | None = None
        self._step: Applied | None = None
        self._step_job = LatestJob(session.jobs, self)
        self._reports_in_front = True  # not after a change made beside the rows
        self._crossed: tuple[str, ...] = ()  # the names in the last cross-table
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
        self.add_rows = button(_("Add rows to report"), self._add_rows)
        self.rows, self.check = RowsView(session.jobs), CheckPanel(session, self)
        self._page_buttons = row()
        self.pages = _Pages(buttons_in=self._page_buttons)
        self._lay_out()
        self.pages.opened.connect(self._show_page)
        self._set_pages([])
        self.rows.picked.connect(self.attributes.selectRow)
        self.rows.menu_wanted.connect(self._show_menu)
        self.attributes.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.attributes.customContextMenuRequested.connect(self._show_attribute_menu)
        self.check.fix_wanted.connect(self._follow)
        self.attributes.picked.connect(self._show_attribute)
        self.attributes.ticks_changed.connect(self._show_state)
        self.bar.edited.connect(self.notice.hide)
        session.data_changed.connect(self._refresh)
        session.jobs.changed.connect(self._show_state)
        self._show_state()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()
        self.check.refresh()

    def show_working(self) -> WorkingPage | None:
        """Of the last step, if it has one."""
        self._step_job.cancel()
        page = self.pages.open_titled(WORKING)
        return page if isinstance(page, WorkingPage) else None

    def _apply(self) -> None:
        self._change(self.bar.value, reports_in_front=True)

    def _remove(self) -> None:
        self._change(lambda: Remove(attributes=format_range(self.attributes.ticked)))

    def _change(self, make: Callable[[], Filter], *, reports_in_front: bool = False) -> None:
        self.notice.hide()
        self._reports_in_front = reports_in_front
        try:
            scheme = make()
            self._session.apply(scheme, failed=partial(self._show_failure, scheme))
        except PukekoError as error:
            self._show_error(error)

    def _follow(self, offer: Offer) -> None:
        self._reports_in_front = False
        self._session.follow(offer)

    def _show_attribute_menu(self, place: QPoint) -> None:
        if (current := self.attributes.current) is not None:
            self._show_menu(current, self.attributes.viewport().mapToGlobal(place))

    def _show_menu(self, place: int, where: QPoint) -> None:
        """Not while a step is under way, after which another column may be in this place."""
        session = self._session
        if session.data is not None and not session.is_changing:
            self.attributes.selectRow(place)
            menu = ColumnMenu(
                self, session.data, place, self._change, session.set_class, self._cross
            )
            menu.popup(where)

    def _cross(self) -> None:
        page = self.pages.open_titled(_CROSS_TABLE)
        if isinstance(page, CrossTablePage) and (data := self._session.data) is not None:
            page.show_data(data, self.attributes.current)

    def _show_failure(self, scheme: Filter, error: PukekoError) -> None:
        self._show_error(error)
        if isinstance(scheme, ChangeType) and not scheme.lenient:
            leniently = partial(self._change, partial(replace, scheme, lenient=True))
            fix = _("Make such cells missing"), leniently
            self.notice.show_message(error.message, [fix], fault=True)

    def _show_error(self, error: PukekoError) -> None:
        self._session.log_error(error)
        self.notice.show_error(error, self._session.follow)

    def _visualize_all(self) -> None:
        if (data := self._session.data) is not None:
            content = AllHistograms(self._session.jobs, data)
            show_in_window(self, Message("All attributes"), content, (1240, 680))

    def _add_rows(self) -> None:
        from workbench.widgets.report_adding import add_rows_to_report

        if (data := self._session.data) is not None:
            add_rows_to_report(self._session, data)

    def _refresh(self) -> None:
        table, before = self._session.table, self._shown
        if table is before or not self.isVisible():
            return
        self._shown = table
        self.notice.hide()
        data = self._session.data
        other = not (table and before and table.source is before.source)
        if other:
            self._crossed = ()
        stays = not other and self.pages.current_title == _CROSS_TABLE
        step = table.applied[-1] if table and table.done else None
        self.rows.show_data(data)
        with signals_blocked(self.attributes):
            self.attributes.show_data(data, afresh=other)
        if step is not self._step or other:
            self._step = step
            self._set_pages([], stay=stays)
            if step:
                self._step_job.submit(tasks.step_report, step, done=self._show_report)
        else:
            self._show_attribute(keep_page=stays)
        self.rows.show_column(self.attributes.current)
        self._show_state()
        if data is not None:
            self.relation.setText(
                _(
                    "Relation: {name}     Instances: {rows}     Attributes: {columns}",
                    name=data.relation,
                    rows=len(data),
                    columns=len(data.attributes),
                )
            )

    def _show_report(self, report: tuple[list[View], list[Offer], list[Message]]) -> None:
        views, offers, notes = report
        if views:
            self._set_pages(views, stay=self.pages.current_title == _CROSS_TABLE)
        if offers or notes:
            actions = [(offer.label, partial(self._session.follow, offer)) for offer in offers]
            lines = [*notes, Message("A next step:")] if offers else notes
            self.notice.show_message(" ".join(map(str, lines)), actions)

    def _set_pages(self, views: list[View], *, stay: bool = False) -> None:
        """A filter's report comes to the front only where there is no before and after to see."""
        self._step_job.cancel()
        pages: list[Page] = [(_DATA, self._attribute_page), (_CROSS_TABLE, self._cross_table_page)]
        pages += view_pages(views)
        if (step := self._step) and tasks.has_working(step.scheme):
            subject = step, step.scheme.focuses, step.before
            page = partial(WorkingPage, self._session, tasks.step_working, *subject)
            pages.append((WORKING, page))
        in_place = step and step.after.names == step.before.names and step.after is not step.before
        first = views[0].title if views and self._reports_in_front and not in_place else None
        self.pages.set_pages(pages, first or (_CROSS_TABLE if stay else None))

    def _attribute_page(self) -> AttributePanel:
        page = AttributePanel(self._session.jobs)
        page.role_wanted.connect(self._follow)
        return page

    def _cross_table_page(self) -> CrossTablePage:
        def remember() -> None:
            self._crossed = page.names

        page = CrossTablePage(self._session.jobs)
        page.chosen.connect(remember)
        return page

    def _show_page(self, page: QWidget) -> None:
        """The other pages need the room that the rows take."""
        data = self._shown.data if self._shown else None
        self.rows.setVisible(isinstance(page, AttributePanel))
        if isinstance(page, AttributePanel):
            page.show_attribute(
                data, self.attributes.current, self._step.before if self._step else None
            )
        elif isinstance(page, CrossTablePage) and data is not None:
            page.show_data(data, self.attributes.current, self._crossed)

    def _show_attribute(self, *, keep_page: bool = False) -> None:
        """Beside a cross-table, picking an attribute puts it down the side."""
        page, current = self.pages.current, self.attributes.current
        self.rows.show_column(current)
        if keep_page:
            self.pages.open_titled(_CROSS_TABLE)
        elif isinstance(page, CrossTablePage) and current is not None:
            page.rows.setCurrentIndex(current)
        else:
            self.pages.open(0)

    def _show_state(self) -> None:
        changing = self._session.is_changing
        self.apply.setEnabled(not changing)
        self.stop.setEnabled(changing)
        self.remove.setEnabled(bool(self.attributes.ticked) and not changing)

    def _lay_out(self) -> None:
        attributes = self.attributes
        ticks = (
            button(_("All"), attributes.tick_all),
            button(_("None"), attributes.tick_none),
            button(_("Invert"), attributes.invert),
            button(_("Pattern"), attributes.ask_pattern),
        )
        for each in ticks:
            each.setMinimumWidth(
                max(each.fontMetrics().horizontalAdvance(each.text()) + 14, _NARROWEST_BUTTON)
            )
        left = splitter(
            "history",
            [7500, 2500],
            group_box(_("Attributes"), row(*ticks), attributes, self.remove),
            group_box(_("History"), self.history),
            upright=True,
        )
        top = self._page_buttons
        for widget in (self.check.toggle, self.class_box, self.visualize_all):
            top.addWidget(widget, int(widget is self.class_box), Qt.AlignmentFlag.AlignTop)
        data = splitter("rows", [4400, 5600], self.rows, self.pages, upright=True)
        data.setCollapsible(0, True)
        self.pages.setMinimumHeight(_LOWEST_PAGE * self.fontMetrics().height())
        middle = row(data, self.check, grow=data)
        right = column(top, middle, grow=middle)
        split = splitter("columns", [2700, 7300], left, as_widget(right))
        files = row(self.commands, self.relation, self.add_rows, grow=self.relation)
        line = row(label(_("Filter")), self.bar, self.apply, self.stop)
        self.setLayout(column(files, line, self.notice, split, margin=8, grow=split))
