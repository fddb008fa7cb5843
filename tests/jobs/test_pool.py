"""The pool, with real workers: answers, faults, stopping, and a scratch folder that fails."""

import gc
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
import pytest

from algorithms import PukekoError, applied, load, parse_scheme, save
from algorithms.core.messages import Message
from tests.tables import random_table
from tests.window.student import until
from workbench.jobs.pool import JobPool, LatestJob
from workbench.jobs.store import Payload, ScratchStore
from workbench.workspace.document import DataHistory, TableSource, Workspace
from workbench.workspace.saving import load_workspace, save_workspace

ROWS = 60_000  # of five columns: past what is pickled


@pytest.fixture
def pool(qapp, tmp_path, monkeypatch):
    """Makes a pool whose temporary folder is `tmp_path / "temp"`."""
    (tmp_path / "temp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temp"))
    made = []
    yield lambda: made.append(JobPool()) or made[-1]
    for jobs in made:
        jobs.close()


def outcome(jobs, function, *arguments):
    heard = []
    jobs.submit(function, *arguments, done=heard.append, failed=heard.append)
    return until(lambda: heard)[0]


def large_table():
    return random_table(rows=ROWS)


def refuse():
    raise PukekoError(Message("It needs both data and scheme."))


def same_cells(one, other):
    pairs = zip(one.columns, other.columns, strict=True)
    return all(np.array_equal(*pair, equal_nan=True) for pair in pairs)


def test_answers_faults_and_crashes_each_reach_their_caller(pool):
    jobs = pool()
    assert outcome(jobs, divmod, 7, 2) == (3, 1)
    assert outcome(jobs, os.getpid) == outcome(jobs, os.getpid) != os.getpid()
    assert str(outcome(jobs, refuse)) == "It needs both data and scheme."
    assert "ZeroDivisionError" in outcome(jobs, divmod, 1, 0).details
    assert "ended unexpectedly" in str(outcome(jobs, os._exit, 1))
    assert outcome(jobs, abs, -1) == 1


def test_a_short_job_passes_a_long_one_which_is_never_heard_of_once_replaced(pool):
    jobs, heard = pool(), []
    latest, title = LatestJob(jobs), Message("Saving")
    latest.submit(time.sleep, 600, done=heard.append, failed=heard.append, title=title)
    process = until(lambda: latest.job.process_id)
    assert outcome(jobs, abs, -1) == 1
    latest.submit(abs, -2, done=heard.append)
    until(lambda: heard and not psutil.pid_exists(process))
    assert heard == [2] and not jobs.active


def test_one_worker_takes_the_users_jobs_and_another_those_in_the_background(pool):
    jobs, heard = pool(), []
    first = outcome(jobs, os.getpid)
    for _each in range(3):
        jobs.submit(time.sleep, 0.1, done=heard.append, title=Message("Saving"))
    until(lambda: len(heard) == 3)
    jobs.submit(os.getpid, done=heard.append, background=True)
    assert until(lambda: heard[3:]) != [first]
    assert outcome(jobs, os.getpid) == first


def test_closing_ends_the_workers_and_removes_the_scratch_folder(pool, tmp_path):
    jobs = pool()
    table, process = outcome(jobs, large_table), outcome(jobs, os.getpid)
    assert len(table) == ROWS and list(tmp_path.glob("temp/pukeko-scratch-*/*"))
    del table
    jobs.close()
    assert not psutil.pid_exists(process) and not list(tmp_path.glob("temp/*"))


def test_a_worker_killed_as_it_starts_is_not_waited_for(pool):
    jobs, heard = pool(), []
    job = jobs.submit(len, bytes(1 << 20), failed=heard.append)  # more than a pipe holds
    until(lambda: job.worker).process.kill()
    assert "ended unexpectedly" in str(until(lambda: heard)[0])

    job = jobs.submit(time.sleep, 600)
    process = until(lambda: job.worker).process
    jobs.close()
    assert not process.is_alive()


def no_temporary_folder():
    raise FileNotFoundError("No usable temporary directory found")


@pytest.mark.parametrize("mishap", ["none usable", "gone before", "deleted during"])
def test_work_goes_on_and_is_saved_without_scratch_files(pool, tmp_path, monkeypatch, mishap):
    if mishap == "none usable":
        monkeypatch.setattr(tempfile, "gettempdir", no_temporary_folder)
    elif mishap == "gone before":
        (tmp_path / "temp").rmdir()
    jobs = pool()
    table = outcome(jobs, large_table)
    shutil.rmtree(tmp_path / "temp", ignore_errors=True)  # Windows keeps a mapped file
    jobs._take_worker().end()  # and with it any mapping of its own

    step = outcome(jobs, applied, parse_scheme("SortRows -R 1"), table)
    assert np.array_equal(step.after.columns[0], np.sort(large_table().columns[0]))
    assert step.before is table
    workspace = Workspace((DataHistory(TableSource(table, "large")).with_step(step),))
    outcome(jobs, save_workspace, workspace, tmp_path / "work.pukeko")
    assert same_cells(load_workspace(tmp_path / "work.pukeko")[0].table.data, step.after)
    outcome(jobs, save, table, tmp_path / "large.arff")
    assert same_cells(load(tmp_path / "large.arff"), large_table())


def test_an_answer_whose_file_is_deleted_on_the_way_is_asked_for_again(pool, tmp_path, monkeypatch):
    receive = Payload.receive

    def after_a_cleaner(pipe):
        shutil.rmtree(tmp_path / "temp", ignore_errors=True)
        return receive(pipe)

    monkeypatch.setattr(Payload, "receive", after_a_cleaner)
    assert same_cells(outcome(pool(), large_table), large_table())


STILL_IN_USE = """
import sys, numpy, pathlib
from workbench.jobs.store import ScratchStore
store = ScratchStore(pathlib.Path(sys.argv[1]))
column = store.unpack(store.pack(numpy.ones(200_000), "1-answer")[0])[0]
print(*(file.name for file in store.folder.iterdir()))
store.delete()
print(column.sum())
"""


def test_data_still_in_use_at_the_end_is_not_left_in_the_temporary_folder(tmp_path):
    command = [sys.executable, "-c", STILL_IN_USE, tmp_path / "scratch"]
    printed = subprocess.check_output(command, cwd=Path(__file__).parents[2])
    assert printed.split() == [b"1-answer", b"200000.0"] and not list(tmp_path.iterdir())


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a device that is always full")
def test_a_full_disk_sends_the_arrays_beside_the_message_and_keeps_no_file(tmp_path):
    (tmp_path / "1-answer").symlink_to("/dev/full")
    payload = ScratchStore(tmp_path).pack(large_table(), "1-answer")[0]
    received = Payload(payload.pickled, [array.tobytes() for array in payload.arrays])
    assert same_cells(ScratchStore(tmp_path).unpack(received)[0], large_table())
    assert not list(tmp_path.iterdir())


def test_a_worker_that_dies_while_it_is_sent_a_job_leaves_no_buffer_to_the_collector(pool):
    """On Windows, collecting the buffer of a broken write would crash Python."""
    jobs, heard = pool(), []
    (worker := psutil.Process(outcome(jobs, os.getpid))).suspend()
    job = jobs.submit(len, bytes(20_000_000), done=heard.append, failed=heard.append)
    until(lambda: job.process_id == worker.pid)
    time.sleep(0.3)  # for the write to begin
    gc.collect()
    gc.set_debug(gc.DEBUG_SAVEALL)
    try:
        worker.kill()
        assert "ended unexpectedly" in str(until(lambda: heard and heard.pop()))
        time.sleep(0.1)  # for the job's thread to end
        gc.collect()
        assert not [each for each in gc.garbage if isinstance(each, memoryview)]
    finally:
        gc.set_debug(0)
        gc.garbage.clear()
