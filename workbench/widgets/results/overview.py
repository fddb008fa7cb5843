"""The page that a result opens on: a sentence, the main figures and the main picture."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QSizePolicy, QWidget

from algorithms.core.messages import Message, _
from algorithms.runs.overview import KeyFigure, Overview
from algorithms.views.base import Panels
from workbench.widgets.controls import as_widget, column, label, row, scroll_area, tooltip
from workbench.widgets.fonts import fixed_width_font
from workbench.widgets.results.groups import TABLES, group_of
from workbench.widgets.views.controls import paragraph

OVERVIEW = Message("Overview")

# Widths in lines of text, so that they follow the zoom.
_CARD_WIDTH, _LEAST_PICTURE, _ROOMY_PICTURE = 12.5, 26, 40
_OUTPUT_COLUMNS = 120  # Weka's table by class, with the names of the classes


class OverviewPage(QWidget):
    """On a wide screen, Weka's output stands beside the picture."""

    def __init__(
        self, overview: Overview, picture: QWidget | None, make_output: Callable[[], QWidget]
    ) -> None:
        super().__init__()
        self.picture, self._make_output = picture, make_output
        self.output: QWidget | None = None
        view = overview.picture
        self._needs_width = view is None or isinstance(view, Panels) or group_of(view) == TABLES
        self.sentence = paragraph(overview.sentence or "", "lead")
        self.cautions = paragraph(" ".join(map(str, overview.cautions)), "caution")
        self.cards = [FigureCard(figure) for figure in overview.figures]
        self._cards = row(*self.cards, None)
        self._strip = scroll_area()
        self._strip.setWidget(as_widget(self._cards))
        self._main = row()
        self._body = row(self._strip, self._main, grow=self._main)
        self._body.setSpacing(10)
        self.setLayout(column(self.sentence, self.cautions, self._body, grow=self._body))
        if picture:
            picture.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            self._main.addWidget(picture, 1)
        for part, has_content in (
            (self.sentence, overview.sentence),
            (self.cautions, overview.cautions),
            (self._strip, self.cards),
        ):
            part.setHidden(not has_content)

    def resizeEvent(self, event: QResizeEvent) -> None:
        line = self.fontMetrics().height()
        room = self.width() - _CARD_WIDTH * line
        self._place_cards(not self._needs_width and room >= _LEAST_PICTURE * line)
        text_width = QFontMetrics(fixed_width_font()).horizontalAdvance("0" * _OUTPUT_COLUMNS)
        roomy = _ROOMY_PICTURE * line * (2 if self._needs_width else 1)
        shows_output = not self.picture or room - text_width >= roomy
        if shows_output and not self.output:
            self.output = self._make_output()
            self._main.addWidget(self.output)
        if self.output:
            self.output.setVisible(shows_output)
            self.output.setMinimumWidth(text_width if self.picture else 0)

    def _place_cards(self, beside: bool) -> None:
        """Beside a picture, which needs height; above a table, which needs width."""
        across, down = QBoxLayout.Direction.LeftToRight, QBoxLayout.Direction.TopToBottom
        self._body.setDirection(across if beside else down)
        self._cards.setDirection(down if beside else across)
        for place in range(len(self.cards)):
            self._cards.setStretch(place, not beside)
        self._cards.setStretch(len(self.cards), beside)
        self._strip.setMinimumSize(0, 0)
        self._strip.setMaximumSize(self.maximumSize())
        if beside:
            self._strip.setFixedWidth(round(_CARD_WIDTH * self.fontMetrics().height()))
        elif self.cards:
            self._strip.setFixedHeight(self._cards.heightForWidth(self.width()))


class FigureCard(QFrame):
    def __init__(self, figure: KeyFigure) -> None:
        super().__init__()
        self.setObjectName("figure")
        self.setAccessibleName(str(figure))
        value = label(figure.text, "figure")
        value.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        top = row(value, None)
        if figure.beats is not None:
            mark = label("✓" if figure.beats else "✗", "good" if figure.beats else "caution")
            meaning = (
                _("Better than the baseline") if figure.beats else _("No better than the baseline")
            )
            mark.setAccessibleName(meaning)
            self.setToolTip(tooltip(meaning))
            top.addWidget(mark)
        lines = column(label(figure.name, "muted", wrap=True), top)
        if figure.baseline:
            lines.addWidget(label(figure.baseline, "small", wrap=True))
        lines.setAlignment(Qt.AlignmentFlag.AlignTop)
        lines.setContentsMargins(10, 6, 8, 6)
        lines.setSpacing(0)
        self.setLayout(lines)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
