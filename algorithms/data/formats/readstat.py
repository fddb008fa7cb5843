"""pyreadstat, in a process of its own, since its C library crashes on some damaged files.

The child runs this file as a script, and so imports nothing of Pukeko's.
"""

import io
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import SimpleNamespace
from typing import Any

_PLAIN = {"output_format": "dict", "disable_datetime_conversion": True}


class Unreadable(Exception):
    """With the library's reason, if it lived to give one."""


@contextmanager
def parser(function: str, content: bytes) -> Iterator[Callable[..., Any]]:
    """Calls `read_sav` or `read_dta` on the content, with the options that it is given."""
    # -P keeps this folder, whose modules have common names, off the child's path.
    command, pipe = [sys.executable, "-P", __file__], subprocess.PIPE
    child = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)

    def parse(**options: Any) -> Any:
        assert child.stdin and child.stdout
        try:
            pickle.dump((function, content, options), child.stdin)
            child.stdin.flush()
            answer = pickle.load(child.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            raise Unreadable from None
        if isinstance(answer, str):
            raise Unreadable(answer)
        return answer

    try:
        yield parse
    finally:
        child.kill()
        with suppress(OSError):
            child.communicate()


def _serve() -> None:
    while True:
        function, content, options = pickle.load(sys.stdin.buffer)
        try:
            import pyreadstat

            table, header = getattr(pyreadstat, function)(io.BytesIO(content), **_PLAIN, **options)
            answer: Any = table, SimpleNamespace(**vars(header))
        except Exception as error:  # Besides its own errors, it lets through whatever it meets.
            answer = str(error)
        pickle.dump(answer, sys.stdout.buffer)
        sys.stdout.flush()


if __name__ == "__main__":
    _serve()
