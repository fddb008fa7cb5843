"""The core records of what was done to a table: steps, requests and results."""

from algorithms.experiments.outcome import Failure, Outcome
from algorithms.experiments.plan import Experiment, ExperimentData, Measure
from algorithms.experiments.request import AnalyseRequest
from algorithms.experiments.sweep import Sweep
from algorithms.experiments.sweep_request import SweepRequest
from algorithms.filters.base import Applied
from algorithms.runs.associate import AssociateRequest
from algorithms.runs.base import Result
from algorithms.runs.classify import ClassifyRequest
from algorithms.runs.cluster import ClusterRequest
from algorithms.runs.distances import DistanceRequest
from algorithms.runs.outliers import OutlierRequest
from algorithms.runs.reuse import ReuseRequest
from algorithms.runs.select import SelectRequest
from algorithms.storage.formats import (
    ARRAY,
    FLAG,
    NUMBER,
    SHOWN,
    TEXT,
    WHOLE,
    Record,
    choice,
    listed,
    numbered,
    one_of,
    optional,
)
from algorithms.storage.models import MODEL
from algorithms.storage.payloads import RecordWithPayload, UnreadFilter
from algorithms.storage.records import FILTER, MODE, SCHEME, TABLE
from algorithms.views.step import NamedValue

STEP = numbered(
    "steps",
    RecordWithPayload(
        "step",
        Applied,
        "fitted",
        UnreadFilter,
        filter=("scheme", FILTER),
        before=("before", TABLE),
        after=("after", TABLE),
    ),
)
COSTS = optional(listed(listed(NUMBER)))

_EXPERIMENT_TABLE = Record(
    "experiment-table",
    ExperimentData,
    name=("name", TEXT),
    table=("data", TABLE),
    path=("path", TEXT),
)
_EXPERIMENT = Record(
    "experiment",
    Experiment,
    tables=("tables", listed(_EXPERIMENT_TABLE)),
    schemes=("schemes", listed(SCHEME)),
    mode=("mode", MODE),
    repeats=("repeats", WHOLE),
)
_FAILURE = Record(
    "failure", Failure, table=("table", WHOLE), scheme=("scheme", WHOLE), cause=("cause", SHOWN)
)
_OUTCOME = Record(
    "outcome",
    Outcome,
    experiment=("experiment", _EXPERIMENT),
    figures=("figures", ARRAY),
    failures=("failures", listed(_FAILURE)),
    resumed=("resumed", WHOLE),
    unconverged=("unconverged", listed(_FAILURE)),
)
_SWEEP = Record(
    "sweep-plan",
    Sweep,
    vary=("vary", TEXT),
    values=("values", TEXT),
    noise=("noise", WHOLE),
    repeats=("repeats", WHOLE),
    measure=("measure", optional(choice(Measure))),
)

_RUN = {"scheme": ("scheme", SCHEME), "table": ("data", TABLE), "steps": ("history", listed(STEP))}
_IGNORED = "ignored", listed(WHOLE)

REQUEST = one_of(
    "request",
    Record(
        "classify",
        ClassifyRequest,
        **_RUN,
        mode=("mode", MODE),
        costs=("costs", COSTS),
        show_predictions=("show_predictions", FLAG),
    ),
    Record("cluster", ClusterRequest, **_RUN, mode=("mode", MODE), ignored=_IGNORED),
    Record("associate", AssociateRequest, **_RUN),
    Record(
        "select", SelectRequest, **_RUN, search=("search", optional(SCHEME)), mode=("mode", MODE)
    ),
    Record("outliers", OutlierRequest, **_RUN, ignored=_IGNORED),
    Record("distances", DistanceRequest, **_RUN, ignored=_IGNORED),
    Record(
        "reuse",
        ReuseRequest,
        **_RUN,
        model=("predictor", MODEL),
        test=("test", optional(MODE)),
        costs=("costs", COSTS),
    ),
    Record(
        "analyse",
        AnalyseRequest,
        **_RUN,
        outcome=("outcome", numbered("outcomes", _OUTCOME)),
        measure=("measure", choice(Measure)),
        base=("base", WHOLE),
        significance=("significance", NUMBER),
    ),
    Record("sweep", SweepRequest, **_RUN, sweep=("sweep", _SWEEP), mode=("mode", MODE)),
)

RESULT = RecordWithPayload(
    "result",
    Result,
    "model",
    request=("request", REQUEST),
    headline=("headline", SHOWN),
    text=("text", TEXT),
    figures=(
        "figures",
        listed(Record("figure", NamedValue, name=("name", SHOWN), value=("value", SHOWN))),
    ),
)
