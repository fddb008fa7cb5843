"""Workspace files. These functions run in a worker."""

import time
from pathlib import Path

from algorithms.core.access import reading_only_in
from algorithms.core.messages import Message
from algorithms.storage.archive import read_archive, write_archive
from workbench.workspace.document import Workspace
from workbench.workspace.paths import for_handing_on, with_folders

SUFFIX = ".pukeko"

Stamp = tuple[int, int] | None


def save_workspace(workspace: Workspace, path: Path) -> tuple[Stamp, float]:
    """Write a file that is fit to hand on. Return its stamp and the seconds taken."""
    return save_own_copy(for_handing_on(workspace), path)


def save_own_copy(workspace: Workspace, path: Path) -> tuple[Stamp, float]:
    """`save_workspace` with the full paths, for a file that stays on this computer."""
    started = time.monotonic()
    write_archive(workspace, path)
    return stamp_of(path), time.monotonic() - started


def load_workspace(path: Path) -> tuple[Workspace, Stamp]:
    stamp = stamp_of(path)
    with reading_only_in():
        workspace = read_archive(path, Workspace, Message("workspace"))
    return with_folders(workspace, path.parent), stamp


def stamp_of(path: Path) -> Stamp:
    """Differs once another window has saved to the file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
