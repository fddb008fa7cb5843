"""What the window does between clicks: readying a worker, saving, and collecting garbage."""

import subprocess
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

from PySide6.QtCore import QObject

from algorithms import load_sample, parse_scheme
from algorithms.core import kernels
from tests.window.student import until
from tests.window.test_faults import start_long_run
from workbench.workspace.saving import load_workspace

LIBRARIES_AT_LAUNCH = """
import sys
from PySide6.QtWidgets import QApplication
from workbench.window.application import Workbench

application = QApplication([])
Workbench().close()
print(*{"chardet", "llvmlite", "numba", "pandas", "scipy", "sklearn"} & set(sys.modules))
"""


def test_garbage_is_freed_on_the_windows_thread_whichever_thread_allocates(student):
    threads, cycle = [], QObject()
    cycle.itself = cycle
    weakref.finalize(cycle, lambda: threads.append(threading.current_thread()))
    del cycle
    with ThreadPoolExecutor(1) as other:
        lists = other.submit(lambda: [[] for _each in range(300_000)]).result()
    assert until(lambda: threads, 10) == [threading.main_thread()] and lists


def test_a_result_is_saved_while_a_long_run_goes_on(student):
    tab, _worker = start_long_run(student)
    autosave = student.bench.file.autosave
    until(lambda: not autosave.is_unsaved)
    saved = load_workspace(autosave.path)[0]
    assert tab.is_running and len(saved.runs) == 1
    assert saved.commands["classify"].startswith("Bagging")


def modules_with_loaded_kernels():
    return {each.source.__module__ for each in kernels.declared if each._compiled}


def test_the_check_loads_the_kernels_that_start_will_need(student):
    with kernels.forced("compiled"):  # builds them, on a computer that has none
        parse_scheme("J48").fit(load_sample("iris"))
    student.open("iris")
    student.go("Classify")
    student.settle()
    heard = []
    student.session.jobs.submit(modules_with_loaded_kernels, done=heard.append)
    assert any("trees.engine" in module for module in until(lambda: heard)[0])


def test_the_window_opens_without_the_large_libraries(tmp_path, monkeypatch):
    monkeypatch.setenv("PUKEKO_HOME", str(tmp_path))
    command = [sys.executable, "-c", LIBRARIES_AT_LAUNCH]
    assert subprocess.run(command, capture_output=True, check=True).stdout.split() == []
