"""`pukeko info` describes workspaces and models."""

import json

from tests.storage.test_versions import SAVED
from workbench.cli.main import main


def test_a_workspace_lists_its_tables_and_results(capsys):
    path = SAVED / "version-1/everything.pukeko"
    assert main(["info", "--json", str(path)]) == 0
    facts = json.loads(capsys.readouterr().out)
    for key, wanted in json.loads(path.with_suffix(".json").read_text("utf-8")).items():
        assert all(a.items() <= b.items() for a, b in zip(wanted, facts[key], strict=True))
    assert all(result["has_model"] for result in facts["results"])
    assert main(["info", str(SAVED / "version-1/lab.pukeko")]) == 0
    assert all(map(capsys.readouterr().out.__contains__, ["Discretize", "% correct", "实验一"]))


def test_a_model_says_what_it_predicts_and_from_what(capsys):
    path = str(SAVED / "version-1/iris.pukeko-model")
    assert main(["info", path]) == main(["info", "--json", path]) == 0
    *text, line = capsys.readouterr().out.splitlines()
    facts = json.loads(line)
    assert (facts["class"], len(facts["attributes"]), facts["filters"]) == ("class", 4, 1)
    assert text[:2] == ["weka.classifiers.trees.J48 -C 0.25 -M 2", "It predicts class."]


def test_a_damaged_workspace_is_an_error_of_its_own(capsys, tmp_path):
    (path := tmp_path / "cut.pukeko").write_bytes(b"PK")
    assert main(["info", "--json", str(path)]) == 1
    assert "damaged" in json.loads(capsys.readouterr().out)["error"]
