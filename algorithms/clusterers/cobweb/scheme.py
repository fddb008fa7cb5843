"""Cobweb."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

from algorithms.clusterers.base import Clusterer, check_total_weight, extremes
from algorithms.clusterers.cobweb.category_utility import SQUARED_NORMAL_INTEGRAL
from algorithms.clusterers.cobweb.fit import MERGES, SPLITS, ConceptTreeBuilder
from algorithms.clusterers.cobweb.model import CobwebModel
from algorithms.clusterers.cobweb.working import cobweb_steps
from algorithms.core import progress
from algorithms.core.arrays import flagged
from algorithms.core.java_random import JavaRandom
from algorithms.core.messages import N_, Message
from algorithms.data.dataset import Dataset
from algorithms.schemes.options import Option, Role
from algorithms.schemes.scheme import Focus
from algorithms.views.step import Step

_ROWS_A_REPORT = 2_000


@dataclass(frozen=True, kw_only=True)
class Cobweb(Clusterer):
    """COBWEB (Fisher, 1987), with numbers as in CLASSIT (Gennari, Langley and Fisher, 1989)."""

    summary = N_("COBWEB: grow a hierarchy of concepts, one row at a time, by category utility.")
    help = N_(
        "At each concept a row starts a new child, joins the best one, merges the best two or "
        "splits the best, whichever gives the highest category utility. The order of the rows "
        "matters. Raise the cutoff for a smaller hierarchy."
    )
    focuses = ("row", "node")
    ignored_flags = {"-save-data": 0}

    acuity: Annotated[
        float,
        Option(
            "-A",
            "acuity",
            N_("The least standard deviation of a number in a concept"),
            at_least=1e-100,
            common=True,
        ),
    ] = 1.0
    cutoff: Annotated[
        float,
        Option(
            "-C",
            "cutoff",
            N_("The least category utility for which a concept keeps its children"),
            at_least=0,
            common=True,
        ),
    ] = 0.01 * SQUARED_NORMAL_INTEGRAL
    seed: Annotated[
        int,
        Option("-S", "seed", N_("The seed for the rows' order; -1 keeps the file's"), common=True),
    ] = 42
    partition: Annotated[
        str,
        Option(
            "-partition",
            "partitionToScore",
            N_("Groups of rows whose category utility the working begins with, such as 1,2; 3-5"),
            role=Role.LINES,
            own=True,
        ),
    ] = ""

    def train(self, data: Dataset) -> CobwebModel:
        builder = self.builder(data)
        rows = len(builder.order)
        while builder.placed < rows:
            progress.report(Message("Building the model"), builder.placed / rows)
            builder.place(min(builder.placed + _ROWS_A_REPORT, rows))
        merges, splits = builder.arrays.counters[[MERGES, SPLITS]].tolist()
        return CobwebModel(data.header, builder.concepts()[0], self.acuity, merges, splits)

    def builder(self, data: Dataset) -> ConceptTreeBuilder:
        extremes(data)
        check_total_weight(data)
        order = flagged(data.weights > 0)
        if self.seed >= 0:
            order = JavaRandom(self.seed).shuffled(order)
        return ConceptTreeBuilder(data, order, self.acuity, self.cutoff)

    def working(self, data: Dataset, model: CobwebModel, focus: Focus) -> Iterator[Step]:
        return cobweb_steps(self.builder(data), data, model, self.partition, focus)
