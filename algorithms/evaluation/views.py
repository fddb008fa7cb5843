"""An evaluation as views: the confusion matrix, curves, errors and predictions."""

import numpy as np

from algorithms.core.arrays import Floats, Indices
from algorithms.core.messages import N_, Message, Translatable
from algorithms.data.identifiers import naming_columns
from algorithms.distances.views import attribute_cells
from algorithms.evaluation.predictions import Predictions
from algorithms.evaluation.scores import Evaluation
from algorithms.stats.informative_axes import informative_axes
from algorithms.views.base import Alternatives, Groups, Panels, View
from algorithms.views.plot import Axis, Guide, Line, Plot, Points, Scatter, ThresholdCurves
from algorithms.views.step import NamedValue
from algorithms.views.table import Cells, Confusion, Table

_MOST_PROBABILITY_COLUMNS = 20
_CLASS_FIGURES = (
    N_("TP rate"),
    N_("FP rate"),
    N_("Precision"),
    N_("Recall"),
    N_("F-measure"),
    N_("MCC"),
    N_("ROC area"),
    N_("PRC area"),
)


def evaluation_views(evaluation: Evaluation) -> list[View]:
    predictions = evaluation.predictions
    if not evaluation.total:
        return [predictions_table(predictions)]
    if not predictions.is_nominal:
        return [_residual_plots(predictions), predictions_table(predictions)]
    predicted = _codes(predictions.in_data_order(predictions.predicted))
    curves = tuple(ThresholdCurves(curve.name, (curve,)) for curve in evaluation.curves)
    views: list[View] = [
        Confusion(Message("Confusion matrix"), evaluation.confusion, predictions.data, predicted),
        Alternatives(Message("Threshold curve"), Message("Class"), curves),
    ]
    if predictions.data.inputs:
        views.append(_errors(predictions))
    return [*views, _class_table(evaluation), predictions_table(predictions)]


def evaluation_figures(evaluation: Evaluation) -> tuple[NamedValue, ...]:
    if not evaluation.total:
        return ()
    if evaluation.predictions.is_nominal:
        averages = dict(zip(_CLASS_FIGURES, evaluation.class_averages, strict=True))
        figures = {
            N_("Correct (%)"): 100 * evaluation.accuracy,
            N_("Kappa"): evaluation.kappa,
            **{name: averages[name] for name in ("Precision", "Recall", "F-measure", "ROC area")},
        }
        if evaluation.costs:
            figures[N_("Total cost")] = evaluation.total_cost
    else:
        figures = {N_("Correlation"): evaluation.correlation}
    figures |= {
        N_("Mean absolute error"): evaluation.mean_absolute_error,
        N_("Root mean squared error"): evaluation.root_mean_squared_error,
        N_("Relative absolute error (%)"): 100 * evaluation.relative_absolute_error,
    }
    return tuple(NamedValue(Message(name), value) for name, value in figures.items())


def predictions_table(predictions: Predictions) -> Table:
    """In the order of the data, with each row's number in its file."""
    places = _codes(predictions.in_data_order(np.arange(len(predictions.rows), dtype=np.float64)))
    order = places[places >= 0]
    actual, predicted = predictions.actual[order], predictions.predicted[order]
    labels = predictions.data.class_attribute.labels
    columns: list[tuple[Translatable, Cells]] = [(Message("Row"), predictions.rows[order] + 1)]
    named = predictions.data.select(naming_columns(predictions.data)).take(predictions.rows[order])
    columns += [(name, attribute_cells(named, i)) for i, name in enumerate(named.names)]
    if predictions.is_nominal:
        shares = predictions.distributions[order]
        columns.append((Message("Actual"), Groups("", _codes(actual), labels)))
        columns.append((Message("Predicted"), Groups("", _codes(predicted), labels)))
        if predictions.labelled.any():
            columns.append((Message("Outcome"), _outcomes(actual, predicted)))
        if len(labels) <= _MOST_PROBABILITY_COLUMNS:
            columns += [(f"P({name})", shares[:, i].copy()) for i, name in enumerate(labels)]
        else:
            columns.append((Message("Probability"), shares.max(axis=1)))
    else:
        columns += [(Message("Actual"), actual), (Message("Predicted"), predicted)]
        columns.append((Message("Error"), predicted - actual))
    headers, cells = zip(*columns, strict=True)
    return Table(Message("Predictions"), headers, cells, decimals=3)


def _class_table(evaluation: Evaluation) -> Table:
    labels = evaluation.predictions.data.class_attribute.labels
    figures = np.vstack([evaluation.by_class, evaluation.class_averages])
    return Table(
        Message("Figures by class"),
        (Message("Class"), *map(Message, _CLASS_FIGURES)),
        ((*labels, Message("Weighted average")), *map(np.ascontiguousarray, figures.T)),
        decimals=3,
        marked=(len(labels),),
    )


def _errors(predictions: Predictions) -> Scatter:
    data, predicted = predictions.data, predictions.in_data_order(predictions.predicted)
    if len(predictions.rows) < len(data):
        tested = np.sort(predictions.rows)
        data, predicted = data.take(tested), predicted[tested]
    target = data.class_attribute
    classes = Groups(target.name, _codes(data.target), target.labels)
    x, y = informative_axes(data, classes.codes)
    return Scatter(
        Message("Classifier errors"), data, x, y, classes, _outcomes(data.target, predicted)
    )


def _outcomes(actual: Floats, predicted: Floats) -> Groups:
    wrong = _codes(np.sign(np.abs(actual - predicted)))
    return Groups(Message("Outcome"), wrong, (Message("Right"), Message("Wrong")))


def _residual_plots(predictions: Predictions) -> Panels:
    known = np.isfinite(predictions.actual) & np.isfinite(predictions.predicted)
    actual, predicted = predictions.actual[known], predictions.predicted[known]
    ends = np.array([actual.min(), actual.max()] if len(actual) else [])
    against = Plot(
        Message("Predicted against actual"),
        Axis(Message("Actual")),
        Axis(Message("Predicted")),
        (Line(ends, ends, dashed=True), Points(actual, predicted, colour=0)),
    )
    residuals = Plot(
        Message("Residuals"),
        Axis(Message("Predicted")),
        Axis(Message("Actual − predicted")),
        (Guide(y=0.0), Points(predicted, actual - predicted, colour=1)),
    )
    return Panels(Message("Classifier errors"), (against, residuals))


def _codes(values: Floats) -> Indices:
    return np.fmax(values, -1).astype(np.int32)
