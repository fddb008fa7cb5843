"""Workspace files: their core records, and the saving and loading, which run in a worker."""

import time
from datetime import datetime
from pathlib import Path

from algorithms.core.files import reading_only_in
from algorithms.core.messages import Message
from algorithms.data.attribute import Kind
from algorithms.data.reading import DateOrder, Layout, Quoting, ReadChoices
from algorithms.storage.archive import entries_of, read_archive
from algorithms.storage.containers import update_database, write_zip
from algorithms.storage.formats import (
    FLAG,
    NUMBER,
    SHOWN,
    TEXT,
    WHOLE,
    Record,
    by_name,
    checked,
    choice,
    listed,
    numbered,
    optional,
    row,
)
from algorithms.storage.records import MODE, TABLE
from algorithms.storage.results import COSTS, RESULT, STEP
from workbench.workspace.document import (
    DataHistory,
    ModeSettings,
    Run,
    TableSource,
    TabSettings,
    Workspace,
)
from workbench.workspace.draft_records import DRAFT
from workbench.workspace.paths import restore_folders, strip_folders

_READING = Record(
    "reading",
    ReadChoices,
    sheet=("sheet", optional(TEXT)),
    encoding=("encoding", optional(TEXT)),
    separator=("separator", optional(TEXT)),
    quoting=("quoting", optional(choice(Quoting))),
    skip=("skip", optional(WHOLE)),
    header=("header", optional(FLAG)),
    decimal=("decimal", optional(TEXT)),
    date_order=("date_order", optional(choice(DateOrder))),
    layout=("layout", optional(choice(Layout))),
    merge_spellings=("merge_spellings", optional(FLAG)),
    na_missing=("na_missing", optional(FLAG)),
    types=("types", listed(row(TEXT, choice(Kind)))),
)
_SOURCE = numbered(
    "sources",
    Record(
        "source",
        TableSource,
        table=("data", TABLE),
        name=("name", TEXT),
        path=("path", TEXT),
        reading=("choices", optional(_READING)),
        notes=("notes", listed(SHOWN)),
    ),
)


def _check_done(history: DataHistory) -> None:
    if not 0 <= history.done <= len(history.steps):
        raise ValueError("more steps are done than there are")


_HISTORY = Record(
    "history",
    DataHistory,
    source=("source", _SOURCE),
    steps=("steps", listed(STEP)),
    done=("done", WHOLE),
    class_name=("class_name", optional(TEXT)),
)
_RUN = Record(
    "run",
    Run,
    number=("number", WHOLE),
    tab=("tab", TEXT),
    result=("result", RESULT),
    source=("source", optional(_SOURCE)),
    finished=("finished", checked(TEXT, datetime.fromisoformat)),
    test_path=("test_path", TEXT),
    note=("note", TEXT),
)
_TEST_OPTIONS = Record(
    "test-options",
    ModeSettings,
    chosen=("kind", TEXT),
    folds=("folds", WHOLE),
    percent=("percent", NUMBER),
    seed=("seed", WHOLE),
    preserve_order=("preserve_order", FLAG),
    test_set=("test_set", optional(MODE)),
    test_path=("test_path", TEXT),
)
_SETTINGS = Record(
    "settings",
    TabSettings,
    test_options=("modes", _TEST_OPTIONS),
    ignored=("ignored", listed(TEXT)),
    show_predictions=("show_predictions", FLAG),
    costs=("costs", COSTS),
    cost_labels=("cost_labels", listed(TEXT)),
)
WORKSPACE = Record(
    "workspace",
    Workspace,
    histories=("tables", listed(checked(_HISTORY, _check_done))),
    runs=("runs", listed(_RUN)),
    notes=("notes", TEXT),
    commands=("commands", by_name(TEXT)),
    settings=("settings", by_name(_SETTINGS)),
    paths_key=("paths_key", TEXT),
    answers=("answers", by_name(by_name(TEXT))),
    report=("report", DRAFT),
)


SUFFIX = ".pukeko"

FileStamp = tuple[int, int] | None


def save_workspace(workspace: Workspace, path: Path) -> FileStamp:
    """Write a file that is fit to hand on."""
    write_zip(entries_of(WORKSPACE, strip_folders(workspace)), path)
    return stamp_of(path)


def update_autosave(workspace: Workspace, path: Path) -> float:
    """Write what has changed, with full paths, to a file that stays on this computer.

    Return the seconds that the next update will take again. Writing a new table is not among them.
    """
    started = time.monotonic()
    entries = entries_of(WORKSPACE, workspace)
    seconds = time.monotonic() - started
    update_database(entries, path)
    return seconds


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
