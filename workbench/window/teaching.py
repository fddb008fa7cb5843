"""Opening a lesson: load its data, set its scheme, run it and walk through the working."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject

from algorithms.core.messages import Message, PukekoError, _
from algorithms.evaluation.modes import SuppliedSet, TrainingSet
from algorithms.filters.base import Filter
from workbench.widgets import dialogs
from workbench.widgets.notice import Notice
from workbench.workspace.document import Source
from workbench.workspace.lessons import SUFFIX, Lesson, ReadyLesson, prepare_lesson, read_lesson
from workbench.workspace.settings import ModeSettings

if TYPE_CHECKING:
    from workbench.widgets.results.working import WorkingPage
    from workbench.window.main import MainWindow


class _Begun(NamedTuple):
    path: Path
    source: Source
    family: str
    modes_before: ModeSettings | None = None


class LessonCommands(QObject):
    """A lesson lasts while its table is in use."""

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        self._begun: _Begun | None = None
        self.banner = Notice()
        window.session.data_changed.connect(self._end_if_left)
        window.session.replaced.connect(self._forget_modes)

    def choose(self) -> None:
        if path := dialogs.file_to_open(self._window, _("Open a lesson"), _("Lessons"), [SUFFIX]):
            self.open(path)

    def open(self, path: Path) -> None:
        title, begin = Message("Opening {name}", name=path.name), partial(self._begin, path)
        self._window.session.opening.submit(prepare_lesson, path, done=begin, title=title)

    def carry_on_from(self, earlier: "LessonCommands") -> None:
        self._begun = earlier._begun
        if self._begun and not earlier.banner.isHidden():
            with suppress(PukekoError):  # a teacher's file may have gone since
                self._introduce(read_lesson(self._begun.path))

    def _introduce(self, lesson: Lesson) -> None:
        self.banner.tell(f"{lesson.title}\n{' '.join(lesson.text.split())}", longest=1500)

    def _begin(self, path: Path, ready: ReadyLesson) -> None:
        window, lesson, scheme = self._window, ready.lesson, ready.scheme
        window.notice.hide()
        window.session.use(ready.table)
        self._begun = _Begun(path, ready.table.source, scheme.family)
        self._introduce(lesson)
        if isinstance(scheme, Filter):
            preprocess = window.show_preprocess()
            preprocess.bar.set_scheme(scheme)
            window.session.apply(scheme, lambda _step: _teach(lesson, preprocess.show_working()))
        elif tab := window.show_tab_for(scheme):
            if tab.modes:
                self._begun = self._begun._replace(modes_before=tab.modes.settings)
                tab.modes.set_mode(
                    TrainingSet() if ready.test is None else SuppliedSet(ready.test, False)
                )
            tab.ignore(lesson.ignore)
            tab.run_scheme(scheme, lambda _run: _teach(lesson, tab.pane.show_working(enlarge=True)))

    def _forget_modes(self) -> None:
        """A workspace that is opened brings its own."""
        self._begun = self._begun and self._begun._replace(modes_before=None)

    def _end_if_left(self) -> None:
        """Or the student's own data would be scored on its training set, with the text hidden."""
        begun, table = self._begun, self._window.session.table
        if begun is None or (table and table.source is begun.source):
            return
        self._begun = None
        self.banner.hide()
        if tab := self._window.tabs.running(begun.family):
            tab.pane.enlarge.setChecked(False)
            if tab.modes and begun.modes_before:
                tab.modes.restore(begun.modes_before)


def _teach(lesson: Lesson, page: "WorkingPage | None") -> None:
    if page:
        page.steps.practising.setChecked(lesson.practice)
