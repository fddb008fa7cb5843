"""What was guessed or left out in reading a file is said by every command, and by `load`."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import algorithms
from workbench.cli.main import main

ROWS = "".join(f"{n},{n % 3},{'ab'[n % 2]}\n" for n in range(12))
LEFT_OUT = "The rows above the table, from “Spring term”, are left out."
GBK = "The text is read in the encoding gb18030."
# These show a reading's notes themselves, or only compare it with data that is already open.
MAY_READ_QUIETLY = {
    "algorithms/exercises/roster.py",  # for the names of the columns, before it loads them
    "algorithms/filters/integration/column_matches.py",
    "workbench/cli/info.py",
    "workbench/widgets/opening.py",
    "workbench/window/tables.py",
    "workbench/workspace/reproduce.py",
}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("clean.csv").write_text("x,y,c\n" + ROWS)
    Path("titled.csv").write_text("Spring term\nx,y,c\n" + ROWS)


@pytest.mark.parametrize(
    "line",
    [
        "convert titled.csv out.arff",
        "experiment titled.csv -W ZeroR -W OneR",
        "run ZeroR -t titled.csv",
        "run ZeroR -t clean.csv -T titled.csv",
        "run SimpleKMeans -t titled.csv",
        "run SimpleKMeans -t clean.csv -T titled.csv",
        "run InfoGainAttributeEval -i titled.csv",
        "run Normalize -i titled.csv -o out.arff",
        "run Normalize -b -i clean.csv -o a.arff -r titled.csv -s b.arff",
        "run Append -F titled.csv -i clean.csv -o out.arff",
        "run Join -F titled.csv -K x -i clean.csv -o out.arff",
    ],
)
def test_every_command_says_what_it_left_out(line, capsys):
    assert main(line.split()) == 0
    assert capsys.readouterr().err.count(f"titled.csv: {LEFT_OUT}") == 1


def test_a_file_to_label_is_reported(capsys):
    assert main(["run", "ZeroR", "-t", "clean.csv", "-d", "m.pukeko-model"]) == 0
    assert (
        main(["run", "ZeroR", "-l", "m.pukeko-model", "-T", "titled.csv", "--labelled", "out.csv"])
        == 0
    )
    assert capsys.readouterr().err.count(LEFT_OUT) == 1


def test_info_lists_the_notes(capsys):
    assert main(["info", "titled.csv"]) == 0
    assert LEFT_OUT in capsys.readouterr().out


def test_a_taxonomy_is_reported(capsys):
    Path("baskets.csv").write_text("牛奶,面包\n面包\n酸奶,面包,牛奶\n牛奶\n酸奶,牛奶\n", "utf-8")
    Path("goods.csv").write_text("牛奶,乳制品\n酸奶,乳制品\n面包,主食\n", "gbk")
    assert main(["run", "MultilevelRules", "-taxonomy-file", "goods.csv", "-t", "baskets.csv"]) == 0
    printed = capsys.readouterr().err
    assert f"goods.csv: {GBK}" in printed and "top of the taxonomy" in printed


def test_stop_words_are_reported(capsys):
    Path("texts.arff").write_text("@relation r\n@attribute t string\n@data\n'a b'\n")
    Path("stop.txt").write_text("我们\n但是\n因为\n", "gbk")
    handler = ["-stopwords-handler", "WordsFromFile -stopwords stop.txt"]
    assert main(["run", "StringToWordVector", *handler, "-i", "texts.arff", "-o", "o.arff"]) == 0
    assert f"stop.txt: {GBK}" in capsys.readouterr().err


def test_a_script_prints_the_notes(monkeypatch):
    monkeypatch.setenv("PYTHONUTF8", "1")
    monkeypatch.setenv("PYTHONPATH", str(Path(algorithms.__file__).parents[1]))
    script = [sys.executable, "-c", "from algorithms import load; load('titled.csv')"]
    printed = subprocess.run(script, capture_output=True, encoding="utf-8", check=True).stderr
    assert printed.strip() == f"titled.csv: {LEFT_OUT}"


def test_no_other_module_reads_a_file_without_telling():
    """Use `load`, `load_pasted` or `text_of`, which tell the user by themselves."""
    root, quiet = Path(algorithms.__file__).parents[1], set()
    for path in (*root.glob("algorithms/**/*.py"), *root.glob("workbench/**/*.py")):
        name, text = path.relative_to(root).as_posix(), path.read_text("utf-8")
        if name.startswith("algorithms/data/") or not ("loading" in text or "decoding" in text):
            continue
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.ImportFrom) and (node.module or "").startswith(
                "algorithms.data"
            ):
                taken = {alias.name for alias in node.names}
                if taken & {"read", "read_pasted", "read_surely", "decode", "loading", "decoding"}:
                    quiet.add(name)
    assert quiet == MAY_READ_QUIETLY
