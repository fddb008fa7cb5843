"""Keeping the code of dataclasses' methods between commands, as Python keeps a module's.

`dataclasses` writes each method as text and compiles it at every start, which is a sixth of a
lab-sized command. It has no hook, so `exec` is shadowed in its namespace. If some version of
Python does not call `exec` there, nothing is kept and nothing breaks.
"""

import atexit
import dataclasses
import marshal
import sys
from contextlib import suppress
from typing import Any

from algorithms.core import kernel_store


def keep_between_commands() -> None:
    file = kernel_store.cache_folder() / f"dataclasses.{sys.implementation.cache_tag}"
    kept = kernel_store.read_file(file)
    compiled: dict[str, bytes] = marshal.loads(kept) if kept else {}
    count = len(compiled)

    def run(source: str, *scopes: Any) -> None:
        if source not in compiled:
            compiled[source] = marshal.dumps(compile(source, "<string>", "exec"))
        exec(marshal.loads(compiled[source]), *scopes)

    def save() -> None:
        if len(compiled) > count:
            with suppress(OSError):  # a read-only store
                kernel_store.write_file(file, marshal.dumps(compiled))

    vars(dataclasses)["exec"] = run
    atexit.register(save)
