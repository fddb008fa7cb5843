"""The request that runs a scheme of each family."""

from importlib import import_module
from typing import TYPE_CHECKING, TypedDict, Unpack

from algorithms.data.frames import Tabular, as_dataset
from algorithms.evaluation.costs import Costs
from algorithms.evaluation.modes import Mode
from algorithms.filters.base import Applied
from algorithms.runs.base import Request
from algorithms.schemes.catalogue import cannot_run_alone
from algorithms.schemes.scheme import Scheme

if TYPE_CHECKING:
    from algorithms.selection.searches import SearchMethod

# By name, so that a run imports only its own family.
_REQUESTS = {
    "classifier": "algorithms.runs.classify:ClassifyRequest",
    "clusterer": "algorithms.runs.cluster:ClusterRequest",
    "associator": "algorithms.runs.associate:AssociateRequest",
    "outlier": "algorithms.runs.outliers:OutlierRequest",
    "distance": "algorithms.runs.distances:DistanceRequest",
    "evaluator": "algorithms.runs.select:SelectRequest",
}


class RequestSettings(TypedDict, total=False):
    history: tuple[Applied, ...]
    mode: Mode
    costs: Costs | None
    show_predictions: bool
    ignored: tuple[int, ...]
    search: "SearchMethod | None"


def request_for(scheme: Scheme, table: Tabular, **settings: Unpack[RequestSettings]) -> Request:
    """What Start would run. Its `run()` gives the text, the figures and the views.

    Args:
        scheme: Of any family but the filters.
        table: A Dataset or a DataFrame.
        settings: `history` is the steps that `prepare` took to make the table. `mode` is the test
            mode of a classifier, a clusterer or an evaluator. `costs` and `show_predictions` are
            a classifier's, and `search` an evaluator's. `ignored` is the positions, from 0, that
            a clusterer, an outlier detector or a distance leaves out.
    """
    if scheme.family not in _REQUESTS:
        raise cannot_run_alone(scheme.name)
    module, _colon, name = _REQUESTS[scheme.family].partition(":")
    request: Request = getattr(import_module(module), name)(
        scheme=scheme, data=as_dataset(table), **settings
    )
    return request
