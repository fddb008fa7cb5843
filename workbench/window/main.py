"""The main window, with its menu bar."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QSize, Signal
from PySide6.QtGui import (
    QAction,
    QActionGroup,
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QKeySequence,
)
from PySide6.QtWidgets import (
    QComboBox,
    QMainWindow,
    QMenu,
    QMenuBar,
    QPushButton,
    QSplitter,
    QStackedWidget,
    QWidget,
)

from algorithms.core.languages import LANGUAGES
from algorithms.core.messages import Message, PukekoError, _
from algorithms.data.loading import OPEN_SUFFIXES
from algorithms.data.samples import samples
from algorithms.runs.base import Result
from algorithms.schemes.scheme import Scheme
from algorithms.storage import models
from workbench.jobs import tasks
from workbench.jobs.errors import UnexpectedError
from workbench.widgets import dialogs, notes
from workbench.widgets.controls import (
    as_widget,
    button,
    column,
    combo,
    label,
    menu_text,
    resize_within_screen,
    row,
    signals_blocked,
    small_button,
)
from workbench.widgets.notice import Notice
from workbench.window import help_pages
from workbench.window.exercises import ExerciseCommands
from workbench.window.lessons import LessonCommands
from workbench.window.status_bar import StatusBar
from workbench.window.tables import TableCommands
from workbench.window.tabs import PREPROCESS, Tabs
from workbench.window.theme import THEMES, USUAL_ZOOM, ZOOMS, chosen_zoom, use_theme
from workbench.window.welcome import WelcomePage
from workbench.window.workspaces import WorkspaceCommands, WorkspaceFile
from workbench.workspace import lessons, saving
from workbench.workspace.autosave import autosave_copies
from workbench.workspace.document import with_step_count
from workbench.workspace.lessons import shipped_lessons
from workbench.workspace.preferences import (
    keep_recent,
    keeps_recent,
    preference,
    recent_files,
    set_preference,
)
from workbench.workspace.session import Session

_SIZE = (1340, 700)
_Key = QKeySequence.StandardKey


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
        self.tabs, self.welcome = Tabs(session), WelcomePage()
        self.lessons = LessonCommands(session, self.tabs, self.notice, self)
        self.table_box = combo(_("Data"))
        self._pages = QStackedWidget()
        self.exercises = ExerciseCommands(session, self._pages, self.notice)
        self.menus = Menus(self)
        self._lay_out()
        self._connect()
        self._refresh()
        self._show_workspace()

    def choose_file(self) -> None:
        suffixes = (*OPEN_SUFFIXES, saving.SUFFIX, models.SUFFIX, lessons.SUFFIX)
        if path := dialogs.file_to_open(self, _("Open file"), _("Data and workspaces"), suffixes):
            self.open_path(path)

    def open_path(self, path: Path) -> None:
        """Open data, a workspace, a model, a lesson or a student's answers."""
        match path.suffix.lower():
            case saving.SUFFIX:
                self.workspaces.open(path)
            case lessons.SUFFIX:
                self.lessons.open(path)
            case ".answers":
                self.exercises.open_answers(path)
            case models.SUFFIX:
                title = Message("Opening {name}", name=path.name)
                self.session.jobs.submit(tasks.load_model, path, done=self._show_model, title=title)
            case _:
                self.tables.open(path)

    def show_welcome(self) -> None:
        self._pages.setCurrentWidget(self.welcome)

    def edit_notes(self) -> None:
        prompt = _("Your notes on the whole lab. They open the lab report.")
        editor = notes.NotesEditor(self.session, None, prompt)
        dialogs.show_in_window(self, notes.TITLE, editor, (560, 380))

    def write_report(self) -> None:
        from workbench.widgets.report import ReportDialog

        ReportDialog(self, self.session).open()

    def hand_over(self) -> None:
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
        self.tabs.setCornerWidget(_DataCorner(self.tabs, self.table_box))
        self._pages.addWidget(self.welcome)
        self._pages.addWidget(self.tabs)
        notices = column(self.notice, self.reading_notice, self.lessons.banner)
        notices.setContentsMargins(8, 0, 8, 0)
        layout = column(notices, self._pages, grow=self._pages)
        self.setCentralWidget(as_widget(layout))
        self.report_button = small_button(menus.report.text(), flat=True)
        self.report_button.clicked.connect(menus.report.trigger)
        self.status.addPermanentWidget(self.report_button)
        self.setStatusBar(self.status)
        self.setMinimumSize(900, 480)
        resize_within_screen(self, *_SIZE)
        self.restoreGeometry(preference("layout/window", QByteArray()))

    def _connect(self) -> None:
        session = self.session
        session.failed.connect(self._show_error)
        session.jobs.notes_read.connect(self._show_notes)
        session.replaced.connect(self.reading_notice.hide)
        self.tables.opened.connect(self.reading_notice.hide)
        session.data_changed.connect(self._refresh)
        session.runs_changed.connect(self._refresh)
        session.changed.connect(self._show_title)
        session.replaced.connect(self._show_workspace)
        session.run_wanted.connect(self._run)
        session.open_wanted.connect(self.open_path)
        self._file.changed.connect(self._refresh)
        self._file.changed.connect(self.welcome.list_recent)
        self.tables.opened.connect(self._show_opened)
        self.lessons.opened.connect(self.exercises.follow_lesson)
        self.exercises.assignment_shown.connect(self.lessons.banner.hide)
        self.exercises.assignment_closed.connect(self._show_workspace)
        self.tabs.built.connect(self._set_up_tab)
        self.tabs.opened.connect(lambda: self._pages.setCurrentWidget(self.tabs))
        self.table_box.activated.connect(lambda i: session.use(session.workspace.tables[i]))
        self.welcome.sample_chosen.connect(lambda path: self.tables.open(path, sample=True))
        self.welcome.file_chosen.connect(self.open_path)
        self.welcome.autosave_chosen.connect(self.workspaces.recover)

    def _set_up_tab(self, place: int, tab: QWidget) -> None:
        for splitter in tab.findChildren(QSplitter):
            splitter.restoreState(preference(f"layout/{splitter.objectName()}", QByteArray()))
        if place == PREPROCESS:
            menus, commands = self.menus, self.tabs.preprocess().commands
            commands.addWidget(action_button(menus.open))
            commands.addWidget(menu_button(menus.samples))
            commands.addWidget(action_button(menus.save_data))
            commands.addWidget(action_button(menus.edit, _("Edit…")))
            commands.addWidget(action_button(menus.undo))
            commands.addWidget(action_button(menus.redo))
            commands.addStretch()

    def _remember_layout(self) -> None:
        set_preference("layout/window", self.saveGeometry())
        for splitter in self.tabs.findChildren(QSplitter):
            if splitter.objectName() and all(splitter.sizes()):
                set_preference(f"layout/{splitter.objectName()}", splitter.saveState())

    def _show_opened(self) -> None:
        """Stay on the tab in use: a student often tries one scheme on several files."""
        on_tabs = self._pages.currentWidget() is self.tabs
        self.tabs.open(self.tabs.currentIndex() if on_tabs else PREPROCESS)

    def _show_workspace(self) -> None:
        workspace = self.session.workspace
        if workspace.runs:
            self.tabs.open(max(0, self.tabs.place_of(workspace.runs[-1].tab)))
        elif workspace.table:
            self.tabs.open(PREPROCESS)
        else:
            self.show_welcome()

    def _show_model(self, result: Result) -> None:
        if tab := self.tabs.open_for(result.request.scheme):
            tab.keep(result, None)

    def _run(self, scheme: Scheme) -> None:
        if tab := self.tabs.open_for(scheme):
            tab.run_scheme(scheme)

    def _show_error(self, error: PukekoError) -> None:
        if isinstance(error, UnexpectedError):
            self.notice.show_message(error.message, [(_("Log"), self.status.show_log)], fault=True)
        else:
            self.notice.show_error(error, self.session.follow)

    def _show_notes(self, messages: list[Message]) -> None:
        self.tables.hide_notes()  # two banners leave a low screen no room for the test options
        for note in messages:
            self.session.log(note)
        self.reading_notice.show_message(
            "\n".join(map(str, messages)), [(_("Log"), self.status.show_log)]
        )

    def _refresh(self) -> None:
        names = [with_step_count(t.source.name, t.done) for t in self.session.workspace.tables]
        with signals_blocked(self.table_box):
            self.table_box.clear()
            self.table_box.addItems(names)
        self.menus.refresh()
        self.report_button.setVisible(bool(names or self.session.workspace.runs))
        self._show_title()

    def _show_title(self) -> None:
        path, table = self._file.path, self.session.table
        name = path.name if path else table.source.name if table else ""
        # Qt puts its mark for unsaved changes at [*], and takes two of them for the text itself.
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – Pukeko" if name else "Pukeko")
        self.setWindowModified(self._file.is_unsaved)


class _DataCorner(QWidget):
    """The Data box, which gives up its width before the tabs would have to scroll."""

    def __init__(self, tabs: Tabs, box: QComboBox) -> None:
        super().__init__()
        self._tabs = tabs
        box.setMinimumContentsLength(17)
        box.setMinimumWidth(40)
        corner = row(label(_("Data"), "muted"), box, grow=box)
        corner.setContentsMargins(0, 0, 8, 2)
        self.setLayout(corner)

    def sizeHint(self) -> QSize:
        wanted, spare = (
            super().sizeHint(),
            self._tabs.width() - self._tabs.tabBar().sizeHint().width(),
        )
        return QSize(min(wanted.width(), spare), wanted.height()).expandedTo(self.minimumSizeHint())


class Menus:
    """The menu bar. The buttons on the start page and the Preprocess tab share its actions."""

    def __init__(self, window: MainWindow) -> None:
        self._window = window
        bar, tables, workspaces = window.menuBar(), window.tables, window.workspaces
        session = window.session

        file = bar.addMenu(_("&File"))
        self.open = _add(file, _("Open file…"), window.choose_file, _Key.Open)
        self.samples = _filled_when_shown(file, _("Samples"), self._list_samples)
        self.recent = _filled_when_shown(file, _("Recent"), self._list_recent)
        self.paste = _add(file, _("Paste a table"), tables.paste, "Ctrl+Shift+V")
        self.new = _add(file, _("Type a new table"), tables.new, "Ctrl+T")
        self.reopen = _add(file, _("Change how it is read…"), tables.reopen)
        self.save_data = _add(file, _("Save data…"), tables.save, "Ctrl+Shift+D")
        file.addSeparator()
        _add(file, _("New workspace"), workspaces.new, _Key.New)
        _add(file, _("Save workspace"), workspaces.save, _Key.Save)
        _add(file, _("Save workspace as…"), workspaces.save_as, "Ctrl+Shift+S")
        self.report = _add(file, _("Lab report…"), window.write_report, "Ctrl+R")
        file.addSeparator()
        _add(file, _("Quit"), window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

        edit = bar.addMenu(_("&Edit"))
        self.undo = _add(edit, _("Undo"), session.undo, _Key.Undo)
        self.redo = _add(edit, _("Redo"), session.redo, _Key.Redo)
        edit.addSeparator()
        self.edit = _add(edit, _("Edit data…"), tables.edit, "Ctrl+E")
        _add(edit, _("Notes…"), window.edit_notes)
        # Chinese input methods on Windows keep Ctrl+. for themselves.
        stopping = [QKeySequence("Shift+F5"), QKeySequence("Ctrl+.")]
        _add(edit, _("Stop"), window.status.stop_all).setShortcuts(stopping)

        view = bar.addMenu(_("&View"))
        for place in range(window.tabs.count()):
            show = partial(window.tabs.open, place)
            _add(view, window.tabs.tabText(place), show, f"Ctrl+{place + 1}")
        _add(view, _("Start page"), window.show_welcome, "Ctrl+0")
        _add(view, _("Log"), window.status.show_log, "Ctrl+L")
        view.addSeparator()
        themes = {key: _(name) for key, name in THEMES.items()}
        _choices(view.addMenu(_("Appearance")), "theme", themes, use_theme)
        self.text_size = sizes = view.addMenu(_("Text size"))
        larger = _add(sizes, _("Larger text"), partial(self._step_zoom, 1))
        larger.setShortcuts([QKeySequence("Ctrl++"), QKeySequence("Ctrl+=")])
        _add(sizes, _("Smaller text"), partial(self._step_zoom, -1), "Ctrl+-")
        sizes.addSeparator()
        zooms = {zoom: f"{zoom}%" for zoom in ZOOMS}
        self._zooms = _choices(
            sizes, "zoom", zooms, lambda _zoom: use_theme(preference("theme", "")), USUAL_ZOOM
        )
        # In both languages, so that it can be found from either.
        self.languages = view.addMenu("Language / 语言")
        languages = {"": _("As the system"), **LANGUAGES}
        _choices(self.languages, "language", languages, lambda _key: window.language_changed.emit())

        self.lessons = _filled_when_shown(bar, _("&Lessons"), self._list_lessons)

        about = bar.addMenu(_("&Help"))
        _add(about, _("Getting started"), partial(help_pages.show_guide, window), "F1")
        _add(about, _("All schemes"), partial(help_pages.show_schemes, window))
        _add(about, _("About Pukeko"), partial(help_pages.show_about, window))

    def refresh(self) -> None:
        session = self._window.session
        table = session.table
        for action in (self.save_data, self.edit):
            action.setEnabled(table is not None)
        self.reopen.setEnabled(bool(table and table.source.path))
        self.undo.setEnabled(bool(table and table.done))
        self.redo.setEnabled(bool(table and table.done < len(table.steps)))

    def _step_zoom(self, step: int) -> None:
        if 0 <= (place := ZOOMS.index(chosen_zoom()) + step) < len(ZOOMS):
            self._zooms.actions()[place].trigger()

    def _list_samples(self, menu: QMenu) -> None:
        groups: dict[str, QMenu] = {}
        for sample in samples():
            if sample.group not in groups:
                groups[sample.group] = menu.addMenu(_(sample.group))
            open_sample = partial(self._window.tables.open, sample.path, sample=True)
            _add(groups[sample.group], f"{sample.name}  —  {_(sample.description)}", open_sample)

    def _list_recent(self, menu: QMenu) -> None:
        def toggle_keeping() -> None:
            keep_recent(not keeps_recent())

        for text in recent_files():
            _add(menu, text, partial(self._window.open_path, Path(text)))
        keeping = _add(menu, _("Remember recent files after closing"), toggle_keeping)
        keeping.setCheckable(True)
        keeping.setChecked(keeps_recent())
        menu.addSection(_("Saved automatically"))
        for each in (copies := autosave_copies()):
            name = f"{each.data_name}  {each.saved:%Y-%m-%d %H:%M}"
            _add(menu, name, partial(self._window.workspaces.recover, each))
        deleting = _add(menu, _("Delete these copies…"), self._window.workspaces.delete_autosaves)
        deleting.setEnabled(bool(copies))

    def _list_lessons(self, menu: QMenu) -> None:
        _add(menu, _("Open a lesson file…"), self._window.lessons.choose)
        exercises = self._window.exercises
        if exercises.assignment:
            _add(menu, _("Back to the assignment"), exercises.show_assignment)
        menu.addSeparator()
        _add(menu, _("Edit an exercise…"), exercises.choose_and_edit)
        _add(menu, _("Print worksheets…"), exercises.print_worksheets)
        _add(menu, _("Mark a class…"), exercises.mark)
        menu.addSeparator()
        for path, lesson in shipped_lessons().items():
            _add(menu, lesson.title, partial(self._window.open_path, path))


def action_button(action: QAction, text: str = "", role: str = "") -> QPushButton:
    made = button(text or action.text(), action.trigger, role)
    made.setToolTip(action.shortcut().toString(QKeySequence.SequenceFormat.NativeText))
    made.setEnabled(action.isEnabled())
    action.enabledChanged.connect(made.setEnabled)
    return made


def menu_button(menu: QMenu) -> QPushButton:
    made = QPushButton(menu.title(), autoDefault=False)
    made.setMenu(menu)
    return made


def _add(menu: QMenu, text: str, action: Callable[[], object], keys: str | _Key = "") -> QAction:
    made = menu.addAction(menu_text(text))
    made.triggered.connect(lambda: action())
    made.setShortcut(QKeySequence(keys))
    return made


def _filled_when_shown(
    parent: QMenu | QMenuBar, title: str, fill: Callable[[QMenu], None]
) -> QMenu:
    menu = parent.addMenu(title)
    menu.addAction("…")  # macOS hides an empty menu

    def refill() -> None:
        menu.clear()
        fill(menu)

    menu.aboutToShow.connect(refill)
    return menu


def _choices(
    menu: QMenu, key: str, names: Mapping[str, str], use: Callable[[str], object], usual: str = ""
) -> QActionGroup:
    def choose(value: str) -> None:
        set_preference(key, value)
        use(value)

    group = QActionGroup(menu)
    for value, name in names.items():
        action = group.addAction(_add(menu, name, partial(choose, value)))
        action.setCheckable(True)
        action.setChecked(value == preference(key, usual))
    return group
