"""The working of IBk: the distances, the neighbour set as rows replace one another, the vote."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from algorithms.classifiers.lazy.ibk import NearestNeighbours
from algorithms.classifiers.lazy.voting import Electorate, Weighting
from algorithms.core.arrays import Floats, Indices, frozen_indices
from algorithms.core.formats import abbreviated, readable
from algorithms.core.messages import Message, Translatable, counted
from algorithms.data.dataset import Dataset
from algorithms.distances.base import Space, pair_working
from algorithms.distances.minkowski import MinkowskiSpace, scaling_step
from algorithms.distances.neighbours import NeighbourPairs
from algorithms.distances.views import row_table
from algorithms.schemes.scheme import Focus
from algorithms.stats.describe import typical_value
from algorithms.stats.informative_axes import informative_axes
from algorithms.views.base import Groups
from algorithms.views.plot import Axis, Links, Plot, Points
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Table

_MOST_ROWS_LISTED = 50
_MOST_ROWS_DRAWN = 2_000


def neighbour_steps(data: Dataset, model: NearestNeighbours, focus: Focus) -> Iterator[Step]:
    if len(model.errors):
        yield _choice_of_k(model)
    source = data if focus.queries is None else focus.queries
    numbers = np.flatnonzero(~np.isnan(data.target))[-len(model.rows) :] + 1
    for number, row in focus.rows(data):
        earlier = model.space.values(source.take(slice(number + 1)))
        space = model.space.widened_by(earlier).at(slice(number, None))
        query = _Query(model, frozen_indices(numbers), space, row)
        if isinstance(space, MinkowskiSpace) and (scaling := scaling_step(space, row)):
            yield scaling
        yield query.distance_step(number + 1)
        if model.k < len(model.rows) <= _MOST_ROWS_LISTED:
            yield from query.scan_steps()
        yield query.vote_step()


def _choice_of_k(model: NearestNeighbours) -> Step:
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


class _Query:
    """One row to predict. `numbers` are the training rows' numbers, as the reader counts them."""

    def __init__(
        self, model: NearestNeighbours, numbers: Indices, space: Space, row: Dataset
    ) -> None:
        self._model, self._rows, self._numbers = model, model.rows, numbers
        self._space, self._row = space, row
        self._compared = space.compared_table(space.points(row), space.points(model.rows))[0]
        self._distances = space.distances(self._compared)
        self._ranked = frozen_indices(np.argsort(self._compared, kind="stable"))
        kth = self._compared[self._ranked[: model.k][-1]]
        self._voters = self._ranked[: np.count_nonzero(self._compared <= kth)]
        classes = np.fmax(model.rows.target, -1) * model.electorate.nominal
        self._axes = informative_axes(model.rows, frozen_indices(classes))

    def distance_step(self, number: int) -> Step:
        listed = np.sort(self._ranked[:_MOST_ROWS_LISTED])
        nearest = int(self._ranked[0])
        formulas, terms = pair_working(self._space, self._row, self._rows.take([nearest]))
        name = Message("Distance to row {row}", row=int(self._numbers[nearest]))
        whole = len(listed) == len(self._rows)
        return Step(
            Message("Measure how far each training row is from row {row}.", row=number),
            formulas=(Message("{name}:", name=name), *formulas),
            tables=(
                terms,
                self._table(listed, Message("Distances") if whole else Message("The nearest rows")),
            ),
            picture=self._picture(listed[:0]),
            given=(terms.blanked(3),),
            figures=(NamedValue(name, float(self._distances[nearest])),),
        )

    def scan_steps(self) -> Iterator[Step]:
        """The textbook's one pass, which ends with the same k distances as any search."""
        k, members = self._model.k, list(range(self._model.k))
        yield self._set_step(
            counted(k, "Start from the first row.", "Start from the first {count} rows."), members
        )
        for row in range(k, len(self._rows)):
            place = int(self._compared[members].argmax())
            if self._compared[row] < self._compared[farthest := members[place]]:
                contest = self._table(frozen_indices([*members, row]), Message("Neighbours"))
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
                    given=(contest,),
                    figures=(NamedValue(Message("Row replaced"), float(self._numbers[farthest])),),
                    question=Message("Which member does {new} replace?", new=self._described(row)),
                )

    def vote_step(self) -> Step:
        electorate, voters = self._model.electorate, self._voters
        points = electorate.distinct.of_row[voters]
        points, places = np.unique(points, return_index=True)
        pairs = NeighbourPairs(np.zeros_like(points), points, self._compared[voters[places]])
        totals = electorate.totals(electorate.ballots(pairs), 1)
        answers = electorate.outcome(totals)[0]
        listed = voters[:_MOST_ROWS_LISTED]
        votes = self._rows.weights[listed] * electorate.closeness(self._compared[listed])
        neighbours = self._table(listed, Message("Neighbours"), votes)
        build = self._class_vote if electorate.nominal else self._mean_vote
        step = build(totals[0], answers)
        return replace(
            step,
            formulas=(*self._notes(electorate), *step.formulas),
            tables=(neighbours, *step.tables),
            given=(neighbours,),
            picture=self._picture(listed),
        )

    def _notes(self, electorate: Electorate) -> Iterator[Translatable]:
        if len(self._voters) > self._model.k:
            yield Message(
                "{count} rows vote, because some tie with the k-th.", count=len(self._voters)
            )
        scaled = f"d / √{len(self._rows.inputs)}"
        if electorate.weighting is Weighting.INVERSE:
            yield Message("Vote = {formula}", formula=f"1 / ({scaled} + 0.001)")
        elif electorate.weighting is Weighting.SIMILARITY:
            yield Message("Vote = {formula}", formula=f"max(0, 1 − {scaled})")

    def _class_vote(self, totals: Floats, answers: Floats) -> Step:
        labels, best, rows = (
            self._rows.class_attribute.labels,
            int(answers.argmax()),
            len(self._rows),
        )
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
                NamedValue(Message("Votes for the winner"), float(totals[best])),
                NamedValue(Message("Prediction"), labels[best]),
            ),
            question=Message("Which class wins the neighbours' vote?"),
        )

    def _mean_vote(self, totals: Floats, answers: Floats) -> Step:
        mean = float(answers[0])
        return Step(
            Message("The prediction is the neighbours' mean, {value}.", value=mean),
            formulas=(f"{readable(totals[0])} / {readable(totals[1])} = {readable(mean)}",),
            figures=(NamedValue(Message("Prediction"), mean),),
            question=Message("What is the neighbours' mean?"),
        )

    def _set_step(self, title: Message, members: list[int], new: int | None = None) -> Step:
        rows = frozen_indices(members)
        table = replace(
            self._table(rows, Message("Neighbours")), marked=() if new is None else (new,)
        )
        return Step(title, tables=(table,), picture=self._picture(rows))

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
        drawn = data.take(self._ranked[:_MOST_ROWS_DRAWN])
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
