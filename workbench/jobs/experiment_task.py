"""The Experiment tab's job. It is apart from `tasks`, which every worker imports as it starts."""

from collections.abc import Sequence

from algorithms.classifiers.base import Classifier
from algorithms.core import progress
from algorithms.core.messages import Message
from algorithms.core.parallel import thread_count
from algorithms.experiments.outcome import run_experiment
from algorithms.experiments.plan import Experiment, ExperimentData, Measure
from algorithms.experiments.request import AnalyseRequest
from algorithms.runs.base import Result


def run_planned_experiment(
    tables: Sequence[str | ExperimentData],
    schemes: Sequence[Classifier],
    design: tuple[int, float | None, int],
    test: tuple[Measure, int, float],
    scheduler: str,
) -> Result:
    """`test` is the measure, the base and the significance."""
    progress.report(Message("Reading the files"))
    folds, split, repeats = design
    experiment = Experiment.of(tables, schemes, folds=folds, split=split, repeats=repeats)
    outcome = run_experiment(experiment, processes=thread_count(), scheduler=scheduler)
    return AnalyseRequest.of(outcome, *test).run()
