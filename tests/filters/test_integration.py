import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms.core.messages import PukekoError
from algorithms.data import notes
from algorithms.data.loading import read
from algorithms.data.samples import load_sample
from algorithms.data.saving import save
from algorithms.filters.base import applied
from algorithms.filters.history import replay
from algorithms.filters.integration.column_matches import known_matches, pairs_text, read_pairs
from algorithms.filters.integration.join_append import Append, Join
from algorithms.schemes.accepts import Refusal
from algorithms.schemes.command_line import parse_scheme
from tests.filters.making import cells, lines_of, run, table

CUSTOMERS = table(customer_id=[1, 2, 3, None], sex=["F", "M", None, "F"], age=[30, 40, 50, 60])
ACCOUNTS = table(cust_no=[3, 2, 9], sex=["M", "F", "F"], balance=[3000, 2000, 9000])


def _file(folder, data):
    save(data, path := folder / "second file.arff")
    return f'-F "{path.as_posix()}"'


def _joined(data, second, **options):
    return Join(**options).fit_with(data, second).transform_training(data)


def test_appending_matches_columns_and_labels_by_name(tmp_path):
    second = table(**{"Age ": [20], "town": ["Ningbo"], "SEX": ["X"], "Customer ID": [7]})
    after = run(f"Append {_file(tmp_path, second)}", CUSTOMERS)
    assert [cells(after, name)[-1] for name in after.names] == [7, "X", 20, "Ningbo"]
    assert (cells(after, "sex")[:4], cells(after, "town")[0]) == (cells(CUSTOMERS, "sex"), None)


def test_appending_asks_about_columns_that_look_alike(tmp_path):
    first = table(sex=["F", "M", "F"], age=[21, 35, 58], pay=[5000, 7000, 9000])
    second = table(性别=["M", "F", "M"], height=[1.6, 1.7, 1.8], 年龄=[22, 37, 57])
    with pytest.raises(Refusal, match="sex=性别; age=年龄\\.") as refusal:
        run(f"Append {_file(tmp_path, second)}", first)
    matched, apart = (run(fix.command, first) for fix in refusal.value.fixes)
    assert matched.names == ("sex", "age", "pay", "height")
    assert cells(matched, "age") == [21, 35, 58, 22, 37, 57]
    assert len(apart.names) == 6


def test_renamed_columns_of_a_real_table_are_all_recognised():
    data = load_sample("diabetes")
    second = run("RenameAttribute -find .+ -replace 列 -R 1", data.take(slice(400, None)))
    for column in range(1, len(data.names)):
        second = run(f"RenameAttribute -R {column + 1} -N 列{column}", second)
    fitted = Append(suggested=True).fit_with(data.take(slice(400)), second.select(range(8, -1, -1)))
    assert sorted((m.first, 8 - m.second) for m in fitted.matches) == [(i, i) for i in range(9)]


def test_a_text_among_appended_numbers_is_named():
    fitted = Append().fit_with(CUSTOMERS, table(age=["25", "twenty"]))
    with pytest.raises(PukekoError, match="twenty"):
        fitted.transform_training(CUSTOMERS)


def test_a_test_set_keeps_the_labels_that_only_the_appended_file_had(tmp_path):
    step = applied(parse_scheme(f"Append {_file(tmp_path, table(n=['new']))}"), table(n=["old"]))
    assert cells(replay([step], table(n=["new"])), 0) == ["new"]


def test_awkward_names_survive_a_list_of_matches():
    data = table(**{" a=b; 50%": [1]})
    assert read_pairs(pairs_text(data, data, known_matches(data, data, ""))) == [data.names * 2]


def test_a_join_fills_gaps_and_reports_conflicts():
    fitted = Join(keys="customer_id=cust_no").fit_with(CUSTOMERS, ACCOUNTS)
    after = fitted.transform_training(CUSTOMERS)
    assert after.names == ("customer_id", "sex", "age", "balance")
    assert (cells(after, "balance"), cells(after, "sex")) == (
        [None, 2000, 3000, None],
        list("FMMF"),
    )
    counts, _, conflicts = fitted.views(CUSTOMERS)
    assert [line[1] for line in lines_of(counts)] == [2, 2, 1, 1]
    assert lines_of(conflicts) == [[2, "sex", "M", "F"]]


def test_a_join_suggests_its_key_and_needs_the_file_only_once(tmp_path):
    with pytest.raises(Refusal, match="customer_id=cust_no") as refusal:
        run(f"Join -T inner {_file(tmp_path, ACCOUNTS)}", CUSTOMERS)
    fitted = parse_scheme(refusal.value.fixes[0].command).fit(CUSTOMERS)
    (tmp_path / "second file.arff").unlink()
    assert cells(fitted.apply(CUSTOMERS), "balance") == [None, 2000, 3000, None]


def test_a_code_with_leading_zeros_finds_its_number():
    after = _joined(table(id=["007", "x"]), table(id=[7], y=[1]), keys="id")
    assert (cells(after, "id"), cells(after, "y")) == (["007", "x"], [1, None])


def test_a_repeated_key_is_not_settled_in_silence():
    with pytest.raises(Refusal, match="key 2 is in the second file more than once"):
        _joined(CUSTOMERS, table(customer_id=[2, 2], y=[1, 2]), keys="customer_id")


@given(st.integers(0, 1000), st.sampled_from(["left", "inner", "outer"]))
def test_joins_pair_the_rows_that_pandas_pairs(seed, kind):
    random = np.random.default_rng(seed)
    left, right = (
        {
            "a": random.integers(4, size=9),
            "b": random.choice(list("xyz"), 9).tolist(),
            name: range(9),
        }
        for name in "lr"
    )
    expected = pd.DataFrame(left).merge(pd.DataFrame(right), kind, ["a", "b"])
    after = _joined(table(**left), table(**right), keys="a; b", kind=kind, repeated="all")
    rows = zip(*(cells(after, name) for name in "ablr"), strict=True)
    ours = [tuple(-1 if cell is None else cell for cell in row) for row in rows]
    assert sorted(ours) == sorted(expected.fillna(-1).itertuples(index=False, name=None))


def test_two_records_of_one_person_are_found_and_removed_only_when_asked():
    people = table(
        id=[1, 2, 3, 4, 5, 6],
        name=["Li Wei", "Wang Fang", "ＬＩ  wei", "Wang Fang", None, None],
        blood=["A+", "B+", "a+", "B-", None, None],
    )
    step = applied(parse_scheme("FindDuplicates"), people)
    assert len(step.after) == 6
    assert lines_of(step.fitted.views(people)[0]) == [[3, 1, "id, name, blood"]]
    [offer] = step.fitted.offers(people)
    assert cells(run(offer.command, people), "id") == [1, 2, 4, 5, 6]


@given(st.integers(0, 1000), st.integers(0, 1))
def test_entities_match_as_in_a_comparison_of_every_pair(seed, differing):
    rows = np.random.default_rng(seed).integers(3, size=(25, 4))
    data = table(**dict(zip("abcd", rows.T, strict=True)))
    expected = [int(np.argmax((rows != row).sum(axis=1) <= differing)) for row in rows]
    assert parse_scheme(f"FindDuplicates -D {differing}").originals(data).tolist() == expected


def test_a_key_is_found_in_any_letter_case():
    assert cells(_joined(table(id=[7]), table(ID=[7], y=[1]), keys="id"), "y") == [1]


@pytest.mark.parametrize(("customers", "told"), [([2, 3], 0), ([2, 7], 1)])
def test_new_rows_without_a_partner_are_noted(tmp_path, customers, told):
    step = applied(parse_scheme(f"Join {_file(tmp_path, ACCOUNTS)} -K id=cust_no"), table(id=[2]))
    with notes.listening((heard := []).append):
        replay([step], table(id=customers))
    assert ["no partner" in str(note) for note in heard] == [True] * told


def test_a_second_file_announces_no_class(tmp_path):
    path = tmp_path / "marks.csv"
    lines = (f"{number % 7},{'ab'[number % 2]},{2024001 + number}" for number in range(60))
    path.write_text("\n".join(["mark,grade,student_id", *lines]), encoding="utf-8")
    assert "default class" in str(read(path).notes)
    with notes.listening((heard := []).append):
        Append(file=str(path)).apply(table(mark=[1]))
    assert ["taken as an identifier" in str(note) for note in heard] == [True]
