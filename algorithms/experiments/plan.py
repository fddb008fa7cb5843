"""What an experiment runs, and its one unit of work."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from algorithms.classifiers.base import Classifier, FoldRunner
from algorithms.classifiers.evaluate import check_evaluation, model_predictions
from algorithms.core import convergence
from algorithms.core.arrays import Floats
from algorithms.core.files import PathLike, with_file_names
from algorithms.core.java_random import JavaRandom
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.core.parallel import parallel_stream
from algorithms.core.stored import Choice, Stored
from algorithms.data.dataset import Dataset
from algorithms.data.frames import Tabular, as_dataset
from algorithms.data.loading import load
from algorithms.evaluation.modes import (
    CrossValidation,
    Fold,
    PercentageSplit,
    cross_validation_folds,
    split_rows,
)
from algorithms.evaluation.predictions import Predictions, prior_of
from algorithms.evaluation.scores import Evaluation
from algorithms.experiments.sweep_point import SweepPoint
from algorithms.schemes.command_line import describe_scheme, format_scheme, parse_scheme

MAX_FITS = 2_000_000
MAX_TRAINING_ROWS_SCORED = 2_000  # in each fold of a sweep


class Measure(Choice):
    """A figure that an experiment records for each fold, under Weka's column name."""

    CORRECT = "Percent_correct", N_("Correct (%)")
    KAPPA = "Kappa_statistic", N_("Kappa")
    PRECISION = "Weighted_avg_IR_precision", N_("Precision")
    RECALL = "Weighted_avg_IR_recall", N_("Recall")
    F_MEASURE = "Weighted_avg_F_measure", N_("F-measure")
    ROC_AREA = "Weighted_avg_area_under_ROC", N_("ROC area")
    CORRELATION = "Correlation_coefficient", N_("Correlation")
    MAE = "Mean_absolute_error", N_("Mean absolute error")
    RMSE = "Root_mean_squared_error", N_("Root mean squared error")
    RAE = "Relative_absolute_error", N_("Relative absolute error (%)")
    SECONDS = "Elapsed_time", N_("Seconds")

    @property
    def place(self) -> int:
        return list(Measure).index(self)

    @property
    def lower_is_better(self) -> bool:
        return self in (Measure.MAE, Measure.RMSE, Measure.RAE, Measure.SECONDS)


# A fold's figures are its measures, and then these two sizes. In a sweep the same follow again,
# for the training rows.
TRAINED, TESTED = len(Measure), len(Measure) + 1
FIGURES = len(Measure) + 2


@dataclass(frozen=True, eq=False)
class ExperimentData(Stored):
    """A table under test. It has no path if it came from no file."""

    name: str
    data: Dataset
    path: str = ""


class Task(NamedTuple):
    table: int
    scheme: int
    repeat: int


class Repetition(NamedTuple):
    figures: Floats  # folds by FIGURES
    unconverged: tuple[Message, ...] = ()


@dataclass(frozen=True, eq=False)
class Experiment(Stored):
    """Repetition r shuffles with seed r, counted from the mode's seed, as Weka's runs do."""

    tables: tuple[ExperimentData, ...]
    schemes: tuple[Classifier, ...]
    mode: CrossValidation | PercentageSplit = field(default_factory=CrossValidation)
    repeats: int = 10

    def __post_init__(self) -> None:
        if not self.tables or not self.schemes:
            raise PukekoError(Message("An experiment needs at least one table and one scheme."))
        if self.repeats < 1:
            raise PukekoError(Message("An experiment needs at least one repetition."))
        if len(self.tables) * len(self.schemes) * self.repeats * self.folds > MAX_FITS:
            raise PukekoError(
                Message("An experiment can train {limit} models at most.", limit=MAX_FITS)
            )

    @classmethod
    def of(
        cls,
        tables: Sequence["PathLike | Tabular | ExperimentData"],
        schemes: Sequence[Classifier | str],
        *,
        folds: int = 10,
        split: float | None = None,
        repeats: int = 10,
    ) -> "Experiment":
        """From files or tables, and schemes or their command lines."""
        mode = CrossValidation(folds) if split is None else PercentageSplit(split)
        return cls(
            tuple(map(_experiment_data, tables)), tuple(map(_classifier, schemes)), mode, repeats
        )

    @property
    def folds(self) -> int:
        return self.mode.folds if isinstance(self.mode, CrossValidation) else 1

    @property
    def figure_count(self) -> int:
        return FIGURES * (2 if isinstance(self.schemes[0], SweepPoint) else 1)

    @property
    def scheme_names(self) -> list[str]:
        return [format_scheme(scheme, brief=True) for scheme in self.schemes]

    @property
    def scheme_titles(self) -> list[str]:
        """`scheme_names` for results, in which files have no folders."""
        return [describe_scheme(scheme, brief=True) for scheme in self.schemes]

    def tasks(self) -> Iterator[Task]:
        for place in np.ndindex(len(self.tables), len(self.schemes), self.repeats):
            yield Task(*place)

    def mode_of(self, task: Task) -> CrossValidation | PercentageSplit:
        return replace(self.mode, seed=self.mode.seed + task.repeat)


def _experiment_data(table: "PathLike | Tabular | ExperimentData") -> ExperimentData:
    if isinstance(table, ExperimentData):
        return table
    if isinstance(table, str | Path):
        return ExperimentData(Path(table).stem, load(table), str(table))
    data = as_dataset(table)  # type: ignore[arg-type]
    return ExperimentData(data.relation, data)


def _classifier(scheme: Classifier | str) -> Classifier:
    parsed = parse_scheme(scheme, "classifier") if isinstance(scheme, str) else scheme
    if not isinstance(parsed, Classifier):
        raise PukekoError(Message("An experiment compares classifiers."))
    return parsed


def attempt(
    data: Dataset, scheme: Classifier, mode: CrossValidation | PercentageSplit
) -> Repetition | Message:
    """One repetition, or why it failed, which stops nothing else."""
    try:
        with convergence.collecting() as notes:
            figures = _repetition(scheme.prepared(data), scheme, mode)
        return Repetition(figures, tuple(notes))
    except PukekoError as error:
        return with_file_names(error.message)
    except MemoryError:
        return Message("There is not enough memory for this.")
    except Exception as error:
        return Message("An unexpected error: {cause}", cause=repr(error))


def _repetition(
    data: Dataset, scheme: Classifier, mode: CrossValidation | PercentageSplit
) -> Floats:
    check_evaluation(data, None)
    if isinstance(scheme, SweepPoint):
        score = partial(_swept_fold, data, scheme)
    else:
        score = partial(_fold, data, scheme.fold_runner(data))
    if isinstance(mode, PercentageSplit):
        return np.array([score(split_rows(len(data), mode))])
    folds = cross_validation_folds(data, mode.folds, JavaRandom(mode.seed))
    return np.array(parallel_stream(score, folds, mode.folds))


def _fold(data: Dataset, runner: FoldRunner, fold: Fold) -> list[float]:
    started = time.perf_counter()
    distributions = runner(*fold)
    seconds = time.perf_counter() - started
    prior = prior_of(data, fold.train)[None, :]
    predictions = Predictions(data, fold.test, distributions, (len(fold.test),), prior)
    return _figures(predictions, seconds, len(fold.train))


def _swept_fold(data: Dataset, point: SweepPoint, fold: Fold) -> list[float]:
    rows, started = point.training_rows(data.take(fold.train)), time.perf_counter()
    model = point.classifier.train(rows)
    seconds, prior = time.perf_counter() - started, prior_of(rows)
    parts = data.take(fold.test), rows.thinned(MAX_TRAINING_ROWS_SCORED)
    tests = (model_predictions(model, prior, part) for part in parts)
    return [figure for test in tests for figure in _figures(test, seconds, len(rows))]


def _figures(predictions: Predictions, seconds: float, trained: int) -> list[float]:
    scores = Evaluation(predictions)
    measures = {**(_measures(scores) if scores.total else {}), Measure.SECONDS: seconds}
    return [*(measures.get(each, np.nan) for each in Measure), trained, len(predictions.rows)]


def _measures(scores: Evaluation) -> dict[Measure, float]:
    errors = {
        Measure.MAE: scores.mean_absolute_error,
        Measure.RMSE: scores.root_mean_squared_error,
        Measure.RAE: 100 * scores.relative_absolute_error,
    }
    if not scores.predictions.is_nominal:
        return {**errors, Measure.CORRELATION: scores.correlation}
    _hits, _alarms, precision, recall, f_measure, _mcc, roc_area, _prc = scores.class_averages
    return {
        **errors,
        Measure.CORRECT: 100 * scores.accuracy,
        Measure.KAPPA: scores.kappa,
        Measure.PRECISION: precision,
        Measure.RECALL: recall,
        Measure.F_MEASURE: f_measure,
        Measure.ROC_AREA: roc_area,
    }
