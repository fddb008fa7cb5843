"""Building every kernel ahead of its first use. Run as a program, it is the builder behind."""

import pkgutil
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from types import CodeType
from typing import Any

import psutil
from filelock import BaseFileLock, FileLock, Timeout

import algorithms
from algorithms.core import kernel_store, kernels, progress
from algorithms.core.kernels import Kernel
from algorithms.core.messages import Message
from algorithms.schemes import catalogue

# What handouts use most, the commonest first.
_COMMON = ("J48", "NaiveBayes", "SimpleKMeans", "Apriori", "IBk", "OneR", "RandomForest")


def prepare() -> None:
    """Build what this computer lacks. If another builder is at work, follow its progress."""
    everything = entry_kernels()
    lock = _lock(seconds=1)
    while missing := [each for each in everything if not kernel_store.read(each.name)]:
        _report(len(everything) - len(missing), len(everything))
        with suppress(Timeout), lock:
            _build_missing(everything)
            return


def build_for_package(store: Path, system: str = sys.platform) -> None:
    """Build every kernel for each class of processor that a system may have."""
    everything = entry_kernels()
    for place, each in enumerate(everything):
        _report(place, len(everything))
        for target in kernel_store.targets(system):
            if not kernel_store.read_file(kernel_store.file_of(each.name, target, store)):
                _build(each, target, store)


def entry_kernels() -> list[Kernel[..., Any]]:
    """The kernels that Python calls, those of the commonest schemes first."""
    import_module("algorithms.runs.classify")
    for name in _COMMON:
        catalogue.find(name)[0].load()
    found = pkgutil.walk_packages(algorithms.__path__, "algorithms.")
    used = {each.name: _names_used(import_module(each.name)) for each in found}
    public = {name for names in used.values() for name in names if not name.startswith("_")}
    return [
        each
        for each in kernels.declared
        if (module := each.source.__module__) in used
        and (each.source.__name__ in public or each.source.__name__ in used[module])
        and each.can_be_built
    ]


def _names_used(module: Any) -> set[str]:
    """By a module's functions and classes, its kernels apart."""
    inside = _code_inside(module.__loader__.get_code(module.__name__))
    codes = [each for each in inside if not isinstance(vars(module).get(each.co_name), Kernel)]
    for code in codes:
        codes += _code_inside(code)
    return {name for code in codes for name in code.co_names}


def _code_inside(code: CodeType) -> list[CodeType]:
    return [each for each in code.co_consts if isinstance(each, CodeType)]


def _build_missing(everything: Sequence[Kernel[..., Any]]) -> None:
    missing = list(everything)
    while missing := [each for each in missing if not kernel_store.read(each.name)]:
        _report(len(everything) - len(missing), len(everything))
        first = max(missing, key=lambda each: kernel_store.request_for(each.name).exists())
        missing.remove(first)
        _build(first, kernel_store.usable_targets()[0], kernel_store.cache_folder())
    for each in everything:
        kernel_store.request_for(each.name).unlink(missing_ok=True)


def _build(kernel: Kernel[..., Any], target: tuple[str, str], store: Path) -> None:
    from algorithms.core.compiling import object_code

    file = kernel_store.file_of(kernel.name, target, store)
    kernel_store.write_file(file, object_code(kernel, target))


def _lock(seconds: float) -> BaseFileLock:
    return FileLock(kernel_store.cache_folder() / "builder.lock", timeout=seconds)


def _report(built: int, count: int) -> None:
    doing = Message("Compiling kernel {number} of {count}", number=built + 1, count=count)
    progress.report(doing, built / count)


def _build_behind() -> None:
    psutil.Process().nice(psutil.IDLE_PRIORITY_CLASS if sys.platform == "win32" else 19)
    with suppress(Timeout), _lock(seconds=0):
        _build_missing(entry_kernels())


if __name__ == "__main__":
    _build_behind()
