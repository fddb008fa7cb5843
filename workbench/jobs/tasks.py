"""What the window asks its workers to do, where no one function of the algorithms does it."""

from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import numpy as np

from algorithms.classifiers.base import Classifier, ClassifierModel
from algorithms.core import kernels
from algorithms.core.files import ForbiddenFileError, reading_only_in
from algorithms.core.messages import Message
from algorithms.data.dataset import Dataset
from algorithms.filters.attributes.roles import role_offer, unmarked_identifiers
from algorithms.filters.base import Applied
from algorithms.filters.history import FilterStage, Preparation, with_class_named
from algorithms.runs.attribute_summary import AttributeStatistics, attribute_statistics
from algorithms.runs.base import Request, Result
from algorithms.runs.reuse import ReuseRequest, predictor_of
from algorithms.schemes.accepts import Offer
from algorithms.schemes.scheme import Focus, Scheme
from algorithms.storage import models
from algorithms.views.base import Panels, View
from algorithms.views.hierarchy import Tree
from algorithms.views.histogram import comparable_histograms, histogram
from algorithms.views.step import Step

_MAX_WORKING_STEPS = 3_000
PANELS_ON_A_PAGE = 20


@dataclass(frozen=True, eq=False)
class RowPrediction:
    """What a model says of one typed row."""

    verdict: str
    shares: tuple[tuple[str, float], ...]  # of each class
    tree: Tree | None
    row: Dataset  # as the model reads it


def check(request: Request) -> None:
    """The window calls this unasked, as on opening a workspace, so it reads no file.

    It also leaves the worker ready for Start, with the scheme's modules and kernels loaded.
    """
    with suppress(ForbiddenFileError), reading_only_in():
        request.training_data()
    kernels.load_built()


def run(request: Request) -> Result:
    """The result, which first offers the role to each input that looks like an identifier."""
    result = request.run()
    columns = unmarked_identifiers(request.data, request.history, result.model.header)
    offers = (role_offer(request.data, column) for column in columns)
    return replace(result, offers=(*offers, *result.offers)) if columns else result


def working(result: Result, focus: Focus) -> list[Step]:
    steps = list(islice(result.request.working(result, focus), _MAX_WORKING_STEPS + 1))
    if len(steps) > _MAX_WORKING_STEPS:
        steps[-1] = Step(Message("The working goes on. Choose a node, row or step to see more."))
    return steps


def rows_behind(result: Result, item: int) -> Dataset:
    data, shown = result.request.training_data(), result.request.data
    rows = result.model.rows_behind(data, item)
    return (shown if len(shown) == len(data) else data).take(rows)


def has_working(scheme: Scheme) -> bool:
    return type(scheme).working is not Scheme.working


def step_report(step: Applied) -> tuple[list[View], list[Offer], list[Message]]:
    from algorithms.filters.losses import step_losses

    notes = [*step.unconverged, *step_losses(step)]
    return step.fitted.views(step.before), step.fitted.offers(step.before), notes


def step_working(step: Applied, focus: Focus) -> list[Step]:
    return list(islice(step.scheme.working(step.before, step.fitted, focus), _MAX_WORKING_STEPS))


def may_be_filtered(request: Request, rows: Dataset) -> bool:
    """Whether test rows could come from either side of the filters, so that the user must say."""
    if isinstance(request, ReuseRequest):
        return request.predictor.stage_of(rows) is FilterStage.UNSURE
    header = request.training_data().header
    return Preparation.of(request.history, header).stage_of(rows, header) is FilterStage.UNSURE


def typical_row(result: Result) -> Dataset:
    """One raw row to start the form from: the first of the data, or else an empty one."""
    header, request = predictor_of(result, whole=True).raw_header, result.request
    raw = request.history[0].before if request.history else request.data
    first = dict(zip(raw.attributes, raw.take(slice(1)).columns, strict=True)) if len(raw) else {}
    cells = tuple(first.get(attribute, np.full(1, np.nan)) for attribute in header.attributes)
    return replace(header, columns=cells, weights=np.ones(1))


def answer(result: Result, cells: dict[str, str]) -> RowPrediction:
    predictor = predictor_of(result, whole=True)
    row = predictor.ready(predictor.typed_row(cells), filtered=False)
    attribute, values = next(predictor.answers(row))
    verdict = attribute.text(values[0] if attribute.is_nominal else float(f"{values[0]:.8g}"))
    model = predictor.model
    if not isinstance(model, ClassifierModel):
        return RowPrediction(verdict, (), None, row)
    shares = tuple(zip(attribute.labels, map(float, model.distributions(row)[0]), strict=False))
    tree = model.diagram()
    lit = tree and replace(tree, lit=model.path(row), opens_rows=False)
    return RowPrediction(verdict, shares, lit, row)


def stage_is_unsure(result: Result, rows: Dataset) -> bool:
    return predictor_of(result, whole=True).stage_of(rows) is FilterStage.UNSURE


def label(result: Result, rows: Dataset, filtered: bool | None) -> Dataset:
    return predictor_of(result, whole=True).label(rows, filtered)


def save_model(result: Result, path: Path) -> None:
    models.save_model(predictor_of(result), path)


def load_model(path: Path) -> Result:
    return ReuseRequest.of(models.load_model(path)).run()


def reuse_request(result: Result) -> ReuseRequest:
    return ReuseRequest.of(predictor_of(result))


def regions(result: Result, x: int | None, y: int | None) -> tuple[View, int, int]:
    """The decision regions, on the attributes that the model leans on unless two are chosen."""
    from algorithms.classifiers.regions import decision_regions, faithful_axes

    assert isinstance(result.model, ClassifierModel)
    assert isinstance(result.request.scheme, Classifier)
    data = result.request.training_data()
    if x is None or y is None:
        x, y = faithful_axes(result.model, data)
    return decision_regions(result.model, data, x, y), x, y


@dataclass(frozen=True, eq=False)
class AttributeSummary:
    statistics: AttributeStatistics
    picture: View


def attribute_summary(data: Dataset, column: int, before: Dataset | None) -> AttributeSummary:
    """Its histogram, beside the one from before the last step if that step changed it."""
    picture: View = histogram(data, column, data.class_index)
    name = data.names[column]
    if before is not None and name in before.names:
        was = before.index_of(name)
        same_cells = np.array_equal(before.columns[was], data.columns[column], equal_nan=True)
        if not same_cells or before.attributes[was] != data.attributes[column]:
            target = None if data.class_index is None else data.class_attribute.name
            earlier, later = comparable_histograms(
                [(with_class_named(before, target), was), (data, column)]
            )
            sides = (
                replace(earlier, title=Message("Before")),
                replace(later, title=Message("After")),
            )
            picture = Panels(name, sides)
    return AttributeSummary(attribute_statistics(data, column), picture)


def histogram_page(data: Dataset, page: int) -> Panels:
    columns = range(len(data.attributes))[page * PANELS_ON_A_PAGE :][:PANELS_ON_A_PAGE]
    plots = tuple(histogram(data, column, data.class_index) for column in columns)
    return Panels(Message("All attributes"), plots)
