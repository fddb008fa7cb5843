"""JRip's rules, each with the classes of the training rows that it decides."""

from dataclasses import dataclass, field

import numpy as np

from algorithms.classifiers.rules.rule_list import SIGNS, Conjunction, RuleList
from algorithms.core.arrays import Floats, Indices, divided, frozen_indices
from algorithms.core.formats import shortest
from algorithms.core.messages import N_, Message
from algorithms.data.dataset import Dataset
from algorithms.views.base import Groups, View
from algorithms.views.table import Table


@dataclass(frozen=True, eq=False)
class RipperRules(RuleList, tag="jrip/1"):
    counts: Floats  # rules by classes: the training rows that each decides
    # The class that each was learnt for. Earlier files lack it.
    consequents: Indices = field(default_factory=lambda: np.empty(0, dtype=np.int32))

    def distributions(self, data: Dataset) -> Floats:
        # A rule that no training row reached gives its own class; in earlier files, all classes.
        own = self.consequents[:, None] == np.arange(self.header.class_count)
        unreached = own if len(own) else self.counts.sum(axis=0)
        counts = np.where(self.counts.any(axis=1, keepdims=True), self.counts, unreached)
        shares = divided(counts, counts.sum(axis=1, keepdims=True))
        return shares[self.deciding(data)]

    def text(self) -> str:
        target = self.header.class_attribute
        lines = (
            f"{self._antecedent_text(rule)} => {target.name}={target.labels[head]} "
            f"({_weight(counts.sum())}/{_weight(counts.sum() - counts[head])})\n"
            for rule, head, counts in zip(self.rules, self._consequents, self.counts, strict=True)
        )
        return f"JRIP rules:\n===========\n\n{''.join(lines)}\nNumber of Rules : {len(self.ends)}\n"

    def views(self, data: Dataset) -> list[View]:
        totals = self.counts.sum(axis=1)
        columns = (
            np.arange(1, len(totals) + 1, dtype=np.int32),
            tuple(self._antecedent_text(rule) or Message("Otherwise") for rule in self.rules),
            Groups("", self._consequents, self.header.class_attribute.labels),
            totals,
            totals - self.counts[np.arange(len(totals)), self._consequents],
        )
        headers = tuple(map(Message, (N_("Rule"), N_("If"), N_("Then"), N_("Rows"), N_("Errors"))))
        return [Table(Message("Rules"), headers, columns, opens_rows=True)]

    @property
    def _consequents(self) -> Indices:
        if len(self.consequents):
            return self.consequents
        commonest = self.counts.sum(axis=0).argmax()
        return frozen_indices(
            np.where(self.counts.any(axis=1), self.counts.argmax(axis=1), commonest)
        )

    def _antecedent_text(self, rule: Conjunction) -> str:
        names, attributes = self.header.names, self.header.attributes
        return " and ".join(
            f"({names[column]} {SIGNS[test]} {attributes[column].text(value)})"
            for column, test, value in rule
        )


def _weight(total: float) -> str:
    return shortest(round(total, 10))
