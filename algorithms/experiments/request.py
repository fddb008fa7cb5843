"""An analysed experiment as a result, which a workspace keeps and a report shows."""

from collections.abc import Iterator
from dataclasses import dataclass

from algorithms.core import convergence
from algorithms.core.messages import Message, counted
from algorithms.data.dataset import Dataset
from algorithms.evaluation.modes import Mode
from algorithms.experiments.analysis import Analysis, check_test
from algorithms.experiments.outcome import Outcome
from algorithms.experiments.plan import Measure
from algorithms.experiments.showing import analysis_views, significance_steps
from algorithms.runs.base import Request, Result
from algorithms.schemes.scheme import Focus, Model
from algorithms.views.step import Step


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
