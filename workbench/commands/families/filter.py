"""`pukeko run` for a filter."""

from collections.abc import Iterator
from pathlib import Path

from algorithms.core.messages import N_, Message, PukekoError
from algorithms.data.arff.writer import arff_chunks
from algorithms.data.dataset import Dataset
from algorithms.data.loading import load
from algorithms.data.saving import save
from algorithms.filters.base import Applied, Filter, applied
from algorithms.filters.history import Preparation
from algorithms.schemes.scheme import Focus
from algorithms.views.printing import table_text, working_text
from algorithms.views.table import Cell, Table
from workbench.commands.flags import Flag, FlagValues, print_losses

FLAGS = (
    Flag("-i", "FILE", N_("The data to filter")),
    Flag("-o", "FILE", N_("Save the result here; without it, the result is printed as ARFF")),
    Flag("-c", "POSITION", N_("The class, by position or name (default: none)")),
    Flag("-b", "", N_("Batch mode: fit on -i, and filter the rows of -r in the same way")),
    Flag("-r", "FILE", N_("A second file, such as a test set")),
    Flag("-s", "FILE", N_("Save the filtered second file here")),
    Flag("--report", "", N_("Print what the filter found, and not the rows")),
)


def run(scheme: Filter, flags: FlagValues) -> Iterator[str]:
    if {"-b", "-r", "-s"} & set(flags) and "-r" not in flags:
        raise PukekoError(Message("Name a data file with {flag} FILE.", flag="-r"))
    if {"-o", "-s"} <= set(flags) and Path(flags["-o"]).resolve() == Path(flags["-s"]).resolve():
        raise PukekoError(Message("-o and -s name the same file. Give each its own."))
    data, history = flags.prepared("-i")
    step = applied(scheme, data.with_class(flags.chosen_class(data)))
    print_losses(step)
    # Both files are filtered before either is written, so that a failure leaves nothing behind.
    results = {"-o": step.after}
    if "-r" in flags:
        results["-s"] = _second_batch(load(flags["-r"]), history, step)
    for flag, result in results.items():
        if flag in flags:
            save(result, flags[flag])
        elif not ("--report" in flags or flags.shows_working):
            yield from (chunk.removesuffix("\n") for chunk in arff_chunks(result))
    if "--report" in flags:
        tables = [view for view in step.fitted.views(step.before) if isinstance(view, Table)]
        yield from (table_text(table) + "\n" for table in tables or [_sizes(step)])
    if flags.shows_working:
        yield from working_text(scheme.working(step.before, step.fitted, Focus()))


def _sizes(step: Applied) -> Table:
    """The report of a filter that has none of its own."""
    sides = (step.before, step.after)
    lines: list[tuple[Cell, ...]] = [
        (Message("Rows"), *map(len, sides)),
        (Message("Attributes"), *(len(side.names) for side in sides)),
        (Message("Missing"), *(sum(side.missing_counts) for side in sides)),
    ]
    return Table.of_rows(Message("Report"), ("", Message("Before"), Message("After")), lines)


def _second_batch(rows: Dataset, history: tuple[Applied, ...], step: Applied) -> Dataset:
    class_name = None if step.before.class_index is None else step.before.class_attribute.name
    return step.fitted.second_batch(Preparation.of(history).apply(rows, class_name))
