"""`pukeko prepare [--for SYSTEM]`: compile every kernel now."""

import argparse
import sys
from collections.abc import Sequence

from algorithms.core import progress
from algorithms.core.kernel_store import SYSTEMS, cache_folder
from algorithms.core.messages import Message, PukekoError, _
from algorithms.runs.precompile import build_for_package, prepare


def main(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(
        "pukeko prepare", description=_("Compile every kernel now, so that the first run is fast.")
    )
    purpose = _("compile for other computers: every class of processor, under this system")
    parser.add_argument("--for", dest="system", choices=SYSTEMS, help=purpose)
    system, store = parser.parse_args(arguments).system, cache_folder()
    try:
        with progress.listening(_show):
            build_for_package(store, system) if system else prepare()
    except OSError as error:
        said = Message("Cannot write in {path}. Set PUKEKO_CACHE to another folder.", path=store)
        raise PukekoError(said) from error
    print(_("Every kernel is compiled. New ones are kept in {path}.", path=store))
    return 0


def _show(doing: Message, _share: float | None) -> None:
    print(doing, end="\r" if sys.stdout.isatty() else "\n", flush=True)
