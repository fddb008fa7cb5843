"""Every way in prepares data as the Preprocess tab does."""

import numpy as np
import pytest

from algorithms import (
    NO_CLASS,
    LinearRegression,
    Normalize,
    Predictor,
    PukekoError,
    SimpleKMeans,
    load,
    prepare,
)
from workbench.cli.main import main

IRIS, CPU = load("iris.arff"), load("cpu.arff")


def printed(capsys, *words):
    assert main(["run", *words]) == 0
    return capsys.readouterr().out


@pytest.mark.parametrize("chosen", [[], ["-c", "last"], ["-c", "7"], ["-c", "class"]])
def test_a_filter_leaves_the_class_alone(chosen, capsys):
    text = printed(capsys, "LinearRegression", "-t", "cpu.arff", *chosen, "--filter", "Normalize")
    assert "Root mean squared error                 69.556" in text  # Weka's, on cpu as it is


@pytest.mark.parametrize("chosen", [[], ["-c", "last"], ["-c", "5"]])
@pytest.mark.parametrize("line", ["AddExpression -E a1*a2", "Remove -R 1", "PrincipalComponents"])
def test_the_class_stays_as_columns_come_and_go(line, chosen, capsys):
    text = printed(capsys, "ZeroR", "-t", "iris.arff", *chosen, "--filter", line)
    assert "ZeroR predicts class value: Iris-setosa" in text


def test_no_class_label_is_invented(tmp_path, capsys):
    (path := tmp_path / "gaps.csv").write_text("x,kind\n1,a\n2,a\n,b\n4,\n")
    text = printed(capsys, "ZeroR", "-t", str(path), "-no-cv", "--filter", "ReplaceMissingValues")
    assert "Total Number of Instances                3" in text


def test_a_position_counts_after_filters_that_have_their_own_class(capsys):
    text = printed(capsys, "ZeroR", "-t", "iris.arff", "--filter", "Remove -c 5 -R 1", "-c", "4")
    assert "Iris-setosa" in text


def test_a_filter_can_be_given_no_class(capsys):
    text = printed(capsys, "ZeroR", "-t", "cpu.arff", "--filter", "Normalize -c 0")
    scaled = (CPU.columns[-1] - CPU.columns[-1].min()) / np.ptp(CPU.columns[-1])
    assert f"ZeroR predicts class value: {scaled.mean():.8f}"[:-1] in text
    assert prepare(CPU, ["Normalize"], NO_CLASS).data.columns[-1] == pytest.approx(scaled)


@pytest.mark.parametrize(
    ("line", "target", "name"),
    [
        ("AddExpression -E a1*a2 -N area", "area", "area"),
        ("AddExpression -E a1*a2 -N area", 5, "area"),
        ("RenameAttribute -R 1 -find sepallength -replace size", 0, "size"),
        ("Remove -R last", -1, "petalwidth"),
        ("Reorder -R 5,4,3,2,1", None, "class"),
    ],
)
def test_the_class_is_followed_through_the_filters(line, target, name):
    assert prepare(IRIS, [line], target).data.class_attribute.name == name


@pytest.mark.parametrize(("target", "cause"), [(0, "sepallength.*removed"), (8, "only 4")])
def test_no_other_column_stands_in_for_a_chosen_class(target, cause):
    with pytest.raises(PukekoError, match=cause):
        prepare(IRIS, ["Remove -R 1"], target)


def test_a_predictor_leaves_the_class_unscaled_and_a_clusterer_keeps_every_column():
    plain, scaled = (Predictor.fit(LinearRegression(), CPU, f) for f in ([], [Normalize()]))
    assert scaled.predict(CPU) == pytest.approx(plain.predict(CPU), abs=1e-3)
    assert Predictor.fit(SimpleKMeans(), CPU, [Normalize()]).model.header.names == CPU.names
