"""The working on the whole screen, revealed a figure at a time by a clicker's keys."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QImage,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QWidget

from algorithms.core.messages import _
from algorithms.data.dataset import Dataset
from algorithms.views.base import View
from algorithms.views.reveal import stages
from algorithms.views.step import Step
from workbench.drawing.palette import LIGHT
from workbench.widgets.controls import small_button
from workbench.widgets.views.background import RENDER_POOL, BackgroundTask
from workbench.widgets.views.slide import Slide, image_box, picture_image

_KEY = Qt.Key
_FORWARD = (
    _KEY.Key_PageDown,
    _KEY.Key_Right,
    _KEY.Key_Down,
    _KEY.Key_Space,
    _KEY.Key_Return,
    _KEY.Key_Enter,
)
_BACK = (_KEY.Key_PageUp, _KEY.Key_Left, _KEY.Key_Up, _KEY.Key_Backspace)


class Presentation(QWidget):
    moved = Signal(int)  # to this step
    copy_wanted = Signal()

    def __init__(self, steps: Sequence[Step], data: Dataset | None, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled, False)
        self.setWindowTitle(_("Working"))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._steps, self._data = steps, data
        self.place = self._revealed = 0
        self._stages: list[Step] = []
        self.is_blank = self.is_picture_alone = False
        self.picture = QImage()
        self._wanted: tuple[View | None, QRectF] = None, QRectF()
        self.rendering = BackgroundTask(self, RENDER_POOL)
        self.rendering.done.connect(self._show_picture)
        self.close_button = small_button(_("Close"), flat=True)
        self.close_button.setStyleSheet(f"color: {LIGHT.muted}")
        self.close_button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.close_button.setParent(self)
        self.close_button.clicked.connect(self.close)
        self.go_to(0)

    @property
    def stage(self) -> Step:
        """What is on the screen."""
        return self._stages[self._revealed]

    def go_to(self, place: int, *, solved: bool = False) -> None:
        if not 0 <= place < len(self._steps):
            return
        step, earlier = self._steps[place], self._steps[place - 1].picture if place else None
        self.place, self._stages = place, stages(step, earlier)
        self._revealed = len(self._stages) - 1 if solved else 0
        self._lay_out()
        self.moved.emit(place)

    def forward(self) -> None:
        self._reveal(self._revealed + 1)

    def back(self) -> None:
        self._reveal(self._revealed - 1)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy_wanted.emit()
        elif act := self._actions(event).get(event.key()):
            # As in a slide show, the key that ends a blank screen does nothing else.
            if self.is_blank and event.key() != _KEY.Key_Escape:
                act = self._blank
            act()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.is_blank:
            self._blank()
        elif event.button() == Qt.MouseButton.LeftButton:
            self.forward()
        else:
            self.back()

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    def resizeEvent(self, event: QResizeEvent) -> None:
        hint = self.close_button.sizeHint()
        self.close_button.move(self.width() - hint.width() - 4, self.height() - hint.height() - 2)
        self._lay_out()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor("black" if self.is_blank else LIGHT.paper))
            if self.is_blank:
                return
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.slide.heading(self.stage, self._footer()).paint(painter, 0, 0)
            if not self._fills_with_picture:
                self.slide.content(self.stage).paint(painter, 0, 0)
            area = self._wanted[1]
            box = image_box(self.picture, area.width(), area.height())
            box.paint(
                painter, area.center().x() - box.width / 2, area.center().y() - box.height / 2
            )

    def _actions(self, event: QKeyEvent) -> dict[int, Callable[[], object]]:
        forward: Callable[[], None] = self.forward
        back: Callable[[], None] = self.back
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            forward, back = (partial(self.go_to, self.place + by, solved=True) for by in (1, -1))
        return {
            **dict.fromkeys(_FORWARD, forward),
            **dict.fromkeys(_BACK, back),
            **dict.fromkeys((_KEY.Key_B, _KEY.Key_Period), self._blank),
            _KEY.Key_A: partial(self.go_to, self.place, solved=True),
            _KEY.Key_P: self._enlarge_picture,
            _KEY.Key_Home: partial(self.go_to, 0),
            _KEY.Key_End: partial(self.go_to, len(self._steps) - 1, solved=True),
            _KEY.Key_Escape: self.close,
        }

    @property
    def _fills_with_picture(self) -> bool:
        return self.is_picture_alone and self.stage.picture is not None

    def _footer(self) -> str:
        parts = [_("Step {number} of {count}", number=self.place + 1, count=len(self._steps))]
        parts += [_("→ next, ← back")] + [_("P: the picture")] * (self.stage.picture is not None)
        return "    ·    ".join([*parts, _("Esc: leave")])

    def _reveal(self, count: int) -> None:
        if count < 0:
            self.go_to(self.place - 1, solved=True)
        elif count == len(self._stages):
            self.go_to(self.place + 1)
        else:
            self._revealed = count
            self._show()

    def _blank(self) -> None:
        self.is_blank = not self.is_blank
        self.close_button.setHidden(self.is_blank)
        self.update()

    def _enlarge_picture(self) -> None:
        self.is_picture_alone = not self._fills_with_picture and self.stage.picture is not None
        self._show()

    def _lay_out(self) -> None:
        self.slide = Slide.of(self._stages, self._data, self.font(), QSizeF(self.size()))
        self._show()

    def _show(self) -> None:
        stage, slide = self.stage, self.slide
        self.setAccessibleName("\n".join(map(str, (stage.title, *stage.formulas))))
        area = slide.whole_area if self._fills_with_picture else slide.picture_area
        wanted = None if area.isEmpty() else stage.picture, area
        if wanted != self._wanted and self.isVisible():
            if wanted[0] is not self._wanted[0]:
                self.picture = QImage()
            self._wanted = wanted
            self.rendering.start(
                lambda: (wanted, picture_image(wanted[0], area.size(), slide.unit))
            )
        self.update()

    def _show_picture(self, drawn: tuple[object, QImage]) -> None:
        if drawn[0] == self._wanted:
            self.picture = drawn[1]
            self.update()
