"""Finding different labels that a window shows as the same text."""

from collections import defaultdict

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListView, QStyleOptionViewItem, QTableView

from workbench.tabs.preprocess.rows import ColumnHeadings
from workbench.widgets.controls import ShortLabel
from workbench.widgets.long_names import NameBox
from workbench.widgets.views.tree import TreeView

MOST = 40  # entries of one list


def confused(window):
    """Each text that stands for several labels in one list, column, box or tree."""
    return [clash for pairs in _lists(window) for clash in clashes(pairs)]


def clashes(pairs):
    """`pairs` has each label with its text as shown."""
    meanings = defaultdict(set)
    for whole, short in pairs:
        meanings[short].add(whole)
    return [(short, wholes) for short, wholes in meanings.items() if len(wholes) > 1]


def _lists(window):
    def visible(kind):
        return [each for each in window.findChildren(kind) if each.isVisible()]

    for box in visible(NameBox):
        yield [(box.itemText(i), box.short_text(i)) for i in range(min(box.count(), MOST))]
    for headings in visible(ColumnHeadings):
        names = headings.model().dataset.names[:MOST]
        yield [(name, "".join(headings.name_shown(i))) for i, name in enumerate(names)]
    yield [(each.text(), each.short_text()) for each in visible(ShortLabel)]
    for diagram in (tree.item.diagram for tree in visible(TreeView) if tree.item):
        measured = diagram.measured
        yield [(str(measured.tree.labels[n]), measured[n].label) for n in diagram.nodes]
    for view in visible(QListView):
        yield _cells(view, 0)
    for view in visible(QTableView):
        for column in range(min(view.model().columnCount(), 8)):
            if not view.isColumnHidden(column):
                yield _cells(view, column)


def _cells(view, column):
    model = view.model()
    for row in range(min(model.rowCount(), MOST)):
        index = model.index(row, column)
        if isinstance(whole := index.data(), str):
            yield whole, shown_in(view, index)


def shown_in(view, index):
    """The delegate's text, and then what Qt cuts from that."""
    option = QStyleOptionViewItem()
    option.rect, option.fontMetrics = view.visualRect(index), view.fontMetrics()
    if isinstance(view, QListView) and not view.horizontalScrollBar().isVisible():
        option.rect = option.rect.intersected(view.viewport().rect().adjusted(0, -9999, 0, 9999))
    view.itemDelegateForIndex(index).initStyleOption(option, index)
    room, mode = option.rect.width() - 6, Qt.TextElideMode(view.textElideMode())
    lines = option.text.split("\u2028")
    # Qt leaves out the lines that a cell is too low for.
    while (
        lines[1:] and view.fontMetrics().size(0, "\n".join(lines)).height() > option.rect.height()
    ):
        lines.pop()
    return "\n".join(view.fontMetrics().elidedText(line, mode, room) for line in lines)
