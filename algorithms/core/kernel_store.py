"""Built kernels on disk: finding, loading and asking for them. None of this needs Numba."""

import ctypes
import functools
import os
import sys
import threading
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

INSTALLED = Path(__file__).with_name("built")  # filled when a package is made

_X86_64_V3 = ("avx", "avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe", "popcnt", "xsave")
# By `sys.platform`. On Windows too, LLVM's loader takes ELF.
SYSTEMS = {"win32": "pc-windows-msvc-elf", "darwin": "apple-darwin", "linux": "unknown-linux-gnu"}

_loading = threading.Lock()


def cache_folder() -> Path:
    return _cache_root(os.environ.get("PUKEKO_CACHE")) / "kernels"


@functools.cache
def _cache_root(chosen: str | None) -> Path:
    from platformdirs import user_cache_path

    return Path(chosen).absolute() if chosen else user_cache_path("pukeko", appauthor=False)


def targets(system: str = sys.platform) -> list[tuple[str, str]]:
    """LLVM's triple and processor for each build that a system needs, the fastest first.

    Processors are taken by class and not by model, so that one store serves a whole lab.
    """
    import llvmlite.binding as llvm

    machine, _, own_system = llvm.get_process_triple().partition("-")
    processors = ["x86-64-v3", "x86-64"] if machine == "x86_64" else ["generic"]
    return [(f"{machine}-{SYSTEMS.get(system, own_system)}", each) for each in processors]


@functools.cache
def usable_targets() -> list[tuple[str, str]]:
    import llvmlite.binding as llvm

    *newer, baseline = targets()
    is_recent = newer and all(map(llvm.get_host_cpu_features().get, _X86_64_V3))
    return [*newer, baseline] if is_recent else [baseline]


def file_of(name: str, target: tuple[str, str], store: Path) -> Path:
    return store.joinpath(f"{'-'.join(target)}-{_revision()}", name)


@functools.cache
def _revision() -> str:
    """Another Python, or another compiling.py, makes other code of the same kernel."""
    compiling = Path(__file__).with_name("compiling.py").read_text("utf-8")
    return f"{sys.implementation.cache_tag}-{zlib.crc32(compiling.encode()):08x}"


def read_file(file: Path) -> bytes | None:
    """A damaged, half-written or misplaced file is as good as none: zlib carries a checksum."""
    try:
        label, _, code = zlib.decompress(file.read_bytes()).partition(b"\n")
    except (OSError, zlib.error):
        return None
    return code if label == _label(file) else None


def write_file(file: Path, code: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(zlib.compress(_label(file) + b"\n" + code))


def _label(file: Path) -> bytes:
    return f"{file.parent.name}/{file.name}".encode()


def read(name: str) -> bytes | None:
    stores = INSTALLED, cache_folder()
    files = (file_of(name, target, store) for target in usable_targets() for store in stores)
    return next(filter(None, map(read_file, files)), None)


def keep(name: str, code: bytes) -> None:
    with suppress(OSError):  # With no folder to write in, it lasts as long as the process.
        write_file(file_of(name, usable_targets()[0], cache_folder()), code)


def load(name: str, code: bytes) -> Callable[[tuple[Any, ...]], Any]:
    """The kernel's entry, which takes the tuple of its arguments."""
    import llvmlite.binding as llvm

    with _loading:
        engine = _engine()
        if not engine.get_function_address(name):
            engine.add_object_file(llvm.ObjectFileRef.from_data(code))
            engine.finalize_object()
        address = engine.get_function_address(name)
    return ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.py_object)(address)


@functools.cache
def _engine() -> Any:
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    for kind in (np.ndarray, TypeError, IndexError):
        llvm.add_symbol(symbol_of(kind), id(kind))
    if sys.platform == "win32":
        # Python's own. LLVM would find those of the old msvcrt.dll, which round differently.
        for name in ("exp", "log", "pow"):
            llvm.add_symbol(name, ctypes.cast(ctypes.cdll.ucrtbase[name], ctypes.c_void_p).value)
    machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(jit=True)
    return llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)


def symbol_of(kind: type) -> str:
    return f"pukeko_{kind.__name__}"


def request_for(name: str) -> Path:
    """A file that tells the builder to take this kernel next."""
    return cache_folder() / f"{name}.wanted"


@functools.cache
def ask_for(name: str) -> None:
    with suppress(OSError):
        if start_builder():
            request_for(name).touch()


@functools.cache
def start_builder() -> object:
    """Build what is missing in another process, which outlives this one and its console."""
    import subprocess

    if os.environ.get("PUKEKO_PREPARE") == "never" or INSTALLED.exists():  # a package lacks none
        return None
    with suppress(OSError):
        cache_folder().mkdir(parents=True, exist_ok=True)
        return subprocess.Popen(
            [sys.executable, "-m", "algorithms.runs.precompile"],
            cwd=Path(__file__).parents[2],  # `-m` would import from the user's folder
            env=os.environ | {"PUKEKO_CACHE": str(cache_folder().parent)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    return None
