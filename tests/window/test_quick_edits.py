"""An edit acts on the rows and columns that were seen, whatever is still under way."""

import itertools
import random

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from algorithms import parse_scheme
from tests.data.cells import cells_of
from tests.window.student import until
from tests.window.test_files import edit, on_screen, settle, type_on

TEMPERATURES = [85, 80, 83, 70, 68, 65, 64, 72, 69, 75, 75, 72, 81, 71]


@pytest.fixture
def editor(student):
    student.open("weather.numeric")
    return edit(student)


def temperatures(student):
    return cells_of(student.session.data)["temperature"]


@pytest.mark.parametrize("sort_ends_first", [False, True])
def test_the_row_picked_during_a_sort_is_the_one_deleted(student, editor, sort_ends_first):
    student.click_cell(editor.sheet, 3, 1)
    student.press("Sort up", editor)
    student.click_cell(editor.sheet, 0, 1)
    assert on_screen(editor.sheet)[0][1] == "85"
    if sort_ends_first:
        settle(student, editor)
    student.press("Delete rows", editor)
    settle(student, editor)
    assert temperatures(student) == sorted(TEMPERATURES[1:])


def test_a_cell_that_is_open_while_a_filter_ends_keeps_its_row(student, editor):
    student.session.apply(parse_scheme("SortRows -R 2"))
    student.click_cell(editor.sheet, 0, 1)
    type_on("9")
    student.settle()
    type_on("9\n")
    settle(student, editor)
    assert temperatures(student) == [*sorted(TEMPERATURES[1:]), 99]


def test_the_window_does_not_choose_a_filter_s_rows_again(student, editor, monkeypatch):
    scheme = parse_scheme("SortRows -R 2")
    monkeypatch.setattr(type(scheme), "rows", None)  # the workers keep theirs
    student.session.apply(scheme)
    student.click_cell(editor.sheet, 0, 1)
    type_on("99\n")
    settle(student, editor)
    assert temperatures(student) == [99 if x == 85 else x for x in sorted(TEMPERATURES)]


@pytest.mark.parametrize("line", ["Remove -R 2", "DeleteRows -R 1"])
def test_an_edit_whose_cell_a_running_filter_takes_away_is_refused(student, editor, line):
    student.session.apply(parse_scheme(line))
    student.click_cell(editor.sheet, 0, 1)
    type_on("99\n")
    settle(student, editor)
    assert len(student.session.history) == 1 and "not made" in editor.notice.message.text()


class Twin:
    """Rows and columns that know who they are. Each edit is made at once."""

    def __init__(self, cells):
        self.names = list(cells)
        lines = zip(*cells.values(), strict=True)
        self.rows = {i: dict(zip(cells, line, strict=True)) for i, line in enumerate(lines)}
        self.order = list(self.rows)

    def cells(self):
        return {name: [self.rows[row].get(name) for row in self.order] for name in self.names}

    def state(self):
        return [*self.names], [*self.order], {i: {**row} for i, row in self.rows.items()}

    def new_row(self, place):
        self.rows[row := max(self.rows) + 1] = {}
        self.order.insert(place, row)
        return row

    def sort(self, name, sign):
        def key(row):
            value = self.rows[row].get(name)
            return value is None, sign * (value or 0)

        self.order.sort(key=key)


def quick_succession(student, editor, chance, twin, numbers):
    """Some edits, each aimed at the screen as it was before the first."""
    rows, names, sheet, earlier = [*twin.order], [*twin.names], editor.sheet, []
    seen = sheet.cells.dataset
    if chance.random() < 0.4:  # a filter from the main window is running
        name, limit = chance.choice(names), chance.randrange(400, 500)
        line = f'SubsetByExpression -E "ismissing(ATT{names.index(name) + 1}) or {name} < {limit}"'
        student.session.apply(parse_scheme(line))
        twin.order = [row for row in twin.order if (twin.rows[row].get(name) or 0) < limit]
    for _edit in range(chance.randrange(2, 7)):
        if sheet.cells.dataset is not seen:
            return
        act = chance.choice(["sort", "delete", "insert", "type", "paste", "clear", "drop", "undo"])
        row, column = chance.randrange(len(rows)), chance.randrange(len(names))
        if act == "undo" and earlier:
            student.press("Undo", editor)
            twin.names, twin.order, twin.rows = earlier.pop()
            if not earlier:
                return
        if act == "undo" or rows[row] not in twin.order or names[column] not in twin.names:
            continue
        if act == "drop" and len(twin.names) < 4:
            continue
        earlier.append(twin.state())
        student.click_cell(sheet, row, column)
        if act == "sort":
            sign = chance.choice([1, -1])
            student.press("Sort up" if sign > 0 else "Sort down", editor)
            twin.sort(names[column], sign)
        elif act == "delete":
            student.press("Delete rows", editor)
            twin.order.remove(rows[row])
        elif act == "insert":
            student.press("Insert row", editor)
            twin.new_row(twin.order.index(rows[row]))
        elif act == "drop":
            student.press("Delete columns", editor)
            twin.names.remove(names[column])
        elif act == "clear":
            QTest.keyClick(sheet, Qt.Key.Key_Delete)
            twin.rows[rows[row]][names[column]] = None
        elif act == "type":
            twin.rows[rows[row]][names[column]] = value = next(numbers)
            type_on(f"{value}\n")
        else:
            block = [[next(numbers) for _name in names[column:][:2]] for _line in range(2)]
            QApplication.clipboard().setText("\n".join("\t".join(map(str, x)) for x in block))
            student.press("Paste", editor)
            is_last = row + 1 == len(rows)
            below = twin.new_row(len(twin.order)) if is_last else rows[row + 1]
            for target, line in zip((rows[row], below), block, strict=True):
                twin.rows[target] |= dict(zip(names[column:], line, strict=False))
            if is_last:
                return


def test_quick_successions_of_edits_end_as_if_each_had_been_made_at_once(student, tmp_path):
    chance, numbers = random.Random(0), itertools.count(100)
    lines = [",".join(str(chance.randrange(500)) for _name in "abcdefgh") for _row in range(18)]
    (path := tmp_path / "numbers.csv").write_text("\n".join(["a,b,c,d,e,f,g,h", *lines]))
    student.open(path)
    editor, opened = edit(student), cells_of(student.session.data)
    for number in range(30):
        if not number % 5:
            student.session.go_to_step(0)
            twin = Twin(opened)
        quick_succession(student, editor, chance, twin, numbers)
        settle(student, editor)
        assert cells_of(student.session.data) == twin.cells(), number
        until(lambda: editor.sheet.cells.dataset is student.session.data)
