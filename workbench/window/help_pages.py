"""The Help menu's pages."""

from PySide6.QtWidgets import QScrollArea, QWidget

from algorithms.core.messages import N_, Message, _
from algorithms.schemes import catalogue, choosing
from algorithms.views.table import Table
from workbench.widgets.controls import as_widget, column, label
from workbench.widgets.dialogs import show_in_window
from workbench.widgets.views.factory import view_widget

_GUIDE = {
    N_("Open your data"): N_(
        "Drop a file on the window, or use Open file: ARFF, CSV, Excel, JSON, SPSS, Stata, "
        "baskets, SQLite and more. You can also paste a table or type one in."
    ),
    N_("Prepare it"): N_(
        "On Preprocess, click an attribute to see its figures. Choose a filter and press Apply. "
        "Every change is a step in the history, and can be undone."
    ),
    N_("Run a scheme"): N_(
        "On Classify, Cluster or Associate, press Choose and type a few letters. Click the option "
        "line to set options or to paste a Weka command line. Then press Start."
    ),
    N_("Look closer"): N_(
        "A result opens on its Overview, with Weka output beside it. Working shows the calculation "
        "step by step, and Predict answers for a new row. Select several results to compare them."
    ),
    N_("Hand it in"): N_(
        "File > Lab report makes a Word, PDF or HTML file from the results that you choose. "
        "Your workspace is saved automatically, and the start page offers it again."
    ),
}


def show_guide(parent: QWidget) -> None:
    page = column(margin=12)
    for heading, text in _GUIDE.items():
        page.addWidget(label(_(heading), "heading"))
        page.addWidget(label(_(text), wrap=True))
        page.addSpacing(8)
    page.addStretch()
    scroll = QScrollArea(widgetResizable=True)
    scroll.setWidget(as_widget(page))
    show_in_window(parent, Message("Getting started"), scroll, (620, 460))


def show_schemes(parent: QWidget) -> None:
    rows = [
        (choosing.title(each), _(each.task), each.package, _(choosing.summary(each)))
        for each in sorted(catalogue.named(), key=lambda each: each.place)
    ]
    headers = (Message("Scheme"), Message("Task"), Message("In Weka"), Message("What it does"))
    table = Table.of_rows(Message("All schemes"), headers, rows)
    show_in_window(parent, table.title, view_widget(table), (1100, 640))


def show_about(parent: QWidget) -> None:
    from workbench.window.about import AboutDialog

    AboutDialog(parent).open()
