"""ClassificationViaRegression: a regression for each class, on a column of 0 and 1."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from algorithms.classifiers.base import Classifier, ClassifierModel
from algorithms.classifiers.ensembles import (
    ANY_NOMINAL_CLASS,
    BaseLearner,
    Wrapper,
    answer_of,
    members_view,
    normalised,
    with_target,
)
from algorithms.classifiers.meta.boosting import member_outputs
from algorithms.classifiers.trees.m5p import M5P
from algorithms.core.arrays import Floats
from algorithms.core.messages import N_, Message
from algorithms.core.parallel import parallel_map
from algorithms.data.dataset import Dataset
from algorithms.schemes.scheme import Focus
from algorithms.views.base import View
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Table


@dataclass(frozen=True, eq=False)
class ClassRegressions(ClassifierModel, tag="classificationviaregression/1"):
    members: tuple[ClassifierModel, ...]

    def outputs(self, data: Dataset) -> Floats:
        """Rows by classes."""
        rows = with_target(data, np.full(len(data), np.nan))
        return np.column_stack([member_outputs(member, rows) for member in self.members])

    def distributions(self, data: Dataset) -> Floats:
        return normalised(self.outputs(data).clip(0, 1))

    def text(self) -> str:
        return "Classification via Regression\n\n" + "".join(
            f"Classifier for class with index {place}:\n\n{member.text()}\n\n"
            for place, member in enumerate(self.members)
        )

    def views(self, data: Dataset) -> list[View]:
        return [members_view(self.members, self.header.class_attribute.labels)]


@dataclass(frozen=True, kw_only=True)
class ClassificationViaRegression(Wrapper):
    """Multiresponse regression (Frank and others, 1998)."""

    summary = N_("Classify with a regression for each class, and take the largest output.")
    help = N_(
        "Each regression predicts 1 for its own class and 0 for the others. The outputs are held "
        "between 0 and 1, and scaled to add up to 1."
    )
    accepts = ANY_NOMINAL_CLASS
    focuses = ("row",)

    classifier: BaseLearner = field(default_factory=M5P)

    @property
    def passes_rows_to(self) -> tuple[Classifier, ...]:
        return (self.classifier,)

    def like_member_rows(self, data: Dataset) -> Dataset:
        return _indicated(data, 0)

    def train(self, data: Dataset) -> ClassRegressions:
        rows = data.labelled()
        members = parallel_map(
            lambda label: self.classifier.train(_indicated(rows, label)),
            range(data.class_count),
            Message("Training the models"),
        )
        return ClassRegressions(data.header, tuple(members))

    def working(self, data: Dataset, model: ClassRegressions, focus: Focus) -> Iterator[Step]:
        headers = (Message("Class"), Message("Output"), Message("Probability"))
        for number, row in focus.rows(data):
            shares = model.distributions(row)[0]
            columns = data.class_attribute.labels, model.outputs(row)[0], shares
            table = Table("", headers, columns, marked=(int(shares.argmax()),))
            yield Step(
                Message(
                    "Hold each class’s output for row {number} between 0 and 1, and scale them to "
                    "add up to 1.",
                    number=number + 1,
                ),
                tables=(table,),
                given=(table.blanked(2),),
                figures=(NamedValue(Message("Prediction"), answer_of(row, shares)),),
            )


def _indicated(data: Dataset, label: int) -> Dataset:
    return with_target(data, np.where(np.isnan(data.target), np.nan, data.target == label))
