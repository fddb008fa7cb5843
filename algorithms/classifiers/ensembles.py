"""What the schemes built on other learners share: options, sampling, averaging and views."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias, TypeVar, cast

import numpy as np

from algorithms.classifiers.base import Classifier, ClassifierModel
from algorithms.core.arrays import Floats, Indices, divided
from algorithms.core.java_random import JavaRandom, WeightedDraws
from algorithms.core.messages import N_, Message, PukekoError, Translatable
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.schemes.accepts import ANYTHING, NOMINAL, NUMERIC, Accepts
from algorithms.schemes.command_line import describe_scheme
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus, Scheme
from algorithms.stats.probability import likeliest
from algorithms.views.base import Alternatives, Text, View
from algorithms.views.hierarchy import Tree
from algorithms.views.plot import Axis, Bars, Line, Plot
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Table

_Scheme = TypeVar("_Scheme", bound=Scheme)
MAX_MEMBERS = 100_000
# The learners inside say what they take.
ANY_TABLE = Accepts(inputs=ANYTHING, target=NOMINAL | NUMERIC)
ANY_NOMINAL_CLASS = Accepts(inputs=ANYTHING, target=NOMINAL)
BaseLearner: TypeAlias = Annotated[
    Classifier, Option("-W", "classifier", N_("The learner to use"), trailing=True, common=True)
]
BaseLearners: TypeAlias = Annotated[
    tuple[Classifier, ...],
    Option("-B", "classifiers", N_("A learner and its options"), common=True),
]
Seed: TypeAlias = Annotated[int, Option("-S", "seed", N_("The seed for the random numbers"))]
BagPercent: TypeAlias = Annotated[
    int,
    Option(
        "-P",
        "bagSizePercent",
        N_("The size of each bag, as a percentage of the rows"),
        at_least=1,
        at_most=1_000,
    ),
]
Rounds: TypeAlias = Annotated[
    int,
    Option(
        "-I",
        "numIterations",
        N_("The number of models"),
        at_least=1,
        at_most=MAX_MEMBERS,
        common=True,
    ),
]
Folds: TypeAlias = Annotated[
    int, Option("-X", "numFolds", N_("The folds of its own cross-validation"), at_least=2)
]
MAX_MEMBERS_SHOWN = 30
_MAX_ROWS_SCORED = 5_000
_MAX_LINES_SHOWN = 20_000
_MAX_CLASSES_SHOWN = 20


@dataclass(frozen=True, eq=False)
class OuterModel(ClassifierModel):
    """One model inside another, whose pictures and tree it shows as its own."""

    inner: ClassifierModel

    def seen(self, data: Dataset) -> Dataset:
        """Rows as the inner model reads them, one for one."""
        return data

    def distributions(self, data: Dataset) -> Floats:
        return self.inner.distributions(self.seen(data))

    def views(self, data: Dataset) -> list[View]:
        return self.inner.views(self.seen(data))

    def diagram(self) -> Tree | None:
        return self.inner.diagram()

    def path(self, row: Dataset) -> tuple[int, ...]:
        return self.inner.path(self.seen(row))

    def rows_behind(self, data: Dataset, item: int) -> Indices:
        return self.inner.rows_behind(self.seen(data), item)


@dataclass(frozen=True, kw_only=True)
class Wrapper(Classifier):
    """A scheme that trains one other learner, once or many times.

    A subclass declares `classifier` as its last option.
    """

    accepts = ANY_TABLE
    if TYPE_CHECKING:
        classifier: Classifier = field(default_factory=lambda: cast(Classifier, None))

    @property
    def keeps_sparse(self) -> bool:
        return True

    def check(self, data: Dataset) -> None:
        super().check(data)
        self.classifier.check(self.like_member_rows(data))

    def like_member_rows(self, data: Dataset) -> Dataset:
        """A table of the kind that the learner will get, to check it on."""
        return data if self.passes_rows_to else unweighted(data)


@dataclass(frozen=True, eq=False)
class AveragedModel(ClassifierModel, tag="randomcommittee/1"):
    members: tuple[ClassifierModel, ...]

    def distributions(self, data: Dataset) -> Floats:
        mean = RunningMean(data)
        for member in self.members:
            mean.add(member.distributions(data))
        return mean.value()

    def text(self) -> str:
        return "\n\n".join(["All the base classifiers: ", *(each.text() for each in self.members)])

    def error_curves(self, rows: Dataset) -> dict[Message, Sequence[float] | Floats]:
        """After each member."""
        mean, errors = RunningMean(rows), []
        for member in self.members:
            mean.add(member.distributions(rows))
            errors.append(error_of(mean.value(), rows))
        return {Message("Training rows"): errors}

    def views(self, data: Dataset) -> list[View]:
        return [
            error_plot(data, self.error_curves(scored_rows(data))),
            members_view(self.members, numbered(len(self.members))),
        ]

    def row_steps(self, data: Dataset, focus: Focus) -> Iterator[Step]:
        for number, row in focus.rows(data):
            sentence = Message("Average the models’ answers for row {number}.", number=number + 1)
            yield combining_step(sentence, row, self.members, numbered(len(self.members)), self)


class RunningMean:
    """The combined answer of the members so far. One that gives no answer is left out."""

    def __init__(self, data: Dataset) -> None:
        self._nominal = data.class_attribute.is_nominal
        self._sums = np.zeros((len(data), data.class_count))
        self._counts = np.zeros((len(data), 1))

    def add(self, answers: Floats, rows: Indices | slice = slice(None)) -> None:
        if self._nominal:
            self._sums[rows] += answers
        else:
            self._sums[rows] += np.where(np.isnan(answers), 0, answers)
            self._counts[rows] += ~np.isnan(answers)

    def value(self) -> Floats:
        if self._nominal:
            return normalised(self._sums)
        return divided(self._sums, self._counts, np.nan)


def inner_steps(
    learner: Classifier, rows: Dataset, model: OuterModel, data: Dataset, focus: Focus
) -> Iterator[Step]:
    """The inner learner's working. It was trained on `rows`, which may be drawn from `data`."""
    queries = data if focus.queries is None and focus.row is not None else focus.queries
    inner_focus = focus if queries is None else replace(focus, queries=model.seen(queries))
    return learner.working(rows, model.inner, inner_focus)


def reseeded(scheme: _Scheme, random: JavaRandom) -> _Scheme:
    """Give a seeded scheme the generator's next seed. Any other leaves the generator alone."""
    if setting := scheme.seed_setting:
        seed = random.next_int()
        if seed >= 0 or setting.option.at_least is None:  # A network keeps its own otherwise.
            return cast(_Scheme, replace(cast(Any, scheme), **{setting.field: seed}))
    return scheme


def with_target(data: Dataset, values: Floats, labels: Sequence[str] = ()) -> Dataset:
    """The rows with another class of the same name: a number, unless it has `labels`."""
    name = data.class_attribute.name
    attribute = Attribute.nominal(name, labels) if labels else Attribute(name)
    return data.with_column(data.index_of(name), attribute, values)


def unweighted(data: Dataset) -> Dataset:
    return data.with_weights(np.ones(len(data))) if data.is_weighted else data


def resampled(data: Dataset, random: JavaRandom) -> Dataset:
    """As many rows again, drawn by weight, each of weight 1."""
    return unweighted(data).take(WeightedDraws(data.weights).draw(len(data), random))


def resampled_if_needed(scheme: Scheme, data: Dataset, random: JavaRandom) -> Dataset:
    """The rows themselves, or a sample by weight if the scheme cannot take their weights."""
    return data if takes_weights(scheme) or not data.is_weighted else resampled(data, random)


def takes_weights(scheme: Scheme) -> bool:
    """Some schemes hand their rows on as they come, and so take what their learners take."""
    inner = scheme.passes_rows_to if isinstance(scheme, Classifier) else ()
    return scheme.accepts.weights and all(map(takes_weights, inner))


def check_members(scheme: str, members: tuple[Classifier, ...]) -> None:
    if not members:
        raise PukekoError(Message("{scheme} needs at least one learner (-B).", scheme=scheme))


def normalised(shares: Floats) -> Floats:
    """Each row scaled to add up to 1; one of zeros stays so."""
    totals = shares.cumsum(axis=1)[:, -1:]
    return shares / np.where(totals > 0, totals, 1)


def numbered(count: int) -> list[Translatable]:
    return [Message("Model {number}", number=place + 1) for place in range(count)]


def member_view(member: ClassifierModel, title: Translatable) -> Tree | Text:
    """A tree is drawn; any other model is shown as its text."""
    tree = member.diagram()
    return replace(tree, title=title, opens_rows=False) if tree else Text(title, member.text())


def members_view(
    members: Sequence[ClassifierModel], titles: Sequence[Translatable]
) -> Alternatives:
    views, lines = [], 0
    for member, title in zip(members[:MAX_MEMBERS_SHOWN], titles, strict=False):
        views.append(view := member_view(member, title))
        lines += len(view.parents) if isinstance(view, Tree) else view.body.count("\n")
        if lines > _MAX_LINES_SHOWN:
            break
    return Alternatives(Message("Members"), Message("Model"), tuple(views))


def scored_rows(data: Dataset) -> Dataset:
    """Enough labelled rows to draw an error curve from."""
    return data.labelled().thinned(_MAX_ROWS_SCORED)


def error_of(answers: Floats, rows: Dataset) -> float:
    """The share wrong, or the root mean squared error, among the rows that have an answer."""
    nominal = rows.class_attribute.is_nominal
    guesses = likeliest(answers) if nominal else answers[:, 0]
    known = ~np.isnan(rows.target + guesses) & (guesses >= 0 if nominal else True)
    misses, weights = (guesses - rows.target)[known], rows.weights[known]
    if not weights.any():
        return float("nan")
    with np.errstate(all="ignore"):
        mean = np.average(misses != 0 if nominal else np.square(misses), weights=weights)
    return float(mean if nominal else np.sqrt(mean))


def error_name(data: Dataset) -> Message:
    nominal = data.class_attribute.is_nominal
    return Message("Error rate") if nominal else Message("Root mean squared error")


def error_plot(data: Dataset, curves: dict[Message, Sequence[float] | Floats]) -> Plot:
    lines = (
        Line(np.arange(1.0, len(y) + 1), np.array(y), name=name, colour=i, dots=len(y) <= 50)
        for i, (name, y) in enumerate(curves.items())
        if len(y)
    )
    return Plot(
        Message("Error curve"), Axis(Message("Models")), Axis(error_name(data)), tuple(lines)
    )


def answer_of(row: Dataset, answer: Floats) -> float | str:
    if not row.class_attribute.is_nominal:
        return float(answer[0])
    return (*row.class_attribute.labels, "?")[int(likeliest(answer[None, :])[0])]


def combining_step(
    sentence: Message,
    row: Dataset,
    members: Sequence[ClassifierModel],
    names: Sequence[Translatable],
    whole: ClassifierModel,
) -> Step:
    """Each member's answer to one row, and that of the whole ensemble."""
    shown = members[:MAX_MEMBERS_SHOWN]
    answers = np.concatenate([model.distributions(row) for model in (*shown, whole)])
    cut = Message("The first {count} of {total} models", count=len(shown), total=len(members))
    labels = row.class_attribute.labels[:_MAX_CLASSES_SHOWN]
    table = Table(
        cut if len(shown) < len(members) else "",
        (Message("Model"), *(f"P({label})" for label in labels), Message("Prediction")),
        (
            (*names[: len(shown)], Message("Together")),
            *(answers[:, i].copy() for i in range(len(labels))),
            tuple(answer_of(row, answer) for answer in answers),
        ),
        marked=(len(shown),),
    )
    figure = NamedValue(Message("Prediction"), answer_of(row, answers[-1]))
    return Step(
        sentence,
        tables=(table,),
        given=(table.blanked(*range(1, len(table.columns)), rows=table.marked),),
        figures=(figure,),
    )


def learner_names(learners: Sequence[Classifier]) -> list[Translatable]:
    return [f"{i}. {describe_scheme(learner, brief=True)}" for i, learner in enumerate(learners, 1)]


def comparison_views(
    whole: ClassifierModel,
    learners: Sequence[Classifier],
    members: Sequence[ClassifierModel],
    data: Dataset,
) -> list[View]:
    """For an ensemble of different learners: each one's error beside that of the whole."""
    rows, names = scored_rows(data), learner_names(learners)
    errors = np.array([error_of(model.distributions(rows), rows) for model in (*members, whole)])
    bars = Plot(
        Message("Training error"),
        Axis(error_name(data)),
        Axis(ticks=(*names, Message("Together"))),
        (Bars(np.arange(float(len(errors))), errors, horizontal=True, colour=0),),
    )
    return [members_view(members, names), bars]
