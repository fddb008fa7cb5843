"""A sheet with a row number, from Open to an honest tree."""

import numpy as np
import pandas as pd

from algorithms import from_frame, save
from algorithms.core.messages import _
from tests.window.student import until

ROWS = 120


def sales():
    """Sorted by its class, as a sheet of those who bought and then those who did not."""
    random, bought = np.random.default_rng(5), np.repeat([1, 0], ROWS // 2)
    return pd.DataFrame(
        {
            "序号": np.arange(1, ROWS + 1),
            "年龄": random.integers(18, 60, ROWS) + 6 * bought,
            "地区": random.choice(["华东", "华北", "西南"], ROWS),
            "月收入": random.integers(30, 200, ROWS) * 100,
            "是否购买": bought,
        }
    )


def tree_by_the_offered_fix(student, frame, path):
    frame.to_csv(path, index=False, encoding="gbk")
    student.open(path)
    student.go(_("Classify"))
    student.command("J48")
    student.press("Make {name} nominal", name="是否购买")
    student.settle()
    student.start()
    return student.session.workspace.runs[-1].result


def test_a_gbk_sales_sheet_scores_as_it_does_without_its_row_number(any_student, tmp_path):
    student, frame = any_student, sales()
    result = tree_by_the_offered_fix(student, frame, tmp_path / "销售.csv")
    said = student.tab.pane.left_out
    assert said.isVisible()
    assert said.text() == _("{names} is an identifier, so it was left out.", names="序号")

    by_hand = tree_by_the_offered_fix(student, frame.drop(columns="序号"), tmp_path / "无序号.csv")
    assert not said.isVisible()
    assert result.evaluation.accuracy == by_hand.evaluation.accuracy < 0.8
    assert result.model.text() == by_hand.model.text()
    assert "年龄 <=" in result.model.text()


def test_one_click_makes_it_an_input_and_undo_takes_that_back(student, tmp_path):
    sales().replace({"是否购买": {1: "yes", 0: "no"}}).to_csv(tmp_path / "s.csv", index=False)
    student.open(tmp_path / "s.csv")
    listed = student.tab.attributes.model()
    assert listed.index(0, 2).data() == "Numeric, identifier"

    student.click_cell(student.tab.attributes, 0)
    student.press("Make it an input")
    until(lambda: listed.index(0, 2).data() == "Numeric")
    student.go("Classify")
    assert "序号 <= 60" in student.start("J48")

    student.menu(None, "Undo")
    student.settle()
    assert "序号 <= 60" not in student.start("J48")


def test_arff_keeps_its_row_number_as_an_input_and_offers_the_role(student, tmp_path):
    frame = sales().replace({"是否购买": {1: "yes", 0: "no"}})
    save(from_frame(frame).with_inputs("序号"), tmp_path / "s.arff")
    student.open(tmp_path / "s.arff")
    student.button("Make it an identifier", student.tab.check)
    assert "like an identifier: 序号" in str(student.tab.check.findings[0].text)

    student.go("Classify")
    assert "序号 <= 60" in student.start("J48")
    student.press("Make {name} an identifier", name="序号")
    student.settle()
    assert "序号 is an identifier, so it was left out." in student.start("J48")
