import arff
import pytest

from algorithms.core.messages import PukekoError
from algorithms.data import arrow_csv
from algorithms.data.arff.reader import read_arff
from algorithms.data.loading import load
from algorithms.data.samples import samples
from tests.data.cells import cells_of

HEADER = "@relation r\n@attribute x numeric\n@attribute c {a,'b c'}\n@attribute y real\n@data\n"
CELLS = {"x": [1.5, 0, None], "c": ["a", "b c", "a"], "y": [2, -3, 0]}


@pytest.fixture(params=["carefully", "quickly", "quickly at once"], autouse=True)
def each_way(request, in_small_blocks):
    if request.param != "carefully":
        in_small_blocks(8 if request.param == "quickly" else 4_000_000)


@pytest.mark.parametrize(
    "rows",
    [
        "1.5,a,2\n0,'b c',-3\n?,a,0\n",
        '1.5, a, 2\n\n% note, with commas\n0 , "b c" , -3 % more\n?,a,0',
        "1.5 a 2\n0\t'b c'\t-3,\n?,,a,0\n",
        "+1.5,a,2f\n.0,'b c',-3E0\nNaN,'a',0.\n",
        "1.5,a,2\n0,'b c',-3\n,a,0\n",
        "{0 1.5,2 2}\n{1 'b c',2 -3}\n{0 ?}\n",
        "{0 1.5, 1 a, 2 2}\n0,'b c',-3\n{ 0 ? }\n",
        "１.５，a，2\n0，‘b c’，-3\n？，a，0\n",
    ],
)
def test_rows_in_any_spelling(rows):
    assert cells_of(read_arff(HEADER + rows)) == CELLS


def test_empty_sparse_rows():
    data = read_arff(HEADER + "{}\n{}\n{2 4}\n{}\n")
    assert cells_of(data) == {"x": [0] * 4, "c": ["a"] * 4, "y": [0, 0, 4, 0]}


def test_weights():
    data = read_arff(HEADER.replace("real", "real {0.5}") + "1,a,2,{2.5}\n1,a,2\n1,a,2, {4}\n")
    assert data.weights.tolist() == [2.5, 1, 4]
    assert data.attributes[2].weight == 0.5


def test_strings_and_dates():
    data = read_arff(
        "@RELATION r\n@attribute 's\\'s' string\n@attribute d date 'yyyy年M月d日'\n@DATA\n"
        "'it\\'s 5\\%,\\n',2024年3月2日\n'?',?\n?,?\n'',?\n"
    )
    assert cells_of(data) == {
        "s's": ["it's 5%,\n", "?", None, ""],
        "d": ["2024-03-02", None, None, None],
    }


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("1,z,2", "“z” is not among the labels declared for c"),
        ("1kg,a,2", "“1kg” is not a number, but x"),
        ("1,a", "only 2 of its 3"),
        ("1,5,a,2", "4 values for 3"),
        ("{0 1,0 2}", "“0” is repeated"),
        ("{3 1}", "position from 0 to 2"),
        ("{1 z}", "“z” is not among"),
        ("1,a,2,{-1}", "weight"),
    ],
)
def test_a_fault_names_its_line(row, words):
    above = "{0 1}\n" if row[0] == "{" else "1,a,2\n"
    with pytest.raises(PukekoError, match=f"Line 9: .*{words}"):
        read_arff(HEADER + above * 3 + row + "\n" + above)


def test_relational_attributes_are_refused_by_name():
    with pytest.raises(PukekoError, match="points is relational"):
        read_arff("@relation r\n@attribute points relational\n@attribute x real\n@end points\n")


@pytest.mark.parametrize("name", ["iris", "labor", "credit-g", "weather.numeric", "vote"])
def test_samples_agree_with_liac_arff(name, monkeypatch):
    monkeypatch.setattr(arrow_csv, "BLOCK_SIZE", max(arrow_csv.BLOCK_SIZE, 2_000))
    path = next(sample.path for sample in samples() if sample.name == name)
    theirs = arff.loads(path.read_text("utf-8"))["data"]
    assert [list(row) for row in zip(*cells_of(load(path)).values(), strict=True)] == theirs
