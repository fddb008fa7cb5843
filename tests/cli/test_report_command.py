"""`pukeko report` writes a workspace's lab report."""

import shutil

import docx
import pytest

from tests.storage.test_versions import SAVED
from workbench.cli.main import main
from workbench.workspace.saving import load_workspace

LAB = SAVED / "version-1/lab.pukeko"


def test_every_result_of_a_released_workspace_is_in_its_report(tmp_path):
    out = tmp_path / "报告.docx"
    assert main(["report", str(LAB), str(out), "--name", "张三", "--language", "zh_CN"]) == 0
    paragraphs = docx.Document(out).paragraphs
    headings = [each.text for each in paragraphs if each.style.name == "Heading 2"]
    assert len(headings) == len(load_workspace(LAB)[0].runs)
    assert paragraphs[0].text == "实验报告" and "张三" in paragraphs[1].text
    assert all(any(text in each.text for each in paragraphs) for text in ("Discretize", "实验一"))


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("lab.pukeko out.doc", "must end in"),
        ("none.pukeko out.pdf", "none.pukeko"),
        ("teacher.docx out.pdf", "not a Pukeko workspace"),
        ("lab.pukeko out.docx --template lab.pukeko", "not a Word file"),
        ("lab.pukeko out.pdf --template teacher.docx", "Only a Word report"),
        ("lab.pukeko teacher.docx --template teacher.docx", "another name"),
    ],
)
def test_a_mistake_is_named_and_writes_nothing(capsys, monkeypatch, tmp_path, words, cause):
    monkeypatch.chdir(tmp_path)
    shutil.copy(LAB, tmp_path)
    docx.Document().save("teacher.docx")
    before = {path: path.read_bytes() for path in tmp_path.glob("*.*")}
    assert main(["report", *words.split()]) == 1
    assert cause in capsys.readouterr().err
    assert {path: path.read_bytes() for path in tmp_path.glob("*.*")} == before
