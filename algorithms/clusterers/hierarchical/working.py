"""The working of a hierarchy: the matrix before each merge or split."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, islice

import numpy as np

from algorithms.clusterers.hierarchical.agglomerate import Agglomeration
from algorithms.clusterers.hierarchical.diana import Diana, SplinterMove
from algorithms.clusterers.hierarchical.linkage import Link
from algorithms.clusterers.hierarchical.model import Hierarchy
from algorithms.clusterers.hierarchical.neighbour_joining import neighbour_joins
from algorithms.clusterers.hierarchical.views import cut_views
from algorithms.core.arrays import Floats, Indices, flagged
from algorithms.core.formats import readable
from algorithms.core.messages import Message, Translatable
from algorithms.distances.matching import MatchingSpace
from algorithms.distances.pairwise import distance_matrix
from algorithms.distances.views import row_names, triangle_table
from algorithms.schemes.scheme import Focus
from algorithms.views import expression
from algorithms.views.expression import (
    Expression,
    fraction,
    greatest,
    highest_is_tied,
    least,
    mean,
    result,
)
from algorithms.views.figure import Figure
from algorithms.views.step import NamedValue, Step, in_play
from algorithms.views.table import Table

_MAX_SHOWN = 20  # clusters in a matrix, and steps unless one is chosen
_MAX_ROWS_NAMED = 6
_MAX_FORMULAS = 5
_MAX_PAIRS_SPELLED = 10
_SIMILARITY_LINKS = (Link.SINGLE, Link.COMPLETE, Link.AVERAGE, Link.MEAN, Link.CENTROID)


def merge_steps(model: Hierarchy, link: Link, focus: Focus) -> Iterator[Step]:
    """Replay the model's merges. Matching is shown as similarity, as the textbook does."""
    shown = _shown_steps(model, focus)
    if not shown:
        return
    state, names = Agglomeration(model.space, model.rows, link), row_names(model.rows)
    alike = isinstance(model.space, MatchingSpace) and link in _SIMILARITY_LINKS
    measure = Message("Similarity") if alike else model.scheme.measure

    def name(cluster: int) -> str:
        return _cluster_name(names, state.members[cluster])

    def shown_as(links: Floats) -> Floats:
        return 1 - links if alike else links

    # The figures so far, by pair of rows and by pair of clusters.
    of_rows: dict[frozenset[int], Expression] = {}
    of_clusters: dict[frozenset[int], Expression] = {}
    letter = "s" if alike else "d"
    for made, (low, high) in enumerate(model.pairs[: shown.stop].tolist()):
        if made < shown.start:
            state.merge(low, high)
            continue
        closeness = state.between(low, state.live)
        closeness[np.isin(state.live, (low, high))] = -np.inf
        near = np.sort(state.live[np.argsort(closeness, kind="stable")[:_MAX_SHOWN]])
        matrix = shown_as(state.between(near[:, None], near))
        title = _matrix_title(measure, len(near), len(state.live))
        marked = (int(np.searchsorted(near, high)),)
        value = float(shown_as(state.between(low, high)))
        table = triangle_table(title, [name(i) for i in near.tolist()], matrix, marked)
        pairs = {
            (i, j): frozenset((int(near[i]), int(near[j])))
            for i in range(len(near))
            for j in range(i)
        }
        cells = []
        if not made:
            for (i, j), pair in pairs.items():
                named = f"{letter}({names[near[i]]}, {names[near[j]]})"
                key, cell = f"pair {i + 1}.{j + 1}", (0, i - 1, j + 1)
                cells.append(Figure(named, matrix[i, j], key, cell=cell))
                of_rows[pair] = of_clusters[pair] = cells[-1].term
        candidates = (of_clusters.get(pair, matrix[place]) for place, pair in pairs.items())
        closest = Figure(measure, value, "closest", (greatest if alike else least)(candidates))
        yield Step(
            Message(
                "Merge {number}: {one} and {other} are the closest, so they join.",
                number=made + 1,
                one=name(low),
                other=name(high),
            ),
            formulas=(closest.written(measure),),
            tables=(table,),
            picture=model.dendrogram(made + 1),
            given=(table.blanked(),),
            figures=(closest,),
            lit=in_play(model.rows, [*state.members[low], *state.members[high]], is_answer=True),
            key="merge",
            cells=tuple(cells),
            tied=highest_is_tied(matrix[place] * (1 if alike else -1) for place in pairs),
            question=Message("Merge {number}: how close are the closest two?", number=made + 1),
        )
        others = np.intersect1d(state.merge(low, high), near)[:_MAX_FORMULAS]
        of_clusters = {pair: term for pair, term in of_clusters.items() if low not in pair}
        if not len(others):
            continue
        figures: list[Figure] = []
        formulas = []
        for other, value in zip(others.tolist(), shown_as(state.between(low, others)), strict=True):
            sides = state.members[low], state.members[other]
            worked = _link_expression(model, link, *sides, alike, of_rows)
            named = f"{letter}({name(low)}, {name(other)})"
            figure = Figure(named, value, f"link {len(figures) + 1}", worked)
            figures.append(figure)
            of_clusters[frozenset((low, other))] = figure.term
            exactly = _as_fraction(value) if alike else None
            formulas.append(figure.written(named, *filter(None, (worked, exactly))))
        title = Message("Compare the new cluster {name} with the others.", name=name(low))
        yield Step(
            title,
            formulas=(Message(link.label), *formulas),
            picture=model.dendrogram(made + 1),
            figures=tuple(figures),
            lit=in_play(model.rows, state.members[low]),
            key="links",
            task=Message("{task} {rule}", task=title, rule=Message(link.label)),
        )
    yield from _cut_step(model, focus)


def join_steps(model: Hierarchy, focus: Focus) -> Iterator[Step]:
    shown, names = _shown_steps(model, focus), row_names(model.rows)
    steps = enumerate(neighbour_joins(distance_matrix(model.space, model.rows)))
    for made, join in islice(steps, shown.start, shown.stop):
        (low, high), clusters = join.places, model.cut(len(join.live))
        rest = np.setdiff1d(np.argsort(join.distances[low])[: _MAX_SHOWN - 2], join.places)
        near = np.union1d(rest, join.places)
        named = {i: _cluster_name(names, flagged(clusters == i)) for i in near.tolist()}
        apart, one, other = map(
            readable, (join.distances[low, high], *join.separations[[low, high]])
        )
        title = _matrix_title(Message("Distance"), len(near), len(join.live))
        tables = (
            triangle_table(title, list(named.values()), join.distances[np.ix_(near, near)]),
            Table("", (Message("Cluster"), "s"), (tuple(named.values()), join.separations[near])),
        )
        yield Step(
            Message(
                "Join {number}: {one} and {other} have the least d − s − s, so they join.",
                number=made + 1,
                one=named[low],
                other=named[high],
            ),
            formulas=(
                Message("s = the sum of a cluster's distances / (clusters − 2)"),
                f"{named[low]}: ({apart} + {one} − {other}) / 2 = {readable(join.lengths[0])}",
                f"{named[high]}: ({apart} + {other} − {one}) / 2 = {readable(join.lengths[1])}",
            ),
            tables=tables,
            picture=model.dendrogram(made + 1),
            given=tables,
            figures=(NamedValue(Message("Branch to {name}", name=named[low]), join.lengths[0]),),
        )
    yield from _cut_step(model, focus)


def split_steps(model: Hierarchy, focus: Focus) -> Iterator[Step]:
    shown, names = _shown_steps(model, focus), row_names(model.rows)
    distances = distance_matrix(model.space, model.rows)
    diana = Diana(distances)
    for done, split in islice(enumerate(diana.splits(), 1), shown.start, shown.stop):
        rows, listed = split.rows, split.rows[:_MAX_SHOWN]
        title = _matrix_title(Message("Distance"), len(listed), len(rows))
        matrix = distances[np.ix_(listed, listed)]
        table = triangle_table(title, [names[row] for row in listed], matrix)
        yield Step(
            Message(
                "Split {number}: {name} has the largest diameter.",
                number=done,
                name=_cluster_name(names, rows),
            ),
            formulas=(Message("Diameter = {value}", value=split.diameter),),
            tables=(table,),
            picture=replace(model.dendrogram(), clusters=done),
            given=(table,),
            figures=(NamedValue(Message("Diameter"), split.diameter),),
            question=Message("Split {number}: what is the largest diameter?", number=done),
        )
        for moved, move in enumerate(diana.moves(rows)):
            if move.mover is None or (len(rows) > 2 and moved < _MAX_FORMULAS):
                step = _move_step(move, rows, names)
                clusters = done + (move.mover is None)
                yield replace(step, picture=replace(model.dendrogram(), clusters=clusters))
    yield from _cut_step(model, focus)


def _move_step(move: SplinterMove, rows: Indices, names: Sequence[str]) -> Step:
    gains, rest = move.to_rest - move.to_splinter, flagged(~move.splinter)
    listed = np.sort(rest[np.argsort(-gains[rest].round(12), kind="stable")[:_MAX_SHOWN]])
    headers = (
        Message("Row"),
        Message("Mean distance to the rest"),
        Message("Mean distance to the splinter group"),
        Message("Difference"),
    )
    columns = (
        tuple(names[row] for row in rows[listed]),
        move.to_rest[listed],
        move.to_splinter[listed],
        gains[listed],
    )
    marked = tuple(flagged(listed == move.mover).tolist())
    kept = 4 if move.splinter.any() else 2
    tables = (Table("", headers[:kept], columns[:kept], marked=marked),) * (len(rest) > 1)
    if move.mover is None:
        one, other = (_cluster_name(names, rows[side]) for side in (move.splinter, ~move.splinter))
        title = Message("No more rows move. The parts are {one} and {other}.", one=one, other=other)
        return Step(title, tables=tables)
    mover = names[rows[move.mover]]
    return Step(
        Message("Row {row} gains most by moving, and joins the splinter group.", row=mover)
        if move.splinter.any()
        else Message(
            "Row {row} is farthest from the rest, and starts a splinter group.", row=mover
        ),
        tables=tables,
        given=tuple(table.blanked(*range(3, kept)) for table in tables),
        figures=(NamedValue(Message("Row"), mover),),
        question=Message("Which row moves to the splinter group?"),
    )


def _cut_step(model: Hierarchy, focus: Focus) -> Iterator[Step]:
    if focus.step is None:
        views = cut_views(model.space, model.rows, model.pairs, model.heights, model.cluster_count)
        tables = (view for view in views if isinstance(view, Table))
        yield Step(
            Message("Choose a cut whose clusters are more alike within than the whole data is."),
            tables=tuple(_first_rows(table) for table in tables),
            picture=model.dendrogram(),
        )


def _first_rows(table: Table) -> Table:
    columns = tuple(np.asarray(cells)[:_MAX_SHOWN] for cells in table.columns)
    marked = tuple(row for row in table.marked if row < _MAX_SHOWN)
    return replace(table, columns=columns, marked=marked, opens_rows=False)


def _shown_steps(model: Hierarchy, focus: Focus) -> range:
    """`focus.step` numbers the merges or splits from 1."""
    steps = range(len(model.pairs))
    return steps[:_MAX_SHOWN] if focus.step is None else steps[max(0, focus.step - 1) :][:1]


def _cluster_name(names: Sequence[str], rows: Indices) -> str:
    listed = " ".join(names[row] for row in np.sort(rows)[:_MAX_ROWS_NAMED])
    if len(rows) > _MAX_ROWS_NAMED:
        listed += f" … +{len(rows) - _MAX_ROWS_NAMED}"
    return listed if len(rows) == 1 else f"({listed})"


def _matrix_title(measure: Message, shown: int, count: int) -> Translatable:
    if shown == count:
        return measure
    return Message("{measure}: {shown} of {count}", measure=measure, shown=shown, count=count)


def _link_expression(
    model: Hierarchy,
    link: Link,
    one: Indices,
    other: Indices,
    alike: bool,
    of_rows: Mapping[frozenset[int], Expression],
) -> Expression | None:
    """The rows' own distances put into the link, where they are few."""
    if len(one) * len(other) > _MAX_PAIRS_SPELLED:
        return None
    rows = np.concatenate([one, other])
    points = model.space.points(model.rows.take(rows))
    table = model.space.table(points, points)
    table = 1 - table if alike else table
    terms = {
        (i, j): of_rows.get(frozenset(rows[[i, j]].tolist()), table[i, j])
        for i, j in combinations(range(len(rows)), 2)
    }
    across = [term for (i, j), term in terms.items() if i < len(one) <= j]
    if link in (Link.SINGLE, Link.COMPLETE):
        return least(across) if (link is Link.SINGLE) != alike else greatest(across)
    if link in (Link.AVERAGE, Link.MEAN):
        return mean(across if link is Link.AVERAGE else list(terms.values()))
    if link is Link.ADJCOMPLETE:
        inside = (term for (i, j), term in terms.items() if not i < len(one) <= j)
        return result(greatest(across)) - result(greatest(inside))
    if link is Link.WARD:
        parts = (table, table[: len(one), : len(one)], table[len(one) :, len(one) :])
        whole, first, second = (float((np.triu(part, 1) ** 2).sum()) / len(part) for part in parts)
        return expression.number(whole) - first - second
    return None


def _as_fraction(value: float) -> Expression | None:
    """Only where decimals cannot say it exactly."""
    simple = Fraction(value).limit_denominator(200)
    recurs = abs(value - round(value, 4)) > 1e-9 > abs(simple - value)
    return fraction(simple.numerator, simple.denominator) if recurs else None
