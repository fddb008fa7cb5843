"""Workspace files. These functions run in a worker."""

import time
from pathlib import Path

from algorithms.core.files import reading_only_in
from algorithms.core.messages import Message
from algorithms.storage.archive import entries_of, read_archive
from algorithms.storage.containers import update_database, write_zip
from workbench.workspace.document import Workspace
from workbench.workspace.paths import restore_folders, strip_folders
from workbench.workspace.records import WORKSPACE

SUFFIX = ".pukeko"

FileStamp = tuple[int, int] | None


def save_workspace(workspace: Workspace, path: Path) -> FileStamp:
    """Write a file that is fit to hand on."""
    write_zip(entries_of(WORKSPACE, strip_folders(workspace)), path)
    return stamp_of(path)


def update_autosave(workspace: Workspace, path: Path) -> float:
    """Write what has changed, with full paths, to a file that stays here. Return the seconds."""
    started = time.monotonic()
    update_database(entries_of(WORKSPACE, workspace), path)
    return time.monotonic() - started


def load_workspace(path: Path) -> tuple[Workspace, FileStamp]:
    stamp = stamp_of(path)
    with reading_only_in():
        workspace = read_archive(path, WORKSPACE, Message("workspace"))
    return restore_folders(workspace, path.parent), stamp


def stamp_of(path: Path) -> FileStamp:
    """Differs once another window has saved to the file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
