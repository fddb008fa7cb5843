"""`pukeko info` and `pukeko convert`."""

import json

import pytest

from algorithms.data.loading import load
from tests.data.cells import cells_of
from workbench.cli.main import main


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.csv").write_bytes(
        "日期;份数\n1/2/2024;1,5\n3/4/2024;缺考\n5/6/2024;3\n".encode("gbk")
    )


def test_info_describes_a_file(capsys):
    assert main(["info", "iris.arff"]) == 0
    printed = capsys.readouterr().out
    assert "150 rows, 5 attributes" in printed
    assert "4.3 … 7.9" in printed


def test_json_has_a_line_for_each_file_even_one_that_fails(capsys):
    assert main(["info", "--json", "absent.csv", "weather.numeric"]) == 1
    failed, weather = map(json.loads, capsys.readouterr().out.splitlines())
    assert "absent.csv" in failed["error"]
    assert weather["rows"] == 14
    assert weather["attributes"][1] == {
        "name": "temperature",
        "type": "numeric",
        "role": "input",
        "missing": 0,
    }
    assert weather["first_row"] == ["sunny", 85, 85, "FALSE", "no"]


def test_convert_asks_and_takes_the_answers_as_flags(capsys, tmp_path):
    assert main(["convert", "a.csv", "b.xlsx"]) == 1
    assert "1/2/2024" in capsys.readouterr().err
    assert not (tmp_path / "b.xlsx").exists()
    flags = ["--dates", "mdy", "--type", "份数=numeric", "--separator", ";", "--encoding", "gbk"]
    assert main(["convert", "a.csv", "b.xlsx", *flags]) == 0
    assert "缺考" in capsys.readouterr().err
    assert cells_of(load("b.xlsx")) == {
        "日期": ["2024-01-02", "2024-03-04", "2024-05-06"],
        "份数": [1.5, None, 3],
    }


def test_labels_are_merged_and_blanked_by_flags(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.csv").write_text("sky,n\nsunny,1\nSunny,2\nNA,3\nsunny,4\n")
    assert main(["convert", "a.csv", "b.arff", "--merge-spellings", "--na-missing"]) == 0
    assert cells_of(load("b.arff"))["sky"] == ["sunny", "sunny", None, "sunny"]


@pytest.mark.parametrize(
    ("words", "fault"),
    [
        ("convert a.csv a.csv", "a name of its own"),
        ("convert iris b.doc", ".xlsx"),
        ("convert iris", "OUT"),
        ("info a.csv --type x", "COLUMN="),
        ("info a.csv --type x=date", "no attribute x"),
        ("info a.csv --separator ab", "one character"),
        ("info a.csv --encoding nope", "nope"),
    ],
)
def test_a_wrong_command_gets_one_message(capsys, words, fault):
    assert main(words.split()) == 1
    assert fault in capsys.readouterr().err
