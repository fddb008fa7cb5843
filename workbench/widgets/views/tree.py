"""A tree to explore: its zoomable view, its legend, and a panel about the chosen node."""

from collections.abc import Callable
from functools import partial
from html import escape

from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QFrame,
    QGraphicsScene,
    QGraphicsView,
    QLabel,
    QSplitter,
    QToolTip,
    QWidget,
)

from algorithms.core.messages import Message, PukekoError, _
from algorithms.core.short_names import short_names
from algorithms.views.hierarchy import Tree
from workbench.drawing.labels import one_line
from workbench.drawing.palette import colour
from workbench.drawing.rendering import figure_bytes
from workbench.drawing.tree import (
    READABLE,
    CompactDiagram,
    MeasuredTree,
    TreeDiagram,
    draw_tree,
    expanded_up_to,
    initial_diagram,
    long_counts,
    opening_diagram,
    readable_diagram,
    rule,
)
from workbench.widgets.controls import STRETCH, as_widget, column, label, named, row, scroll_area
from workbench.widgets.fonts import text_zoom
from workbench.widgets.views.background import BackgroundTask
from workbench.widgets.views.controls import paragraph, short_tip, theme_of, tool_button
from workbench.widgets.views.figure import ZOOM_STEP, PictureWidget
from workbench.widgets.views.table import small_table
from workbench.widgets.views.tree_painting import SMALLEST_TEXT, TreeItem, magnification_of, measure

_MAX_SAVED_NODES = 3000
_MAX_LEGEND_KEYS = 12

_MAX_EXPANDED_NODES = 20_000
_MAX_FIT_SCALE, _MAX_SCALE = 1.5, 4.0
# Scales: the one to zoom in to, and the most that stretching gives.
_CLOSE, _MAX_STRETCHED = 0.85, 0.65


class TreeWidget(PictureWidget):
    def __init__(self, view: Tree) -> None:
        self.view, self.surface = view, TreeView(view)
        self._split = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        super().__init__(view.title, self._split)
        surface = named(self.surface, self.title)
        self.controls.addWidget(_legend(view.classes), 1)
        self.expand_button = tool_button(_("Expand all"), _("Open every node"), surface.expand_all)
        self.collapse_button = tool_button(
            _("Collapse"), _("Show only what fits"), surface.collapse
        )
        self.turn_button = tool_button(_("Turn"), _("Draw downwards or sideways"), surface.turn)
        self.zoom_in = tool_button("+", _("Zoom in"), partial(surface.magnify, ZOOM_STEP))
        self.zoom_out = tool_button("−", _("Zoom out"), partial(surface.magnify, 1 / ZOOM_STEP))
        self.fit_button = tool_button(_("Fit"), _("Show the whole picture"), surface.fit)
        for button in (self.expand_button, self.collapse_button, self.turn_button):
            self.controls.addWidget(button, 0, Qt.AlignmentFlag.AlignTop)
        for button in (self.zoom_out, self.zoom_in, self.fit_button):
            self.buttons.addWidget(button)
        self.expand_button.hide()
        self.collapse_button.hide()
        self._split.addWidget(surface)
        self._split.addWidget(self._make_panel())
        self._split.setStretchFactor(0, 1)
        surface.arranged.connect(self._show_node_count)
        surface.chosen.connect(self._describe)
        surface.activated.connect(self._open_rows)
        surface.failed.connect(self.show_error)

    def export(self, file_format: str) -> Callable[[], bytes]:
        """Every open node, whatever the zoom."""
        item = self.surface.item
        if item is None or len(item.diagram.nodes) > _MAX_SAVED_NODES:
            return _too_large_to_save
        draw = partial(draw_tree, self.view, item.diagram.opened, item.diagram.sideways)
        return partial(figure_bytes, draw, (0, 0), file_format)

    def _make_panel(self) -> QWidget:
        self.rule, self.counts = paragraph(role="heading"), paragraph()
        tip = _("Open the rows that reach this node")
        self.rows_button = tool_button(_("Show rows"), tip, lambda: self._open_rows(self._node))
        tip = _("Show the working for this node")
        self.working_button = tool_button(
            _("Working"), tip, lambda: self.working_wanted.emit(self._node)
        )
        self._node = -1
        self._details: QWidget | None = None
        top = row()
        top.addWidget(self.rule, 1)
        for button in (self.rows_button, self.working_button):
            top.addWidget(button, 0, Qt.AlignmentFlag.AlignTop)
        self._lines = column(top, self.counts, STRETCH)
        self._lines.setContentsMargins(4, 2, 4, 2)
        self.panel = scroll_area()
        self.panel.setWidget(as_widget(self._lines))
        self.panel.hide()
        return self.panel

    def _open_rows(self, node: int) -> None:
        if self.view.opens_rows:
            self.item_chosen.emit(node)

    def _describe(self, node: int) -> None:
        self._node, was_hidden = node, self.panel.isHidden()
        self.panel.setVisible(node >= 0)
        if node < 0 or not self.surface.item:
            return
        self.rule.setText(rule(self.view, self.surface.item.diagram.measured, node))
        self.counts.setText(long_counts(self.view, node))
        self.surface.setAccessibleDescription(self.rule.text())
        for button in (self.rows_button, self.working_button):
            button.setVisible(self.view.opens_rows)
        if self._details:
            self._details.hide()
            self._details.deleteLater()
        table = self.view.details[node] if self.view.details else None
        self._details = None if table is None else small_table(table)
        if self._details:
            self._lines.insertWidget(2, self._details)
        if was_hidden:
            tall = 200 if self.view.details else 72
            self._split.setSizes([self._split.height() - tall, tall])

    def _show_node_count(self) -> None:
        assert self.surface.item
        diagram = self.surface.item.diagram
        shown, nodes = len(diagram.nodes), len(self.view.parents)
        leaves = int((diagram.measured.child_counts == 0).sum())
        whole = _("Nodes: {nodes}, leaves: {leaves}", nodes=nodes, leaves=leaves)
        some = _("{shown} of {nodes} nodes shown", shown=shown, nodes=nodes)
        is_legible, from_afar = self.surface.is_legible, self.surface.magnification < SMALLEST_TEXT
        advice = _("Click a node to read it") if from_afar else _("Drag to see the rest")
        parts = [some if shown < nodes else whole, *[advice] * (not is_legible)]
        self.hint.setText(" · ".join(parts))
        self.expand_button.setVisible(shown < nodes)
        self.collapse_button.setVisible(not is_legible or isinstance(diagram, CompactDiagram))


class TreeView(QGraphicsView):
    """Until the reader takes over, it arranges the tree to suit its size."""

    arranged = Signal()
    chosen = Signal(int)
    activated = Signal(int)
    failed = Signal(object)

    def __init__(self, tree: Tree) -> None:
        super().__init__()
        self.tree = tree
        self.item: TreeItem | None = None
        self._is_automatic = self._is_fitted = True
        self._arrange = opening_diagram
        self._anchor = -1  # the node that stays still while the tree moves round it
        self._pressed = QPoint()
        self._layout_task = BackgroundTask(self)
        self._layout_task.done.connect(self._show)
        self._layout_task.failed.connect(self.failed)
        # A new page has several sizes in its first moment.
        self._resized = QTimer(self, singleShot=True, interval=0)
        self._resized.timeout.connect(self._arrange_to_fit)
        self.setScene(QGraphicsScene(self))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setMinimumSize(120, 90)
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.setDragMode(QGraphicsView.DragMode.ScrollHandDrag)
        self.setInteractive(False)

    @property
    def magnification(self) -> float:
        return magnification_of(self.transform())

    @property
    def is_legible(self) -> bool:
        """Whether all the open nodes can be read at once."""
        return not self.item or self.item.diagram.scale_to_fit(self._text_room()) >= READABLE

    def place_of(self, node: int) -> QPoint:
        assert self.item
        return self.mapFromScene(QRectF(*self.item.diagram.box(node)).center())

    def fit(self) -> None:
        if self.item:
            self._is_fitted = True
            most = _MAX_FIT_SCALE * text_zoom()
            self._set_scale(min(self.item.diagram.scale_to_fit(self._room()), most))

    def magnify(self, factor: float, about: QPoint | None = None) -> None:
        if not self.item:
            return
        self._is_automatic = self._is_fitted = False
        about = about or self.viewport().rect().center()
        pivot = self.mapToScene(about)
        least = min(self.item.diagram.scale_to_fit(self._room()), 0.5)
        self._set_scale(min(max(self.magnification * factor, least), _MAX_SCALE))
        self._scroll_to(pivot, about)

    def expand_all(self) -> None:
        if self.item:
            measured = self.item.diagram.measured
            opened = expanded_up_to(measured, _MAX_EXPANDED_NODES)
            self._is_fitted = True
            self._rearrange(partial(readable_diagram, measured, opened, self._text_room()))

    def collapse(self) -> None:
        if self.item:
            self._is_automatic = self._is_fitted = True
            self._arrange = initial_diagram
            self._arrange_to_fit()

    def turn(self) -> None:
        if self.item:
            diagram, self._is_fitted = self.item.diagram, True
            self._rearrange(
                partial(TreeDiagram, diagram.measured, diagram.opened, not diagram.sideways)
            )

    def toggle(self, node: int) -> None:
        if self.item:
            opened = self.item.diagram.opened.copy()
            opened[node] = not opened[node]
            self._anchor = node
            self._rearrange(partial(self.item.diagram.with_opened, opened))

    def choose(self, node: int) -> None:
        if self.item:
            self._is_automatic = False
            self.item.chosen = node
            self.item.update()
            if node >= 0 and self.magnification < SMALLEST_TEXT:
                self.magnify(_CLOSE / self.magnification, self.place_of(node))
            self.chosen.emit(node)
            self._reveal(node)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._is_automatic:
            self._resized.start()
        elif self.item and self.item.chosen >= 0:
            self._reveal(self.item.chosen)
        elif self._is_fitted:
            self.fit()

    def drawBackground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        if self.item:
            self.item.theme = theme_of(self)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.magnify(ZOOM_STEP ** (event.angleDelta().y() / 240), event.position().toPoint())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = event.position().toPoint()
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if (event.position().toPoint() - self._pressed).manhattanLength() < 4:
            node, on_handle = self._node_at(self._pressed)
            (self.toggle if on_handle else self.choose)(node)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        # The release that follows is not another click.
        self._pressed = QPoint(-99, -99)
        node, on_handle = self._node_at(event.position().toPoint())
        if node >= 0 and not on_handle:
            self.activated.emit(node)

    def viewportEvent(self, event: QEvent) -> bool:
        if not (isinstance(event, QHelpEvent) and self.item):
            return super().viewportEvent(event)
        node, index = self._node_at(event.pos())[0], self.item.diagram.measured
        tip = f"{rule(self.tree, index, node)}\n{long_counts(self.tree, node)}" if node >= 0 else ""
        QToolTip.showText(event.globalPos(), short_tip(tip), self)
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        node = self.item.chosen if self.item else -1
        if event.text() in ("+", "=", "-"):
            self.magnify(1 / ZOOM_STEP if event.text() == "-" else ZOOM_STEP)
        elif event.text() == "0":
            self.fit()
        elif event.key() == Qt.Key.Key_Space and node >= 0:
            self.toggle(node)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and node >= 0:
            self.activated.emit(node)
        elif self.item and Qt.Key.Key_Left <= event.key() <= Qt.Key.Key_Down:
            self.choose(_neighbour(self.item.diagram, node, event.key()))
        else:
            super().keyPressEvent(event)

    def _room(self) -> tuple[float, float]:
        size = self.maximumViewportSize()
        return max(size.width() - 4, 1), max(size.height() - 4, 1)

    def _text_room(self) -> tuple[float, float]:
        """Larger text leaves room for less of the tree."""
        width, height = self._room()
        return width / text_zoom(), height / text_zoom()

    def _node_at(self, place: QPoint) -> tuple[int, bool]:
        point = self.mapToScene(place)
        return self.item.diagram.node_at((point.x(), point.y())) if self.item else (-1, False)

    def _arrange_to_fit(self) -> None:
        tree, room, arrange = self.tree, self._text_room(), self._arrange
        measured = self.item and self.item.diagram.measured
        self._layout_task.start(lambda: arrange(measured or MeasuredTree(tree, measure), room))

    def _rearrange(self, make: Callable[[], TreeDiagram]) -> None:
        self._is_automatic = False
        self._layout_task.start(make)

    def _show(self, diagram: TreeDiagram) -> None:
        anchor, self._anchor = self._anchor, -1
        held = self.place_of(anchor) if anchor >= 0 else None
        if self.item is None:
            self.item = TreeItem(diagram)
            self.scene().addItem(self.item)
        self.item.prepareGeometryChange()
        self.item.diagram = diagram
        self.setSceneRect(self.item.boundingRect())
        if self._is_fitted and (self.is_legible or not (held or self._is_automatic)):
            self.fit()
        elif held and anchor in diagram.places:
            self._scroll_to(QRectF(*diagram.box(anchor)).center(), held)
        elif self._is_automatic:
            self._set_scale(_CLOSE * text_zoom())
            self.centerOn(QRectF(*diagram.box(max(self.tree.lit, default=0))).center())
        if self.item.chosen >= 0 and self.item.chosen not in diagram.places:
            self.choose(-1)
        self.arranged.emit()

    def _set_scale(self, scale: float) -> None:
        """From afar, a long thin tree is stretched to use the whole view."""
        assert self.item
        sides = zip(self._room(), self.item.diagram.size, strict=True)
        stretch = _MAX_STRETCHED * (scale < SMALLEST_TEXT)
        across, down = (max(scale, min(room / size, stretch)) for room, size in sides)
        self.setTransform(QTransform.fromScale(across, down))

    def _scroll_to(self, point: QPointF, place: QPoint) -> None:
        """Scroll so that a point of the scene lies at a place in the view."""
        offset = QPointF(self.viewport().rect().center() - place)
        self.centerOn(point + self.transform().inverted()[0].map(offset))

    def _reveal(self, node: int) -> None:
        if self.item and node in self.item.diagram.places:
            self.ensureVisible(QRectF(*self.item.diagram.box(node)), 16, 16)


def _too_large_to_save() -> bytes:
    raise PukekoError(
        Message(
            "A saved tree can have {limit} open nodes. Close some first.", limit=_MAX_SAVED_NODES
        )
    )


def _legend(classes: tuple[str, ...]) -> QLabel:
    keys = [
        f'<nobr><span style="color:{colour(code)}">■</span>&nbsp;{name}</nobr>'
        for code, name in enumerate(
            escape(one_line(name)) for name in short_names(classes[:_MAX_LEGEND_KEYS], 24)
        )
    ]
    if len(classes) > _MAX_LEGEND_KEYS:
        keys.append(escape(_("+{count} more", count=len(classes) - _MAX_LEGEND_KEYS)))
    legend = label(" &nbsp; ".join(keys), wrap=True)
    legend.setTextFormat(Qt.TextFormat.RichText)
    legend.setIndent(4)
    legend.setMinimumWidth(40)
    return legend


def _neighbour(diagram: TreeDiagram, node: int, key: int) -> int:
    """Where an arrow key leads: to the parent, the first child, or along the level."""
    if node < 0:
        return 0 if diagram.nodes else -1
    index, step = diagram.measured, 1 if key in (Qt.Key.Key_Right, Qt.Key.Key_Down) else -1
    if (key in (Qt.Key.Key_Left, Qt.Key.Key_Right)) != diagram.sideways:
        return diagram.nodes[min(max(diagram.places[node] + step, 0), len(diagram.nodes) - 1)]
    if step < 0:
        return max(int(index.parents[node]), 0)
    return next(iter(index.children(node)), node) if diagram.opened[node] else node
