"""A model together with the filters that its data went through, ready for raw new rows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from algorithms.classifiers.base import Classifier, ClassifierModel, likeliest
from algorithms.clusterers.base import Clusterer, ClusterModel
from algorithms.core.arrays import Floats
from algorithms.core.messages import Message, PukekoError
from algorithms.core.stored import Stored
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.data.frames import Tabular, as_dataset
from algorithms.evaluation.costs import Costs
from algorithms.evaluation.predictions import prior_of
from algorithms.evaluation.scores import Evaluation
from algorithms.evaluation.testing import check_evaluation, model_predictions
from algorithms.filters.history import Preparation, Stage
from algorithms.filters.preparing import FilterStep, prepare
from algorithms.runs.base import Request
from algorithms.schemes.scheme import Model, Scheme

_MOST_PROBABILITY_COLUMNS = 50


@dataclass(frozen=True, eq=False)
class Predictor(Stored):
    """What a model file holds. `filtered` says whether new rows have been filtered already."""

    scheme: Scheme
    model: ClassifierModel | ClusterModel
    preparation: Preparation
    prior: Floats | None = None  # a classifier's baseline, for its relative errors

    @classmethod
    def of(cls, request: Request, model: Model) -> "Predictor":
        return cls._made(
            request.scheme, model, request.training_data(), Preparation.of(request.history)
        )

    @classmethod
    def fit(
        cls, scheme: Classifier | Clusterer, table: Tabular, filters: Sequence[FilterStep] = ()
    ) -> "Predictor":
        """Filter the table as `prepare` does, train on it, and remember both."""
        opened = as_dataset(table)
        data, history = prepare(opened, filters)
        if opened.class_index is None and not scheme.accepts.target:
            data = data.with_class(None)  # a clusterer leaves out only a class that was chosen
        data = scheme.prepared(data)
        return cls._made(scheme, scheme.train(data), data, Preparation.of(history))

    @classmethod
    def _made(
        cls, scheme: Scheme, model: Model, data: Dataset, filters: Preparation
    ) -> "Predictor":
        if not isinstance(model, ClassifierModel | ClusterModel):
            raise PukekoError(Message("{scheme} makes no model for new rows.", scheme=scheme.name))
        return cls(
            scheme, model, filters, prior_of(data) if isinstance(model, ClassifierModel) else None
        )

    @property
    def raw_header(self) -> Dataset:
        """The columns that a new row needs."""
        return self.preparation.raw_header(self.model.header)

    def typed_row(self, cells: Mapping[str, str]) -> Dataset:
        """One raw row from its cells as text, by attribute. Any that are left out are missing."""
        from algorithms.filters.cells import cell_values

        header = self.raw_header
        pairs = [cell_values(each, [cells.get(each.name, "")]) for each in header.attributes]
        attributes, columns = zip(*pairs, strict=True)
        return Dataset(attributes, columns)

    def stage_of(self, rows: Dataset) -> Stage:
        return self.preparation.stage_of(rows, self.model.header)

    def ready(self, rows: Tabular, filtered: bool | None = None) -> Dataset:
        """The rows as the model reads them."""
        return self.preparation.ready(as_dataset(rows), self.model.header, filtered)

    def predict(self, rows: Tabular, filtered: bool | None = None) -> NDArray[Any]:
        return self.model.predict(self.ready(rows, filtered))

    def evaluate(
        self, rows: Tabular, filtered: bool | None = None, costs: Costs | None = None
    ) -> Evaluation:
        if not isinstance(self.model, ClassifierModel) or self.prior is None:
            raise PukekoError(Message("Only a classifier can be scored on a test set."))
        check_evaluation(self.model.header, costs)
        table = as_dataset(rows)
        predictions = model_predictions(self.model, self.prior, self.ready(table, filtered))
        predictions = predictions.named_by(table, self.model.header)
        return Evaluation(predictions, costs if predictions.is_nominal else None)

    def label(self, rows: Tabular, filtered: bool | None = None) -> Dataset:
        """The rows as given, followed by columns for the prediction and its probabilities."""
        table = as_dataset(rows)
        for attribute, values in self.answers(self.ready(table, filtered)):
            name = attribute.name
            while name in table.names:
                name += "_"
            column = Attribute(name, attribute.kind, attribute.labels, attribute.date_format)
            table = table.with_column(len(table.columns), column, values)
        return table

    def answers(self, ready: Dataset) -> Iterator[tuple[Attribute, Floats]]:
        """The prediction as a column, then any probabilities."""
        if isinstance(self.model, ClusterModel):
            names = (f"cluster{number}" for number in range(self.model.cluster_count))
            yield Attribute.nominal("cluster", names), _as_column(self.model.assign(ready))
            return
        target, spread = self.model.header.class_attribute, self.model.distributions(ready)
        predicted = Attribute(
            f"predicted {target.name}", target.kind, target.labels, target.date_format
        )
        if not target.is_nominal:
            yield predicted, spread[:, 0]
            return
        yield predicted, _as_column(likeliest(spread))
        if len(target.labels) > _MOST_PROBABILITY_COLUMNS:
            yield Attribute("probability"), spread.max(axis=1)
        else:
            yield from (
                (Attribute(f"P({name})"), spread[:, i]) for i, name in enumerate(target.labels)
            )


def _as_column(codes: NDArray[np.int32]) -> Floats:
    return np.where(codes < 0, np.nan, codes)
