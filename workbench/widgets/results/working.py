"""The Working page: computed on demand, for all of a small table or one part of a large one."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QSpinBox, QWidget

from algorithms.core.messages import N_, Message, _
from algorithms.data.dataset import Dataset
from algorithms.schemes.scheme import Focus
from algorithms.views.step import Step
from workbench.jobs.pool import Latest
from workbench.widgets.controls import column, label, quiet, row
from workbench.widgets.notice import Notice
from workbench.widgets.views.steps import StepsWidget
from workbench.workspace.session import Session

TITLE = Message("Working")

# Each part's name, and the number that people give to the one that `Focus` calls 0.
_PARTS = {"node": (N_("Node"), 0), "row": (N_("Row"), 1), "step": (N_("Step"), 0)}


class WorkingPage(QWidget):
    """`compute(subject, focus)` runs in a worker and returns the steps."""

    asking = Signal(bool)  # whether a question is open on this page, and the page is in sight

    def __init__(
        self,
        session: Session,
        compute: Callable[[Any, Focus], list[Step]],
        subject: object,
        focuses: tuple[str, ...],
        data: Dataset | None,
    ) -> None:
        super().__init__()
        self._session, self._compute, self._subject = session, compute, subject
        self._job = Latest(session.jobs, self)
        self._queries: Dataset | None = None
        self.parts: dict[str, QSpinBox] = {}
        choices = row()
        for part in focuses:
            if part in _PARTS:
                name, first = _PARTS[part]
                box = QSpinBox(minimum=first - 1, maximum=2**31 - 1)
                box.setKeyboardTracking(False)
                box.setValue(box.minimum())
                box.setSpecialValueText(_("From the start"))
                box.setAccessibleName(_(name))
                box.valueChanged.connect(self._ask)
                self.parts[part] = box
                choices.addLayout(row(label(_(name)), box))
        choices.addStretch()
        self.notice, self.steps = Notice(), StepsWidget(data)
        self.steps.answered.connect(session.set_answers)
        self.steps.asking_changed.connect(self._tell_if_asking)
        self._was_asking = False
        layout = column(choices, self.notice)
        layout.addWidget(self.steps, 1)
        self.setLayout(layout)
        self._ask()

    def aim(self, *, node: int | None = None, queries: Dataset | None = None) -> None:
        """Show the working of one node, or of rows to predict."""
        self._queries = queries
        for part, box in self.parts.items():
            with quiet(box):
                box.setValue(node if part == "node" and node is not None else box.minimum())
        self._ask()

    def showEvent(self, event: QShowEvent) -> None:
        self._tell_if_asking()

    def hideEvent(self, event: QHideEvent) -> None:
        self._tell_if_asking()

    def _tell_if_asking(self) -> None:
        if (is_asking := self.isVisible() and self.steps.is_asking) != self._was_asking:
            self._was_asking = is_asking
            self.asking.emit(is_asking)

    def _ask(self) -> None:
        chosen = {
            part: box.value() - _PARTS[part][1]
            for part, box in self.parts.items()
            if box.value() > box.minimum()
        }
        self._job.submit(
            self._compute,
            self._subject,
            Focus(**chosen, queries=self._queries),
            done=self._show,
            failed=self.notice.complain,
            title=Message("Making the working"),
        )

    def _show(self, steps: list[Step]) -> None:
        self.notice.hide()
        if not steps:
            self.notice.tell(Message("There are no steps to show for this."))
        self.steps.show_steps(steps, self._session.workspace.answers)
