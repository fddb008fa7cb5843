"""Opening a lesson: load its data, set its scheme, run it and walk through the working."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from algorithms.core.messages import Message, PukekoError, _
from algorithms.evaluation.modes import SuppliedSet, TrainingSet
from algorithms.filters.base import Filter
from workbench.widgets import dialogs
from workbench.widgets.notice import Notice
from workbench.window.tabs import Tabs
from workbench.workspace.document import ModeSettings, TableSource
from workbench.workspace.lessons import SUFFIX, Lesson, PreparedLesson, prepare_lesson, read_lesson
from workbench.workspace.session import Session

if TYPE_CHECKING:
    from workbench.widgets.results.pages import WorkingPage


class _OpenLesson(NamedTuple):
    path: Path
    source: TableSource
    family: str
    modes_before: ModeSettings | None = None


class LessonCommands(QObject):
    """A lesson lasts while its table is in use."""

    ended = Signal()
    opened = Signal(object, object)  # the path and the Lesson

    def __init__(self, session: Session, tabs: Tabs, notice: Notice, window: QWidget) -> None:
        super().__init__(window)
        self._session, self._tabs, self._notice, self._window = session, tabs, notice, window
        self._current: _OpenLesson | None = None
        self.banner = Notice()
        session.data_changed.connect(self._end_if_left)
        session.replaced.connect(self._forget_modes)

    def choose(self) -> None:
        if path := dialogs.file_to_open(self._window, _("Open a lesson"), _("Lessons"), [SUFFIX]):
            self.open(path)

    def open(self, path: Path) -> None:
        title, begin = Message("Opening {name}", name=path.name), partial(self._begin, path)
        self._session.opening.submit(prepare_lesson, path, done=begin, title=title)

    def restore_state(self, earlier: "LessonCommands") -> None:
        self._current = earlier._current
        if self._current and not earlier.banner.isHidden():
            with suppress(PukekoError):  # a teacher's file may have gone since
                self._show_banner(read_lesson(self._current.path))

    def _show_banner(self, lesson: Lesson) -> None:
        self.banner.show_message(f"{lesson.title}\n{' '.join(lesson.text.split())}", longest=1500)

    def _begin(self, path: Path, ready: PreparedLesson) -> None:
        lesson, scheme = ready.lesson, ready.scheme
        self._notice.hide()
        self.opened.emit(path, lesson)
        if lesson.assignment:  # it has a page of its own, and nothing may be run
            return
        self._session.use(ready.table)
        self._current = _OpenLesson(path, ready.table.source, scheme.family)
        self._show_banner(lesson)
        if isinstance(scheme, Filter):
            preprocess = self._tabs.preprocess()
            preprocess.bar.set_scheme(scheme)
            self._session.apply(
                scheme,
                lambda _step: self._show_steps(lesson, preprocess.show_working(), preprocess),
            )
        elif tab := self._tabs.open_for(scheme):
            if tab.modes:
                self._current = self._current._replace(modes_before=tab.modes.settings)
                tab.modes.set_mode(
                    TrainingSet() if ready.test is None else SuppliedSet(ready.test, False)
                )
            tab.ignore(lesson.ignore)
            tab.run_scheme(
                scheme, lambda _run: self._show_steps(lesson, tab.pane.show_working(), tab)
            )

    def _show_steps(self, lesson: Lesson, page: "WorkingPage | None", tab: QWidget) -> None:
        if page:
            page.steps.show_as_lesson(tab)
            page.steps.practising.setChecked(lesson.practice)
            self.ended.connect(page.steps.end_lesson_view)

    def _forget_modes(self) -> None:
        """A workspace that is opened brings its own."""
        self._current = self._current and self._current._replace(modes_before=None)

    def _end_if_left(self) -> None:
        """Or the student's own data would be scored on its training set."""
        current, table = self._current, self._session.table
        if current is None or (table and table.source is current.source):
            return
        self._current = None
        self.banner.hide()
        self.ended.emit()
        tab = self._tabs.running(current.family)
        if tab and tab.modes and current.modes_before:
            tab.modes.restore(current.modes_before)
