"""CorrelationAttributeEval: Pearson's correlation with the class."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from algorithms.core.arrays import Floats, Indices, divided
from algorithms.core.formats import rounded
from algorithms.core.messages import N_, Message
from algorithms.data.dataset import Dataset
from algorithms.schemes.accepts import NOMINAL, NUMERIC, Accepts, Offer, Refusal
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.selection.base import AttributeEvaluator, class_column, column_blocks
from algorithms.selection.contingency import check_table_size
from algorithms.selection.model import ChosenAttributes
from algorithms.selection.searches import Merits
from algorithms.selection.working import merit_step, merits_to_work
from algorithms.stats.contingency import cross_table
from algorithms.stats.describe import KnownValues, typical_value
from algorithms.views.step import Step, with_rules
from algorithms.views.table import Table

_LABELS_SHOWN = 50


class Correlations:
    """Pearson's r between columns of any kind. A label counts as a column of 0 and 1.

    A missing value is taken as the mean or the commonest label, or as a label of its own.
    """

    def __init__(self, data: Dataset, *, missing_apart: bool = False) -> None:
        self._rows = len(data)
        numbers = data.numeric_columns
        self._place = {column: place for place, column in enumerate(numbers)}
        self._scores = np.zeros((len(numbers), len(data)))  # z-scores; all 0 for a constant
        self._codes: dict[int, Indices] = {}
        self.shares: dict[int, Floats] = {}
        self.deviations = np.zeros(len(data.attributes))
        for column, attribute in enumerate(data.attributes):
            if attribute.is_numeric:
                self._standardise(data, column)
                continue
            apart = missing_apart or not attribute.labels
            gap = len(attribute.labels) if apart else typical_value(data, column)
            codes = np.nan_to_num(data.columns[column], nan=gap).astype(np.int32)
            shares = np.bincount(codes, minlength=len(attribute.labels)) / max(len(data), 1)
            self._codes[column], self.shares[column] = codes, shares
            self.deviations[column] = np.sqrt((shares**2 * (1 - shares)).sum())

    def with_column(self, columns: Sequence[int], other: int, *, jointly: bool = False) -> Floats:
        """Signed between two numbers; otherwise the sizes, averaged by the labels' shares.

        `jointly` weighs two labels by how often they meet, and not by their shares' product.
        """
        found = np.zeros(len(columns))
        products = self._scores @ self._scores[self._place[other]] if other in self._place else None
        for place, column in enumerate(columns):
            if products is not None and column in self._place:
                found[place] = products[self._place[column]] / max(self._rows, 1)
            elif column in self._place:
                found[place] = self.by_label(other, column) @ self.shares[other]
            else:
                found[place] = self.by_label(column, other, jointly=jointly) @ self.shares[column]
        return found

    def by_label(self, column: int, other: int, *, jointly: bool = False) -> Floats:
        """The size of the correlation of each label of a nominal column with another column."""
        codes, shares, rows = self._codes[column], self.shares[column], max(self._rows, 1)
        deviations = np.sqrt(shares * (1 - shares))
        if other in self._place:
            sums = np.bincount(codes, self._scores[self._place[other]], len(shares))
            return divided(np.abs(sums) / rows, deviations)
        theirs = self.shares[other]
        joint = cross_table(codes, self._codes[other], (len(shares), len(theirs))) / rows
        sizes = divided(
            np.abs(joint - np.outer(shares, theirs)),
            np.outer(deviations, np.sqrt(theirs * (1 - theirs))),
        )
        return divided((sizes * joint).sum(axis=1), shares) if jointly else sizes @ theirs

    def _standardise(self, data: Dataset, column: int) -> None:
        values = data.columns[column]
        if np.isinf(values).any():
            raise Refusal(
                Message(
                    "{name} has infinite values, so it has no correlation.", name=data.names[column]
                ),
                [Offer.remove(data, column)] if column != data.class_index else [],
            )
        known = KnownValues.of(data, column)
        # Filling the gaps with the mean adds rows and no spread.
        deviation = known.population_deviation * np.sqrt(known.weight / max(len(data), 1))
        if deviation > 0:
            self.deviations[column] = deviation
            self._scores[self._place[column]] = np.nan_to_num(
                (values / 2 - known.mean / 2) / deviation * 2
            )


@dataclass(frozen=True, kw_only=True)
class CorrelationAttributeEval(AttributeEvaluator):
    """Ranks attributes by Pearson's r with the class."""

    summary = N_("Judge each attribute by its Pearson correlation with the class.")
    help = N_(
        "Each label counts as a column of 0 and 1, and the sizes of those correlations are "
        "averaged by how common the labels are. Between two numbers the sign is kept, so a "
        "strong negative correlation ranks last unless you ask for its size."
    )
    accepts = Accepts(target=NOMINAL | NUMERIC, weights=False, min_inputs=1)
    heading = "Correlation Ranking Filter"

    detailed: Annotated[
        bool, Option("-D", "outputDetailedInfo", N_("List the correlation of each label"))
    ] = False
    unsigned: Annotated[
        bool,
        Option("-absolute", "absolute", N_("Rank by the size of the correlation"), own=True),
    ] = False

    @property
    def keeps_sparse(self) -> bool:
        return True

    def check(self, data: Dataset) -> None:
        super().check(data)
        check_table_size(data, [class_column(data)])

    def scoring(self, data: Dataset) -> Merits:
        found, details = [], []
        for block in column_blocks(data.labelled(), data.inputs):
            correlations, target = Correlations(block), class_column(block)
            found.append(correlations.with_column(block.inputs, target))
            for column in block.inputs * self.detailed:
                if (attribute := block.attributes[column]).is_nominal:
                    sizes = zip(
                        attribute.labels, correlations.by_label(column, target), strict=False
                    )
                    details += ["", attribute.name, *(f"\t{k}: {rounded(r, 6)}" for k, r in sizes)]
        values = np.concatenate(found)
        return Merits(data.inputs, np.abs(values) if self.unsigned else values, tuple(details))

    def lines(self, data: Dataset) -> list[str]:
        return ["Detailed output for nominal attributes"] * self.detailed

    def working(self, data: Dataset, model: ChosenAttributes, focus: Focus) -> Iterator[Step]:

        labelled = data.labelled()
        for place, merit in merits_to_work(model):
            data, column, target = labelled.select([place, class_column(labelled)]), 0, 1
            correlations = Correlations(data)
            sentence = Message("Correlate {name} with the class.", name=data.names[column])
            nominal = [i for i in (column, target) if data.attributes[i].is_nominal]
            if not nominal:
                own, theirs = correlations.deviations[[column, target]].tolist()
                signed = float(correlations.with_column([column], target)[0])
                formula = Message(
                    "r = covariance / (deviation × deviation) = {both} / ({own} × {theirs}) = {r}",
                    both=signed * own * theirs,
                    own=own,
                    theirs=theirs,
                    r=signed,
                )
                task = with_rules(
                    sentence, Message("Give Pearson’s {r}.", r="|r|" if self.unsigned else "r")
                )
                yield merit_step(sentence, merit, [formula], [], task)
                continue
            split = nominal[0]
            sizes = correlations.by_label(split, column + target - split)
            labels = data.attributes[split].labels[:_LABELS_SHOWN]
            rows = zip(labels, correlations.shares[split].tolist(), sizes.tolist(), strict=False)
            table = Table.of_rows("", (data.names[split], Message("Share"), "|r|"), rows)
            formula = Message("Merit = Σ share × |r| = {merit}", merit=merit)
            rule = Message(
                "Take each label of {name} as 1 and the rest as 0, and add up its share × |r|.",
                name=data.names[split],
            )
            yield merit_step(sentence, merit, [formula], [table], with_rules(sentence, rule))
