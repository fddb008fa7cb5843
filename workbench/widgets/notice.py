"""A message in place, with buttons for what to do about it. It never blocks the window."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QSizePolicy

from algorithms.core.formats import shortened
from algorithms.core.messages import PukekoError, Translatable, _
from algorithms.schemes.accepts import Offer, Refusal
from workbench.widgets.controls import (
    FlowLayout,
    button,
    clear_layout,
    column,
    label,
    row,
    small_button,
    tooltip,
)

Action = tuple[Translatable, Callable[[], object]]

_LONGEST_BUTTON = 80


class Notice(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("notice")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.message = label(wrap=True)
        self.message.setMinimumWidth(100)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._buttons, self._beside = FlowLayout(), row()
        close = small_button("✕", _("Close this message"), flat=True)
        close.clicked.connect(self.hide)
        text = column(self.message, self._buttons)
        layout = row(text, self._beside, margin=6, grow=text)
        layout.addWidget(close, alignment=Qt.AlignmentFlag.AlignTop)
        self.setLayout(layout)
        self.hide()

    def show_message(
        self,
        words: Translatable,
        actions: Sequence[Action] = (),
        *,
        fault: bool = False,
        longest: int = 600,
    ) -> None:
        self.message.setText(shortened(str(words), longest))
        clear_layout(self._buttons)
        clear_layout(self._beside)
        place = self._beside if len(actions) == 1 else self._buttons
        for text, action in actions:
            made = button(shortened(str(text), _LONGEST_BUTTON), partial(self._take, action))
            made.setToolTip(tooltip(text))
            place.addWidget(made)
        self.setProperty("fault", fault)
        self.style().polish(self)
        self.show()

    def show_error(
        self, error: PukekoError, follow: Callable[[Offer], object] | None = None
    ) -> None:
        """Show an error, with a refusal's fixes as buttons if there is a way to `follow` them."""
        fixes = error.fixes if isinstance(error, Refusal) else ()
        actions = [(fix.label, partial(follow, fix)) for fix in fixes] if follow else []
        self.show_message(error.message, actions, fault=True)

    def _take(self, action: Callable[[], object]) -> None:
        self.hide()
        action()
