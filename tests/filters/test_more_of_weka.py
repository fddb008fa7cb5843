"""What Weka's recorded runs cannot show: later rows, Weka's faults put right, and bad options."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms.core.messages import PukekoError
from algorithms.data.attribute import Kind
from algorithms.data.samples import load_sample
from algorithms.filters.history import prepare, replay
from algorithms.filters.losses import step_losses
from algorithms.runs.requests import request_for
from algorithms.schemes.command_line import join_line, parse_scheme
from tests.filters.making import cells, run, table, with_days, with_kind
from tests.tables import random_table


@pytest.mark.parametrize(
    "line",
    [
        "AddNoise -P 100",
        "ReplaceWithMissingValue -P 1",
        "StratifiedRemoveFolds -N 2",
        "SpreadSubsample -X 1 -W",
        "ClassBalancer",
        "ReservoirSample -Z 3",
        "RemoveFrequentValues -N 1",
        "RemoveMisclassified",
    ],
)
def test_what_spoils_or_chooses_training_rows_leaves_test_rows_alone(line):
    data = random_table()
    later = parse_scheme(line).fit(data).apply(data)
    np.testing.assert_array_equal(later.columns, data.columns)
    assert not later.is_weighted


@pytest.mark.parametrize(
    "line",
    [
        "AddClassification -W NaiveBayes -distribution",
        "ClassConditionalProbabilities",
        "ClusterMembership -W MakeDensityBasedClusterer",
        "InterquartileRange -O 0 -M",
        "KernelFilter -K RBFKernel",
        "MergeNominalValues -L 0.5",
        "PartitionedMultiFilter -F ReplaceMissingValues -R 1-3",
        "PartitionMembership",
        "PKIDiscretize",
        "RandomProjection -M",
    ],
)
def test_a_later_row_is_filtered_as_in_training_without_its_class_or_its_neighbours(line):
    data = random_table(missing=0.1)
    fitted = parse_scheme(line).fit(data)
    row = data.take([7]).with_column(data.class_index, data.class_attribute, [np.nan])
    expected = fitted.transform_training(data).take([7])
    np.testing.assert_allclose(fitted.apply(row).matrix(), expected.matrix(), atol=1e-12)


@given(st.lists(st.integers(-99, 99), min_size=2, max_size=30))
def test_the_quartiles_are_the_medians_of_the_halves(values):
    ascending, half = sorted(values), len(values) // 2
    low, high = np.median(ascending[:half]), np.median(ascending[-half:])
    wanted = ["yes" if abs(x - (low + high) / 2) > 2 * (high - low) else "no" for x in values]
    flagged = run("InterquartileRange -O 1.5 -E-as-O", table(x=[*values, None]))
    assert cells(flagged, "Outlier") == [*wanted, "no"]


@pytest.mark.parametrize(("rows", "line", "said"), [(8, "", 1), (10, "", 0), (10, "-M", 1)])
def test_a_step_says_where_wekas_quartiles_are_others(rows, line, said):
    [step] = prepare(table(x=list(range(rows))), [f"InterquartileRange {line}"], "").history
    assert sum("Weka" in str(note) for note in step_losses(step)) == said


def test_inverting_remove_frequent_values_keeps_just_the_other_rows():
    data = table(c=["a", "b", "c", "c", "c", "d"])
    assert cells(run("RemoveFrequentValues", data), "c") == ["a", "c", "c", "c"]
    assert cells(run("RemoveFrequentValues -V", data), "c") == ["b", "d"]


def test_asking_for_more_attributes_than_there_are_keeps_them_all():
    assert run("RandomSubset -N 9", table(a=[1], b=[2])).names == ("a", "b")


def test_a_multi_filter_without_a_seed_leaves_each_filter_its_own():
    data = table(x=list(range(20)))
    assert cells(run('MultiFilter -F "Randomize -S 5"', data), "x") == cells(
        run("Randomize -S 5", data), "x"
    )


def test_obfuscate_hides_the_names_of_people_too():
    data = with_kind(table(who=["Li", "Wu"], x=[1, 2]), "who", Kind.STRING).with_identifiers("who")
    assert cells(run("Obfuscate", data), "A1") == ["V1", "V2"]


def test_after_transpose_new_rows_are_those_of_the_transposed_table():
    genes = table(gene=["g1", "g2"], ann=[1, 5], bob=[3, 9])
    data, history = prepare(genes, ["Center", "Transpose", "Remove -R 1", "Normalize"], "")
    assert (cells(data, "g1"), cells(data, "g2")) == ([1, 0], [0, 1])
    assert cells(replay(history, table(g1=[-2.5], g2=[2.25])), "g2") == [0.25]
    assert request_for(parse_scheme("SimpleKMeans"), data, history=history).run().model


@pytest.mark.parametrize(
    ("pattern", "left"), [("yyyy-MM", "2024-03-01"), ("dd.MM.yyyy HH", "2024-03-09 14:00:00")]
)
def test_a_date_loses_what_its_new_format_leaves_out(pattern, left):
    data = with_days(table(x=[1]), "day", ["2024-03-09T14:30"])
    assert cells(run(f'ChangeDateFormat -F "{pattern}"', data), "day") == [left]


def test_a_date_constant_is_read_in_the_given_format():
    empty = run("Add -T DAT -N day -F dd/MM/yyyy -W 2", table(x=[1]))
    filled = run("ReplaceMissingWithUserConstant -D 03/04/2024 -F dd/MM/yyyy", empty)
    assert cells(filled, "day") == ["2024-04-03"]
    assert (empty.attributes[1].date_format, empty.attributes[1].weight) == ("dd/MM/yyyy", 2)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("RemoveByName -E (", "pattern cannot be used"),
        ("NumericToDate -F qq", "not a date format"),
        ("NumericCleaner -min-default low", "“low” is not one"),
        ("AddUserFields -A year", "not a name, a type and a value"),
        ("AddUserFields -A day@date:yyyy@soon", "not a date in the format"),
        ("SwapValues -F 1 -S 1", "two different labels"),
        ("FirstOrder -R 1", "at least two"),
        ("TimeSeriesDelta -R 3", "its type is Nominal"),
        ("PartitionedMultiFilter -F Randomize", "changes the rows"),
        ("PartitionedMultiFilter -R 1 -R 2", "one range"),
        ("PartitionMembership -W ZeroR", "grows no tree"),
        ("ClusterMembership -W SimpleKMeans", "MakeDensityBasedClusterer"),
    ],
)
def test_a_bad_option_gets_its_cause(line, cause):
    with pytest.raises(PukekoError, match=cause):
        run(line, random_table())


def test_a_saved_dictionary_gives_the_same_vectors_and_replaces_no_other_file(tmp_path):
    data, path = load_sample("reviews-zh").with_default_class(), tmp_path / "词.txt"
    shared = ["-C", "-I", "-dictionary", str(path)]
    made = run(join_line(["StringToWordVector", *shared, "-N", "1"]), data)
    again = run(join_line(["FixedDictionaryStringToWordVector", *shared, "-N"]), data)
    assert "好吃" in made.names and again.names == made.names
    np.testing.assert_allclose(again.matrix(), made.matrix())

    path.write_text("my thesis")
    with pytest.raises(PukekoError, match="not a dictionary"):
        run(join_line(["StringToWordVector", *shared]), data)
    assert path.read_text() == "my thesis"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_a_plain_list_of_words_is_a_dictionary_without_idf(tmp_path, encoding):
    (path := tmp_path / "words.txt").write_bytes("好吃 \r\n\r\n新鲜\r\n服务员".encode(encoding))
    scheme = parse_scheme(
        join_line(["FixedDictionaryStringToWordVector", "-dictionary", str(path)])
    )
    data = load_sample("reviews-zh")
    assert scheme.apply(data).names[1:] == ("好吃", "新鲜", "服务员")
    with pytest.raises(PukekoError, match="lacks the figures"):
        replace(scheme, idf=True).apply(data)


def test_stop_lists_can_be_patterns_and_be_combined(tmp_path):
    (path := tmp_path / "patterns.txt").write_text("# numbers\n\\d+\n")
    patterns = join_line(["RegExpFromFile", "-stopwords", str(path)])
    both = join_line(["MultiStopwords", "-stopwords", patterns, "-stopwords", "English"])
    data = with_kind(table(text=["The 2 cats in B52"]), "text", Kind.STRING)
    line = join_line(["StringToWordVector", "-stopwords-handler", both])
    assert run(line, data).names == ("B52", "cats")


def test_asking_for_rainbow_names_the_nearest_list_and_how_to_give_a_file():
    line = "StringToWordVector -stopwords-handler weka.core.stopwords.Rainbow"
    with pytest.raises(PukekoError, match=r"nearest is English.*WordsFromFile -stopwords FILE"):
        run(line, load_sample("reviews"))
