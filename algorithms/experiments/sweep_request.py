"""A sweep run as an experiment, and its training and test figures as a plot and a table."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from algorithms.classifiers.base import Classifier
from algorithms.classifiers.evaluate import HeldOut
from algorithms.classifiers.leakage import leaking_steps
from algorithms.core import convergence
from algorithms.core.arrays import Floats, divided
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.evaluation.modes import CrossValidation, Mode
from algorithms.experiments.outcome import Outcome, run_experiment
from algorithms.experiments.plan import FIGURES, TRAINED, Experiment, ExperimentData, Measure
from algorithms.experiments.sweep import NOISE, SIZE, Sweep
from algorithms.runs.base import Request, Result, checking_convergence
from algorithms.runs.classify import mode_words
from algorithms.schemes.scheme import Focus, Model
from algorithms.views.plot import Axis, Line, Plot
from algorithms.views.printing import table_text
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Table

_UNEVEN = 8  # values whose gaps differ by more than this factor are spaced evenly


@dataclass(frozen=True, eq=False, kw_only=True)
class SweepRequest(Request):
    """A classifier, its data, a sweep and a test mode. `run` gives the plot and the table."""

    scheme: Classifier
    sweep: Sweep
    mode: Mode = field(default_factory=CrossValidation)

    @property
    def test_mode(self) -> Mode:
        return self.mode

    @property
    def title(self) -> Message:
        name = self.sweep.label(self.scheme)
        if self.sweep.vary == SIZE:
            return Message("Learning curve of {scheme}", scheme=super().title)
        if self.sweep.noise and self.sweep.vary != NOISE:
            name = Message("{name}, with {percent}% noise", name=name, percent=self.sweep.noise)
        return Message("Sweep of {scheme}: {name}", scheme=super().title, name=name)

    @property
    def focuses(self) -> tuple[str, ...]:
        return ()

    def experiment(self) -> Experiment:
        """Raises a PukekoError if the sweep cannot run."""
        if not isinstance(self.mode, HeldOut):
            raise PukekoError(Message("A sweep needs Cross-validation or Percentage split."))
        if steps := leaking_steps(self.history):
            raise PukekoError(
                Message(
                    "{filter} read the class or copied rows of the open data, which would flatter "
                    "every score. Undo it, and put it inside FilteredClassifier.",
                    filter=steps[0].scheme.name,
                )
            )
        points, data = self.sweep.points(self.scheme), self.data.with_default_class()
        if any(each.noise for each in points) and not data.class_attribute.is_nominal:
            raise PukekoError(Message("Noise changes labels, so it needs a nominal class."))
        tables = (ExperimentData(self.data_name, data),)
        return Experiment(tables, tuple(points), self.mode, self.sweep.repeats)

    @checking_convergence
    def run(self) -> Result:
        plan = self.experiment()
        try:
            outcome = run_experiment(plan)
            if len(outcome.failures) == len(plan.schemes):
                raise PukekoError(outcome.failures[0].cause)
        except PukekoError:
            self.training_data()  # A refusal comes with its fixes.
            raise
        for each in outcome.unconverged:
            convergence.report(each.cause)
        return self._result(outcome)

    def working(self, result: Result, focus: Focus) -> Iterator[Step]:
        return iter(())

    def _measure(self, outcome: Outcome) -> Measure:
        if (chosen := self.sweep.measure) and chosen not in outcome.measures:
            raise PukekoError(Message("This class has no {name}.", name=Message(chosen.label)))
        nominal = self.data.with_default_class().class_attribute.is_nominal
        return chosen or (Measure.CORRECT if nominal else Measure.RMSE)

    def _result(self, outcome: Outcome) -> Result:
        measure, values = self._measure(outcome), self.sweep.listed
        name, figure = self.sweep.label(self.scheme), Message(measure.label)
        test, deviation = _moments(outcome, measure.place)
        training, rows = (_moments(outcome, at)[0] for at in (FIGURES + measure.place, TRAINED))
        losses = np.nan_to_num(test if measure.lower_is_better else -test, nan=math.inf)
        best = int(np.round(losses, 10).argmin())
        is_option = self.sweep.vary not in (SIZE, NOISE)  # Only an option has a best value.
        titles = Message("Training"), Message("Test")
        table = Table(
            Message("{measure} at each value", measure=figure),
            (name, Message("Training rows"), *titles, Message("Deviation")),
            (tuple(values), rows.round(1), training, test, deviation),
            marked=(best,) * is_option,
        )
        places, ticks = _places(values)
        order = np.argsort(places)
        lines = tuple(
            Line(places[order], y[order], dots=True, dashed=not code, name=title, colour=1 - code)
            for code, (title, y) in enumerate(zip(titles, (training, test), strict=True))
        )
        title = Message("{measure} by {name}", measure=figure, name=name)
        failures = [f"{name} = {values[each.scheme]}: {each.cause}" for each in outcome.failures]
        heading = self.run_information(
            f"Test mode:    {mode_words(self.mode)[0]}",
            f"Repetitions:  {self.sweep.repeats}",
            *[f"Class noise:  {self.sweep.noise}% of the training rows"]
            * bool(self.sweep.noise and self.sweep.vary != NOISE),
        )
        digits = 2 if measure in (Measure.CORRECT, Measure.RAE) else 4
        tested, trained = test.round(digits).tolist(), training.round(digits).tolist()
        if is_option:
            words = N_("best at {value}: {measure} {figure}")
            headline = Message(words, value=values[best], measure=figure, figure=tested[best])
            numbers = [float(values[best])] if _is_number(values[best]) else []
            figures = [
                *(NamedValue(Message("Best {name}", name=name), each) for each in numbers),
                NamedValue(Message("Test: {measure}", measure=figure), tested[best]),
                NamedValue(Message("Training: {measure}", measure=figure), trained[best]),
            ]
        else:
            words = N_("{measure} from {first} to {last}")
            headline = Message(words, measure=figure, first=tested[0], last=tested[-1])
            figures = [
                NamedValue(Message("Test at {value}%", value=values[end]), tested[end])
                for end in sorted({0, len(values) - 1})
            ]
        return Result(
            request=self,
            model=Model(self.data.with_default_class().without_identifiers().header),
            headline=headline,
            text="\n".join([heading, table_text(table), "", *failures]),
            views=(Plot(title, Axis(name, ticks), Axis(figure), lines), table),
            figures=tuple(figures),
        )


def _moments(outcome: Outcome, column: int) -> tuple[Floats, Floats]:
    """For each value, the mean and the deviation over the folds that have the figure."""
    figures = outcome.figures[0, ..., column].reshape(len(outcome.experiment.schemes), -1)
    counts = np.isfinite(figures).sum(axis=1).astype(np.float64)
    means = divided(np.nansum(figures, axis=1), counts, otherwise=math.nan)
    squares = np.nansum((figures - means[:, None]) ** 2, axis=1)
    return means, np.sqrt(divided(squares, np.maximum(counts - 1, 0), otherwise=math.nan))


def _is_number(text: str) -> bool:
    try:
        return math.isfinite(float(text))
    except ValueError:
        return False


def _places(values: list[str]) -> tuple[Floats, tuple[str, ...]]:
    """Where each value stands on the axis, and their names if they are spaced evenly."""
    if all(map(_is_number, values)):
        numbers = np.array(values, dtype=np.float64)
        gaps = np.diff(np.sort(numbers))
        if len(gaps) and gaps.max() <= _UNEVEN * gaps.min():
            return numbers, ()
    return np.arange(float(len(values))), tuple(values)
