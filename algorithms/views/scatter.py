"""The rows of a dataset on two attributes that the reader chooses."""

from dataclasses import dataclass

from algorithms.core.arrays import Floats
from algorithms.data.dataset import Dataset
from algorithms.views.base import Groups, View


@dataclass(frozen=True, eq=False)
class Scatter(View, tag="view.scatter/1"):
    """Clusters, classifier errors, outliers and plain data all use this one plot."""

    data: Dataset
    x: int  # the attributes that it opens on
    y: int
    colours: Groups | None = None
    shapes: Groups | None = None  # right and wrong; core, border and noise; outliers
    strengths: Floats | None = None  # from 0 to 1 for each row: how surely it has its colour
    centres: Floats | None = None  # colours by attributes of `data`; NaN where there is none
    spreads: Floats | None = None  # deviations, in the same shape, drawn as ellipses
