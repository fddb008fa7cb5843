"""Saving, opening and recovering workspaces, with no work lost on the way."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QWidget

from algorithms.core.messages import Message, _
from workbench.widgets import dialogs
from workbench.widgets.notice import Notice
from workbench.workspace.autosave import Autosave, AutosaveCopy, autosave_copies, delete_copy
from workbench.workspace.document import Workspace
from workbench.workspace.preferences import add_recent_file
from workbench.workspace.saving import SUFFIX, FileStamp, load_workspace, save_workspace, stamp_of
from workbench.workspace.session import Session

_RETRY_MS = 50

_Callback = Callable[[], object]


class WorkspaceFile(QObject):
    """Which file a session's workspace belongs in. It outlives a window that is rebuilt."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.autosave = Autosave(session)
        self.path: Path | None = None
        self.stamp: FileStamp = None
        self._session, self._saved = session, session.workspace

    @property
    def is_unsaved(self) -> bool:
        return self.path is not None and self._saved is not self._session.workspace

    @property
    def is_kept_copy(self) -> bool:
        return self.path is None and self.autosave.is_kept

    @property
    def has_unsaved_work(self) -> bool:
        """Whether the workspace holds work that its author has not yet put anywhere."""
        if self.path:
            return self.is_unsaved
        return self._session.workspace.holds_work and not self.is_kept_copy

    def set_saved(self, path: Path | None, stamp: FileStamp, saved: Workspace) -> None:
        self.path, self.stamp, self._saved = path, stamp, saved
        if path:
            add_recent_file(str(path))
        self.changed.emit()


class WorkspaceCommands(QObject):
    def __init__(
        self, session: Session, file: WorkspaceFile, notice: Notice, window: QWidget
    ) -> None:
        super().__init__(window)
        self._session, self._file, self._notice, self._window = session, file, notice, window

    def new(self) -> None:
        self.leave(partial(self._switch, Workspace(), None))

    def open(self, path: Path) -> None:
        self._load(path, lambda workspace, stamp: self._switch(workspace, None, path, stamp))

    def recover(self, copy: AutosaveCopy) -> None:
        self._load(copy.path, lambda workspace, _stamp: self._switch(workspace, copy.path))

    def offer_recovery(self) -> None:
        if lost := next((each for each in autosave_copies() if each.crashed), None):
            self._notice.show_message(
                Message(
                    "Pukeko did not close properly. Your work on {name} was saved at {time}.",
                    name=lost.data_name,
                    time=f"{lost.saved:%Y-%m-%d %H:%M}",
                ),
                [
                    (_("Recover it"), partial(self.recover, lost)),
                    (_("Discard it"), partial(delete_copy, lost.path)),
                ],
            )

    def delete_autosaves(self) -> None:
        def delete() -> None:
            for copy in autosave_copies():
                delete_copy(copy.path)
            self._file.changed.emit()

        question = Message("Delete the automatic copies of earlier work? This cannot be undone.")
        dialogs.ask(self._window, question, [(_("Delete"), delete)])

    def save(self, then: _Callback = bool) -> None:
        path = self._file.path
        if self._session.jobs.is_saving:  # two at once could end in the wrong order
            QTimer.singleShot(_RETRY_MS, self, lambda: self.save(then))
        elif path is None:
            self.save_as(then)
        elif stamp_of(path) in (self._file.stamp, None):
            self._write(path, then)
        else:
            dialogs.ask(
                self._window,
                Message("{name} has been changed by another window or program.", name=path.name),
                [
                    (_("Save under another name…"), partial(self.save_as, then)),
                    (_("Replace it"), partial(self._write, path, then)),
                ],
            )

    def save_as(self, then: _Callback = bool) -> None:
        table, kinds = self._session.table, {SUFFIX: _("Pukeko workspace")}
        name = Path(self._file.path or (table.source.name if table else "lab")).stem
        if path := dialogs.file_to_save(self._window, _("Save workspace"), name, kinds):
            self._write(path, then)

    def leave_if_safe(self) -> bool:
        """`leave` at once, if there is nothing to ask and nothing to wait for."""
        safe = not (self._file.has_unsaved_work or self._session.jobs.is_saving)
        if safe and not self._file.is_kept_copy:
            self._file.autosave.discard()
        return safe

    def leave(self, then: _Callback) -> None:
        """Go on once the work is saved, kept or given up, as its author chooses."""
        file, again = self._file, partial(self.leave, then)
        saving, discarding = partial(self.save, again), partial(self._discard, then)
        if self._session.jobs.is_saving:
            QTimer.singleShot(_RETRY_MS, self, again)
        elif file.is_kept_copy:
            then()
        elif not file.has_unsaved_work:
            discarding()
        elif file.path:
            dialogs.ask(
                self._window,
                Message("Save the changes to {name}?", name=file.path.name),
                [(_("Save"), saving), (_("Don’t save"), discarding)],
            )
        else:
            dialogs.ask(
                self._window,
                Message(
                    "Save your work? If you keep it on this computer instead, the start page "
                    "offers it to anyone who uses this account."
                ),
                [
                    (_("Save workspace…"), saving),
                    (_("Keep on this computer"), partial(self._keep_autosave, then)),
                    (_("Don’t save"), discarding),
                ],
            )

    def _keep_autosave(self, then: _Callback) -> None:
        autosave = self._file.autosave

        def after_autosave() -> None:
            if autosave.error and autosave.is_unsaved:
                dialogs.ask(
                    self._window,
                    Message("Your work is not saved. {cause}", cause=autosave.error.message),
                    [
                        (_("Save workspace…"), partial(self.save, partial(self.leave, then))),
                        (_("Go on without it"), partial(self._discard, then)),
                    ],
                )
            else:
                self._keep_autosave(then)

        if autosave.is_unsaved:
            autosave.save_ended.connect(after_autosave, Qt.ConnectionType.SingleShotConnection)
            autosave.save_now()
        else:
            autosave.keep()
            then()

    def _discard(self, then: _Callback) -> None:
        autosave = self._file.autosave
        if autosave.is_saving:  # it would write the copy again
            again = partial(self._discard, then)
            autosave.save_ended.connect(again, Qt.ConnectionType.SingleShotConnection)
        else:
            autosave.discard()
            then()

    def _load(self, path: Path, then: Callable[[Workspace, FileStamp], object]) -> None:
        def go_on(workspace: Workspace, stamp: FileStamp) -> None:
            if stamp_of(path) in (stamp, None):
                then(workspace, stamp)
            else:  # the work that was open has just been saved there
                self._load(path, then)

        self._session.opening.submit(
            load_workspace,
            path,
            done=lambda loaded: self.leave(partial(go_on, *loaded)),
            title=Message("Opening {name}", name=path.name),
        )

    def _switch(
        self,
        workspace: Workspace,
        copy: Path | None,
        path: Path | None = None,
        stamp: FileStamp = None,
    ) -> None:
        self._notice.hide()
        self._file.autosave.switch_to(copy)
        self._file.autosave.mark_saved(workspace)
        self._file.set_saved(path, stamp, workspace)
        self._session.replace_workspace(workspace)

    def _write(self, path: Path, then: _Callback) -> None:
        workspace, file, session = self._session.workspace, self._file, self._session

        def done(stamp: FileStamp) -> None:
            file.set_saved(path, stamp, workspace)
            if file.autosave.error:
                file.autosave.mark_saved(workspace)
            session.log(Message("Saved {name}", name=path.name))
            then()

        session.jobs.save(save_workspace, workspace, path, done=done)
