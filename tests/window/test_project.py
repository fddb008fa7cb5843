"""A term project in Chinese, from a questionnaire to a Word report, with nothing typed."""

import docx

from algorithms.core.languages import CHINESE
from tests.questionnaires import TAKEAWAY
from tests.window.student import until
from tests.window.test_report import add, open_report, save, texts
from workbench.drawing.documents.pages import pages_of


def test_a_questionnaire_becomes_a_word_report_in_thirty_clicks(launch, tmp_path):
    student = launch(CHINESE)
    student.open(TAKEAWAY)
    for offer in ("Clean up", "Split into columns", "Cross-table"):
        student.press(offer)
        student.settle()
    data = student.session.data
    assert "来自IP" not in data.names
    assert not any("┋" in label for attribute in data.attributes for label in attribute.labels)
    add(student, student.page.table)
    add(student, student.page.picture)
    student.go("Classify")
    student.start()
    assert len(until(lambda: student.page.surface.item).diagram.nodes) > 1
    student.go("Cluster")
    student.start()
    assert len(student.page.view.colours.labels) == 2
    student.click(student.go("Associate").start)
    student.press("Discretize them")
    student.settle()
    student.start()
    assert student.page.model.rowCount() == 10
    dialog = open_report(student)
    path = save(student, dialog, dialog.word_button, tmp_path / "报告.docx")

    assert student.clicks <= 30
    lines = texts(path)
    headings = [line for line in lines if line.startswith("4.")]
    assert all(a in b for a, b in zip(("J48", "KMeans", "Apriori"), headings, strict=True))
    assert any("χ²" in line for line in lines) and len(docx.Document(path).inline_shapes) == 4
    assert len(pages_of(dialog.report().document())) <= 12
