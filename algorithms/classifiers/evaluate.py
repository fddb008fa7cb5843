"""Putting a classifier through a test mode."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from algorithms.classifiers.base import Classifier, ClassifierModel
from algorithms.core import convergence
from algorithms.core.arrays import Floats
from algorithms.core.java_random import JavaRandom
from algorithms.core.messages import Message
from algorithms.core.parallel import parallel_stream
from algorithms.data.dataset import Dataset
from algorithms.data.frames import Tabular, as_dataset
from algorithms.data.matching import conform
from algorithms.evaluation.costs import Costs, check_costs
from algorithms.evaluation.modes import (
    CrossValidation,
    Fold,
    PercentageSplit,
    cross_validation_folds,
    split_rows,
)
from algorithms.evaluation.predictions import Predictions, fold_priors, prior_of
from algorithms.evaluation.scores import Evaluation
from algorithms.schemes.accepts import NOMINAL, NUMERIC, Refusal, other_classes, too_many_classes
from algorithms.schemes.fixes import checked_data

MAX_CLASSES = 2_000  # a confusion matrix is classes by classes

HeldOut: TypeAlias = CrossValidation | PercentageSplit


def evaluate(
    scheme: Classifier,
    table: Tabular,
    *,
    folds: int = 10,
    seed: int = 1,
    split: float | None = None,
    test: "Tabular | None" = None,
    costs: Costs | None = None,
) -> Evaluation:
    """Cross-validate; or train on `split` percent of the rows; or test on another table.

    Args:
        scheme: The classifier.
        table: A Dataset or a DataFrame.
        folds: The number of folds.
        seed: For shuffling the rows before the folds or the split.
        split: The percentage of the rows to train on, in place of cross-validation.
        test: A table to test on, matched by column name. It overrules `split`.
        costs: A cost matrix, with a row for each actual class.
    """
    source = as_dataset(table)
    data = checked_data(scheme, source)
    check_evaluation(data, costs)
    if test is not None:
        source = as_dataset(test)
        predictions = model_predictions(scheme.train(data), prior_of(data), source)
    else:
        mode = CrossValidation(folds, seed) if split is None else PercentageSplit(split, seed)
        predictions = held_out_predictions(scheme, data, mode)
    return Evaluation(predictions.named_by(source, data), costs)


def check_evaluation(data: Dataset, costs: Costs | None) -> None:
    if data.class_count > MAX_CLASSES:
        cause = too_many_classes(data.class_attribute, MAX_CLASSES)
        raise Refusal(cause, other_classes(data, NOMINAL | NUMERIC))
    if costs and data.class_attribute.is_nominal:
        check_costs(costs, data.class_count)


def model_predictions(model: ClassifierModel, prior: Floats, rows: Dataset) -> Predictions:
    """Test a finished model on rows, matched to its columns by name."""
    data = conform(rows, model.header)
    order = np.arange(len(data), dtype=np.int32)
    return Predictions(data, order, model.distributions(data), (len(data),), prior[None, :])


def held_out_predictions(scheme: Classifier, data: Dataset, mode: HeldOut) -> Predictions:
    """Predict each test row by a model that was trained without it."""
    runner = scheme.fold_runner(data)
    prior = fold_priors(data)
    return pooled_predictions(data, data, mode, lambda fold: (runner(*fold), prior(*fold)))


def pooled_predictions(
    folded: Dataset, shown: Dataset, mode: HeldOut, test: Callable[[Fold], tuple[Floats, Floats]]
) -> Predictions:
    """Cut `folded` into folds; `test` gives a fold's distributions and its training prior."""
    if isinstance(mode, CrossValidation):
        count = mode.folds
        folds = cross_validation_folds(folded, count, JavaRandom(mode.seed))
    else:
        count, folds = 1, iter([split_rows(len(folded), mode)])
    with convergence.during(convergence.TESTING):
        answers = parallel_stream(
            lambda fold: (fold.test, *test(fold)), folds, count, Message("Testing")
        )
    rows, distributions, priors = zip(*answers, strict=True)
    return Predictions(
        shown,
        np.concatenate(rows),
        np.concatenate(distributions),
        tuple(map(len, rows)),
        np.array(priors),
    )
