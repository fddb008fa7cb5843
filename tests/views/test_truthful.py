"""Labels and scales that could be read as saying what is not so."""

import re
from functools import partial

import numpy as np
import pytest

from algorithms import Focus, load_sample, parse_scheme, request_for, working_text
from algorithms.views.table import Confusion
from workbench.drawing.chart import Chart
from workbench.drawing.confusion import draw_confusion
from workbench.drawing.palette import LIGHT
from workbench.drawing.rendering import render
from workbench.jobs.tasks import attribute_summary


def working(line, name):
    request = request_for(parse_scheme(line), load_sample(name).with_default_class())
    result = request.run()
    return "\n".join(working_text(request.working(result, Focus(node=0))))


def test_only_a_fall_in_entropy_is_called_gain():
    gini = working("SimpleCart -U", "weather.nominal")
    # The root has 1 − (9/14)² − (5/14)², and outlook leaves 10/14 × 0.5.
    assert "Gini decrease = 0.4592 − 0.3571 = 0.102" in gini and "Gain" not in gini
    assert "Gain" not in working("REPTree -L 1", "cpu")
    assert "Gain = 0.9403 − 0.6935 = 0.2467" in working("Id3", "weather.nominal")


def test_a_cobweb_branch_gives_the_share_of_its_rows_that_have_the_value():
    data = load_sample("vote").take(slice(60))
    result = request_for(parse_scheme("Cobweb"), data).run()
    shares = []
    for node, branch in enumerate(result.views[0].branches):
        if branch:
            name, label, share = re.fullmatch(r"P\((.*) = (.*)\) = (.*)", branch).groups()
            rows, column = result.model.rows_behind(data, node), data.index_of(name)
            code = data.attributes[column].labels.index(label)
            known = data.columns[column][rows]
            known = known[~np.isnan(known)]
            shares.append(np.mean(known == code))
            assert float(share) == pytest.approx(shares[-1], abs=0.006)
    assert min(shares) < 1


def before_and_after(line):
    iris = load_sample("iris").with_default_class()
    return attribute_summary(parse_scheme(line).apply(iris), 0, iris).picture.views


def test_before_and_after_share_their_bins_and_their_scale_of_rows():
    before, after = before_and_after("RemoveWithValues -C 1 -S 6")
    assert before.y.limits == after.y.limits is not None
    positions = before.layers[0].positions
    assert after.layers[0].positions.tolist() == positions.tolist()
    old, new = (sum(bars.lengths for bars in plot.layers) for plot in (before, after))
    assert new.tolist() == np.where(positions > 6, old, 0).tolist()
    assert old.max() < before.y.limits[1]


@pytest.mark.parametrize("line", ["Normalize", "Discretize -B 2"])
def test_values_in_other_units_keep_their_own_bins(line):
    before, after = before_and_after(line)
    assert before.y.limits == after.y.limits is not None
    assert after.layers[0].positions.max() < 1.1 < before.layers[0].positions.min()


@pytest.mark.parametrize(
    "line", ['RenameNominalValues -R 1 -N "sunny:?"', "MergeManyValues -C 1 -L ? -R 1"]
)
def test_a_label_renamed_to_a_question_mark_is_missing(line):
    after = parse_scheme(line).apply(load_sample("weather.nominal"))
    assert after.attributes[0].labels == ("overcast", "rainy") and after.missing_counts[0] == 5


def test_each_margin_of_a_confusion_matrix_is_in_line_with_its_own_heading(monkeypatch):
    result = request_for(parse_scheme("OneR"), load_sample("iris").with_default_class()).run()
    view = next(view for view in result.views if isinstance(view, Confusion))
    written = []
    monkeypatch.setattr(Chart, "write", lambda _, x, y, text, **style: written.append((x, y, text)))
    render(partial(draw_confusion, view), (500, 400), LIGHT)
    places = {text: (x, y) for x, y, text in written}
    under = [text for x, _, text in written if x == places["Recall"][0]]
    beside = [text for _, y, text in written if y == places["Precision"][1] and "%" in text]
    # Weka's matrix is 50 0 0 / 0 44 6 / 0 6 44.
    assert under == ["Recall", "100%", "88%", "88%"] and beside == ["100%", "88%", "88%"]
