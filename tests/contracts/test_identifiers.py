"""No scheme learns from an identifier: the result is that of the table without it."""

import re
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from algorithms import Predictor, PukekoError, save_model
from algorithms.data.attribute import Attribute, Kind
from algorithms.filters.base import applied
from algorithms.filters.columns import inserted
from algorithms.schemes.command_line import parse_scheme
from algorithms.schemes.options import Role, settings_of
from algorithms.views.printing import working_text
from tests.contracts.running import RUNNABLE, every_name, outcome, scheme_named, suitable_table
from tests.tables import random_table

LEARNERS = tuple(family for family in RUNNABLE if family != "filter")
NAMES = ("serial", "who")
# Telling one entity from another is their job.
READ_IDENTIFIERS = {"Obfuscate", "Transpose", "FindDuplicates", "MakeInput"}
MERGE_ROWS = {"Aggregate", "MakeBaskets"}


def identified(data, place):
    """With a number that gives the class away and has a gap, and a name for each row."""
    serial = np.argsort(np.argsort(data.columns[-1], kind="stable")) + 1.0
    serial[3] = np.nan
    who = Attribute("who", Kind.NOMINAL, tuple(f"MARKER{row}" for row in range(len(data))))
    columns = [(Attribute("serial"), serial), (who, np.arange(len(data), dtype=float))]
    return inserted(data, place, columns).with_identifiers(*NAMES)


def cells(data):
    return data.attributes, [column.tobytes() for column in data.columns], data.class_index


def untimed(text):
    return re.sub(r".*seconds.*", "", text)


@pytest.mark.parametrize("name", every_name(LEARNERS))
def test_a_result_is_that_of_the_table_without_its_identifiers(name, tmp_path):
    scheme = scheme_named(name)
    data = suitable_table(scheme)
    # A selection prints positions, which count the identifiers.
    selects = scheme.family == "evaluator" or scheme.name in (
        "AttributeSelectedClassifier",
        "DecisionTable",
    )
    whole = identified(data, len(data.names) if selects else 0)
    (wanted, _, wanted_steps), (got, _, steps) = outcome(scheme, data), outcome(scheme, whole)

    assert untimed(got.model.text()) == untimed(wanted.model.text())
    assert str(got.headline) == str(wanted.headline)
    np.testing.assert_equal([x.value for x in got.figures], [x.value for x in wanted.figures])
    assert list(working_text(steps)) == list(working_text(wanted_steps))
    assert "serial, who are identifiers, so they were left out." in got.text
    assert untimed(scheme.fit(whole).text()) == untimed(scheme.fit(data).text())
    if scheme.family in ("classifier", "clusterer"):
        predictor = Predictor.of(got.request, got.model)
        np.testing.assert_equal(predictor.predict(data), wanted.model.predict(data))
        save_model(predictor, tmp_path / "model")
        with zipfile.ZipFile(tmp_path / "model") as saved:
            assert not any(b"MARKER" in saved.read(part) for part in saved.namelist())


@pytest.mark.parametrize("name", every_name(("filter",)))
def test_a_filter_hands_identifiers_on_and_does_as_it_would_without_them(name):
    scheme = scheme_named(name)
    if scheme.name in READ_IDENTIFIERS:
        return
    data = suitable_table(scheme)
    whole = identified(data, len(data.names) - 1)
    step, _, _ = outcome(scheme, whole)
    kept = [name for name in NAMES if name in step.after.names]

    assert cells(step.after.without(kept)) == cells(applied(scheme, data).after)
    assert kept == list(NAMES) or scheme.name in MERGE_ROWS
    for name in kept:
        assert step.after.select([name]).attributes == whole.select([name]).attributes
    later = step.fitted.transform(whole)
    assert cells(later.select(kept)) == cells(whole.select(kept))
    assert cells(step.fitted.apply(data).without(kept)) == cells(later.without(kept))


@pytest.mark.parametrize("name", every_name(RUNNABLE))
def test_an_option_that_names_an_identifier_gives_a_result_or_a_clear_message(name):
    scheme = scheme_named(name)
    roles = (Role.ATTRIBUTE, Role.ATTRIBUTES)
    for setting in (each for each in settings_of(type(scheme)) if each.option.role in roles):
        whole = identified(suitable_table(scheme), 0)
        for text in ("1", "1,2,3,4"):
            try:
                said = outcome(replace(scheme, **{setting.field: text}), whole)[0]
            except PukekoError as error:
                said = str(error)
            assert said


@pytest.mark.parametrize(
    ("counting", "by_hand"),
    [
        ('IBk -A "LinearNNSearch -A \\"EuclideanDistance -R 4-5\\""', "-R 2-3"),
        ('SimpleKMeans -A "ManhattanDistance -R 4-5"', "-R 2-3"),
        ('FilteredClassifier -F "Remove -R 4-5" -W J48', "-R 2-3"),
        ('Bagging -I 2 -W FilteredClassifier -- -F "Remove -R 4-5" -W J48', "-R 2-3"),
        ('DescribeClusters -W SimpleKMeans -- -A "ManhattanDistance -R 4-5"', "-R 2-3"),
        ("EuclideanDistance -R 4-5", "-R 2-3"),
    ],
)
def test_positions_in_options_count_the_identifiers(counting, by_hand):
    data = random_table(numeric=4, nominal=0)
    wanted = outcome(parse_scheme(counting.replace("-R 4-5", by_hand)), data)[0]
    got = outcome(parse_scheme(counting), identified(data, 0))[0]
    assert [x.value for x in got.figures] == [x.value for x in wanted.figures]
