"""The dialog that writes question sheets and their keys, or a file for Moodle."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFormLayout, QLineEdit, QListWidget, QMenu, QSpinBox, QWidget

from algorithms.core.messages import Message, PukekoError, _
from workbench.drawing.documents.writing import FORMATS
from workbench.exercises.worksheets import MAX_VERSIONS, write_worksheets
from workbench.widgets import dialogs
from workbench.widgets.controls import (
    VALUE,
    TwoLineList,
    button,
    check_box,
    column,
    combo,
    label,
    menu_text,
    named,
    resize_within_screen,
    row,
)
from workbench.widgets.exercises.job_dialog import JobDialog, show_folder
from workbench.widgets.exercises.path_field import roster_field
from workbench.workspace.lessons import SUFFIX, read_lesson, shipped_lessons
from workbench.workspace.session import Session

_MOODLE = "moodle"


class WorksheetDialog(JobDialog):
    def __init__(self, parent: QWidget, session: Session, lesson: Path | None = None) -> None:
        super().__init__(parent, session, _("Print worksheets"))
        self.lessons = TwoLineList(_("Exercises, in the paper’s order"))
        self.lessons.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.course = QMenu(self)
        for path, each in shipped_lessons().items():
            self.course.addAction(menu_text(each.title), partial(self._add, path))
        from_course = button(_("Add a lesson"), bool)
        from_course.setMenu(self.course)
        changes = column(
            button(_("Add a file…"), self._choose),
            from_course,
            button(_("Move up"), partial(self._move, -1)),
            button(_("Move down"), partial(self._move, 1)),
            button(_("Remove"), lambda: self.lessons.takeItem(self.lessons.currentRow())),
            None,
        )
        listing = row(self.lessons, changes, grow=self.lessons)
        foot = self.footer(button(_("Write to a folder…"), self._write, "primary"))
        heading = label(self.lessons.accessibleName(), "heading")
        parts = (heading, listing, self._make_options(), self.notice, foot)
        self.setLayout(column(*parts, margin=12, grow=listing))
        resize_within_screen(self, 720, 520)
        if lesson:
            self._add(lesson)

    def _make_options(self) -> QFormLayout:
        self.title = named(QLineEdit(placeholderText=_("Optional")), _("Title"))
        self.versions = named(QSpinBox(minimum=1, maximum=MAX_VERSIONS), _("Versions"))
        self.roster = roster_field(_("Optional: a sheet with each student’s name"))
        self.format = combo(_("Format"))
        self.format.setMinimumContentsLength(14)
        for suffix, name in FORMATS.items():
            self.format.addItem(_(name), suffix.removeprefix("."))
        self.format.addItem("Moodle XML", _MOODLE)
        self.together = check_box(_("One file of sheets, and one of keys"), True)
        self.format.currentIndexChanged.connect(self._enable)
        self.roster.line.textChanged.connect(self._enable)
        form = QFormLayout()
        form.addRow(_("Title"), self.title)
        form.addRow(_("Versions"), row(self.versions, None))
        form.addRow(self.roster.name, self.roster)
        form.addRow(_("Format"), row(self.format, self.together, None))
        return form

    def _enable(self) -> None:
        self.versions.setEnabled(self.roster.path is None)
        for widget in (self.title, self.together):
            widget.setEnabled(self.format.currentData() != _MOODLE)

    def _choose(self) -> None:
        if path := dialogs.file_to_open(self, _("Open a lesson"), _("Lessons"), [SUFFIX]):
            self._add(path)

    def _add(self, path: Path) -> None:
        try:
            title = read_lesson(path).title
        except PukekoError as error:
            self.show_error(error)
            return
        self.notice.hide()
        self.lessons.setCurrentItem(self.lessons.add(title, path.name, str(path)))

    def _move(self, step: int) -> None:
        place = self.lessons.currentRow()
        if place >= 0 and 0 <= place + step < self.lessons.count():
            self.lessons.insertItem(place + step, self.lessons.takeItem(place))
            self.lessons.setCurrentRow(place + step)

    def _write(self) -> None:
        def done(files: list[Path]) -> None:
            assert folder
            self.notice.show_message(
                _("Files written to {folder}: {count}", folder=str(folder), count=len(files)),
                [(_("Open the folder"), partial(show_folder, folder))],
            )

        if not self.lessons.count():
            self.notice.show_message(Message("Add an exercise first."), fault=True)
        elif folder := dialogs.folder(self, self.windowTitle()):
            job = partial(
                write_worksheets,
                [self.lessons.item(i).data(VALUE) for i in range(self.lessons.count())],
                folder,
                versions=self.versions.value(),
                roster=self.roster.path,
                format=self.format.currentData(),
                title=self.title.text().strip(),
                together=self.together.isChecked(),
            )
            self.start(Message("Writing the sheets"), job, done)
