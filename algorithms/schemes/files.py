"""The files that a scheme's options name."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

from algorithms.core.access import file_name
from algorithms.schemes.command_line import format_scheme, join_line, split_line
from algorithms.schemes.options import Option, Role, settings_of
from algorithms.schemes.scheme import Scheme

_Scheme = TypeVar("_Scheme", bound=Scheme)


def with_files(scheme: _Scheme, change: Callable[[str], str]) -> _Scheme:
    """The scheme with each file changed, in nested schemes too."""
    changes = {}
    for setting in settings_of(type(scheme)):
        old = getattr(scheme, setting.field)
        if (new := _changed(old, setting.option, change)) != old:
            changes[setting.field] = new
    return replace(scheme, **changes) if changes else scheme


def files_of(scheme: Scheme) -> list[str]:
    files: list[str] = []

    def note(file: str) -> str:
        files.append(file)
        return file

    with_files(scheme, note)
    return files


def without_folders(scheme: _Scheme) -> _Scheme:
    return with_files(scheme, file_name)


def describe_scheme(scheme: Scheme, *, brief: bool = False) -> str:
    """`format_scheme` for text that may be handed on: files are named without their folders."""
    return format_scheme(without_folders(scheme), brief=brief)


def _changed(value: Any, option: Option, change: Callable[[str], str]) -> Any:
    if isinstance(value, tuple):
        return tuple(_changed(item, option, change) for item in value)
    if isinstance(value, Scheme):
        return with_files(value, change)
    if value and option.role is Role.FILE:
        return change(value)
    if value and option.file_flag:
        old = split_line(value)
        pairs = zip(["", *old], old, strict=False)
        new = [change(word) if flag == option.file_flag else word for flag, word in pairs]
        return value if new == old else join_line(new)
    return value
