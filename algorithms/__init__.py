"""Pukeko's data mining, without a window.

    from algorithms import J48, evaluate, load

    print(evaluate(J48(), load("iris.arff")))

`__init__.pyi` lists the names, which are all that a script or an add-on needs. Each is imported
when it is first used. An installed add-on's schemes are here too, under their class names.
"""

from functools import cache
from importlib import import_module
from typing import Any


@cache
def _modules_by_name() -> dict[str, str]:
    import ast
    from pathlib import Path

    stub = ast.parse(Path(__file__).with_suffix(".pyi").read_bytes())
    imports = (line for line in stub.body if isinstance(line, ast.ImportFrom))
    return {alias.name: str(line.module) for line in imports for alias in line.names}


def __getattr__(name: str) -> Any:
    if module := _modules_by_name().get(name):
        return getattr(import_module(module), name)
    if name[0].isupper():
        from algorithms.schemes.catalogue import entries

        if entry := next((entry for entry in entries() if entry.class_name == name), None):
            return entry.load()
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(_modules_by_name())
