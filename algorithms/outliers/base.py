"""What outlier detectors share: a score for each row, the highest marked, and their views."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Annotated, ClassVar

import numpy as np

from algorithms.core.arrays import Flags, Floats, Indices, frozen_indices
from algorithms.core.formats import readable
from algorithms.core.messages import N_, Message, Translatable, counted
from algorithms.data.dataset import Dataset
from algorithms.data.frames import Tabular, as_dataset
from algorithms.data.identifiers import naming_columns
from algorithms.distances.views import attribute_cells
from algorithms.schemes.accepts import ANYTHING, Accepts, Offer, Refusal
from algorithms.schemes.fixes import trained
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus, Model, Scheme
from algorithms.stats.informative_axes import informative_axes
from algorithms.views.base import Groups
from algorithms.views.expression import is_tie
from algorithms.views.figure import Figure
from algorithms.views.plot import Axis, Guide, Line, Plot, Scatter
from algorithms.views.step import Step, in_play, with_rules
from algorithms.views.table import Cells, Table

_MAX_RANKS_DRAWN = 2_000
_MAX_ROWS_WORKED = 20
_MAX_RANKING_ATTRIBUTES = 30


@dataclass(frozen=True, eq=False)
class OutlierScores(Model, tag="zscore.scores/1"):
    scheme: "OutlierDetector"
    scores: Floats  # of each row; higher is more unusual
    threshold: float
    # The attribute that gave each row its score, or -1; empty where no single one does.
    causes: Indices = field(default_factory=lambda: np.empty(0, dtype=np.int32))

    @cached_property
    def ranking(self) -> Indices:
        """The rows, the most unusual first."""
        return frozen_indices(np.argsort(-self.scores, kind="stable"))

    @cached_property
    def outliers(self) -> Flags:
        if not self.scheme.top:
            return self.scores > self.threshold
        marked = np.zeros(len(self.scores), dtype=np.bool_)
        marked[self.ranking[: self.scheme.top]] = True
        return marked

    @property
    def count(self) -> int:
        return int(np.count_nonzero(self.outliers))

    def rows_behind(self, data: Dataset, item: int) -> Indices:
        return self.ranking[item : item + 1]

    def text(self) -> str:
        rule = f"scores above {readable(self.threshold)}"
        if self.scheme.top:
            rule = f"the {self.count} highest scores"
        return (
            f"{self.scheme.name}\n{'=' * len(self.scheme.name)}\n\n"
            f"Score: {self.scheme.measure}\nMarked: {rule}\n"
            f"Outliers: {self.count} of {len(self.scores)} rows\n"
        )

    def score_plot(self) -> Plot:
        # Every one of the highest, and ever fewer of the rest.
        ranks = np.unique(np.geomspace(1, len(self.scores), _MAX_RANKS_DRAWN).round())
        scores = self.scores[self.ranking[ranks.astype(np.intp) - 1]]
        limit = Guide(y=self.threshold, name=Message("Threshold"))
        if self.scheme.top:
            limit = Guide(x=self.count + 0.5, name=Message("Threshold"))
        return Plot(
            Message("Scores by rank"),
            Axis(Message("Rank")),
            Axis(Message(self.scheme.measure)),
            (Line(ranks, scores, dots=len(ranks) <= 300, colour=0), limit),
        )


@dataclass(frozen=True, kw_only=True)
class OutlierDetector(Scheme, ABC):
    family = "outlier"
    accepts = Accepts(inputs=ANYTHING, min_inputs=1, min_rows=2, weights=False)
    focuses = ("row",)
    measure: ClassVar[str]  # what the score is, marked with N_

    top: Annotated[
        int,
        Option(
            "-N",
            "numOutliers",
            N_("Mark this many of the highest scores; 0 marks those above the threshold"),
            at_least=0,
        ),
    ] = 0

    def prepared(self, table: Tabular) -> Dataset:
        return super().prepared(as_dataset(table).without_class())

    def fit(self, table: Tabular) -> OutlierScores:
        """Score the rows on every attribute but the class, if one is set."""
        return trained(self, table, self.train)

    @abstractmethod
    def train(self, data: Dataset) -> OutlierScores:
        """Score checked data, which has no class."""

    @abstractmethod
    def row_steps(self, data: Dataset, model: OutlierScores, row: int) -> Iterator[Step]:
        """How one row came by its score."""

    def stated_rule(self) -> Translatable:
        """The convention behind the scores, for an exercise."""
        return ""

    def working(self, data: Dataset, model: OutlierScores, focus: Focus) -> Iterator[Step]:
        """For the chosen row, or else the most unusual."""
        row = int(model.ranking[0]) if focus.row is None else focus.row
        if 0 <= row < len(data):
            for step in self.row_steps(data, model, row):
                task = step.task or step.question or step.title
                yield replace(step, task=with_rules(task, self.stated_rule()))
        if focus.row is not None:
            return
        listed = model.ranking[:_MAX_ROWS_WORKED]
        headers = (Message("Row"), Message(self.measure))
        marked = tuple(range(min(model.count, len(listed))))
        question = Message("Mark the rows that score above {limit}.", limit=model.threshold)
        if self.top:
            question = Message("Mark the rows with the highest scores.")
        table = Table("", headers, (listed + 1, model.scores[listed]), marked=marked)
        yield Step(
            question,
            formulas=(counted(model.count, "{count} outlier", "{count} outliers"),),
            tables=(table,),
            picture=model.score_plot(),
            given=(table.blanked(),),
            figures=(Figure(Message("Outliers"), float(model.count), "count"),),
            lit=in_play(data, model.ranking[: model.count], is_answer=True),
            key="outliers",
            task=with_rules(question, Message("How many rows are outliers?"), self.stated_rule()),
            tied=not self.top and any(is_tie(x, model.threshold) for x in model.scores[listed]),
            case="some" * bool(model.count),
        )


@dataclass(frozen=True, kw_only=True)
class NumericDetector(OutlierDetector):
    """One that looks at the numbers and dates, and passes over the other attributes."""

    def check(self, data: Dataset) -> None:
        super().check(data)
        if not data.numeric_inputs:
            raise Refusal(
                Message(
                    "{scheme} needs a numeric attribute. For labels, try LOF.",
                    scheme=self.name,
                ),
                [Offer(Message("Use {name}", name="LOF"), "LOF")],
            )


def ranking_table(model: OutlierScores, data: Dataset, most: int | None = None) -> Table:
    """`data` has the scored rows, with any attributes."""
    rows = model.ranking[:most]
    verdicts = (Message("No"), Message("Yes"))
    figures: dict[Translatable, Cells] = {
        Message("Row"): rows + 1,
        Message("Score"): model.scores[rows],
        Message("Outlier"): Groups("", model.outliers[rows].astype(np.int32), verdicts),
    }
    if len(model.causes):
        figures[Message("Most unusual in")] = Groups("", model.causes[rows], model.header.names, "")
    order = dict.fromkeys([*naming_columns(data), *range(len(data.attributes))])
    shown = data.select(list(order)[:_MAX_RANKING_ATTRIBUTES]).take(rows)
    cells = (attribute_cells(shown, column) for column in range(len(shown.attributes)))
    headers, columns = (*figures, *shown.names), (*figures.values(), *cells)
    return Table(Message("Ranking"), headers, columns, opens_rows=True)


def outlier_plot(model: OutlierScores, data: Dataset) -> Scatter:
    """It opens on the scored attributes in which the outliers stand out most."""
    codes = model.outliers.astype(np.int32)
    scored = [data.index_of(name) for name in model.header.names]
    # The outliers are few, so an even sample of all the rows would miss them.
    some = np.concatenate(
        [model.ranking[: min(model.count, 1_000)], np.flatnonzero(codes == 0)[:2_000]]
    )
    x, y = informative_axes(data.take(some), codes[some], scored)
    groups = Groups(Message("Row"), codes, (Message("Ordinary"), Message("Outlier")))
    return Scatter(Message("Outliers"), data, x, y, groups, groups)
