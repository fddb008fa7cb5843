"""Help > About: the version, the credits of the sample data, and the libraries' licences."""

from importlib.metadata import PackageNotFoundError, version

from PySide6.QtWidgets import QDialogButtonBox, QListWidget, QPlainTextEdit, QWidget

from algorithms.core.messages import _
from workbench.widgets.controls import column, label, named, resize_within_screen, row, splitter
from workbench.widgets.dialogs import Dialog
from workbench.widgets.fonts import fixed_width_font
from workbench.window.licences import notices


class AboutDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, _("About Pukeko"))
        texts = notices()
        icon = label()
        icon.setPixmap(parent.windowIcon().pixmap(64, 64))
        purpose = _("A workbench for data-mining labs. The Chinese translation is model-written.")
        words = column(label(_title(), "title"), label(purpose, wrap=True))
        heading = _("Credits and licences")
        self.titles = named(QListWidget(), heading)
        self.titles.addItems(list(texts))
        self.text = named(QPlainTextEdit(readOnly=True), heading)
        self.text.setFont(fixed_width_font())
        self.titles.currentTextChanged.connect(lambda title: self.text.setPlainText(texts[title]))
        self.titles.setCurrentRow(0)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        pages = splitter("", [220, 700], self.titles, self.text)
        top = row(icon, words, grow=words)
        self.setLayout(
            column(top, label(heading, "heading"), pages, buttons, margin=12, grow=pages)
        )
        resize_within_screen(self, 960, 600)


def _title() -> str:
    try:
        return f"Pukeko {version('pukeko')}"
    except PackageNotFoundError:  # run from a checkout
        return "Pukeko"
