"""The dialog that marks a class, and shows the marks and where the class went wrong."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFormLayout, QWidget

from algorithms.core.formats import readable
from algorithms.core.messages import Message, _
from algorithms.views.base import View
from workbench.drawing.documents.writing import FORMATS
from workbench.exercises.marks_views import ShownMarks, mark_and_show
from workbench.widgets import dialogs
from workbench.widgets.controls import button, column, combo, label, resize_within_screen, row
from workbench.widgets.exercises.job_dialog import JobDialog, show_folder
from workbench.widgets.exercises.path_field import PathField, roster_field
from workbench.widgets.pages import Pages, view_pages
from workbench.widgets.views.base import SavableWidget
from workbench.widgets.views.factory import view_widget
from workbench.workspace.lessons import SUFFIX
from workbench.workspace.session import Session


class MarkingDialog(JobDialog):
    def __init__(self, parent: QWidget, session: Session, lesson: Path | None = None) -> None:
        super().__init__(parent, session, _("Mark a class"))
        self.marks: ShownMarks | None = None
        self.lesson = PathField(_("Your lesson"), _("The file that the assignment was made from"))
        self.lesson.set_path(lesson)
        choose = partial(dialogs.file_to_open, self, _("Open a lesson"), _("Lessons"), [SUFFIX])
        self.lesson.add_button(_("Choose…"), choose)
        self.source = PathField(_("Handed-in files"), _("A folder or a zip archive"))
        self.source.add_button(_("Folder…"), partial(dialogs.folder, self, self.source.name))
        choose = partial(dialogs.file_to_open, self, self.source.name, "Zip", [".zip"])
        self.source.add_button(_("Zip…"), choose)
        self.roster = roster_field(_("Optional: it finds who handed nothing in"))
        self.feedback = combo(_("Feedback pages"), map(_, FORMATS.values()))
        self.feedback.setMinimumContentsLength(14)
        self.feedback.setCurrentIndex(list(FORMATS).index(".html"))
        form = QFormLayout()
        for each in (self.lesson, self.source, self.roster):
            form.addRow(each.name, each)
        form.addRow(self.feedback.accessibleName(), row(self.feedback, None))
        self.summary, self.pages = label(role="heading", wrap=True), Pages()
        self.summary.hide()
        foot = self.footer(button(_("Mark the class"), self._mark, "primary"))
        parts = (form, self.notice, self.summary, self.pages, foot)
        self.setLayout(column(*parts, margin=12, grow=self.pages))
        resize_within_screen(self, 1000, 680)

    def _mark(self) -> None:
        if not (self.lesson.path and self.source.path):
            words = Message("Choose your lesson, and the folder or zip of handed-in files.")
            self.notice.show_message(words, fault=True)
            return
        self.marks = None
        self.pages.set_pages([])
        self.summary.hide()
        feedback = list(FORMATS)[self.feedback.currentIndex()].removeprefix(".")
        job = partial(mark_and_show, self.lesson.path, self.source.path, self.roster.path, feedback)
        self.start(Message("Marking"), job, self._show)

    def _show(self, marks: ShownMarks) -> None:
        self.marks = marks
        facts = [_("Students marked: {count}", count=len(marks.totals))]
        if marks.totals:
            mean = readable(sum(marks.totals) / len(marks.totals), 2)
            facts.append(_("Mean: {mean} of {most}", mean=mean, most=readable(marks.most, 2)))
        if marks.missing:
            facts.append(_("On the class list with no marked file: {count}", count=marks.missing))
        if marks.listed:
            facts.append(_("Files to look at: {count}", count=marks.listed))
        self.summary.setText(" · ".join(facts))
        self.summary.show()
        self.pages.set_pages(
            view_pages(marks.views, _page), None if marks.totals else _("To look at")
        )
        self.notice.show_message(
            Message("The marks, the chart and the feedback are in {path}", path=str(marks.folder)),
            [(_("Open the folder"), partial(show_folder, marks.folder))],
        )


def _page(view: View) -> QWidget:
    """A class's marks have no place in a lab report."""
    page = view_widget(view)
    if isinstance(page, SavableWidget):
        page.report_button.hide()
    return page
