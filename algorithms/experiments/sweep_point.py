"""One setting of a sweep: a learner, and how much of each training part it sees, and how clean."""

import math
from dataclasses import dataclass
from typing import Annotated

from algorithms.classifiers.base import Classifier, ClassifierModel
from algorithms.classifiers.ensembles import reseeded
from algorithms.classifiers.seeding import RowSeeds
from algorithms.data.dataset import Dataset
from algorithms.data.frames import Tabular
from algorithms.filters.noise import AddNoise
from algorithms.schemes.options import Option


@dataclass(frozen=True, kw_only=True)
class SweepPoint(Classifier):
    """An experiment scores it on the rows that it learnt from, as well as on the test rows."""

    classifier: Annotated[Classifier, Option("-W", "classifier", "")]
    size: Annotated[float, Option("--sweep", "size", "", above=0, at_most=100)] = 100.0
    noise: Annotated[int, Option("--noise", "noise", "", at_least=0, at_most=100)] = 0

    def prepared(self, table: Tabular) -> Dataset:
        return self.classifier.prepared(table)

    def training_rows(self, data: Dataset) -> Dataset:
        """A training part comes shuffled, so its first rows are a sample that grows with `size`."""
        if self.size < 100:
            data = data.take(slice(max(math.floor(len(data) * self.size / 100 + 0.5), 1)))
        if not self.noise:
            return data
        target = data.index_of(data.class_attribute.name) + 1
        noise = AddNoise(attribute=str(target), percent=self.noise)
        # Seeded as inside FilteredClassifier, which is how handouts add noise.
        return reseeded(noise, RowSeeds(data).random(1)).changed(data)

    def train(self, data: Dataset) -> ClassifierModel:
        return self.classifier.train(self.training_rows(data))
