"""Collecting garbage on the window's thread, between events.

Left alone, Python collects on whichever thread is allocating. It would destroy Qt objects on a
thread that is not theirs, or in the middle of a call into Qt, and either can crash.
"""

import gc

from PySide6.QtCore import QObject, QTimer

_PAUSE_MS = 500
_YOUNG, _ALL = 1, 2


class GarbageCollector(QTimer):
    """Stands in for Python's own collector for as long as `parent` lives."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, interval=_PAUSE_MS)
        gc.disable()
        self.destroyed.connect(lambda: gc.enable())
        self.timeout.connect(_collect)
        self.start()


def _collect() -> None:
    counts, limits = gc.get_count(), gc.get_threshold()
    if counts[0] > limits[0]:
        gc.collect(_ALL if counts[2] > limits[1] else _YOUNG)
