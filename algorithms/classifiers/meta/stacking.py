"""Stacking: a second learner learns how to combine the answers of the first ones."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Annotated

import numpy as np

from algorithms.classifiers.base import Classifier, ClassifierModel
from algorithms.classifiers.ensembles import (
    ANY_TABLE,
    BaseLearners,
    Folds,
    Seed,
    check_members,
    combining_step,
    comparison_views,
    learner_names,
    member_view,
)
from algorithms.classifiers.evaluate import held_out_predictions
from algorithms.classifiers.rules.zero_r import ZeroR
from algorithms.core.arrays import Floats
from algorithms.core.messages import N_, Message
from algorithms.core.parallel import parallel_map
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.evaluation.modes import CrossValidation
from algorithms.schemes.command_line import full_name
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.views.base import View
from algorithms.views.step import Step
from algorithms.views.table import Rows

_MAX_ROWS_SHOWN = 200


@dataclass(frozen=True, eq=False)
class StackedModel(ClassifierModel, tag="stacking/1"):
    learners: tuple[Classifier, ...]
    members: tuple[ClassifierModel, ...]
    meta_model: ClassifierModel
    meta_rows: Dataset  # the start of what `meta_model` was trained on

    def distributions(self, data: Dataset) -> Floats:
        answers = [member.distributions(data) for member in self.members]
        return self.meta_model.distributions(_meta_table(self.learners, answers, data))

    def text(self) -> str:
        members = "".join(f"{member.text()}\n\n" for member in self.members)
        meta = self.meta_model.text()
        return f"Stacking\n\nBase classifiers\n\n{members}\n\nMeta classifier\n\n{meta}"

    def views(self, data: Dataset) -> list[View]:
        meta_model = member_view(self.meta_model, Message("Meta classifier"))
        return [meta_model, *comparison_views(self, self.learners, self.members, data)]


@dataclass(frozen=True, kw_only=True)
class Stacking(Classifier):
    """Stacked generalisation (Wolpert, 1992)."""

    summary = N_("Train several learners, and a further one on their answers.")
    help = N_(
        "The answers come from a cross-validation, so the meta classifier learns how far each "
        "learner can be trusted on rows that it has not seen."
    )
    accepts = ANY_TABLE
    focuses = ("row",)

    folds: Folds = 10
    meta: Annotated[
        Classifier,
        Option("-M", "metaClassifier", N_("The learner that combines the answers"), common=True),
    ] = field(default_factory=ZeroR)
    seed: Seed = 1
    classifiers: BaseLearners = field(default_factory=lambda: (ZeroR(),))

    @property
    def passes_rows_to(self) -> tuple[Classifier, ...]:
        return (*self.classifiers, self.meta)

    @property
    def keeps_sparse(self) -> bool:
        return True

    def check(self, data: Dataset) -> None:
        super().check(data)
        check_members(self.name, self.classifiers)
        for learner in self.classifiers:
            learner.check(data)

    def train(self, data: Dataset) -> StackedModel:
        rows, mode = data.labelled(), CrossValidation(self.folds, self.seed)
        held_out = [held_out_predictions(learner, rows, mode) for learner in self.classifiers]
        rows = rows.take(held_out[0].rows)
        table = _meta_table(self.classifiers, [p.distributions for p in held_out], rows)
        meta_model, doing = self.meta.fit(table), Message("Training the models")
        members = parallel_map(lambda learner: learner.train(rows), self.classifiers, doing)
        first = table.take(np.arange(min(len(table), _MAX_ROWS_SHOWN), dtype=np.int32))
        return StackedModel(data.header, self.classifiers, tuple(members), meta_model, first)

    def working(self, data: Dataset, model: StackedModel, focus: Focus) -> Iterator[Step]:
        if focus.row is None:
            yield Step(
                Message(
                    "Cross-validate each learner in {folds} folds. The answers become the "
                    "attributes on which {name} is trained.",
                    folds=self.folds,
                    name=self.meta.name,
                ),
                picture=Rows("", model.meta_rows),
            )
        names = learner_names(self.classifiers)
        for number, row in focus.rows(data):
            sentence = Message(
                "Give the answers for row {number} to {name}.",
                number=number + 1,
                name=self.meta.name,
            )
            yield combining_step(sentence, row, model.members, names, model)


def _meta_table(learners: tuple[Classifier, ...], answers: list[Floats], data: Dataset) -> Dataset:
    target = data.class_attribute
    endings = [f":{label}" for label in target.labels] or [""]
    attributes = [
        Attribute(f"{full_name(learner)}-{place}{ending}")
        for place, learner in enumerate(learners, 1)
        for ending in endings
    ]
    columns = [column for answer in answers for column in answer.T]
    return replace(
        data,
        attributes=(*attributes, target),
        columns=(*columns, data.target),
        class_index=len(columns),
        sparse=False,
    )
