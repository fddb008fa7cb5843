"""FilteredClassifier: a filter and a learner as one, so that test rows never shape the filter."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Annotated

import numpy as np

from algorithms.classifiers.base import Classifier
from algorithms.classifiers.ensembles import (
    ANY_TABLE,
    BaseLearner,
    OuterModel,
    Seed,
    inner_steps,
    resampled_if_needed,
    reseeded,
    unweighted,
)
from algorithms.classifiers.seeding import RowSeeds
from algorithms.core.arrays import Floats
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.data.arff.writer import arff_chunks
from algorithms.data.dataset import Dataset
from algorithms.data.identifiers import with_blank_identifiers
from algorithms.filters.base import Applied, Filter, FittedFilter, applied
from algorithms.filters.discretize.supervised import SupervisedDiscretize
from algorithms.schemes.command_line import describe_scheme
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.views.base import View
from algorithms.views.step import Step

FILTER_OPTION = Option("-F", "filter", N_("A filter and its options"), common=True)


@dataclass(frozen=True, eq=False)
class FilteredModel(OuterModel, tag="filteredclassifier/1"):
    filter: FittedFilter
    heading: str  # down to the title of the filtered header

    def seen(self, data: Dataset) -> Dataset:
        filtered, names = self.filter.transform(self.unfiltered(data)), self.inner.header.names
        return filtered if filtered.names == names else filtered.select(names)

    def distributions(self, data: Dataset) -> Floats:
        # So that no filter can copy the answer into the inputs of a row under test.
        target = data.class_attribute
        hidden = data.with_column(data.index_of(target.name), target, np.full(len(data), np.nan))
        return super().distributions(hidden)

    def views(self, data: Dataset) -> list[View]:
        return [*super().views(data), *self.filter.views(self.unfiltered(data))]

    def text(self) -> str:
        header = next(arff_chunks(self.inner.header))
        return f"{self.heading}\n{header}\n\nClassifier Model\n{self.inner.text()}"

    def unfiltered(self, data: Dataset) -> Dataset:
        """In the filter's layout, which may have a blank column for each identifier."""
        if len(data.names) == len(self.filter.header.names):
            return data
        return with_blank_identifiers(data, self.header)


def _j48() -> Classifier:
    # Saving any model imports this module, and should not wait for the tree engine.
    from algorithms.classifiers.trees.j48 import J48

    return J48()


@dataclass(frozen=True, kw_only=True)
class FilteredClassifier(Classifier):
    """A filter and a learner, both fitted on the training rows alone."""

    summary = N_("Fit a filter on the training rows alone, then train a learner on the result.")
    help = N_(
        "This is the fair way to cross-validate with a filter that reads the class. New rows go "
        "through the same fitted filter."
    )
    accepts = ANY_TABLE
    focuses = ("node", "row")
    ignored_flags = {"-doNotCheckForModifiedClassAttribute": 0}

    filter: Annotated[Filter, FILTER_OPTION] = field(default_factory=SupervisedDiscretize)
    seed: Seed = 1
    classifier: BaseLearner = field(default_factory=_j48)

    @property
    def keeps_sparse(self) -> bool:
        return True

    def check(self, data: Dataset) -> None:
        super().check(data)
        if self.filter.names_rows:
            raise PukekoError(
                Message(
                    "{name} names rows by number, which differ in each fold.", name=self.filter.name
                )
            )
        self.filter.check(with_blank_identifiers(unweighted(data), data))

    def train(self, data: Dataset) -> FilteredModel:
        step, learner, rows = self._stages(data)
        heading = (
            f"{self.name} using {describe_scheme(learner)} on data filtered through "
            f"{describe_scheme(step.scheme)}\n\nFiltered Header"
        )
        return FilteredModel(data.header, learner.fit(rows), step.fitted, heading)

    def working(self, data: Dataset, model: FilteredModel, focus: Focus) -> Iterator[Step]:
        step, learner, rows = self._stages(data)
        if focus.node is None and focus.row is None:
            yield from step.scheme.working(step.before, step.fitted, Focus())
        yield from inner_steps(learner, learner.prepared(rows), model, data, focus)

    def _stages(self, data: Dataset) -> tuple[Applied, Classifier, Dataset]:
        """The fitted filter, the learner and its rows. As in Weka, a row's text seeds both."""
        random = RowSeeds(data).random(self.seed)
        rows = resampled_if_needed(self.filter, data, random)
        step = applied(reseeded(self.filter, random), with_blank_identifiers(rows, data))
        if step.after.class_index is None or step.after.class_attribute != data.class_attribute:
            raise PukekoError(
                Message(
                    "{name} removes or changes the class. Apply it in Preprocess instead.",
                    name=self.filter.name,
                )
            )
        if data.left_out and _made_from_blanks(step):
            raise PukekoError(
                Message(
                    "{filter} cannot read the identifier {names} inside FilteredClassifier. "
                    "Apply it in Preprocess instead.",
                    filter=self.filter.name,
                    names=", ".join(attribute.name for _place, attribute in data.left_out),
                )
            )
        rows = resampled_if_needed(self.classifier, step.after, random)
        return step, reseeded(self.classifier, random), rows


def _made_from_blanks(step: Applied) -> bool:
    """Whether the filter made a new input with no known value, as a join on a blank key does."""
    before, after = step.before, step.after
    known = {before.names[column] for column in before.inputs}
    new = (column for column in after.inputs if after.names[column] not in known)
    return any(after.missing_counts[column] == len(after) > 0 for column in new)
