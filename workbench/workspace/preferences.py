"""What the program remembers for its user between runs."""

from typing import Any, TypeVar

from PySide6.QtCore import QSettings

from workbench.workspace.paths import home_folder

_Value = TypeVar("_Value")

_MOST_RECENT = 10
# These show what the user worked on. The account may be shared, so they last only while the
# window is open, unless the user asks for more.
_TRACES = ("recent", "folder")
_KEEPING = "keepRecent"

_traces: dict[str, Any] = {}


def recall(key: str, default: _Value) -> _Value:
    """The remembered value, unless it is missing or damaged."""
    value = _traces.get(key) if _is_passing(key) else _settings().value(key)
    return value if isinstance(value, type(default)) else default


def remember(key: str, value: Any) -> None:
    if _is_passing(key):
        _traces[key] = value
    else:
        _settings().setValue(key, value)


def keeps_recent() -> bool:
    return bool(recall(_KEEPING, ""))


def keep_recent(wanted: bool) -> None:
    """Whether the recent files and the last folder outlast the window."""
    values = {key: recall(key, "") for key in _TRACES}
    remember(_KEEPING, "yes" * wanted)
    forget_traces()
    for key, value in values.items():
        remember(key, value)


def forget_traces() -> None:
    _traces.clear()
    for key in filter(_is_passing, _TRACES):
        _settings().remove(key)


def recent_files() -> list[str]:
    return [path for path in recall("recent", "").split("\n") if path]


def add_recent_file(path: str) -> None:
    others = [other for other in recent_files() if other != path]
    remember("recent", "\n".join([path, *others][:_MOST_RECENT]))


def _is_passing(key: str) -> bool:
    return key in _TRACES and not keeps_recent()


def _settings() -> QSettings:
    return QSettings(str(home_folder() / "settings.ini"), QSettings.Format.IniFormat)
