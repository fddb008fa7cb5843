"""The options and the search that J48 and PART share."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from algorithms.classifiers.trees.engine.gain_ratio import RatioSettings
from algorithms.classifiers.trees.engine.growth import Limits
from algorithms.classifiers.trees.engine.impurity import WEKA_EPSILON
from algorithms.classifiers.trees.engine.sorted_table import SortedTable
from algorithms.core.formats import hundredths, rounded, shortest
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Scheme

_MANY_LABELS = 0.3  # of the rows: such an attribute's gain would swell the average


@dataclass(frozen=True, kw_only=True)
class C45Options(Scheme):
    confidence: Annotated[
        float,
        Option(
            "-C",
            "confidenceFactor",
            N_("The confidence used in pruning; smaller prunes more"),
            above=0,
            below=1,
            common=True,
        ),
    ] = 0.25
    min_leaf: Annotated[
        int,
        Option(
            "-M",
            "minNumObj",
            N_("The fewest rows that at least two branches of a test need"),
            at_least=0,
            common=True,
        ),
    ] = 2
    unpruned: Annotated[bool, Option("-U", "unpruned", N_("Do not prune"), common=True)] = False
    binary: Annotated[
        bool, Option("-B", "binarySplits", N_("Test one label against all the others"))
    ] = False
    corrected: Annotated[
        bool,
        Option(
            "-J",
            "useMDLcorrection",
            N_("Lower a numeric attribute's gain for the number of thresholds tried"),
        ),
    ] = True
    midpoints: Annotated[
        bool,
        Option(
            "-doNotMakeSplitPointActualValue",
            "doNotMakeSplitPointActualValue",
            N_("Keep each threshold midway between two values"),
        ),
    ] = False
    reduced_error: Annotated[
        bool,
        Option("-R", "reducedErrorPruning", N_("Prune on a fold of the rows that is set aside")),
    ] = False
    folds: Annotated[
        int,
        Option(
            "-N",
            "numFolds",
            N_("Reduced-error pruning sets one of these aside"),
            at_least=2,
            own=True,
        ),
    ] = 3
    seed: Annotated[
        int, Option("-Q", "seed", N_("The seed for reduced-error pruning"), own=True)
    ] = 1

    def check_options(self) -> None:
        if self.unpruned and self.reduced_error:
            raise PukekoError(Message("An unpruned model (-U) cannot have reduced-error pruning."))
        if self.confidence != 0.25 and (self.unpruned or self.reduced_error):
            raise PukekoError(
                Message("The confidence (-C) has no effect with -U or -R: set it back to 0.25.")
            )
        if self.folds != 3 and not self.reduced_error:
            raise PukekoError(Message("The folds (-N) are only for reduced-error pruning (-R)."))

    def ratio_settings(
        self, table: SortedTable, rows: int, limits: Limits, any_cut: bool = False
    ) -> RatioSettings:
        """The options as the kernel takes them. `rows` counts the whole training set.

        A test must reach the average gain of the `averaged` attributes: the numeric ones, and the
        nominal ones with few labels.
        """
        columns = table.columns
        few_labels = _MANY_LABELS * rows - columns.label_counts >= WEKA_EPSILON
        averaged = few_labels | (columns.numeric_index >= 0)
        if any_cut or not averaged[columns.inputs].any():
            averaged = np.ones(len(averaged), dtype=np.bool_)
        min_weight = float(self.min_leaf)
        return RatioSettings(
            min_weight, self.binary, self.corrected, any_cut, averaged, limits, table.offsets
        )


def threshold_text(cut: float, binary: bool) -> str:
    return shortest(cut) if binary else rounded(cut, 6)


def leaf_text(label: str, weight: float, errors: float) -> str:
    wrong = f"/{hundredths(errors)}" if errors > WEKA_EPSILON else ""
    return f": {label} ({hundredths(weight)}{wrong})"
