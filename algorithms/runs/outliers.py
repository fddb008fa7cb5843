"""Rank the rows by how unusual they are."""

from dataclasses import dataclass, replace

from algorithms.core import progress
from algorithms.core.messages import Message, counted
from algorithms.data.dataset import Dataset
from algorithms.data.ranges import format_range
from algorithms.outliers.base import OutlierDetector, OutlierScores, outlier_plot, ranking_table
from algorithms.outliers.remove_outliers import RemoveOutliers
from algorithms.runs.base import IgnoringRequest, Result, checking_convergence, with_fixes
from algorithms.schemes.accepts import Advice, Offer
from algorithms.schemes.command_line import format_scheme
from algorithms.views.printing import table_text
from algorithms.views.step import NamedValue

_FEWEST_LISTED, _MOST_LISTED = 10, 1_000
_FEW_MARKED = 5


@dataclass(frozen=True, eq=False, kw_only=True)
class OutlierResult(Result, tag="result.outliers/1"):
    model: OutlierScores


@dataclass(frozen=True, eq=False, kw_only=True)
class OutlierRequest(IgnoringRequest):
    scheme: OutlierDetector

    @with_fixes
    def train(self) -> OutlierScores:
        data = self.training_data()
        progress.report(Message("Scoring rows"))
        return self.scheme.train(data)

    def report(self, model: OutlierScores, most: int | None = None) -> str:
        """The model and its ranking: unless `most` is given, as far as the last outlier."""
        listed = min(max(model.count, _FEWEST_LISTED), _MOST_LISTED) if most is None else most
        return f"{model.text()}\n{table_text(ranking_table(model, self.data, listed))}\n"

    def without_outliers(self, model: OutlierScores) -> Dataset:
        return self.data.take(~model.outliers)

    @checking_convergence
    def run(self) -> OutlierResult:
        model = self.train()
        progress.report(Message("Drawing"))
        return OutlierResult(
            request=self,
            model=model,
            headline=counted(model.count, "{count} outlier", "{count} outliers"),
            text=f"{self.heading()}\n=== Outliers ===\n\n{self.report(model)}",
            views=(
                outlier_plot(model, self.data),
                ranking_table(model, self.data),
                model.score_plot(),
            ),
            figures=(NamedValue(Message("Outliers"), float(model.count)),),
            offers=(self._removal(model.count),) if model.count else (),
            advice=self.advice(model),
        )

    def advice(self, model: OutlierScores) -> Advice | None:
        if model.count:
            return None
        highest = float(model.scores.max())
        if highest == model.scores.min():
            return Advice(Message("No outliers: every row has the same score."))
        # Rows that tie with the most usual one are not worth marking.
        count = min(_FEW_MARKED, int((model.scores > model.scores.min()).sum()))
        label = counted(count, "Mark the highest score", "Mark the {count} highest scores")
        return Advice(
            Message(
                "No outliers: the highest score is {score}, and the threshold is {threshold}.",
                score=highest,
                threshold=model.threshold,
            ),
            (Offer(label, format_scheme(replace(self.scheme, top=count), brief=True)),),
        )

    def _removal(self, count: int) -> Offer:
        """It names the detector and not the rows, which may have changed by the time of a click."""
        removal = RemoveOutliers(
            detector=self.scheme, ignored=format_range(self.left_out), use_class=True
        )
        return removal.offering(counted(count, "Remove the outlier", "Remove the {count} outliers"))
