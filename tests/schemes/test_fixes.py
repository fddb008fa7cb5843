import pickle

import numpy as np
import pandas as pd
import pytest

from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset
from algorithms.data.frames import as_dataset
from algorithms.runs.requests import request_for
from algorithms.schemes.accepts import Refusal
from algorithms.schemes.command_line import parse_scheme
from algorithms.schemes.fixes import followed
from algorithms.selection import relief
from tests.tables import random_table


def fixes(command, data):
    with pytest.raises(Refusal) as refused:
        parse_scheme(command).fit(data)
    return refused.value.fixes


@pytest.mark.parametrize("codes", [[0, 1], [1, 2, 3, 5, 6, 7]])
def test_a_class_of_codes_keeps_a_label_for_each(codes):
    rows = 4 * len(codes)
    data = as_dataset(pd.DataFrame({"shop": list("ab") * (rows // 2), "type": codes * 4}))

    made = parse_scheme(fixes("J48", data)[0].command).apply(data)

    assert made.attributes[-1].labels == tuple(map(str, codes))


def commands(fix):
    return [step.command or step.class_index for step in fix.steps]


def test_numbers_and_gaps_are_mended_by_one_fix():
    data = random_table(missing=0.1)

    assert commands(fixes("Id3", data)[0]) == [
        "Discretize -R 1-2 -unset-class-temporarily",
        "ReplaceMissingValues",
    ]


def test_a_fix_that_leaves_nothing_to_learn_from_is_not_offered():
    offered = fixes("Id3", random_table(nominal=0))

    assert [fix.command.split()[0] for fix in offered] == ["Discretize"]


def test_an_inner_schemes_fix_counts_the_columns_of_the_whole_table():
    offered = fixes('FilteredClassifier -F "Remove -R 1" -W Id3', random_table())

    assert [parse_scheme(fix.command).attributes for fix in offered] == ["2", "2"]


def test_an_inner_schemes_option_is_changed_within_the_outer_one(monkeypatch):
    monkeypatch.setattr(relief, "MAX_COMPARISONS", 1_000)
    monkeypatch.setattr(relief, "_USUAL_SAMPLE", 5)

    [fix] = fixes("AttributeSelection -E ReliefFAttributeEval", random_table())

    assert parse_scheme(fix.command).evaluator.sample_size == 5


def test_a_fix_skips_the_ignored_columns_and_counts_them():
    data = random_table(numeric=3)
    for column in (0, 2):
        data = data.with_column(column, data.attributes[column], np.full(40, np.inf))

    with pytest.raises(Refusal) as refused:
        request_for(parse_scheme("SimpleKMeans"), data, ignored=(0,)).run()

    assert [fix.command for fix in refused.value.fixes] == ["Remove -R 3"]


def test_an_option_that_the_data_rules_out_is_reset():
    [fix] = fixes("Vote -R MAJ -B ZeroR", random_table(classes=0))

    assert parse_scheme(fix.command) == parse_scheme("Vote -B ZeroR")


def test_weights_are_dropped_for_a_scheme_that_takes_none():
    [fix] = fixes("OneR", data := random_table(weighted=True))

    assert parse_scheme(fix.command).apply(data).weights.tolist() == [1] * len(data)


@pytest.mark.parametrize("kind", [Kind.NOMINAL, Kind.STRING])
def test_with_the_label_first_and_the_text_last_the_words_come_from_the_text(kind):
    text = Attribute("text", kind, ("see you at lunch", "win a prize today"))
    label = Attribute.nominal("label", ["ham", "spam"])
    data = Dataset((label, text), ([0, 1], [0, 1]), class_index=1)

    [fix] = fixes("StringToWordVector", data)
    scheme, fixed = followed(fix, parse_scheme("StringToWordVector"), data)
    words = scheme.apply(fixed)

    assert words.class_attribute == label and {"lunch", "prize"} < set(words.names)


def test_a_refusal_crosses_processes_with_its_tried_fixes():
    with pytest.raises(Refusal) as refused:
        parse_scheme("Id3").fit(random_table(missing=0.1))

    assert pickle.loads(pickle.dumps(refused.value)).fixes[0].then
