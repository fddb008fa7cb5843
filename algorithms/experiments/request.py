"""An analysed experiment as a result, with its views and its working."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, product

import numpy as np

from algorithms.core import convergence
from algorithms.core.formats import abbreviated, readable
from algorithms.core.messages import N_, Message, counted
from algorithms.data.dataset import Dataset
from algorithms.evaluation.modes import Mode
from algorithms.experiments.analysis import Analysis, check_test
from algorithms.experiments.outcome import Outcome
from algorithms.experiments.plan import Measure
from algorithms.runs.base import Request, Result
from algorithms.schemes.scheme import Focus, Model
from algorithms.views.base import View
from algorithms.views.plot import Axis, Bars, Plot
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Cell, Rows, Table


@dataclass(frozen=True, eq=False, kw_only=True)
class AnalyseRequest(Request):
    """Its scheme is the test base, and its data the first table."""

    outcome: Outcome
    measure: Measure
    base: int
    significance: float

    @classmethod
    def of(
        cls,
        outcome: Outcome,
        measure: Measure | None = None,
        base: int = 0,
        significance: float = 0.05,
    ) -> "AnalyseRequest":
        """Without a measure, or with one that these classes lack, the most usual one is taken."""
        plan = outcome.experiment
        check_test(len(plan.schemes), base, significance)
        return cls(
            scheme=plan.schemes[base],
            data=plan.tables[0].data,
            outcome=outcome,
            measure=measure if measure and measure in outcome.measures else outcome.measures[0],
            base=base,
            significance=significance,
        )

    @property
    def test_mode(self) -> Mode:
        return self.outcome.experiment.mode

    @property
    def title(self) -> Message:
        others = list(self.outcome.experiment.schemes)
        base = others.pop(self.base).name
        if not others:
            return Message("Experiment with {base}", base=base)
        return Message(
            "{base} against {others}", base=base, others=", ".join(each.name for each in others)
        )

    @property
    def data_name(self) -> str:
        return ", ".join(table.name for table in self.outcome.experiment.tables)

    @property
    def focuses(self) -> tuple[str, ...]:
        return ()

    @property
    def analysis(self) -> Analysis:
        return Analysis(self.outcome, self.measure, self.base, self.significance)

    def training_data(self) -> Dataset:
        return self.data

    def run(self) -> Result:
        analysis = self.analysis
        return Result(
            request=self,
            model=Model(self.data.header),
            headline=self._headline(analysis),
            text=analysis.text(),
            views=tuple(analysis_views(analysis)),
        )

    def working(self, result: Result, focus: Focus) -> Iterator[Step]:
        return significance_steps(self.analysis)

    def _headline(self, analysis: Analysis) -> Message:
        headline = Message(
            "{measure}: {wins} won, {losses} lost",
            measure=Message(self.measure.label),
            wins=int(analysis.wins[self.base].sum()),
            losses=int(analysis.wins[:, self.base].sum()),
        )
        if self.outcome.unconverged:
            headline = convergence.marked(headline)
        if failed := len(self.outcome.failures):
            return counted(
                failed,
                "{headline}; one cell failed",
                "{headline}; {count} cells failed",
                headline=headline,
            )
        return headline


_TERMS = 3
_MOST_TESTS_WORKED = 60
_LONGEST_NAME = 40


def analysis_views(analysis: Analysis) -> list[View]:
    folds = Rows(Message("Every fold"), analysis.outcome.folds())
    return [means_plot(analysis), results_table(analysis), ranking_table(analysis), folds]


def means_plot(analysis: Analysis) -> Plot:
    count, places = len(analysis.schemes), np.arange(float(len(analysis.tables)))
    width, (means, deviations) = 0.8 / count, np.nan_to_num(analysis.moments).T
    bars = tuple(
        Bars(
            places + (scheme - (count - 1) / 2) * width,
            means[scheme].copy(),
            0.92 * width,
            errors=deviations[scheme].copy(),
            name=name[:_LONGEST_NAME],
            colour=scheme,
        )
        for scheme, name in enumerate(analysis.schemes)
    )
    axes = Axis("", tuple(analysis.tables)), Axis(Message(analysis.measure.label))
    return Plot(Message("Means and deviations"), *axes, bars)


def results_table(analysis: Analysis) -> Table:
    causes = {(each.table, each.scheme): each.cause for each in analysis.outcome.failures}
    rows: list[tuple[Cell, ...]] = []
    for (table, name), scheme in product(enumerate(analysis.tables), analysis.order):
        p = math.nan if scheme == analysis.base else analysis.test(table, scheme).p
        verdict = causes.get((table, scheme)) or _verdict(analysis, table, scheme)
        rows.append(
            (name, analysis.schemes[scheme], *analysis.moments[table, scheme].tolist(), p, verdict)
        )
    headers = (
        N_("Data"),
        N_("Scheme"),
        N_("Mean"),
        N_("Deviation"),
        N_("p value"),
        N_("Against the base"),
    )
    return Table.of_rows(Message("Results"), [*map(Message, headers)], rows)


def _verdict(analysis: Analysis, table: int, scheme: int) -> Message:
    if scheme == analysis.base:
        return Message("Base")
    test = analysis.test(table, scheme)
    if math.isnan(test.p):
        return Message("Too few figures to test")
    if not (direction := test.direction(analysis.significance)):
        return Message("No significant difference")
    return (
        Message("Better")
        if (direction < 0) == analysis.measure.lower_is_better
        else Message("Worse")
    )


def ranking_table(analysis: Analysis) -> Table:
    """Significant wins and losses against every other scheme, on every table."""
    wins, losses = analysis.wins.sum(axis=1).tolist(), analysis.wins.sum(axis=0).tolist()
    rows = [
        (name, won - lost, won, lost)
        for name, won, lost in zip(analysis.schemes, wins, losses, strict=True)
    ]
    headers = (Message("Scheme"), Message("Wins − losses"), Message("Wins"), Message("Losses"))
    return Table.of_rows(Message("Ranking"), headers, sorted(rows, key=lambda row: -row[1]))


def significance_steps(analysis: Analysis) -> Iterator[Step]:
    pairs = product(range(len(analysis.tables)), analysis.order[1:])
    for table, scheme in islice(pairs, _MOST_TESTS_WORKED):
        test = analysis.test(table, scheme)
        if (count := len(test.differences)) < 2:
            continue
        mean, variance, ratio = map(readable, (test.mean, test.variance, test.ratio))
        question = Message(
            "On {table}, test {scheme} against {base}, fold by fold.",
            table=analysis.tables[table],
            scheme=analysis.schemes[scheme],
            base=analysis.schemes[analysis.base],
        )
        shown = [readable(each) for each in test.differences[:_TERMS].tolist()]
        total = abbreviated(shown, _TERMS, " + ", total=count).replace("+ -", "− ")
        gaps = (f"({each} − {mean})²".replace("− -", "+ ") for each in shown)
        squares = abbreviated(gaps, _TERMS, " + ", total=count)
        numbers = np.arange(1, count + 1, dtype=np.int32)
        yield Step(
            question,
            formulas=(
                Message(
                    "Mean difference = ({sum}) / {count} = {mean}",
                    sum=total,
                    count=count,
                    mean=mean,
                ),
                Message(
                    "Variance = ({sum}) / {count} = {variance}",
                    sum=squares,
                    count=count - 1,
                    variance=variance,
                ),
                Message("t = mean difference / √((1/folds + test rows/training rows) × variance)"),
                f"t = {mean} / √((1/{count} + {ratio}) × {variance}) = {readable(test.t)}",
                Message("With {count} degrees of freedom, p = {p}", count=count - 1, p=test.p),
                _verdict(analysis, table, scheme),
            ),
            tables=(
                Table(
                    "",
                    (Message("Fold"), Message("Difference")),
                    (numbers[:20], test.differences[:20]),
                ),
            ),
            figures=(NamedValue("t", test.t),),
        )
