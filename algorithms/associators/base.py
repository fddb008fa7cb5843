"""What every associator can do, and the options that they share."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from algorithms.associators.baskets import Absence, is_zero_one
from algorithms.associators.items import Item, ValueItem
from algorithms.associators.layouts import basket_offers
from algorithms.associators.limits import TRIAL, Budget, TooMany
from algorithms.associators.metrics import RuleMetric
from algorithms.associators.model import RuleModel
from algorithms.core import progress
from algorithms.core.formats import abbreviated, exact
from algorithms.core.messages import Message, PukekoError
from algorithms.data.dataset import Dataset
from algorithms.data.frames import Tabular, as_dataset
from algorithms.schemes.accepts import NOMINAL, NUMERIC, Accepts, Offer, Refusal, labelling_offers
from algorithms.schemes.command_line import format_scheme
from algorithms.schemes.scheme import Scheme

_SUPPORTS_TO_SUGGEST = (
    *(1.0, 0.95, 0.9, 0.85, 0.8, 0.7, 0.6),
    *(float(f"{digits}e-{power}") for power in range(1, 6) for digits in (5, 4, 3, 2, 1.5, 1, 0.7)),
)


@dataclass(frozen=True, kw_only=True)
class Associator(Scheme, ABC):
    family = "associator"
    accepts = Accepts(inputs=NOMINAL, min_inputs=1)

    def fit(self, table: Tabular) -> RuleModel:
        """Find the rules of a table. No column is the class, and row weights are ignored."""
        return self.trained(table, self.train)

    def prepared(self, table: Tabular) -> Dataset:
        return super().prepared(as_dataset(table).with_class(None))

    def check(self, data: Dataset) -> None:
        """Columns of 0 and 1 pass as goods, although they are numbers."""
        data = data.with_class(None)
        try:
            replace(self.accepts, inputs=NOMINAL | NUMERIC).check(self.name, data)
        except Refusal as refusal:
            raise Refusal(refusal.message, [*basket_offers(data), *refusal.ideas]) from None
        if not self.accepts.inputs & NUMERIC and (numbers := quantities(data)):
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
        try:
            return self.mine(data, Budget())
        except TooMany as error:
            raise self._advice(data, error.message) from None

    @abstractmethod
    def mine(self, data: Dataset, budget: Budget) -> RuleModel:
        """Raises TooMany past the budget."""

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

    def _advice(self, data: Dataset, cause: Message) -> Refusal:
        """Suggest the lowest round support that a small trial gets through."""
        progress.report(Message("Looking for a support that works"))
        workable = None
        for support in _SUPPORTS_TO_SUGGEST:
            try:
                with progress.listening(None):
                    self.with_support(support).mine(data, TRIAL)
            except TooMany:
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


def quantities(data: Dataset) -> list[int]:
    """The columns of numbers, other than those of 0 and 1."""
    return [
        column
        for column, attribute in enumerate(data.attributes)
        if attribute.is_numeric and not attribute.identifier and not is_zero_one(data, column)
    ]


def check_confidence(metric: RuleMetric, threshold: float) -> None:
    if metric is RuleMetric.CONFIDENCE and threshold > 1:
        raise PukekoError(Message("A confidence is at most 1: for 70%, give 0.7."))


def count_needed(support: float, rows: int) -> int:
    """The fewest rows that reach a share, or a count if above 1. Exact: 7% of 100 rows is 7."""
    return max(1, math.ceil(support if support > 1 else Fraction(repr(support)) * rows))


def share_of(support: float, rows: int) -> float:
    return support / rows if support > 1 else support
