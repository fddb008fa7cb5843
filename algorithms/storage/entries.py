"""Arrays and pieces of JSON as a file's entries, each named by a hash of its content.

So equal columns are held once, and a save can tell what the file already has.
"""

import hashlib
import io
import json
import math
import re
from collections import defaultdict
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from algorithms.core.arrays import read_only
from algorithms.storage.containers import Content, ReadEntry

Json: TypeAlias = Any

_ARRAY_KINDS = "biuf"
_ENTRY_NAME = re.compile(rb'"((?:arrays|parts)/\w+\.(?:npy|json))"')
_Value = TypeVar("_Value")


def json_bytes(value: Json) -> bytes:
    return json.dumps(value, allow_nan=False, separators=(",", ":")).encode()


def part_name(content: bytes) -> str:
    return f"parts/{_digest([content])}.json"


class Writer:
    def __init__(self) -> None:
        self.entries: dict[str, Content] = {}
        self.lists: dict[str, list[Json]] = defaultdict(list)  # the document's numbered records
        # Each value is held beside what was written for it, so that its id cannot be reused.
        self._written: dict[int, tuple[object, Json]] = {}

    def once(self, value: _Value, write: Callable[[_Value], Json]) -> Json:
        if id(value) not in self._written:
            self._written[id(value)] = value, write(value)
        return self._written[id(value)][1]

    def part(self, value: Json) -> str:
        content = json_bytes(value)
        self.entries[name := part_name(content)] = [content]
        return name

    def array(self, array: NDArray[Any]) -> str:
        return str(self.once(array, self._array))

    def _array(self, array: NDArray[Any]) -> str:
        if array.dtype.kind not in _ARRAY_KINDS:
            raise TypeError(f"an array of {array.dtype} cannot be saved")
        layout, header = np.lib.format.header_data_from_array_1_0(array), io.BytesIO()
        np.lib.format.write_array_header_1_0(header, layout)
        cells = array.ravel("F" if layout["fortran_order"] else "C")
        content = header.getvalue(), cells.view(np.uint8).data
        self.entries[name := f"arrays/{_digest(content)}.npy"] = content
        return name


class Reader:
    """Raises whatever a damaged file provokes; the caller turns that into one message."""

    def __init__(self, document: Json, read_entry: ReadEntry) -> None:
        self.document = document
        self._read_entry = read_entry
        self._read: dict[Hashable, Any] = {}

    def once(self, key: Hashable, read: Callable[[], _Value]) -> _Value:
        """What was shared when it was saved is shared again."""
        if key not in self._read:
            self._read[key] = read()
        value: _Value = self._read[key]
        return value

    def part(self, name: str) -> Json:
        if not name.endswith(".json"):  # only those count towards the limit on JSON
            raise ValueError("a part is not JSON")
        return json.loads(self._read_entry(name))

    def array(self, name: str) -> NDArray[Any]:
        return self.once(name, lambda: _array_of(self._read_entry(name)))

    def entries_under(self, name: str) -> dict[str, bytes]:
        """An entry and all that it names, as they are, but for any that are damaged."""
        found, names = {}, {name: None}
        pending = [name]
        for each in pending:
            with suppress(Exception):
                found[each] = content = self.once((bytes, each), lambda: self._read_entry(each))  # noqa: B023
                if each.endswith(".json"):
                    named = {match.decode(): None for match in _ENTRY_NAME.findall(content)}
                    pending += [more for more in named if more not in names]
                    names |= named
        return found


def _digest(content: Content) -> str:
    digest = hashlib.sha256()
    for piece in content:
        digest.update(piece)
    return digest.hexdigest()[:24]


def _array_of(content: bytes) -> NDArray[Any]:
    """`np.load` would copy the cells, and would allocate whatever a false header asks for."""
    header = io.BytesIO(content)
    np.lib.format.read_magic(header)
    shape, fortran_order, dtype = np.lib.format.read_array_header_1_0(header)
    cells = memoryview(content)[header.tell() :]
    if dtype.kind not in _ARRAY_KINDS or len(cells) != math.prod(shape) * dtype.itemsize:
        raise ValueError("an array does not match its header")
    array = np.frombuffer(cells, dtype).reshape(shape, order="F" if fortran_order else "C")
    return read_only(np.require(array, dtype.newbyteorder("="), "A"))
