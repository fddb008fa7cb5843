"""Identifiers on the command line."""

import json

import pytest

from workbench.cli.main import main

LEFT_OUT = "id is an identifier, so it was left out."


@pytest.fixture
def pukeko(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    rows = [
        f"{i},{'ab'[i % 2]},{'uv'[i % 3 > 0]},{'yes' if i > 15 else 'no'}" for i in range(1, 31)
    ]
    (tmp_path / "t.csv").write_text("\n".join(["id,p,q,sold", *rows]))
    (tmp_path / "new.csv").write_text("id,p,q\n701,a,u\n702,b,v\n")

    def run(*words):
        assert main(list(words)) == 0
        return capsys.readouterr()

    return run


@pytest.mark.parametrize(
    "line",
    [
        "J48 -t",
        "SimpleKMeans -t",
        "Apriori -t",
        "CfsSubsetEval -i",
        "LOF -t",
        "EuclideanDistance -t",
    ],
)
def test_every_family_says_what_it_left_out(pukeko, line):
    assert LEFT_OUT in pukeko("run", *line.split(), "t.csv").out


def test_one_flag_makes_it_an_input(pukeko):
    said = pukeko("run", "J48", "-t", "t.csv", "--filter", "MakeInput")
    assert "id <= 15" in said.out and LEFT_OUT not in said.out and "looks like" not in said.err


def test_for_arff_the_flag_is_named(pukeko):
    pukeko("run", "MakeInput", "-i", "t.csv", "-o", "t.arff")
    said = pukeko("run", "J48", "-t", "t.arff")
    assert "id <= 15" in said.out and '--filter "MakeIdentifier -R 1"' in said.err
    assert LEFT_OUT in pukeko("run", "J48", "-t", "t.arff", "--filter", "MakeIdentifier -R 1").out


def test_predictions_are_labelled(pukeko):
    pukeko("run", "J48", "-t", "t.csv", "-d", "m.pukeko-model")
    assert "(702)" in pukeko("run", "J48", "-l", "m.pukeko-model", "-T", "new.csv").out
    assert "(702,b)" in pukeko("run", "J48", "-t", "t.csv", "-T", "new.csv", "-p", "1,2").out


def test_info_shows_the_roles(pukeko):
    attributes = json.loads(pukeko("info", "--json", "t.csv").out)["attributes"]
    assert [each["role"] for each in attributes] == ["identifier", "input", "input", "class"]
    assert "Identifier" in pukeko("info", "t.csv").out
