"""A sweep: one classifier, run for each value of an option, of the training size or of noise."""

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal, InvalidOperation
from typing import TypeVar

from algorithms.classifiers.base import Classifier
from algorithms.core.formats import exact, shortened
from algorithms.core.messages import Message, PukekoError, Translatable
from algorithms.core.stored import Choice, Stored
from algorithms.experiments.plan import Measure
from algorithms.experiments.sweep_point import SweepPoint
from algorithms.schemes.options import Setting, settings_of
from algorithms.schemes.scheme import Scheme

SIZE, NOISE = "size", "noise"
MAX_VALUES = 200
_SWITCHES = {"false": False, "true": True}
_Scheme = TypeVar("_Scheme", bound=Scheme)


@dataclass(frozen=True)
class Sweep(Stored):
    """What to vary, and over which values.

    Args:
        vary: "size" for the percentage of each training part that is used, "noise" for the
            percentage of its classes that are changed, or an option by its name or flag. An
            option of a scheme within is named through it, as in "kernel.exponent".
        values: A sequence, or a text such as "1, 3, 5" or "10:100:10" (from, to and step).
        noise: The percentage of training classes that are changed at every value.
        repeats: How often the test is repeated, each time with the next seed.
        measure: The figure to plot. By default it is the accuracy, or the RMSE of a number.
    """

    vary: str
    values: str | tuple[float | str, ...]
    noise: int = 0
    repeats: int = 1
    measure: Measure | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.values, str):
            object.__setattr__(self, "values", ", ".join(map(_spelt, self.values)))

    @property
    def listed(self) -> list[str]:
        """Each value, with the ranges written out."""
        text = re.sub(r"\s*:\s*", ":", unicodedata.normalize("NFKC", str(self.values)))
        # Commas come first, since a choice may have a space in it.
        parts = [part.strip() for part in re.split(r"[,;、%]", text)]
        words = [word for part in parts for word in _words(part)]
        values = list(dict.fromkeys(value for word in words for value in _expanded(word)))
        if not 0 < len(values) <= MAX_VALUES:
            raise _wrong_count()
        return values

    def label(self, scheme: Scheme) -> Translatable:
        if self.vary == SIZE:
            return Message("Training data used (%)")
        return Message("Class noise (%)") if self.vary == NOISE else _option(scheme, self.vary)

    def points(self, scheme: Classifier) -> list[SweepPoint]:
        start = SweepPoint(classifier=scheme, noise=self.noise)
        if self.vary in (SIZE, NOISE):
            return [_with_value(start, [self.vary], value) for value in self.listed]
        path = _option(scheme, self.vary).split(".")
        return [_with_value(start, ["classifier", *path], value) for value in self.listed]


def _words(part: str) -> list[str]:
    is_choice = part[:1].isalpha() and not set(part.lower().split()) <= set(_SWITCHES)
    return [part] if is_choice else part.split()


def sweepable(scheme: Scheme, prefix: str = "") -> Iterator[tuple[str, Setting, object]]:
    """The name, declaration and value of each option that holds a number, a switch or a choice."""
    for setting in settings_of(type(scheme)):
        name, value = prefix + setting.option.name, getattr(scheme, setting.field)
        if isinstance(value, Scheme):
            yield from sweepable(value, f"{name}.")
        elif not setting.repeated and issubclass(setting.kind, int | float | Choice):
            yield name, setting, value


def suggested_values(setting: Setting, now: object) -> str:
    """A series round the present value, within the option's range."""
    if setting.kind is bool:
        return ", ".join(_SWITCHES)
    if issubclass(setting.kind, Choice):
        return ", ".join(each.value for each in setting.kind)
    middle = now if isinstance(now, int | float) and now > 0 else 1
    tried: Iterable[float] = (middle * factor for factor in (0.1, 0.2, 0.5, 1, 2, 5, 10))
    if setting.kind is int:
        tried = (1, 2, 3, 5, 7, 10, 15, 20) if middle < 10 else map(round, tried)
    return ", ".join(f"{value:.6g}" for value in tried if _allows(setting, value))


def _allows(setting: Setting, value: float) -> bool:
    try:
        setting.accept(value)
    except PukekoError:
        return False
    return True


def _option(scheme: Scheme, wanted: str) -> str:
    """The name of an option, given that or its flag."""
    options = {name: setting.option.flag.lstrip("-") for name, setting, _ in sweepable(scheme)}
    by_name = (name for name in options if name.lower() == wanted.lower())
    outermost = sorted(options, key=lambda name: name.count("."))
    by_flag = (name for name in outermost if options[name] == wanted.lstrip("-"))
    if found := next(by_name, None) or next(by_flag, None):
        return found
    raise PukekoError(
        Message(
            "A sweep of {scheme} cannot vary “{name}”. It can vary: {names}.",
            scheme=scheme.name,
            name=shortened(wanted, 60),
            names=", ".join([SIZE, NOISE, *options]),
        )
    )


def _with_value(scheme: _Scheme, path: list[str], text: str) -> _Scheme:
    setting = next(each for each in settings_of(type(scheme)) if each.option.name == path[0])
    value: object = _SWITCHES.get(text.lower(), text) if setting.kind is bool else text
    if path[1:]:
        value = _with_value(getattr(scheme, setting.field), path[1:], text)
    return replace(scheme, **{setting.field: value})


def _expanded(word: str) -> list[str]:
    if ":" not in word:
        return [word]
    try:
        first, last, step = map(Decimal, word.split(":") + ["1"] * (word.count(":") == 1))
        steps = float((last - first) / step)
    except (ValueError, InvalidOperation, ArithmeticError):
        steps = math.nan
    if not steps >= 0:
        fault = Message("“{text}” is not a range such as 10:100:10.", text=shortened(word, 60))
        raise PukekoError(fault)
    if steps >= MAX_VALUES:
        raise _wrong_count()
    return [exact(float(first + step * place)) for place in range(int(steps) + 1)]


def _wrong_count() -> PukekoError:
    return PukekoError(Message("A sweep needs from 1 to {limit} values.", limit=MAX_VALUES))


def _spelt(value: object) -> str:
    return str(value.value) if isinstance(value, Choice) else str(value)
