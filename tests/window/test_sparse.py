"""A text lab whose word counts are held sparse."""

import zipfile

import numpy as np
from PySide6.QtCore import Qt

from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset
from algorithms.data.matching import same_table
from algorithms.data.saving import save
from tests.window.test_files import edit, settle, type_on
from tests.window.test_workspaces import save_as
from workbench.workspace.saving import load_workspace

ROWS = 600


def test_student_counts_words_edits_classifies_and_saves(student, tmp_path):
    topics = np.arange(ROWS) % 2
    texts = (f"{('goal goal', 'vote')[topic]} rare{row}" for row, topic in enumerate(topics))
    attributes = Attribute("text", Kind.STRING, tuple(texts)), Attribute.nominal("topic", "sp")
    save(Dataset(attributes, (np.arange(ROWS), topics)), tmp_path / "news.arff")
    student.open(tmp_path / "news.arff")
    student.apply("StringToWordVector -C -O")

    editor = edit(student)
    cells = editor.sheet.model()
    assert cells.headerData(1, Qt.Orientation.Horizontal).startswith("goal")
    assert [cells.index(row, 1).data() for row in range(2)] == ["2", "0"]
    student.click_cell(editor.sheet, 0, 1)
    type_on("7\n")
    settle(student, editor)
    assert cells.index(0, 1).data() == "7"
    student.press("Close", editor)

    student.go("Classify")
    assert f"{ROWS}              100      %" in student.start("NaiveBayesMultinomial")
    save_as(student, path := tmp_path / "news.pukeko")

    with zipfile.ZipFile(path) as archive:
        held = sum(each.file_size for each in archive.infolist() if each.filename.endswith(".npy"))
    assert held < ROWS * ROWS  # an eighth of one dense table
    opened = load_workspace(path)[0].runs[0].result.request.data
    assert opened.is_held_sparse and same_table(opened, student.session.data)
