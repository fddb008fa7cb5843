import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency
from scipy.stats.contingency import association

from algorithms import PukekoError, cross_table, load_sample
from algorithms.data.samples import sample_path
from tests.questionnaires import TAKEAWAY
from workbench.cli.main import main


@pytest.mark.parametrize("seed", range(5))
def test_a_cross_table_agrees_with_pandas_and_scipy(seed):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            name: random.choice([*"abcde"[:size], None], 90)
            for name, size in (("x", 2 + seed % 3), ("y", 2 + seed % 2))
        }
    )
    crossed = cross_table(frame, "x", "y")
    counts = pd.crosstab(frame.x, frame.y).loc[
        list(crossed.row_labels), list(crossed.column_labels)
    ]
    test = chi2_contingency(counts, correction=False)

    assert crossed.counts.tolist() == counts.to_numpy().tolist()
    assert crossed.left_out == 90 - len(frame.dropna())
    figures = crossed.chi_squared, crossed.freedom, crossed.p_value, crossed.cramers_v
    assert figures == pytest.approx((test.statistic, test.dof, test.pvalue, association(counts)))
    assert np.transpose(crossed.expected_table().columns[1:]) == pytest.approx(test.expected_freq)
    assert sum(bars.lengths for bars in crossed.bars().layers) == pytest.approx(100)


def test_a_number_is_cut_at_its_quartiles_and_one_attribute_is_refused():
    iris = load_sample("iris")
    crossed = cross_table(iris, "sepallength", "class")
    assert crossed.row_labels == ("≤ 5.1", "(5.1, 5.8]", "(5.8, 6.4]", "> 6.4")
    assert (
        crossed.counts.sum(axis=1).tolist() == pd.qcut(iris.columns[0], 4).value_counts().tolist()
    )
    with pytest.raises(PukekoError, match="two different"):
        cross_table(iris, 0, 0)


def test_crosstab_prints_the_table_and_its_doubt_and_saves_the_bars(capsys, tmp_path):
    line = ["crosstab", str(sample_path("weather.nominal")), "outlook", "last"]
    assert main([*line, "--expected", "--picture", str(tmp_path / "bars.svg")]) == 0
    said = capsys.readouterr().out
    assert "χ²(2) = 3.547" in said and "unreliable" in said  # as ChiSquaredAttributeEval gives
    assert "4 (100.0%)" in said and "3.21" in said
    assert (tmp_path / "bars.svg").stat().st_size
    assert main([*line, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["counts"] == [[2, 3], [4, 0], [3, 2]]
    assert main([*line[:2], "outlook", "rain"]) == 1
    assert "no attribute rain" in capsys.readouterr().err


def test_info_lists_the_check_only_when_it_finds_something(capsys):
    main(["info", str(sample_path("iris"))])
    assert "Check of the data" not in capsys.readouterr().out
    main(["info", str(TAKEAWAY)])
    assert "SplitAnswers -R 10,15" in capsys.readouterr().out
    main(["info", "--json", str(TAKEAWAY)])
    assert json.loads(capsys.readouterr().out)["check"][0]["fix"] == "-c 17"
