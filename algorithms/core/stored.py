"""The types that a saved file may hold. A file names a tag, never a module to import."""

from enum import Enum
from typing import Any, ClassVar, Self

_TYPES: dict[str, type["Stored"]] = {}


class Stored:
    """Base of every dataclass that can be saved: `class Rules(Model, tag="jrip/1")`.

    The tag is the type's name in a file, and ends in the revision of its fields. The part before
    any dot names the scheme whose module defines it. An add-on's type with no tag is saved as
    `package.Class/1`. Our own types with none are abstract, or are records of the file's core.

    Fields hold numbers, text, arrays, messages, choices, other stored types, and tuples or
    string-keyed dicts of these. Loading calls the constructor, so `__post_init__` is the place
    to refuse values that would send a kernel out of bounds or into a loop.
    """

    saved_tag: ClassVar[str] = ""

    def __init_subclass__(cls, tag: str = "", **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        package = cls.__module__.partition(".")[0]
        if not tag and package not in ("algorithms", "workbench"):
            tag = f"{package}.{cls.__name__}/1"
        cls.saved_tag = tag
        if tag:
            holder = _TYPES.setdefault(tag.partition("/")[0], cls)
            if holder.__module__ != cls.__module__:
                raise TypeError(f"{holder.__module__} already has a type with the tag {tag}")

    def __getstate__(self) -> dict[str, Any]:
        """A copy, since the window may fill a cached property while another thread pickles."""
        return vars(self).copy()

    @classmethod
    def upgraded(cls, revision: int, fields: dict[str, Any]) -> dict[str, Any]:
        """Turn the fields that an earlier revision saved into those of the next one."""
        raise NotImplementedError


def stored_type(name: str) -> type[Stored] | None:
    """The type with this tag, less its revision, among the modules imported so far."""
    return _TYPES.get(name)


class Choice(Enum):
    """One of a fixed set: `LIFT = "1", N_("Lift")` gives its command-line token and its label."""

    label: str

    def __new__(cls, token: str, label: str = "") -> Self:
        member = object.__new__(cls)
        member._value_ = token
        member.label = label or token
        return member

    @classmethod
    def _missing_(cls, value: object) -> Self | None:
        """A token or a name will do, in any letter case."""
        spelling = str(value).lower()
        return next((c for c in cls if spelling in (c.value.lower(), c.name.lower())), None)
