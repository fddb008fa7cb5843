"""MultiScheme: try several learners, and keep the one with the least error."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from algorithms.classifiers.base import Classifier
from algorithms.classifiers.ensembles import (
    ANY_TABLE,
    BaseLearners,
    OuterModel,
    Seed,
    check_members,
    error_name,
    error_of,
    inner_steps,
    learner_names,
)
from algorithms.classifiers.rules.zero_r import ZeroR
from algorithms.core.arrays import Floats
from algorithms.core.java_random import JavaRandom
from algorithms.core.messages import N_, Message
from algorithms.core.parallel import parallel_map
from algorithms.data.dataset import Dataset
from algorithms.evaluation.modes import cut_folds, stratified
from algorithms.schemes.command_line import describe_scheme
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.views.base import View
from algorithms.views.step import Step
from algorithms.views.table import Table


@dataclass(frozen=True, eq=False)
class SelectedModel(OuterModel, tag="multischeme/1"):
    learners: tuple[str, ...]
    names: tuple[str, ...]  # their short lines
    errors: Floats
    best: int
    cross_validated: bool

    def text(self) -> str:
        basis = "cross validation error" if self.cross_validated else "error on training data"
        return (
            f"MultiScheme selection using {basis} from the following:\n"
            + "".join(f"\t{line}\n" for line in self.learners)
            + f"Selected scheme: {self.learners[self.best]}\n\n{self.inner.text()}"
        )

    def views(self, data: Dataset) -> list[View]:
        headers, columns = (Message("Model"), error_name(data)), (self.names, self.errors)
        table = Table(Message("Learners tried"), headers, columns, marked=(self.best,))
        return [table, *super().views(data)]


@dataclass(frozen=True, kw_only=True)
class MultiScheme(Classifier):
    """Model selection by training error or by cross-validation."""

    summary = N_("Try several learners, and keep the one with the least error.")
    help = N_(
        "Without folds the error is measured on the training rows, which favours a learner that "
        "memorises them. Set numFolds to choose fairly."
    )
    accepts = replace(ANY_TABLE, weights=False)
    focuses = ("node", "row")

    folds: Annotated[
        int,
        Option(
            "-X",
            "numFolds",
            N_("The folds of its own cross-validation; 0 tests on the training rows"),
            at_least=0,
            common=True,
        ),
    ] = 0
    seed: Seed = 1
    classifiers: BaseLearners = (ZeroR(),)

    @property
    def keeps_sparse(self) -> bool:
        return True

    def check_options(self) -> None:
        check_members(self.name, self.classifiers)

    def check(self, data: Dataset) -> None:
        super().check(data)
        for learner in self.classifiers:
            learner.check(data)

    def train(self, data: Dataset) -> SelectedModel:
        rows, doing = self._ordered(data), Message("Training the models")
        if self.folds > 1:
            errors = [self._fold_error(learner, rows) for learner in self.classifiers]
        else:
            models = parallel_map(lambda learner: learner.train(rows), self.classifiers, doing)
            errors = [error_of(model.distributions(rows), rows) for model in models]
        best = int(np.nan_to_num(errors, nan=np.inf).argmin())
        return SelectedModel(
            data.header,
            self.classifiers[best].train(rows) if self.folds > 1 else models[best],
            tuple(map(describe_scheme, self.classifiers)),
            tuple(map(str, learner_names(self.classifiers))),
            np.array(errors),
            best,
            self.folds > 1,
        )

    def working(self, data: Dataset, model: SelectedModel, focus: Focus) -> Iterator[Step]:
        return inner_steps(self.classifiers[model.best], self._ordered(data), model, data, focus)

    def _ordered(self, data: Dataset) -> Dataset:
        rows = data.labelled()
        order = JavaRandom(self.seed).permutation(len(rows))
        return rows.take(stratified(rows, order, self.folds) if self.folds > 1 else order)

    def _fold_error(self, learner: Classifier, rows: Dataset) -> float:
        run, folds = (
            learner.fold_runner(rows),
            cut_folds(np.arange(len(rows), dtype=np.int32), self.folds),
        )
        answers = parallel_map(
            lambda fold: run(JavaRandom(1).shuffled(fold.train), fold.test),
            list(folds),
            Message("Testing"),
        )
        return error_of(np.concatenate(answers), rows)
