"""The check of the data, with each fix as a button."""

from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QFrame, QWidget

from algorithms.core.messages import _
from algorithms.filters.cleaning.check import Finding, check_data, clean_up_offer, settled_names
from algorithms.schemes.accepts import Offer
from workbench.jobs.pool import LatestJob
from workbench.widgets.controls import (
    as_widget,
    button,
    clear_layout,
    column,
    label,
    row,
    scroll_area,
    small_button,
    tooltip,
)
from workbench.widgets.views.controls import paragraph
from workbench.workspace.document import DataHistory, TableSource
from workbench.workspace.session import Session

_WIDTH = 17  # in heights of a line


class CheckPanel(QFrame):
    """Is hidden while there is nothing to say. `toggle` brings it back after it was closed."""

    fix_wanted = Signal(object)  # an Offer

    def __init__(self, session: Session, tab: QWidget) -> None:
        super().__init__(tab)
        self.setObjectName("notice")
        self._session, self._tab, self._job = session, tab, LatestJob(session.jobs, self)
        self._checked: DataHistory | None = None
        self._closed_for: TableSource | None = None
        self._routine: Offer | None = None
        self.findings: list[Finding] = []
        self.toggle = button("", self._toggle)
        self.clean_up = button(_("Clean up"), lambda: self._take(self._routine), "primary")
        self.clean_up.setToolTip(tooltip(_("Each fix is a step in the history, and can be undone")))
        close = small_button("✕", _("Close this message"), flat=True)
        close.clicked.connect(self._toggle)
        self._items, area = column(), scroll_area()
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        area.setWidget(held := as_widget(self._items))
        area.setStyleSheet("QScrollArea { background: transparent }")
        for each in (held, area.viewport()):
            each.setAutoFillBackground(False)
        heading = row(label(_("Check of the data"), "heading"), None, close)
        self.setLayout(column(heading, self.clean_up, area, margin=8, grow=area))
        # A moment later, so that the tables between the steps of one fix are not checked.
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._check)
        session.jobs.changed.connect(self.refresh)
        session.data_changed.connect(self.refresh)
        self._show([])

    def refresh(self) -> None:
        """A fix counts columns, and so is only good for the table that was checked."""
        session = self._session
        if session.table is not self._checked:
            self._job.cancel()
            if not (
                session.table and self._checked and session.table.source is self._checked.source
            ):
                self.hide()
            self._timer.start()
        self.setEnabled(
            session.table is self._checked and not (session.is_changing or self._job.busy)
        )

    def _check(self) -> None:
        table = self._session.table
        if table is self._checked or self._session.is_changing or not self._tab.isVisible():
            return
        self._checked = table
        if table is None:
            self._show([])
        else:
            settled = settled_names(table.applied) | {table.class_name}
            self._job.submit(check_data, table.data, settled, done=self._show)

    def _show(self, findings: list[Finding]) -> None:
        self.findings = findings
        self._routine = clean_up_offer(self._checked.data, findings) if self._checked else None
        several = sum(each.routine for each in findings) > 1 and bool(self._routine)
        self.clean_up.setVisible(bool(self._routine))
        clear_layout(self._items)
        for routine in (True, False):
            group = [each for each in findings if each.routine is routine]
            if group and not routine and self._routine:
                self._items.addWidget(label(_("For you to decide"), "heading"))
            for finding in group:
                fix = button(str(finding.fix.label), partial(self._take, finding.fix))
                fix.setProperty("role", "page" if routine and several else "")
                fix.setToolTip(tooltip(finding.fix.command or finding.fix.label))
                self._items.addWidget(paragraph(finding.text))
                self._items.addLayout(row(fix, None))
                self._items.addSpacing(2)
        self._items.addStretch()
        self.toggle.setText(_("Check of the data ({count})", count=len(findings)))
        self.setFixedWidth(_WIDTH * self.fontMetrics().height())
        self.setEnabled(not self._session.is_changing)
        self._show_or_hide()

    def _show_or_hide(self) -> None:
        is_closed = bool(self._checked and self._checked.source is self._closed_for)
        self.setVisible(bool(self.findings) and not is_closed)
        self.toggle.setVisible(bool(self.findings) and is_closed)

    def _toggle(self) -> None:
        self._closed_for = self._checked.source if self._checked and self.isVisible() else None
        self._show_or_hide()

    def _take(self, offer: Offer | None) -> None:
        if offer:
            self.fix_wanted.emit(offer)
