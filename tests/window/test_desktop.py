"""Help > About, and files that the desktop sends."""

from importlib.metadata import version

from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from algorithms.data.samples import sample_path, samples
from tests.window.student import shown
from workbench.window.about import AboutDialog


def test_about_credits_every_sample_and_gives_the_licences(any_student):
    student = any_student
    student.menu(None, "About Pukeko")
    about = shown(AboutDialog)
    credits = about.text.toPlainText()
    assert "R. A. Fisher" in credits and "Hans Hofmann" in credits
    assert all(f"{sample.name}\n" in credits for sample in samples())

    student.click_item(about.titles, "Qt")
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in about.text.toPlainText()
    student.click_item(about.titles, f"numpy {version('numpy')}")
    assert "Redistribution and use in source and binary forms" in about.text.toPlainText()
    student.click_item(about.titles, "kiwisolver")  # needed only through matplotlib
    titles = [about.titles.item(row).text() for row in range(about.titles.count())]
    assert not any(title.startswith(("pytest", "pukeko")) for title in titles)
    about.close()


def test_a_file_that_finder_sends_is_opened(student):
    student.bench.receive_files()
    try:
        QApplication.sendEvent(QApplication.instance(), QFileOpenEvent(str(sample_path("iris"))))
    finally:
        QApplication.instance().removeEventFilter(student.bench)
    student.settle()
    assert len(student.session.data) == 150
