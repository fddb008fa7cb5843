"""Remake the manual's pictures: `python -m tests.tools.screenshots`."""

import os
import tempfile
import time
from pathlib import Path

from tests.questionnaires import TAKEAWAY

IMAGES = Path(__file__).parents[2] / "docs/images"


def main():
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    from PySide6.QtWidgets import QApplication

    application = QApplication([])
    IMAGES.mkdir(exist_ok=True)
    scenes = {
        tabs: "en",
        practice: "en",
        working: "zh_CN",
        project: "zh_CN",
        report: "en",
        exercise: "en",
    }
    for scene, language in scenes.items():
        with tempfile.TemporaryDirectory() as home:
            os.environ["PUKEKO_HOME"] = home
            play(scene, language)
    application.quit()


def play(scene, language):
    from PySide6.QtWidgets import QApplication

    from tests.window.student import Student, until
    from workbench.window.application import Workbench
    from workbench.workspace.preferences import set_preference

    set_preference("language", language)
    student = Student(Workbench(), None)
    student.window.resize(1366, 740)
    try:
        for name in scene(student):
            student.settle()
            drawn = time.monotonic() + 3  # pictures are painted in the background
            until(lambda drawn=drawn: time.monotonic() > drawn)
            (QApplication.activeModalWidget() or student.window).grab().save(
                str(IMAGES / f"{name}.png")
            )
    finally:
        student.bench.close()


def load(student, sample):
    from algorithms.data.samples import sample_path

    student.window.tables.open(sample_path(sample), sample=True)
    student.settle()


def lesson(student, name):
    import resources

    student.window.open_path(next((resources.FOLDER / "lessons").glob(f"*{name}.toml")))
    student.settle()
    return student.page.steps


def questionnaire(student, picture):
    student.window.open_path(TAKEAWAY)
    student.settle()
    student.click_cell(student.tab.attributes, 9)
    yield picture
    for fix in ("Clean up", "Split into columns"):
        student.press(fix)
        student.settle()


def tabs(student):
    yield "welcome"
    load(student, "iris")
    student.click_cell(student.tab.attributes, 2)
    yield "preprocess"
    student.go("Classify")
    student.start()
    yield "classify"
    student.go("Cluster")
    student.press("Leave the class out")
    student.start("EM -N 3")
    yield "cluster"
    load(student, "vote")
    student.go("Associate")
    student.start()
    yield "associate"
    student.go("Preprocess")
    yield from questionnaire(student, "questionnaire")
    student.click_cell(student.tab.attributes, 11)
    student.press("Cross-table")
    yield "cross-table"


def project(student):
    yield from questionnaire(student, "questionnaire-zh")
    student.go("Classify")
    student.start()
    yield "overview-zh"


def practice(student):
    steps = lesson(student, "id3")
    student.click(steps.practising)
    student.type(steps.page.answers[0], "0.49")
    student.click(steps.page.check_button)
    yield "practice"


def working(student):
    steps = lesson(student, "c45")
    steps.go_to(2)
    yield "working-zh"


def report(student):
    from tests.window.student import shown, until
    from workbench.widgets.report import ReportDialog

    load(student, "iris")
    student.go("Classify")
    student.start("J48")
    student.go("Cluster")
    student.start("SimpleKMeans -N 3")
    student.menu(None, "Lab report…")
    dialog = shown(ReportDialog)
    dialog.resize(1100, 700)
    student.type(dialog.outline.words, "Can the size of a flower tell its species?")
    until(lambda: dialog.preview.is_current)
    yield "report"
    dialog.close()


def exercise(student):
    from tests.window.student import shown, until
    from workbench.widgets.exercises.setting import ExerciseDialog

    load(student, "weather.nominal")
    student.go("Classify")
    student.start("Id3")
    student.press("Working")
    student.press("Make an exercise…")
    dialog = shown(ExerciseDialog)
    dialog.resize(1240, 700)
    student.type(dialog.title, "The root of an ID3 tree")
    dialog.question.setPlainText(
        "Find the root.\n- Use logarithms to base 2.\n- Give three decimals."
    )
    until(lambda: dialog.is_current)
    yield "exercise"
    dialog.accept()


if __name__ == "__main__":
    main()
