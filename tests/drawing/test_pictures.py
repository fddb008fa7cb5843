"""Pictures are judged by their pixels, and by what they say under the pointer."""

import subprocess
import sys
import warnings
from functools import partial

import numpy as np
import pytest
from matplotlib.colors import to_rgb

from algorithms.core.messages import PukekoError
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset
from algorithms.data.samples import load_sample
from algorithms.views.base import Groups, Text
from algorithms.views.histogram import histogram
from algorithms.views.plot import (
    Axis,
    Bars,
    Guide,
    Heat,
    Line,
    Links,
    Plot,
    Points,
    Regions,
    Scatter,
)
from workbench.drawing.chart import Chart
from workbench.drawing.fonts import configure_matplotlib
from workbench.drawing.multivariate import draw_parallel_coordinates, draw_plot_matrix
from workbench.drawing.palette import DARK, LIGHT, colour
from workbench.drawing.plot import draw_plot
from workbench.drawing.rendering import render
from workbench.drawing.report.pictures import save_picture
from workbench.drawing.scales import Scale
from workbench.drawing.scatter import ScatterSettings, draw_scatter, groups_of
from workbench.drawing.summaries import draw_box_plots

SIZE = (400, 300)


def pixel(frame, x, y):
    across, down = frame.mapping.to_pixels(x, y)
    return frame.pixels[round(down), round(across), :3] / 255


def tip(frame, x, y):
    return frame.hit(*frame.mapping.to_pixels(x, y)).tip


@pytest.mark.parametrize("theme", [LIGHT, DARK])
def test_bars_stack_in_their_class_colours_on_the_themes_paper(theme):
    frame = render(partial(draw_plot, histogram(load_sample("weather.nominal"), 0, 4)), SIZE, theme)
    assert pixel(frame, 0, 1) == pytest.approx(to_rgb(colour(0)))
    assert pixel(frame, 0, 3.5) == pytest.approx(to_rgb(colour(1)))
    assert pixel(frame, 1, 4.5) == pytest.approx(to_rgb(theme.paper))
    assert tip(frame, 0, 3.5) == "no\noutlook: sunny\nRows: 3"


@pytest.mark.parametrize("rows", [100, 50_000])
def test_a_lone_row_shows_and_is_found_among_markers_or_in_a_raster(rows):
    x, y = np.random.default_rng(0).random((2, rows))
    x[7] = y[7] = 3
    classes = Attribute.nominal("class", ["many", "lone"])
    data = Dataset((Attribute("x"), Attribute("y"), classes), (x, y, x > 2))
    frame = render(
        partial(draw_scatter, Scatter("", data, 0, 1, groups_of(data, 2)), ScatterSettings(0, 1)),
        SIZE,
        LIGHT,
    )
    across, down = map(round, frame.mapping.to_pixels(3, 3))
    near = frame.pixels[down - 2 : down + 3, across - 2 : across + 3].astype(int)
    assert (near[..., 0] - near[..., 2]).max() > 100  # orange
    assert tip(frame, 3, 3) == "Row 8\nclass: lone\nx: 3\ny: 3"


ODD = {
    "empty": [],
    "one": [2.0],
    "constant": [5.0] * 4,
    "missing": [np.nan] * 3,
    "infinite": [np.inf, -np.inf, 1.0, 2.0],
    "huge": [1.7e308, -1.7e308, 1e299, 0.0],
    "tiny": [5e-324, 1e-310, 0.0],
    "close": [1e15, 1e15 + 0.125, 1e15 + 0.25],
}


@pytest.mark.parametrize("values", ODD.values(), ids=ODD)
def test_odd_values_give_a_picture_with_finite_axes(values):
    values = np.array(values)
    codes = np.arange(len(values), dtype=np.int32) % 3 - 1
    labels = Attribute.nominal(r"$\bad{$", ["<b>", "a\nb"])
    attributes = (Attribute("$x$"), Attribute("when", Kind.DATE), labels)
    data = Dataset(attributes, (values, values, np.where(codes < 0, np.nan, codes)), class_index=2)
    view = Scatter("", data, 0, 1, groups_of(data, 2))
    pairs = np.stack([values, values], axis=1)
    layers = (
        Regions(np.zeros((2, 2), dtype=np.int32), (0, 1, 0, 1)),
        Points(values, values, shades=values, sizes=values, texts=("$",) * len(values)),
        Line(values, values, errors=values, filled=True),
        Bars(np.arange(len(values)) * 1.0, values, groups=Groups("", codes, labels.labels)),
        Links(pairs, pairs[::-1], values, arrows=True),
        Guide(*values[:1]),
    )
    plots = [Plot("", Axis(), Axis(), each) for each in (layers, (Heat(pairs, diverging=True),))]
    drawings = [
        *(
            partial(draw_plot, plot)
            for plot in (*plots, histogram(data, 0, 2), histogram(data, 1, 2))
        ),
        partial(draw_scatter, view, ScatterSettings(0, 1, colour=0, jitter=1)),
        partial(draw_plot_matrix, view, ScatterSettings(0, 1), [0, 1, 2]),
        partial(draw_parallel_coordinates, view, ScatterSettings(0, 1), [0, 1, 2]),
        partial(draw_box_plots, data, 0, 2),
    ]
    for draw in drawings:
        (left, right), (bottom, top) = render(draw, SIZE, LIGHT).home
        assert 0 < abs(right - left) < np.inf and 0 < abs(top - bottom) < np.inf


def test_chinese_names_have_their_glyphs(tmp_path):
    import matplotlib

    configure_matplotlib()
    if matplotlib.rcParams["font.family"][-1] == "DejaVu Sans":
        pytest.skip("no Chinese font is installed")
    plot = Plot("", Axis("天气", ("晴朗", "多云")), Axis("行数"), ())
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "Glyph")
        save_picture(plot, tmp_path / "天气.pdf")
    assert (tmp_path / "天气.pdf").read_bytes().startswith(b"%PDF")


def test_a_script_is_told_why_a_picture_cannot_be_saved(tmp_path):
    plot = Plot("", Axis(), Axis(), ())
    with pytest.raises(PukekoError, match=r"ends in \.png"):
        save_picture(plot, tmp_path / "plot.bmp")
    with pytest.raises(PukekoError, match="not a single picture"):
        save_picture(Text("Output", ""), tmp_path / "plot.png")
    with pytest.raises(PukekoError, match="Cannot save"):
        save_picture(plot, tmp_path / "absent" / "plot.png")


def test_the_window_starts_without_matplotlib():
    code = "import sys, workbench.widgets.views.steps; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(
    ("first", "last", "tick"),
    [
        ("2019-06", "2023-06", "2021"),
        ("2024-01-20", "2024-06-10", "2024-03"),
        ("2024-03-01T10:00", "2024-03-01T14:30", "2024-03-01 12:00"),
    ],
)
def test_dates_are_ticked_at_round_moments(first, last, tick):
    span = tuple(np.array([first, last], dtype="datetime64[ms]").astype(float))
    ticks = dict(zip(*Scale(span, dates=True).ticks(span, 800, 50), strict=True))
    assert ticks[np.datetime64(tick, "ms").astype(float)] == tick


def test_noise_has_one_key_though_it_has_a_colour_and_a_shape():
    codes = np.array([0, 0, -1], dtype=np.int32)
    colours = Groups("Cluster", codes, ("Cluster 0",), "Noise")
    shapes = Groups("Kind", np.arange(3, dtype=np.int32), ("Core", "Border", "Noise"))
    view = Scatter("", load_sample("iris").take([0, 1, 2]), 0, 1, colours, shapes)
    partial(draw_scatter, view, ScatterSettings(0, 1))(chart := Chart(*SIZE, LIGHT))
    assert [text.get_text() for text in chart.figure.texts].count("Noise") == 1
