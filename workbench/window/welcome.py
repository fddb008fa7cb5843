"""The empty window, which invites a start."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QGuiApplication, QShowEvent
from PySide6.QtWidgets import QLabel, QListWidgetItem, QWidget

from algorithms.core.messages import _
from algorithms.data.samples import samples
from workbench.widgets.controls import VALUE, TwoLineList, column, label, row
from workbench.workspace.autosave import AutosaveCopy, autosave_copies
from workbench.workspace.lessons import shipped_lessons
from workbench.workspace.preferences import recent_files

# The two that nearly every first lab opens.
_FIRST_SAMPLES = ("iris", "weather.nominal")
_AUTOSAVES_SHOWN = 3


class WelcomePage(QWidget):
    """The window puts its ways to open data into `commands`."""

    sample_chosen = Signal(object)
    file_chosen = Signal(object)
    autosave_chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._autosaves: list[AutosaveCopy] = []
        icon = QLabel()
        icon.setPixmap(QGuiApplication.windowIcon().pixmap(64, 64))
        invitation = _("Open a file or drop one here, or start from a sample or a lesson.")
        heading = row(icon, column(label("Pukeko", "title"), label(invitation, "muted")), None)
        heading.setSpacing(14)
        self.commands = row()
        self.samples = TwoLineList(_("Samples"))
        self.lessons = TwoLineList(_("Lessons"))
        self.recent = TwoLineList(_("Recent"))
        lists = row()
        lists.setSpacing(18)
        for listing in (self.samples, self.lessons, self.recent):
            lists.addLayout(column(label(listing.accessibleName(), "heading"), listing))
            listing.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
            listing.on_chosen(self._choose)
        layout = column(heading, self.commands, lists, margin=28)
        layout.setSpacing(16)
        self.setLayout(layout)
        for sample in sorted(samples(), key=lambda sample: sample.name not in _FIRST_SAMPLES):
            self.samples.add(sample.name, _(sample.description), str(sample.path))
        for path, lesson in shipped_lessons().items():
            self.lessons.add(lesson.title, lesson.summary, str(path))

    def showEvent(self, event: QShowEvent) -> None:
        self.samples.setFocus()
        self.list_recent()

    def list_recent(self) -> None:
        self.recent.clear()
        offered = [copy for copy in autosave_copies() if copy.crashed or copy.kept]
        self._autosaves = offered[:_AUTOSAVES_SHOWN]
        for place, copy in enumerate(self._autosaves):
            self.recent.add(
                _("Continue with {name}", name=copy.data_name),
                _("Saved automatically at {time}", time=f"{copy.saved:%Y-%m-%d %H:%M}"),
                place,
            )
        for text in recent_files():
            self.recent.add(Path(text).name, str(Path(text).parent), text)
        if not self.recent.count():
            self.recent.add_heading(_("Your files and your work will be listed here."))

    def _choose(self, item: QListWidgetItem) -> None:
        value = item.data(VALUE)
        if isinstance(value, int):
            self.autosave_chosen.emit(self._autosaves[value])
        elif value:
            signal = self.sample_chosen if item.listWidget() is self.samples else self.file_chosen
            signal.emit(Path(value))
