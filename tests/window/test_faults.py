"""Whatever breaks, the student gets a clear message, keeps their work and carries on."""

import multiprocessing
import sys
import tempfile

import psutil
import pytest
from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QAbstractButton, QLabel, QMessageBox

from algorithms.data.samples import sample_path
from tests.window.student import shown, until

# Runs for minutes, on any machine.
LONG_RUN = "Bagging -I 100000 -W Bagging -- -I 1000 -W ZeroR"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="sets a limit on a running process")


def start_long_run(student):
    student.open("iris")
    tab = student.go("Classify")
    student.start("OneR")
    student.command(LONG_RUN)
    student.click(tab.start)
    job = until(
        lambda: next(
            (job for job in student.session.jobs.active if job.doing and job.process_id), None
        )
    )
    return tab, psutil.Process(job.process_id)


def carries_on(student):
    assert "J48 pruned tree" in student.start("J48")
    return student.tab.results.count() == 2


def limit_workers(student, name, value):
    import resource

    for worker in psutil.Process().children():
        worker.rlimit(getattr(resource, name), (value(worker), resource.RLIM_INFINITY))


def test_stop_ends_a_long_run_and_the_next_one_works(student):
    tab, worker = start_long_run(student)
    until(student.window.status.progress.isVisible)
    student.press("Confusion matrix")
    student.press("Working")
    until(lambda: student.page.steps.place is not None and len(student.session.jobs.active) == 1)
    student.click(tab.stop)
    assert tab.start.isEnabled()
    until(lambda: not worker.is_running(), 10)
    assert carries_on(student)


def test_a_killed_worker(student):
    tab, worker = start_long_run(student)
    worker.kill()
    until(tab.notice.isVisible)
    assert "ended unexpectedly" in tab.notice.message.text()
    assert carries_on(student)


def test_closing_during_a_job_leaves_no_worker_or_scratch_file(launch, tmp_path, monkeypatch):
    (scratch := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    student = launch()
    student.open("supermarket")
    assert list(scratch.glob("*/*"))
    student.go("Classify")
    student.start("ZeroR")
    student.command(LONG_RUN)
    student.click(student.tab.start)
    until(lambda: any(job.doing for job in student.session.jobs.active))
    workers = [each for each in psutil.Process().children() if "spawn_main" in str(each.cmdline())]
    student.window.close()
    student.press("Keep on this computer", shown(QMessageBox))
    until(lambda: not student.window.isVisible())
    assert workers and not any(worker.is_running() for worker in workers)
    assert not list(scratch.iterdir()) or sys.platform == "win32"  # There it goes at the exit.
    assert list((tmp_path / "home").glob("autosave/*.pukeko"))


def test_stop_start_and_quit_in_quick_succession(student):
    student.open("iris")
    tab, workers = student.go("Classify"), set()
    student.command(LONG_RUN)
    for _round in range(4):  # each worker is still starting when its turn comes
        student.click(tab.start)
        workers |= until(lambda: {job.worker for job in student.session.jobs.active} - {None})
        student.click(tab.stop)
    student.click(tab.start)
    student.window.close()
    until(lambda: not student.window.isVisible())
    assert not any(worker.process.is_alive() for worker in workers)
    assert not multiprocessing.active_children()


@on_linux
def test_running_out_of_memory(student):
    student.open("iris")
    student.apply("Resample -Z 20000")  # so that the worker has loaded its libraries
    limit_workers(student, "RLIMIT_AS", lambda worker: worker.memory_info().vms + 20_000_000)
    student.command("weka.filters.unsupervised.instance.Resample -Z 50000")
    student.click(student.tab.apply)
    student.settle()
    assert "memory" in student.tab.notice.message.text()
    assert len(student.session.data) == 30_000


@on_linux
def test_a_full_disk_leaves_the_old_file_whole(student, tmp_path):
    (folder := tmp_path / "work").mkdir()
    (path := folder / "iris.arff").write_text("the old file")
    student.open("iris")
    limit_workers(student, "RLIMIT_FSIZE", lambda _worker: 1000)
    student.will_choose(path)
    student.press("Save data…")
    student.settle()
    assert "Cannot save" in student.window.notice.message.text()
    assert [each.read_text() for each in folder.iterdir()] == ["the old file"]


def test_a_save_is_finished_before_closing_and_a_stopped_one_leaves_nothing(student, tmp_path):
    (folder := tmp_path / "work").mkdir()
    student.open("supermarket")
    student.will_choose(folder / "stopped.xlsx")
    student.press("Save data…")
    until(lambda: list(folder.iterdir()))
    student.menu(None, "Stop")
    until(lambda: not list(folder.iterdir()), 10)

    student.will_choose(folder / "whole.csv")
    student.press("Save data…")
    student.window.close()
    until(lambda: not student.window.isVisible())
    assert len((folder / "whole.csv").read_bytes().splitlines()) == 1 + 4627


def test_a_home_folder_that_cannot_be_written(launch, tmp_path, monkeypatch):
    monkeypatch.setattr(QLocale, "system", QLocale.c)  # The choice of English cannot be stored.
    (tmp_path / "home").write_text("a file, so no folder can be made here")
    student = launch()
    student.open("iris")
    student.go("Classify")
    student.start()
    until(student.window.notice.isVisible)
    assert "cannot be saved automatically" in student.window.notice.message.text()

    student.window.close()
    student.press("Keep on this computer", shown(QMessageBox))
    question = shown(QMessageBox)
    assert "Your work is not saved" in question.text()
    student.will_choose(tmp_path / "home" / "lab.pukeko")
    student.press("Save workspace…", question)
    student.settle()
    assert "Cannot save" in student.window.notice.message.text()
    student.will_choose(tmp_path / "lab.pukeko")
    student.menu(None, "Save workspace")
    student.settle()
    assert student.window.close() and (tmp_path / "lab.pukeko").exists()


def test_the_open_file_is_changed_and_deleted(student, tmp_path):
    (path := tmp_path / "iris.arff").write_bytes(sample_path("iris").read_bytes())
    student.open(path)
    path.write_text("nonsense")
    path.unlink()
    student.go("Classify")
    assert "144" in student.start()
    student.open(path)
    assert "Cannot open" in student.window.notice.message.text()


def test_damaged_settings(launch, tmp_path):
    (tmp_path / "home").mkdir()
    damage = b"\xff\x00\n[General]\ntheme=a,b\nrecent=@Size(1 2)\n[layout]\nwindow=@ByteArray(z)"
    (tmp_path / "home" / "settings.ini").write_bytes(damage)
    student = launch()
    student.open("iris")
    student.go("Classify")
    assert "144" in student.start()


def test_an_unexpected_error_is_a_message_and_a_log(student, monkeypatch):
    student.open("iris")
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    student.bench.catch_errors()
    monkeypatch.setattr(student.session, "apply", lambda *_a, **_k: 1 / 0)
    student.press("All")
    student.click(student.tab.remove)
    assert "ZeroDivisionError" in student.window.notice.message.text()
    assert "Traceback" in student.session.log_lines.pop()
    student.go("Classify")
    assert "144" in student.start()


def test_markup_in_names_stays_text(student, tmp_path):
    name = "<b>a&b</b> $x$"
    (path := tmp_path / "odd.csv").write_text(f"{name},=1+1\n" + "<i>p</i>,1\n<img src=x>,2\n" * 6)
    student.open(path)
    assert student.page.name.text() == name
    tab = student.go("Classify")
    until(tab.notice.isVisible)
    fix = next(b for b in tab.notice.findChildren(QAbstractButton) if "a&&b" in b.text())
    student.click(fix)
    student.start()
    student.press("Predict")
    student.settle()
    assert student.page.verdict.text() == "<i>p</i>"
    for label in student.window.findChildren(QLabel):
        if any(mark in label.text() + label.toolTip() for mark in ("<i>p", "<b>a", "<img src=x")):
            assert label.textFormat().name == "PlainText"
            assert not any(mark in label.toolTip() for mark in ("<i>p", "<b>a", "<img"))
