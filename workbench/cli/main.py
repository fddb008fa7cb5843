"""Choose the subcommand, and turn a failure into one message."""

import atexit
import errno
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from algorithms.core.languages import console_language, use_language
from algorithms.core.messages import N_, PukekoError, _
from algorithms.data import notes

# Each is a module here with `main(arguments) -> int`.
_COMMANDS = {
    "run": N_("run a scheme with Weka's command line: pukeko run J48 -t iris.arff"),
    "experiment": N_("compare several schemes on several files"),
    "info": N_("describe data files, workspaces and models"),
    "report": N_("write a workspace’s lab report as Word, PDF or HTML"),
    "crosstab": N_("count the rows by two attributes, with chi-squared"),
    "convert": N_("save a data file in another format"),
    "exercise": N_("list what a lesson can ask, or write its assignment"),
    "worksheet": N_("write question sheets with their keys, or questions for Moodle"),
    "mark": N_("mark the answers that a class handed in"),
    "prepare": N_("compile every kernel now, so that the first run is fast"),
    "shortcut": N_("add Pukeko to the applications of Linux or macOS"),
}
_INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    if arguments is None and words and words[0] in _COMMANDS:
        _tune_for_one_command()
    _choose_encoding()
    use_language(console_language())
    try:
        return _dispatch(words)
    except PukekoError as error:
        print(f"pukeko: {error}", file=sys.stderr)
    except MemoryError:
        print("pukeko:", _("There is not enough memory for this."), file=sys.stderr)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except Exception as error:
        if _is_closed_pipe(error):  # Keep Python's last flush from failing too.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 1
        if os.environ.get("PUKEKO_DEBUG"):
            raise
        message = _(
            "Something went wrong inside Pukeko ({fault}). Set PUKEKO_DEBUG=1 for the details.",
            fault=repr(error)[:200],
        )
        print("pukeko:", message, file=sys.stderr)
    return 1


def _is_closed_pipe(error: Exception) -> bool:
    """The reader has gone, as after `| head`. Windows calls that an invalid argument."""
    codes = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)
    return isinstance(error, OSError) and error.errno in codes and error.filename is None


def _dispatch(words: list[str]) -> int:
    first = words[0] if words else ""
    if first in ("-h", "--help"):
        print(_usage())
        return 0
    if first == "--version":
        from importlib.metadata import version

        print("Pukeko", version("pukeko"))
        return 0
    if first in _COMMANDS:
        with notes.listening(lambda note: print(note, file=sys.stderr)):
            return int(import_module(f"workbench.cli.{first}").main(words[1:]))
    return int(import_module("workbench.launch").main(words))


def _usage() -> str:
    rows = {"[FILE]": N_("open the window"), **_COMMANDS}
    return "\n".join(f"pukeko {name:<12}{_(purpose)}" for name, purpose in rows.items())


def _tune_for_one_command() -> None:
    """Starting and ending take most of a lab-sized run."""
    # OpenBLAS reads this as it loads. Its idle threads would spin for 2²⁶ cycles, on our cores.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "18")
    # Importing makes many objects and no garbage, and the exit frees everything anyway.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    from algorithms.core.dataclass_code import keep_between_commands  # This loads OpenBLAS.

    keep_between_commands()


def _choose_encoding() -> None:
    # Redirected output on Windows defaults to a code page that lacks most names.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
            if sys.platform == "win32":
                from workbench.cli.powershell import code_page_for

                if code_page := code_page_for(stream):  # A "?" would make two labels one.
                    stream.reconfigure(encoding=code_page, errors="backslashreplace")
