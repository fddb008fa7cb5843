"""Tables with next to nothing in them are drawn on every tab, and run or are refused."""

import pytest

from tests.window.student import until
from workbench.widgets.views.background import BackgroundTask

HEADER = "@attribute x numeric\n@attribute y {a,b}\n@attribute c {p,q}\n@data\n"
TABLES = {
    "no rows": HEADER,
    "no labels": "@attribute x numeric\n@attribute c {}\n@data\n1,?\n",
    "one row": HEADER + "1,a,p\n",
    "only gaps": HEADER + "?,?,?\n" * 12,
    "constant": HEADER + "1,a,p\n" * 12,
    "no weight": HEADER + "1,a,p,{0}\n2,b,q,{0}\n" * 6,
    "extreme": HEADER + "1e308,a,p\n-1e308,b,q\n5e-324,a,q\n" * 4,
    "one column": "@attribute x numeric\n@data\n" + "1\n2\n" * 6,
    "only text": "@attribute t string\n@attribute d date\n@data\n'',?\nx,?\n",
}


@pytest.mark.parametrize("name", TABLES)
def test_every_tab_draws_it(student, tmp_path, name):
    path = tmp_path / "table.arff"
    path.write_text("@relation r\n" + TABLES[name])
    student.open(path)
    columns = len(student.session.data.attributes)
    until(lambda: len(student.tab.rows.headings.sketches) == columns)
    for column in range(columns):
        student.click_cell(student.tab.attributes, column)
        draw(student)
    student.go("Visualize")
    draw(student)
    for title in ("Classify", "Cluster", "Associate", "Select attributes"):
        tab = student.go(title)
        student.settle()
        if tab.start.isEnabled():
            student.click(tab.start)
        draw(student)
        for page in tab.pane.pages.titles if tab.pane.runs else ():
            tab.pane.pages.open_titled(page)
            draw(student)
    assert not [line for line in student.session.log_lines if "Traceback" in line]


def draw(student):
    student.settle()
    student.window.grab()
    until(lambda: not any(task.is_busy for task in student.window.findChildren(BackgroundTask)))
    student.window.grab()
