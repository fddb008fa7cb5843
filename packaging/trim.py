"""Cutting a Windows Python folder down to what Pukeko can use.

Whole Python packages stay, since a library may import any part of itself. What goes is what only
developers use, the modules of Qt that Pukeko never names, and every DLL that nothing loads.
"""

import re
import shutil
from collections.abc import Iterable
from pathlib import Path

import pefile

_OF_PYTHON = (
    "Library Scripts Tools bin conda-meta etc include libs share Lib/test Lib/idlelib Lib/tkinter "
    "Lib/turtledemo Lib/lib2to3 DLLs/_tkinter.pyd DLLs/_test* DLLs/_ctypes_test.pyd DLLs/xx*"
)
_OF_LIBRARIES = (
    "bin .lock */**/tests pyarrow/include pyarrow/src pyarrow/_flight* pyarrow/_substrait* "
    "pyarrow/_s3fs* pyarrow/_gcsfs* pyarrow/_azurefs* PIL/_avif* matplotlib/mpl-data/sample_data "
    "lxml/isoschematron lxml/objectify* lxml/html sklearn/datasets/images "
    "*.dist-info/direct_url.json *.dist-info/uv_*.json"
)
_FOR_DEVELOPERS = {".pdb", ".lib", ".a", ".h", ".hpp", ".c", ".cpp", ".pyx", ".pxd", ".pxi", ".pyi"}
_QT_PLUGINS = "platforms styles iconengines imageformats/qsvg.dll imageformats/qjpeg.dll"
_OWN = "algorithms", "workbench", "resources"


def trim(runtime: Path) -> None:
    libraries = runtime / "Lib" / "site-packages"
    # Beside python.exe, Windows finds them without conda's PATH.
    for library in runtime.glob("Library/bin/*.dll"):
        library.replace(runtime / library.name)
    _remove(path for pattern in _OF_PYTHON.split() for path in runtime.glob(pattern))
    _remove(runtime.glob("lib/python3*"))  # conda's pip, at its place on Linux
    _remove(path for pattern in _OF_LIBRARIES.split() for path in libraries.glob(pattern))
    _remove(runtime.rglob("__pycache__"))
    own = [path for name in _OWN for path in (libraries / name).rglob("*")]
    _remove({path for path in runtime.rglob("*") if path.suffix in _FOR_DEVELOPERS} - set(own))
    _trim_qt(libraries / "PySide6", [path for path in own if path.suffix == ".py"])
    _remove_unloaded(runtime, [runtime, libraries / "PySide6", libraries / "pyarrow"])
    for folder in sorted(runtime.rglob("*"), reverse=True):
        if folder.is_dir() and not any(folder.iterdir()):
            folder.rmdir()


def _trim_qt(qt: Path, sources: Iterable[Path]) -> None:
    text = "".join(source.read_text("utf-8") for source in sources)
    modules = {"QtTest", *re.findall(r"\bQt[A-Z]\w+", text)}  # the check clicks through QtTest
    kept = ["*.py", "*.dll", "support", "translations/qtbase_zh_CN.qm"]
    kept += [f"{name}.pyd" for name in modules] + [f"plugins/{n}" for n in _QT_PLUGINS.split()]
    wanted = {path for pattern in kept for path in qt.glob(pattern)}
    files = (path for path in qt.rglob("*") if path.is_file())
    _remove(path for path in files if wanted.isdisjoint([path, *path.parents]))


def _remove_unloaded(runtime: Path, folders: Iterable[Path]) -> None:
    """Of these folders' DLLs, keep those that the other programs and modules lead to."""
    doubtful = {path for folder in folders for path in folder.glob("*.dll")}
    # Windows has its own ucrtbase.dll, and ignores this one. NumPy needs it under Wine.
    doubtful -= {runtime / "ucrtbase.dll", runtime / "python3.dll"}
    binaries = {path for path in runtime.rglob("*") if path.suffix in (".exe", ".pyd", ".dll")}
    loaded = binaries - doubtful
    while loaded:
        names = {name for path in loaded for name in _imports(path) if not name.startswith("api-")}
        loaded = {path for path in doubtful if path.name.lower() in names}
        doubtful -= loaded
    _remove(doubtful)


def _imports(binary: Path) -> list[str]:
    tables = "IMPORT", "DELAY_IMPORT"
    with pefile.PE(str(binary), fast_load=True) as program:
        wanted = [pefile.DIRECTORY_ENTRY[f"IMAGE_DIRECTORY_ENTRY_{table}"] for table in tables]
        program.parse_data_directories(wanted, import_dllnames_only=True)
        entries = (e for table in tables for e in getattr(program, f"DIRECTORY_ENTRY_{table}", ()))
        return [entry.dll.decode().lower() for entry in entries]


def _remove(paths: Iterable[Path]) -> None:
    for path in list(paths):
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
