"""Running any scheme of the catalogue as the window does, on a table that suits it."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from algorithms.core.messages import PukekoError
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset
from algorithms.evaluation.modes import CrossValidation, TrainingSet
from algorithms.filters.base import applied
from algorithms.runs.requests import request_for
from algorithms.schemes import catalogue
from algorithms.schemes.command_line import join_line, parse_scheme
from algorithms.schemes.scheme import Focus
from tests.tables import random_table
from workbench.jobs.tasks import has_working

_WORDS = Path(__file__).with_name("words.txt")
# Those that do nothing, or take long, until they are told more.
OPTIONS = {
    "MultilayerPerceptron": "-N 5",
    "RandomForest": "-I 3",
    "Bagging": "-I 2",
    "AdaBoostM1": "-I 2",
    "LogitBoost": "-I 2",
    "AdditiveRegression": "-I 2",
    "RandomCommittee": "-I 2",
    "RandomSubSpace": "-I 2",
    "IterativeClassifierOptimizer": "-F 2 -W LogitBoost -- -I 2",
    "MultiClassClassifierUpdateable": "-W SGD -- -E 2",
    "SimpleLogistic": "-M 2",
    "LMT": "-I 1",
    "MultiClassClassifier": "-W NaiveBayes",
    "SGD": "-E 2",
    "SGDText": "-E 2 -M 1",
    "EM": "-N 2 -K 2",
    "MultilevelRules": '-taxonomy "Low > v0, v1"',
    "Generalize": '-C 3 -H "low > v0, v1"',
    "SplitAnswers": "-D ;",
    "RecodeLabels": "-C 3",
    "Copy": "-R 1,3",
    "FirstOrder": "-R 1-2",
    "CartesianProduct": "-R 3-4",
    "TimeSeriesTranslate": "-R 1,3",
    "TimeSeriesDelta": "-R 1 -I 2 -M",
    "AddUserFields": "-A year@numeric@2024 -A source@nominal@survey",
    "MergeInfrequentNominalValues": "-R 3-4 -N 12",
    "ChangeDateFormat": "-C 1 -F yyyy-MM",
    "ClusterMembership": "-W EM -- -N 2 -K 2",
    "FixedDictionaryStringToWordVector": join_line(["-dictionary", str(_WORDS)]),
    "Join": "-F weather.nominal.arff -K n0=outlook -D first",
    "Append": '-F weather.nominal.arff -M "n0=outlook"',
}
RUNNABLE = ("classifier", "clusterer", "associator", "filter", "outlier", "distance", "evaluator")


def every_name(families=None):
    names = []
    for entry in catalogue.entries():
        if families is None or entry.family in families:
            names.append(pytest.param(entry.full_name, id=entry.class_name))
            names += [pytest.param(preset.name, id=preset.name) for preset in entry.presets]
    return names


def scheme_named(name):
    return parse_scheme(f"{name} {OPTIONS.get(name.rpartition('.')[2], '')}")


def suitable_table(scheme, **more):
    """The richest of a few random tables that the scheme can work on."""
    shapes = [{}, {"classes": 0}, {"numeric": 0}, {"nominal": 0}, {"nominal": 0, "classes": 0}]
    shapes.append({"numeric": 0, "labels": 2, "classes": 2})
    tables = [random_table(rows=24, **shape, **more) for shape in shapes]
    tables += [
        replace(
            t,
            columns=tuple(
                abs(c) + a.is_numeric for a, c in zip(t.attributes, t.columns, strict=True)
            ),
        )
        for t in tables
    ]
    notes = Attribute("note", Kind.STRING, ("red sky", "sky at night", "红色的天空"))
    tables.append(tables[0].with_column(0, notes, tables[0].target))
    tables.append(tables[0].with_column(0, Attribute("day", Kind.DATE), tables[0].target * 864e7))
    refusals = []
    for table in tables:
        try:
            outcome(scheme, table)
        except PukekoError as error:
            refusals.append(str(error))
        else:
            return table
    pytest.fail(f"it takes none of the tables; give it OPTIONS: {set(refusals)}")


def outcome(scheme, data: Dataset):
    """Everything that the window can show of a run: what is kept, its views and its steps."""
    if scheme.family == "filter":
        step = applied(scheme, data)
        if not scheme.starts_table:
            step.fitted.transform(step.before)
        steps = scheme.working(step.before, step.fitted, Focus())
        return step, step.fitted.views(step.before), list(steps)
    request = request_for(scheme, data)
    if scheme.family == "classifier":
        request = replace(request, mode=CrossValidation(2) if len(data) > 2 else TrainingSet())
    result = request.run()
    for offer in result.offers:
        try:
            parse_scheme(offer.command)
        except PukekoError as error:
            pytest.fail(f"it offers {offer.command}: {error}")
    return result, result.views, list(request.working(result, Focus()))


def workings(name):
    scheme = scheme_named(name)
    if scheme.family == "filter" and not has_working(scheme):
        return
    table = suitable_table(scheme)
    for seed in range(3):
        data = table.take(np.random.default_rng(seed).permutation(len(table))[3 * seed :])
        try:
            if scheme.family == "filter":
                step = applied(scheme, data)
                yield list(scheme.working(step.before, step.fitted, Focus()))[:30]
                continue
            mode = {"mode": TrainingSet()} if scheme.family == "classifier" else {}
            request = request_for(scheme, data, **mode)
            result = request.run()
            for focus in (Focus(), Focus(row=seed + 1))[: 1 + ("row" in request.focuses)]:
                steps = list(request.working(result, focus))
                yield steps[:12] + steps[12:][-10:]
        except PukekoError:
            continue
