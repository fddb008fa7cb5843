import numpy as np

from tests.widgets.pointer import at, click, drag
from tests.window.student import until


def board_of(student, sample):
    student.open(sample)
    tab = student.go("Visualize")
    return until(lambda: tab.plots)


def test_selected_points_go_or_stay_as_a_step_that_can_be_undone(student):
    plots = board_of(student, "iris")
    click(plots.matrix.canvas, at(plots.matrix.canvas, 2, 3))
    for button, left in (("Remove", [0, 50, 50]), ("Keep", [50, 0, 0])):
        drag(student.tab.plots.plot.canvas, (0.8, 0.02), (2.4, 0.8))
        student.press(button)
        until(lambda: student.session.history)
        assert np.bincount(student.session.data.codes(4), minlength=3).tolist() == left
        plot = student.tab.plots.plot
        axes = (plot.x_choice.currentText(), plot.y_choice.currentText())
        assert axes == ("petallength", "petalwidth") and plot.settings.selected is None
        student.press("Undo", student.tab)
        assert len(student.tab.plots.data) == 150


def test_box_plots_correlations_and_parallel_coordinates(student):
    plots = board_of(student, "iris")
    student.press("Box plots")
    student.pick(plots.pages.current.attribute, "petallength")
    canvas = plots.pages.current.canvas
    place = at(canvas, 4, 2)
    assert "Quartiles: 4, 4.35, 4.6" in canvas.frame.hit(place.x(), place.y()).tip

    student.press("Correlation")
    canvas = plots.pages.current.canvas
    place = at(canvas, 3, 2)
    assert canvas.frame.hit(place.x(), place.y()).tip.startswith("0.96")
    click(canvas, place)
    assert (plots.plot.settings.x, plots.plot.settings.y) == (3, 2)

    student.press("Parallel coordinates")
    student.click_cell(plots.list, 1, tick=True)
    at(plots.parallel.canvas, 0, 0)
    assert plots.parallel.canvas.frame.home[0] == (-0.5, 3.5)
