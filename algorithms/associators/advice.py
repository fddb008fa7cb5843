"""When no rule is found: which threshold is the obstacle, and settings that give rules."""

import math
from contextlib import suppress

import numpy as np

from algorithms.associators.base import Associator
from algorithms.associators.basket_layouts import basket_offers
from algorithms.associators.itemsets import TRIAL_LIMITS, LimitExceeded, MiningLimits
from algorithms.associators.model import RuleModel
from algorithms.associators.rules import RuleMetric
from algorithms.core.arrays import Floats
from algorithms.core.formats import exact
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.data.dataset import Dataset
from algorithms.schemes.accepts import Offer, Refusal

_SUPPORTS = tuple(float(f"{digit}e-{power}") for power in range(1, 7) for digit in (5, 2, 1))
_METRIC_NAMES = {
    RuleMetric.CONFIDENCE: N_("confidence"),
    RuleMetric.LIFT: N_("lift"),
    RuleMetric.LEVERAGE: N_("leverage"),
    RuleMetric.CONVICTION: N_("conviction"),
}
_RULES_WANTED = 10
_LOWEST_MIN_COUNT = 2  # what one row holds is no rule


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
    metric = Message(_METRIC_NAMES[model.metric])
    lower = [s for s in _SUPPORTS if s * len(data) >= _LOWEST_MIN_COUNT and s < model.support]
    if (lower[-1] * len(data) if lower else model.min_count) > _LOWEST_MIN_COUNT:
        lower.append(_LOWEST_MIN_COUNT)  # a count
    trials = [(support, scheme.with_support(support)) for support in lower]
    ideas, best = [], None
    if weak := _weaker_rules([(None, scheme), *trials], data, model):
        support, scores = weak
        if (lowered := _rounded_down(float(scores[:_RULES_WANTED][-1]))) < model.threshold:
            ideas.append(_threshold_offer(scheme, metric, support, lowered))
        best = support, float(scores[0])
    with suppress(LimitExceeded):
        enough = next((s for s, each in trials if len(_scores(each, data, TRIAL_LIMITS))), None)
        ideas += [scheme.support_offer(enough)] if enough else []
    return Refusal(_obstacle_message(model, metric, best), ideas)


def _weaker_rules(
    trials: list[tuple[float | None, Associator]], data: Dataset, model: RuleModel
) -> tuple[float | None, Floats] | None:
    """The highest support with rules of any score; None is the model's own."""
    weak = None
    with suppress(LimitExceeded):
        for support, scheme in trials:
            # In stages, since dense data has too many rules with no threshold at all.
            for share in (0.75, 0.5, 0.0):
                lenient = scheme.with_threshold(share * model.threshold)
                if len(
                    scores := _scores(
                        lenient, data, MiningLimits() if support is None else TRIAL_LIMITS
                    )
                ):
                    weak = support, scores
                if len(scores) >= _RULES_WANTED:
                    return weak
            if weak and support is None:
                break
    return weak


def _scores(scheme: Associator, data: Dataset, limits: MiningLimits) -> Floats:
    """Of the rules that it finds, the best first."""
    try:
        model = scheme.at_lowest_support().mine(data, limits)
    except LimitExceeded:
        raise
    except PukekoError:  # another option rules this support out
        return np.empty(0)
    return np.sort(model.rules.counts.metric(model.metric))[::-1]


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


def _obstacle_message(
    model: RuleModel, metric: Message, best: tuple[float | None, float] | None
) -> Message:
    """`best` is a support at which there are rules, with the highest score among them."""
    if best is None:
        return Message("No rules, and the lower thresholds that were tried give none either.")
    support, score = best
    if support is None:
        return Message(
            "No rules: {metric} is the obstacle. At this support the best rule has {best}, "
            "and {threshold} is asked for.",
            metric=metric,
            best=score,
            threshold=model.threshold,
        )
    rare = Message(
        "No rules: support is the obstacle. No items that could make a rule are together "
        "in {count} rows.",
        count=model.min_count,
    )
    if score >= model.threshold:
        return rare
    return Message(
        "{cause} So is {metric}: at a support of {support} the best rule has {best}.",
        cause=rare,
        metric=metric,
        support=exact(support),
        best=score,
    )


def _rounded_down(score: float) -> float:
    """To a multiple of 0.05, or to one digit where that would be 0."""
    if not 0 < score < math.inf:
        return 0.0
    steps = 20 if score >= 0.05 else 10 ** -math.floor(math.log10(score))
    return float(math.floor(score * steps) / steps)
