"""Weka's names for ways to find neighbours. Here each only carries a distance."""

from dataclasses import dataclass, field
from typing import Annotated

from algorithms.core.messages import N_
from algorithms.distances.base import Distance
from algorithms.distances.minkowski import EuclideanDistance
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Scheme


@dataclass(frozen=True, kw_only=True)
class NearestNeighbourSearch(Scheme):
    family = "neighbours"
    summary = N_("Find the exact nearest neighbours.")
    help = N_(
        "All of Weka's searches find the same neighbours. Whichever is named, Pukeko takes the "
        "quickest way for the data."
    )

    distance: Annotated[
        Distance, Option("-A", "distanceFunction", N_("The distance between rows"), common=True)
    ] = field(default_factory=EuclideanDistance)


@dataclass(frozen=True, kw_only=True)
class LinearNNSearch(NearestNeighbourSearch):
    """Accepted for Weka's command lines; only its distance is used."""

    ignored_flags = {"-P": 0}


@dataclass(frozen=True, kw_only=True)
class KDTree(NearestNeighbourSearch):
    """Accepted for Weka's command lines; only its distance is used."""

    ignored_flags = {"-P": 0, "-S": 1, "-W": 1, "-L": 1, "-N": 0}


@dataclass(frozen=True, kw_only=True)
class BallTree(NearestNeighbourSearch):
    """Accepted for Weka's command lines; only its distance is used."""

    ignored_flags = {"-P": 0, "-C": 1}


@dataclass(frozen=True, kw_only=True)
class CoverTree(NearestNeighbourSearch):
    """Accepted for Weka's command lines; only its distance is used."""

    ignored_flags = {"-P": 0, "-B": 1}
