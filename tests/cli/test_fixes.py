"""The command line prints the window's fixes as commands, and each of them runs."""

import shlex

import pytest

from algorithms.data.samples import load_sample
from algorithms.schemes.accepts import Refusal
from algorithms.schemes.command_line import parse_scheme
from workbench.cli.main import main

FILES = {
    "orders.csv": "order,product,qty\n1,milk,2\n1,bread,1\n2,milk,1\n2,bread,3\n2,beer,1\n"
    "3,beer,6\n3,eggs,2\n4,milk,1\n4,bread,1\n",
    "sms.arff": "@relation sms\n@attribute label {ham,spam}\n@attribute text string\n@data\n"
    + "ham,'see you at lunch'\nspam,'win a prize today'\n" * 2,
    "huge.arff": "@relation huge\n@attribute a real\n@attribute b real\n@attribute c real\n"
    "@attribute d real\n@data\n1e200,1,1e200,5\n1,2,1,6\n2,4,3,7\n",
}


@pytest.fixture
def pukeko(capsys, tmp_path, monkeypatch):
    """Gives the exit status, and each fix's label with its command."""
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        (tmp_path / name).write_text(text, encoding="utf-8")

    def run(line):
        status = main(shlex.split(line)[1:])
        lines = [each.strip() for each in capsys.readouterr().err.splitlines() if each[:1] == " "]
        return status, dict(zip((each[:-1] for each in lines[::2]), lines[1::2], strict=True))

    return run


@pytest.mark.parametrize(
    "line",
    [
        "Id3 -t labor.arff -no-cv",
        "J48 -t cpu.arff -no-cv --filter Normalize",
        "LinearRegression -t iris.arff -no-cv",
        "Bagging -t weather.numeric.arff -no-cv -I 2 -W Id3 --",
        "J48 -t sms.arff -no-cv",
        "J48 -t sms.arff -no-cv --filter StringToWordVector --filter Normalize",
        "J48 -t cpu.arff -no-cv --filter 'Logarithm -R 4' --filter 'Discretize -c 0'",
        "SupervisedDiscretize -i cpu.arff -c last",
        "SimpleKMeans -t cpu.arff -c last",
        "SimpleKMeans -t huge.arff --ignore 3",
        "FPGrowth -t weather.nominal.arff",
        "Apriori -t orders.csv",
    ],
)
def test_each_fix_of_a_refusal_runs(pukeko, line):
    status, fixes = pukeko(f"pukeko run {line}")

    assert status == 1 and fixes
    for command in fixes.values():
        assert pukeko(command)[0] == 0, command


@pytest.mark.parametrize(
    "line",
    [
        "Apriori -t baskets-nine.arff -M 0.4 -T 1 -C 3",
        "TextbookFPGrowth -t baskets-four.arff -M 1",
        "DBSCAN -t iris.arff -c last",
        "DBSCAN -t iris.arff -c last -E 0.001",
        "ZScore -t weather.numeric.arff",
        "InfoGainAttributeEval -i weather.nominal.arff -s 'Ranker -T 0.9'",
    ],
)
def test_each_fix_of_an_empty_result_finds_something(pukeko, line):
    status, fixes = pukeko(f"pukeko run {line}")

    assert status == 0 and fixes
    for command in fixes.values():
        assert pukeko(command) == (0, {}), command


def test_the_fixes_are_those_that_python_gets(pukeko):
    with pytest.raises(Refusal) as refused:
        parse_scheme("Id3").fit(load_sample("labor"))

    _status, fixes = pukeko("pukeko run Id3 -t labor.arff")

    assert list(fixes) == [str(fix.label) for fix in refused.value.fixes]
