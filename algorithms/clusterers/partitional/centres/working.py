"""k-means and farthest first on paper: distances, assignments and moving centres."""

from collections.abc import Iterator, Sequence

import numpy as np

from algorithms.clusterers.base import cluster_groups
from algorithms.clusterers.partitional.centres.cloud import Cloud
from algorithms.clusterers.partitional.centres.k_means_model import KMeansModel, error_name
from algorithms.clusterers.partitional.centres.lloyd import Lloyd
from algorithms.clusterers.partitional.centres.model import centre_table
from algorithms.core.arrays import Floats, Indices
from algorithms.core.formats import abbreviated, readable
from algorithms.core.messages import Message, Translatable, counted
from algorithms.data.attribute import Attribute
from algorithms.schemes.scheme import Focus
from algorithms.stats.informative_axes import informative_axes
from algorithms.views.plot import Scatter
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Table

_ITERATIONS_WORKED = 12
_ROWS_LISTED = 30
_ROWS_DRAWN = 3_000
_MOST_LISTED = 12  # attributes, and clusters
_MOST_TERMS = 8
_MOST_ASKED = 4


class _Easel:
    """Draws every step on the same axes."""

    def __init__(self, cloud: Cloud, final: Floats) -> None:
        rows = slice(None, None, len(cloud.data) // _ROWS_DRAWN + 1)
        self._cloud = Cloud(cloud.data.take(rows), cloud.space)
        self._axes = informative_axes(self._cloud.data, self._cloud.nearest(final))

    def plot(self, centres: Floats, drawn_to: Floats | None) -> Scatter:
        """These centres, and each row in the colour of its nearest in `drawn_to`."""
        data = self._cloud.data
        codes = (
            np.full(len(data), -1, np.int32) if drawn_to is None else self._cloud.nearest(drawn_to)
        )
        groups = cluster_groups(codes, centres.shape[1], Message("Not yet assigned"))
        return Scatter(Message("Clusters"), data, *self._axes, groups, centres=centres.T.copy())


def k_means_steps(run: Lloyd, model: KMeansModel, focus: Focus) -> Iterator[Step]:
    cloud, centres = run.cloud, run.centres
    easel = _Easel(cloud, model.centres)
    rows = list(range(min(len(cloud.data), _ROWS_LISTED)))
    if focus.row is not None and 0 <= focus.row < len(cloud.data):
        rows = [focus.row]
    if not focus.step:
        yield from _scaling_steps(cloud)
        yield Step(
            Message("Start from these centres."),
            tables=(centre_table("", cloud.data, centres, _MOST_LISTED),),
            picture=easel.plot(centres, None),
        )
    wanted = range(1, _ITERATIONS_WORKED + 1) if focus.step is None else [focus.step]
    limit = min(model.iterations, max(wanted))
    for moved in run.steps(limit):
        if run.iterations in wanted:
            yield _assignment_step(run, centres, rows, moved, easel.plot(centres, centres))
            if moved or run.iterations == 1:
                lost = run.centres.shape != centres.shape
                yield _centre_step(run, easel.plot(run.centres, run.centres if lost else centres))
        if run.iterations + 1 in wanted:
            centres = run.centres
    if focus.step is None:
        yield _last_step(model, easel.plot(model.centres, model.centres))


def _scaling_steps(cloud: Cloud) -> Iterator[Step]:
    space = cloud.space
    numbers = np.flatnonzero(~space.nominal)[:_MOST_LISTED]
    if space.normalise and len(numbers):
        rows = []
        for place in numbers:
            attribute = cloud.data.attributes[space.columns[place]]
            ends = space.lows[place, 0], space.highs[place, 0]
            rows.append((attribute.name, *map(attribute.figure, ends)))
        headers = (Message("Attribute"), Message("Minimum"), Message("Maximum"))
        yield Step(
            Message("Distances use each number scaled from 0 to 1. dontNormalize turns that off."),
            formulas=("x′ = (x − min) / (max − min)",),
            tables=(Table.of_rows("", headers, rows),),
        )


def _assignment_step(
    run: Lloyd, centres: Floats, rows: list[int], moved: int, picture: Scatter
) -> Step:
    cloud, space, shown = run.cloud, run.cloud.space, min(centres.shape[1], _MOST_LISTED)
    points, encoded = cloud.encode(cloud.values(rows)), cloud.encode(centres)
    compared = space.compared_table(points, encoded)
    lengths, nearest = space.distances(compared), compared.argmin(axis=1).astype(np.int32)
    gaps = np.abs(list(space.differences(points[:, :1], encoded))).reshape(-1, centres.shape[1])
    names = [
        Message("d(row {row}, centre {centre})", row=rows[0] + 1, centre=i) for i in range(shown)
    ]
    formulas = [
        Message(
            "{name} = {sum}", name=name, sum=_distance_sum(gaps[:, i], space.order, lengths[0, i])
        )
        for i, name in enumerate(names)
    ]
    headers = [Message("To centre {number}", number=number) for number in range(shown)]
    table = Table(
        Message("Distances"),
        (Message("Row"), *headers, Message("Cluster")),
        (
            np.array(rows, dtype=np.int32) + 1,
            *map(np.ascontiguousarray, lengths.T[:shown]),
            nearest,
        ),
    )
    joining = Message(
        "Iteration {number}: each row joins its nearest centre.", number=run.iterations
    )
    outcome = counted(moved, "{step} One row moves.", "{step} {count} rows move.", step=joining)
    figures = [
        NamedValue(name, float(length)) for name, length in zip(names, lengths[0], strict=False)
    ]
    cluster = NamedValue(Message("Cluster of row {row}", row=rows[0] + 1), str(nearest[0]))
    return Step(
        joining if run.iterations == 1 else outcome,
        formulas=tuple(formulas),
        tables=(table,),
        picture=picture,
        given=(centre_table(Message("Centres"), cloud.data, centres, _MOST_LISTED),),
        figures=(*figures[:_MOST_ASKED], cluster),
        question=joining,
    )


def _distance_sum(gaps: Floats, order: float, length: float) -> str:
    if order == 1:
        return f"{_sum_of([readable(gap) for gap in gaps[: _MOST_TERMS + 1]])} = {readable(length)}"
    squares = [f"{readable(gap)}²" for gap in gaps[: _MOST_TERMS + 1]]
    return f"√({_sum_of(squares)}) = {readable(length)}"


def _sum_of(terms: Sequence[str], between: str = " + ") -> str:
    return abbreviated(terms, _MOST_TERMS, between) or "0"


def _centre_step(run: Lloyd, picture: Scatter) -> Step:
    data, centres = run.cloud.data, run.centres
    formulas: list[Translatable] = []
    figures = []
    for cluster in range(min(centres.shape[1], _MOST_ASKED)):
        members = np.flatnonzero(run.clusters == cluster)
        for column, attribute in enumerate(data.attributes[:2]):
            name = Message("{name} of centre {number}", name=attribute.name, number=cluster)
            value, rows = (
                centres[column, cluster],
                members[~np.isnan(data.columns[column][members])],
            )
            values, weights = data.columns[column][rows], data.weights[rows]
            if attribute.is_nominal:
                texts = [attribute.text(each) for each in values[: _MOST_TERMS + 1]]
                worked = f"mode({_sum_of(texts, ', ')}) = {attribute.text(value)}"
            else:
                middle = _middle(attribute, values, weights, run.uses_medians)
                worked = f"{middle} = {attribute.figure_text(value)}"
            formulas.append(Message("{name} = {sum}", name=name, sum=worked))
            figures.append(
                NamedValue(
                    name, attribute.figure(value) if attribute.is_numeric else attribute.text(value)
                )
            )
    return Step(
        Message(
            "Iteration {number}: each centre moves to the middle of its rows.",
            number=run.iterations,
        ),
        formulas=tuple(formulas),
        tables=(centre_table(Message("Centres"), data, centres, _MOST_LISTED),),
        picture=picture,
        given=(_membership_table(run.clusters),),
        figures=tuple(figures),
    )


def _middle(attribute: Attribute, values: Floats, weights: Floats, median: bool) -> str:
    spell = attribute.figure_text
    if median:
        return f"median({_sum_of([spell(x) for x in np.sort(values)[: _MOST_TERMS + 1]], ', ')})"
    terms = [
        spell(value) if weight == 1 else f"{readable(weight)} × {spell(value)}"
        for value, weight in zip(values[: _MOST_TERMS + 1], weights, strict=False)
    ]
    return f"({_sum_of(terms)}) / {readable(weights.sum())}"


def _membership_table(clusters: Indices) -> Table:
    listed = clusters[:_ROWS_LISTED].copy()
    title = Message("The first rows") if len(listed) < len(clusters) else ""
    numbers = np.arange(1, len(listed) + 1, dtype=np.int32)
    return Table(title, (Message("Row"), Message("Cluster")), (numbers, listed))


def _last_step(model: KMeansModel, picture: Scatter) -> Step:
    title = counted(
        model.iterations,
        "After one iteration, no row moves.",
        "After {count} iterations, no row moves.",
    )
    if model.moves[-1]:
        title = Message("maxIterations stops the run while rows are still moving.")
    table = centre_table(Message("Centres"), model.header, model.centres, _MOST_LISTED)
    if model.errors is None:
        return Step(title, tables=(table,), picture=picture)
    name = error_name(model.space)
    total = f"{_sum_of([readable(error) for error in model.errors])} = {readable(model.error)}"
    return Step(
        title,
        formulas=(Message("{name} = {sum}", name=name, sum=total),),
        tables=(table,),
        picture=picture,
        given=(table,),
        figures=(NamedValue(name, model.error),),
    )


def farthest_steps(cloud: Cloud, rows: Sequence[int], gaps: Sequence[float]) -> Iterator[Step]:
    centres = cloud.values(list(rows))
    easel = _Easel(cloud, centres)
    yield from _scaling_steps(cloud)
    for number, (row, gap) in enumerate(zip(rows[:_ITERATIONS_WORKED], gaps, strict=False)):
        chosen = centres[:, : number + 1]
        table = centre_table(Message("Centres"), cloud.data, chosen, _MOST_LISTED)
        picture = easel.plot(chosen, chosen)
        if not number:
            title = Message("The seed picks row {row} as the first centre.", row=row + 1)
            yield Step(title, tables=(table,), picture=picture)
            continue
        yield Step(
            Message(
                "Row {row} is the farthest from its nearest centre, at {gap}.", row=row + 1, gap=gap
            ),
            tables=(table,),
            picture=picture,
            given=(
                centre_table(Message("Centres"), cloud.data, centres[:, :number], _MOST_LISTED),
            ),
            figures=(
                NamedValue(Message("Row"), str(row + 1)),
                NamedValue(Message("Distance"), gap),
            ),
            question=Message("Which row is the farthest from its nearest centre, and how far?"),
        )
