"""A student opens the files of other programs, and works with times of day."""

import pandas as pd
import pyreadstat

from tests.window.student import shown
from workbench.widgets.opening import ReadingPreview


def test_an_spss_survey_gives_a_tree_of_labels_and_times(any_student, tmp_path):
    student, hours = any_student, range(5, 17)
    frame = pd.DataFrame(
        {
            "起床": [hour * 3600.0 + 900 for hour in hours],
            "满意": [1 + hour % 5 for hour in hours],
            "迟到": [1 + (hour > 9) for hour in hours],
        }
    )
    labels = {"迟到": {1: "否", 2: "是"}, "满意": {1: "很不满意", 5: "很满意"}}
    options = {"variable_value_labels": labels, "variable_format": {"起床": "TIME5"}}
    pyreadstat.write_sav(frame, tmp_path / "a.sav", **options)
    student.open(tmp_path / "a.sav")
    preview = shown(ReadingPreview)
    assert "满意" in preview.notes.toPlainText()
    student.click(preview.open_button)
    student.settle()
    student.go("Classify")
    student.start("J48")
    assert "起床 <= 09:15: 否" in student.output
