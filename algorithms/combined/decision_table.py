"""DecisionTable: look a row up by a few attributes, which a search chooses."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Annotated

import numpy as np

from algorithms.classifiers.base import Classifier, ClassifierModel
from algorithms.classifiers.rules.zero_r import class_weights, fit_baseline
from algorithms.classifiers.trees.engine.impurity import WEKA_EPSILON
from algorithms.core.arrays import Floats, Indices, Matrix, divided, flagged, frozen, frozen_indices
from algorithms.core.formats import shortest
from algorithms.core.java_random import JavaRandom
from algorithms.core.kernels import kernel
from algorithms.core.messages import N_, Message, PukekoError, Translatable
from algorithms.core.stored import Choice
from algorithms.data.dataset import Dataset
from algorithms.distances.neighbours import DistinctRows
from algorithms.evaluation.metrics import roc_area
from algorithms.evaluation.modes import cut_folds, stratified
from algorithms.filters.base import FittedFilter
from algorithms.filters.discretize.supervised import SupervisedDiscretize
from algorithms.filters.discretize.unsupervised import Discretize
from algorithms.schemes.accepts import NOMINAL, NUMERIC, Accepts, Refusal
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.selection.model import ChosenAttributes
from algorithms.selection.searches import BestFirst, Ranker, SearchMethod, Subset, SubsetScorer
from algorithms.views.base import Groups, View
from algorithms.views.printing import display_width, pad_right
from algorithms.views.step import Step
from algorithms.views.table import Table

_DIRECT_KEYS = 16  # for each row: with more possible keys, sorting is quicker than a look-up


class Measure(Choice):
    DEFAULT = "default", N_("Accuracy, or root mean squared error for a number")
    ACCURACY = "acc", N_("Accuracy")
    RMSE = "rmse", N_("Root mean squared error")
    MAE = "mae", N_("Mean absolute error")
    AUC = "auc", N_("ROC area")


@dataclass(frozen=True, eq=False)
class LookupTable(ClassifierModel, tag="decisiontable/1"):
    """A cell is a combination of the chosen attributes' values that a training row has."""

    bins: FittedFilter
    search: ChosenAttributes
    cells: Floats  # chosen attributes by cells: a label, or -1 for missing
    answers: Floats  # for each cell, and last for a row with none
    sizes: Floats  # the training weight in each cell
    neighbours: ClassifierModel | None  # answers a row with no cell, if it was asked for
    rows: int
    folds: int
    prints_rules: bool

    def __post_init__(self) -> None:
        count = len(self.sizes)
        if self.cells.shape != (len(self.chosen), count) or len(self.answers) != count + 1:
            raise ValueError("each cell needs its values and an answer")

    @property
    def chosen(self) -> list[int]:
        return sorted(self.search.chosen)

    def distributions(self, data: Dataset) -> Floats:
        binned = self.bins.transform(data)
        cells = self._cells_of(binned)
        answers = self.answers[cells]
        if self.neighbours and (unmatched := cells == len(self.sizes)).any():
            rows = _reduced(binned, self.chosen).take(unmatched)
            answers[unmatched] = self.neighbours.distributions(rows)
        return answers

    def rows_behind(self, data: Dataset, item: int) -> Indices:
        return flagged(self._cells_of(self.bins.transform(data)) == item)

    def text(self) -> str:
        header = self.header
        places = [*self.chosen, header.index_of(header.class_attribute.name)]
        lines = [
            "Decision Table:",
            "",
            f"Number of training instances: {self.rows}",
            f"Number of Rules : {len(self.sizes)}",
            f"Non matches covered by {'IB1' if self.neighbours else 'Majority class'}.",
            *(f"\t{line}" for line in self.search.search_lines),
            "Evaluation (for feature selection): "
            f"CV ({f'{self.folds} fold' if self.folds > 1 else 'leave one out'}) ",
            f"Feature set: {','.join(str(header.number_of(place)) for place in places)}",
        ]
        return "\n".join([*lines, *(self._rule_lines() if self.prints_rules else ())]) + "\n"

    def views(self, data: Dataset) -> list[View]:
        target, chosen = self.header.class_attribute, self._labels()
        answers = self.answers[:-1]
        columns = (
            *(
                Groups("", frozen_indices(codes % len(labels)), labels)
                for codes, labels in zip(self.cells, chosen.values(), strict=True)
            ),
            Groups("", frozen_indices(answers.argmax(axis=1)), target.labels)
            if target.is_nominal
            else answers[:, 0].copy(),
            self.sizes,
        )
        then = Message("Then {name} is", name=target.name)
        headers: tuple[Translatable, ...] = (*chosen, then, Message("Rows"))
        return [Table(Message("Rules"), headers, columns, opens_rows=True)]

    def _cells_of(self, binned: Dataset) -> Indices:
        count = len(self.sizes)
        both = np.hstack([self.cells, _codes(binned, self.chosen)])
        return np.minimum(DistinctRows.of(both).of_row[count:], count)

    def _labels(self) -> dict[str, tuple[str, ...]]:
        """Each chosen attribute's labels, and last the mark of a missing value."""
        attributes = self.bins.transform(self.header).attributes
        return {attributes[i].name: (*attributes[i].labels, "?") for i in self.chosen}

    def _rule_lines(self) -> Iterator[str]:
        target, chosen = self.header.class_attribute, self._labels()
        texts = [*chosen, target.name, *(label for labels in chosen.values() for label in labels)]
        width = 1 + max(map(display_width, [*texts, *target.labels]))
        heading = "".join(pad_right(name, width) for name in chosen) + f"{target.name}  "
        rule = "=" * (display_width(heading) + 10)
        yield from ("", "Rules:", rule, heading, rule)
        # Weka lists the cells as its hash table holds them.
        places = np.arange(len(chosen))[:, None]
        hashes = np.where(self.cells < 0, 13 * places, 5 * places * (self.cells + 1)).sum(axis=0)
        slots = (hashes + 13 * len(chosen)) % max(1, int(1.5 * self.rows))
        for cell in np.argsort(slots, kind="stable")[::-1]:
            pairs, answer = (
                zip(chosen.values(), self.cells[:, cell], strict=True),
                self.answers[cell],
            )
            yield "".join(pad_right(labels[int(code)], width) for labels, code in pairs) + (
                target.labels[answer.argmax()] if target.is_nominal else shortest(answer[0])
            )
        yield from (rule, "")


@dataclass(frozen=True, kw_only=True)
class DecisionTable(Classifier):
    """The decision table majority classifier (Kohavi, 1995)."""

    summary = N_("Look a row up in a table of the few attributes that predict best.")
    help = N_(
        "Numbers are cut into intervals first. A search tries sets of attributes, and scores each "
        "by cross-validation. A row that matches no line of the table gets the commonest class."
    )
    accepts = Accepts(target=NOMINAL | NUMERIC)
    focuses = ("step",)

    folds: Annotated[
        int,
        Option(
            "-X",
            "crossVal",
            N_("The folds that score a set of attributes; 1 leaves one row out at a time"),
            at_least=1,
        ),
    ] = 1
    use_neighbours: Annotated[
        bool,
        Option("-I", "useIBk", N_("Give a row with no match its nearest rows' class"), common=True),
    ] = False
    print_rules: Annotated[
        bool, Option("-R", "displayRules", N_("Print the table"), common=True)
    ] = False
    measure: Annotated[
        Measure,
        Option("-E", "evaluationMeasure", N_("What scores a set of attributes"), own=True),
    ] = Measure.DEFAULT
    search: Annotated[
        SearchMethod, Option("-S", "search", N_("How to look for the best attributes"))
    ] = field(default_factory=BestFirst)

    def check_options(self) -> None:
        if isinstance(self.search, Ranker):
            raise PukekoError(
                Message(
                    "{evaluator} judges subsets: search with BestFirst or GreedyStepwise.",
                    evaluator=self.name,
                )
            )

    def check(self, data: Dataset) -> None:
        super().check(data)
        if self.measure in (Measure.ACCURACY, Measure.AUC) and not data.class_attribute.is_nominal:
            raise Refusal(Message("For a numeric class, the measure (-E) is rmse or mae."))

    def train(self, data: Dataset) -> ClassifierModel:
        rows, nominal = data.labelled(), data.class_attribute.is_nominal
        if not rows.weights.any():
            return fit_baseline(data)
        bins = (SupervisedDiscretize(better_encoding=True) if nominal else Discretize()).train(rows)
        rows = bins.transform(rows)
        scorer = _HeldOutMerit(rows, self.folds, self.measure)
        search = self.search.search(scorer, rows)
        chosen, ordered = sorted(search.chosen), rows.take(scorer.order)
        codes = _codes(ordered, chosen)
        distinct = DistinctRows.of(codes)
        sums = scorer.sums(distinct.of_row[np.argsort(scorer.order)])
        totals = sums.sum(axis=1, keepdims=True) if nominal else sums[:, 1:]
        otherwise = fit_baseline(rows).prediction
        answers = np.where(totals > 0, divided(sums[:, : rows.class_count], totals), otherwise)
        neighbours = None
        if self.use_neighbours:
            from algorithms.classifiers.lazy.ibk import IBk

            neighbours = IBk().train(_reduced(ordered, chosen)) if chosen else fit_baseline(rows)
        return LookupTable(
            data.header,
            bins,
            search,
            codes[:, distinct.firsts],
            np.vstack([answers, otherwise]),
            frozen(np.bincount(distinct.of_row, ordered.weights)),
            neighbours,
            len(rows),
            self.folds,
            self.print_rules,
        )

    def working(self, data: Dataset, model: ClassifierModel, focus: Focus) -> Iterator[Step]:
        if isinstance(model, LookupTable):
            yield from self.search.steps(model.search, focus)


class _HeldOutMerit(SubsetScorer):
    """Scores a table on held-out rows by taking them out of its cells, with no new fit."""

    def __init__(self, data: Dataset, folds: int, measure: Measure) -> None:
        self._data, self._nominal = data, data.class_attribute.is_nominal
        usual = Measure.ACCURACY if self._nominal else Measure.RMSE
        self._measure = usual if measure is Measure.DEFAULT else measure
        self._codes = {column: data.codes(column) + 1 for column in data.inputs}
        self._targets, self._weights = frozen(data.target), frozen(data.weights)
        self.order = np.arange(len(data), dtype=np.int32)
        self._folds, self._random = min(folds, len(data)), JavaRandom(1)
        self._ends = self.order + 1
        if self._folds > 1:
            sizes = [len(fold.test) for fold in cut_folds(self.order, self._folds)]
            self._ends = frozen_indices(np.cumsum(sizes))
        self._priors = class_weights(data) + 1 if self._nominal else fit_baseline(data).prediction

    def merit(self, subset: Subset) -> float:
        return self._score(self._cells(subset))

    def changed_merits(self, subset: Subset, columns: Sequence[int]) -> Floats:
        cells = self._cells(subset)
        return np.array(
            [
                self.merit(subset - {i}) if i in subset else self._score(self._parted(cells, i))
                for i in columns
            ]
        )

    def sums(self, cells: Indices) -> Floats:
        """Each cell's class counts, or its weighted sum and weight."""
        sums = np.zeros((cells.max() + 1, len(self._priors) if self._nominal else 2))
        _add_rows(cells, self.order, self._targets, self._weights, self._nominal, sums)
        return sums

    def _cells(self, subset: Subset) -> Indices:
        cells = np.zeros(len(self._data), dtype=np.int32)
        for column in subset:
            cells = self._parted(cells, column)
        return cells

    def _parted(self, cells: Indices, column: int) -> Indices:
        """Each row's cell, once this attribute divides the cells further."""
        width = len(self._data.attributes[column].labels) + 1
        keys = cells * np.int64(width) + self._codes[column]
        if (count := (int(cells.max()) + 1) * width) > _DIRECT_KEYS * len(keys):
            return frozen_indices(np.unique(keys, return_inverse=True)[1])
        used = np.zeros(count, dtype=np.int32)
        used[keys] = 1
        return np.asarray(used.cumsum(dtype=np.int32)[keys] - 1)

    def _score(self, cells: Indices) -> float:
        data, measure = self._data, self._measure
        sums, priors = self.sums(cells), self._priors.copy()
        if self._folds > 1:
            self.order = stratified(data, self._random.shuffled(self.order), self._folds)
        answers, rows = np.empty((len(data), data.class_count)), (self._targets, self._weights)
        _hold_out(cells, self.order, self._ends, *rows, self._nominal, sums, priors, answers)
        if measure is Measure.AUC:
            weights = self._weights if data.is_weighted else None
            areas = [roc_area(answers[:, i], data.target == i, weights) for i in range(len(priors))]
            return float(np.nansum(self._priors / self._priors.sum() * areas))
        correct, absolute, squared = _errors(answers, self.order, *rows, self._nominal)
        if measure is Measure.ACCURACY:
            return correct
        return -absolute if measure is Measure.MAE else -math.sqrt(squared)


def _codes(data: Dataset, columns: list[int]) -> Floats:
    return np.fmax(data.stacked(columns), -1) + 0.0


def _reduced(data: Dataset, chosen: list[int]) -> Dataset:
    return data.select([*chosen, data.index_of(data.class_attribute.name)])


@kernel
def _add_rows(
    cells: Indices,
    order: Indices,
    targets: Floats,
    weights: Floats,
    nominal: bool,
    sums: Matrix[Floats],
) -> None:
    """As in Weka, counts start at 1, but for the class of a cell's first row."""
    for row in order:
        cell, weight = cells[row], weights[row]
        if not nominal:
            sums[cell, 0] += targets[row] * weight
            sums[cell, 1] += weight
            continue
        if not sums[cell, 0] and not sums[cell, sums.shape[1] - 1]:
            for label in range(sums.shape[1]):
                sums[cell, label] = label != targets[row]
        sums[cell, int(targets[row])] += weight


@kernel
def _hold_out(
    cells: Indices,
    order: Indices,
    ends: Indices,
    targets: Floats,
    weights: Floats,
    nominal: bool,
    sums: Matrix[Floats],
    priors: Floats,
    answers: Matrix[Floats],
) -> None:
    """Predict each fold, which ends at its place in `order`, without its own rows."""
    start, width = 0, answers.shape[1]
    for end in ends:
        for sign in (-1.0, 1.0):
            for row in order[start:end]:
                cell, weight = cells[row], sign * weights[row]
                if nominal:
                    sums[cell, int(targets[row])] += weight
                    priors[int(targets[row])] += weight
                else:
                    sums[cell, 0] += targets[row] * weight
                    sums[cell, 1] += weight
            for row in order[start : end if sign < 0 else start]:
                own = sums[cells[row]]
                if not nominal:
                    answers[row, 0] = own[0] / own[1] if own[1] >= WEKA_EPSILON else priors[0]
                    continue
                total, prior_total, most = 0.0, 0.0, 0.0
                for label in range(width):
                    total, most = total + own[label], max(most, own[label])
                    prior_total += priors[label]
                for label in range(width):
                    if most - 1 > WEKA_EPSILON:
                        answers[row, label] = own[label] / total
                    else:
                        answers[row, label] = priors[label] / prior_total
        start = int(end)


@kernel
def _errors(
    answers: Matrix[Floats], order: Indices, targets: Floats, weights: Floats, nominal: bool
) -> tuple[float, float, float]:
    """The percent correct, and the mean absolute and squared errors."""
    correct, absolute, squared, total, width = 0.0, 0.0, 0.0, 0.0, answers.shape[1]
    for row in order:
        gaps, squares, likeliest = 0.0, 0.0, 0
        for label in range(width):
            gap = answers[row, label] - (1.0 * (label == targets[row]) if nominal else targets[row])
            gaps, squares = gaps + abs(gap), squares + gap * gap
            likeliest = label if answers[row, label] > answers[row, likeliest] else likeliest
        correct, total = correct + weights[row] * (likeliest == targets[row]), total + weights[row]
        absolute += weights[row] * gaps / width
        squared += weights[row] * squares / width
    return 100 * correct / total, absolute / total, squared / total
