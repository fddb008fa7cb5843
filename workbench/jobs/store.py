"""How objects cross between the window and its workers.

Small things are pickled through the pipe, which only our own two processes hold. Large arrays are
written once to a scratch file and mapped by whoever needs them. An object that the worker hands
back unchanged travels as a number, so the window keeps one copy of it.

The files only save time. Where one cannot be written, or has been deleted, the arrays go through
the pipe too: a mapping outlives its file's name.
"""

import atexit
import io
import mmap
import pickle
import shutil
import threading
from collections.abc import Callable, Collection, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO, Any, NamedTuple
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from algorithms.core.arrays import read_only
from algorithms.core.stored import Stored

_PICKLED_BYTES = 1 << 20
_TINY_BYTES = 512
_ALIGNMENT = 64

# The stored objects and arrays of one message, in an order that both sides share.
SharedObjects = Sequence[Any]


class _Mapping(mmap.mmap):
    name: str


class ScratchLostError(Exception):
    """A message refers to a scratch file that cannot be mapped any more."""


class Payload(NamedTuple):
    """A pickle, and the large arrays that go beside it where they are not in a file."""

    pickled: bytes
    arrays: Sequence[Any] = ()

    def send(self, pipe: Any) -> None:
        """An array at a time, so that the sender holds no second copy of a table."""
        pipe.send(len(self.arrays))
        pipe.send_bytes(self.pickled)
        for array in self.arrays:
            pipe.send_bytes(np.ravel(array).view(np.uint8))

    @classmethod
    def receive(cls, pipe: Any) -> "Payload":
        count = pipe.recv()
        return cls(pipe.recv_bytes(), [pipe.recv_bytes() for _array in range(count)])


class ScratchStore:
    """A scratch folder. Each file's name begins with the number of the job that wrote it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._mappings: WeakValueDictionary[str, _Mapping] = WeakValueDictionary()
        self._lock = threading.Lock()

    def pack(
        self, value: Any, name: str | None, known: SharedObjects = ()
    ) -> tuple[Payload, SharedObjects]:
        """Return the message, and what an answer to it may refer to. No name means no file."""
        if name is None:
            return _Packer(known).payload(value)
        try:
            with ExitStack() as files:

                def create() -> IO[bytes]:
                    self.folder.mkdir(mode=0o700, exist_ok=True)
                    return files.enter_context((self.folder / name).open("wb"))

                return _FilePacker(known, name, create).payload(value)
        except OSError:
            with suppress(OSError):  # a save may need the room that it took
                (self.folder / name).unlink()
            return self.pack(value, None, known)

    def unpack(self, payload: Payload, known: SharedObjects = ()) -> tuple[Any, SharedObjects]:
        value, shared = _Unpacker(payload, self._array, known).load()
        return value, shared

    def delete_unused(self, running: Callable[[], Collection[int]]) -> None:
        """Delete the files that nothing uses. Windows refuses a mapped one: it goes next time."""
        with suppress(OSError):
            for path in list(self.folder.iterdir()):
                with suppress(OSError, ValueError):  # the latter for a file that is not ours
                    job = int(path.name.partition("-")[0])
                    if job not in running() and path.name not in self._mappings:
                        path.unlink()

    def delete(self) -> None:
        """Delete the folder. Windows keeps a mapped file, so that goes as the process ends."""
        shutil.rmtree(self.folder, ignore_errors=True)
        if self.folder.exists():
            atexit.register(self._unmap_and_delete)

    def _unmap_and_delete(self) -> None:
        """No array of this store may be read afterwards."""
        for mapping in list(self._mappings.values()):
            with suppress(BufferError):
                mapping.close()
        shutil.rmtree(self.folder, ignore_errors=True)

    def _array(self, name: str, shape: Any, dtype: str, offset: int, strides: Any) -> NDArray[Any]:
        with self._lock:
            if (mapping := self._mappings.get(name)) is None:
                try:
                    with (self.folder / name).open("rb") as file:
                        mapping = _Mapping(file.fileno(), 0, access=mmap.ACCESS_READ)
                except (OSError, ValueError) as error:  # the latter for an emptied file
                    raise ScratchLostError from error
                mapping.name = name
                self._mappings[name] = mapping
        return read_only(np.ndarray(shape, dtype, mapping, offset, strides))


class _Packer(pickle.Pickler):
    """Puts large arrays beside the pickle."""

    def __init__(self, known: SharedObjects) -> None:
        self._pickled = io.BytesIO()
        super().__init__(self._pickled, protocol=5)
        self._places = {id(item): place for place, item in enumerate(known)}
        self._shared: list[Any] = []
        self._arrays: list[NDArray[Any]] = []
        self._bytes = 0

    def payload(self, value: Any) -> tuple[Payload, SharedObjects]:
        # The list fills as the value is pickled, so both sides end with the same one.
        self.dump((value, self._shared))
        return Payload(self._pickled.getvalue(), self._arrays), self._shared

    def reducer_override(self, item: Any) -> Any:
        if id(item) in self._places:
            return _known_object, (self._places[id(item)],)
        if isinstance(item, Stored | np.ndarray):
            self._shared.append(item)
        if type(item) is not np.ndarray or item.dtype.kind not in "biuf":
            return NotImplemented
        return NotImplemented if item.nbytes < _TINY_BYTES else self._reduced(item)

    def _reduced(self, array: NDArray[Any]) -> Any:
        self._bytes += array.nbytes
        return NotImplemented if self._bytes < _PICKLED_BYTES else self._out_of_band(array)

    def _out_of_band(self, array: NDArray[Any]) -> Any:
        self._arrays.append(array)
        return _piped_array, (len(self._arrays) - 1, array.shape, array.dtype.str)


class _FilePacker(_Packer):
    """Puts large arrays in a scratch file, unless they are in one already."""

    def __init__(self, known: SharedObjects, name: str, create: Callable[[], IO[bytes]]) -> None:
        super().__init__(known)
        self._name, self._create = name, create
        self._file: IO[bytes] | None = None

    def _reduced(self, array: NDArray[Any]) -> Any:
        owner: Any = array
        while isinstance(owner, np.ndarray):
            owner = owner.base
        if not isinstance(owner, _Mapping):
            return super()._reduced(array)
        offset = array.ctypes.data - np.frombuffer(owner, np.uint8).ctypes.data
        return _mapped_array, (owner.name, array.shape, array.dtype.str, offset, array.strides)

    def _out_of_band(self, array: NDArray[Any]) -> Any:
        self._file = self._file or self._create()
        self._file.write(bytes(-self._file.tell() % _ALIGNMENT))
        offset = self._file.tell()
        self._file.write(np.ascontiguousarray(array).data)
        return _mapped_array, (self._name, array.shape, array.dtype.str, offset, None)


class _Unpacker(pickle.Unpickler):
    def __init__(self, payload: Payload, mapped: Callable[..., Any], known: SharedObjects) -> None:
        super().__init__(io.BytesIO(payload.pickled))

        def piped(place: int, shape: Any, dtype: str) -> NDArray[Any]:
            return np.ndarray(shape, dtype, payload.arrays[place])

        self._finders: dict[str, Callable[..., Any]] = {
            _mapped_array.__name__: mapped,
            _piped_array.__name__: piped,
            _known_object.__name__: known.__getitem__,
        }

    def find_class(self, module: str, name: str) -> Any:
        return self._finders[name] if module == __name__ else super().find_class(module, name)


def _piped_array() -> None:
    """A name in messages, which `_Unpacker` replaces."""


def _mapped_array() -> None:
    """A name in messages, which `_Unpacker` replaces."""


def _known_object() -> None:
    """A name in messages, which `_Unpacker` replaces."""
