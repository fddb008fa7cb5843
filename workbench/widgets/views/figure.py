"""The widgets of pictures that matplotlib draws, and the canvas that they zoom and pan on."""

import gc
from collections.abc import Callable
from functools import cache, partial

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QGuiApplication,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QWheelEvent,
)
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from algorithms.core.messages import Translatable, _
from algorithms.data.dataset import Dataset
from algorithms.views.plot import Axis, Plot
from workbench.drawing.geometry import AxesTransform, AxisLimits, Frame, Hit, zoomed
from workbench.drawing.palette import LIGHT
from workbench.drawing.plot import draw_plot
from workbench.drawing.rendering import Drawing, figure_bytes, render
from workbench.widgets.fonts import text_zoom
from workbench.widgets.views.background import RENDER_POOL, BackgroundTask
from workbench.widgets.views.base import SavableWidget, ViewWidget, Writer
from workbench.widgets.views.controls import short_tip, theme_of, tool_button

ZOOM_STEP = 1.4
_DRAG_PIXELS = 4
_REDRAWS = (
    QEvent.Type.Resize,
    QEvent.Type.PaletteChange,
    QEvent.Type.FontChange,
    QEvent.Type.DevicePixelRatioChange,
)
_ARROWS = {
    Qt.Key.Key_Left: (-0.15, 0.0),
    Qt.Key.Key_Right: (0.15, 0.0),
    Qt.Key.Key_Up: (0.0, 0.15),
    Qt.Key.Key_Down: (0.0, -0.15),
}

_MIN_SAVED_SIZE = (480, 320)


class Canvas(QWidget):
    """While a new frame is drawn, the last one is shown, stretched to the new zoom."""

    drawn = Signal()
    failed = Signal(object)
    clicked = Signal(object)  # a Hit, or None
    zoomed = Signal()

    def __init__(self, zooms: tuple[bool, bool] = (True, True)) -> None:
        super().__init__()
        self.zooms = zooms  # along x and along y
        self.frame: Frame | None = None
        self.zoom: AxisLimits | None = None
        self.draw: Drawing | None = None
        self._image = QImage()
        self._is_stale = False
        self._version = self._shown_version = 0  # counts the changes of axes
        self._hit: Hit | None = None
        self._pressed: QPointF | None = None
        self._last = QPointF()
        self._has_dragged = False
        self._rendering = BackgroundTask(self, RENDER_POOL)
        self._rendering.done.connect(self._show_frame)
        self._rendering.failed.connect(self.failed)
        self.setMouseTracking(True)
        self.setMinimumSize(120, 90)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    @property
    def is_settled(self) -> bool:
        """Whether the frame on show is the one last asked for."""
        return self.frame is not None and not (self._is_stale or self._rendering.is_busy)

    @property
    def mapping(self) -> AxesTransform | None:
        """None until a frame with the present axes has arrived."""
        if self.frame is None or self._shown_version != self._version:
            return None
        return AxesTransform(self.frame.mapping.box, self.zoom or self.frame.home)

    def show_drawing(self, draw: Drawing, *, same_axes: bool = False) -> None:
        self.draw = draw
        if not same_axes:
            self._version += 1
            self.zoom = None
            self.zoomed.emit()
        self._redraw()

    def show_image_of(self, earlier: "Canvas") -> None:
        """Show another's image until the first frame comes, so that nothing flickers."""
        self._image = earlier._image

    def fit(self) -> None:
        self._set_zoom(None)

    def magnify(
        self, factor: float, about: QPointF | None = None, shift: tuple[float, float] = (0, 0)
    ) -> None:
        if not (self.frame and (mapping := self.mapping)):
            return
        about = about or QRectF(*mapping.box).center()
        pivot, home = mapping.to_values(about.x(), about.y()), self.frame.home
        x, y = (
            zoomed(mapping.limits[i], home[i], factor, pivot[i], shift[i], self.frame.min_span[i])
            if free
            else home[i]
            for i, free in enumerate(self.zooms)
        )
        self._set_zoom(None if (x, y) == home else (x, y))

    def drag(self, start: QPointF, last: QPointF, now: QPointF, event: QMouseEvent) -> None:
        if self.zoom and (mapping := self.mapping):
            moved = now - last
            self.magnify(1, shift=(-moved.x() / mapping.box[2], moved.y() / mapping.box[3]))

    def end_drag(self) -> None:
        """A drag has ended."""

    def paint_over(self, painter: QPainter, mapping: AxesTransform) -> None:
        """Draw what follows the pointer too closely to wait for a frame."""

    def sizeHint(self) -> QSize:
        return QSize(420, 320)

    def event(self, event: QEvent) -> bool:
        if event.type() in _REDRAWS:
            self._redraw()
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        # Starting here spares a hidden picture the work, and a shown one a first wrong size.
        theme = theme_of(self)
        if self._is_stale and self.draw:
            self._is_stale = False
            size, ratio = (self.width(), self.height()), self.devicePixelRatioF()
            work = partial(render, self.draw, size, theme, ratio, self.zoom, text_zoom())
            version = self._version
            self._rendering.start(lambda: (version, work()))
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.paper)
            painter.drawImage(0, 0, self._image)
            if self.frame and (mapping := self.mapping):
                if mapping.limits != self.frame.mapping.limits:
                    self._paint_stretched(painter, self.frame, mapping)
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                if self._hit and self._hit.place:
                    painter.setPen(QPen(QColor(theme.ink), 1.6))
                    painter.drawEllipse(QPointF(*mapping.to_pixels(*self._hit.place)), 7, 7)
                self.paint_over(painter, mapping)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not any(self.zooms):
            event.ignore()
            return
        self.magnify(ZOOM_STEP ** (event.angleDelta().y() / 120), event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text() in ("+", "=", "-"):
            self.magnify(1 / ZOOM_STEP if event.text() == "-" else ZOOM_STEP)
        elif event.text() == "0":
            self.fit()
        elif self.zoom and event.key() in _ARROWS:
            self.magnify(1, shift=_ARROWS[Qt.Key(event.key())])
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = self._last = event.position()
        self._has_dragged = False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        now = event.position()
        if self._pressed is None:
            self._hover(self._hit_at(now))
            tip = short_tip(self._hit.tip if self._hit else "")
            QToolTip.showText(event.globalPosition().toPoint(), tip, self)
        elif self._has_dragged or (now - self._pressed).manhattanLength() >= _DRAG_PIXELS:
            self._has_dragged = True
            self._hover(None)
            self.drag(self._pressed, self._last, now, event)
            self._last = now

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, self._pressed = self._pressed, None
        if pressed is not None and self._has_dragged:
            self.end_drag()
        elif pressed is not None and event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(self._hit_at(event.position()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.fit()

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def _hit_at(self, place: QPointF) -> Hit | None:
        if self.frame and self.mapping == self.frame.mapping:
            return self.frame.hit(place.x(), place.y())
        return None

    def _hover(self, hit: Hit | None) -> None:
        if hit != self._hit:
            self._hit = hit
            self.update()

    def _set_zoom(self, limits: AxisLimits | None) -> None:
        if limits != self.zoom:
            self.zoom = limits
            self.zoomed.emit()
            self._redraw()

    def _redraw(self) -> None:
        self._is_stale = True
        self.update()

    def _show_frame(self, versioned: tuple[int, Frame]) -> None:
        self._shown_version, self.frame = versioned
        height, width, _channels = self.frame.pixels.shape
        self._image = QImage(self.frame.pixels.data, width, height, QImage.Format.Format_RGBA8888)
        self._image = self._image.convertToFormat(QImage.Format.Format_RGB32)
        self._image.setDevicePixelRatio(self.frame.ratio)
        self._hit = None
        self.update()
        self.drawn.emit()

    def _paint_stretched(self, painter: QPainter, frame: Frame, mapping: AxesTransform) -> None:
        (left, right), (bottom, top) = frame.mapping.limits
        corners = QPointF(*mapping.to_pixels(left, top)), QPointF(*mapping.to_pixels(right, bottom))
        source = QRectF(*(side * frame.ratio for side in mapping.box))
        painter.setClipRect(QRectF(*mapping.box))
        painter.fillRect(self.rect(), theme_of(self).paper)
        painter.drawImage(QRectF(*corners), self._image, source)
        painter.setClipping(False)


class PictureWidget(SavableWidget):
    pool = RENDER_POOL

    def export(self, file_format: str) -> Callable[[], bytes]:
        """What makes the file's content, away from the window's thread."""
        raise NotImplementedError

    def copy(self) -> None:
        png = self.export("png")
        self.in_background(lambda: QImage.fromData(png()), self._put_on_clipboard)

    def writer(self, file_format: str) -> Writer:
        content = self.export(file_format)
        return lambda file: file.write(content())

    def open_rows(self, take: Callable[[], Dataset], title: str) -> None:
        self.in_background(take, lambda rows: self.rows_opened.emit(rows, title))

    def _put_on_clipboard(self, image: QImage) -> None:
        QGuiApplication.clipboard().setImage(image)
        self.hint.setText(_("Copied"))


class FigureWidget(PictureWidget):
    def __init__(self, title: Translatable, canvas: Canvas | None = None) -> None:
        self.canvas = canvas or Canvas()
        super().__init__(title, self.canvas)
        self.fit_button = tool_button(_("Fit"), _("Show the whole picture"), self.canvas.fit)
        self.buttons.addWidget(self.fit_button)
        self.fit_button.hide()
        self.canvas.zoomed.connect(self._offer_fit)
        self.canvas.failed.connect(self.show_error)

    def restore_state(self, earlier: ViewWidget) -> None:
        if isinstance(earlier, FigureWidget):
            self.canvas.show_image_of(earlier.canvas)

    def saved_drawing(self) -> Drawing:
        assert self.canvas.draw is not None
        return self.canvas.draw

    def saved_size(self) -> tuple[int, int]:
        return max(self.canvas.width(), _MIN_SAVED_SIZE[0]), max(
            self.canvas.height(), _MIN_SAVED_SIZE[1]
        )

    def export(self, file_format: str) -> Callable[[], bytes]:
        return partial(
            figure_bytes, self.saved_drawing(), self.saved_size(), file_format, self.canvas.zoom
        )

    def _offer_fit(self) -> None:
        self.fit_button.setVisible(self.canvas.zoom is not None)


class PlotWidget(FigureWidget):
    def __init__(self, view: Plot) -> None:
        super().__init__(view.title)
        self.show_plot(view)

    def show_plot(self, view: Plot) -> None:
        """Replace the plot without a blank moment."""
        self.title = str(view.title)
        self.canvas.setAccessibleName(self.title)
        self.canvas.show_drawing(partial(draw_plot, view))


@cache
def warm_up() -> None:
    """Load matplotlib and its fonts in the background, before the first picture needs them."""
    RENDER_POOL.submit(
        render, partial(draw_plot, Plot("", Axis("x"), Axis("y"), ())), _MIN_SAVED_SIZE, LIGHT
    )
    # A full collection stops every thread; with the libraries' objects set aside it is brief.
    gc.freeze()
    RENDER_POOL.submit(gc.freeze)
