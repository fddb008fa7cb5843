"""IBk: the k nearest training rows vote, or their numbers are averaged."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Annotated

import numpy as np

from algorithms.classifiers.base import Classifier, ClassifierModel
from algorithms.classifiers.lazy.neighbour_search import LinearNNSearch, NearestNeighbourSearch
from algorithms.classifiers.rules.zero_r import fit_baseline
from algorithms.core.arrays import Floats, Indices, divided, frozen_indices
from algorithms.core.formats import abbreviated, readable
from algorithms.core.messages import N_, Message, PukekoError, Translatable, counted
from algorithms.core.stored import Choice
from algorithms.data.dataset import Dataset
from algorithms.distances.base import Distance, Space, pair_working
from algorithms.distances.minkowski import EuclideanDistance, MinkowskiSpace, scaling_step
from algorithms.distances.neighbours import DistinctRows, NeighbourPairs, NeighbourSearch
from algorithms.distances.views import row_table
from algorithms.schemes.accepts import NOMINAL, NUMERIC, Accepts
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.stats.describe import typical_value
from algorithms.stats.informative_axes import informative_axes
from algorithms.views.base import Groups, View
from algorithms.views.expression import highest_is_tied
from algorithms.views.figure import Figure
from algorithms.views.plot import Axis, Guide, Line, Links, Plot, Points
from algorithms.views.step import NamedValue, Step, in_play, with_rules
from algorithms.views.table import Table

_INVERSE_OFFSET = 0.001
_MAX_ROWS_LISTED = 50
_MAX_ROWS_DRAWN = 2_000


class Weighting(Choice):
    EQUAL = "equal", N_("No distance weighting")
    INVERSE = "inverse-distance", N_("Weight by 1/distance")
    SIMILARITY = "similarity", N_("Weight by 1 − distance")


@dataclass(frozen=True, eq=False)
class NeighbourVotes:
    """One for each pair of a query and a neighbouring point."""

    queries: Indices
    classes: Indices  # 0 for a numeric class
    weights: Floats
    amounts: Floats  # weight times the number, for a numeric class


class TrainingPoints:
    """The training rows, with identical ones gathered into one point."""

    def __init__(self, data: Dataset, space: Space, weighting: Weighting) -> None:
        self.data, self.space, self.weighting = data, space, weighting
        self.nominal = data.class_attribute.is_nominal
        values = space.searched(data, data)
        by_class = self.nominal and isinstance(values, np.ndarray)
        self.distinct = DistinctRows.of(np.vstack([values, data.target]) if by_class else values)
        self.values = self.distinct.pick(values)
        self._amounts = data.weights * (0 if self.nominal else data.target)
        self._classes = (data.target[self.distinct.firsts] * self.nominal).astype(np.int32)
        self._point_weights = np.bincount(self.distinct.of_row, data.weights)
        self._point_amounts = np.bincount(self.distinct.of_row, self._amounts)

    def predict(self, queries: Dataset, k: int) -> Floats:
        values = self.space.searched(queries, self.data)

        def vote(pairs: NeighbourPairs, block: slice) -> Floats:
            return self.distributions(self.totals(self.votes(pairs), block.stop - block.start))

        reach = self.space.widened_by(values)
        search = NeighbourSearch(self.space, self.values, self.distinct.sizes, values, reach)
        return np.concatenate([np.empty((0, self.data.class_count)), *search.map(k, vote)])

    def leave_one_out_errors(self, max_k: int, *, squared: bool) -> Floats:
        """The error of predicting each row from the others, summed, for each k up to `max_k`."""
        own, target = self.distinct.of_row, self.data.target

        def errors(pairs: NeighbourPairs, block: slice) -> Floats:
            rows = pairs.queries + block.start
            is_own = pairs.points == own[rows]
            closer = pairs.closer(self.distinct.sizes[pairs.points] - is_own)
            votes = self.votes(
                pairs, is_own * self.data.weights[rows], is_own * self._amounts[rows]
            )
            count = block.stop - block.start
            totals, summed = np.zeros((count, self.data.class_count + 1)), np.empty(max_k)
            for k in range(max_k):
                among = np.flatnonzero(closer == k).astype(np.int32)
                totals += self.totals(votes, count, among)
                answers = self.distributions(totals)
                if self.nominal:
                    summed[k] = np.count_nonzero(answers.argmax(axis=1) != target[block])
                else:
                    summed[k] = np.nansum(np.abs(answers[:, 0] - target[block]) ** (1 + squared))
            return summed

        queries = self.values.take(own, axis=1)
        search = NeighbourSearch(self.space, self.values, self.distinct.sizes, queries)
        return np.asarray(np.sum(search.map(max_k + 1, errors), axis=0))

    def distance_weights(self, compared: Floats) -> Floats:
        """What a neighbour's vote is multiplied by."""
        if self.weighting is Weighting.EQUAL:
            return np.ones(len(compared))
        # Weka weighs by the distance over the root of the number of attributes.
        distances = np.sqrt(self.space.distances(compared) ** 2 / max(1, len(self.data.inputs)))
        if self.weighting is Weighting.SIMILARITY:
            return np.asarray(np.maximum(1 - distances, 0.0))
        return np.asarray(1 / (distances + _INVERSE_OFFSET))

    def votes(
        self,
        pairs: NeighbourPairs,
        less_weight: Floats | float = 0.0,
        less_amount: Floats | float = 0.0,
    ) -> NeighbourVotes:
        """`less_weight` and `less_amount` take a held-out row out of its own point."""
        factors = self.distance_weights(pairs.compared)
        return NeighbourVotes(
            pairs.queries,
            self._classes[pairs.points],
            (self._point_weights[pairs.points] - less_weight) * factors,
            (self._point_amounts[pairs.points] - less_amount) * factors,
        )

    def totals(
        self, votes: NeighbourVotes, count: int, among: Indices | slice = slice(None)
    ) -> Floats:
        """Each query's votes by class, or its weighted sum; and last, its whole weight."""
        queries, weights = votes.queries[among], votes.weights[among]
        classes = self.data.class_count
        cells = queries * np.intp(classes) + votes.classes[among]
        sums = np.bincount(
            cells, weights if self.nominal else votes.amounts[among], count * classes
        )
        return np.column_stack(
            [sums.reshape(count, -1), np.bincount(queries, weights, count) * 1.0]
        )

    def distributions(self, totals: Floats) -> Floats:
        votes, weights = totals[:, :-1], totals[:, -1:]
        if not self.nominal:
            return divided(votes, weights, np.nan)
        prior, whole = 1 / len(self.data), votes.shape[1] / len(self.data)
        if self.weighting is Weighting.EQUAL and not self.data.is_weighted:
            return np.asarray(_add_ones(prior, votes) / _add_ones(whole, weights))
        return np.asarray((prior + votes) / (whole + weights))


@dataclass(frozen=True, eq=False)
class NearestNeighbours(ClassifierModel, tag="ibk/1"):
    """Each call of `distributions` starts from the training ranges, which its rows widen."""

    rows: Dataset
    space: Space
    k: int
    weighting: Weighting
    window: int
    errors: Floats  # the mean leave-one-out error of each k tried, if k was chosen that way

    def __post_init__(self) -> None:
        if self.k < 1 or not len(self.rows) or np.isnan(self.rows.target).any():
            raise ValueError("nearest neighbours need labelled rows to vote")

    @cached_property
    def training(self) -> TrainingPoints:
        return TrainingPoints(self.rows, self.space, self.weighting)

    def distributions(self, data: Dataset) -> Floats:
        return self.training.predict(data, self.k)

    def text(self) -> str:
        weighted = "" if self.weighting is Weighting.EQUAL else f"{self.weighting.value}-weighted "
        window = f"using a maximum of {self.window} (windowed) training instances\n"
        return (
            "IB1 instance-based classifier\n"
            f"using {self.k} {weighted}nearest neighbour(s) for classification\n"
            f"{window if self.window else ''}"
        )

    def views(self, data: Dataset) -> list[View]:
        return [self.error_plot()] if len(self.errors) else []

    def error_plot(self) -> Plot:
        tried = np.arange(1.0, len(self.errors) + 1)
        return Plot(
            Message("Choosing k"),
            Axis("k"),
            Axis(Message("Leave-one-out error")),
            (Line(tried, self.errors, dots=True, colour=0), Guide(x=self.k, name=f"k = {self.k}")),
        )


@dataclass(frozen=True, kw_only=True)
class IBk(Classifier):
    """k-nearest neighbours (Aha, Kibler and Albert, 1991)."""

    summary = N_("Let the k nearest training rows vote, or average their numbers.")
    help = N_(
        "All rows that tie with the k-th nearest vote too. By default numbers are scaled to run "
        "from 0 to 1; the distance's dontNormalize turns that off."
    )
    accepts = Accepts(target=NOMINAL | NUMERIC)
    focuses = ("row", "queries")

    k: Annotated[
        int, Option("-K", "KNN", N_("The number of neighbours"), at_least=1, common=True)
    ] = 1
    window: Annotated[
        int,
        Option(
            "-W", "windowSize", N_("Keep only this many of the last rows; 0 keeps all"), at_least=0
        ),
    ] = 0
    choose_k: Annotated[
        bool,
        Option(
            "-X", "crossValidate", N_("Choose the best k up to KNN by leave-one-out"), common=True
        ),
    ] = False
    mean_squared: Annotated[
        bool,
        Option(
            "-E", "meanSquared", N_("Choose k for a numeric class by squared, not absolute, error")
        ),
    ] = False
    inverse_weighting: Annotated[
        bool,
        Option("-I", "weightByInverseDistance", N_("Weight each vote by 1/distance"), common=True),
    ] = False
    similarity_weighting: Annotated[
        bool, Option("-F", "weightBySimilarity", N_("Weight each vote by 1 − distance"))
    ] = False
    distance: Annotated[
        Distance,
        Option(
            "-distance", "distanceFunction", N_("The distance between rows"), common=True, own=True
        ),
    ] = field(default_factory=EuclideanDistance)
    search: Annotated[
        NearestNeighbourSearch,
        Option("-A", "nearestNeighbourSearchAlgorithm", N_("Weka's place for naming the distance")),
    ] = field(default_factory=LinearNNSearch)

    def check_options(self) -> None:
        if len(self._named_distances) > 1:
            raise PukekoError(
                Message("Name the distance with -distance or with -A, not with both.")
            )

    @property
    def _named_distances(self) -> set[Distance]:
        return {self.distance, self.search.distance} - {EuclideanDistance()}

    @property
    def measure(self) -> Distance:
        return next(iter(self._named_distances), self.distance)

    @property
    def keeps_sparse(self) -> bool:
        return self.measure.keeps_sparse

    @property
    def weighting(self) -> Weighting:
        if self.inverse_weighting:
            return Weighting.INVERSE
        return Weighting.SIMILARITY if self.similarity_weighting else Weighting.EQUAL

    def train(self, data: Dataset) -> ClassifierModel:
        rows = data.labelled().take(slice(-self.window, None))
        if not len(rows):
            return fit_baseline(data)
        space, k, errors = self.measure.train(rows), self.k, np.empty(0)
        if self.choose_k and len(rows) > 1:
            training = TrainingPoints(rows, space, self.weighting)
            tried = min(k, len(rows) - 1)
            errors = training.leave_one_out_errors(tried, squared=self.mean_squared) / len(rows)
            k = int(errors.argmin()) + 1
        return NearestNeighbours(data.header, rows, space, k, self.weighting, self.window, errors)

    def working(self, data: Dataset, model: ClassifierModel, focus: Focus) -> Iterator[Step]:

        if isinstance(model, NearestNeighbours):
            yield from _steps(data, model, focus)


class _QueryWorking:
    """One row to predict. `numbers` are the training rows' numbers, as the reader counts them."""

    def __init__(
        self, model: NearestNeighbours, numbers: Indices, space: Space, row: Dataset
    ) -> None:
        self._model, self._rows, self._numbers = model, model.rows, numbers
        self._space, self._row = space, row
        self._compared = space.compared_rows(row, model.rows)[0]
        self._distances = space.distances(self._compared)
        self._ranked = frozen_indices(np.argsort(self._compared, kind="stable"))
        kth = self._compared[self._ranked[: model.k][-1]]
        self._voters = self._ranked[: np.count_nonzero(self._compared <= kth)]
        classes = np.fmax(model.rows.target, -1) * model.training.nominal
        self._axes = informative_axes(model.rows, frozen_indices(classes))

    def distance_step(self, number: int) -> Step:
        listed = np.sort(self._ranked[:_MAX_ROWS_LISTED])
        nearest = int(self._ranked[0])
        found, terms = pair_working(self._space, self._row, self._rows.take([nearest]))
        name = Message("Distance to row {row}", row=int(self._numbers[nearest]))
        whole = len(listed) == len(self._rows)
        return Step(
            Message("Measure how far each training row is from row {row}.", row=number),
            formulas=(Message("{name}:", name=name), *found.formulas),
            tables=(
                terms,
                self._table(listed, Message("Distances") if whole else Message("The nearest rows")),
            ),
            picture=self._picture(listed[:0]),
            given=(terms.blanked(3),),
            figures=(Figure(name, self._distances[nearest], "distance", found.worked),),
            lit=in_play(self._rows, [nearest]),
            key="distances",
            task=Message(
                "Measure how far the training rows are from the row to predict, number {row}.",
                row=number,
            ),
        )

    def scan_steps(self) -> Iterator[Step]:
        """The textbook's one pass, which ends with the same k distances as any search."""
        k, members = self._model.k, list(range(self._model.k))
        start = counted(k, "Start from the first row.", "Start from the first {count} rows.")
        yield replace(self._set_step(start, members), stated=())
        tied = False
        for row in range(k, len(self._rows)):
            place = int(self._compared[members].argmax())
            if self._compared[row] < self._compared[farthest := members[place]]:
                candidates = self._table(frozen_indices([*members, row]), Message("Neighbours"))
                tied |= highest_is_tied(self._distances[members])
                members[place] = row
                title = Message(
                    "The farthest member, {old}, gives way to {new}, which is nearer.",
                    new=self._described(row),
                    old=self._described(farthest),
                )
                yield replace(
                    self._set_step(title, members, place),
                    formulas=(
                        f"{readable(self._distances[row])} < {readable(self._distances[farthest])}",
                    ),
                    given=(candidates,),
                    figures=(
                        Figure(
                            Message("Row replaced"),
                            float(self._numbers[farthest]),
                            "row",
                            tied=tied,
                        ),
                    ),
                    key="scan",
                    question=Message("Which member does {new} replace?", new=self._described(row)),
                )

    def vote_step(self) -> Step:
        training, voters = self._model.training, self._voters
        points = training.distinct.of_row[voters]
        points, places = np.unique(points, return_index=True)
        pairs = NeighbourPairs(np.zeros_like(points), points, self._compared[voters[places]])
        totals = training.totals(training.votes(pairs), 1)
        answers = training.distributions(totals)[0]
        listed = voters[:_MAX_ROWS_LISTED]
        votes = self._rows.weights[listed] * training.distance_weights(self._compared[listed])
        neighbours = self._table(listed, Message("Neighbours"), votes)
        build = self._class_vote if training.nominal else self._mean_vote
        step = build(totals[0], answers)
        return replace(
            step,
            formulas=(*self._tie_note(), *self._weighting_rule(training), *step.formulas),
            tables=(neighbours, *step.tables),
            given=(neighbours,),
            picture=self._picture(listed),
            key="vote",
            task=with_rules(step.task, *self._weighting_rule(training)),
            tied=len(voters) > self._model.k,
        )

    def _tie_note(self) -> Iterator[Message]:
        if len(self._voters) > self._model.k:
            yield Message(
                "{count} rows vote, because some tie with the k-th.", count=len(self._voters)
            )

    def _weighting_rule(self, training: TrainingPoints) -> Iterator[Message]:
        scaled = f"d / √{len(self._rows.inputs)}"
        if training.weighting is Weighting.INVERSE:
            yield Message("Vote = {formula}", formula=f"1 / ({scaled} + 0.001)")
        elif training.weighting is Weighting.SIMILARITY:
            yield Message("Vote = {formula}", formula=f"max(0, 1 − {scaled})")

    def _class_vote(self, totals: Floats, answers: Floats) -> Step:
        labels, rows = self._rows.class_attribute.labels, len(self._rows)
        best = int(answers.argmax())
        headers = (Message("Class"), Message("Votes"), Message("Probability"))
        votes, whole = readable(totals[best]), readable(totals[-1])
        sums = f"({votes} + 1/{rows}) / ({whole} + {len(labels)}/{rows})"
        return Step(
            Message("The neighbours vote, and {label} wins.", label=labels[best]),
            formulas=(
                Message("As in Weka, every class starts with 1/{rows} of a vote.", rows=rows),
                f"P({labels[best]}) = {sums} = {readable(answers[best])}",
            ),
            tables=(Table("", headers, (labels, totals[:-1], answers), marked=(best,)),),
            figures=(
                Figure(Message("Votes for the winner"), totals[best], "votes"),
                Figure(
                    Message("Prediction"),
                    labels[best],
                    "prediction",
                    tied=highest_is_tied(totals[:-1]),
                ),
            ),
            lit=in_play(self._rows, self._voters),
            question=Message("Which class wins the neighbours' vote?"),
            task=Message("With k = {k}, which class wins the vote?", k=self._model.k),
        )

    def _mean_vote(self, totals: Floats, answers: Floats) -> Step:
        mean = float(answers[0])
        return Step(
            Message("The prediction is the neighbours' mean, {value}.", value=mean),
            formulas=(f"{readable(totals[0])} / {readable(totals[1])} = {readable(mean)}",),
            figures=(Figure(Message("Prediction"), mean, "prediction"),),
            question=Message("What is the neighbours' mean?"),
            task=Message("With k = {k}, what is the neighbours' mean?", k=self._model.k),
        )

    def _set_step(self, title: Message, members: list[int], new: int | None = None) -> Step:
        rows = frozen_indices(members)
        table = replace(
            self._table(rows, Message("Neighbours")), marked=() if new is None else (new,)
        )
        return Step(
            title, tables=(table,), picture=self._picture(rows), lit=in_play(self._rows, rows)
        )

    def _described(self, row: int) -> Message:
        data, columns = self._rows, self._space.columns
        shown = abbreviated((data.attributes[i].text(data.columns[i][row]) for i in columns), 3)
        return Message("row {row} ({values})", row=int(self._numbers[row]), values=shown)

    def _table(self, rows: Indices, title: Message, votes: Floats | None = None) -> Table:
        figures: dict[Translatable, Floats] = {Message("Distance"): self._distances[rows]}
        if votes is not None:
            figures[Message("Vote")] = votes
        return row_table(title, self._rows.take(rows), self._numbers[rows], figures)

    def _picture(self, members: Indices) -> Plot | None:
        data, (x, y) = self._rows, self._axes
        own = np.array([self._row.columns[x][0], self._row.columns[y][0]])
        if x == y or np.isnan(own[0]):
            return None
        drawn = data.take(self._ranked[:_MAX_ROWS_DRAWN])
        target = data.class_attribute
        groups = (
            Groups(target.name, frozen_indices(drawn.target), target.labels)
            if target.is_nominal
            else None
        )
        ends = np.column_stack([data.columns[x][members], data.columns[y][members]])
        ticks = data.attributes[y].labels
        if y == data.class_index and ticks:
            own[1], ticks = len(ticks), (*ticks, "?")
        elif np.isnan(own[1]):
            own[1] = typical_value(data, y)
        return Plot(
            Message("Neighbours"),
            Axis.of(data.attributes[x]),
            replace(Axis.of(data.attributes[y]), ticks=ticks),
            (
                Links(np.tile(own, (len(members), 1)), ends),
                Points(drawn.columns[x], drawn.columns[y], groups),
                Points(own[:1], own[1:], sizes=np.array([3.0]), name=Message("The row to predict")),
            ),
        )


def _add_ones(start: float, counts: Floats) -> Floats:
    """Add 1 at a time, since that rounding orders Weka's equal probabilities."""
    sums = np.cumsum(np.append(start, np.ones(int(counts.max(initial=0)))))
    return np.asarray(sums[counts.astype(np.intp)])


def _steps(data: Dataset, model: NearestNeighbours, focus: Focus) -> Iterator[Step]:
    if len(model.errors):
        yield _choice_of_k_step(model)
    source = data if focus.queries is None else focus.queries
    numbers = np.flatnonzero(~np.isnan(data.target))[-len(model.rows) :] + 1
    for number, row in focus.rows(data):
        earlier = model.space.searched(source.take(slice(number + 1)), model.rows)
        space = model.space.widened_by(earlier).at(slice(number, None))
        query = _QueryWorking(model, frozen_indices(numbers), space, row)
        if isinstance(space, MinkowskiSpace) and (scaling := scaling_step(space, row)):
            yield scaling
        yield query.distance_step(number + 1)
        if model.k < len(model.rows) <= _MAX_ROWS_LISTED:
            yield from query.scan_steps()
        yield query.vote_step()


def _choice_of_k_step(model: NearestNeighbours) -> Step:
    tried = np.arange(1, len(model.errors) + 1, dtype=np.int32)
    headers = ("k", Message("Leave-one-out error"))
    table = Table("", headers, (tried, model.errors), marked=(model.k - 1,))
    return Step(
        Message(
            "Predict each training row from the others. The error is least at k = {k}.", k=model.k
        ),
        tables=(table,),
        picture=model.error_plot(),
        given=(table.blanked(),),
        figures=(NamedValue("k", float(model.k)),),
        question=Message("Which k has the least leave-one-out error?"),
    )
