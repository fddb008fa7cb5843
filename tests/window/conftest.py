import pytest
from PySide6.QtCore import QCoreApplication, QEvent
from PySide6.QtWidgets import QApplication

from algorithms.core.languages import CHINESE, ENGLISH, use_language
from tests.window.student import Student
from workbench.window.application import Workbench
from workbench.workspace.preferences import set_preference


@pytest.fixture
def launch(qtbot, monkeypatch, tmp_path):
    """Starts Pukeko for a student; a second call is a restart or a second window."""
    monkeypatch.setenv("PUKEKO_HOME", str(tmp_path / "home"))
    students = []

    def start(language=ENGLISH):
        set_preference("language", language)
        student = Student(Workbench(), monkeypatch)
        student.window.resize(1366, 740)
        student.window.activateWindow()
        qtbot.waitExposed(student.window)
        students.append(student)
        return student

    yield start
    for student in students:
        student.bench.close()
        student.window.deleteLater()
        student.bench.deleteLater()
    for window in QApplication.topLevelWidgets():
        window.hide()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    use_language(ENGLISH)
    for student in students:
        assert "Traceback" not in "\n".join(student.session.log_lines)


@pytest.fixture
def student(launch):
    return launch()


@pytest.fixture(params=[ENGLISH, CHINESE])
def any_student(launch, request):
    """The test runs once in each language."""
    return launch(request.param)
