"""The manual is true: its examples run, its links lead somewhere and its reference is current."""

import re
import shlex
import sys
from pathlib import Path
from types import ModuleType

import pytest

from tests.tools import reference
from workbench.cli.main import main

ROOT = Path(__file__).parents[2]
PAGES = [*sorted(ROOT.glob("README*.md")), *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, languages):
    pattern = rf"^```(?:{languages})\n(.*?)^```"
    return re.findall(pattern, page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


def commands(page):
    """The `pukeko` lines in its shell blocks, but for those that open the window."""
    lines = "".join(blocks(page, "sh|bash|console")).replace("\\\n", " ").splitlines()
    words = (
        shlex.split(line.removeprefix("$ "), comments=True) for line in lines if "pukeko " in line
    )
    known = ("run", "info", "convert", "crosstab", "experiment")
    return [each[1:] for each in words if each[:1] == ["pukeko"] and each[1] in known]


def test_the_reference_page_is_current():
    assert reference.PAGE.read_text(encoding="utf-8") == reference.page()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_pictures_exist(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize(
    "page", [p for p in PAGES if blocks(p, "python") or commands(p)], ids=lambda page: page.name
)
def test_examples_run_as_written(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "manual", module := ModuleType("manual"))
    names = vars(module)
    for code in blocks(page, "python"):
        exec(compile(code, page.name, "exec"), names)
    for words in commands(page):
        assert main(words) == 0, (words, capsys.readouterr().err)
