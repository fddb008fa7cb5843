"""When no rule is found: which threshold is the obstacle, and settings that give rules."""

import math
from collections.abc import Iterator

import numpy as np

from algorithms.associators.base import Associator
from algorithms.associators.layouts import basket_offers
from algorithms.associators.limits import TRIAL, TooMany
from algorithms.associators.metrics import RuleMetric
from algorithms.associators.model import RuleModel
from algorithms.core.formats import exact
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.data.dataset import Dataset
from algorithms.schemes.accepts import Offer, Refusal

_SUPPORTS = tuple(float(f"{digit}e-{power}") for power in range(1, 7) for digit in (5, 2, 1))
_METRICS = {
    RuleMetric.CONFIDENCE: N_("confidence"),
    RuleMetric.LIFT: N_("lift"),
    RuleMetric.LEVERAGE: N_("leverage"),
    RuleMetric.CONVICTION: N_("conviction"),
}
_RULES_WANTED = 10
_FEWEST_ROWS = 2  # what one row holds is no rule


def check_rules(scheme: Associator, data: Dataset, model: RuleModel) -> None:
    """Raise a Refusal if the model has no rule, or its table is one of baskets misread."""
    if baskets := basket_offers(data):
        cause = Message(
            "This table names its items in cells, so its rows were not mined as baskets."
        )
        others = () if len(model.rules) else no_rules(scheme, data, model).ideas
        raise Refusal(cause, [*baskets, *others])
    if not len(model.rules):
        raise no_rules(scheme, data, model)


def no_rules(scheme: Associator, data: Dataset, model: RuleModel) -> Refusal:
    """Why the model has no rule, with lower thresholds at which a trial found some."""
    data = scheme.prepared(data)
    metric, threshold = Message(_METRICS[model.metric]), model.threshold
    lower = [s for s in _SUPPORTS if s * len(data) >= _FEWEST_ROWS and s < model.support]
    if (lower[-1] * len(data) if lower else model.min_count) > _FEWEST_ROWS:
        lower.append(_FEWEST_ROWS)  # a count
    ladder = [(None, scheme), *((support, scheme.with_support(support)) for support in lower)]
    lenient = [(support, each.with_threshold(0.0)) for support, each in ladder]
    ideas: list[Offer] = []
    best, weak = None, None
    for support, found in _trials(lenient, data):
        scores = np.sort(found.rules.counts.metric(model.metric))[::-1]
        best = float(scores[0]) if support is None else best
        weak = support, min(threshold, _rounded_down(float(scores[:_RULES_WANTED][-1])))
        if support is None or len(scores) >= _RULES_WANTED:
            break
    if weak and weak[1] < threshold:
        ideas.append(_threshold_offer(scheme, metric, *weak))
    for support, _found in _trials(ladder[1:], data):
        assert support is not None
        ideas.append(scheme.support_offer(support))
        break
    return Refusal(_obstacle(model, metric, best, bool(ideas)), ideas)


def _trials(
    ladder: list[tuple[float | None, Associator]], data: Dataset
) -> Iterator[tuple[float | None, RuleModel]]:
    """Each support that gives rules, for as long as mining is quick."""
    for support, scheme in ladder:
        try:
            model = scheme.at_lowest_support().mine(data, TRIAL)
        except TooMany:
            return
        except PukekoError:  # another option rules this support out
            continue
        if len(model.rules):
            yield support, model


def _threshold_offer(
    scheme: Associator, metric: Message, support: float | None, threshold: float
) -> Offer:
    lowered, value = scheme.with_threshold(threshold), exact(threshold)
    if support is None:
        return lowered.offer(Message("Lower {metric} to {value}", metric=metric, value=value))
    label = Message(
        "Use support {support} and {metric} {value}",
        support=exact(support),
        metric=metric,
        value=value,
    )
    return lowered.with_support(support).offer(label)


def _obstacle(model: RuleModel, metric: Message, best: float | None, helped: bool) -> Message:
    if best is not None:
        return Message(
            "No rules: {metric} is the obstacle. At this support the best rule has {best}, "
            "and {threshold} is asked for.",
            metric=metric,
            best=best,
            threshold=model.threshold,
        )
    if helped:
        return Message(
            "No rules: support is the obstacle. No items that could make a rule are together "
            "in {count} rows.",
            count=model.min_count,
        )
    return Message("No rules, and lower thresholds give none that two rows support.")


def _rounded_down(score: float) -> float:
    """To a multiple of 0.05, or to one digit where that would be 0."""
    if not 0 < score < math.inf:
        return 0.0
    steps = 20 if score >= 0.05 else 10 ** -math.floor(math.log10(score))
    return float(math.floor(score * steps) / steps)
