"""A model together with the filters that its data went through, ready for raw new rows."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from algorithms.classifiers.base import Classifier, ClassifierModel
from algorithms.classifiers.evaluate import check_evaluation, model_predictions
from algorithms.clusterers.base import Clusterer, ClusterModel
from algorithms.core import convergence
from algorithms.core.arrays import Floats
from algorithms.core.messages import Message, PukekoError
from algorithms.core.rewriting import rewritten
from algorithms.core.stored import Stored
from algorithms.data import notes
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.data.frames import Tabular, as_dataset
from algorithms.evaluation.costs import Costs
from algorithms.evaluation.predictions import prior_of
from algorithms.evaluation.scores import Evaluation
from algorithms.filters.base import Applied
from algorithms.filters.history import FilterStage, FilterStep, Preparation, prepare
from algorithms.runs.base import Request
from algorithms.runs.withheld_labels import WithheldLabels, withhold
from algorithms.schemes.command_line import without_folders
from algorithms.schemes.fixes import checked_data
from algorithms.schemes.scheme import Model, Scheme
from algorithms.stats.probability import likeliest

_MOST_PROBABILITY_COLUMNS = 50
_ROWS_TRIED = 500


@dataclass(frozen=True, eq=False)
class Predictor(Stored, tag="predictor/1"):
    """What a model file holds. `filtered` says whether new rows have been filtered already."""

    scheme: Scheme
    model: ClassifierModel | ClusterModel
    preparation: Preparation = field(default_factory=Preparation)
    prior: Floats | None = None  # a classifier's baseline, for its relative errors
    withheld: WithheldLabels | None = None
    unconverged: tuple[Message, ...] = ()  # the solvers that stopped short in making it

    @classmethod
    def of(cls, request: Request, model: Model, unconverged: Sequence[Message] = ()) -> "Predictor":
        """Fit to hand on: it holds only what it needs to predict."""
        made = cls.whole(request, model)._reduced(request.history, request.training_data())
        return replace(made, unconverged=convergence.of_model([*request.unconverged, *unconverged]))

    @classmethod
    def whole(cls, request: Request, model: Model) -> "Predictor":
        """Quick to make, and with every label: for use beside its data, and not for saving."""
        return cls._made(request.scheme, model, request.training_data(), request.history)

    @classmethod
    def fit(
        cls, scheme: Classifier | Clusterer, table: Tabular, filters: Sequence[FilterStep] = ()
    ) -> "Predictor":
        """Filter the table as `prepare` does, train on it, and remember both."""
        opened = as_dataset(table)
        with convergence.collecting(passing_on=True) as unconverged:
            data, history = prepare(opened, filters)
            if opened.class_index is None and not scheme.accepts.target:
                data = data.with_class(None)  # a clusterer leaves out only a class that was chosen
            data = checked_data(scheme, data)
            model = scheme.train(data)
        made = cls._made(scheme, model, data, history)._reduced(history, data)
        return replace(made, unconverged=convergence.of_model(unconverged))

    @classmethod
    def _made(
        cls, scheme: Scheme, model: Model, data: Dataset, history: Sequence[Applied]
    ) -> "Predictor":
        if not isinstance(model, ClassifierModel | ClusterModel):
            raise PukekoError(Message("{scheme} makes no model for new rows.", scheme=scheme.name))
        prior = prior_of(data) if isinstance(model, ClassifierModel) else None
        return cls(scheme, model, Preparation.of(history, model.header), prior)

    def _reduced(self, history: Sequence[Applied], data: Dataset) -> "Predictor":
        """Without folders, dropped columns, or the labels of deleted rows."""
        from algorithms.runs.redaction import private_labels, trimmed

        plain = rewritten(
            replace(self, model=trimmed(self.model)),
            lambda part: without_folders(part) if isinstance(part, Scheme) else part,
            (Scheme, Dataset),
        )
        columns = private_labels(history, self.model, data)
        if not columns:
            return plain
        rows = history[-len(self.preparation.filters)].before if self.preparation.filters else data
        for each in plain.raw_header.attributes:
            if each.name not in rows.names:  # typed in at a later step
                rows = rows.with_column(len(rows.columns), each, np.full(len(rows), np.nan))
        if reduced := plain._withholding(set().union(*columns), rows):
            return reduced
        # A filter looks inside some column's labels, as for their words. Those stay.
        reduced, hidden = plain, set[str]()
        for labels in columns:
            if better := plain._withholding(hidden | labels, rows):
                reduced, hidden = better, hidden | labels
        return reduced

    def _withholding(self, labels: set[str], rows: Dataset) -> "Predictor | None":
        """None if `rows` would then fare differently."""
        with suppress(PukekoError):
            changed, withheld = withhold(self, labels)
            changed = replace(changed, withheld=withheld)
            if withheld is None or changed._outcome(rows) == self._outcome(rows):
                return changed
        return None

    def _outcome(self, rows: Dataset) -> list[bytes] | None:
        """All the rows as the model reads them, and its answers for some. None is a refusal."""
        with suppress(PukekoError):
            ready = self.ready(rows, filtered=False)
            answers = (values for _attribute, values in self.answers(ready.thinned(_ROWS_TRIED)))
            return [values.tobytes() for values in (*ready.arrays(), *answers)]
        return None

    def _recognised(self, rows: Dataset) -> Dataset:
        if self.withheld is None:
            return rows
        return self.withheld.applied_to(rows, self.preparation.raw_header(self.model.header))

    @property
    def raw_header(self) -> Dataset:
        """The columns that a new row needs."""
        header = self.preparation.raw_header(self.model.header)
        return self.withheld.left_out_of(header) if self.withheld else header

    def typed_row(self, cells: Mapping[str, str]) -> Dataset:
        """One raw row from its cells as text, by attribute. Any that are left out are missing."""
        from algorithms.filters.cells import cell_values

        header = self.raw_header
        pairs = [cell_values(each, [cells.get(each.name, "")]) for each in header.attributes]
        attributes, columns = zip(*pairs, strict=True)
        return Dataset(attributes, columns)

    def stage_of(self, rows: Dataset) -> FilterStage:
        return self.preparation.stage_of(self._recognised(rows), self.model.header)

    def ready(self, rows: Tabular, filtered: bool | None = None) -> Dataset:
        """The rows as the model reads them."""
        return self.preparation.ready(
            self._recognised(as_dataset(rows)), self.model.header, filtered
        )

    def mismatches(self, rows: Dataset, filtered: bool | None = None) -> tuple[Message, ...]:
        """The labels in `rows` that the training data lacks, which `ready` takes as missing."""
        return self.preparation.mismatches(self._recognised(rows), self.model.header, filtered)

    def ready_and_told(self, rows: Tabular, filtered: bool | None = None) -> Dataset:
        """`ready`, with its mismatches told to the user as a file's notes are."""
        table = as_dataset(rows)
        ready = self.ready(table, filtered)
        notes.tell(table.relation, self.mismatches(table, filtered))
        return ready

    def predict(self, rows: Tabular, filtered: bool | None = None) -> NDArray[Any]:
        return self.model.predict(self.ready_and_told(rows, filtered))

    def evaluate(
        self, rows: Tabular, filtered: bool | None = None, costs: Costs | None = None
    ) -> Evaluation:
        if not isinstance(self.model, ClassifierModel) or self.prior is None:
            raise PukekoError(Message("Only a classifier can be scored on a test set."))
        check_evaluation(self.model.header, costs)
        table = as_dataset(rows)
        predictions = model_predictions(
            self.model, self.prior, self.ready_and_told(table, filtered)
        )
        predictions = predictions.named_by(table, self.model.header)
        return Evaluation(predictions, costs if predictions.is_nominal else None)

    def label(self, rows: Tabular, filtered: bool | None = None) -> Dataset:
        """The rows as given, followed by columns for the prediction and its probabilities."""
        table = as_dataset(rows)
        for attribute, values in self.answers(self.ready_and_told(table, filtered)):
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
