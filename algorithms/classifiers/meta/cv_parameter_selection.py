"""CVParameterSelection: choose a learner's options by cross-validating each combination."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Annotated, NamedTuple

import numpy as np

from algorithms.classifiers.base import Classifier
from algorithms.classifiers.ensembles import (
    ANY_TABLE,
    MAX_MEMBERS_SHOWN,
    BaseLearner,
    Folds,
    OuterModel,
    Seed,
    error_name,
    error_of,
    inner_steps,
)
from algorithms.classifiers.rules.zero_r import ZeroR
from algorithms.core import progress
from algorithms.core.arrays import Floats
from algorithms.core.formats import exact, shortest
from algorithms.core.java_random import JavaRandom
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.core.parallel import parallel_map
from algorithms.data.dataset import Dataset
from algorithms.evaluation.modes import Fold, cut_folds, stratified
from algorithms.schemes.accepts import Offer
from algorithms.schemes.command_line import (
    describe_scheme,
    format_scheme,
    full_name,
    join_line,
    scheme_tokens,
    without_folders,
)
from algorithms.schemes.options import Option, Setting, settings_of
from algorithms.schemes.scheme import Focus
from algorithms.views.base import View
from algorithms.views.plot import Axis, Guide, Line, Plot
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Table

MAX_COMBINATIONS = 10_000


class ParameterRange(NamedTuple):
    """One option's range."""

    setting: Setting
    low: float
    high: float
    steps: int
    whole: bool

    @classmethod
    def parse(
        cls, text: str, learner: Classifier, attributes: float, rows: float
    ) -> "ParameterRange":
        words = text.split()
        whole = words[-1:] == ["R"] and len(words) == 5
        try:
            flag, low, high, steps = words[: len(words) - whole]
            top = {"A": attributes, "I": rows}.get(high) or float(high)
            numbers = float(low), top, float(steps)
            if not (all(map(math.isfinite, numbers)) and numbers[0] <= top and numbers[2] >= 1):
                raise ValueError(text)
        except ValueError:
            raise PukekoError(
                Message(
                    "Write a range as the flag, the lowest value, the highest and the number of "
                    "steps, such as “C 0.1 0.5 5”, not “{text}”.",
                    text=text,
                )
            ) from None
        flag = "-" + flag.removeprefix("-")
        for setting in settings_of(type(learner)):
            if setting.option.flag == flag and setting.kind in (int, float):
                return cls(setting, *numbers[:2], int(numbers[2]), whole or setting.kind is int)
        raise PukekoError(
            Message("{scheme} has no numeric option {flag}.", scheme=learner.name, flag=flag)
        )

    def values(self) -> list[float]:
        spaced = np.linspace(self.low, self.high, self.steps).tolist()
        tidy = (math.floor(x + 0.5) if self.whole else float(f"{x:.12g}") for x in spaced)
        return list(dict.fromkeys(tidy))

    def text(self) -> str:
        return (
            f"Cross-validation Parameter: '{self.setting.option.flag}' ranged from "
            f"{shortest(self.low)} to {shortest(self.high)} with {shortest(self.steps)} steps\n"
        )


@dataclass(frozen=True, eq=False)
class TunedModel(OuterModel, tag="cvparameterselection/1"):
    learner: Classifier  # with the options chosen
    ranges: str  # in Weka's words
    flags: tuple[str, ...]
    tried: Floats  # combinations by flags
    errors: Floats

    @property
    def best(self) -> int:
        return _first_least(self.errors)

    def text(self) -> str:
        chosen, others = [], scheme_tokens(without_folders(self.learner))[1:]
        for flag in filter(others.__contains__, self.flags):
            place = others.index(flag)
            chosen += [others.pop(place), others.pop(place)]
        return (
            f"Cross-validated Parameter selection.\nClassifier: {full_name(self.learner)}\n"
            f"{self.ranges}Classifier Options: {join_line(chosen + others)}\n\n"
            f"{self.inner.text()}"
        )

    def views(self, data: Dataset) -> list[View]:
        if not self.flags:
            return super().views(data)
        return [self.plot(), self.table(), *super().views(data)]

    def offers(self, data: Dataset) -> list[Offer]:
        label = Message("Run {line}", line=describe_scheme(self.learner, brief=True))
        return [Offer(label, format_scheme(self.learner))]

    def table(self) -> Table:
        return Table(
            Message("Options tried"),
            (*self.flags, self._measure()),
            (*map(np.ascontiguousarray, self.tried.T), self.errors),
            marked=(self.best,),
        )

    def plot(self) -> Plot:
        """The first option across, and a line for each combination of the others."""
        lines = []
        for place, others in enumerate(np.unique(self.tried[:, 1:], axis=0)):
            among = (self.tried[:, 1:] == others).all(axis=1)
            name = " ".join(map("{} {}".format, self.flags[1:], map(exact, others)))
            x, y = self.tried[among, 0], self.errors[among]
            lines.append(Line(x, y, dots=True, name=name, colour=place))
        chosen = Guide(x=float(self.tried[self.best, 0]), name=Message("Chosen"))
        layers = (*lines[:MAX_MEMBERS_SHOWN], chosen)
        return Plot(Message("Error curve"), Axis(self.flags[0]), Axis(self._measure()), layers)

    def _measure(self) -> Message:
        return Message("{error}, cross-validated", error=error_name(self.header))


@dataclass(frozen=True, kw_only=True)
class CVParameterSelection(Classifier):
    """A grid search of a learner's options by inner cross-validation (Kohavi, 1995)."""

    summary = N_("Choose a learner’s options by cross-validating each combination.")
    help = N_(
        "The search is repeated inside every training fold, so the reported score is fair, "
        "unlike the best of several runs tried by hand."
    )
    accepts = ANY_TABLE
    focuses = ("node", "row")

    parameters: Annotated[
        tuple[str, ...],
        Option(
            "-P",
            "CVParameters",
            N_("An option’s flag, lowest value, highest value and steps, such as C 0.1 0.5 5"),
            common=True,
        ),
    ] = ()
    folds: Folds = 10
    seed: Seed = 1
    classifier: BaseLearner = field(default_factory=ZeroR)

    @property
    def passes_rows_to(self) -> tuple[Classifier, ...]:
        return (self.classifier,)

    @property
    def keeps_sparse(self) -> bool:
        return True

    def check(self, data: Dataset) -> None:
        super().check(data)
        self.classifier.check(data)
        self._ranges(data)

    def train(self, data: Dataset) -> TunedModel:
        rows, ranges = self._rows(data), self._ranges(data)
        tried = list(product(*(each.values() for each in ranges)))
        fields = [each.setting.field for each in ranges]
        learners = [replace(self.classifier, **dict(zip(fields, v, strict=True))) for v in tried]
        errors = np.array(list(self._errors(learners, rows)) if ranges else [math.nan])
        learner = learners[_first_least(errors)]
        return TunedModel(
            data.header,
            learner.train(rows),
            learner,
            "".join(each.text() for each in ranges),
            tuple(each.setting.option.flag for each in ranges),
            np.array(tried, dtype=np.float64),
            errors,
        )

    def working(self, data: Dataset, model: TunedModel, focus: Focus) -> Iterator[Step]:
        if model.flags and focus.node is None and focus.row is None:
            chosen = map(NamedValue, model.flags, model.tried[model.best].tolist())
            table = replace(model.table(), title="")
            yield Step(
                Message("Cross-validate each combination. Keep the first with the least error."),
                tables=(table,),
                picture=model.plot(),
                given=(table.blanked(),),
                figures=tuple(chosen),
            )
        yield from inner_steps(model.learner, self._rows(data), model, data, focus)

    def _ranges(self, data: Dataset) -> list[ParameterRange]:
        training = len(data) - math.ceil(len(data) / self.folds)
        ranges = [
            ParameterRange.parse(text, self.classifier, len(data.attributes), training)
            for text in self.parameters
        ]
        if math.prod(each.steps for each in ranges) > MAX_COMBINATIONS:
            raise PukekoError(Message("Try {limit} combinations at most.", limit=MAX_COMBINATIONS))
        return ranges

    def _rows(self, data: Dataset) -> Dataset:
        rows = data.labelled()
        order = JavaRandom(self.seed).permutation(len(rows))
        return rows.take(stratified(rows, order, self.folds) if self.parameters else order)

    def _errors(self, learners: list[Classifier], rows: Dataset) -> Iterator[float]:
        cut = cut_folds(np.arange(len(rows), dtype=np.int32), self.folds)
        folds = [Fold(JavaRandom(1).shuffled(train), test) for train, test in cut]
        for place, learner in enumerate(learners):
            progress.report(Message("Trying options"), place / len(learners))
            run = learner.fold_runner(rows)
            answers = parallel_map(lambda fold, run=run: run(*fold), folds)  # type: ignore[misc]
            yield error_of(np.concatenate(answers), rows)


def _first_least(errors: Floats) -> int:
    return int(np.where(np.isnan(errors), np.inf, errors).argmin())
