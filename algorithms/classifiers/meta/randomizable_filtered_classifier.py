"""RandomizableFilteredClassifier: FilteredClassifier with a random projection by default."""

from dataclasses import dataclass, field
from typing import Annotated

from algorithms.classifiers.ensembles import BaseLearner
from algorithms.classifiers.lazy.ibk import IBk
from algorithms.classifiers.meta.filtered_classifier import FILTER_OPTION, FilteredClassifier
from algorithms.core.messages import N_
from algorithms.filters.base import Filter
from algorithms.filters.reduction.random_projection import RandomProjection


@dataclass(frozen=True, kw_only=True)
class RandomizableFilteredClassifier(FilteredClassifier):
    """Nearest neighbours on a random projection (Fradkin and Madigan, 2003)."""

    summary = N_("Project the attributes at random, then train a learner on the result.")
    help = N_("Each seed gives another projection, so it suits RandomCommittee as a member.")

    filter: Annotated[Filter, FILTER_OPTION] = field(default_factory=RandomProjection)
    classifier: BaseLearner = field(default_factory=IBk)
