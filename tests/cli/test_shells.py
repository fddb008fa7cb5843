"""What shells do differently: wildcards, and a reader that stops early."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from algorithms import load_sample, save
from workbench.cli.main import main


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "实验[1]").mkdir()
    for name, sample in {"b.arff": "iris", "a.arff": "labor", "c.csv": "iris"}.items():
        save(load_sample(sample), folder / name)
    return folder


def test_a_wildcard_that_the_shell_left_names_its_files(folder, capsys):
    def printed(*words):
        assert main([str(word) for word in words]) == 0
        return capsys.readouterr().out

    named = folder / "a.arff", folder / "b.arff"
    assert printed("info", folder / "*.arff") == printed("info", *named)
    flags = "-W", "OneR", "-r", "1", "--processes", "0"
    assert printed("experiment", folder / "?.arff", *flags) == printed("experiment", *named, *flags)


def test_a_wildcard_that_matches_nothing_is_named(folder, capsys):
    assert main(["info", "--json", str(folder / "*.xlsx")]) == 1
    assert "*.xlsx" in json.loads(capsys.readouterr().out)["error"]


def test_a_reader_that_stops_early_is_no_fault():
    words = "run", "Normalize", "-i", "supermarket.arff"
    command = [sys.executable, Path(__file__).parents[2] / "main.py", *words]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        assert run.stdout.read(9) == b"@relation"
        run.stdout.close()
        assert run.stderr.read() == b""
