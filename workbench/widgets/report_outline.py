"""The list of a report's chapters and parts, and the student's words on the chosen one."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QPlainTextEdit, QWidget

from algorithms.core.messages import N_, _
from workbench.drawing.labels import one_line
from workbench.drawing.report.chapters import CHAPTERS
from workbench.widgets.controls import (
    STRETCH,
    ShortLabel,
    column,
    named,
    row,
    signals_blocked,
    tooltip,
)
from workbench.widgets.dialogs import ask
from workbench.widgets.views.controls import tool_button
from workbench.workspace.document import Run, run_name
from workbench.workspace.draft import Added
from workbench.workspace.report import Part, is_ticked, key_of, moved, outline
from workbench.workspace.session import Session

_KEY = Qt.ItemDataRole.UserRole
_PROMPTS = {
    "aim": N_("What did you want to find out?"),
    "data": N_("Where is the data from, and what does a row stand for?"),
    "steps": N_("Why did you take these steps?"),
    "results": N_("What should the reader look for in the results?"),
    "conclusion": N_("What did you find, and how far can it be trusted?"),
}


class Outline(QWidget):
    """Every change goes straight to the workspace, which is autosaved."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.list = named(QListWidget(), _("Parts of the report"))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.up = tool_button(_("Up"), _("Move the part up"), partial(self._move, -1))
        self.down = tool_button(_("Down"), _("Move the part down"), partial(self._move, 1))
        self.remove = tool_button(_("Remove"), _("Delete the added part"), self._remove)
        self._about = ShortLabel("heading")
        self.caption = named(QLineEdit(), _("Caption"))
        self.words = named(QPlainTextEdit(tabChangesFocus=True), _("Your own words"))
        layout = column(self.list, row(self.up, self.down, self.remove, STRETCH), self._about)
        layout.addWidget(self.caption)
        layout.addWidget(self.words, 2)
        layout.setStretch(0, 3)
        self.setLayout(layout)
        self.list.currentRowChanged.connect(self._show_part)
        self.list.itemChanged.connect(self._tick)
        self.words.textChanged.connect(self._keep_words)
        self.caption.textEdited.connect(self._keep_words)
        session.runs_changed.connect(self.relist)
        self.relist()

    def relist(self) -> None:
        workspace, chosen = self._session.workspace, self._part()
        keys = []
        with signals_blocked(self.list):
            self.list.clear()
            for part in outline(workspace):
                item = QListWidgetItem(_name(part), self.list)
                item.setToolTip(tooltip(item.text()))
                item.setData(_KEY, key_of(part))
                keys.append(key_of(part))
                if isinstance(part, str):
                    (font := item.font()).setBold(True)
                    item.setFont(font)
                else:
                    ticked, state = is_ticked(workspace, part), Qt.CheckState
                    item.setCheckState(state.Checked if ticked else state.Unchecked)
            self.list.setCurrentRow(keys.index(key_of(chosen)) if chosen else 0)
        self._show_part()

    def _part(self) -> Part | None:
        """Found again each time, since a change to a part makes a new one."""
        key = item.data(_KEY) if (item := self.list.currentItem()) else None
        return next((p for p in outline(self._session.workspace) if key_of(p) == key), None)

    def _show_part(self) -> None:
        workspace, part = self._session.workspace, self._part()
        if part is None:
            return
        self.up.setEnabled(moved(workspace, part, -1) is not None)
        self.down.setEnabled(moved(workspace, part, 1) is not None)
        self.remove.setEnabled(isinstance(part, Added))
        self._about.setText(_("Your own words: {part}", part=_name(part)))
        self.caption.setVisible(isinstance(part, Added))
        if isinstance(part, Added):
            self.caption.setPlaceholderText(_("Caption: {title}", title=part.title))
            self.caption.setText(part.caption)
        with signals_blocked(self.words):
            if isinstance(part, str):
                self.words.setPlaceholderText(_(_PROMPTS[part]))
                self.words.setPlainText(workspace.report.words.get(part, ""))
            else:
                self.words.setPlaceholderText(_("What does it show?"))
                self.words.setPlainText(part.note)

    def _keep_words(self) -> None:
        session, text = self._session, self.words.toPlainText()
        draft = session.workspace.report
        match part := self._part():
            case str():
                session.set_draft(replace(draft, words={**draft.words, part: text}))
            case Run():
                session.set_run_note(part.number, text)
            case Added():
                changed = replace(part, note=text, caption=self.caption.text())
                added = tuple(changed if each is part else each for each in draft.added)
                session.set_draft(replace(draft, added=added))

    def _tick(self, item: QListWidgetItem) -> None:
        draft, ticked = self._session.workspace.report, item.checkState() == Qt.CheckState.Checked
        self._session.set_draft(replace(draft, ticks={**draft.ticks, item.data(_KEY): ticked}))

    def _move(self, step: int) -> None:
        if (part := self._part()) and (draft := moved(self._session.workspace, part, step)):
            self._session.set_draft(draft)
            self.relist()

    def _remove(self) -> None:
        if not isinstance(part := self._part(), Added):
            return

        def remove() -> None:
            draft = self._session.workspace.report
            added = tuple(each for each in draft.added if each.key != part.key)
            self._session.set_draft(replace(draft, added=added))
            self.relist()

        if part.note.strip():
            ask(self, _("Remove this part, and your words on it?"), [(_("Remove"), remove)])
        else:
            remove()


def _name(part: Part) -> str:
    if isinstance(part, Run):
        return one_line(f"{run_name(part)}  —  {part.result.headline}  —  {part.data_name}")
    return _(CHAPTERS[part]) if isinstance(part, str) else one_line(part.caption or part.title)
