"""One running Pukeko: a session, and the window that shows it in the user's language."""

import sys
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QEvent, QLibraryInfo, QLocale, QObject, Qt, QTimer, QTranslator, Signal
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

import resources
from algorithms.core.languages import current_language, use_language
from algorithms.core.messages import Message
from workbench.jobs.errors import as_user_error
from workbench.widgets.views.base import SavableWidget
from workbench.window.garbage import GarbageCollector
from workbench.window.main import MainWindow
from workbench.window.theme import use_theme
from workbench.window.workspaces import WorkspaceFile
from workbench.workspace.preferences import clear_private, preference
from workbench.workspace.session import Session

_RETRY_MS = 50


class Workbench(QObject):
    finished = Signal()

    def __init__(self) -> None:
        super().__init__()
        GarbageCollector(self)
        self.session = Session(self)
        self.session.jobs.prepare()
        self.session.report_wanted.connect(self._add_to_report)
        self.file = WorkspaceFile(self.session)
        self._translator = QTranslator(self)
        self._rebuilding = QTimer(self, singleShot=True)
        self._rebuilding.timeout.connect(self._rebuild)
        QApplication.setWindowIcon(QIcon(str(resources.FOLDER / "icons" / "pukeko.svg")))
        QApplication.styleHints().colorSchemeChanged.connect(self._follow_theme)
        self._follow_theme()
        self.window = self._make_window()
        self.window.workspaces.offer_recovery()

    def catch_errors(self) -> None:
        """From now on an unexpected error is a message in the window, which lives on."""

        def hook(kind: type, error: BaseException, trace: TracebackType | None) -> None:
            self.session.report(as_user_error(error))

        sys.excepthook = hook

    def receive_files(self) -> None:
        """macOS sends a double-clicked file as an event, and not as an argument."""
        if application := QApplication.instance():
            application.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # Qt also sends the files of the command line this way, the script itself among them.
        if isinstance(event, QFileOpenEvent) and event.file() not in ("", *sys.argv):
            self.window.open_path(Path(event.file()))
            return True
        return False

    def close(self) -> None:
        self._rebuilding.stop()
        self.session.jobs.close()
        self.file.autosave.release()
        clear_private()
        QApplication.removeTranslator(self._translator)
        self.finished.emit()

    def _add_to_report(self, view: SavableWidget) -> None:
        from workbench.widgets.report_adding import add_to_report

        add_to_report(self.session, view)

    def _follow_theme(self) -> None:
        use_theme(preference("theme", ""))

    def _make_window(self) -> MainWindow:
        use_language(preference("language", "") or next(iter(QLocale.system().uiLanguages()), ""))
        QApplication.removeTranslator(self._translator)
        folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
        if self._translator.load(f"qtbase_{current_language()}", folder):
            QApplication.installTranslator(self._translator)
        window = MainWindow(self.session, self.file)
        window.finished.connect(self.close)
        window.language_changed.connect(self._change_language, Qt.ConnectionType.QueuedConnection)
        window.show()
        return window

    def _change_language(self) -> None:
        if any(job.title for job in self.session.jobs.active):
            self.window.notice.show_message(
                Message("The language changes once the work under way ends.")
            )
        self._rebuilding.start(0)

    def _rebuild(self) -> None:
        """Everything shown comes from the session, so a new window is the whole translation."""
        # The answers of jobs and of dialogs are meant for this window.
        if self.session.jobs.active or QApplication.activeModalWidget():
            self._rebuilding.start(_RETRY_MS)
            return
        old = self.window
        place, on_tabs = old.tabs.currentIndex(), old.tabs.isVisible()
        old.hand_over()
        self.window = self._make_window()
        self.window.tabs.restore_state(old.tabs)
        self.window.lessons.restore_state(old.lessons)
        if on_tabs:
            self.window.tabs.open(place)
        else:
            self.window.show_welcome()
        self.window.exercises.restore_state(old.exercises)
