"""Looking through, and changing, everything that a stored object holds."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

from algorithms.core.messages import Message

_Root = TypeVar("_Root")


def contents(root: object, closed: tuple[type, ...] = ()) -> Iterator[Any]:
    """`root` and all within it, once each. Objects of the `closed` types are not entered."""
    pending, seen = [root], set[int]()
    while pending:
        if id(value := pending.pop()) not in seen:
            seen.add(id(value))
            yield value
            if not isinstance(value, closed):
                pending += _parts(value).values()


def rewritten(root: _Root, change: Callable[[Any], Any], closed: tuple[type, ...] = ()) -> _Root:
    """A copy in which `change` has replaced each value, the innermost first.

    What was shared stays shared, and what does not change is not copied. Objects of the `closed`
    types are given to `change` whole.
    """
    done: dict[int, Any] = {}

    def visit(value: Any) -> Any:
        if id(value) not in done:
            old = {} if isinstance(value, closed) else _parts(value)
            new = {key: visit(part) for key, part in old.items()}
            same = all(map(operator.is_, old.values(), new.values()))
            done[id(value)] = change(value if same else _rebuilt(value, new))
        return done[id(value)]

    copy: _Root = visit(root)
    return copy


def _parts(value: Any) -> dict[Any, Any]:
    if isinstance(value, tuple | list):
        return dict(enumerate(value))
    if isinstance(value, dict):
        return value
    if isinstance(value, Message):
        return value.arguments
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value) if field.init}
    return {}


def _rebuilt(value: Any, parts: dict[Any, Any]) -> Any:
    if isinstance(value, tuple | list):
        return tuple(parts.values())
    if isinstance(value, Message):
        return Message(value.template, **parts)
    return parts if isinstance(value, dict) else replace(value, **parts)
