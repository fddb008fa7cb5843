"""The scree plot and the tables of principal components, and their working."""

from collections.abc import Iterator

import numpy as np

from algorithms.core.formats import bracketed, readable
from algorithms.core.messages import Message
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.filters.columns import assembled
from algorithms.filters.pictures import spread_rows
from algorithms.filters.reduction.components import FittedComponents, PrincipalComponents
from algorithms.filters.showing import MOST_COLUMNS, MOST_ROWS, summed
from algorithms.schemes.scheme import Focus
from algorithms.views.base import Groups, View
from algorithms.views.plot import Axis, Bars, Line, Plot, Scatter
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Table

_MOST_BARS = 40
_MOST_POINTS = 20_000
_MOST_LOADINGS = 100


def component_views(fitted: FittedComponents, data: Dataset) -> list[View]:
    views: list[View] = [scree_plot(fitted), variance_table(fitted)]
    views.append(loading_table(fitted, len(fitted.inputs), _MOST_LOADINGS))
    if len(fitted.names) > 1:
        views.append(_score_plot(fitted, data.take(spread_rows(len(data), _MOST_POINTS))))
    return views


def scree_plot(fitted: FittedComponents) -> Plot:
    shares, kept = fitted.shares[:_MOST_BARS] * 100, len(fitted.names)
    places = np.arange(len(shares), dtype=np.float64)
    bars = [Bars(places[:kept], shares[:kept], name=Message("Kept"), colour=0)]
    if kept < len(shares):
        bars.append(Bars(places[kept:], shares[kept:], name=Message("Dropped"), colour=1))
    return Plot(
        Message("Scree plot"),
        Axis(Message("Principal component"), tuple(str(i + 1) for i in range(len(shares)))),
        Axis(Message("Share of the variance (%)"), limits=(0.0, 105.0)),
        (*bars, Line(places, np.cumsum(shares), dots=True, name=Message("Running total"))),
    )


def variance_table(fitted: FittedComponents, most: int | None = None) -> Table:
    shares = fitted.shares[:most]
    return Table(
        Message("Variance"),
        (
            Message("Principal component"),
            Message("Eigenvalue"),
            Message("Share"),
            Message("Running total"),
        ),
        (_short_names(len(shares)), fitted.eigenvalues[:most], shares, np.cumsum(shares)),
        marked=tuple(range(min(len(fitted.names), len(shares)))),
    )


def loading_table(fitted: FittedComponents, most_inputs: int, most_components: int) -> Table:
    vectors = fitted.vectors[: min(len(fitted.names), most_components), :most_inputs]
    return Table(
        Message("Eigenvectors"),
        (Message("Attribute"), *_short_names(len(vectors))),
        (fitted.input_names[:most_inputs], *vectors),
    )


def _short_names(count: int) -> tuple[str, ...]:
    return tuple(f"PC{number + 1}" for number in range(count))


def _score_plot(fitted: FittedComponents, data: Dataset) -> Scatter:
    scores = fitted.transform(data).without_identifiers().columns
    pairs = zip(map(Attribute, _short_names(len(fitted.names))), scores, strict=False)
    colours = None
    if data.class_index is not None and (target := data.class_attribute).is_nominal:
        colours = Groups(target.name, data.codes(data.class_index), target.labels)
    named = [(data.attributes[column], data.columns[column]) for column in data.identifiers]
    shown = assembled(data, [*pairs, *named], None)
    return Scatter(Message("Component scores"), shown, 0, 1, colours)


def component_steps(
    scheme: PrincipalComponents, data: Dataset, fitted: FittedComponents, focus: Focus
) -> Iterator[Step]:
    if focus.row is None:
        yield _input_step(scheme, data, fitted)
        yield _matrix_step(scheme, fitted)
        yield _eigenvalue_step(fitted)
        yield _keeping_step(scheme, fitted)
    for number, row in focus.rows(data):
        yield _score_step(fitted, number, row)


def _input_step(scheme: PrincipalComponents, data: Dataset, fitted: FittedComponents) -> Step:
    encoded = fitted.encoder.transform(data.take(slice(MOST_ROWS)))
    shown = fitted.inputs[:MOST_COLUMNS]
    table = Table(
        "",
        (Message("Row"), *fitted.input_names[:MOST_COLUMNS]),
        (tuple(range(1, len(encoded) + 1)), *(encoded.columns[i] for i in shown)),
    )
    if scheme.center_only:
        title, formula = Message("Subtract each attribute's mean."), Message("z = x − mean")
    else:
        title = Message("Standardise each attribute, so that its units do not matter.")
        formula = Message("z = (x − mean)/deviation")
    return Step(title, formulas=(formula,), tables=(table,))


def _matrix_step(scheme: PrincipalComponents, fitted: FittedComponents) -> Step:
    names = fitted.input_names[:MOST_COLUMNS]
    corner = np.ascontiguousarray(fitted.matrix[: len(names), : len(names)])
    figures = [NamedValue(f"C({names[0]}, {names[1]})", float(corner[0, 1]))] if names[1:] else []
    return Step(
        Message("Compute the covariance matrix.")
        if scheme.center_only
        else Message("Compute the correlation matrix."),
        formulas=("C = ZᵀZ/(n − 1)",),
        tables=(Table("", ("", *names), (names, *corner)),),
        figures=tuple(figures),
    )


def _eigenvalue_step(fitted: FittedComponents) -> Step:
    values = fitted.eigenvalues.tolist()
    total = readable(sum(values))
    table = variance_table(fitted, MOST_ROWS)
    return Step(
        Message("Find its eigenvalues. Each is the variance along one component."),
        formulas=(
            "C·v = λ·v",
            f"Σλ = {summed(map(readable, values), len(values))} = {total}",
            f"λ₁/Σλ = {readable(values[0])}/{total} = {readable(fitted.shares[0])}",
        ),
        tables=(table,),
        picture=scree_plot(fitted),
        given=(table.blanked(2, 3),),
        figures=(NamedValue(Message("Share of the first component"), float(fitted.shares[0])),),
    )


def _keeping_step(scheme: PrincipalComponents, fitted: FittedComponents) -> Step:
    kept = len(fitted.names)
    covered = float(fitted.shares[:kept].sum())
    shares = summed(map(readable, fitted.shares[:kept].tolist()), kept)
    return Step(
        Message(
            "Keep the first {count}, with {covered} of the variance; {wanted} was asked for.",
            count=kept,
            covered=covered,
            wanted=scheme.variance,
        ),
        formulas=(f"{shares} = {readable(covered)}",),
        tables=(loading_table(fitted, MOST_ROWS, MOST_COLUMNS),),
        picture=scree_plot(fitted),
        given=(variance_table(fitted, MOST_ROWS).blanked(3),),
        figures=(NamedValue(Message("Components kept"), float(kept)),),
        question=Message(
            "How many components cover {wanted} of the variance?", wanted=scheme.variance
        ),
    )


def _score_step(fitted: FittedComponents, number: int, row: Dataset) -> Step:
    inputs = fitted.encoder.transform(row).stacked(fitted.inputs)[:, 0].tolist()
    scores = [float(column[0]) for column in fitted.transform(row).columns]
    names = _short_names(min(len(fitted.names), MOST_COLUMNS))
    formulas = []
    for name, vector, score in zip(names, fitted.vectors, scores, strict=False):
        terms = (f"{bracketed(a)} × {bracketed(b)}" for a, b in zip(vector, inputs, strict=True))
        formulas.append(f"{name} = {summed(terms, len(inputs))} = {readable(score)}")
    return Step(
        Message("Project row {number} on each component that is kept.", number=number + 1),
        formulas=tuple(formulas),
        figures=tuple(map(NamedValue, names[:2], scores)),
    )
