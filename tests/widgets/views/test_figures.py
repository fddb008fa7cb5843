import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QImage, QPalette
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox, QToolTip
from scipy.cluster.hierarchy import fcluster, linkage

from algorithms.data.samples import load_sample
from algorithms.views.base import Alternatives, Panels
from algorithms.views.hierarchy import Dendrogram, Tree
from algorithms.views.histogram import histogram
from algorithms.views.plot import Scatter, ThresholdCurves
from algorithms.views.table import Confusion
from tests.widgets.pointer import at, click, drag, first, heard, scroll
from tests.window.student import shown, until

IRIS = load_sample("iris")
PETALS = Scatter("Petals", IRIS, 2, 3)


def test_rows_are_selected_by_dragging_and_opened(show):
    widget = show(PETALS)
    opened = heard(widget.rows_opened)
    drag(widget.canvas, (0.8, 0.02), (2.4, 0.8))
    assert widget.hint.text() == "Selected: 50 of 150"
    drag(widget.canvas, (6.5, 1.5), (7.1, 2.55), Qt.KeyboardModifier.ShiftModifier)
    click(widget.rows_button)
    rows, _title = until(lambda: opened)[0]
    assert np.bincount(rows.codes(4)).tolist() == [50, 0, (IRIS.columns[2] > 6.5).sum()]
    click(widget.canvas, at(widget.canvas, 2.5, 2.2))
    assert not widget.rows_button.isVisible()


def test_the_pointer_names_a_row_after_a_zoom_and_a_pan(show):
    widget = show(PETALS)
    canvas = widget.canvas
    scroll(canvas, at(canvas, 3, 1.1), 3)
    drag(canvas, (3, 1.1), (3.2, 1.2), button=Qt.MouseButton.RightButton)
    (left, right), _up = canvas.zoom
    assert left < 3 < right < 4.5
    QTest.mouseMove(canvas, at(canvas, 3, 1.1))
    until(lambda: "Row 99" in QToolTip.text())
    assert "class: Iris-versicolor" in QToolTip.text()
    click(widget.fit_button)
    assert canvas.zoom is None


def test_other_axes_are_chosen_from_the_keyboard(show):
    widget = show(PETALS)
    QTest.keyClicks(widget.x_choice, "sepall")
    at(widget.canvas, 0, 0)
    assert widget.canvas.mapping.limits[0] == pytest.approx((4.3, 7.9), abs=0.2)


def test_a_confusion_cell_opens_the_rows_that_it_counts(show, classified):
    widget = show(first(classified("J48", "iris"), Confusion))
    opened = heard(widget.rows_opened)
    click(widget.canvas, at(widget.canvas, 2, 1))
    rows, title = until(lambda: opened)[0]
    assert (rows.target.tolist(), title) == (
        [1] * 3,
        "Iris-versicolor, predicted as Iris-virginica",
    )
    click(widget.table_button)
    until(lambda: "Iris-setosa\t49\t1\t0\n" in QApplication.clipboard().text())


def test_the_threshold_starts_at_wekas_confusion_matrix_and_follows_a_drag(show, classified):
    widget = show(curves(classified))
    assert widget.reading.text().startswith("TP 605   FP 151   FN 95   TN 149")
    drag(widget.canvas, (0.5, 0.86), (1, 1))
    assert widget.reading.text().startswith("TP 700") and widget.box.value() < 0.1


def curves(classified):
    choices = (v for v in classified("NaiveBayes", "credit-g").views if isinstance(v, Alternatives))
    return next(v.views[0] for v in choices if isinstance(v.views[0], ThresholdCurves))


def dendrogram():
    links = linkage(IRIS.matrix(range(4)), "average")
    return links, Dendrogram("Merges", links[:, :2].astype(np.int32), links[:, 2], IRIS, 2, "d")


def test_dragging_the_cut_changes_the_clusters_and_a_join_opens_its_rows(show):
    links, view = dendrogram()
    widget = show(view)
    cuts, opened = heard(widget.cut_chosen), heard(widget.rows_opened)
    drag(widget.canvas, (widget.canvas.cut, 70), (1.6, 70))
    click(widget.use_button)
    assert cuts == [(fcluster(links, 1.6, "distance").max(),)]
    click(widget.canvas, at(widget.canvas, links[-2, 2], widget.merges.places[-2]))
    assert len(until(lambda: opened)[0][0]) == links[-2, 3]


def test_a_picture_follows_a_change_to_a_dark_palette(show):
    canvas = show(histogram(IRIS, 0, 4)).canvas
    at(canvas, 0, 0)
    palette = canvas.palette()
    palette.setColor(QPalette.ColorRole.Base, QColor("#101820"))
    canvas.setPalette(palette)
    until(lambda: canvas.frame.pixels[0, 0, :3].tolist() == [0x10, 0x18, 0x20])


@pytest.mark.parametrize(
    ("kind", "suffix", "start"),
    [
        (Tree, "svg", b"<?xml"),
        (Tree, "pdf", b"%PDF"),
        (Scatter, "png", b"\x89PNG"),
        (Confusion, "csv", b"\xef"),
    ],
)
def test_a_picture_is_saved_and_copied(
    show, classified, monkeypatch, tmp_path, kind, suffix, start
):
    widget, path = show(first(classified("J48", "iris"), kind)), tmp_path / f"图 1.{suffix}"
    until(lambda: widget.surface.item if kind is Tree else widget.canvas.frame)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_a: (str(path), ""))
    click(widget.save_button)
    until(lambda: widget.hint.text() == f"Saved {path.name}")
    assert path.read_bytes().startswith(start)
    QApplication.clipboard().setImage(QImage())
    click(widget.copy_button)
    until(lambda: QApplication.clipboard().image().width() > 800)


def test_a_failed_save_names_its_cause(show, tmp_path):
    show(dendrogram()[1]).save_to(tmp_path / "absent" / "merges.png")
    box = shown(QMessageBox)
    assert "Cannot save" in box.text()
    box.close()


def test_views_inside_views_pass_on_their_signals(show):
    widget = show(Alternatives("", "Show", (histogram(IRIS, 0, 4), Panels("Both", (PETALS,) * 2))))
    opened = heard(widget.rows_opened)
    QTest.keyClick(widget.choice, Qt.Key.Key_Down)
    plot = widget.pages.currentWidget().panels[1]
    drag(plot.canvas, (0.8, 0.02), (2.4, 0.8))
    click(plot.rows_button)
    assert len(until(lambda: opened)[0][0]) == 50
