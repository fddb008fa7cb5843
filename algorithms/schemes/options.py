"""An option is declared once, on a scheme's field. Forms, command lines and help derive from it."""

import math
import typing
from contextlib import suppress
from dataclasses import KW_ONLY, MISSING, dataclass, fields
from enum import Enum, auto
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import Any

from algorithms.core.formats import exact
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.core.stored import Choice

_LARGEST_INTEGER = 2**31 - 1


class Role(Enum):
    """What a text option holds, so that a form can offer the right editor."""

    PLAIN = auto()
    ATTRIBUTES = auto()  # a range: 1,3-last
    ATTRIBUTE = auto()  # one position: 3, first, last
    FILE = auto()
    LINES = auto()  # several items, split by semicolons


@dataclass(frozen=True)
class Option:
    """`Annotated[int, Option("-M", "minNumObj", N_("..."), at_least=1)]`

    The field is a bool, int, float, str, Choice or Scheme; `X | None` if it may be left out, or
    `tuple[X, ...]` if its flag repeats. A bool's flag turns its default over.
    """

    flag: str
    name: str  # Weka's name for it
    help: str
    _: KW_ONLY
    at_least: float | None = None
    at_most: float | None = None
    above: float | None = None
    below: float | None = None
    common: bool = False  # shown first, and beside Start
    otherwise: str = ""  # the property that has the value in use, where the option is left out
    role: Role = Role.PLAIN
    file_flag: str = ""  # where the value is a line of its own, the flag in it that names a file
    trailing: bool = False  # a nested scheme written `-W name -- options`
    own: bool = False  # Weka lacks it, so the command line names it only when it is changed


@dataclass(frozen=True)
class Setting:
    """One field of a scheme, with its declaration."""

    field: str
    option: Option
    kind: type
    default: Any
    optional: bool
    repeated: bool

    def accept(self, value: Any) -> Any:
        """Return the value in the field's own type, from text if need be, or say what is wrong."""
        if value is None and self.optional:
            return None
        if self.repeated:
            return tuple(map(self._accept_one, [value] if isinstance(value, str) else value))
        return self._accept_one(value)

    def _accept_one(self, value: Any) -> Any:
        if issubclass(self.kind, Choice):
            return self._choice(self.kind, value)
        if self.kind in (int, float):
            return self._number(value)
        if self.kind is str and isinstance(value, Integral):
            return str(value)
        if not isinstance(value, self.kind):
            raise self._fault(value, Message("a value of type {type}", type=self.kind.__name__))
        return value

    def _choice(self, choices: type[Choice], value: Any) -> Choice:
        with suppress(ValueError):
            return choices(value)
        listed = ", ".join(choice.value for choice in choices)
        raise self._fault(value, Message("one of {choices}", choices=listed))

    def _number(self, value: Any) -> float:
        try:
            number = float(value) if isinstance(value, Real | str) else math.nan
        except (ValueError, OverflowError):
            number = math.nan
        if not math.isfinite(number):
            raise self._fault(value, Message("a number"))
        if self.kind is int and not (number.is_integer() and abs(number + 0.5) <= 2**31):
            wanted = Message("a whole number, up to {limit}", limit=_LARGEST_INTEGER)
            raise self._fault(value, wanted)
        option = self.option
        for limit, holds, wording in (
            (option.at_least, number.__ge__, N_("at least {limit}")),
            (option.at_most, number.__le__, N_("at most {limit}")),
            (option.above, number.__gt__, N_("above {limit}")),
            (option.below, number.__lt__, N_("below {limit}")),
        ):
            if limit is not None and not holds(limit):
                raise self._fault(value, Message(wording, limit=exact(limit)))
        return int(number) if self.kind is int else number

    def _fault(self, value: Any, wanted: Message) -> PukekoError:
        return PukekoError(
            Message(
                "{name} ({flag}) must be {wanted}, not “{value}”.",
                name=self.option.name,
                flag=self.option.flag,
                wanted=wanted,
                value=str(value),
            )
        )


_settings: dict[type, tuple[Setting, ...]] = {}


def settings_of(scheme: type) -> tuple[Setting, ...]:
    """A scheme's options in the order declared."""
    if scheme not in _settings:
        _settings[scheme] = _read_settings(scheme)
    return _settings[scheme]


def _read_settings(scheme: type) -> tuple[Setting, ...]:
    hints = typing.get_type_hints(scheme, include_extras=True)
    settings = []
    for field in fields(scheme):
        kind, option = typing.get_args(hints[field.name])
        optional = isinstance(kind, UnionType)
        repeated = typing.get_origin(kind) is tuple
        if optional or repeated:
            kind = next(part for part in typing.get_args(kind) if part is not NoneType)
        default = field.default if field.default_factory is MISSING else field.default_factory()
        settings.append(Setting(field.name, option, kind, default, optional, repeated))
    return tuple(settings)
