"""No saved model holds a dropped column or a deleted row, and each predicts as it did."""

import zipfile
from dataclasses import dataclass, replace

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from algorithms.classifiers.base import ClassifierModel
from algorithms.core.messages import PukekoError
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset
from algorithms.data.matching import conform
from algorithms.data.saving import save
from algorithms.filters.base import Filter, FittedFilter, applied
from algorithms.runs.predictor import Predictor
from algorithms.runs.requests import request_for
from algorithms.schemes.command_line import format_scheme, join_line, parse_scheme
from algorithms.storage.models import load_model, save_model
from tests.contracts.running import every_name, scheme_named, suitable_table
from tests.tables import random_table

KINDS = [Kind.NOMINAL, Kind.STRING]
DROP = "Remove -R who"
# It takes any table, and its shares depend on every cell.
LEARNER = "NaiveBayes"
# By default these would leave no class to learn.
OPTIONS = {
    "MakeFreeText": "-R 3",
    "ReadAmounts": "-R 3",
    "NominalToString": "-C 3",
    "RemoveWithValues": "-C 3 -L 1",
}
# Its choice would differ from table to table.
OPTIONS["RandomSubset"] = "-N 99"
MIX_COLUMNS = {
    "PrincipalComponents",
    "RandomProjection",
    "KernelFilter",
    "ClusterMembership",
    "PartitionMembership",
}


def marked(data, kind=Kind.NOMINAL, *, gone=None, identifier=False):
    """With a column `who` before the class. The first `gone` rows, or all, have a marker in it."""
    count = len(data) if gone is None else gone
    labels = [f"Marker-{row}" if row < count else f"pupil {row}" for row in range(len(data))]
    who = Attribute("who", kind, tuple(labels), identifier=identifier)
    return Dataset(
        (*data.attributes[:-1], who, data.attributes[-1]),
        (*data.columns[:-1], np.arange(len(data), dtype=float), data.columns[-1]),
    ).with_class(-1)


def history_of(data, filters):
    history = []
    for each in filters:
        history.append(applied(parse_scheme(each) if isinstance(each, str) else each, data))
        data = history[-1].after
    return data, tuple(history)


def saved(folder, learner, data, filters=(), **settings):
    """The bytes in the model's file, which must predict as the whole filters and model do."""
    ready, history = history_of(data, filters)
    scheme = parse_scheme(learner) if isinstance(learner, str) else learner
    request = request_for(scheme, ready, history=history, **settings)
    model = request.train()
    save_model(Predictor.of(request, model), path := folder / "saved.pukeko-model")
    rows, expected, loaded = data, data, load_model(path)
    for step in history:
        expected = step.fitted.apply(expected)
    expected = conform(expected, model.header)
    for added in (each for each in loaded.raw_header.attributes if each.name not in data.names):
        rows = rows.with_column(len(rows.names), added, np.full(len(rows), np.nan))
    found = loaded.ready(rows, filtered=False)
    if isinstance(model, ClassifierModel):
        np.testing.assert_array_equal(
            loaded.model.distributions(found), model.distributions(expected)
        )
    else:
        np.testing.assert_array_equal(loaded.model.assign(found), model.assign(expected))
    with zipfile.ZipFile(path) as archive:
        return b"".join(map(archive.read, archive.namelist()))


def filtered(learner, *filters):
    inner = join_line(["MultiFilter", *(word for line in filters for word in ("-F", line))])
    return replace(parse_scheme(join_line(["FilteredClassifier", "-F", inner])), classifier=learner)


@pytest.mark.parametrize("name", every_name(["classifier", "clusterer"]))
def test_a_model_holds_no_dropped_column_or_deleted_row(name, tmp_path):
    scheme = scheme_named(name)
    data = suitable_table(scheme)
    contents = [saved(tmp_path, scheme, marked(data, identifier=True), ["Randomize"])]
    for kind in KINDS:
        contents.append(saved(tmp_path, scheme, marked(data, kind), ["Randomize", DROP]))
        if scheme.family == "classifier":
            contents.append(saved(tmp_path, filtered(scheme, DROP), marked(data, kind)))
        else:
            left_out = (len(data.names) - 1,)
            contents.append(
                saved(tmp_path, scheme, marked(data, kind), ["Randomize"], ignored=left_out)
            )
    assert not any(b"Marker" in each or b"withheld_" in each for each in contents)
    for kind in KINDS:
        table = marked(data, kind, gone=3)
        if learner_for(table, deleting := ["RemoveRange -R 1-3"], scheme):
            assert b"Marker" not in saved(tmp_path, scheme, table, deleting)


@pytest.mark.parametrize("name", every_name(["filter"]))
def test_a_filter_holds_no_dropped_column_or_deleted_row(name, tmp_path):
    options = OPTIONS.get(name.rpartition(".")[2])
    scheme, tried = parse_scheme(f"{name} {options}") if options else scheme_named(name), 0
    if scheme.starts_table:  # No step up to it is saved.
        return
    data = suitable_table(scheme)
    tables = [marked(data, kind) for kind in KINDS]
    cases = [(table, [DROP, scheme]) for table in tables]
    if scheme.name != "MakeInput":
        cases.append((marked(data, identifier=True), [scheme]))
    for table in tables:
        if (made := made_from_who(scheme, table)) is not None:
            cases.append((table, [scheme, *(["Remove -R " + made] if made else [])]))
    cases += [(marked(data, kind, gone=3), ["RemoveRange -R 1-3", scheme]) for kind in KINDS]
    if scheme.name != "StringToWordVector":  # its words are then inputs, and the manual says so
        rows = [scheme, "SubsetByExpression -E \"who != 'Marker-0'\""]
        cases += [(marked(data, kind, gone=1), rows) for kind in KINDS]
    for table, filters in cases:
        if not (learner := learner_for(table, filters)):
            continue
        tried += 1
        assert b"Marker" not in saved(tmp_path, learner, table, filters), filters
        lines = [each if isinstance(each, str) else format_scheme(each) for each in filters]
        if learner_for(table, [], wrapper := filtered(parse_scheme(learner), *lines)):
            assert b"Marker" not in saved(tmp_path, wrapper, table), filters
    assert tried >= 3


def made_from_who(scheme, table):
    """The positions of the marked column's offspring, or None if it went into every column."""
    try:
        after = scheme.apply(table)
    except PukekoError:
        return None
    made = [i + 1 for i, name in enumerate(after.names) if "who" in name or "Marker" in name]
    if scheme.name == "StringToWordVector":
        made = [
            i + 1 for i, name in enumerate(after.names) if name not in table.without(["who"]).names
        ]
    if scheme.name == "Obfuscate":
        made = [table.index_of("who") + 1]
    return None if scheme.name in MIX_COLUMNS else ",".join(map(str, made))


def learner_for(table, filters, *schemes):
    for line in schemes or (LEARNER, "ZeroR"):
        try:
            scheme = parse_scheme(line) if isinstance(line, str) else line
            request_for(scheme, history_of(table, filters)[0]).train()
        except PukekoError:
            continue
        return line
    return None


TABLE = random_table(rows=24, missing=0.1)
BY_CLASS = "weka.filters.supervised.attribute.AttributeSelection"
BEST_TWO = f'-E CorrelationAttributeEval -S "Ranker -P 1-2,{len(TABLE.names)} -N 2"'


@pytest.mark.parametrize(
    "wrapper",
    [
        "Bagging -I 2 -W {inner} -- {options}",
        "AdaBoostM1 -I 2 -W {inner} -- {options}",
        "CostSensitiveClassifier -W {inner} -- {options}",
        "Vote -B '{inner} {options}' -B '{inner} {options}'",
        "Stacking -X 2 -B '{inner} {options}'",
        "FilteredClassifier -F Normalize -W {inner} -- {options}",
    ],
)
@pytest.mark.parametrize(
    ("inner", "options"),
    [("FilteredClassifier", f'-F "{DROP}"'), ("AttributeSelectedClassifier", BEST_TWO)],
)
def test_a_column_dropped_deep_inside_is_gone(tmp_path, wrapper, inner, options):
    content = saved(tmp_path, wrapper.format(inner=inner, options=options), marked(TABLE))
    assert b"Marker" not in content and b"withheld_" not in content


def test_attribute_selection_leaves_nothing_of_what_it_drops(tmp_path):
    content = saved(tmp_path, LEARNER, marked(TABLE), [f"{BY_CLASS} {BEST_TWO}"])
    assert b"Marker" not in content and b"withheld_" not in content


def test_a_filter_that_says_nothing_of_what_it_reads_is_safe_too(tmp_path):
    content = saved(tmp_path, LEARNER, marked(TABLE), [Silent(), DROP])
    assert b"Marker" not in content


@dataclass(frozen=True, eq=False)
class FittedSilent(FittedFilter):
    def transform(self, data):
        return data


@dataclass(frozen=True, kw_only=True)
class Silent(Filter):
    def train(self, data):
        return FittedSilent(data.header)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "edits",
    [
        ["SetCells -rows 1 -R who -cells Marker-typed", DROP],
        ["Normalize", "AddRows -N 1", "SetCells -rows last -R who -cells Marker-typed", DROP],
        ["Normalize", "Add -N club -T NOM -L Marker-a,Marker-b -C first", "Remove -R club", DROP],
        ["RenameAttribute -R who -N pupil", "Center", "Remove -R pupil"],
        ["SubsetByExpression -E \"who != 'Marker-3'\"", DROP],
        ["AddExpression -N third -E \"who = 'Marker-3'\"", "Reorder -R last,1-6", DROP],
        ["SortRows -R who", "ChangeType -C who -T NOM", "SortLabels", DROP],
    ],
)
def test_edits_leave_nothing_of_a_dropped_column(tmp_path, kind, edits):
    assert b"Marker" not in saved(tmp_path, LEARNER, marked(TABLE, kind), edits)


@pytest.mark.parametrize(
    "filters",
    [
        ["RemoveWithValues -C who -L Marker-0,Marker-1"],
        ["SubsetByExpression -E \"who != 'Marker-0' and who != 'Marker-1'\""],
        ["SetCells -rows 1-2 -R who -cells ?"],
        ["NominalToBinary", "RemoveRange -R 1-2"],
        ["RemoveRange -R 1-2", "PrincipalComponents -A -1"],
        ["Randomize", "RemoveWithValues -C who -L 1,2", "SMOTE -K 1"],
    ],
)
def test_deleted_names_go_and_the_others_stay(tmp_path, filters):
    data = marked(TABLE, gone=2)
    content = saved(tmp_path, LEARNER, data, filters)
    assert b"Marker" not in content and b"pupil 5" in content
    if not any(parse_scheme(line).names_rows for line in filters):
        assert b"Marker" not in saved(tmp_path, filtered(parse_scheme(LEARNER), *filters), data)


@pytest.mark.parametrize("kind", KINDS)
def test_a_joined_or_appended_file_leaves_only_what_is_looked_up(tmp_path, kind):
    data, secret = marked(TABLE, kind), 61.125
    rows = np.arange(30.0)
    second = Dataset(
        (
            Attribute("who", kind, tuple(f"Marker-{row}" for row in range(30))),
            Attribute("phone", kind, tuple(f"Marker {row} phone" for row in range(30))),
            Attribute("income"),
            Attribute("height"),
        ),
        (rows, rows, np.full(30, secret), rows % 7),
    )
    (folder := tmp_path / "Marker home").mkdir()
    save(second, path := folder / "more.arff")
    for adding in (["Join", "-K", "who"], ["Append", "-by-name"]):
        filters = ["Center", join_line([*adding, "-F", str(path)]), "Remove -R who,phone,income"]
        for content in (
            saved(tmp_path, LEARNER, data, filters),
            saved(tmp_path, filtered(parse_scheme(LEARNER), *filters), data),
        ):
            assert b"Marker" not in content and np.float64(secret).tobytes() not in content


def test_texts_that_were_read_as_labels_leave_only_their_words(tmp_path):
    filters = ["NominalToString -C who", "StringToWordVector -M 2"]
    content = saved(tmp_path, LEARNER, marked(TABLE, gone=1), filters)
    assert b"Marker" not in content and b"pupil 5" not in content
    rows = TABLE.take([0]).with_column(5, Attribute.nominal("who", ["a new pupil"]), [0])
    ready = load_model(tmp_path / "saved.pukeko-model").ready(rows)
    assert ready.columns[ready.index_of("pupil")].tolist() == [1]


STEPS = [
    "Normalize",
    "ReplaceMissingValues",
    "ReplaceMissingByNeighbours -K 2",
    "Discretize -B 2",
    "NominalToBinary -R 1-5",
    "SortLabels",
    "Resample -Z 70",
    "RemoveRange -R 2",
    "AddID",
    "AddCluster",
    "MathExpression -E A+1",
    'MultiFilter -F Center -F "RemovePercentage -P 10"',
    "Remove -R first",
]


@given(st.lists(st.sampled_from(STEPS), max_size=4), st.integers(0, 4), st.sampled_from(KINDS))
def test_any_history_that_drops_the_names_leaves_none(tmp_path, lines, place, kind):
    filters = [*lines[:place], DROP, *lines[place:]]
    assume(learner_for(marked(TABLE, kind), filters, LEARNER))
    assert b"Marker" not in saved(tmp_path, LEARNER, marked(TABLE, kind), filters)
