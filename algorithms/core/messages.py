"""Text for people: a template and its arguments, translated when shown."""

import gettext
import re
from typing import TypeAlias

from algorithms.core.formats import readable

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_translations = gettext.NullTranslations()


def use_translations(translations: gettext.NullTranslations) -> None:
    global _translations
    _translations = translations


def N_(text: str) -> str:
    """Mark a text for translation without translating it yet."""
    return text


def _(text: str, /, **arguments: object) -> str:
    """Translate now, and fill each `{name}`. Floats are made `readable`."""

    def fill(match: re.Match[str]) -> str:
        value = arguments.get(match[1], match[0])
        return readable(value) if isinstance(value, float) else str(value)

    # The empty text would fetch the catalogue's own header.
    return _PLACEHOLDER.sub(fill, _translations.gettext(text)) if text else ""


class Message:
    """A sentence that crosses processes and files untranslated; `str` gives the reader's."""

    __slots__ = ("arguments", "template")

    def __init__(self, template: str, /, **arguments: object) -> None:
        self.template = template
        self.arguments = arguments

    def __str__(self) -> str:
        return _(self.template, **self.arguments)

    def __repr__(self) -> str:
        return f"Message({str(self)!r})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Message):
            return NotImplemented
        return (self.template, self.arguments) == (other.template, other.arguments)

    def __hash__(self) -> int:
        return hash(self.template)


def counted(count: int, one: str, many: str, /, **arguments: object) -> Message:
    """`counted(n, "{count} row", "{count} rows")`"""
    return Message(one if count == 1 else many, count=count, **arguments)


# A plain string is the user's own text, or a formula, and is never translated.
Translatable: TypeAlias = str | Message


class PukekoError(Exception):
    """A fault that the user can act on. Its message is shown alone, without a traceback."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message
