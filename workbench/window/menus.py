"""The menu bar. The buttons on the start page and the Preprocess tab share its actions."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QPushButton

from algorithms.core.languages import LANGUAGES
from algorithms.core.messages import _
from algorithms.data.samples import samples
from workbench.widgets.controls import button, literal
from workbench.window import help_pages
from workbench.window.theme import THEMES, use_theme
from workbench.workspace.autosave import leftovers
from workbench.workspace.lessons import shipped_lessons
from workbench.workspace.preferences import (
    keep_recent,
    keeps_recent,
    recall,
    recent_files,
    remember,
)

if TYPE_CHECKING:
    from workbench.window.main import MainWindow

_Key = QKeySequence.StandardKey


class Menus:
    def __init__(self, window: "MainWindow") -> None:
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
            show = partial(window.show_place, place)
            _add(view, window.tabs.tabText(place), show, f"Ctrl+{place + 1}")
        _add(view, _("Start page"), window.show_welcome, "Ctrl+0")
        _add(view, _("Log"), window.status.show_log, "Ctrl+L")
        view.addSeparator()
        themes = {key: _(name) for key, name in THEMES.items()}
        _choices(view.addMenu(_("Appearance")), "theme", themes, use_theme)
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
        self.report.setEnabled(bool(session.workspace.runs))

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
        for each in (copies := leftovers()):
            name = f"{each.data_name}  {each.saved:%Y-%m-%d %H:%M}"
            _add(menu, name, partial(self._window.workspaces.recover, each))
        deleting = _add(menu, _("Delete these copies…"), self._window.workspaces.forget_leftovers)
        deleting.setEnabled(bool(copies))

    def _list_lessons(self, menu: QMenu) -> None:
        for path, lesson in shipped_lessons().items():
            _add(menu, lesson.title, partial(self._window.open_path, path))
        menu.addSeparator()
        _add(menu, _("Open a lesson file…"), self._window.lessons.choose)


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
    made = menu.addAction(literal(text))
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


def _choices(menu: QMenu, key: str, names: Mapping[str, str], use: Callable[[str], object]) -> None:
    def choose(value: str) -> None:
        remember(key, value)
        use(value)

    group = QActionGroup(menu)
    for value, name in names.items():
        action = group.addAction(_add(menu, name, partial(choose, value)))
        action.setCheckable(True)
        action.setChecked(value == recall(key, ""))
