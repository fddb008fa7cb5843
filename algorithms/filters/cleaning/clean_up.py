"""CleanUp: the routine fixes that the check of the data offers, as one filter."""

from dataclasses import dataclass

from algorithms.core.messages import N_
from algorithms.data.dataset import Dataset
from algorithms.filters.base import Filter, FilterChain, FittedFilter, chained
from algorithms.filters.cleaning.check import check_data, clean_up_offer, findings_table
from algorithms.schemes.command_line import parse_scheme
from algorithms.views.base import View


@dataclass(frozen=True, eq=False)
class CleanUpSteps(FilterChain, tag="cleanup/1"):
    report: tuple[View, ...] = ()

    def views(self, data: Dataset) -> list[View]:
        return list(self.report)


@dataclass(frozen=True, kw_only=True)
class CleanUp(Filter):
    """The routine fixes of `check_data`, as one filter."""

    summary = N_("Make the routine fixes that the check of the data offers.")
    help = N_(
        "It is the Clean up button of Preprocess, for a command line or a script. "
        "pukeko info lists what it would do to a file."
    )

    def train(self, data: Dataset) -> FittedFilter:
        findings = check_data(data)
        if not (offer := clean_up_offer(data, findings)):
            return FilterChain(data.header, ())
        start = data if offer.class_index is None else data.with_class(offer.class_index)
        lines = [step.command for step in (offer, *offer.then) if step.command] or ["AllFilter"]
        schemes = [parse_scheme(line, "filter") for line in lines]
        chain = chained((each for each in schemes if isinstance(each, Filter)), start)[0]
        done = findings_table(data, [finding for finding in findings if finding.routine])
        return CleanUpSteps(data.header, chain.filters, (done,))
