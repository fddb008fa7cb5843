"""GreedyStepwise: forward selection and backward elimination."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

from algorithms.core.messages import N_
from algorithms.data.dataset import Dataset
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Focus
from algorithms.selection.base import Evaluator, SearchMethod
from algorithms.selection.model import ChosenAttributes
from algorithms.selection.searches.ranker import (
    HowMany,
    MeritThreshold,
    how_many,
    positions,
    threshold_lines,
)
from algorithms.selection.searches.trail import StartSet, Trail
from algorithms.views.step import Step

_ORDER_ADDED = (
    "",
    "Ranking is the order that attributes were added, starting ",
    "with no attributes. The merit scores in the left column",
    "are the goodness of the subset after the adding the",
    "corresponding attribute in the right column to the subset.",
)
_ORDER_REMOVED = (
    "",
    "Ranking is the order that attributes were removed, starting ",
    "with all attributes. The merit scores in the left",
    "column are the goodness of the remaining attributes in the",
    "subset after removing the corresponding in the right column",
    "attribute from the subset.",
)


@dataclass(frozen=True, kw_only=True)
class GreedyStepwise(SearchMethod):
    summary = N_("Add the best attribute, or remove the worst, until the merit stops rising.")
    help = N_(
        "Forward selection starts from no attributes, and backward elimination from all of them. "
        "Neither ever undoes a step."
    )
    focuses = ("step",)
    ignored_flags = {"-D": 0}

    backward: Annotated[
        bool, Option("-B", "searchBackwards", N_("Remove attributes instead"), common=True)
    ] = False
    conservative: Annotated[
        bool,
        Option("-C", "conservativeForwardSelection", N_("Go on adding while the merit holds")),
    ] = False
    start: StartSet = ""
    ranks: Annotated[
        bool,
        Option("-R", "generateRanking", N_("Go on to the end, and rank by the order of the steps")),
    ] = False
    threshold: MeritThreshold = None
    count: HowMany = -1

    def search(self, evaluator: Evaluator, data: Dataset) -> ChosenAttributes:
        trail = Trail(evaluator, data, self.start, self.backward)
        takes_equal = self.backward or self.conservative
        ranking: list[int] = []
        scores: list[float] = []
        while len(trail.best) != (0 if self.backward else len(data.inputs)):
            columns, merits = trail.neighbours(trail.best, not self.backward, self.backward)
            place = int(len(merits) - 1 - merits[::-1].argmax() if takes_equal else merits.argmax())
            better = merits[place] >= trail.merit if takes_equal else merits[place] > trail.merit
            goes_on = self.ranks or better
            trail.record(trail.best, trail.merit, columns, merits, place if goes_on else None)
            if not goes_on:
                break
            ranking.append(columns[place])
            scores.append(trail.merit)
        whole = "all attributes" if self.backward else "no attributes"
        lines = [
            f"Greedy Stepwise ({'backwards' if self.backward else 'forwards'}).",
            f"Start set: {positions(data, list(trail.start)) if self.start else whole}",
        ]
        if not self.ranks:
            return trail.found(lines)
        lines += [*(_ORDER_REMOVED if self.backward else _ORDER_ADDED)]
        # Going backward, the best attributes are those removed last.
        kept = how_many(scores, self.threshold, self.count)
        return trail.model(
            chosen=tuple(ranking[len(ranking) - kept :] if self.backward else ranking[:kept]),
            ranking=tuple(ranking),
            merits=tuple(scores),
            search_lines=(*lines, *threshold_lines(self.threshold)),
        )

    def steps(self, model: ChosenAttributes, focus: Focus) -> Iterator[Step]:
        from algorithms.selection.working import expansion_steps, ranking_step

        yield from expansion_steps(model, focus, patience=None)
        if self.ranks and focus.step is None:
            yield ranking_step(model)
