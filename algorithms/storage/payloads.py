"""Models, fitted filters and views, as lists of tagged objects.

An object refers to earlier ones by number. So whatever was shared stays shared, and no file can
hold a cycle. A payload that cannot be read costs only its own result or step.
"""

import typing
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, fields, is_dataclass
from functools import cache
from importlib import import_module
from numbers import Real
from typing import Any

import numpy as np

from algorithms.core.messages import Message, PukekoError
from algorithms.core.stored import Choice, Stored, stored_type
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.evaluation.modes import Mode
from algorithms.filters.base import FittedFilter
from algorithms.schemes import catalogue
from algorithms.schemes.scheme import Model, Scheme, Unread
from algorithms.storage.entries import Json, Reader, Writer
from algorithms.storage.formats import Format, Record, read_shown, write_number, write_shown
from algorithms.storage.records import ATTRIBUTE, MODE, SCHEME, TABLE

CORE_VALUES: dict[str, tuple[type, Format]] = {
    "table": (Dataset, TABLE),
    "attribute": (Attribute, ATTRIBUTE),
    "command": (Scheme, SCHEME),
    "mode": (Mode, MODE),
}
_VIEW_MODULES = ("base", "curves", "hierarchy", "plot", "scatter", "step", "table")


@dataclass(frozen=True, eq=False)
class UnreadFilter(Unread, FittedFilter):
    def transform(self, data: Dataset) -> Dataset:
        raise PukekoError(
            Message(
                "A step of the data could not be read. {cause} Undo it and apply it again.",
                cause=self.cause,
            )
        )


class RecordWithPayload(Record):
    """Its keys are core. The object's other fields, `main` among them, go in the key `payload`."""

    def __init__(
        self,
        name: str,
        kind: type,
        main: str,
        unread: type[Unread] = Unread,
        /,
        **keys: tuple[str, Format],
    ) -> None:
        super().__init__(name, kind, **keys)
        self.main, self._unread = main, unread

    def write_record(self, writer: Writer, value: Any) -> Json:
        record = super().write_record(writer, value)
        if isinstance(main := getattr(value, self.main), Unread):
            for name, content in main.entries.items():
                writer.entries.setdefault(name, [content])
            return {**record, "payload": main.name}
        encoder = _Encoder(writer)
        encoder.add(value, without=[field for field, _format in self.keys.values()])
        return {**record, "payload": writer.part(encoder.objects)}

    def read_record(self, reader: Reader, record: Json) -> Any:
        core = dict(record)
        name = core.pop("payload")
        given = self.read_fields(reader, core)
        try:
            value = _Decoder(reader).last_of(reader.part(name), given)
            if isinstance(value, self.kind) and isinstance(getattr(value, self.main), Model):
                return value
            cause = _damaged()
        except PukekoError as error:
            cause = error.message
        except MemoryError:
            raise
        except Exception:  # Constructors and zip readers can raise anything on bad bytes.
            cause = _damaged()
        unread = self._unread(Dataset((), ()), cause, name, reader.entries_under(name))
        return self.kind(**given, **{self.main: unread})


def _damaged() -> Message:
    return Message("That part of the file is damaged.")


class _Encoder:
    def __init__(self, writer: Writer) -> None:
        self.objects: list[Json] = []
        self._writer = writer
        self._numbers: dict[int, tuple[object, int]] = {}

    def add(self, value: Any, without: Collection[str] = ()) -> int:
        if not (is_dataclass(value) and isinstance(value, Stored) and value.saved_tag):
            raise TypeError(f"a {type(value).__name__} has no tag, and cannot be saved")
        names = [each.name for each in fields(value) if each.init and each.name not in without]
        content = {name: self._encoded(getattr(value, name)) for name in names}
        self.objects.append({"tag": value.saved_tag, "fields": content})
        return len(self.objects) - 1

    def _encoded(self, value: Any) -> Json:
        if value is None or isinstance(value, str | bool):
            return value
        if isinstance(value, tuple | list):
            return [self._encoded(item) for item in value]
        if isinstance(value, np.bool_):
            return bool(value)
        if isinstance(value, Real):
            return write_number(value)
        if isinstance(value, np.ndarray):
            return {"array": self._writer.array(value)}
        if isinstance(value, Message):
            return write_shown(value)
        if isinstance(value, Choice):
            return {"choice": value.value}
        if isinstance(value, dict) and all(isinstance(key, str) for key in value):
            return {"map": {key: self._encoded(each) for key, each in value.items()}}
        for key, (kind, core) in CORE_VALUES.items():
            if isinstance(value, kind):
                return {key: core.write(self._writer, value)}
        if id(value) not in self._numbers:
            self._numbers[id(value)] = value, self.add(value)
        return {"object": self._numbers[id(value)][1]}


class _Decoder:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._objects: list[Stored] = []

    def last_of(self, objects: list[Json], given: dict[str, Any]) -> Stored:
        for each in objects[:-1]:
            self._objects.append(self._built(each, {}))
        return self._built(objects[-1], given)

    def _built(self, saved: Json, given: dict[str, Any]) -> Stored:
        name, revision = saved["tag"].split("/")
        kind = type_tagged(name)
        newest = int(kind.saved_tag.partition("/")[2])
        if int(revision) > newest:
            raise PukekoError(Message("It was saved by a newer Pukeko."))
        values = {key: self._decoded(value, kind, key) for key, value in saved["fields"].items()}
        for earlier in range(int(revision), newest):
            values = kind.upgraded(earlier, values)
        return kind(**values, **given)

    def _decoded(self, value: Json, owner: type, field: str) -> Any:
        match value:
            case list():
                return tuple(x if type(x) is str else self._decoded(x, owner, field) for x in value)
            case {"object": int(number)}:
                return self._objects[number]
            case {"array": str(name)}:
                return self._reader.array(name)
            case {"choice": str(token)}:
                return next(choices_in(field_types(owner)[field]))(token)
            case {"map": dict(items)}:
                return {key: self._decoded(each, owner, field) for key, each in items.items()}
            case {"message": _} | {"number": _}:
                return read_shown(value)
            case dict():
                ((key, content),) = value.items()
                return CORE_VALUES[key][1].read(self._reader, content)
        return value


@cache
def field_types(kind: type) -> dict[str, Any]:
    return typing.get_type_hints(kind)


def choices_in(hint: Any) -> Iterator[type[Choice]]:
    if isinstance(hint, type) and issubclass(hint, Choice):
        yield hint
    for part in typing.get_args(hint):
        yield from choices_in(part)


def type_tagged(name: str) -> type[Stored]:
    """Find a type by loading the catalogue's schemes, never a module that the file names."""
    owner = name.partition(".")[0]
    if not stored_type(name):
        if owner == "view":
            for module in _VIEW_MODULES:
                import_module(f"algorithms.views.{module}")
        else:
            with suppress(PukekoError):
                catalogue.find(owner)[0].load()
    for entry in catalogue.entries():
        if kind := stored_type(name):
            return kind
        entry.load()
    if kind := stored_type(name):
        return kind
    raise PukekoError(
        Message("The file needs {name}, which this copy of Pukeko does not have.", name=name)
    )
