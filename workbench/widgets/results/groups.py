"""A result's pages as a few tabs, of which some hold a group of pages."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QBoxLayout, QWidget

from algorithms.core.messages import Message, Translatable
from algorithms.views.base import Alternatives, Panels, Text, View
from algorithms.views.table import Confusion, Rows, Table
from workbench.widgets.controls import column
from workbench.widgets.pages import Page, Pages

PICTURES, TABLES = Message("Pictures"), Message("Tables")

# A title and its pages. A group of one page goes by that page's title.
Group = tuple[Translatable, Sequence[Page]]


def group_of(view: View) -> Message:
    """By its kind alone, so that a new scheme's views find their place."""
    if isinstance(view, Alternatives | Panels):
        return TABLES if {*map(group_of, view.views)} == {TABLES} else PICTURES
    return TABLES if isinstance(view, Table | Rows | Confusion | Text) else PICTURES


def alone(page: Page) -> Group:
    return page[0], [page]


class GroupedPages(QWidget):
    """Pages are named by their own titles, whichever group holds them."""

    chosen = Signal()  # by the user

    def __init__(self, tabs_in: QBoxLayout) -> None:
        super().__init__()
        self.tabs = Pages(buttons_in=tabs_in, role="tab")
        self.tabs.chosen.connect(self.chosen)
        self._groups: list[Group] = []
        self.setLayout(column(self.tabs))

    @property
    def current(self) -> QWidget | None:
        page = self.tabs.current
        return page.current if isinstance(page, Pages) else page

    @property
    def current_title(self) -> Translatable | None:
        page = self.tabs.current
        return page.current_title if isinstance(page, Pages) else self.tabs.current_title

    @property
    def titles(self) -> list[Translatable]:
        return [title for _group, pages in self._groups for title, _make in pages]

    def set_groups(self, groups: Sequence[Group], first: Translatable | None = None) -> None:
        self._groups = [(title, pages) for title, pages in groups if pages]
        tabs = [
            pages[0] if len(pages) == 1 else (title, partial(self._group, pages, first))
            for title, pages in self._groups
        ]
        self.tabs.set_pages(tabs, tabs[self.place_of(first)][0] if tabs else None)

    def place_of(self, title: Translatable | None) -> int:
        """Of the tab that holds this page, or else 0."""
        holds = (any(each == title for each, _make in pages) for _group, pages in self._groups)
        return next((place for place, found in enumerate(holds) if found), 0)

    def open_titled(self, title: Translatable | None) -> QWidget:
        """Open the page with this title, or else the first."""
        page = self.tabs.open(self.place_of(title))
        return page.open_titled(title) if isinstance(page, Pages) else page

    def _group(self, pages: Sequence[Page], first: Translatable | None) -> Pages:
        group = Pages()
        group.set_pages(pages, first)
        group.chosen.connect(self.chosen)
        return group
