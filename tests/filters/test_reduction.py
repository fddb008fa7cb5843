import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2_contingency
from sklearn.decomposition import PCA

from algorithms.data.samples import load_sample
from algorithms.filters.reduction.principal_components import PrincipalComponents
from algorithms.schemes.accepts import Refusal
from algorithms.schemes.command_line import parse_scheme
from algorithms.stats.contingency import CrossCounts
from algorithms.stats.correlation import correlations
from tests.filters.making import lines_of, run, table, worked
from tests.tables import random_table


def _iris():
    return load_sample("iris").with_class(-1)


def test_components_of_iris_are_wekas_up_to_sign():
    after = run("PrincipalComponents", _iris())
    assert after.names == (
        "0.581petallength+0.566petalwidth+0.522sepallength-0.263sepalwidth",
        "0.926sepalwidth+0.372sepallength+0.065petalwidth+0.021petallength",
        "class",
    )
    assert after.matrix()[0] == pytest.approx([-2.256981, 0.504015], abs=1e-6)


@given(st.integers(0, 1000))
def test_new_rows_are_projected_as_by_scikit_learn(seed):
    data = random_table(seed, numeric=4, nominal=0)
    training, later = data.take(slice(30)), data.take(slice(30, None))
    fitted = PrincipalComponents(center_only=True, variance=0.85).fit(training)
    theirs = PCA(0.85).fit(training.matrix())
    assert fitted.apply(later).matrix() == pytest.approx(theirs.transform(later.matrix()))


def test_the_scree_plot_parts_the_kept_from_the_dropped():
    fitted = parse_scheme("TextbookPCA").fit(_iris())
    kept, dropped, total = fitted.views(_iris())[0].layers
    assert fitted.names == ("PC1", "PC2")
    assert (len(kept.lengths), len(dropped.lengths)) == (2, 2)
    assert total.y == pytest.approx([72.77, 95.801, 99.485, 100], abs=1e-3)  # Weka's


def test_the_working_goes_from_correlations_to_a_rows_scores():
    text = worked("TextbookPCA", _iris())
    for figure in (
        "0.9628",
        "2.9108 / (2.9108 + 0.9212 + 0.1474 + 0.0206) = 0.7277",
        "0.7277 + 0.2303 = 0.958",
        "= -2.257",
    ):
        assert figure in text


def test_a_column_of_names_is_refused_with_its_remedy():
    data = table(x=range(5_000), name=list(map(str, range(5_000))))
    with pytest.raises(Refusal) as refusal:
        run("PrincipalComponents", data)
    assert refusal.value.fixes[0].command == "Remove -R 2"


@given(st.integers(0, 1000))
def test_correlations_skip_gaps_as_pandas_does(seed):
    data = random_table(seed, numeric=4, missing=0.3)
    expected = pd.DataFrame(data.matrix(range(4))).corr().to_numpy()
    assert correlations(data, [0, 1, 2, 3])[0] == pytest.approx(expected)


@given(st.integers(0, 1000))
def test_chi_squared_is_scipys(seed):
    data = random_table(seed, missing=0.2, labels=4)
    counts = CrossCounts.of(data, data.codes(2), data.codes(3))
    theirs = chi2_contingency(pd.crosstab(data.columns[2], data.columns[3]), correction=False)
    assert (counts.chi_squared, counts.p_value, counts.freedom) == pytest.approx(theirs[:3])


def test_the_working_has_han_and_kambers_readers():
    data = table(reads=["fiction"] * 2 + ["other"] * 2, sex=["male", "female"] * 2)
    text = worked("FindRedundant", data.with_weights([250, 200, 50, 1000]))
    assert "(250 − 90)²/90 + (200 − 360)²/360 + (50 − 210)²/210 + (1000 − 840)²/840 = 507.9" in text


def test_the_later_of_two_correlated_numbers_goes():
    assert "petalwidth" not in run("RemoveCorrelated", _iris()).names
    fitted = parse_scheme("FindRedundant").fit(_iris())
    assert lines_of(fitted.views(_iris())[0]) == [["petalwidth", "petallength"]]
    assert fitted.apply(_iris()).names == _iris().names


def test_the_coarser_of_two_labels_goes_and_an_id_repeats_nothing():
    data = table(province=list("AAB") * 10, city=list("xyz") * 10, id=list(map(str, range(30))))
    assert run("RemoveCorrelated", data).names == ("city", "id")
