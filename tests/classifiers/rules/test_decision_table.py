import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from algorithms import DecisionTable, PukekoError, load_sample, parse_scheme
from tests.tables import random_table


@settings(max_examples=20)
@given(st.integers(0, 999))
def test_the_merit_is_the_error_of_leaving_each_row_out_of_its_cell(seed):
    data = random_table(seed, numeric=0, nominal=3, classes=0, missing=0.1).labelled()
    model = DecisionTable().fit(data)
    keys, target = np.nan_to_num(data.matrix(model.chosen), nan=-1), data.target
    errors = []
    for row in range(len(data)):
        others = (keys == keys[row]).all(axis=1)
        assert model.predict(data.take([row])) == pytest.approx(target[others].mean())
        others[row] = False
        errors.append(target[row] - target[others if others.any() else slice(None)].mean())
    assert model.search.merit == pytest.approx(-np.sqrt(np.mean(np.square(errors))))


def test_a_line_of_the_table_opens_its_rows():
    model = DecisionTable().fit(iris := load_sample("iris"))
    table = model.views(iris)[0]
    assert (table.cell(0, 0), table.cell(0, 1)) == ("'(-inf-0.8]'", "Iris-setosa")
    assert model.rows_behind(iris, 0).tolist() == list(range(50))


@pytest.mark.parametrize(
    ("line", "cause"),
    [("DecisionTable -S Ranker", "judges subsets"), ("DecisionTable -E auc", "rmse or mae")],
)
def test_options_that_cannot_work_are_refused(line, cause):
    with pytest.raises(PukekoError, match=cause):
        parse_scheme(line).fit(load_sample("cpu"))
