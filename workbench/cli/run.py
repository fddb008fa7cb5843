"""`pukeko run SCHEME [options]`"""

import sys
import textwrap
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import Any

from algorithms.core import convergence
from algorithms.core.messages import Message, PukekoError, _
from algorithms.schemes import catalogue
from algorithms.schemes.accepts import Refusal
from algorithms.schemes.help import describe
from algorithms.schemes.options import settings_of
from algorithms.schemes.scheme import Scheme
from workbench.commands.advice import print_fixes
from workbench.commands.flags import COMMON_FLAGS, OVERVIEW, WORKING, FlagValues
from workbench.commands.quoting import unescaped
from workbench.commands.run_line import family_module, parse_run

_HELP_FLAGS = {"-h", "-help", "--help"}
_WIDTH = 96


def main(arguments: Sequence[str]) -> int:
    arguments = unescaped(arguments)
    if not arguments or arguments[0] in _HELP_FLAGS:
        pieces = _scheme_list()
    elif _HELP_FLAGS.intersection(arguments):
        pieces = _scheme_help(catalogue.find(arguments[0])[0])
    else:
        return _run(arguments)
    for piece in pieces:
        print(piece)
    return 0


def _run(arguments: Sequence[str]) -> int:
    family, scheme, flags = parse_run(arguments)
    try:
        with convergence.collecting() as notes:
            run = partial(_overview, family) if OVERVIEW.flag in flags else family.run
            if "--sweep" in flags:
                run = partial(_sweep, family)
            for piece in run(scheme, flags):
                print(piece)
    except Refusal as refusal:
        if refusal.data is None:
            raise
        print_fixes(refusal.message, refusal.fixes, scheme, refusal.data, flags)
        return 1
    for note in notes:
        # Rows and predictions are for other programs to read.
        if scheme.family == "filter" or "-p" in flags:
            print(f"pukeko: {note}", file=sys.stderr)
        else:
            print(note)
    return 0


def _overview(family: Any, scheme: Scheme, flags: FlagValues) -> Iterator[str]:
    from algorithms.runs.overview import overview
    from workbench.commands.model_flags import MODEL_FLAGS

    # These print or write something else, which would be left out without a word.
    others = [WORKING.flag, "-p", "-o", *(each.flag for each in MODEL_FLAGS)]
    clashes = [flag for flag in others if flag in flags and flag != "--already-filtered"]
    if clashes or scheme.family == "filter":
        other = clashes[0] if clashes else scheme.name
        raise PukekoError(Message("--overview does not go with {other}.", other=other))
    result = family.read_request(scheme, flags).run()
    yield str(overview(result))
    if result.advice:
        yield str(result.advice.obstacle)


def _sweep(family: Any, scheme: Scheme, flags: FlagValues) -> Iterator[str]:
    from workbench.cli.experiment import check_plot_file, save_plot

    request, path = family.read_request(scheme, flags), flags.get("--plot")
    if path:
        check_plot_file(path)
    result = request.run()
    yield result.text
    if path:
        save_plot(result.views[0], path)


def _scheme_list() -> Iterator[str]:
    yield _("Usage: pukeko run SCHEME [options]. Add -h after a scheme for its options.")
    by_family = sorted(catalogue.entries(), key=lambda entry: entry.family)
    for family, members in groupby(by_family, lambda entry: entry.family):
        names = [
            name
            for entry in members
            for name in (entry.class_name, *(preset.name for preset in entry.presets))
        ]
        yield f"\n{family}:\n{_wrapped(', '.join(names), 2)}"


def _scheme_help(entry: catalogue.Entry) -> Iterator[str]:
    scheme = entry.load()
    yield f"{entry.full_name}\n"
    yield _wrapped(f"{_(scheme.summary)} {_(scheme.help)}", 0)
    yield "\n" + _("Options:")
    for setting in settings_of(scheme):
        usage, explanation = describe(setting)
        yield f"  {usage}  ({setting.option.name})\n{_wrapped(explanation, 6)}"
    if entry.presets:
        yield "\n" + _("Presets:")
    for preset in entry.presets:
        yield f"  {preset.name}  ({preset.options})\n{_wrapped(_(preset.summary), 6)}"
    if family := family_module(entry.family):
        yield "\n" + _("General options:")
        for flag in (*family.FLAGS, *COMMON_FLAGS):
            yield f"  {flag.flag} {flag.value}".rstrip() + f"\n{_wrapped(_(flag.help), 6)}"


def _wrapped(text: str, indent: int) -> str:
    return textwrap.fill(text, _WIDTH, initial_indent=" " * indent, subsequent_indent=" " * indent)
