"""The main window."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QSplitter, QStackedWidget, QWidget

from algorithms.core.messages import Message, PukekoError, _
from algorithms.data.loading import OPEN_SUFFIXES
from algorithms.runs.base import Result
from algorithms.schemes.catalogue import cannot_run_alone
from algorithms.schemes.scheme import Scheme
from algorithms.storage import models
from workbench.jobs import tasks
from workbench.jobs.faults import UnexpectedError
from workbench.widgets import dialogs, notes
from workbench.widgets.controls import boxed, column, combo, label, quiet, resize_within_screen, row
from workbench.widgets.notice import Notice
from workbench.window.menus import Menus, action_button, menu_button
from workbench.window.status import StatusBar
from workbench.window.tables import TableCommands
from workbench.window.tabs import Tabs
from workbench.window.teaching import LessonCommands
from workbench.window.welcome import WelcomePage
from workbench.window.workspaces import WorkspaceCommands, WorkspaceFile
from workbench.workspace import lessons, saving
from workbench.workspace.document import with_step_count
from workbench.workspace.preferences import recall, remember
from workbench.workspace.session import Session

if TYPE_CHECKING:
    from workbench.tabs.preprocess.tab import PreprocessTab
    from workbench.tabs.run_tab import RunTab

_SIZE = (1340, 700)


class MainWindow(QMainWindow):
    language_changed = Signal()
    finished = Signal()  # closed by the user, with the work safe

    def __init__(self, session: Session, file: WorkspaceFile) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.session, self._file = session, file
        self._may_close = False
        self.notice, self.status = Notice(), StatusBar(session)
        self.reading_notice = Notice()  # apart, so that an error does not displace it
        self.tables = TableCommands(session, self.notice, self)
        self.workspaces = WorkspaceCommands(session, file, self.notice, self)
        self.lessons = LessonCommands(self)
        self.tabs, self.welcome = Tabs(session), WelcomePage()
        self.table_box = combo(_("Data"))
        self.menus = Menus(self)
        self._pages = QStackedWidget()
        self._lay_out()
        self._connect()
        self._refresh()
        self._show_workspace()

    def choose_file(self) -> None:
        suffixes = (*OPEN_SUFFIXES, saving.SUFFIX, models.SUFFIX)
        if path := dialogs.file_to_open(self, _("Open file"), _("Data and workspaces"), suffixes):
            self.open_path(path)

    def open_path(self, path: Path) -> None:
        """Open data, a workspace, a model or a lesson."""
        match path.suffix.lower():
            case saving.SUFFIX:
                self.workspaces.open(path)
            case lessons.SUFFIX:
                self.lessons.open(path)
            case models.SUFFIX:
                title = Message("Opening {name}", name=path.name)
                self.session.jobs.submit(tasks.load_model, path, done=self._show_model, title=title)
            case _:
                self.tables.open(path)

    def show_welcome(self) -> None:
        self._pages.setCurrentWidget(self.welcome)

    def show_place(self, place: int) -> QWidget:
        self._pages.setCurrentWidget(self.tabs)
        return self.tabs.open(place)

    def show_preprocess(self) -> "PreprocessTab":
        return self.show_place(0)  # type: ignore[return-value]

    def show_tab_for(self, scheme: Scheme) -> "RunTab | None":
        if (place := self.tabs.place_of(scheme.family)) < 0:
            self.session.report(cannot_run_alone(scheme.name))
            return None
        return self.show_place(place)  # type: ignore[return-value]

    def edit_notes(self) -> None:
        prompt = _("Your notes on the whole lab. They open the lab report.")
        editor = notes.NotesEditor(self.session, None, prompt)
        dialogs.show_apart(self, notes.TITLE, editor, (560, 380))

    def write_report(self) -> None:
        from workbench.widgets.report import ReportDialog

        ReportDialog(self, self.session).open()

    def retire(self) -> None:
        """Close for another window to take over the session."""
        self._may_close = True
        self._remember_layout()
        self.finished.disconnect()
        self.close()
        self.deleteLater()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if files := [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]:
            event.acceptProposedAction()
            self.open_path(Path(files[0]))

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._may_close or self.workspaces.leave_if_safe():
            self._remember_layout()
            self.finished.emit()
            return
        event.ignore()
        self.workspaces.leave(self._close_now)

    def _close_now(self) -> None:
        self._may_close = True
        self.close()

    def _lay_out(self) -> None:
        menus = self.menus
        for action in (menus.open, menus.paste, menus.new):
            role = "primary" if action is menus.open else ""
            self.welcome.commands.addWidget(action_button(action, role=role))
        self.welcome.commands.addStretch()
        self.table_box.setMinimumContentsLength(17)
        corner = row(label(_("Data"), "muted"), self.table_box)
        corner.setContentsMargins(0, 0, 8, 2)
        self.tabs.setCornerWidget(boxed(corner))
        self._pages.addWidget(self.welcome)
        self._pages.addWidget(self.tabs)
        notices = column(self.notice, self.reading_notice, self.lessons.banner)
        notices.setContentsMargins(8, 0, 8, 0)
        layout = column(notices)
        layout.addWidget(self._pages, 1)
        self.setCentralWidget(boxed(layout))
        self.setStatusBar(self.status)
        self.setMinimumSize(900, 480)
        resize_within_screen(self, *_SIZE)
        self.restoreGeometry(recall("layout/window", QByteArray()))

    def _connect(self) -> None:
        session = self.session
        session.failed.connect(self._complain)
        session.jobs.noted.connect(self._show_notes)
        session.replaced.connect(self.reading_notice.hide)
        self.tables.opened.connect(self.reading_notice.hide)
        session.data_changed.connect(self._refresh)
        session.runs_changed.connect(self._refresh)
        session.changed.connect(self._show_title)
        session.replaced.connect(self._show_workspace)
        session.run_wanted.connect(self._run)
        session.open_wanted.connect(self.open_path)
        self._file.moved.connect(self._refresh)
        self._file.moved.connect(self.welcome.list_recent)
        self.tables.opened.connect(self._show_opened)
        self.tabs.built.connect(self._adopt)
        self.table_box.activated.connect(lambda i: session.use(session.workspace.tables[i]))
        self.welcome.sample_chosen.connect(lambda path: self.tables.open(path, sample=True))
        self.welcome.file_chosen.connect(self.open_path)
        self.welcome.leftover_chosen.connect(self.workspaces.recover)

    def _adopt(self, tab: QWidget) -> None:
        for splitter in tab.findChildren(QSplitter):
            splitter.restoreState(recall(f"layout/{splitter.objectName()}", QByteArray()))
        if commands := getattr(tab, "commands", None):
            menus = self.menus
            commands.addWidget(action_button(menus.open))
            commands.addWidget(menu_button(menus.samples))
            commands.addWidget(action_button(menus.save_data))
            commands.addWidget(action_button(menus.edit, _("Edit…")))
            commands.addWidget(action_button(menus.undo))
            commands.addWidget(action_button(menus.redo))
            commands.addStretch()

    def _remember_layout(self) -> None:
        remember("layout/window", self.saveGeometry())
        for splitter in self.tabs.findChildren(QSplitter):
            if splitter.objectName() and all(splitter.sizes()):
                remember(f"layout/{splitter.objectName()}", splitter.saveState())

    def _show_opened(self) -> None:
        """Stay on the tab in use: a student often tries one scheme on several files."""
        welcomed = self._pages.currentWidget() is self.welcome
        self.show_place(0 if welcomed else self.tabs.currentIndex())

    def _show_workspace(self) -> None:
        workspace = self.session.workspace
        if workspace.runs:
            self.show_place(max(0, self.tabs.place_of(workspace.runs[-1].tab)))
        elif workspace.table:
            self.show_place(0)
        else:
            self.show_welcome()

    def _show_model(self, result: Result) -> None:
        if tab := self.show_tab_for(result.request.scheme):
            tab.keep(result, None)

    def _run(self, scheme: Scheme) -> None:
        if tab := self.show_tab_for(scheme):
            tab.run_scheme(scheme)

    def _complain(self, error: PukekoError) -> None:
        if isinstance(error, UnexpectedError):
            self.notice.tell(error.message, [(_("Log"), self.status.show_log)], fault=True)
        else:
            self.notice.complain(error, self.session.follow)

    def _show_notes(self, said: list[Message]) -> None:
        for note in said:
            self.session.log(note)
        self.reading_notice.tell("\n".join(map(str, said)), [(_("Log"), self.status.show_log)])

    def _refresh(self) -> None:
        names = [with_step_count(t.source.name, t.done) for t in self.session.workspace.tables]
        with quiet(self.table_box):
            self.table_box.clear()
            self.table_box.addItems(names)
        self.menus.refresh()
        self._show_title()

    def _show_title(self) -> None:
        path, table = self._file.path, self.session.table
        name = path.name if path else table.source.name if table else ""
        # Qt puts its mark for unsaved changes at [*], and takes two of them for the text itself.
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – Pukeko" if name else "Pukeko")
        self.setWindowModified(self._file.is_behind)
