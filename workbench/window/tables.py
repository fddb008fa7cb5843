"""Opening, pasting, typing and saving data."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from algorithms.core.messages import Message, PukekoError, _
from algorithms.data.dataset import Dataset
from algorithms.data.loading import read, read_pasted
from algorithms.data.reading import AUTOMATIC, ReadChoices, Reading
from algorithms.data.saving import save
from workbench.widgets import dialogs
from workbench.widgets.notice import Action, Notice
from workbench.workspace.document import TableSource
from workbench.workspace.preferences import add_recent_file
from workbench.workspace.session import Session

if TYPE_CHECKING:
    from workbench.widgets.editor.window import DataEditor


class TableCommands(QObject):
    opened = Signal()

    def __init__(self, session: Session, notice: Notice, window: QWidget) -> None:
        super().__init__(window)
        self._session, self._notice, self._window = session, notice, window
        self.editor: DataEditor | None = None
        self._shown_notes = ""
        session.data_changed.connect(self._hide_outdated_notes)

    def open(self, path: Path, *, sample: bool = False) -> None:
        self._read(partial(read, path), path.name, path.absolute(), recent=not sample)

    def paste(self) -> None:
        if text := QGuiApplication.clipboard().text():
            self._read(partial(read_pasted, text), _("Pasted table"), None)
        else:
            self._notice.show_message(Message("The clipboard holds no text. Copy a table first."))

    def new(self) -> None:
        self._session.opening.cancel()
        name = _("New table")
        self._session.use(TableSource(Dataset((), (), relation=name), name))
        self.opened.emit()
        self.edit()

    def edit(self) -> None:
        from workbench.widgets.editor.window import DataEditor

        if self.editor is None:
            self.editor = DataEditor(self._session, self._window)
            self.editor.commands.table_pasted.connect(self.paste)
        self.editor.show()
        self.editor.raise_()
        self.editor.activateWindow()

    def reopen(self) -> None:
        """Look at how the file is read, and read it another way."""
        if (table := self._session.table) and table.source.path:
            path = Path(table.source.path)
            self._preview(partial(read, path), path.name, path, table.source.choices or AUTOMATIC)

    def save(self) -> None:
        if not (table := self._session.table):
            return
        name = Path(table.source.name).stem + ("-edited" if table.done else "")
        if path := dialogs.data_file_to_save(self._window, _("Save data"), name):

            def done(losses: Sequence[Message]) -> None:
                if losses:
                    self._notice.show_message(" ".join(map(str, losses)))
                add_recent_file(str(path))
                self._session.note_saved(path)

            self._session.jobs.save(save, table.data, path, done=done)

    def hide_notes(self) -> None:
        """Take down the notes on the opened table, if they are still up. The log keeps them."""
        if self._notice.message.text() == self._shown_notes:
            self._notice.hide()

    def _hide_outdated_notes(self) -> None:
        """Once a step is made, they are of a table that is no longer in view."""
        if self._session.history:
            self.hide_notes()

    def _read(
        self, reader: Callable[..., Reading], name: str, path: Path | None, *, recent: bool = True
    ) -> None:
        preview = partial(self._preview, reader, name, path, AUTOMATIC)

        def done(reading: Reading) -> None:
            if reading.doubtful:
                preview(reading)
            else:
                self._use(name, path, reading, None, recent=recent)

        def failed(error: PukekoError) -> None:
            self._session.log_error(error)
            no_choice_helps = path and (not path.is_file() or ".arff" in path.name.lower())
            actions: list[Action] = (
                [] if no_choice_helps else [(_("Choose how to read it…"), preview)]
            )
            self._notice.show_message(error.message, actions, fault=True)

        self._notice.hide()
        title = Message("Opening {name}", name=name)
        self._session.opening.submit(reader, done=done, failed=failed, title=title)

    def _preview(
        self,
        reader: Callable[..., Reading],
        name: str,
        path: Path | None,
        choices: ReadChoices,
        reading: Reading | None = None,
    ) -> None:
        from workbench.widgets.opening import ReadingPreview

        preview = ReadingPreview(self._session.jobs, reader, name, choices, self._window, reading)
        preview.chosen.connect(partial(self._use, name, path))
        preview.open()

    def _use(
        self,
        name: str,
        path: Path | None,
        reading: Reading,
        choices: ReadChoices | None,
        *,
        recent: bool = True,
    ) -> None:
        data = reading.data
        self._session.use(TableSource(data, name, str(path or ""), choices, reading.notes))
        if path and recent:
            add_recent_file(str(path))
        for note in reading.notes:
            self._session.log(note)
        self._session.log(
            Message(
                "Opened {name}. Rows: {rows}; attributes: {columns}.",
                name=name,
                rows=len(data),
                columns=len(data.attributes),
            )
        )
        if reading.notes and choices is None:
            changing: list[Action] = [(_("Change how it is read…"), self.reopen)] if path else []
            self._notice.show_message(" ".join(map(str, reading.notes)), changing)
            self._shown_notes = self._notice.message.text()
        self.opened.emit()
