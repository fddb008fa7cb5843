"""Pictures and steps that the ensembles share."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from algorithms.classifiers.base import Classifier, ClassifierModel
from algorithms.core.arrays import Floats
from algorithms.core.messages import Message, Translatable
from algorithms.data.dataset import Dataset
from algorithms.schemes.command_line import describe_scheme
from algorithms.stats.probability import likeliest
from algorithms.views.base import Alternatives, Text, View
from algorithms.views.hierarchy import Tree
from algorithms.views.plot import Axis, Bars, Line, Plot
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Cells, Table

MOST_MEMBERS_SHOWN = 30
_MOST_ROWS_SCORED = 5_000
_MOST_LINES_SHOWN = 20_000
_MOST_CLASSES_SHOWN = 20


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
    for member, title in zip(members[:MOST_MEMBERS_SHOWN], titles, strict=False):
        views.append(view := member_view(member, title))
        lines += len(view.parents) if isinstance(view, Tree) else view.body.count("\n")
        if lines > _MOST_LINES_SHOWN:
            break
    return Alternatives(Message("Members"), Message("Model"), tuple(views))


def scored_rows(data: Dataset) -> Dataset:
    """Enough labelled rows to draw an error curve from."""
    return data.labelled().thinned(_MOST_ROWS_SCORED)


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


def answers_table(
    row: Dataset,
    names: Iterable[Translatable],
    answers: Floats,
    title: Translatable = "",
    marked: tuple[int, ...] = (),
) -> Table:
    """One line for each of several answers to one row."""
    labels = row.class_attribute.labels[:_MOST_CLASSES_SHOWN]
    headers: list[Translatable] = [Message("Model"), *(f"P({label})" for label in labels)]
    columns: list[Cells] = [tuple(names), *(answers[:, i].copy() for i in range(len(labels)))]
    return Table(
        title,
        (*headers, Message("Prediction")),
        (*columns, tuple(answer_of(row, answer) for answer in answers)),
        marked=marked,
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
    shown = members[:MOST_MEMBERS_SHOWN]
    answers = np.concatenate([model.distributions(row) for model in (*shown, whole)])
    cut = Message("The first {count} of {total} models", count=len(shown), total=len(members))
    table = answers_table(
        row,
        (*names[: len(shown)], Message("Together")),
        answers,
        cut if len(shown) < len(members) else "",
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


def panel_views(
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
