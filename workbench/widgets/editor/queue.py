"""Edits in the order that they were made, each planned on the data as the one before left it."""

from collections import deque
from collections.abc import Callable, Sequence
from typing import TypeAlias

from PySide6.QtCore import QObject, QTimer, Signal

from algorithms.core.messages import PukekoError
from algorithms.data.dataset import Dataset
from algorithms.filters.base import Filter
from workbench.widgets.notice import Action
from workbench.workspace.session import Session

Plan: TypeAlias = Callable[[Dataset], Sequence[Filter]]


class EditQueue(QObject):
    """One edit's failure does not cost the cells that were typed after it."""

    began = Signal()
    emptied = Signal()
    failed = Signal(object, object)  # the PukekoError, and Actions that would mend it

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        # Each with its remedies, and whether it is the first of its edit.
        self._plans: deque[tuple[Plan, Sequence[Action], bool]] = deque()
        self._is_working = False
        # After the session has taken in a step, and also after one that was stopped.
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._advance)
        session.jobs.changed.connect(self._timer.start)

    @property
    def is_busy(self) -> bool:
        return self._is_working

    def add(self, *plans: Plan, remedies: Sequence[Action] = ()) -> None:
        """The plans of one edit."""
        self._plans += ((plan, remedies, not place) for place, plan in enumerate(plans))
        self._is_working = True
        self._timer.start()
        self.began.emit()

    def undo(self) -> None:
        """Take back the last edit, whether it is waiting, under way or made."""
        was_waiting = False
        while self._plans and not was_waiting:
            _plan, _remedies, was_waiting = self._plans.pop()
        if not was_waiting:
            self._session.undo()
        if not self._plans:
            self._advance()

    def clear(self) -> None:
        self._plans.clear()
        self._timer.start()

    def _advance(self) -> None:
        while self._plans and not self._session.is_changing:
            self._start(*self._plans.popleft()[:2])
        if self._is_working and not self._session.is_changing:
            self._is_working = False
            self.emptied.emit()

    def _start(self, plan: Plan, remedies: Sequence[Action]) -> None:
        def failed(error: PukekoError) -> None:
            self._session.log_error(error)
            self.failed.emit(error, remedies)

        try:
            steps = [] if self._session.data is None else plan(self._session.data)
        except PukekoError as error:
            failed(error)
            return
        for step in steps:
            self._session.apply(step, failed=failed)
