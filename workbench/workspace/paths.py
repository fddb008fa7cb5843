"""A saved workspace names its files without their folders, which stay on the author's computer."""

import json
import os
import re
import secrets
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import fields, is_dataclass, replace
from pathlib import Path, PurePath
from typing import Any

from platformdirs import user_data_path

from algorithms.core.files import file_name, replacing, with_file_names
from algorithms.core.messages import Message, PukekoError
from algorithms.core.rewriting import rewritten
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.schemes.accepts import Offer
from algorithms.schemes.command_line import (
    format_scheme,
    join_line,
    parse_scheme,
    split_line,
    with_files,
)
from algorithms.schemes.scheme import Scheme
from workbench.workspace.document import Workspace

_MAX_PATH_FILES = 500
_KEY = re.compile("[0-9a-f]{32}")
# The option lines that are lists, and not one scheme.
_FILE_LISTS, _SCHEME_LISTS = ("experiment-tables",), ("experiment-schemes",)
_FOLDERS = re.compile(r"""(?<![^\s"'“])(?:[A-Za-z]:|~|\.\.?)?[\\/](?:(?!\s-)[^"'”])*[\\/](?!")""")
_Change = Callable[[str], str]


def home_folder() -> Path:
    chosen = os.environ.get("PUKEKO_HOME")
    return Path(chosen) if chosen else user_data_path("pukeko", appauthor=False)


def strip_folders(workspace: Workspace) -> Workspace:
    """The workspace to hand on. Its `paths_key` finds the folders again on this computer."""
    names: dict[str, str] = {}

    def name_for(path: str) -> str:
        if path not in names:
            name, copy = PurePath(file_name(path)), 1
            while (free := _numbered(name, copy)) in names.values():
                copy += 1
            names[path] = free
        return names[path]

    bare = _with_paths(workspace, name_for)
    paths = {name: path for path, name in names.items() if name != path}
    return replace(_without_mentions(bare, paths.values()), paths_key=_save_paths(paths))


def restore_folders(workspace: Workspace, folder: Path) -> Workspace:
    """Find each file where this computer last had it, or else in the workspace's `folder`."""
    paths = _load_paths(workspace.paths_key)

    def found(name: str) -> str:
        if name != file_name(name):
            return name
        places = (paths.get(name, ""), str(folder.absolute() / name))
        return next(filter(_is_file, places), paths.get(name, name))

    return _with_paths(workspace, found)


def _numbered(name: PurePath, copy: int) -> str:
    """Two files of one name, from different folders, must stay apart."""
    return name.name if copy == 1 else f"{name.stem} ({copy}){name.suffix}"


def _is_file(path: str) -> bool:
    with suppress(OSError):
        return Path(path).is_file()
    return False


def _with_paths(workspace: Workspace, change: _Change) -> Workspace:
    """Change the files of options, and every field that is called `path` or `…_path`."""

    def changed(value: Any) -> Any:
        if isinstance(value, Scheme):
            return with_files(value, change)
        if isinstance(value, Offer):
            return replace(value, command=_line_with_paths(value.command, change))
        names = (field.name for field in fields(value)) if is_dataclass(value) else ()
        held = {name: getattr(value, name) for name in names if f"_{name}".endswith("_path")}
        paths = {name: change(old) for name, old in held.items() if old and isinstance(old, str)}
        return replace(value, **paths) if paths else value

    commands = {
        name: _command_with_paths(name, line, change) for name, line in workspace.commands.items()
    }
    return replace(rewritten(workspace, changed, (Scheme, Dataset, Attribute)), commands=commands)


def _command_with_paths(name: str, line: str, change: _Change) -> str:
    with suppress(PukekoError):
        if name in _FILE_LISTS:
            return join_line(entry and change(entry) for entry in split_line(line))
        if name in _SCHEME_LISTS:
            return join_line(_line_with_paths(entry, change) for entry in split_line(line))
    return _line_with_paths(line, change)


def _line_with_paths(line: str, change: _Change) -> str:
    try:
        scheme = parse_scheme(line)
        changed = with_files(scheme, change)
    except PukekoError:  # half typed, so its files can be told only by their look
        return _FOLDERS.sub("", line)
    return line if changed is scheme else format_scheme(changed, brief=True)


def _without_mentions(workspace: Workspace, paths: Iterable[str]) -> Workspace:
    """Clear the paths from outputs and errors too. The user's cells and notes stay as typed."""
    # Each level of quotes in an option line doubles the backslashes, and escapes the quotes.
    spellings = (
        r"[\\/]+".join(map(re.escape, re.split(r"[\\/]+", path.removesuffix(file_name(path)))))
        + f"(?={re.escape(file_name(path))})"
        for path in sorted(paths, key=len, reverse=True)
    )
    folders = re.compile("|".join(spellings).replace('"', r'\\*"'))

    def cleared(value: Any) -> Any:
        if isinstance(value, Message):
            return with_file_names(value)
        return folders.sub("", value) if isinstance(value, str) and folders.pattern else value

    bare = rewritten(workspace, cleared, (Scheme, Dataset, Attribute))
    pairs = zip(bare.runs, workspace.runs, strict=True)
    runs = tuple(replace(run, note=own.note) for run, own in pairs)
    report = replace(bare.report, words=workspace.report.words)
    return replace(bare, runs=runs, notes=workspace.notes, report=report)


def _save_paths(paths: dict[str, str]) -> str:
    """Keep the paths on this computer, under a key that tells nothing of them."""
    if not paths:
        return ""
    # The workspace is complete without them, so a failure here must not stop its saving.
    with suppress(OSError, PukekoError):
        _paths_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        files = sorted(_paths_folder().glob("*.json"), key=lambda file: -file.stat().st_mtime)
        for old in files[_MAX_PATH_FILES:]:
            old.unlink()
        same = (file.stem for file in files if _load_paths(file.stem) == paths)
        key = next(same, secrets.token_hex(16))
        with replacing(_paths_folder() / f"{key}.json") as record:
            record.write(json.dumps(paths).encode())
        return key
    return ""


def _load_paths(key: str) -> dict[str, str]:
    with suppress(OSError, ValueError):
        if _KEY.fullmatch(key):
            return dict(json.loads((_paths_folder() / f"{key}.json").read_bytes()))
    return {}


def _paths_folder() -> Path:
    return home_folder() / "paths"
