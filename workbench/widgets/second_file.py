"""Reading a test set or a file to label, with the same preview as any other doubtful file."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from algorithms.core.messages import Message
from algorithms.data import notes
from algorithms.data.dataset import Dataset
from algorithms.data.loading import read
from algorithms.data.reading import AUTOMATIC, ReadChoices, Reading
from workbench.jobs.pool import Jobs, Latest
from workbench.widgets import dialogs

# Its last argument says whether `load(path)` alone would give these rows.
Use = Callable[[Dataset, Path, bool], object]


class SecondFile(QObject):
    def __init__(self, jobs: Jobs, parent: QWidget, title: str, use: Use) -> None:
        super().__init__(parent)
        self._jobs, self._parent, self._title, self._use = jobs, parent, title, use
        self.reading = Latest(jobs, self)

    def choose(self) -> None:
        if path := dialogs.data_file_to_open(self._parent, self._title):
            title = Message("Opening {name}", name=path.name)
            self.reading.submit(read, path, done=partial(self._look_over, path), title=title)

    def _look_over(self, path: Path, reading: Reading) -> None:
        def use(reading: Reading, choices: ReadChoices) -> None:
            self._use(reading.data, path, choices == AUTOMATIC)

        if not reading.doubtful:
            use(reading, AUTOMATIC)
            if reading.notes:
                self._jobs.noted.emit(notes.about(path.name, reading.notes))
            return
        from workbench.widgets.opening.preview import Preview

        reader = partial(read, path)
        preview = Preview(self._jobs, reader, path.name, AUTOMATIC, self._parent, reading)
        preview.chosen.connect(use)
        preview.open()
