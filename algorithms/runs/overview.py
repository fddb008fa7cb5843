"""A result at a glance: its main figures beside their baselines, one sentence and a picture.

It reads a finished result and changes nothing in it, so a saved result has an overview too.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from algorithms.core.formats import abbreviated, readable, rounded
from algorithms.core.messages import N_, Message, Translatable
from algorithms.core.short_names import ShortNames, conditions, short_name, short_names
from algorithms.evaluation.modes import CrossValidation, TrainingSet
from algorithms.runs.base import Result
from algorithms.views.base import Text, View

_LONGEST_NAME, _LONGEST_LISTED, _LONGEST_SIDE = 60, 24, 160
_MAX_FIGURES = 4
_ONE_SIDED_5_PERCENT = 1.645
# Kaufman and Rousseeuw's reading of the mean silhouette.
_NO_STRUCTURE = 0.25
_STRUCTURES = (
    (0.7, N_("The clusters are clearly apart, and hold {sizes} rows.")),
    (0.5, N_("The clusters are fairly well apart, and hold {sizes} rows.")),
    (_NO_STRUCTURE, N_("The clusters hold {sizes} rows, but they lie close together.")),
    (-math.inf, N_("The clusters hold {sizes} rows, but they overlap too much to be distinct.")),
)


@dataclass(frozen=True)
class KeyFigure:
    name: Translatable
    value: float
    text: str  # the value as it is shown: "96%"
    baseline: Message | None = None  # what to compare it with: "Chance: 0.5"
    beats: bool | None = None  # None where the baseline is not one to beat

    def __str__(self) -> str:
        return f"{self.name}: {self.text}" + (f"  ({self.baseline})" if self.baseline else "")


@dataclass(frozen=True)
class Overview:
    """Any part may be empty. `print` shows all but the picture."""

    figures: tuple[KeyFigure, ...] = ()
    sentence: Message | None = None
    cautions: tuple[Message, ...] = ()  # why the figures may mislead
    picture: View | None = None

    def __str__(self) -> str:
        return "\n".join(map(str, filter(None, (*self.figures, self.sentence, *self.cautions))))


def overview(result: Result) -> Overview:
    """What a result comes to, in the user's language.

    Args:
        result: Of any request's `run`.
    """
    made = _BY_FAMILY.get(result.request.scheme.family, _figures_alone)(result)
    return replace(
        made,
        figures=tuple(each for each in made.figures if math.isfinite(each.value))[:_MAX_FIGURES],
        cautions=(*made.cautions, *result.unconverged),
        picture=next((view for view in result.views if not isinstance(view, Text)), None),
    )


def _figures_alone(result: Result) -> Overview:
    return Overview(tuple(_figure(*pair) for pair in _known(result).items()))


def _of_classifier(result: Result) -> Overview:
    from algorithms.runs.classify import ClassifyResult, headline

    if not isinstance(result, ClassifyResult) or not result.evaluation.total:
        return _figures_alone(result)
    scores = result.evaluation
    made = _of_classes(result) if scores.predictions.is_nominal else _of_numbers(result)
    cautions, is_folded = [], isinstance(result.request.test_mode, CrossValidation)
    if isinstance(result.request.test_mode, TrainingSet):
        cautions.append(
            Message("It was tested on the rows that it learnt from, which flatters it.")
        )
    elif result.request.scheme.name == "UserClassifier" and is_folded:
        cautions.append(
            Message("If its splits were chosen with the test rows in sight, that flatters it.")
        )
    elif result.headline != headline(scores) and not result.unconverged:
        cautions.append(
            Message(
                "A filter read the class or copied rows before the test: {headline}.",
                headline=result.headline,
            )
        )
    return replace(made, cautions=tuple(cautions))


def _of_classes(result: Result) -> Overview:
    from algorithms.runs.classify import ClassifyResult

    assert isinstance(result, ClassifyResult)
    scores, known = result.evaluation, _known(result)
    given = scores.predictions
    labels = short_names(given.data.class_attribute.labels, _LONGEST_NAME)
    actual, weights = given.actual[given.labelled], given.weights[given.labelled]
    sizes = np.bincount(actual.astype(np.intp), weights, len(labels))
    commonest, share = labels[sizes.argmax()], float(sizes.max()) / scores.total
    lead = scores.correct - float(sizes.max())
    beats = lead > 1e-9 * scores.total
    guess = Message("Commonest class: {share}", share=_percent(share))
    figures = [
        KeyFigure(
            Message("Accuracy"), 100 * scores.accuracy, _percent(scores.accuracy), guess, beats
        ),
        _above_chance(Message("Kappa"), scores.kappa, 0),
        _above_chance(Message("ROC area"), known.get(Message("ROC area"), math.nan), 0.5),
    ]
    if scores.costs:
        least = float((sizes @ np.array(scores.costs)).min())
        cheapest = Message("Cheapest single answer: {cost}", cost=least)
        cost = scores.total_cost
        figures.append(_figure(Message("Total cost"), cost, cheapest, cost < least))
    mistakes = scores.confusion - np.diag(scores.confusion.diagonal())
    truth, answer = np.unravel_index(mistakes.argmax(), mistakes.shape)
    if not beats:
        words = N_(
            "It gets {correct} of {total} rows right, no better than always saying “{usual}”."
        )
    elif lead < _ONE_SIDED_5_PERCENT * math.sqrt(scores.total * share * (1 - share)):
        words = N_(
            "It gets {correct} of {total} rows right, so few more than always saying “{usual}” "
            "that it may be luck."
        )
    elif mistakes.any():
        words = N_(
            "It gets {correct} of {total} rows right, and most often mistakes “{truth}” "
            "for “{answer}”."
        )
    else:
        words = N_("It gets {correct} of {total} rows right.")
    sentence = Message(
        words,
        correct=rounded(scores.correct, 2),
        total=rounded(scores.total, 2),
        usual=commonest,
        truth=labels[truth],
        answer=labels[answer],
    )
    return Overview(tuple(figures), sentence)


def _of_numbers(result: Result) -> Overview:
    from algorithms.runs.classify import ClassifyResult

    assert isinstance(result, ClassifyResult)
    scores = result.evaluation

    def error(name: Message, value: float, relative: float) -> KeyFigure:
        if not 0 < relative < math.inf:
            return _figure(name, value)
        mean = Message("Predicting the mean: {error}", error=value / relative)
        return _figure(name, value, mean, relative < 1 - 1e-9)

    gap, relative = scores.mean_absolute_error, scores.relative_absolute_error
    squared = scores.root_mean_squared_error, scores.root_relative_squared_error
    figures = (
        absolute := error(Message("Mean absolute error"), gap, relative),
        error(Message("Root mean squared error"), *squared),
        _above_chance(Message("Correlation"), scores.correlation, 0),
    )
    if absolute.beats is None:
        return Overview(figures)
    words = N_("It misses {name} by {gap} on average, no better than always predicting the mean.")
    if absolute.beats:
        words = N_("It misses {name} by {gap} on average, {less} less than predicting the mean.")
    name = short_name(scores.predictions.data.class_attribute.name, _LONGEST_NAME)
    return Overview(figures, Message(words, name=name, gap=gap, less=_percent(1 - relative, 1)))


def _of_clusters(result: Result) -> Overview:
    from algorithms.runs.cluster import ClusterResult

    if not isinstance(result, ClusterResult):
        return _figures_alone(result)
    scores, known = result.evaluation, _known(result)
    figures, sentence = (
        [_figure(Message("Clusters"), known.pop(Message("Clusters"), math.nan))],
        None,
    )
    sizes = [str(size) for size in scores.sizes.tolist() if size]
    silhouette = known.pop(Message("Silhouette"), math.nan)
    if len(sizes) > 1 and math.isfinite(silhouette):
        words = next(words for least, words in _STRUCTURES if silhouette > least)
        sentence = Message(words, sizes=abbreviated(sizes, 8, " / "))
    known.pop(name := Message("Incorrectly clustered (%)"), None)
    if (match := scores.match) and match.total:
        # Noise is in no cluster's row, so the classes are counted in the data.
        codes = result.request.data.codes(result.request.data.index_of(match.target.name))
        errors = match.total - int(np.bincount(codes[codes >= 0]).max())
        one = Message("One cluster for all: {share}", share=_percent(errors / match.total))
        wrong = match.error_percent
        figures.append(KeyFigure(name, wrong, _percent(wrong / 100), one, match.errors < errors))
        sentence = Message(
            "The clusters agree with {name} on {correct} of {total} rows.",
            name=short_name(match.target.name, _LONGEST_NAME),
            correct=match.correct,
            total=match.total,
        )
    none = Message("No structure: {value} or less", value=_NO_STRUCTURE)
    figures.append(_figure(Message("Silhouette"), silhouette, none, silhouette > _NO_STRUCTURE))
    return Overview((*figures, *(_figure(*pair) for pair in known.items())), sentence)


def _brief_side(side: str, names: ShortNames) -> str:
    if len(side) <= _LONGEST_SIDE:
        return side
    items = conditions(side)
    room = max(_LONGEST_SIDE // len(items), _LONGEST_LISTED)
    return abbreviated((names.fitted(item, room) for item in items), 8)


def _of_rules(result: Result) -> Overview:
    from algorithms.associators.itemsets import itemset_names
    from algorithms.associators.model import RuleModel

    if not isinstance(model := result.model, RuleModel) or not len(model.rules):
        return _figures_alone(result)
    rules, counts = model.rules, model.rules.counts
    confidence, lift = float(counts.confidence[0]), float(counts.lift[0])
    usual = _percent(confidence / lift if lift else 0)
    premise, consequence = (
        _brief_side(itemset_names(side[:1], model.names)[0], ShortNames(model.names))
        for side in (rules.premises, rules.consequences)
    )
    support, related = model.support_met, lift > 1 + 1e-9
    figures = (
        _figure(Message("Rules"), len(rules)),
        KeyFigure(Message("Minimum support"), support, _percent(support)),
        KeyFigure(
            Message("First rule’s confidence"),
            confidence,
            _percent(confidence),
            Message("Among all rows: {share}", share=usual),
            related,
        ),
        _figure(Message("First rule’s lift"), lift, Message("Unrelated: 1"), related),
    )
    sentence = Message(
        "Of the rows with “{premise}”, {share} also have “{consequence}”.",
        premise=premise,
        share=_percent(confidence),
        consequence=consequence,
    )
    return Overview(figures, sentence)


def _of_outliers(result: Result) -> Overview:
    from algorithms.outliers.base import OutlierScores

    if not isinstance(model := result.model, OutlierScores) or not len(model.scores):
        return _figures_alone(result)
    row = int(model.scores.argmax())
    limit = None if model.scheme.top else Message("Threshold: {value}", value=model.threshold)
    figures = (
        _figure(Message("Outliers"), model.count, Message("of {count}", count=len(model.scores))),
        _figure(Message("Highest score"), float(model.scores[row]), limit),
    )
    if not model.count:
        return Overview(figures)
    if not len(model.causes) or model.causes[row] < 0:
        return Overview(figures, Message("Row {row} is the most unusual.", row=row + 1))
    name = short_name(model.header.names[model.causes[row]], _LONGEST_NAME)
    return Overview(
        figures, Message("Row {row} is the most unusual, for its {name}.", row=row + 1, name=name)
    )


def _of_selection(result: Result) -> Overview:
    from algorithms.selection.model import ChosenAttributes

    if not isinstance(model := result.model, ChosenAttributes) or not model.chosen:
        return _figures_alone(result)
    total = len(model.header.inputs)
    if model.transformer:
        count = _figure(Message("Components"), len(model.chosen))
        covered = 1 - model.merits[len(model.chosen) - 1] if model.merits else math.nan
        return Overview((count, KeyFigure(Message("Variance covered"), covered, _percent(covered))))
    kept = _figure(
        Message("Attributes kept"), len(model.chosen), Message("of {count}", count=total)
    )
    names = short_names(model.names, _LONGEST_LISTED)
    if model.ranking is None:
        sentence = Message("The search chose {names}.", names=abbreviated(names, 6))
        return Overview((kept, _figure(Message("Merit"), model.merit)), sentence)
    best = _figure(Message("Highest merit"), max(model.merits))
    return Overview(
        (kept, best), Message("The ranking begins {names}.", names=", ".join(names[:3]))
    )


def _of_distances(result: Result) -> Overview:
    from algorithms.distances.views import row_names
    from algorithms.runs.distances import DistanceResult

    if not isinstance(result, DistanceResult) or len(result.matrix) < 2:
        return _figures_alone(result)
    apart = result.matrix.copy()
    np.fill_diagonal(apart, np.inf)
    first, second = divmod(int(apart.argmin()), len(apart))
    names = row_names(result.request.data)
    figures = (
        *_figures_alone(result).figures,
        _figure(Message("Smallest distance"), float(apart[first, second])),
        _figure(Message("Largest distance"), float(result.matrix.max())),
    )
    one, other = (short_name(str(names[row]), _LONGEST_NAME) for row in (first, second))
    return Overview(
        figures, Message("No rows are closer than {one} and {other}.", one=one, other=other)
    )


_BY_FAMILY = {
    "classifier": _of_classifier,
    "clusterer": _of_clusters,
    "associator": _of_rules,
    "outlier": _of_outliers,
    "evaluator": _of_selection,
    "distance": _of_distances,
}


def _known(result: Result) -> dict[Translatable, float]:
    return {each.name: each.value for each in result.figures if not isinstance(each.value, str)}


def _figure(
    name: Translatable, value: float, baseline: Message | None = None, beats: bool | None = None
) -> KeyFigure:
    return KeyFigure(name, value, readable(float(value)), baseline, beats)


def _above_chance(name: Message, value: float, chance: float) -> KeyFigure:
    return _figure(name, value, Message("Chance: {value}", value=chance), value > chance + 1e-9)


def _percent(share: float, decimals: int = 2) -> str:
    return f"{readable(100 * share, decimals)}%"
