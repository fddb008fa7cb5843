"""A student puts a lab report together."""

import docx
from PySide6.QtCore import QPoint, Qt

from algorithms.core.messages import _
from tests.window.student import shown, until
from workbench.cli.main import main
from workbench.drawing.documents.blocks import Figure, Tabular
from workbench.widgets.dialogs import show_in_window
from workbench.widgets.report import ReportDialog
from workbench.widgets.views.base import SavableWidget
from workbench.widgets.views.factory import view_widget
from workbench.workspace.saving import load_workspace


def open_report(student):
    student.menu(None, "Lab report…")
    return shown(ReportDialog)


def add(student, inside=None):
    count = len(student.session.workspace.report.added)
    student.press("Add to report", inside)
    until(lambda: len(student.session.workspace.report.added) > count)
    return student.session.workspace.report.added[-1]


def save(student, dialog, button, path):
    student.will_choose(path)
    student.click(button)
    until(lambda: dialog.notice.message.text() == _("Saved {name}", name=path.name))
    return path


def texts(path):
    return ["".join(each._p.xpath(".//w:t/text()")) for each in docx.Document(path).paragraphs]


def test_a_student_orders_the_parts_writes_on_them_and_hands_in_word(student, tmp_path):
    student.open("weather.nominal")
    student.go("Classify")
    student.start("ZeroR")
    student.start("OneR")
    student.go("Visualize")
    picture = add(student)
    dialog = open_report(student)
    outline, parts = dialog.outline, dialog.outline.list
    student.type(dialog.author, "张三")
    student.type(outline.words, "看天气")
    zero = parts.visualItemRect(parts.findItems("1. ZeroR", Qt.MatchFlag.MatchStartsWith)[0])
    student.click(parts.viewport(), QPoint(zero.left() + 9, zero.center().y()))
    student.click_item(parts, picture.title)
    student.type(outline.caption, "All days")
    student.type(outline.words, "No pattern")
    for _place in range(4):
        student.click(outline.up)
    student.click_item(parts, "2. OneR")
    student.type(outline.words, "Outlook decides")
    assert not outline.down.isEnabled()
    until(lambda: dialog.preview.is_current and dialog.preview.sheets.pages)
    assert dialog.pages.text() == f"{len(dialog.preview.sheets.pages)} pages"

    lines = texts(save(student, dialog, dialog.word_button, tmp_path / "lab.docx"))
    wanted = (
        "看天气",
        "2 Data",
        "Fig. 1\u2003All days",
        "No pattern",
        "3 Steps",
        "Outlook decides",
    )
    assert [line for line in lines if line in wanted] == list(wanted)
    assert "张三" in lines[1] and "4.1 OneR: 42.86% correct" in lines and "ZeroR" not in str(lines)
    assert save(student, dialog, dialog.pdf_button, tmp_path / "a.pdf").read_bytes()[:4] == b"%PDF"

    student.press("Close", dialog)
    student.will_choose(workspace := tmp_path / "lab.pukeko")
    student.menu(None, "Save workspace")
    student.settle()
    assert main(["report", str(workspace), str(same := tmp_path / "same.docx"), "--ticked"]) == 0
    assert texts(same) == lines
    assert main(["report", str(workspace), str(same)]) == 0
    assert "4.1 ZeroR: 64.29% correct" in texts(same)


def test_only_the_current_tables_results_are_in_at_first_and_words_are_autosaved(student, tmp_path):
    for sample in ("iris", "weather.nominal"):
        student.open(sample)
        student.go("Classify")
        student.start("ZeroR")
    dialog = open_report(student)
    assert [each.source for each in dialog.report().sections] == ["weather.nominal.arff"]
    student.type(dialog.outline.words, "My aim")

    def autosaved():
        student.settle()
        copies = (tmp_path / "home/autosave").glob("*.pukeko")
        return [load_workspace(path)[0].report.words for path in copies] == [{"aim": "My aim"}]

    until(autosaved)


def test_every_kind_of_view_can_be_added_and_outlives_its_result(student):
    student.open("iris")
    student.go("Classify")
    student.start("J48")
    [run] = student.session.workspace.runs
    for view in run.result.views:
        window = show_in_window(student.window, "", view_widget(view), (700, 500))
        block = add(student, window).blocks[0]
        assert isinstance(block, Figure | Tabular) and block.caption
        assert any(
            w.hint.text() == "Added to the report" for w in window.findChildren(SavableWidget)
        )
        window.close()
    student.session.set_runs(())
    dialog = open_report(student)
    assert len(dialog.report().sections) == len(run.result.views)
    student.click_item(dialog.outline.list, "Tree")
    student.click(dialog.outline.remove)
    assert len(dialog.report().sections) == len(run.result.views) - 1


def test_a_bad_template_is_refused_and_a_good_one_gives_the_cover(student, tmp_path):
    student.open("weather.nominal")
    student.go("Classify")
    student.start("ZeroR")
    dialog = open_report(student)
    (path := tmp_path / "teacher.docx").write_text("not Word")
    student.will_choose(path)
    student.click(dialog.template_button)
    until(lambda: "not a Word file" in dialog.notice.message.text())
    (teacher := docx.Document()).add_paragraph("Name: ______")
    teacher.save(path)
    student.click(dialog.template_button)
    until(lambda: dialog.template.text() == "teacher.docx")
    path.unlink()  # the workspace has its own copy
    student.type(dialog.author, "Li Lei")
    lines = texts(save(student, dialog, dialog.word_button, tmp_path / "lab.docx"))
    assert lines[0].strip() == "Name: Li Lei"
