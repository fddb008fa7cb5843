"""What `pukeko run` says beside a result: columns left out, and fixes as commands to paste."""

import sys
from collections.abc import Iterator, Sequence

from algorithms.core.messages import Message, _
from algorithms.data.dataset import Dataset
from algorithms.data.identifiers import left_out_notes, likely_identifiers
from algorithms.data.ranges import format_range, parse_range
from algorithms.runs.base import Request
from algorithms.schemes.accepts import Offer
from algorithms.schemes.command_line import (
    join_line,
    parse_scheme,
    parse_tokens,
    scheme_tokens,
    split_line,
)
from algorithms.schemes.fixes import followed, is_preparation
from algorithms.schemes.scheme import Model, Scheme
from workbench.commands.flags import FILTER, FlagValues
from workbench.commands.quoting import shell_line


def print_advice(request: Request, model: Model, flags: FlagValues) -> None:
    """If the run found nothing of use, say why and what to run."""
    if advice := request.advice(model):
        print_fixes(advice.obstacle, advice.fixes, request.scheme, request.data, flags)


def print_fixes(
    cause: Message, fixes: Sequence[Offer], scheme: Scheme, data: Dataset, flags: FlagValues
) -> None:
    """`data` is the table that the fixes count their columns in."""
    lines = [f"pukeko: {cause}"]
    for fix in fixes:
        command = shell_line(
            _fixed_command(fix, scheme, data, flags), windows=sys.platform == "win32"
        )
        lines += [_("  {label}:", label=fix.label), f"    {command}"]
    print("\n".join(lines), file=sys.stderr)


def identifier_lines(request: Request) -> Iterator[str]:
    """The columns that were left out. One that perhaps should have been is named on stderr."""
    used = request.training_data()
    yield from map(str, left_out_notes(used))
    if not likely_identifiers(request.data):
        return
    from algorithms.filters.attributes.roles import unmarked_identifiers, unmarked_note

    if columns := unmarked_identifiers(request.data, request.history, used):
        fix = f'--filter "MakeIdentifier -R {format_range(columns)}"'
        note = unmarked_note(request.data, columns)
        print("pukeko:", _("{note} To stop that, add {fix}", note=note, fix=fix), file=sys.stderr)


def _fixed_command(fix: Offer, scheme: Scheme, data: Dataset, flags: FlagValues) -> list[str]:
    """The words after `pukeko run`. Where a --filter refused, the fix goes before it."""
    general = {flag: list(values) for flag, values in flags.all_values.items()}
    filters = general.pop(FILTER.flag, [])
    earlier, later = filters[: flags.filters_done], filters[flags.filters_done :]
    refused, own_class = _filter_and_class(later[0]) if later else (scheme, [])
    for step in fix.steps:
        if step.class_index is not None:
            name = data.names[step.class_index]
            general["-c"], own_class = [str(step.class_index + 1) if name.isdecimal() else name], []
        elif is_preparation(offered := parse_scheme(step.command), refused):
            earlier.append(join_line([*split_line(step.command), *own_class]))
        elif offered.family == "search":
            general["-s"] = [step.command]
        else:
            refused = offered
    if later:
        later[0] = join_line([*scheme_tokens(refused, brief=True), *own_class])
    elif "--ignore" in general:  # a filter may have moved those columns
        ignored = {data.names[i] for i in parse_range(flags["--ignore"], len(data.names))}
        names = followed(fix, scheme, data)[1].names
        general["--ignore"] = [format_range(i for i, name in enumerate(names) if name in ignored)]
    general[FILTER.flag] = [*earlier, *later]
    name, *options = scheme_tokens(scheme if later else refused, brief=True)
    given = (word for flag, values in general.items() for v in values for word in (flag, v) if word)
    # The general flags come first, since whatever follows `--` is an inner scheme's.
    return [name, *given, *options]


def _filter_and_class(line: str) -> tuple[Scheme, list[str]]:
    scheme, own = parse_tokens(split_line(line), "filter", {"-c": 1})
    return scheme, ["-c", own["-c"][-1]] if "-c" in own else []
