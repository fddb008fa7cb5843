"""Choosing again on the training rows of each fold, to see how steady the choice is."""

from dataclasses import dataclass

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.formats import aligned
from algorithms.core.java_random import JavaRandom
from algorithms.core.messages import Message, PukekoError, Translatable
from algorithms.core.parallel import parallel_stream
from algorithms.core.stored import Stored
from algorithms.core.tie_order import weka_order
from algorithms.data.dataset import Dataset
from algorithms.evaluation.modes import CrossValidation, cross_validation_folds
from algorithms.selection.base import Evaluator
from algorithms.selection.model import ChosenAttributes, merit_bars
from algorithms.selection.searches import SearchMethod
from algorithms.views.base import View
from algorithms.views.table import Cells, Table


@dataclass(frozen=True, eq=False)
class FoldChoices(Stored, tag="attributeselection.folds/1"):
    """Each array is folds by attributes. Ranks and merits are NaN where there was no ranking."""

    header: Dataset
    mode: CrossValidation
    chosen: Floats  # 1 or 0
    ranks: Floats
    merits: Floats

    @property
    def by_rank(self) -> list[int]:
        """The attributes that every fold ranked, the best on average first."""
        ranked = np.flatnonzero(~np.isnan(self.ranks).any(axis=0))
        return list(ranked[weka_order(self.ranks[:, ranked].mean(axis=0))].tolist())

    def text(self) -> str:
        stratified = " (stratified)," * self.header.class_attribute.is_nominal
        lines = [
            f"\n=== Attribute selection {self.mode.folds} fold cross-validation{stratified} "
            f"seed: {self.mode.seed} ===\n"
        ]
        digits, names = len(str(len(self.header.names))) + 2, self.header.names
        number = self.header.number_of
        if ranked := self.by_rank:
            lines.append("average merit      average rank  attribute")
            for column in ranked:
                merits, ranks = self.merits[:, column], self.ranks[:, column]
                lines.append(
                    f"{aligned(merits.mean(), 6, 3)} +-{aligned(merits.std(), 6, 3)}  "
                    f"{aligned(ranks.mean(), 5, 1)} +-{aligned(ranks.std(), 5, 2)} "
                    f"{number(column):>{digits}} {names[column]}"
                )
        else:
            lines.append("number of folds (%)  attribute")
            for column in self.header.inputs:
                times = int(self.chosen[:, column].sum())
                percent = aligned(100 * times / self.mode.folds, 3, 0)
                lines.append(
                    f"{times:>12}({percent} %)  {number(column):>{digits}} {names[column]}"
                )
        return "\n".join(lines) + "\n"

    def __str__(self) -> str:
        return self.text()


def cross_validate_selection(
    evaluator: Evaluator, search: SearchMethod, data: Dataset, mode: CrossValidation
) -> FoldChoices:
    if not evaluator.accepts.target:
        raise PukekoError(
            Message("Each fold would have components of its own, so use the full training set.")
        )
    models = parallel_stream(
        lambda fold: evaluator.train(data.take(fold.train), search),
        cross_validation_folds(data, mode.folds, JavaRandom(mode.seed)),
        mode.folds,
        Message("Choosing in each fold"),
    )
    chosen = np.zeros((mode.folds, len(data.attributes)))
    ranks, merits = chosen + np.nan, chosen + np.nan
    for fold, model in enumerate(models):
        ranking = list(model.ranking or ())
        chosen[fold, list(model.chosen)] = 1
        ranks[fold, ranking], merits[fold, ranking] = np.arange(len(ranking)) + 1, model.merits
    return FoldChoices(data.header, mode, chosen, ranks, merits)


def fold_views(folds: FoldChoices, model: ChosenAttributes) -> list[View]:
    times, chosen = folds.chosen.sum(axis=0), set(model.chosen)
    ranked = folds.by_rank
    order = ranked or sorted(folds.header.inputs, key=lambda column: -times[column])
    names, kept = [folds.header.names[i] for i in order], [column in chosen for column in order]
    columns: dict[Translatable, Cells] = {
        Message("Attribute"): tuple(names),
        Message("Folds that chose it"): times[order],
    }
    title = Message("Cross-validation")
    bars = merit_bars(
        title, names, times[order].tolist(), kept, None, Message("Folds that chose it")
    )
    if ranked:
        merits, ranks = folds.merits[:, order], folds.ranks[:, order]
        means, spreads = merits.mean(axis=0), merits.std(axis=0)
        bars = merit_bars(title, names, means.tolist(), kept, spreads, Message("Average merit"))
        columns |= {
            Message("Average merit"): means,
            Message("Deviation of merit"): spreads,
            Message("Average rank"): ranks.mean(axis=0),
            Message("Deviation of rank"): ranks.std(axis=0),
        }
    return [bars, Table(Message("Folds"), tuple(columns), tuple(columns.values()))]
