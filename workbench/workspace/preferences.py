"""What the program remembers for its user between runs."""

from typing import Any, TypeVar

from PySide6.QtCore import QSettings

from workbench.workspace.home import home_folder

_Value = TypeVar("_Value")

_MOST_RECENT = 10


def recall(key: str, default: _Value) -> _Value:
    """The remembered value, unless it is missing or damaged."""
    value = _settings().value(key)
    return value if isinstance(value, type(default)) else default


def remember(key: str, value: Any) -> None:
    _settings().setValue(key, value)


def recent_files() -> list[str]:
    return [path for path in recall("recent", "").split("\n") if path]


def add_recent_file(path: str) -> None:
    others = [other for other in recent_files() if other != path]
    remember("recent", "\n".join([path, *others][:_MOST_RECENT]))


def _settings() -> QSettings:
    return QSettings(str(home_folder() / "settings.ini"), QSettings.Format.IniFormat)
