"""Every fix that any scheme offers gets it running, or finding something."""

from dataclasses import replace

import numpy as np
import pytest

from algorithms.core.messages import PukekoError
from algorithms.data.attribute import Attribute, Kind
from algorithms.evaluation.modes import TrainingSet
from algorithms.filters.base import applied
from algorithms.runs.requests import request_for
from algorithms.schemes.accepts import Refusal
from algorithms.schemes.command_line import parse_scheme
from algorithms.schemes.fixes import followed
from tests.contracts.running import RUNNABLE, every_name, scheme_named
from tests.tables import random_table

NESTED = [
    "Bagging -I 2 -W Id3",
    "AdaBoostM1 -I 2 -W Id3",
    "Vote -B Id3 -B OneR",
    "Stacking -X 2 -B Id3",
    'FilteredClassifier -F "Remove -R 1" -W Id3',
    'FilteredClassifier -F "Reorder -R 4,3,2,1,5" -W Id3',
    "AttributeSelectedClassifier -W Id3",
    "WrapperSubsetEval -F 2 -B Id3",
    'AddCluster -W "DBSCAN"',
    'MultiFilter -F "Remove -R 1" -F SupervisedDiscretize',
    "InfoGainAttributeEval",
    "DBSCAN -E 0.001",
    "DBSCAN -M 50",
    "Apriori -C 1 -M 0.9",
]


def tables():
    plain, rows = random_table(rows=18), np.arange(18)
    text = Attribute("note", Kind.STRING, ("red sky", "sky at night", "blue sea"))
    gappy = random_table(rows=18, missing=0.15, weighted=True)
    yield "plain", plain
    yield "numeric class", random_table(rows=18, classes=0)
    yield "gaps, weights and codes", gappy.with_column(4, Attribute("class"), gappy.target)
    yield (
        "text and dates",
        (
            plain.with_column(1, text, rows % 3).with_column(
                0, Attribute("day", Kind.DATE), rows * 1e8
            )
        ),
    )
    yield "text last", plain.with_column(4, text, plain.target)
    yield "infinite", plain.with_column(1, Attribute("x1"), np.where(rows % 7, rows, np.inf))
    yield "identifier first", gappy.with_identifiers(0)


def attempt(scheme, data, **settings):
    """The advice of a run, if it has any."""
    if scheme.family == "filter":
        applied(scheme, data)
        return None
    request = request_for(scheme, data, **settings)
    if scheme.family == "classifier":
        return replace(request, mode=TrainingSet()).train() and None
    return request.advice(request.train()) if hasattr(request, "train") else request.run().advice


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("line", [*every_name(RUNNABLE), *NESTED])
def test_every_fix_gets_the_scheme_running(line):
    scheme = parse_scheme(line) if line in NESTED else scheme_named(line)
    for kind, data in tables():
        try:
            advice = attempt(scheme, data)
            fixes = advice.fixes if advice else ()
        except Refusal as refusal:
            advice, fixes = None, refusal.fixes
        except PukekoError:
            continue
        for fix in fixes:
            fixed, table = followed(fix, scheme, data)
            try:
                if fixed.family == "search":
                    again = attempt(scheme, table, search=fixed)
                else:
                    again = attempt(fixed, table)
            except PukekoError as error:
                pytest.fail(f"{kind}: after “{fix.label}”: {error}")
            assert not (advice and again), f"{kind}: “{fix.label}” finds nothing"
