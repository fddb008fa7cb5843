"""How each kind of value is written as JSON, and checked as it is read back.

The core of a file is declared with these, key by key, so that no Python name reaches it.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from algorithms.core.messages import Message
from algorithms.core.stored import Choice
from algorithms.storage.entries import Json, Reader, Writer


@dataclass(frozen=True)
class Format:
    name: str  # as the schema listing gives it
    write: Callable[[Writer, Any], Json]
    read: Callable[[Reader, Json], Any]
    parts: tuple["Format", ...] = ()  # the formats that it is made of


def expect(kind: type, value: Any) -> Any:
    if type(value) is not kind:
        raise TypeError(f"a {kind.__name__} was expected")
    return value


def _plain(name: str, kind: type) -> Format:
    return Format(name, lambda _, value: kind(value), lambda _, value: expect(kind, value))


def write_number(value: Any) -> Json:
    """JSON has no NaN and no infinity."""
    if isinstance(value, Integral):
        return int(value)
    return float(value) if math.isfinite(value) else {"number": repr(float(value))}


def read_number(value: Json) -> float:
    return value if type(value) in (int, float) else float(value["number"])


def write_shown(value: object) -> Json:
    """Something to show: text, a number, or a message with its arguments."""
    if isinstance(value, Message):
        arguments = {key: write_shown(each) for key, each in value.arguments.items()}
        return {"message": value.template, "with": arguments}
    return write_number(value) if isinstance(value, Real) else str(value)


def read_shown(value: Json) -> Any:
    match value:
        case {"message": str(template), "with": dict(arguments)}:
            return Message(template, **{key: read_shown(each) for key, each in arguments.items()})
        case {"number": str(spelling)}:
            return float(spelling)
        case str() | int() | float():
            return value
    raise TypeError("text, a number or a message was expected")


TEXT, WHOLE, FLAG = _plain("text", str), _plain("whole", int), _plain("flag", bool)
NUMBER = Format("number", lambda _, value: write_number(value), lambda _, value: read_number(value))
SHOWN = Format("shown", lambda _, value: write_shown(value), lambda _, value: read_shown(value))
ARRAY = Format("array", Writer.array, Reader.array)


def choice(kind: type[Choice]) -> Format:
    tokens = "|".join(each.value for each in kind)
    return Format(f"({tokens})", lambda _, value: value.value, lambda _, token: kind(token))


def optional(inner: Format) -> Format:
    return Format(
        f"{inner.name}?",
        lambda writer, value: None if value is None else inner.write(writer, value),
        lambda reader, value: None if value is None else inner.read(reader, value),
        (inner,),
    )


def listed(inner: Format) -> Format:
    return Format(
        f"[{inner.name}]",
        lambda writer, values: [inner.write(writer, each) for each in values],
        lambda reader, values: tuple(inner.read(reader, each) for each in expect(list, values)),
        (inner,),
    )


def by_name(inner: Format) -> Format:
    return Format(
        f"{{{inner.name}}}",
        lambda writer, values: {key: inner.write(writer, each) for key, each in values.items()},
        lambda reader, values: {key: inner.read(reader, each) for key, each in values.items()},
        (inner,),
    )


def row(*cells: Format) -> Format:
    """A tuple of a fixed length."""
    return Format(
        f"[{', '.join(cell.name for cell in cells)}]",
        lambda writer, values: [c.write(writer, v) for c, v in zip(cells, values, strict=True)],
        lambda reader, values: tuple(c.read(reader, v) for c, v in zip(cells, values, strict=True)),
        cells,
    )


def checked(inner: Format, check: Callable[[Any], object]) -> Format:
    """`check` raises an error for a value that has the right form and still cannot be."""

    def read(reader: Reader, value: Json) -> Any:
        check(found := inner.read(reader, value))
        return found

    return Format(inner.name, inner.write, read, (inner,))


def apart(inner: Format) -> Format:
    """In an entry of its own, for what is large and often shared."""
    return Format(
        f"part({inner.name})",
        lambda writer, value: writer.once(value, lambda v: writer.part(inner.write(writer, v))),
        lambda reader, name: reader.once(
            (inner.name, name), lambda: inner.read(reader, reader.part(name))
        ),
        (inner,),
    )


def numbered(key: str, inner: Format) -> Format:
    """By its place in the document's list `key`, for a record that several others share."""

    def add(writer: Writer, value: Any) -> int:
        written = inner.write(writer, value)
        writer.lists[key].append(written)
        return len(writer.lists[key]) - 1

    return Format(
        f"{key}({inner.name})",
        lambda writer, value: writer.once(value, lambda value: add(writer, value)),
        lambda reader, place: reader.once(
            (key, place), lambda: inner.read(reader, reader.document[key][place])
        ),
        (inner,),
    )


class Record(Format):
    """A dataclass as a JSON object: each key with its field's name and its format.

    A key that a file lacks takes the field's default.
    """

    def __init__(self, name: str, kind: type, /, **keys: tuple[str, Format]) -> None:
        parts = tuple(inner for _field, inner in keys.values())
        super().__init__(name, self.write_record, self.read_record, parts)
        self.kind, self.keys = kind, keys

    def write_record(self, writer: Writer, value: Any) -> Json:
        return {
            key: inner.write(writer, getattr(value, field))
            for key, (field, inner) in self.keys.items()
        }

    def read_record(self, reader: Reader, record: Json) -> Any:
        return self.kind(**self.read_fields(reader, record))

    def read_fields(self, reader: Reader, record: Mapping[str, Json]) -> dict[str, Any]:
        return {
            self.keys[key][0]: self.keys[key][1].read(reader, value)
            for key, value in record.items()
        }


def one_of(name: str, *records: Record) -> Format:
    """The key `kind` says which."""
    by_type = {record.kind: record for record in records}
    by_kind = {record.name: record for record in records}

    def write(writer: Writer, value: Any) -> Json:
        record = by_type[type(value)]
        return {"kind": record.name, **record.write(writer, value)}

    def read(reader: Reader, value: Json) -> Any:
        rest = dict(value)
        return by_kind[rest.pop("kind")].read(reader, rest)

    return Format(name, write, read, records)
