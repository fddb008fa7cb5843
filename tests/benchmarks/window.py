"""How soon the window answers, the memory of a lab, and the longest pauses on a million rows.

Name runs, such as "J48" or " on glass", or "pauses" for the second table.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks import lab
from tests.benchmarks.lab import is_drawn, rest
from tests.benchmarks.reporting import print_heading, print_row, seconds

CAP = 90
FIRST_PAINT = """


from workbench.cli.main import main
from workbench.window.main import MainWindow

def painted(window, event):
    print(flush=True)
    window.close()

MainWindow.paintEvent = painted
main([])
"""
LABS = (
    ("Classify", "iris", "J48"),
    ("Classify", "iris", "NaiveBayes"),
    ("Classify", "iris", "IBk"),
    ("Cluster", "iris", "SimpleKMeans -N 3"),
    ("Cluster", "CreditCardPromotion", "HierarchicalClusterer"),
    ("Cluster", "shapes", "Cobweb"),
    ("Cluster", "iris", "EM"),
    ("Associate", "weather.nominal", "Apriori"),
    ("Classify", "credit-g", "J48"),
)


def add_arguments(parser):
    parser.add_argument("--rows", type=int, default=1_000_000, help="of the large table")


def run(options, wanted, tables, weka):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from algorithms.runs.precompile import prepare

    prepare()
    lab.run(wanted, weka, options.cap)
    if wanted("pauses"):
        pauses(options, tables)


def pauses(options, tables):
    from PySide6.QtWidgets import QApplication

    from tests.window.student import Student
    from workbench.widgets.views.figure import warm_up
    from workbench.window.application import Workbench

    large = tables.path("mixed", options.rows, 20)
    with tempfile.TemporaryDirectory() as home:
        os.environ["PUKEKO_HOME"] = home
        print_heading("In the window", "Time", "Longest pause")
        print_row("Start, to the first paint", seconds(min(start_up() for _ in range(3))), "")
        application = QApplication([])
        student = Student(Workbench(), None)
        warm_up()
        try:
            labs(student)
            large_table(student, large, options.rows)
        finally:
            student.bench.close()
            application.quit()


def start_up():
    started = time.perf_counter()
    command = [sys.executable, "-c", FIRST_PAINT]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as window:
        window.stdout.readline()
        return time.perf_counter() - started


def watch(name, action, finished):
    print_row(name, *map(seconds, lab.watch(action, finished)))


def labs(student):
    from algorithms.data.samples import sample_path

    for title, sample, line in LABS:
        student.window.tables.open(sample_path(sample), sample=True)
        student.settle()
        tab = student.go(title)
        student.command(line)
        rest(2)  # as long as a quick student takes
        watch(f"{line} on {sample}, with its picture", tab.start.click, lambda: is_drawn(student))


def large_table(student, path: Path, rows):
    def drawn():
        return is_drawn(student)

    session, size = student.session, f"{rows:,} rows"
    tab = student.go("Preprocess")
    watch(f"Open {size}", lambda: student.window.open_path(path), drawn)
    scroll = tab.rows.verticalScrollBar()
    watch("Scroll to their end", lambda: scroll.setValue(scroll.maximum()), drawn)
    headings = tab.rows.headings.viewport()
    watch("Click a heading", lambda: student.click(headings), drawn)
    watch("Cross two attributes", lambda: student.press("Cross-table"), drawn)
    student.press("Data")
    student.command("Discretize")
    watch("Discretize them", tab.apply.click, drawn)
    autosave = student.bench.file.autosave
    session.set_notes("A change to save")
    watch("Autosave them", autosave.save_now, lambda: not autosave.is_unsaved)
    watch("Undo", session.undo, drawn)
    watch("Plot them on Visualize", lambda: student.go("Visualize"), drawn)
    tab = student.go("Classify")
    student.command("NaiveBayes")
    watch("NaiveBayes on them, ten folds", tab.start.click, drawn)
    student.command("RandomForest")
    tab.start.click()
    rest(3)
    watch("Stop a forest on them", tab.stop.click, tab.start.isEnabled)
