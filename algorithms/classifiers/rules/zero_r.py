"""ZeroR: the baseline that ignores every attribute."""

from collections.abc import Iterator
from dataclasses import dataclass

from algorithms.classifiers.base import Classifier
from algorithms.classifiers.baseline import ZeroRModel, class_weights, fit_baseline, target_sums
from algorithms.core.formats import readable
from algorithms.core.messages import N_, Message
from algorithms.data.dataset import Dataset
from algorithms.schemes.accepts import ANYTHING, NOMINAL, NUMERIC, Accepts
from algorithms.schemes.scheme import Focus
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Table


@dataclass(frozen=True, kw_only=True)
class ZeroR(Classifier):
    """Predicts the commonest class, or the mean of a numeric one."""

    summary = N_("Always predict the commonest class, or the mean.")
    help = N_("The baseline: a model that cannot beat ZeroR has learned nothing from the inputs.")
    accepts = Accepts(inputs=ANYTHING, target=NOMINAL | NUMERIC)

    def train(self, data: Dataset) -> ZeroRModel:
        return fit_baseline(data)

    def working(self, data: Dataset, model: ZeroRModel, focus: Focus) -> Iterator[Step]:
        figures = (NamedValue(Message("Prediction"), model.answer),)
        if data.class_attribute.is_nominal:
            columns = (data.class_attribute.labels, class_weights(data))
            table = Table("", (Message("Class"), Message("Rows")), columns)
            yield Step(
                Message("The commonest class is {name}.", name=model.answer),
                tables=(table,),
                given=(table,),
                figures=figures,
                question=Message("Which class is the commonest?"),
            )
        else:
            total, weight = map(readable, target_sums(data))
            yield Step(
                Message("Predict the mean of {name}.", name=data.class_attribute.name),
                formulas=(f"{total} / {weight} = {readable(model.prediction[0])}",),
                figures=figures,
            )
