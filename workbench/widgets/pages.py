"""Pages behind a wrapping row of buttons. Each is built when it is first shown."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QBoxLayout,
    QButtonGroup,
    QPushButton,
    QSizePolicy,
    QStackedWidget,
    QWidget,
)

from algorithms.core.formats import shortened
from algorithms.core.messages import Translatable
from algorithms.data.dataset import Dataset
from algorithms.views.base import View
from algorithms.views.table import Rows
from workbench.widgets.controls import FlowLayout, button, clear_layout, column
from workbench.widgets.dialogs import show_in_window
from workbench.widgets.views.factory import view_widget

Page = tuple[Translatable, Callable[[], QWidget]]

_LONGEST_TITLE = 36


def view_pages(views: Sequence[View], make: Callable[[View], QWidget] = view_widget) -> list[Page]:
    return [(view.title, partial(make, view)) for view in views]


def show_rows(parent: QWidget, data: Dataset, title: Translatable) -> None:
    show_in_window(parent, title, view_widget(Rows(title, data)), (820, 480))


class Pages(QWidget):
    chosen = Signal()  # by the user

    def __init__(
        self, pages: Sequence[Page] = (), buttons_in: QBoxLayout | None = None, role: str = "page"
    ) -> None:
        """The buttons go above the pages, unless another place is given."""
        super().__init__()
        self._role = role
        self._pages: list[Page] = []
        self._built: dict[int, QWidget] = {}
        self.buttons: list[QPushButton] = []
        self._group = QButtonGroup(self)
        self._flow = FlowLayout()
        self._stack = QStackedWidget()
        # A page's wishes must not push the window past the screen.
        self._stack.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        layout = column()
        if buttons_in is None:
            layout.addLayout(self._flow)
        else:
            buttons_in.addLayout(self._flow, 1)
        layout.addWidget(self._stack, 1)
        self.setLayout(layout)
        self.set_pages(pages)

    @property
    def current(self) -> QWidget | None:
        return self._stack.currentWidget()

    @property
    def current_title(self) -> Translatable | None:
        place = self._group.checkedId()
        return self._pages[place][0] if place >= 0 else None

    def set_pages(self, pages: Sequence[Page], first: Translatable | None = None) -> None:
        for old in self.buttons:
            self._group.removeButton(old)
        clear_layout(self._flow)
        for widget in self._built.values():
            self._stack.removeWidget(widget)
            widget.deleteLater()
        self._pages, self._built, self.buttons = list(pages), {}, []
        for place, (title, _make) in enumerate(pages):
            made = button(
                shortened(str(title), _LONGEST_TITLE), partial(self._choose, place), self._role
            )
            made.setCheckable(True)
            self._group.addButton(made, place)
            self.buttons.append(made)
            self._flow.addWidget(made)
            if len(pages) == 1:
                made.hide()
        if pages:
            self.open_titled(first)

    def open_titled(self, title: Translatable | None) -> QWidget:
        """Open the page with this title, or else the first."""
        titles = [each for each, _make in self._pages]
        return self.open(titles.index(title) if title in titles else 0)

    def open(self, place: int) -> QWidget:
        self.buttons[place].setChecked(True)
        self._stack.setCurrentWidget(page := self.page(place))
        return page

    def page(self, place: int) -> QWidget:
        """Built if need be, but not opened."""
        if place not in self._built:
            self._built[place] = self._pages[place][1]()
            self._stack.addWidget(self._built[place])
        return self._built[place]

    def _choose(self, place: int) -> None:
        self.open(place)
        self.chosen.emit()


class Container(QWidget):
    """Holds one widget at a time, which can be given up for another."""

    def __init__(self) -> None:
        super().__init__()
        self._layout = column()
        self.content: QWidget | None = None
        self.setLayout(self._layout)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def set_content(self, content: QWidget | None) -> None:
        clear_layout(self._layout)
        self.content = content
        if content:
            self._layout.addWidget(content)
            content.show()
