"""A student's computer in China: a Chinese user name, and code page 936."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from PySide6.QtGui import QFontMetricsF

from algorithms.core.languages import CHINESE
from tests.window.student import until
from workbench.widgets.report import ReportDialog

MARKS = "出勤,成绩\n" + "常来,及格\n少来,补考\n" * 10


@pytest.fixture
def account(tmp_path):
    """Its name has a character that code page 936 lacks, as some people's do."""
    (folder := tmp_path / "张䶮 的电脑").mkdir()
    (folder / "成绩.csv").write_bytes(MARKS.replace("\n", "\r\n").encode("cp936"))
    return folder


def test_a_lab_in_the_window(launch, account, monkeypatch):
    monkeypatch.setenv("PUKEKO_HOME", str(account / "home"))
    monkeypatch.setattr(tempfile, "tempdir", str(account))
    student = launch(CHINESE)
    student.open("supermarket")
    assert list(account.glob("pukeko-scratch-*/*"))
    student.open(account / "成绩.csv")
    student.go("Classify")
    assert "出勤 = 常来: 及格 (10.0)" in student.start("J48")
    letters = QFontMetricsF(student.tab.pane.output.editor.font())
    assert letters.horizontalAdvance("iii") == letters.horizontalAdvance("WWW")
    until(lambda: list(account.glob("home/autosave/*.pukeko")))

    dialog = ReportDialog(student.window, student.session, [1])
    dialog.open()
    student.will_choose(report := account / "实验一.pdf")
    student.click(dialog.pdf_button)
    until(report.exists)
    assert report.read_bytes().startswith(b"%PDF")


def test_a_lab_on_the_command_line(account):
    """A file that is opened in the system's code page is an error here."""
    strict = ["-X", "warn_default_encoding", "-W", "error::EncodingWarning"]
    folders = dict.fromkeys(("TEMP", "TMPDIR", "PUKEKO_HOME", "PUKEKO_CACHE"), str(account))

    def pukeko(line):
        done = subprocess.run(
            [sys.executable, *strict, Path(__file__).parents[2] / "main.py", *line.split()],
            cwd=account,
            env=os.environ | folders | {"PYTHONIOENCODING": "cp936"},
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    assert "出勤 = 常来: 及格 (10.0)" in pukeko("run J48 -t 成绩.csv -d 模型.model")
    assert "补考" in pukeko("run J48 -l 模型.model -T 成绩.csv")
    assert "成绩" in pukeko("experiment 成绩.csv -W OneR -W ZeroR -r 1 --processes 1")


AS_POWERSHELL = """
import subprocess, sys
subprocess.run("chcp 936", shell=True, stdout=subprocess.DEVNULL)
done = subprocess.run(sys.argv[1:], stdout=subprocess.PIPE)
sys.stdout.buffer.write(done.stdout.decode("cp936").encode())
"""


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows has code pages")
def test_output_that_powershell_redirects(account):
    """A Python under its name reads the pipe as it does, in the code page of a new console."""
    (account / "姓名.csv").write_text("姓名,成绩\n" + "张䶮,及格\n李四,补考\n" * 10, "utf-8")
    home = Path(sys.base_prefix)
    for library in home.glob("*.dll"):
        shutil.copy(library, account)
    shell = shutil.copy(home / "python.exe", account / "powershell.exe")
    pukeko = sys.executable, "-E", Path(__file__).parents[2] / "main.py"
    done = subprocess.run(
        [shell, "-c", AS_POWERSHELL, *pukeko, "run", "OneR", "-t", "姓名.csv"],
        cwd=account,
        env=os.environ | {"PYTHONHOME": str(home)},
        creationflags=subprocess.CREATE_NO_WINDOW,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    assert "李四 -> 补考 " in (text := " ".join(done.stdout.split())), done.stderr
    assert "张\\u4dae -> 及格" in text
