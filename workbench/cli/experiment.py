"""`pukeko experiment FILE... -W SCHEME...`"""

import argparse
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from algorithms.core import progress
from algorithms.core.files import replacing
from algorithms.core.messages import Message, PukekoError, _
from algorithms.core.parallel import thread_count
from algorithms.data.saving import save, saved_suffix
from algorithms.experiments.analysis import check_test
from algorithms.experiments.outcome import run_experiment
from algorithms.experiments.plan import Measure
from algorithms.experiments.request import (
    AnalyseRequest,
    means_plot,
    ranking_table,
    significance_steps,
)
from algorithms.views.plot import Plot
from algorithms.views.printing import table_text, working_text
from workbench.commands.experiment_flags import ExperimentParser, read_experiment
from workbench.commands.quoting import unescaped
from workbench.drawing.plot import draw_plot
from workbench.drawing.rendering import PICTURE_FORMATS, figure_bytes

_PLOT_SIZE = (720, 440)


def main(arguments: Sequence[str]) -> int:
    given = ExperimentParser().parse_intermixed_args(unescaped(arguments))
    _check(given)
    experiment = read_experiment(given)
    processes = thread_count() if given.processes is None else max(given.processes, 0)
    with progress.listening(_show_progress if sys.stderr.isatty() else None):
        outcome = run_experiment(experiment, processes=processes, scheduler=given.scheduler)
    if outcome.resumed:
        print(
            _("Resumed after {count} finished repetitions.", count=outcome.resumed), file=sys.stderr
        )
    measure = next((each for each in Measure if each.value == given.measure), None)
    analysis = AnalyseRequest.of(outcome, measure, given.base - 1, given.significance).analysis
    try:
        if given.csv:
            save(outcome.folds(), given.csv)
        if given.plot:
            save_plot(means_plot(analysis), given.plot)
    finally:
        # A full disk must not cost the table, nor a closed pipe the files.
        print(analysis.text(), table_text(ranking_table(analysis)), sep="\n")
        if given.working:
            print(*working_text(significance_steps(analysis)), sep="\n")
    return int(len(outcome.failures) == len(experiment.tables) * len(experiment.schemes))


def _check(given: argparse.Namespace) -> None:
    """Find now what would otherwise fail only after all the work."""
    check_test(len(given.scheme), given.base - 1, given.significance)
    if given.csv:
        saved_suffix(given.csv)
    if given.plot:
        check_plot_file(given.plot)
    for target in map(Path, filter(None, (given.csv, given.plot))):
        if not target.resolve().parent.is_dir():
            raise PukekoError(Message("There is no folder {path}.", path=str(target.parent)))
        if any(target.resolve() == Path(file).resolve() for file in given.files):
            raise PukekoError(Message("{path} is one of the data files.", path=str(target)))


def check_plot_file(path: str) -> None:
    if _form_of(path) not in PICTURE_FORMATS:
        raise PukekoError(Message("Name the plot with .png, .svg or .pdf at the end."))


def _form_of(path: str) -> str:
    return Path(path).suffix.lower().removeprefix(".")


def save_plot(plot: Plot, path: str) -> None:
    picture = figure_bytes(partial(draw_plot, plot), _PLOT_SIZE, _form_of(path))
    with replacing(path) as file:
        file.write(picture)


def _show_progress(doing: Message, share: float | None) -> None:
    print(f"\r{doing}", end="\n" if share == 1 else "", file=sys.stderr, flush=True)
