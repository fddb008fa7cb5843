"""PrincipalComponents: the directions in which the rows vary most."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Annotated, TypeAlias

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.formats import aligned, readable
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.data.identifiers import beside_identifiers
from algorithms.filters.attributes.nominal_to_binary import NominalToBinary
from algorithms.filters.attributes.remove import is_constant
from algorithms.filters.base import Filter, FilterChain, FittedFilter, chained
from algorithms.filters.cleaning.replace_missing import ReplaceMissingValues
from algorithms.filters.columns import with_columns
from algorithms.filters.options import unused_name
from algorithms.filters.transformation.scaling import Center, Standardize
from algorithms.filters.working import MAX_COLUMNS_SHOWN, MAX_ROWS_SHOWN, spaced_rows, summed
from algorithms.schemes.accepts import Accepts, Offer, Refusal
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.views import expression
from algorithms.views.base import Groups, View
from algorithms.views.expression import absolute, is_tie
from algorithms.views.figure import Figure
from algorithms.views.plot import Axis, Bars, Line, Plot, Scatter
from algorithms.views.step import Step
from algorithms.views.table import Table

MAX_INPUTS = 4_000  # with a column for each label; the work grows with the cube

_MAX_BARS = 40
_MAX_POINTS = 20_000
_MAX_LOADINGS = 100
_BLOCK_CELLS = 1_000_000
_ROUNDING = 1e-13  # of a loading, or of an eigenvalue as a share of the largest

VarianceCovered: TypeAlias = Annotated[
    float,
    Option(
        "-R",
        "varianceCovered",
        N_("The share of the variance to keep"),
        above=0,
        at_most=1,
        common=True,
    ),
]
MostNames: TypeAlias = Annotated[
    int,
    Option(
        "-A",
        "maximumAttributeNames",
        N_("The most attributes in a component's name: -1 for all, 0 for PC1, PC2 and so on"),
        at_least=-1,
    ),
]
CenterOnly: TypeAlias = Annotated[
    bool, Option("-C", "centerData", N_("Keep the attributes' units, and use their covariances"))
]


@dataclass(frozen=True, eq=False)
class FittedComponents(FittedFilter, tag="principalcomponents/1"):
    encoder: FilterChain  # to numbers without gaps, centred and perhaps standardised
    inputs: tuple[int, ...]  # the encoded columns that vary
    input_names: tuple[str, ...]
    matrix: Floats  # their correlations, or covariances
    eigenvalues: Floats  # all of them, descending
    vectors: Floats  # components by inputs; the largest loading of each is positive
    names: tuple[str, ...]  # of the components that are kept

    @property
    def shares(self) -> Floats:
        """Of the variance, for each component."""
        return self.eigenvalues / float(self.eigenvalues.sum())

    @property
    def reads(self) -> Iterable[int]:
        return map(self.header.index_of, self.encoder.header.names)

    def transform(self, data: Dataset) -> Dataset:
        return beside_identifiers(data, self.encoder.header, self._scores)

    def _scores(self, data: Dataset) -> Dataset:
        kept = self.vectors[: len(self.names)]
        scores = np.empty((len(kept), len(data)))
        for rows in _blocks(len(data), len(self.inputs)):
            encoded = self.encoder.transform(data.take(rows))
            with np.errstate(all="ignore"):
                scores[:, rows] = kept @ encoded.stacked(self.inputs)
        columns = list(zip(map(Attribute, self.names), scores, strict=True))
        if data.class_index is None:
            return with_columns(data, columns, None)
        return with_columns(data, [*columns, (data.class_attribute, data.target)], len(columns))

    def views(self, data: Dataset) -> list[View]:
        views: list[View] = [scree_plot(self), variance_table(self)]
        views.append(loading_table(self, len(self.inputs), _MAX_LOADINGS))
        if len(self.names) > 1:
            views.append(_score_plot(self, data.take(spaced_rows(len(data), _MAX_POINTS))))
        return views


@dataclass(frozen=True, kw_only=True)
class PrincipalComponents(Filter):
    """Principal component analysis (Pearson, 1901; Hotelling, 1933)."""

    summary = N_("Replace the attributes by a few combinations that keep most of the variance.")
    help = N_(
        "Gaps are filled, labels become columns of 0 and 1, and each column is standardised. "
        "The eigenvectors of the correlation matrix are the components, and their eigenvalues "
        "the variance along each. The class is not used, and goes last."
    )
    accepts = Accepts(min_rows=2, min_inputs=1)
    focuses = ("row",)

    variance: VarianceCovered = 0.95
    most_names: MostNames = 5
    most_components: Annotated[
        int,
        Option(
            "-M",
            "maximumAttributes",
            N_("The most components to keep, or -1 for no limit"),
            at_least=-1,
            common=True,
        ),
    ] = -1
    center_only: CenterOnly = False

    @property
    def keeps_sparse(self) -> bool:
        return False

    def check(self, data: Dataset) -> None:
        super().check(data)
        labels = {i: len(data.attributes[i].labels) for i in data.inputs}
        if sum(count if count > 2 else 1 for count in labels.values()) > MAX_INPUTS:
            many = [i for i, count in labels.items() if count > MAX_INPUTS // 10]
            raise Refusal(
                Message(
                    "This filter takes {limit} columns at most, counting one for each label.",
                    limit=MAX_INPUTS,
                ),
                [Offer.remove(data, *many)] if many else [],
            )

    def train(self, data: Dataset) -> FittedComponents:
        scaler = Center() if self.center_only else Standardize()
        encoding = [ReplaceMissingValues(), NominalToBinary(), scaler]
        encoder, encoded = chained(encoding, data.without_identifiers())
        inputs = tuple(i for i in encoded.inputs if not is_constant(encoded, i))
        matrix = covariances(encoded, inputs)
        if not np.isfinite(matrix).all():
            raise PukekoError(Message("Some values are infinite, or too large to square."))
        if not matrix.trace() > 0:
            raise PukekoError(Message("No attribute varies, so there are no components."))
        deviations = np.sqrt(matrix.diagonal())
        matrix[np.abs(matrix) <= _ROUNDING * deviations * deviations[:, None]] = 0
        eigenvalues, vectors = _eigenpairs(matrix)
        input_names = tuple(encoded.names[i] for i in inputs)
        names = [data.class_attribute.name] if data.class_index is not None else []
        kept = self._kept(eigenvalues)
        for number, vector in enumerate(vectors[:kept], 1):
            name = combination(vector, input_names, self.most_names) or f"PC{number}"
            names.append(unused_name(name, names))
        return FittedComponents(
            data.header,
            encoder,
            inputs,
            input_names,
            matrix,
            eigenvalues,
            vectors,
            tuple(names[-kept:]),
        )

    def _kept(self, eigenvalues: Floats) -> int:
        covered = np.cumsum(eigenvalues)
        enough = int(np.searchsorted(covered / covered[-1], self.variance - _ROUNDING)) + 1
        return min(enough, self.most_components) if self.most_components > 0 else enough

    def working(self, data: Dataset, model: FittedComponents, focus: Focus) -> Iterator[Step]:
        data = data.without_identifiers()
        if focus.row is None:
            yield _input_step(self, data, model)
            yield (matrix := _matrix_step(self, model))
            yield _eigenvalue_step(model, matrix)
            yield _selection_step(self, model)
        for number, row in focus.rows(data):
            yield _score_step(model, number, row)


def covariances(centred: Dataset, columns: tuple[int, ...]) -> Floats:
    products = np.zeros((len(columns), len(columns)))
    with np.errstate(all="ignore"):
        for rows in _blocks(len(centred), len(columns)):
            block = centred.take(rows)
            values = block.stacked(columns)
            products += (values * block.weights if centred.is_weighted else values) @ values.T
    weight = float(centred.weights.sum())
    return products / (weight - 1) if weight > 1 else np.zeros_like(products)


def _eigenpairs(matrix: Floats) -> tuple[Floats, Floats]:
    """Descending eigenvalues and their vectors as rows. Rounding decides no sign or tie."""
    values, columns = np.linalg.eigh(matrix)
    values, vectors = values[::-1].copy(), np.ascontiguousarray(columns.T[::-1])
    values[values <= _ROUNDING * values[0]] = 0
    # Equal eigenvalues fix only a subspace. Its axes are turned towards the earlier attributes.
    preference = 1 / np.sqrt(np.arange(1, len(values) + 1))
    ends = np.flatnonzero(-np.diff(values) > _ROUNDING * values[0]) + 1
    for equal in np.split(vectors, ends):
        if len(equal) > 1:
            equal[:] = np.linalg.eigh((equal * preference) @ equal.T)[1].T[::-1] @ equal
    vectors *= np.sign([vector[_by_size(vector)[0]] for vector in vectors])[:, None]
    vectors[np.abs(vectors) <= _ROUNDING] = 0
    return values, vectors


def combination(vector: Floats, names: tuple[str, ...], most: int) -> str:
    """Weka's name for a component: its largest loadings, each before its attribute."""
    if not most:
        return ""
    shown = _by_size(vector)[: most if most > 0 else None]
    terms = (f"{'+' * int(vector[i] >= 0)}{aligned(vector[i], 5, 3)}{names[i]}" for i in shown)
    return "".join(terms).removeprefix("+") + "..." * (len(shown) < len(names))


def _by_size(vector: Floats) -> list[int]:
    # Rounded, so that loadings which are equal on paper keep their order on every machine.
    return list(np.argsort(-np.abs(vector).round(10), kind="stable").tolist())


def _blocks(rows: int, columns: int) -> list[slice]:
    height = max(_BLOCK_CELLS // max(columns, 1), 4_096)
    return [slice(start, start + height) for start in range(0, rows, height)]


def scree_plot(fitted: FittedComponents) -> Plot:
    shares, kept = fitted.shares[:_MAX_BARS] * 100, len(fitted.names)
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
    shown = with_columns(data, [*pairs, *named], None)
    return Scatter(Message("Component scores"), shown, 0, 1, colours)


def _input_step(scheme: PrincipalComponents, data: Dataset, fitted: FittedComponents) -> Step:
    encoded = fitted.encoder.transform(data.take(slice(MAX_ROWS_SHOWN)))
    shown = fitted.inputs[:MAX_COLUMNS_SHOWN]
    table = Table(
        "",
        (Message("Row"), *fitted.input_names[:MAX_COLUMNS_SHOWN]),
        (tuple(range(1, len(encoded) + 1)), *(encoded.columns[i] for i in shown)),
    )
    if scheme.center_only:
        title, formula = Message("Subtract each attribute's mean."), Message("z = x − mean")
    else:
        title = Message("Standardise each attribute, so that its units do not matter.")
        formula = Message("z = (x − mean)/deviation")
    return Step(title, formulas=(formula,), tables=(table,))


def _matrix_step(scheme: PrincipalComponents, fitted: FittedComponents) -> Step:
    names = fitted.input_names[:MAX_COLUMNS_SHOWN]
    corner = np.ascontiguousarray(fitted.matrix[: len(names), : len(names)])
    figures = [Figure(f"C({names[0]}, {names[1]})", corner[0, 1], "entry")] if names[1:] else []
    return Step(
        Message("Compute the covariance matrix.")
        if scheme.center_only
        else Message("Compute the correlation matrix."),
        formulas=("C = ZᵀZ/(n − 1)",),
        tables=(Table("", ("", *names), (names, *corner)),),
        figures=tuple(figures),
        key="matrix",
    )


def _eigenvalue_step(fitted: FittedComponents, matrix: Step) -> Step:
    values, table = fitted.eigenvalues.tolist(), variance_table(fitted, MAX_ROWS_SHOWN)
    worked = {}
    if len(values) == 2 and isinstance(entry := matrix.figures[0], Figure):
        # Those of two attributes' correlations can be found by hand.
        one, size = expression.number(1), absolute(entry.term)
        worked = {0: one + size, 1: one - size}
    found = [
        Figure(f"λ{i + 1}", value, f"eigenvalue {i + 1}", worked.get(i), (0, i, 1))
        for i, value in enumerate(values[:MAX_ROWS_SHOWN])
    ]
    whole = expression.summed([*(each.term for each in found), *values[len(found) :]], sum(values))
    name = Message("Share of the first component")
    share = Figure(name, fitted.shares[0], "share", found[0].term / whole)
    return Step(
        Message("Find its eigenvalues. Each is the variance along one component."),
        formulas=("C·v = λ·v", *(x.equation() for x in found if x.expression), share.equation()),
        tables=(table,),
        picture=scree_plot(fitted),
        given=(table.blanked(2, 3),),
        figures=(share,),
        key="eigenvalues",
        cells=tuple(found),
    )


def _selection_step(scheme: PrincipalComponents, fitted: FittedComponents) -> Step:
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
        tables=(loading_table(fitted, MAX_ROWS_SHOWN, MAX_COLUMNS_SHOWN),),
        picture=scree_plot(fitted),
        given=(variance_table(fitted, MAX_ROWS_SHOWN).blanked(3),),
        figures=(Figure(Message("Components kept"), float(kept), "kept"),),
        key="kept",
        tied=scheme.variance < 1
        and any(is_tie(x, scheme.variance) for x in np.cumsum(fitted.shares)),
        question=Message(
            "How many components cover {wanted} of the variance?", wanted=scheme.variance
        ),
    )


def _score_step(fitted: FittedComponents, number: int, row: Dataset) -> Step:
    inputs = fitted.encoder.transform(row).stacked(fitted.inputs)[:, 0].tolist()
    scores = [float(column[0]) for column in fitted.transform(row).columns]
    names = _short_names(min(len(fitted.names), MAX_COLUMNS_SHOWN))
    figures, formulas = [], []
    for name, vector, score in zip(names, fitted.vectors, scores, strict=False):
        worked = expression.summed(map(expression.product, zip(vector, inputs, strict=True)), score)
        figures.append(Figure(name, score, name.lower(), worked))
        formulas.append(figures[-1].equation())
    return Step(
        Message("Project row {number} on each component that is kept.", number=number + 1),
        formulas=tuple(formulas),
        figures=tuple(figures[:2]),
        key="project",
    )
