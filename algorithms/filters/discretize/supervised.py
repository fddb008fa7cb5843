"""Cuts chosen by class entropy, and stopped by the minimum description length."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from algorithms.core.arrays import Floats, Indices, Matrix
from algorithms.core.formats import bracketed, readable
from algorithms.core.kernels import kernel
from algorithms.core.messages import N_, Message
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.filters.columns import ChangedColumns
from algorithms.filters.discretize.bins import Discretizer, binnings, bins_step, midpoint
from algorithms.filters.options import chosen_columns
from algorithms.filters.working import MAX_ROWS_SHOWN, spaced_rows
from algorithms.schemes.accepts import ANYTHING, NOMINAL, NUMERIC, Accepts
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.stats.contingency import ColumnCounter
from algorithms.stats.entropy import LN2, entropy, x_log_x
from algorithms.views.plot import Axis, Guide, Line, Plot
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Table

_MAX_CUTS_SHOWN = 15
_MAX_CURVE_POINTS = 500


@dataclass(frozen=True, eq=False)
class IntervalSplit:
    """The best cut of one interval, and whether the MDL criterion accepts it."""

    values: Floats  # ascending; a value repeats for each class that has it
    entropies: Floats  # left after a cut above each value; infinite where none can be
    best: int
    lower: Floats  # the weight of each class below the best cut
    upper: Floats
    choices: int  # the cuts that it could have been, as the criterion counts them
    kononenko: bool

    @property
    def cut(self) -> float:
        return self.cut_above(self.best)

    def cut_above(self, place: int) -> float:
        return midpoint(float(self.values[place]), float(self.values[place + 1]))

    @cached_property
    def gain(self) -> float:
        return entropy(self.lower + self.upper) - float(self.entropies[self.best])

    @property
    def delta(self) -> float:
        """Fayyad and Irani's cost of the classes on each side."""
        whole = self.lower + self.upper
        present = [int(np.count_nonzero(part)) for part in (whole, self.lower, self.upper)]
        saved = present[0] * entropy(whole) - present[1] * entropy(self.lower)
        return math.log2(3 ** present[0] - 2) - (saved - present[2] * entropy(self.upper))

    @property
    def threshold(self) -> float:
        return (math.log2(self.choices) + self.delta) / float(self.lower.sum() + self.upper.sum())

    @property
    def code_lengths(self) -> tuple[float, float]:
        """Kononenko's bits for the classes, without the cut and with it."""
        whole = self.lower + self.upper
        present = int(np.count_nonzero(whole))
        parts = _code_length(self.lower, present) + _code_length(self.upper, present)
        return _code_length(whole, present), math.log2(self.choices) + parts

    @cached_property
    def accepted(self) -> bool:
        if not self.gain > 0:
            return False
        if self.kononenko:
            before, after = self.code_lengths
            return before > after
        return self.gain > self.threshold


@dataclass(frozen=True, kw_only=True)
class SupervisedDiscretize(Discretizer):
    """Entropy splits, stopped by MDL (Fayyad and Irani, 1993; or Kononenko, 1995)."""

    summary = N_("Cut numbers where the class changes, by entropy and description length (MDL).")
    help = N_(
        "The cut with the highest information gain is kept if the gain pays for describing it, "
        "and both sides are then cut in the same way (Fayyad and Irani). It reads the class, so "
        "for a fair test put it inside FilteredClassifier."
    )
    accepts = Accepts(inputs=ANYTHING, target=NOMINAL, min_rows=0)

    better_encoding: Annotated[
        bool, Option("-E", "useBetterEncoding", N_("Count only the cuts between distinct values"))
    ] = False
    kononenko: Annotated[
        bool, Option("-K", "useKononenko", N_("Use Kononenko's description length"))
    ] = False

    def train(self, data: Dataset) -> ChangedColumns:
        return ChangedColumns.learnt(
            data,
            lambda column: self.binning(data, column, self.cuts(data, column)),
            chosen_columns(data, self.attributes, NUMERIC, invert=self.invert),
        )

    def cuts(self, data: Dataset, column: int) -> Floats:
        kept = [split.cut for split in self.splits(data, column) if split.accepted]
        return np.sort(np.array(kept, dtype=np.float64))

    def splits(self, data: Dataset, column: int) -> Iterator[IntervalSplit]:
        """Each interval tried, the lower half of a cut before the upper."""
        class_codes = data.codes(data.index_of(data.class_attribute.name))
        values, classes, weights = ColumnCounter(data, column, class_codes).tally().known_part()
        rows = weights
        if data.is_weighted:
            unweighted = data.with_weights(np.ones(len(data)))
            rows = ColumnCounter(unweighted, column, class_codes).tally().known_part()[2]

        def by_class(part: slice) -> Floats:
            return np.bincount(classes[part], weights[part], data.class_count).astype(np.float64)

        pending = [slice(0, len(values))]
        while pending:
            part = pending.pop()
            inside, totals = values[part], by_class(part)
            if not totals.any() or inside[0] == inside[-1]:
                continue
            entropies = np.full(len(inside), np.inf)
            sides = np.array([np.zeros_like(totals), totals])
            _cut_entropies(inside, classes[part], weights[part], sides, sides.copy(), entropies)
            best = int(entropies.argmin())
            lower = slice(part.start, part.start + best + 1)
            upper = slice(lower.stop, part.stop)
            boundaries = int(np.count_nonzero(entropies < np.inf))
            choices = boundaries if self.better_encoding else int(rows[part].sum()) - 1
            split = IntervalSplit(
                inside, entropies, best, by_class(lower), by_class(upper), choices, self.kononenko
            )
            yield split
            if split.accepted:
                pending += [upper, lower]

    def working(self, data: Dataset, model: ChangedColumns, focus: Focus) -> Iterator[Step]:
        for binning in binnings(model):
            attribute = data.attributes[binning.column]
            for split in islice(self.splits(data, binning.column), _MAX_CUTS_SHOWN):
                yield _candidates_step(attribute, split)
                yield _mdl_step(attribute.figure(split.cut), split)
            yield bins_step(data, binning)


def _code_length(counts: Floats, classes: int) -> float:
    """The bits that name the class counts, and then one order of the rows with those counts."""
    total = float(counts.sum())
    orders = sum(math.lgamma(count + 1) for count in counts.tolist())
    return (math.lgamma(total + classes) - math.lgamma(classes) - orders) / LN2


@kernel
def _cut_entropies(
    values: Floats,
    classes: Indices,
    weights: Floats,
    sides: Matrix[Floats],
    terms: Matrix[Floats],
    out: Floats,
) -> None:
    """Write to `out` the entropy, in bits, after a cut above each distinct value.

    `values`, `classes` and `weights` hold a tally's pairs. `sides` is (2, classes): the weights
    below and above the cut. `terms` holds their x ln x, so only the moved class needs new logs.
    """
    for label in range(sides.shape[1]):
        terms[1, label] = x_log_x(sides[1, label])
    for pair in range(len(values) - 1):
        moved = classes[pair]
        sides[0, moved] += weights[pair]
        sides[1, moved] -= weights[pair]
        terms[0, moved] = x_log_x(sides[0, moved])
        terms[1, moved] = x_log_x(sides[1, moved])
        if values[pair] == values[pair + 1]:
            continue
        information, total = 0.0, 0.0
        for side in range(2):
            weight = 0.0
            for label in range(sides.shape[1]):
                information += terms[side, label]
                weight += sides[side, label]
            information -= x_log_x(weight)
            total += weight
        out[pair] = -information / (total * LN2)


def _candidates_step(attribute: Attribute, split: IntervalSplit) -> Step:
    whole = split.lower + split.upper
    before, after = entropy(whole), float(split.entropies[split.best])
    places = np.flatnonzero(split.entropies < np.inf)
    ranked = places[np.argsort(split.entropies[places], kind="stable")]
    listed = np.sort(ranked[:MAX_ROWS_SHOWN])
    drawn = np.union1d(places[spaced_rows(len(places), _MAX_CURVE_POINTS)], listed)

    def cuts_and_gains(places: NDArray[np.intp]) -> tuple[Floats, Floats]:
        cuts = np.array([split.cut_above(place) for place in places.tolist()])
        return cuts, before - split.entropies[places]

    cuts, gains = cuts_and_gains(listed)
    sides = (
        f"{readable(part.sum())}/{readable(whole.sum())} × {readable(entropy(part))}"
        for part in (split.lower, split.upper)
    )
    name, counts = attribute.name, ", ".join(map(readable, whole[whole > 0][:MAX_ROWS_SHOWN]))
    low, high, cut = map(attribute.figure, (split.values[0], split.values[-1], split.cut))
    table = Table(
        "",
        (Message("Cut point"), Message("Entropy"), Message("Gain")),
        (tuple(map(attribute.figure, cuts)), split.entropies[listed], gains),
        marked=(int(np.searchsorted(listed, split.best)),),
    )
    return Step(
        Message(
            "Try each midpoint of {name} from {low} to {high}. The best is {cut}.",
            name=name,
            low=low,
            high=high,
            cut=cut,
        ),
        formulas=(
            f"H({counts}) = {readable(before)}",
            Message("entropy after the cut = {sum} = {after}", sum=" + ".join(sides), after=after),
            Message(
                "gain = {before} − {after} = {gain}", before=before, after=after, gain=split.gain
            ),
        ),
        tables=(table,),
        picture=Plot(
            "",
            Axis.of(attribute),
            Axis(Message("Gain")),
            (
                Line(*cuts_and_gains(drawn), dots=len(drawn) <= MAX_ROWS_SHOWN, colour=0),
                Guide(x=split.cut),
            ),
        ),
        given=(table.blanked(2),),
        figures=(NamedValue(Message("Cut point"), cut), NamedValue(Message("Gain"), split.gain)),
        question=Message(
            "Which midpoint of {name} from {low} to {high} gains most?",
            name=name,
            low=low,
            high=high,
        ),
    )


def _mdl_step(cut: float | str, split: IntervalSplit) -> Step:
    if split.accepted:
        title = Message("The cut at {cut} pays for its description, so keep it.", cut=cut)
    else:
        title = Message("The cut at {cut} does not pay for its description, so stop.", cut=cut)
    question = Message("Does the cut at {cut} pay for its description?", cut=cut)
    if split.kononenko:
        before, after = split.code_lengths
        lengths = Message(
            "bits without the cut = {before}; with it = {after}", before=before, after=after
        )
        return Step(title, formulas=(lengths,), question=question)
    return Step(
        title,
        formulas=(
            f"Δ = log₂(3ᵏ − 2) − (k·H − k₁·H₁ − k₂·H₂) = {readable(split.delta)}",
            Message(
                "gain needed = (log₂ {choices} + Δ)/{rows} = ({bits} + {delta})/{rows} = {needed}",
                choices=split.choices,
                bits=math.log2(split.choices),
                delta=bracketed(split.delta),
                rows=float(split.lower.sum() + split.upper.sum()),
                needed=split.threshold,
            ),
            f"{readable(split.gain)} {'>' if split.accepted else '≤'} {readable(split.threshold)}",
        ),
        figures=(NamedValue(Message("Gain needed"), split.threshold),),
        question=question,
        task=Message("What gain does the best cut need, to pay for its description?"),
    )
