"""Pictures that matplotlib saves; those on a canvas; and a Plot, which needs no more."""

import gc
from collections.abc import Callable
from functools import cache, partial

from PySide6.QtGui import QGuiApplication, QImage

from algorithms.core.messages import Translatable, _
from algorithms.data.dataset import Dataset
from algorithms.views.plot import Axis, Plot
from workbench.drawing.palette import LIGHT
from workbench.drawing.rendering import Drawing, drawing, figure_bytes, render
from workbench.widgets.views.base import SavableWidget, ViewWidget, Writer
from workbench.widgets.views.canvas import Canvas
from workbench.widgets.views.controls import tool_button
from workbench.widgets.views.errands import PAINTER

_LEAST_SAVED = (480, 320)


class PictureWidget(SavableWidget):
    pool = PAINTER

    def export(self, form: str) -> Callable[[], bytes]:
        """What makes the file's content, away from the window's thread."""
        raise NotImplementedError

    def copy(self) -> None:
        png = self.export("png")
        self.in_background(lambda: QImage.fromData(png()), self._put_on_clipboard)

    def writer(self, form: str) -> Writer:
        content = self.export(form)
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
        self.canvas.failed.connect(self.complain)

    def carry_on_from(self, earlier: ViewWidget) -> None:
        if isinstance(earlier, FigureWidget):
            self.canvas.stand_in(earlier.canvas)

    def saved_drawing(self) -> Drawing:
        assert self.canvas.draw is not None
        return self.canvas.draw

    def saved_size(self) -> tuple[int, int]:
        return max(self.canvas.width(), _LEAST_SAVED[0]), max(self.canvas.height(), _LEAST_SAVED[1])

    def export(self, form: str) -> Callable[[], bytes]:
        return partial(
            figure_bytes, self.saved_drawing(), self.saved_size(), form, self.canvas.zoom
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
        self.canvas.show_drawing(drawing("plot", view))


@cache
def warm_up() -> None:
    """Load matplotlib and its fonts in the background, before the first picture needs them."""
    PAINTER.submit(render, drawing("plot", Plot("", Axis("x"), Axis("y"), ())), _LEAST_SAVED, LIGHT)
    # A full collection stops every thread; with the libraries' objects set aside it is brief.
    gc.freeze()
    PAINTER.submit(gc.freeze)
