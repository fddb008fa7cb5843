"""A kernel's types, read from its annotations, and what the compiler needs of a kernel."""

import functools
import inspect
from collections.abc import Callable
from types import FunctionType
from typing import Annotated, Any, NamedTuple, Protocol, get_args, get_origin

import numpy as np


class Array(NamedTuple):
    dtype: str
    dimensions: int  # 0 for a number


class Record(NamedTuple):
    kind: type  # tuple, or a NamedTuple
    members: dict[Any, "Array | Record"]


class Compilable(Protocol):
    source: Any
    checked: bool
    inline: bool

    @property
    def name(self) -> str: ...

    @property
    def signature(self) -> dict[str, Array | Record | None]: ...

    def calling(self, form_of: Callable[[Any], Any]) -> FunctionType: ...

    def __hash__(self) -> int: ...


@functools.cache
def type_of(hint: Any) -> Array | Record:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is tuple:
        return Record(tuple, dict(enumerate(map(type_of, arguments))))
    if origin is None and issubclass(hint, tuple):
        fields = inspect.get_annotations(hint, eval_str=True)
        return Record(hint, {name: type_of(field) for name, field in fields.items()})
    dimensions = arguments[1] if origin is Annotated else int(origin is not None)
    hint = arguments[0] if origin is Annotated else hint
    while arguments := get_args(hint):
        hint = arguments[-1]
    return Array(np.dtype(hint).name, dimensions)


def holds_array(kind: Array | Record | None) -> bool:
    if isinstance(kind, Record):
        return any(map(holds_array, kind.members.values()))
    return bool(kind and kind.dimensions)
