"""The working of discretisation: widths, shares of the rows, entropies and the MDL test."""

import math
from collections.abc import Iterator
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from algorithms.core.arrays import Floats
from algorithms.core.formats import bracketed, readable
from algorithms.core.messages import Message, Translatable
from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.filters.binning.bins import Binning, bins_of, spelled_cuts
from algorithms.filters.binning.cuts import bin_width, width_entropies
from algorithms.filters.binning.supervised import CutTrial, SupervisedDiscretize
from algorithms.filters.binning.unsupervised import Discretize
from algorithms.filters.columns import ChangedColumns
from algorithms.filters.pictures import spread_rows
from algorithms.filters.showing import MOST_COLUMNS, MOST_ROWS, listed_values
from algorithms.stats.describe import KnownValues
from algorithms.stats.entropy import entropy
from algorithms.views.plot import Axis, Guide, Line, Plot
from algorithms.views.step import NamedValue, Step
from algorithms.views.table import Table

_CUTS_ASKED = 4
_MOST_TRIALS = 15
_MOST_CURVE_POINTS = 500


def unsupervised_steps(scheme: Discretize, data: Dataset, fitted: ChangedColumns) -> Iterator[Step]:
    for binning in binnings(fitted):
        attribute, known = data.attributes[binning.column], KnownValues.of(data, binning.column)
        if len(binning.cuts) and scheme.equal_frequency:
            yield _frequency_step(scheme, attribute, known, binning.cuts)
        elif len(binning.cuts):
            if scheme.find_count:
                yield _count_step(attribute.name, width_entropies(known, scheme.bins))
            yield _width_step(attribute, known, binning.cuts)
        yield bins_step(data, binning)


def binnings(fitted: ChangedColumns) -> list[Binning]:
    return [change for change in fitted.changes[:MOST_COLUMNS] if isinstance(change, Binning)]


def cut_figures(attribute: Attribute, cuts: Floats) -> tuple[NamedValue, ...]:
    asked = enumerate(map(attribute.figure, cuts[:_CUTS_ASKED]), 1)
    return tuple(NamedValue(Message("Cut {number}", number=number), cut) for number, cut in asked)


def _width_step(attribute: Attribute, known: KnownValues, cuts: Floats) -> Step:
    bins, (low, high) = len(cuts) + 1, known.extent
    name, width = attribute.name, attribute.figure(bin_width(known, bins))
    return Step(
        Message("Divide the range of {name} into {bins} equal widths.", name=name, bins=bins),
        formulas=(
            Message(
                "width = ({high} − {low})/{bins} = {width}",
                high=attribute.figure(high),
                low=attribute.figure_text(low, bracketed),
                bins=bins,
                width=width,
            ),
            *(
                Message(
                    "cut {number} = {low} + {number} × {width} = {cut}",
                    number=number,
                    low=attribute.figure(low),
                    width=width,
                    cut=attribute.figure(cut),
                )
                for number, cut in enumerate(cuts[:MOST_ROWS].tolist(), 1)
            ),
        ),
        figures=(NamedValue(Message("Width"), width), *cut_figures(attribute, cuts)),
    )


def _count_step(name: str, entropies: Floats) -> Step:
    best, shown = int(entropies.argmin()), entropies[:MOST_ROWS]
    return Step(
        Message("For {name}, {bins} bins give the lowest entropy.", name=name, bins=best + 1),
        formulas=(Message("entropy = −Σ rows × ln((rows − 1)/width)"),),
        tables=(
            Table(
                "",
                (Message("Bins"), Message("Entropy")),
                (tuple(range(1, len(shown) + 1)), shown),
                marked=(best,) if best < len(shown) else (),
            ),
        ),
    )


def _frequency_step(
    scheme: Discretize, attribute: Attribute, known: KnownValues, cuts: Floats
) -> Step:
    values, _ = known.ascending
    share = scheme.bin_weight if scheme.bin_weight > 0 else known.weight / scheme.bins
    formulas: list[Translatable] = [listed_values(attribute, values)]
    if scheme.bin_weight <= 0:
        formulas.append(
            Message(
                "rows in a bin = {rows}/{bins} = {share}",
                rows=known.weight,
                bins=scheme.bins,
                share=share,
            )
        )
    for number, cut in enumerate(cuts[:MOST_ROWS].tolist(), 1):
        above = int(np.searchsorted(values, cut, side="right"))
        formulas.append(
            Message(
                "cut {number} = ({below} + {above})/2 = {cut}",
                number=number,
                below=attribute.figure(values[above - 1]),
                above=attribute.figure_text(values[above], bracketed),
                cut=attribute.figure(cut),
            )
        )
    return Step(
        Message(
            "Sort {name}, and cut between two different values as near as possible to each "
            "bin's share of the rows that are left.",
            name=attribute.name,
        ),
        formulas=tuple(formulas),
        figures=(NamedValue(Message("Rows in a bin"), share), *cut_figures(attribute, cuts)),
    )


def bins_step(data: Dataset, binning: Binning) -> Step:
    attribute, values = data.attributes[binning.column], data.columns[binning.column]
    bins = bins_of(values, binning.cuts)
    counts = np.bincount(
        np.fmax(bins + 1, 0).astype(np.intp), data.weights, len(binning.labels) + 1
    )
    lines = [
        (
            label,
            float(counts[number + 1]),
            listed_values(attribute, np.sort(values[bins == number])),
        )
        for number, label in enumerate(binning.labels[:MOST_ROWS])
    ]
    name = attribute.name
    if len(binning.cuts):
        cuts = spelled_cuts(attribute, binning.cuts)
        title = Message("Put each value of {name} in its bin. Cuts: {cuts}.", name=name, cuts=cuts)
    else:
        title = Message("{name} is not cut: all its values share one bin.", name=name)
    table = Table.of_rows("", (Message("Bin"), Message("Rows"), Message("Values")), lines)
    return Step(
        title,
        tables=(table,),
        picture=binning.picture(data),
        given=(table.blanked(1, 2),),
        figures=tuple(
            NamedValue(Message("Rows in bin {number}", number=number), line[1])
            for number, line in enumerate(lines[:_CUTS_ASKED], 1)
        ),
    )


def supervised_steps(
    scheme: SupervisedDiscretize, data: Dataset, fitted: ChangedColumns
) -> Iterator[Step]:
    for binning in binnings(fitted):
        attribute = data.attributes[binning.column]
        for trial in islice(scheme.trials(data, binning.column), _MOST_TRIALS):
            yield _candidates_step(attribute, trial)
            yield _verdict_step(attribute.figure(trial.cut), trial)
        yield bins_step(data, binning)


def _candidates_step(attribute: Attribute, trial: CutTrial) -> Step:
    whole = trial.lower + trial.upper
    before, after = entropy(whole), float(trial.entropies[trial.best])
    places = np.flatnonzero(trial.entropies < np.inf)
    listed = np.sort(places[np.argsort(trial.entropies[places], kind="stable")[:MOST_ROWS]])
    drawn = np.union1d(places[spread_rows(len(places), _MOST_CURVE_POINTS)], listed)

    def cuts_and_gains(chosen: NDArray[np.intp]) -> tuple[Floats, Floats]:
        cuts = np.array([trial.cut_above(place) for place in chosen.tolist()])
        return cuts, before - trial.entropies[chosen]

    cuts, gains = cuts_and_gains(listed)
    sides = (
        f"{readable(part.sum())}/{readable(whole.sum())} × {readable(entropy(part))}"
        for part in (trial.lower, trial.upper)
    )
    name = attribute.name
    low, high, cut = map(attribute.figure, (trial.values[0], trial.values[-1], trial.cut))
    table = Table(
        "",
        (Message("Cut point"), Message("Entropy"), Message("Gain")),
        (tuple(map(attribute.figure, cuts)), trial.entropies[listed], gains),
        marked=(int(np.searchsorted(listed, trial.best)),),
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
            f"H({', '.join(map(readable, whole[whole > 0][:MOST_ROWS]))}) = {readable(before)}",
            Message("entropy after the cut = {sum} = {after}", sum=" + ".join(sides), after=after),
            Message(
                "gain = {before} − {after} = {gain}", before=before, after=after, gain=trial.gain
            ),
        ),
        tables=(table,),
        picture=Plot(
            "",
            Axis.of(attribute),
            Axis(Message("Gain")),
            (
                Line(*cuts_and_gains(drawn), dots=len(drawn) <= MOST_ROWS, colour=0),
                Guide(x=trial.cut),
            ),
        ),
        given=(table.blanked(2),),
        figures=(NamedValue(Message("Cut point"), cut), NamedValue(Message("Gain"), trial.gain)),
        question=Message(
            "Which midpoint of {name} from {low} to {high} gains most?",
            name=name,
            low=low,
            high=high,
        ),
    )


def _verdict_step(cut: float | str, trial: CutTrial) -> Step:
    if trial.accepted:
        title = Message("The cut at {cut} pays for its description, so keep it.", cut=cut)
    else:
        title = Message("The cut at {cut} does not pay for its description, so stop.", cut=cut)
    question = Message("Does the cut at {cut} pay for its description?", cut=cut)
    if trial.kononenko:
        before, after = trial.code_lengths
        lengths = Message(
            "bits without the cut = {before}; with it = {after}", before=before, after=after
        )
        return Step(title, formulas=(lengths,), question=question)
    return Step(
        title,
        formulas=(
            f"Δ = log₂(3ᵏ − 2) − (k·H − k₁·H₁ − k₂·H₂) = {readable(trial.delta)}",
            Message(
                "gain needed = (log₂ {choices} + Δ)/{rows} = ({bits} + {delta})/{rows} = {needed}",
                choices=trial.choices,
                bits=math.log2(trial.choices),
                delta=bracketed(trial.delta),
                rows=float(trial.lower.sum() + trial.upper.sum()),
                needed=trial.threshold,
            ),
            f"{readable(trial.gain)} {'>' if trial.accepted else '≤'} {readable(trial.threshold)}",
        ),
        figures=(NamedValue(Message("Gain needed"), trial.threshold),),
        question=question,
    )
