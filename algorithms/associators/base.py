"""What every associator can do, and the options that they share."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Annotated, Any, TypeAlias

from algorithms.associators.basket_layouts import basket_offers
from algorithms.associators.items import Absence, Item, ValueItem, is_zero_one
from algorithms.associators.itemsets import TRIAL_LIMITS, LimitExceeded, Listing, MiningLimits
from algorithms.associators.model import RuleModel
from algorithms.associators.rules import RuleMetric
from algorithms.core import progress
from algorithms.core.formats import abbreviated, exact
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.data.dataset import Dataset
from algorithms.data.frames import Tabular, as_dataset
from algorithms.schemes.accepts import NOMINAL, NUMERIC, Accepts, Offer, Refusal, labelling_offers
from algorithms.schemes.command_line import format_scheme
from algorithms.schemes.fixes import trained
from algorithms.schemes.options import Option
from algorithms.schemes.scheme import Scheme

AbsenceOption: TypeAlias = Annotated[
    Absence,
    Option(
        "-absence",
        "absence",
        N_("Whether not buying is an item, in columns of t and ?, 0 and 1, or yes and no"),
        own=True,
    ),
]
ListingOption: TypeAlias = Annotated[
    Listing,
    Option("-itemsets", "itemsets", N_("Which itemsets the text lists"), own=True),
]
LowestSupport: TypeAlias = Annotated[
    float,
    Option(
        "-M",
        "lowerBoundMinSupport",
        N_("The lowest support: a share of the rows, or above 1 a count"),
        at_least=0,
        common=True,
    ),
]
MetricOption: TypeAlias = Annotated[
    RuleMetric, Option("-T", "metricType", N_("What ranks the rules"), common=True)
]
TextbookOption: TypeAlias = Annotated[
    bool,
    Option(
        "-textbook",
        "textbook",
        N_("Mine once at the lowest support, and list every itemset and strong rule"),
        own=True,
        common=True,
    ),
]
ListsItemsets: TypeAlias = Annotated[
    bool, Option("-I", "outputItemSets", N_("List the frequent itemsets in the text"))
]
_SUPPORTS_TO_SUGGEST = (
    *(1.0, 0.95, 0.9, 0.85, 0.8, 0.7, 0.6),
    *(float(f"{digits}e-{power}") for power in range(1, 6) for digits in (5, 4, 3, 2, 1.5, 1, 0.7)),
)


@dataclass(frozen=True, kw_only=True)
class Associator(Scheme, ABC):
    """A scheme that finds association rules. A subclass supplies `mine`."""

    family = "associator"
    accepts = Accepts(inputs=NOMINAL, min_inputs=1)

    def fit(self, table: Tabular) -> RuleModel:
        """Find the rules of a table. No column is the class, and row weights are ignored."""
        return trained(self, table, self.train)

    def prepared(self, table: Tabular) -> Dataset:
        return super().prepared(as_dataset(table).with_class(None))

    def check(self, data: Dataset) -> None:
        """Columns of 0 and 1 pass as goods, although they are numbers."""
        self.check_sparse_size(data)
        data = data.with_class(None)
        try:
            replace(self.accepts, inputs=NOMINAL | NUMERIC).check(self.name, data)
        except Refusal as refusal:
            raise Refusal(refusal.message, [*basket_offers(data), *refusal.ideas]) from None
        if not self.accepts.inputs & NUMERIC and (numbers := quantitative_columns(data)):
            raise Refusal(
                Message(
                    "{scheme} needs labels, and these attributes are numbers: {names}.",
                    scheme=self.name,
                    names=abbreviated((data.names[i] for i in numbers), 3),
                ),
                [
                    *basket_offers(data),
                    *labelling_offers(data, numbers),
                    # A rule needs two attributes.
                    *[Offer.remove(data, *numbers)] * (len(data.inputs) - len(numbers) > 1),
                ],
            )

    def train(self, data: Dataset) -> RuleModel:
        """Mine; where there is too much to find, refuse with a support that works."""
        try:
            return self.mine(data, MiningLimits())
        except LimitExceeded as error:
            raise self._refusal_with_support(data, error.message) from None

    @abstractmethod
    def mine(self, data: Dataset, limits: MiningLimits) -> RuleModel:
        """Find the rules of checked data, or raise LimitExceeded."""

    def with_support(self, support: float) -> "Associator":
        return self.changed(min_support=support)

    @abstractmethod
    def with_threshold(self, threshold: float) -> "Associator":
        """With this as the least that a rule must score."""

    def at_lowest_support(self) -> "Associator":
        """Without the higher supports that it tries first."""
        return self

    def changed(self, **options: Any) -> "Associator":
        return replace(self, **options)

    def offer(self, label: Message) -> Offer:
        return Offer(label, format_scheme(self, brief=True))

    def support_offer(self, support: float) -> Offer:
        label = Message("Use support {support}", support=exact(support))
        return self.with_support(support).offer(label)

    def absence_offers(self, items: Sequence[Item]) -> tuple[Offer, ...]:
        """Rules about what nobody bought can crowd out the others."""
        if not any(isinstance(item, ValueItem) and item.absence for item in items):
            return ()
        without = self.changed(absence=Absence.IGNORED)
        return (without.offer(Message("Leave out “no”, “false” and 0")),)

    def _refusal_with_support(self, data: Dataset, cause: Message) -> Refusal:
        """Suggest the lowest round support that a small trial gets through."""
        progress.report(Message("Looking for a support that works"))
        workable = None
        for support in _SUPPORTS_TO_SUGGEST:
            try:
                with progress.listening(None):
                    self.with_support(support).mine(data, TRIAL_LIMITS)
            except LimitExceeded:
                break
            except PukekoError:  # another option rules this support out
                continue
            workable = support
        if workable is None:
            return Refusal(
                Message(
                    "Mining stopped early. {cause} No support helps: remove the attributes that "
                    "are the same in every row, or limit the size of the itemsets.",
                    cause=cause,
                ),
                [Offer(Message("Remove constant attributes"), "RemoveUseless")],
            )
        return Refusal(
            Message(
                "Mining stopped early. {cause} Try a minimum support of {support}.",
                cause=cause,
                support=exact(workable),
            ),
            [self.support_offer(workable)],
        )


def quantitative_columns(data: Dataset) -> list[int]:
    """The columns of numbers, other than those of 0 and 1."""
    return [
        column
        for column, attribute in enumerate(data.attributes)
        if attribute.is_numeric and not attribute.identifier and not is_zero_one(data, column)
    ]


def check_confidence(metric: RuleMetric, threshold: float) -> None:
    if metric is RuleMetric.CONFIDENCE and threshold > 1:
        raise PukekoError(Message("A confidence is at most 1: for 70%, give 0.7."))


def min_count_for(support: float, rows: int) -> int:
    """The fewest rows that reach a share, or a count if above 1. Exact: 7% of 100 rows is 7."""
    return max(1, math.ceil(support if support > 1 else Fraction(repr(support)) * rows))


def relative_support(support: float, rows: int) -> float:
    return support / rows if support > 1 else support
