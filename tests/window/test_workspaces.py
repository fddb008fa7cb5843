"""Nothing is lost: not on closing, not in a crash, and not between two windows."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import psutil
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QMessageBox

from algorithms.data.samples import sample_path
from tests.storage.files import replace_text
from tests.window.student import has_ended, shown, until
from workbench.widgets.notes import NotesEditor
from workbench.workspace.autosave import autosave_copies
from workbench.workspace.saving import load_workspace

CRASHING_WINDOW = """
from pathlib import Path
from PySide6.QtWidgets import QApplication
from tests.window.student import Student, until
from workbench.window.application import Workbench

if __name__ == "__main__":
    application = QApplication([])
    student = Student(Workbench(), None)
    student.open("iris")
    student.apply("Remove -R 1")
    student.go("Classify")
    student.start("OneR")
    until(lambda: not student.bench.file.autosave.is_unsaved)
    print("saved", flush=True)
    application.exec()
"""


def do_some_work(student, source="iris"):
    student.open(source)
    student.apply("Remove -R 1")
    student.go("Classify")
    student.start("OneR")
    student.press("Notes")
    student.type(student.page, "花瓣 <b>wins</b>")


def save_as(student, path):
    student.will_choose(path)
    student.menu(None, "Save workspace as…")
    student.settle()


def test_a_workspace_opens_elsewhere_without_its_data_file(launch, tmp_path):
    data = tmp_path / "flowers.arff"
    data.write_bytes(sample_path("iris").read_bytes())
    student = launch()
    do_some_work(student, data)
    save_as(student, tmp_path / "实验 一.pukeko")
    data.unlink()

    other = launch()
    other.open(tmp_path / "实验 一.pukeko")
    until(lambda: other.tab.pane.runs)
    assert other.output == student.output
    assert other.tab.bar.command.text() == "OneR -B 6"
    other.press("Notes")
    assert other.page.toPlainText() == "花瓣 <b>wins</b>"
    assert not other.window.isWindowModified()
    other.menu(None, "Undo")
    assert other.session.data.names[0] == "sepallength"

    other.window.close()  # the file to hand in lacks that change
    other.press("Save", shown(QMessageBox))
    until(lambda: not other.window.isVisible())
    assert load_workspace(tmp_path / "实验 一.pukeko")[0].table.done == 0


def close(student, answer=None):
    student.window.close()
    if answer:
        student.press(answer, shown(QMessageBox))
    until(lambda: not student.window.isVisible())


def offered(student):
    listing = student.window.welcome.recent
    return [listing.item(row).text() for row in range(listing.count())]


def test_work_that_its_author_kept_is_offered_again(launch):
    student = launch()
    do_some_work(student)
    close(student, "Keep on this computer")

    for _visit in range(2):  # looking at it does not use it up
        later = launch()
        assert not later.window.notice.isVisible()
        later.click_item(later.window.welcome.recent, "Continue with iris")
        later.settle()
        assert later.session.workspace.runs[0].note == "花瓣 <b>wins</b>"
        close(later)


@pytest.mark.parametrize("way", ["not saved", "saved", "saved on closing", "new workspace"])
def test_the_next_student_finds_nothing_of_the_last(launch, tmp_path, way):
    (data := tmp_path / "Li Lei.arff").write_bytes(sample_path("iris").read_bytes())
    student = launch()
    do_some_work(student, data)
    until(lambda: student.bench.file.autosave.path.exists())
    student.will_choose(tmp_path / "Li Lei.pukeko")
    if way == "saved":
        save_as(student, tmp_path / "Li Lei.pukeko")
    elif way == "new workspace":
        student.menu(None, "New workspace")
        student.press("Don’t save", shown(QMessageBox))
        until(student.window.welcome.isVisible)
    close(student, {"not saved": "Don’t save", "saved on closing": "Save workspace…"}.get(way))

    assert (tmp_path / "Li Lei.pukeko").exists() == way.startswith("saved")
    assert not list((tmp_path / "home" / "autosave").iterdir())
    assert tmp_path.name not in (tmp_path / "home" / "settings.ini").read_text()
    assert offered(launch()) == ["Your files and your work will be listed here."]


def test_cancelling_or_a_file_that_fails_to_open_loses_nothing(student, tmp_path):
    do_some_work(student)
    until(lambda: student.bench.file.autosave.path.exists())
    student.window.close()
    student.click(shown(QMessageBox).button(QMessageBox.StandardButton.Cancel))
    student.open(tmp_path / "gone.pukeko")
    assert student.window.isVisible() and student.session.workspace.runs
    student.bench.close()  # as when the system shuts down
    assert [each.crashed for each in autosave_copies()] == [True]


def test_recent_files_outlast_the_window_on_request(launch, tmp_path):
    (data := tmp_path / "mine.arff").write_bytes(sample_path("iris").read_bytes())
    student = launch()
    student.open(data)
    student.menu(student.window.menus.recent, "Remember recent files after closing")
    close(student)
    later = launch()
    assert offered(later) == ["mine.arff"]
    later.menu(later.window.menus.recent, "Remember recent files after closing")
    close(later)
    assert "mine.arff" not in offered(launch())


def test_a_copy_that_the_first_release_left_is_in_the_menu_alone(launch, tmp_path):
    (folder := tmp_path / "home" / "autosave").mkdir(parents=True)
    released = Path(__file__).parents[1] / "storage" / "saved" / "version-1" / "lab.pukeko"
    (folder / "0a.pukeko").write_bytes(released.read_bytes())
    (folder / "0a.name").write_text("old.arff")
    student = launch()
    assert not any("old.arff" in line for line in offered(student))
    student.menu(
        student.window.menus.recent, f"old.arff  {autosave_copies()[0].saved:%Y-%m-%d %H:%M}"
    )
    student.settle()
    assert student.session.workspace.runs
    close(student)
    assert (folder / "0a.pukeko").read_bytes() == released.read_bytes()


def test_notes_in_a_second_window_stay_with_their_own_result(student):
    do_some_work(student)
    student.menu(student.tab.menu, "View in separate window")
    apart = shown(QDialog)
    student.press("Notes", apart)
    theirs = apart.findChild(NotesEditor)
    student.type(student.page, "petals")
    assert theirs.toPlainText() == "petals"
    student.menu(student.tab.menu, "Delete")
    student.start("ZeroR")
    student.type(theirs, "sepals")
    assert [(run.number, run.note) for run in student.session.workspace.runs] == [(1, "")]


def test_work_is_recovered_after_the_process_is_killed(launch, tmp_path):
    (script := tmp_path / "crashing.py").write_text(CRASHING_WINDOW)
    root = str(Path(__file__).parents[2])
    environment = {**os.environ, "PYTHONPATH": root}
    with subprocess.Popen([sys.executable, script], stdout=subprocess.PIPE, env=environment) as run:
        try:
            assert run.stdout.readline().strip() == b"saved"
            workers = psutil.Process(run.pid).children(recursive=True)
        finally:
            run.kill()

    until(lambda: all(map(has_ended, workers)), 10)
    student = launch()
    student.press("Recover it")
    student.settle()
    until(lambda: student.tab.pane.runs)
    assert "(144/150 instances correct)" in student.output
    assert student.session.data.names[0] == "sepalwidth"


def test_two_windows_do_not_overwrite_each_other(launch, tmp_path):
    path, first = tmp_path / "lab.pukeko", launch()
    do_some_work(first)
    save_as(first, path)
    second = launch()
    assert not second.window.welcome.recent.findItems(
        "Continue with iris.arff", Qt.MatchFlag.MatchExactly
    )
    second.open(path)
    second.start("ZeroR")
    second.menu(None, "Save workspace")
    second.settle()
    theirs = path.read_bytes()

    first.menu(None, "Save workspace")
    question = shown(QMessageBox)
    assert "another window" in question.text()
    first.will_choose(tmp_path / "mine.pukeko")
    first.press("Save under another name…", question)
    first.settle()
    assert path.read_bytes() == theirs and (tmp_path / "mine.pukeko").exists()
    assert first.bench.file.autosave.path != second.bench.file.autosave.path


def test_a_damaged_or_newer_workspace_is_explained_and_left_alone(student, tmp_path):
    do_some_work(student)
    save_as(student, tmp_path / "good.pukeko")
    damaged, newer = tmp_path / "damaged.pukeko", tmp_path / "newer.pukeko"
    damaged.write_bytes((tmp_path / "good.pukeko").read_bytes()[:-300])
    with zipfile.ZipFile(newer, "w") as archive:
        archive.writestr("document.json", json.dumps({"format": "pukeko", "version": 999}))
    for path, cause in ((damaged, "damaged"), (newer, "newer Pukeko")):
        before = path.read_bytes()
        student.open(path)
        assert cause in student.window.notice.message.text().replace(str(path), "")
        assert path.read_bytes() == before
        assert len(student.session.workspace.runs) == 1


def test_a_result_whose_model_cannot_be_read_is_run_again(launch, tmp_path):
    student = launch()
    do_some_work(student)
    save_as(student, path := tmp_path / "lab.pukeko")
    text = student.output
    replace_text(path, '"oner/1"', '"oner/9"')

    student = launch()
    student.open(path)
    student.go("Classify")
    assert student.output == text and "newer Pukeko" in student.page.text()
    student.press("Run again")
    until(lambda: len(student.bench.session.workspace.runs) == 2)
    old, new = student.bench.session.workspace.runs
    assert new.result.views and new.result.headline == old.result.headline
    assert old.note == "花瓣 <b>wins</b>"
