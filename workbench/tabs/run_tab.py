"""What the tabs that run a scheme share: Choose, Start, Stop, the result list and the result."""

import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar, Self

from PySide6.QtCore import QEvent, QSize, Qt, QTimer
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QScrollArea, QSizePolicy, QWidget

from algorithms.core.messages import N_, Message, PukekoError, _
from algorithms.data.dataset import Dataset
from algorithms.evaluation.modes import SuppliedSet
from algorithms.runs.base import Request, Result
from algorithms.schemes.accepts import Offer
from algorithms.schemes.scheme import Scheme, Unread
from workbench.jobs import tasks
from workbench.jobs.pool import Job, LatestJob
from workbench.widgets.controls import (
    as_widget,
    button,
    column,
    label,
    row,
    signals_blocked,
    splitter,
    tooltip,
)
from workbench.widgets.mode_box import ModeBox
from workbench.widgets.notice import Action, Notice
from workbench.widgets.results.listing import ResultList, ResultMenu
from workbench.widgets.results.pages import ask_if_filtered
from workbench.widgets.results.pane import ResultPane
from workbench.widgets.schemes.bar import TabSchemeBar
from workbench.widgets.schemes.quick_options import QuickOptions
from workbench.widgets.views.base import ViewWidget
from workbench.workspace.document import Run, TableSource
from workbench.workspace.mismatch import data_mismatch_note
from workbench.workspace.session import Session

_SIDE_WIDTH = 270
_LAB_ROWS, _LAB_CELLS = 5_000, 2_000_000  # up to which changing an option runs a trial
_TYPING_MS = 400
_WORTH_WAITING = 1.0  # seconds for a trial to end, since stopping it costs a new worker


class _Side(QScrollArea):
    """Scrolls on a screen too low for its controls, but is never too narrow for them."""

    def minimumSizeHint(self) -> QSize:
        content, bar = self.widget(), self.verticalScrollBar().sizeHint().width()
        return QSize(content.minimumSizeHint().width() + bar if content else 0, 0)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self.updateGeometry()
        return super().event(event)


class RunTab(QWidget):
    """A subclass names itself, adds its controls to `controls` and makes the `request`."""

    name: ClassVar[str]  # under which the workspace keeps its results and its option line
    families: ClassVar[tuple[str, ...]]  # of the schemes that it runs
    default: ClassVar[str]  # the option line of a new workspace
    invitation: ClassVar[str] = N_("Choose a scheme and press Start. The result appears here.")

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.modes: ModeBox | None = None
        self._job: Job | None = None
        self._checking = LatestJob(session.jobs, self)
        self.bar = TabSchemeBar(session, self.name, self.families, self.default)
        self.notice = Notice()
        self.start = button(_("Start"), self.start_run, "primary")
        self.start.setToolTip(tooltip("Ctrl+Enter"))
        self.stop = button(_("Stop"), self.stop_run)
        self.options = QuickOptions(
            lambda: session.data.names if session.data is not None else (), self.stop
        )
        self.options.follow(self.bar)
        self._trial, self._trial_began = LatestJob(session.jobs, self), 0.0
        self._try_soon = QTimer(self, singleShot=True)
        self._try_soon.timeout.connect(self._try)
        self.options.changed.connect(self._option_changed)
        session.replaced.connect(self.options.refresh)
        self.results = ResultList(session, self.name)
        self.pane = ResultPane(session, _(self.invitation), self.name)
        self.menu = ResultMenu(session, self.results, self.pane, self)
        self.top, self.controls = column(self.bar), column()
        self._lay_out()
        # Several changes in one moment need only one check.
        self._check_soon = QTimer(self, singleShot=True, interval=0)
        self._check_soon.timeout.connect(self._check)
        self.bar.edited.connect(self.recheck)
        session.data_changed.connect(self.recheck)
        session.jobs.changed.connect(self._show_state)
        session.replaced.connect(self.stop_run)
        session.replaced.connect(self.notice.hide)  # its buttons act on the last workspace
        self.results.picked.connect(self._show_chosen)
        self.pane.practised.connect(self.results.hide_headline)
        for keys in ("Ctrl+Return", "Ctrl+Enter", "F5"):
            QShortcut(QKeySequence(keys), self, self.start.click)
        QTimer.singleShot(0, self, self.results.refresh)
        self._show_state()

    def request(self, scheme: Scheme, data: Dataset) -> Request:
        """What Start runs, from the tab's controls. It may raise a PukekoError."""
        raise NotImplementedError

    def next_steps(self, run: Run) -> list[Action]:
        """The buttons under a result."""
        return self._buttons(run, run.result.offers)

    def reapply(self, run: Run) -> None:
        """Set the controls as they were for a result."""
        if run.result.request.scheme.family in self.families:
            self.bar.set_scheme(run.result.request.scheme)
        if self.modes and (mode := run.result.request.test_mode):
            self.modes.set_mode(mode, run.test_path)

    def restore_state(self, earlier: Self) -> None:
        """Take over from the same tab in another language."""
        self.pane.chosen_page = earlier.pane.chosen_page
        with signals_blocked(self.results):
            self.results.refresh()
        if chosen := earlier.results.chosen:
            self.results.choose(chosen[0])
            self._show(chosen[:1])
            self.pane.pages.open_titled(earlier.pane.pages.current_title)
            self.pane.enlarge.setChecked(earlier.pane.enlarge.isChecked())

    def ignore(self, names: Collection[str]) -> None:
        """Leave these attributes out, if the tab can."""

    def use_modes(self, modes: ModeBox) -> None:
        self.modes = modes
        self.controls.addWidget(modes)
        modes.edited.connect(self.recheck)

    @property
    def is_running(self) -> bool:
        """Whether what the user started is under way. A trial does not count."""
        return bool(self._job and self._job.active)

    @property
    def runs_trials(self) -> bool:
        """Whether changing one of the main options shows its result without Start."""
        data = self.session.data
        if data is None or self.session.is_changing:
            return False
        return len(data) <= _LAB_ROWS and len(data) * len(data.attributes) <= _LAB_CELLS

    def start_run(self) -> None:
        self.run_scheme(None)

    def run_scheme(
        self, scheme: Scheme | None, then: Callable[[Run], object] | None = None
    ) -> None:
        """Run this scheme, or the bar's, with the tab's other settings."""
        if scheme and scheme.family in self.families:
            self.bar.set_scheme(scheme)
        try:
            self.run_request(self._request(scheme), then)
        except PukekoError as error:
            self.show_error(error)

    def run_request(
        self,
        request: Request,
        then: Callable[[Run], object] | None = None,
        like: Run | None = None,
        *,
        trial: bool = False,
    ) -> None:
        """`like` is the result whose data it uses, if not the current data."""
        table = self.session.table
        source = like.source if like else table.source if table else None
        test = request.test_set
        path = self._path_of(test, like) if test else ""

        def keep(result: Result) -> None:
            run = self.keep(result, source, path, trial=trial)
            if then:
                then(run)

        def submit(filtered: bool | None = None) -> None:
            settled = request
            if test and filtered is not None:
                settled = request.tested_on(replace(test, filtered=filtered))
            self._submit(keep, tasks.run, settled, trial=trial)

        def confirm_stage(unsure: bool) -> None:
            ask_if_filtered(self, submit) if unsure else submit()

        self._checking.cancel()
        self._check_soon.stop()
        self.notice.hide()
        if test and test.filtered is None:
            self._submit(confirm_stage, tasks.may_be_filtered, request, test.data, trial=trial)
        else:
            submit()

    def keep(
        self,
        result: Result,
        source: TableSource | None,
        test_path: str = "",
        *,
        trial: bool = False,
    ) -> Run:
        """Add a result to the list, and show it."""
        self.session.log(f"{result.request.title}: {result.headline}")
        with signals_blocked(self.results):
            run = self.session.add_run(self.name, result, source, test_path, trial=trial)
        self.results.choose(run)
        before = self.pane.shown
        self._show([run], keep_page=trial)
        now = self.pane.shown
        if trial and isinstance(now, ViewWidget) and isinstance(before, ViewWidget):
            now.restore_state(before)
        if result.advice:
            self._advise()
        return run

    def stop_run(self) -> None:
        self._try_soon.stop()
        self._trial.cancel()
        if self._job and self._job.active:
            self._job.stop()
            self.session.log(Message("Stopped."))

    def show_error(self, error: PukekoError) -> None:
        self.session.log_error(error)
        self.notice.show_error(error, self.session.follow)

    def follow(self, run: Run, offer: Offer) -> None:
        if self.is_current(run):
            self.session.follow(offer)

    def is_current(self, run: Run) -> bool:
        """Whether the result is of the data as it stands. If not, the user is told."""
        if not data_mismatch_note(run, self.session.table):
            return True
        self.notice.show_message(
            Message("The data has changed since this result. Run it again first.")
        )
        return False

    def recheck(self) -> None:
        self._check_soon.start()

    def showEvent(self, event: QShowEvent) -> None:
        self.recheck()

    def _path_of(self, test: SuppliedSet, like: Run | None) -> str:
        if self.modes and self.modes.test_set and self.modes.test_set.data is test.data:
            return self.modes.test_path
        return like.test_path if like else ""

    def _submit(
        self, done: Callable[..., object], task: Callable[..., object], *given: object, trial: bool
    ) -> None:
        request = given[0]
        assert isinstance(request, Request)
        title = Message("Running {name}", name=request.scheme.name)
        callbacks: dict[str, Any] = {"done": done, "failed": self.show_error, "title": title}
        if trial:
            self._trial_began = time.monotonic()
            self._trial.submit(task, *given, **callbacks)
        else:
            self.stop_run()
            self._job = self.session.jobs.submit(task, *given, **callbacks)
        self._show_state()

    def _option_changed(self, typed: bool) -> None:
        self._check_soon.stop()
        self._try_soon.start(_TYPING_MS * typed)

    def _try(self) -> None:
        """It waits for a run that the user started, which it must neither stop nor hide."""
        young = self._trial.busy and time.monotonic() - self._trial_began < _WORTH_WAITING
        if not self.runs_trials:
            self.recheck()
        elif young or self.is_running:
            self._try_soon.start(20)
        else:
            try:
                self.run_request(self._request(), trial=True)
            except PukekoError as error:
                self.notice.show_error(error)

    def _request(self, scheme: Scheme | None = None) -> Request:
        if self.options.error:
            raise self.options.error
        data = self.session.ready_table().data
        return self.request(scheme or self.bar.value(), data)

    def _check(self) -> None:
        """Say at once, before Start, why the scheme cannot take the data."""
        self._checking.cancel()
        if not self.isVisible() or self.session.data is None or self.session.is_changing:
            return
        try:
            request = self._request()
        except PukekoError as error:
            self.notice.show_error(error)
            return

        def accepted(_nothing: None) -> None:
            self._advise()

        refused = partial(self.notice.show_error, follow=self.session.follow)
        self._checking.submit(tasks.check, request, done=accepted, failed=refused)

    def _show_state(self) -> None:
        if self.is_running and self.start.hasFocus():
            self.results.setFocus()  # or it would pass to an option, for a stray key to change
        self.start.setEnabled(not self.is_running)
        self.stop.setEnabled(self.is_running or self._trial.busy)

    def _show_chosen(self) -> None:
        if any(run.result.advice for run in (*self.pane.runs, *self.results.chosen)):
            self.recheck()
        self._show(self.results.chosen, keep_page=True)

    def _advise(self) -> None:
        """Say why the shown result found nothing, for as long as it is of the data in use."""
        self.notice.hide()
        for run in self.pane.runs if len(self.pane.runs) == 1 else ():
            if (advice := run.result.advice) and not data_mismatch_note(run, self.session.table):
                self.notice.show_message(advice.obstacle, self._buttons(run, advice.fixes))

    def _show(self, runs: list[Run], *, keep_page: bool = False) -> None:
        if [run.result for run in runs] == [run.result for run in self.pane.runs]:
            return
        self.pane.show_runs(runs, self.pane.pages.current_title if keep_page else None)
        if len(runs) == 1 and isinstance(runs[0].result.model, Unread):
            again = partial(self.run_request, runs[0].result.request, like=runs[0])
            self.pane.set_next_steps([(_("Run again"), again)])
        elif len(runs) == 1:
            self.pane.set_next_steps(self.next_steps(runs[0]))

    def _buttons(self, run: Run, offers: Sequence[Offer]) -> list[Action]:
        return [(offer.label, partial(self.follow, run, offer)) for offer in offers]

    def _lay_out(self) -> None:
        starting = row()
        for made in (self.start, self.stop):
            starting.addWidget(made, alignment=Qt.AlignmentFlag.AlignTop)
        starting.addSpacing(12)
        starting.addWidget(self.options, 1)
        self.top.addLayout(starting)
        self.menu.opener.setProperty("role", "page")
        heading = row(label(_("Result list"), "heading"), None, self.menu.opener)
        side = column(self.controls, heading, self.results, grow=self.results)
        side.setContentsMargins(0, 0, 4, 0)
        self.results.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.results.setMinimumHeight(4 * self.fontMetrics().height())
        scroll = _Side(widgetResizable=True)
        scroll.setFrameShape(QScrollArea.Shape.NoFrame)
        scroll.setWidget(as_widget(side))
        scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.pane.enlarge.toggled.connect(scroll.setHidden)
        split = splitter(self.name, [_SIDE_WIDTH, 1000], scroll, self.pane)
        split.setStretchFactor(1, 1)
        self.setLayout(column(self.top, self.notice, split, margin=8, grow=split))
