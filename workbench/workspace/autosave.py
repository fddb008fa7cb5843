"""Each window saves its workspace to a file of its own, in case it crashes.

The file outlives a clean closing only if its author keeps it, since the account may be shared.
"""

import secrets
from contextlib import suppress
from dataclasses import dataclass, fields
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from algorithms.core.files import cause_of, remove_abandoned_drafts
from algorithms.core.messages import Message, PukekoError
from workbench.workspace.document import Workspace
from workbench.workspace.paths import home_folder
from workbench.workspace.saving import SUFFIX, update_autosave
from workbench.workspace.session import Session

_MIN_PAUSE_SECONDS = 1.0
_OPTIONS_PAUSE_SECONDS = 5.0  # a new option is mostly followed by Start, and then by a save
_PAUSE_PER_SECOND_SAVING = 8  # so that a large workspace is not being saved all the time


@dataclass(frozen=True)
class AutosaveCopy:
    """The autosave of a window that is no longer open."""

    path: Path
    saved: datetime
    data_name: str
    crashed: bool
    kept: bool  # by its author's choice; Pukeko used to keep every one unasked


def autosave_copies() -> list[AutosaveCopy]:
    """The newest first."""
    found = []
    for path in _folder().glob(f"*{SUFFIX}"):
        with suppress(OSError):
            if (lock := _lock_of(path)).tryLock(0):
                lock.unlock()
                saved = datetime.fromtimestamp(path.stat().st_mtime)
                name = path.with_suffix(".name").read_text("utf-8", "replace")
                crashed, kept = (path.with_suffix(mark).exists() for mark in (".open", ".kept"))
                found.append(AutosaveCopy(path, saved, name, crashed, kept))
    return sorted(found, key=lambda copy: copy.saved, reverse=True)


def delete_copy(path: Path) -> None:
    for suffix in (SUFFIX, f"{SUFFIX}-journal", ".name", ".open", ".kept"):
        with suppress(OSError):
            path.with_suffix(suffix).unlink()


class Autosave(QObject):
    save_ended = Signal()  # a save ended, well or badly

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._saved: Workspace | None = None
        self.is_saving = False
        self._discarded: Workspace | None = None
        self.error: PukekoError | None = None
        self.path = self._new_path()
        self._lock = _lock_of(self.path)
        self._pause, self._has_given_way = _MIN_PAUSE_SECONDS, False
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._save_when_quiet)
        session.changed.connect(self._schedule)

    @property
    def is_unsaved(self) -> bool:
        workspace = self._session.workspace
        return self.is_saving or (workspace is not self._saved and workspace.holds_work)

    @property
    def is_kept(self) -> bool:
        """Whether the work is a copy that was kept earlier, and has not changed since."""
        marks = (self.path.with_suffix(mark).exists() for mark in (SUFFIX, ".open"))
        return tuple(marks) == (True, False) and self._session.workspace is self._saved

    def save_now(self) -> None:
        self._timer.stop()
        if self.is_saving or not self.is_unsaved:
            return
        workspace, path = self._session.workspace, self.path
        try:
            self._mark_open(workspace)
        except OSError as error:
            self._failed(PukekoError(Message("{cause}.", cause=cause_of(error))))
            return

        def done(seconds: float) -> None:
            self.is_saving, self.error, self._saved = False, None, workspace
            self._pause = max(_MIN_PAUSE_SECONDS, _PAUSE_PER_SECOND_SAVING * seconds)
            self._timer.stop()
            self._schedule()
            self.save_ended.emit()

        self.is_saving, self._has_given_way = True, False
        self._session.jobs.submit(
            update_autosave, workspace, path, done=done, failed=self._failed, background=True
        )

    def mark_saved(self, workspace: Workspace) -> None:
        """It is safe in a file already."""
        self._saved = workspace

    def keep(self) -> None:
        """Offer the copy on the start page from now on."""
        with suppress(OSError):
            self.path.with_suffix(".kept").touch()
            self.path.with_suffix(".open").unlink(missing_ok=True)

    def discard(self) -> None:
        """Delete the copy when it is released, unless there is more work by then."""
        self._discarded = self._session.workspace

    def switch_to(self, copy: Path | None) -> None:
        """Release this file, and go on in a new one or in an earlier copy."""
        self.release()
        self.path = copy or self._new_path()
        self._lock = _lock_of(self.path)
        if copy and not self._lock.tryLock(0):  # another window took it up first
            self.switch_to(None)

    def release(self) -> None:
        """A copy that was neither kept nor discarded is left as a crash would leave it."""
        self._timer.stop()
        if self._discarded is self._session.workspace:
            delete_copy(self.path)
        self._discarded = None
        self._lock.unlock()
        remove_abandoned_drafts(_folder())

    def _schedule(self) -> None:
        if not self.is_unsaved:
            return
        least = _OPTIONS_PAUSE_SECONDS if self._has_only_new_options() else 0
        pause = int(1000 * max(self._pause, least))
        if not self._timer.isActive() or pause < self._timer.remainingTime():
            self._timer.start(pause)

    def _has_only_new_options(self) -> bool:
        return self._saved is not None and all(
            getattr(self._session.workspace, field.name) is getattr(self._saved, field.name)
            for field in fields(Workspace)
            if field.name not in ("commands", "settings")
        )

    def _save_when_quiet(self) -> None:
        """Give way to a run, but only once, so that a long one leaves no work unsaved."""
        if not self._has_given_way and any(job.title for job in self._session.jobs.active):
            self._has_given_way = True
            self._timer.start(int(1000 * _MIN_PAUSE_SECONDS))
        else:
            self.save_now()

    def _mark_open(self, workspace: Workspace) -> None:
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not self._lock.isLocked():
            self._lock.tryLock(0)
        self.path.with_suffix(".open").touch()
        name = workspace.table.source.name if workspace.table else ""
        self.path.with_suffix(".name").write_text(name, "utf-8", "replace")

    def _failed(self, error: PukekoError) -> None:
        first, self.is_saving, self.error = self.error is None, False, error
        if first:
            self._session.report(
                PukekoError(
                    Message(
                        "Your work cannot be saved automatically. "
                        "Use File > Save workspace to keep it. {cause}",
                        cause=error.message,
                    )
                )
            )
        self.save_ended.emit()

    @staticmethod
    def _new_path() -> Path:
        return _folder() / f"{secrets.token_hex(8)}{SUFFIX}"


def _folder() -> Path:
    return home_folder() / "autosave"


def _lock_of(path: Path) -> QLockFile:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only once its process has gone
    return lock
