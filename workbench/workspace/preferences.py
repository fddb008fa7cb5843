"""What the program remembers for its user between runs."""

from typing import Any, TypeVar

from PySide6.QtCore import QSettings

from workbench.workspace.paths import home_folder

_Value = TypeVar("_Value")

_MAX_RECENT_FILES = 10
# These show what the user worked on. The account may be shared, so they last only while the
# window is open, unless the user asks for more.
_PRIVATE_KEYS = ("recent", "folder")
_KEEP_RECENT = "keepRecent"

_in_memory: dict[str, Any] = {}


def preference(key: str, default: _Value) -> _Value:
    """The remembered value, unless it is missing or damaged."""
    value = _in_memory.get(key) if _is_temporary(key) else _settings().value(key)
    return value if isinstance(value, type(default)) else default


def set_preference(key: str, value: Any) -> None:
    if _is_temporary(key):
        _in_memory[key] = value
    else:
        _settings().setValue(key, value)


def keeps_recent() -> bool:
    return bool(preference(_KEEP_RECENT, ""))


def keep_recent(wanted: bool) -> None:
    """Whether the recent files and the last folder outlast the window."""
    values = {key: preference(key, "") for key in _PRIVATE_KEYS}
    set_preference(_KEEP_RECENT, "yes" * wanted)
    clear_private()
    for key, value in values.items():
        set_preference(key, value)


def clear_private() -> None:
    _in_memory.clear()
    for key in filter(_is_temporary, _PRIVATE_KEYS):
        _settings().remove(key)


def recent_files() -> list[str]:
    return [path for path in preference("recent", "").split("\n") if path]


def add_recent_file(path: str) -> None:
    others = [other for other in recent_files() if other != path]
    set_preference("recent", "\n".join([path, *others][:_MAX_RECENT_FILES]))


def _is_temporary(key: str) -> bool:
    return key in _PRIVATE_KEYS and not keeps_recent()


def _settings() -> QSettings:
    return QSettings(str(home_folder() / "settings.ini"), QSettings.Format.IniFormat)
