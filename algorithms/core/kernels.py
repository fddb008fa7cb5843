"""`@kernel`: plain loops over arrays and numbers, built ahead of time into machine code.

A kernel's annotations are its signature: numbers, C-contiguous arrays, and tuples or NamedTuples
of those. It makes no array and raises nothing. It may call other kernels, imported by name.
Until it is built it runs as plain Python, so both ways must give the same bits.
"""

import functools
import hashlib
import inspect
import math
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import thread_time
from types import FunctionType, ModuleType
from typing import (
    Any,
    Generic,
    Literal,
    ParamSpec,
    TypeVar,
    overload,
)

import numpy as np

from algorithms.core import kernel_store, progress
from algorithms.core.kernel_types import Array, Record, holds_array, type_of
from algorithms.core.messages import Message

_Arguments = ParamSpec("_Arguments")
_Answer = TypeVar("_Answer")

# With an array of this many cells, one plain call takes longer than compiling the kernel.
_WORTH_WAITING = 500_000
# Small calls add up, and where the cache cannot be written no build will come from behind.
_MOST_PLAIN_SECONDS = 5.0

declared: list["Kernel[..., Any]"] = []  # in the order of import
_compiling = threading.Lock()
_forced: str | None = os.environ.get("PUKEKO_KERNELS")


@contextmanager
def forced(way: Literal["plain", "compiled"]) -> Iterator[None]:
    """Run every kernel one way, in all threads, to compare the two."""
    global _forced
    before, _forced = _forced, way
    try:
        yield
    finally:
        _forced = before


class Kernel(Generic[_Arguments, _Answer]):
    def __init__(self, source: Any, checked: bool, inline: bool) -> None:
        functools.update_wrapper(self, source)
        self.source, self.checked, self.inline = source, checked, inline
        self._compiled: Callable[[tuple[Any, ...]], _Answer] | None = None
        self._plain_seconds = 0.0
        declared.append(self)

    def __call__(self, *args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Answer:
        given = inspect.signature(self.source).bind(*args, **kwargs).args if kwargs else args
        if _forced != "plain" and (compiled := self._compiled or self._find(given)):
            try:
                return compiled(given)
            except TypeError:  # Not the declared types. Nothing has been read or written yet.
                if _forced or os.environ.get("PUKEKO_DEBUG"):
                    raise
        started = thread_time()
        with np.errstate(all="ignore"):
            answer = self._plain(*given)
        self._plain_seconds += thread_time() - started
        return answer

    def runs_compiled(self, *arrays: Any) -> bool:
        """Whether a call with these arrays would. If not, NumPy may be quicker than plain loops."""
        return _forced != "plain" and bool(self._compiled or self._find(arrays))

    def _find(self, given: tuple[Any, ...]) -> Callable[[tuple[Any, ...]], _Answer] | None:
        if not self.can_be_built:
            return None
        if code := kernel_store.read(self.name):
            self._compiled = kernel_store.load(self.name, code)
        elif _forced or self._is_worth_waiting(given):
            with _compiling:
                self._compiled = self._compiled or self._compile()
        else:
            kernel_store.ask_for(self.name)
        return self._compiled

    def _is_worth_waiting(self, given: tuple[Any, ...]) -> bool:
        return self._plain_seconds >= _MOST_PLAIN_SECONDS or _largest_array(given) >= _WORTH_WAITING

    def _compile(self) -> Callable[[tuple[Any, ...]], _Answer]:
        progress.announce(Message("Compiling, which happens once on this computer"))
        try:
            from algorithms.core.compiling import object_code

            code = object_code(self, kernel_store.usable_targets()[0])
        except Exception:  # A Numba whose private parts have changed can fail in any way.
            if os.environ.get("PUKEKO_DEBUG"):
                raise
            return lambda given: self._jitted(*given)
        kernel_store.keep(self.name, code)
        return kernel_store.load(self.name, code)

    @functools.cached_property
    def _jitted(self) -> Callable[..., _Answer]:
        import numba

        jit = numba.njit(nogil=True, error_model="numpy", boundscheck=self.checked)
        return jit(self.calling(lambda callee: callee._jitted))  # type: ignore[no-any-return]

    @functools.cached_property
    def _plain(self) -> Callable[..., _Answer]:
        return self.calling(lambda callee: callee._plain)

    def calling(self, form_of: Callable[["Kernel[..., Any]"], Any]) -> FunctionType:
        """A copy of the function, which finds `form_of(callee)` for each kernel that it calls."""
        named = self._globals().items()
        callees = {name: form_of(value) for name, value in named if isinstance(value, Kernel)}
        return FunctionType(self.source.__code__, self.source.__globals__ | callees)

    def _globals(self) -> dict[str, Any]:
        known, names = self.source.__globals__, self.source.__code__.co_names
        return {name: known[name] for name in names if name in known}

    @functools.cached_property
    def signature(self) -> dict[str, Array | Record | None]:
        """The type of each parameter, and of "return"."""
        annotations = inspect.get_annotations(self.source, eval_str=True)
        return {name: hint and type_of(hint) for name, hint in annotations.items()}

    @functools.cached_property
    def can_be_built(self) -> bool:
        """One that returns an array, or part of one, is compiled only inside other kernels."""
        return not holds_array(self.signature.get("return"))

    @functools.cached_property
    def name(self) -> str:
        """Ends in a hash of all that goes into the code, so a stale build is never found."""
        code = self.source.__code__
        parts = (
            (code.co_code, code.co_consts, code.co_names, self.checked, self.inline),
            (code.co_argcount, self.signature),
            {name: _identity(value, code.co_names) for name, value in self._globals().items()},
        )
        return f"{code.co_name}_{hashlib.sha256(repr(parts).encode()).hexdigest()[:16]}"


def load_built() -> None:
    """Load the built kernels of the modules imported so far, ahead of their first calls."""
    for each in declared:
        if not each._compiled and each.can_be_built and (code := kernel_store.read(each.name)):
            each._compiled = kernel_store.load(each.name, code)


@overload
def kernel(source: Callable[_Arguments, _Answer], /) -> Kernel[_Arguments, _Answer]: ...
@overload
def kernel(
    *, checked: bool = ..., inline: bool = ...
) -> Callable[[Callable[_Arguments, _Answer]], Kernel[_Arguments, _Answer]]: ...
def kernel(source: Any = None, /, *, checked: bool = False, inline: bool = False) -> Any:
    """Make a kernel.

    `checked` raises IndexError for an index out of bounds, such as one from a saved model.
    `inline` is for a small helper in a hot loop.
    """
    if source:
        return Kernel(source, checked, inline)
    return functools.partial(kernel, checked=checked, inline=inline)


def _identity(value: Any, attributes: tuple[str, ...]) -> Any:
    """What the compiler takes from a global, in a form whose repr is whole and lasting."""
    if isinstance(value, Kernel):
        return value.name
    if isinstance(value, np.ndarray | np.generic):
        return value.dtype.str, value.shape, value.tobytes()
    if isinstance(value, tuple):
        return getattr(value, "_fields", ()), [_identity(member, ()) for member in value]
    if value is np or value is math:
        return value.__name__
    if isinstance(value, ModuleType):
        return [_identity(vars(value).get(name), ()) for name in attributes]
    if callable(value):
        return getattr(value, "__name__", ""), getattr(value, "_fields", ())
    return value


def _largest_array(value: Any) -> int:
    if isinstance(value, tuple):
        return max(map(_largest_array, value), default=0)
    return getattr(value, "size", 0)
