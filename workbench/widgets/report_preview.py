"""The pages of the lab report, which follow each change to it."""

from collections.abc import Callable

from PySide6.QtCore import QRect, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from algorithms.core.messages import PukekoError, _
from workbench.drawing.documents import layout
from workbench.drawing.report.lab import Report
from workbench.jobs.pool import JobPool, LatestJob
from workbench.widgets.controls import named
from workbench.widgets.report_file import preview_pages

_PAUSE_MILLISECONDS = 500  # in typing, after which the pages are made again
_DOTS_PER_INCH = 110
_GAP = 10


class Preview(QScrollArea):
    counted = Signal(int)  # of pages
    failed = Signal(object)

    def __init__(self, jobs: JobPool, report: Callable[[], Report]) -> None:
        super().__init__(widgetResizable=True)
        named(self, _("Preview"))
        self.sheets = _Sheets()
        self.setWidget(self.sheets)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self._report, self._job = report, LatestJob(jobs, self)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._start)
        self._timer.start(0)

    @property
    def is_current(self) -> bool:
        return not (self._timer.isActive() or self._job.busy)

    def refresh(self) -> None:
        self._timer.start(_PAUSE_MILLISECONDS)

    def stop(self) -> None:
        self._timer.stop()
        self._job.cancel()

    def _start(self) -> None:
        if self._job.busy:  # a second job would take a second worker
            self.refresh()
            return
        dots = _DOTS_PER_INCH * self.devicePixelRatioF()
        self._job.submit(preview_pages, self._report(), dots, done=self._show, failed=self._fail)

    def _show(self, answer: tuple[list[bytes], int]) -> None:
        self.sheets.show_pages(answer[0])
        self.counted.emit(answer[1])

    def _fail(self, error: PukekoError) -> None:
        self.sheets.show_pages([])
        self.failed.emit(error)


class _Sheets(QWidget):
    """The pages down one column, as wide as there is room. Only those in view are decoded."""

    def __init__(self) -> None:
        super().__init__()
        self.pages: list[bytes] = []
        self._decoded: dict[int, QPixmap] = {}

    def show_pages(self, pages: list[bytes]) -> None:
        self.pages, self._decoded = pages, {}
        self._fit_height()
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._decoded = {}
        self._fit_height()

    def paintEvent(self, event: QPaintEvent) -> None:
        size = self._page_size()
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), QColor(128, 128, 128, 70))
            for number in range(len(self.pages)):
                box = QRect(
                    _GAP, _GAP + number * (size.height() + _GAP), size.width(), size.height()
                )
                if box.intersects(event.rect()):
                    painter.drawPixmap(box, self._page(number))
                elif not box.intersects(self.visibleRegion().boundingRect()):
                    self._decoded.pop(number, None)

    def _page(self, number: int) -> QPixmap:
        if number not in self._decoded:
            (whole := QPixmap()).loadFromData(self.pages[number])
            size = self._page_size() * self.devicePixelRatioF()
            smooth = Qt.TransformationMode.SmoothTransformation
            self._decoded[number] = whole.scaled(size, mode=smooth)
        return self._decoded[number]

    def _page_size(self) -> QSize:
        width = max(self.width() - 2 * _GAP, 1)
        return QSize(width, round(width * layout.PAGE_HEIGHT / layout.PAGE_WIDTH))

    def _fit_height(self) -> None:
        self.setMinimumHeight(len(self.pages) * (self._page_size().height() + _GAP) + _GAP)
