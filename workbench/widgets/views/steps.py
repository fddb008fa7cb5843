"""The working, a step at a time, with its picture; and practice mode."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QStringListModel, Qt, QTimer, Signal
from PySide6.QtGui import (
    QGuiApplication,
    QHideEvent,
    QImage,
    QKeySequence,
    QPalette,
    QResizeEvent,
    QShortcut,
)
from PySide6.QtWidgets import (
    QCheckBox,
    QListView,
    QMenu,
    QScrollArea,
    QSplitter,
    QToolButton,
    QWidget,
)

from algorithms.core.messages import Message, _
from algorithms.data.dataset import Dataset
from algorithms.views.base import View
from algorithms.views.hierarchy import Tree
from algorithms.views.latex import step_latex
from algorithms.views.practice import Practice
from algorithms.views.printing import working_text
from algorithms.views.step import Step
from algorithms.views.table import BLANK
from workbench.drawing.documents.blocks import Block, Document
from workbench.drawing.documents.html import blocks_html, document_html
from workbench.drawing.labels import one_line
from workbench.drawing.report.views import step_blocks
from workbench.widgets.controls import (
    as_widget,
    combo,
    named,
    row,
    signals_blocked,
)
from workbench.widgets.isolation import Isolation
from workbench.widgets.views.background import RENDER_POOL
from workbench.widgets.views.base import SavableWidget, ViewWidget, Writer
from workbench.widgets.views.controls import tool_button
from workbench.widgets.views.dendrogram import DendrogramWidget
from workbench.widgets.views.factory import view_widget
from workbench.widgets.views.presentation import Presentation
from workbench.widgets.views.slide import copied_picture, step_image
from workbench.widgets.views.step_pages import LockedPage, QuestionPage, WorkedPage
from workbench.widgets.views.table_boxes import DataPane

PLAY_MILLISECONDS = 1600
_SIDE_BY_SIDE, _WITH_LIST = 640, 1100  # the widths from which these layouts fit
_MODE = "practice"  # kept among the answers, so that coming back does not show the figures
_DATA_SHARE = 0.34  # the most of the width that a lesson's table takes


class StepsWidget(SavableWidget):
    formats = ("html", "txt")
    pool = RENDER_POOL
    answered = Signal(str, object)  # the working's name, and what a workspace should keep of it
    asking_changed = Signal()

    def __init__(self, data: Dataset | None = None) -> None:
        """`data` is what the steps work on, shown under each question."""
        self._split = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        self.data_pane, self._data_area = DataPane(data), QScrollArea(widgetResizable=True)
        self._data_area.setWidget(self.data_pane)
        self._data_area.setFrameShape(QScrollArea.Shape.NoFrame)
        content = as_widget(row(self._data_area, self._split, grow=self._split))
        super().__init__(Message("Working"), content)
        self._data_area.hide()
        self.data_pane.setAutoFillBackground(False)
        self._isolation: Isolation | None = None
        self.presentation: Presentation | None = None
        self.steps: list[Step] = []
        self._shown = self.steps
        self._data = data
        self.place = -1
        self.practice = Practice(self.steps)
        self.page: WorkedPage | QuestionPage | LockedPage | None = None
        self.picture: ViewWidget | None = None
        self._picture_view: View | None = None
        self._titles = QStringListModel(self)
        self._timer = QTimer(self, interval=PLAY_MILLISECONDS)
        self._timer.timeout.connect(self.forward)
        self._make_controls()
        self._page_area = QScrollArea(widgetResizable=True)
        self._page_area.setMinimumSize(240, 110)
        self._page_area.setBackgroundRole(QPalette.ColorRole.Base)
        self._split.addWidget(self.list)
        self._split.addWidget(self._page_area)
        self._offer_copies()
        self.save_button.setText(_("Save steps…"))
        self.show_steps(())

    def show_steps(
        self, steps: Iterable[Step], answers: Mapping[str, Mapping[str, str]] | None = None
    ) -> None:
        """`answers` are those of earlier practice, by the working's name."""
        self.steps = list(steps)
        self.practice = Practice(self.steps)
        self.practice.resume(kept := (answers or {}).get(self.practice.name, {}))
        self.place = min(0, len(self.steps) - 1)
        if _MODE in kept:
            self.place = min(self.practice.open_step, len(self.steps) - 1) if len(kept) > 1 else 0
            with signals_blocked(self.practising):
                self.practising.setChecked(True)
        self.practising.setEnabled(self.practice.questions > 0)
        self._restart()

    def go_to(self, place: int) -> None:
        if place != self.place and 0 <= place < len(self.steps):
            self.place = place
            self._show()

    def forward(self) -> None:
        self.go_to(self.place + 1)

    def back(self) -> None:
        self.go_to(self.place - 1)

    def present(self) -> None:
        self.play_button.setChecked(False)
        self.presentation = shown = Presentation(self.steps, self._data, self)
        shown.go_to(self.place)
        shown.moved.connect(self.go_to)
        shown.copy_wanted.connect(self.copy_picture)
        shown.setGeometry(self.screen().geometry())
        shown.showFullScreen()
        shown.activateWindow()

    def show_as_lesson(self, tab: QWidget) -> None:
        """Put the data beside the steps, and the rest of the tab away until it is asked for."""
        self.end_lesson_view()
        self._isolation = Isolation(self, tab)
        self.controls_button.show()
        self._data_area.setVisible(self._data is not None)
        self._arrange()

    def copy_picture(self) -> None:
        step = self._printable_steps()[self.place]

        def put(picture: QImage) -> None:
            QGuiApplication.clipboard().setImage(step_image(step, picture, self.font()))
            self.hint.setText(_("Copied"))

        self.in_background(partial(copied_picture, step), put)

    def copy_latex(self) -> None:
        QGuiApplication.clipboard().setText(step_latex(self._printable_steps()[self.place]))
        self.hint.setText(_("Copied"))

    def copy(self) -> None:
        steps, number = self._printable_steps()[self.place : self.place + 1], self.place + 1
        blocks = partial(step_blocks, steps, number)
        self.copy_texts(lambda: ("".join(list(working_text(steps))[1:]), blocks_html(blocks())))

    def step_printer(self) -> Callable[[], list[Block]]:
        """What prints the step in view, away from the window's thread."""
        steps = self._printable_steps()[self.place : self.place + 1]
        return partial(step_blocks, steps, self.place + 1)

    def writer(self, file_format: str) -> Writer:
        steps, title = self._printable_steps(), self.title

        def text() -> str:
            if file_format == "txt":
                return "\n".join(working_text(steps))
            return document_html(Document(title, step_blocks(steps)))

        return lambda file: file.write(text().encode(errors="replace"))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def hideEvent(self, event: QHideEvent) -> None:
        self.play_button.setChecked(False)
        if not event.spontaneous():
            self.end_lesson_view()

    def end_lesson_view(self) -> None:
        if self._isolation:
            self._isolation.end()
            self._isolation = None
            self.controls_button.hide()
            self._data_area.hide()
            self._arrange()

    def _arrange(self) -> None:
        width = self.width()
        if not self._data_area.isHidden():
            table = self.data_pane.laid_out(round(_DATA_SHARE * width))
            self._data_area.setFixedWidth(round(table.width) + 18)  # with room for a scroll bar
            width -= self._data_area.width()
        wide = width >= max(_SIDE_BY_SIDE, 1.25 * self.height())
        before = (self._split.orientation(), self.list.isHidden())
        self._split.setOrientation(Qt.Orientation.Horizontal if wide else Qt.Orientation.Vertical)
        self.list.setVisible(width >= _WITH_LIST)
        if before != (self._split.orientation(), self.list.isHidden()):
            self._share_room()

    def _offer_copies(self) -> None:
        menu = QMenu(self.copy_button)
        menu.addAction(_("For Word, with its tables"), self.copy)
        menu.addAction(_("As a picture"), self.copy_picture)
        menu.addAction(_("As LaTeX"), self.copy_latex)
        self.copy_button.setText(_("Copy step"))
        self.copy_button.setMenu(menu)
        self.copy_button.setPopupMode(QToolButton.ToolButtonPopupMode.MenuButtonPopup)

    def _make_controls(self) -> None:
        self.back_button = tool_button(_("Back"), _("The step before (Page Up)"), self.back)
        self.next_button = tool_button(_("Next"), _("The next step (Page Down)"), self.forward)
        self.play_button = tool_button(_("Play"), _("Go through the steps"), lambda: None)
        self.play_button.setCheckable(True)
        self.play_button.toggled.connect(self._play)
        self.choice = combo(_("Steps"))
        self.choice.setModel(self._titles)
        self.choice.activated.connect(self.go_to)
        self.list = named(QListView(uniformItemSizes=True), _("Steps"))
        self.list.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setModel(self._titles)
        self.list.selectionModel().currentChanged.connect(lambda index: self.go_to(index.row()))
        self.list.hide()
        self.practising = QCheckBox(_("Practice"))
        self.practising.setToolTip(_("Hide the figures, and work them out yourself"))
        self.practising.toggled.connect(self._restart)
        self.again_button = tool_button(
            _("Start again"), _("Forget your answers to this working"), self._start_again
        )
        self.present_button = tool_button(
            _("Present"), _("Fill the screen, and reveal one figure at a time"), self.present
        )
        self.controls_button = tool_button(
            _("Show the controls"),
            _("Show the options and the other pages, to try things yourself"),
            self.end_lesson_view,
        )
        self.controls_button.hide()
        for button in (self.back_button, self.next_button, self.play_button):
            self.controls.addWidget(button)
        self.controls.addWidget(self.choice, 1)
        self.controls.addWidget(self.again_button)
        self.controls.addWidget(self.practising)
        self.controls.addWidget(self.present_button)
        self.controls.addWidget(self.controls_button)
        for key, act in ((Qt.Key.Key_PageUp, self.back), (Qt.Key.Key_PageDown, self.forward)):
            shortcut = QShortcut(QKeySequence(key), self, act)
            shortcut.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)

    @property
    def is_asking(self) -> bool:
        return self._open_step < len(self.steps)

    @property
    def _open_step(self) -> int:
        return self.practice.open_step if self.practising.isChecked() else len(self.steps)

    def _printable_steps(self) -> list[Step]:
        return self.practice.worksheet() if self.practising.isChecked() else self.steps

    def _restart(self) -> None:
        self.play_button.setChecked(False)
        self.place = min(self.place, self._open_step)
        self._list_steps()
        self._show()
        self._emit_answers()

    def _start_again(self) -> None:
        self.practice = Practice(self.steps)
        self._restart()

    def _skip(self) -> None:
        self.practice.reveal(range(self.place))
        self._restart()

    def _emit_answers(self) -> None:
        answers = self.practice.answers()
        self.again_button.setVisible(self.practising.isChecked())
        self.again_button.setEnabled(bool(answers))
        self.present_button.setEnabled(bool(self.steps) and not self.is_asking)
        self.asking_changed.emit()
        if self.practice.questions:
            mode = {_MODE: "on"} if self.practising.isChecked() else {}
            self.answered.emit(self.practice.name, answers | mode)

    def _list_steps(self) -> None:
        practice = self.practice
        self._shown = practice.shown() if self.practising.isChecked() else self.steps
        titles = [one_line(step.title, 110) for step in self._shown]
        titles += [BLANK] * (len(self.steps) - len(titles))
        signs = dict.fromkeys(practice.wrong, "✗ ") | dict.fromkeys(practice.solved, "✓ ")
        self._titles.setStringList(
            [f"{place + 1}. {signs.get(place, '')}{title}" for place, title in enumerate(titles)]
        )

    def _show(self) -> None:
        place, is_shown = self.place, 0 <= self.place < len(self._shown)
        with signals_blocked(self.choice):
            self.choice.setCurrentIndex(place)
        self.list.setCurrentIndex(self._titles.index(place))
        self.back_button.setEnabled(place > 0)
        self.next_button.setEnabled(place < len(self.steps) - 1)
        self.play_button.setEnabled(len(self.steps) > 1)
        self.copy_button.setEnabled(is_shown)
        self.save_button.setEnabled(place >= 0)
        if place >= min(self._open_step, len(self.steps) - 1):
            self.play_button.setChecked(False)
        self.data_pane.light(self._shown[place].lit if is_shown else None)
        self._show_page()
        self._show_picture(self._shown[place].picture if is_shown else None)
        self._show_progress()

    def _show_page(self) -> None:
        if self.page:
            # It may be in the middle of sending the click that replaces it.
            self._page_area.takeWidget().deleteLater()
        self.page, open_step = None, self._open_step
        if self.place > open_step:
            self.page = LockedPage(open_step + 1, lambda: self.go_to(open_step), self._skip)
        elif self.place == open_step:
            self.page = QuestionPage(
                self.practice, self._data if self._data_area.isHidden() else None
            )
            self.page.marked.connect(self._after_marking)
            self.page.typed.connect(self._emit_answers)
        elif self.place >= 0:
            was_solved = self.practising.isChecked() and self.place in self.practice.solved
            self.page = WorkedPage(self.steps[self.place], was_solved=was_solved)
        if self.page:
            self.page.setParent(self)
            self._page_area.setWidget(self.page)
            self.page.setBackgroundRole(QPalette.ColorRole.Base)
        if isinstance(self.page, QuestionPage) and not self.list.hasFocus():
            self.page.answers[0].setFocus()

    def _show_picture(self, view: View | None) -> None:
        if view is self._picture_view:
            return
        earlier, self._picture_view = self.picture, view
        self.picture = None if view is None else _step_picture(view)
        if self.picture and earlier:
            self.picture.restore_state(earlier)
            self._split.replaceWidget(2, self.picture)
        elif self.picture:
            self._split.addWidget(self.picture)
            self._share_room()
        if earlier:
            earlier.setParent(self)
            earlier.deleteLater()
        if self.picture:
            self.forward_signals(self.picture)

    def _share_room(self) -> None:
        if self._split.orientation() == Qt.Orientation.Vertical:
            self._split.setSizes([0, 4200, 5800])
        else:
            self._split.setSizes([2000, 4000, 4200])

    def _show_progress(self) -> None:
        where = _("Step {number} of {count}", number=self.place + 1, count=len(self.steps))
        score = f" · {self.practice.score()}" if self.practising.isChecked() else ""
        self.hint.setText(where + score if self.steps else "")

    def _after_marking(self) -> None:
        self._list_steps()
        self._emit_answers()
        if self.place == self._open_step:
            self.choice.setCurrentIndex(self.place)
            self.list.setCurrentIndex(self._titles.index(self.place))
            self._show_progress()
        else:
            self._show()
            self.next_button.setFocus()

    def _play(self, is_playing: bool) -> None:
        self.play_button.setText(_("Pause") if is_playing else _("Play"))
        if not is_playing:
            self._timer.stop()
            return
        if self.place == len(self.steps) - 1:
            self.go_to(0)
        self._timer.start()


def _step_picture(view: View) -> ViewWidget:
    """A half-built model has no rows to open and no cut to run again."""
    widget = view_widget(replace(view, opens_rows=False) if isinstance(view, Tree) else view)
    if isinstance(widget, DendrogramWidget):
        widget.use_button.hide()
    return widget
