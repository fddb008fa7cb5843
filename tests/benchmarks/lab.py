"""A lab's usual runs in the window: from Start to the picture, and the memory that they take."""

import math
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress

import psutil

from tests.benchmarks.commands import ROOT
from tests.benchmarks.reporting import megabytes, print_heading, print_row, seconds

SAMPLES = ("glass", "credit-g", "segment-challenge")
SCHEMES = (
    "classifiers.trees.J48",
    "classifiers.trees.RandomForest",
    "classifiers.bayes.NaiveBayes",
    "classifiers.lazy.IBk",
    "classifiers.rules.JRip",
    "classifiers.rules.PART",
    "classifiers.functions.SMO",
    "classifiers.meta.AdaBoostM1",
    "classifiers.meta.Bagging",
    "clusterers.SimpleKMeans -N 3",
    "clusterers.EM -N 3",
    "clusterers.Cobweb",
)
_GOAL = 0.3  # seconds, or half of Weka's whole command if that is longer
_THINKING = 1.0  # seconds that a quick student takes over each step
_MOST_SECONDS = 90
_SAMPLE_EVERY = 0.1  # seconds


def run(wanted, weka, cap):
    """Each run as the first after a launch, and then all of them in one window."""
    runs = [(s, f"weka.{line}") for s in SAMPLES for line in SCHEMES if wanted(_name(s, line))]
    if not runs:
        return
    # An installed program has its bytecode, which this unmeasured lab writes.
    _in_new_window([each for each in runs if each[0] == runs[0][0]])
    lab, peak = _in_new_window(runs)
    print_heading("Start to picture", "First after launch", "In one lab", "Weka", "Goal", "Met")
    met = 0
    for (sample, line), later in zip(runs, lab, strict=True):
        (first,), _peak = _in_new_window([(sample, line)])
        theirs = _weka_seconds(weka, sample, line, cap) if weka else math.nan
        goal = max(_GOAL, theirs / 2) if math.isfinite(theirs) else _GOAL
        times = first, later
        met += (is_met := max(times) <= goal)
        cells = map(seconds, (*times, theirs, goal))
        print_row(_name(sample, line), *cells, "yes" if is_met else "no")
    print(
        f"\n{met} of {len(runs)} met the goal. Through that lab the window and its workers"
        f" held at most {megabytes(peak)}, with shared libraries counted in each process.\n"
    )


def _name(sample, line):
    return f"{line.rpartition('.')[2]} on {sample}"


def _weka_seconds(weka, sample, line, cap):
    from algorithms.data.samples import sample_path

    return min(weka.run([*line.split(), "-t", sample_path(sample)], cap).seconds for _ in range(2))


def _in_new_window(runs):
    """The seconds of each run, and the most resident bytes."""
    command = [sys.executable, "-c", f"from {__name__} import take_lab; take_lab({runs!r})"]
    peak = 0
    with psutil.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as window:
        while window.poll() is None:
            with suppress(psutil.Error):
                family = window, *window.children(recursive=True)
                peak = max(peak, sum(each.memory_info().rss for each in family))
            time.sleep(_SAMPLE_EVERY)
        if window.returncode:
            raise subprocess.CalledProcessError(window.returncode, command)
        return list(map(float, window.stdout)), peak


def take_lab(runs):
    """Launch, and print the seconds of each run."""

    from PySide6.QtWidgets import QApplication

    from algorithms.data.samples import sample_path
    from tests.window.student import Student
    from workbench.widgets.views.figure import warm_up
    from workbench.window.application import Workbench

    with tempfile.TemporaryDirectory() as home:
        os.environ["PUKEKO_HOME"] = home
        os.environ["QT_LOGGING_RULES"] = "default.warning=false"  # the offscreen plugin's notes
        application = QApplication([])
        student, opened = Student(Workbench(), None), None
        student.window.resize(1366, 740)
        warm_up()
        try:
            for sample, line in runs:
                if sample != opened:
                    rest(_THINKING)
                    student.window.tables.open(sample_path(opened := sample), sample=True)
                    student.settle()
                    assert student.session.data is not None, student.session.log_lines
                    rest(_THINKING)
                tab = student.go("Cluster" if "clusterers" in line else "Classify")
                student.command(line)
                rest(_THINKING)
                results = len(student.session.workspace.runs)
                taken, _pause = watch(tab.start.click, lambda: is_drawn(student))
                assert len(student.session.workspace.runs) > results, student.session.log_lines
                print(taken, flush=True)
        finally:
            student.bench.close()
            application.quit()


def is_drawn(student):
    from workbench.widgets.views.figure import Canvas
    from workbench.widgets.views.tree import TreeView

    if any(not job.background for job in student.session.jobs.active):
        return False
    waiting = [each for each in student.tab.findChildren(Canvas) if not each.is_settled]
    waiting += [each for each in student.tab.findChildren(TreeView) if each.item is None]
    return not any(each.isVisible() for each in waiting)


def watch(action, finished):
    """The time until `finished`, and the longest turn of the event loop on the way."""
    from PySide6.QtCore import QCoreApplication, QEvent

    started = time.perf_counter()
    action()
    last, calm = time.perf_counter(), 0
    longest = last - started
    while calm < 3:
        if last - started > _MOST_SECONDS:
            raise TimeoutError
        QCoreApplication.processEvents()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        longest = max(longest, time.perf_counter() - last)
        calm = calm + 1 if finished() else 0
        last = time.perf_counter()
        time.sleep(0.002)
    return last - started, longest


def rest(duration):
    end = time.monotonic() + duration
    watch(bool, lambda: time.monotonic() > end)
