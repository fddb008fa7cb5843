"""Changing a role, and identifiers and free text on their way through filters and runs."""

import numpy as np
import pandas as pd
import pytest

from algorithms import (
    J48,
    Analysis,
    HierarchicalClusterer,
    Predictor,
    PukekoError,
    SimpleKMeans,
    evaluate,
    from_frame,
    parse_scheme,
    request_for,
    run_experiment,
    to_frame,
)
from algorithms.evaluation.modes import SuppliedSet
from algorithms.experiments.plan import Experiment
from algorithms.filters.history import prepare
from algorithms.schemes.accepts import Refusal
from algorithms.views.hierarchy import Dendrogram
from algorithms.views.table import Table
from workbench.drawing.dendrogram import naming_column

ROWS = 60


def sales(first=1):
    """Sorted by its class, so that the row number gives it away."""
    random, numbers = np.random.default_rng(first), np.arange(first, first + ROWS)
    return pd.DataFrame(
        {
            "No.": numbers,
            "name": [f"buyer{number}" for number in numbers],
            "price": random.normal(50, 10, ROWS).round(1) + 8 * (np.arange(ROWS) >= 30),
            "region": random.choice(["north", "south"], ROWS),
            "sold": np.repeat(["no", "yes"], ROWS // 2),
        }
    )


def by_hand(frame):
    return frame.drop(columns=["No.", "name"])


def view(result, title):
    return next(each for each in result.views if str(each.title) == title)


def test_a_row_number_flatters_a_tree_only_once_it_is_made_an_input():
    honest = evaluate(J48(), sales())
    assert honest.accuracy == evaluate(J48(), by_hand(sales())).accuracy < 0.8
    assert "No., name are identifiers" in str(honest)
    for data in (from_frame(sales()).with_inputs("No."), prepare(sales(), ["MakeInput -R 1"]).data):
        assert evaluate(J48(), data).accuracy > 0.9


def test_the_class_made_an_identifier_gives_way_to_another():
    data = prepare(sales(), ["MakeIdentifier -R sold"]).data
    assert data.class_attribute.name == "region" and data.identifiers == (0, 1, 4)


def test_a_filter_acts_on_an_identifier_only_where_it_is_named_on_its_own():
    spanned, named = (prepare(sales(), [f"Normalize -R {text}"]).data for text in ("1-3", "1,3"))
    assert spanned.columns[0].max() == ROWS and named.columns[0].max() == 1
    assert spanned.identifiers == named.identifiers == (0, 1)


def test_a_fix_counts_the_identifiers_in_its_positions():
    with pytest.raises(Refusal) as refused:
        parse_scheme("Apriori").fit(sales())
    fixed = prepare(sales(), [refused.value.fixes[0].command]).data
    assert [each.is_nominal for each in fixed.attributes[:3]] == [False, True, True]


def test_a_fix_that_is_found_in_training_counts_them_too():
    with pytest.raises(Refusal) as refused:
        SimpleKMeans().fit(sales().assign(price=np.inf))
    assert refused.value.fixes[0].command == "Remove -R 3"


def test_a_selection_prints_positions_that_count_the_identifiers():
    assert (
        "Selected attributes: 3,4 : 2" in parse_scheme("InfoGainAttributeEval").fit(sales()).text()
    )


FILTERS = ["Normalize", "PrincipalComponents", "SMOTE", "AttributeSelection", "NominalToBinary"]
FILTERS += ["ReplaceMissingByNeighbours", "AddCluster", "MakeIdentifier -R region"]


@pytest.mark.parametrize("line", FILTERS)
def test_new_rows_need_no_identifier_and_are_labelled_by_their_own(line):
    data, history = prepare(sales(), [line])
    new = sales(first=101)
    wanted = Predictor.fit(J48(), by_hand(sales()), [line]).predict(by_hand(new))
    predictor = Predictor.fit(J48(), sales(), [line])
    for rows in (new, by_hand(new)):
        np.testing.assert_equal(predictor.predict(rows, filtered=False), wanted)
    assert "name" not in predictor.raw_header.names
    assert list(to_frame(history[0].fitted.apply(new))["name"]) == list(new["name"])

    mode = SuppliedSet(from_frame(new), filtered=False)
    result = request_for(J48(), data, history=history, mode=mode).run()
    table = view(result, "Predictions")
    assert isinstance(table, Table) and table.headers[1] == "name"
    assert table.columns[1].labels[table.columns[1].codes[0]] == "buyer101"
    assert "training data lacks" not in result.text


def test_the_fair_score_leaves_identifiers_out_too():
    results = []
    for frame in (sales(), by_hand(sales())):
        data, history = prepare(frame, ["SMOTE"])
        results.append(request_for(J48(), data, history=history).run())
    assert str(results[0].headline) == str(results[1].headline)


def test_an_experiment_leaves_identifiers_out():
    plan = Experiment.of([sales(), by_hand(sales())], ["J48"], folds=3, repeats=1)
    figures = (outcome := run_experiment(plan)).figures
    assert "data: No., name are identifiers" in str(Analysis(outcome))
    np.testing.assert_equal(figures[0, ..., 0], figures[1, ..., 0])


def test_names_label_leaves_outliers_and_distances():
    result = request_for(HierarchicalClusterer(), sales()).run()
    shown = next(each for each in result.views if isinstance(each, Dendrogram)).data
    assert shown.names[naming_column(shown)] == "name"
    for line in ("LOF", "EuclideanDistance"):
        assert "buyer" in request_for(parse_scheme(line), sales()).run().text


def test_an_identifier_is_a_key_to_join_on_and_stays_one_when_rows_are_appended(tmp_path):
    pd.DataFrame({"No.": range(1, 200), "visits": np.arange(1, 200) % 5}).to_csv(
        second := tmp_path / "visits.csv", index=False
    )
    join = parse_scheme(f'Join -F "{second.as_posix()}" -K No.')
    joined = prepare(sales(), [join]).data
    assert joined.identifiers == (0, 1) and list(joined.columns[-1][:5]) == [1, 2, 3, 4, 0]
    with pytest.raises(PukekoError, match=r"no column No\."):
        Predictor.fit(J48(), sales(), [join]).predict(by_hand(sales()), filtered=False)
    with pytest.raises(PukekoError, match="cannot read the identifier"):
        type(parse_scheme("FilteredClassifier"))(filter=join).fit(sales())

    sales(first=101).to_csv(more := tmp_path / "more.csv", index=False)
    longer = prepare(sales(), [f'Append -F "{more.as_posix()}"']).data
    assert len(longer) == 2 * ROWS and longer.identifiers == (0, 1)


def test_free_text_is_left_out_unless_it_is_read_or_is_all_there_is():
    frame = by_hand(sales())
    frame["comment"] = [f"call {i} ended in a {word}" for i, word in enumerate(frame["sold"])]
    plain = frame.drop(columns="comment")
    scores = evaluate(J48(), frame)
    assert scores.accuracy == evaluate(J48(), plain).accuracy
    assert "Free text was left out: comment" in str(scores)
    assert SimpleKMeans().fit(frame).text() == SimpleKMeans().fit(plain).text()
    normalized = parse_scheme("FilteredClassifier -F Normalize -W J48")
    assert evaluate(normalized, frame).accuracy == evaluate(normalized, plain).accuracy

    reader = parse_scheme("FilteredClassifier -F StringToWordVector -W J48")
    assert evaluate(reader, frame).accuracy == 1
    with pytest.raises(Refusal, match="String"):
        J48().fit(frame[["sold", "comment"]])


@pytest.mark.parametrize("line", ["SmoothByRegression", "AddExpression -N square"])
def test_a_default_attribute_is_never_an_identifier(line):
    after, wanted = (prepare(frame, [line]).data for frame in (sales(), by_hand(sales())))
    assert after.columns[0].tolist() == sales()["No."].tolist()
    np.testing.assert_array_equal(after.columns[2:], wanted.columns)


def test_generalize_climbs_from_the_first_attribute_that_is_no_identifier():
    frame = sales().drop(columns="price")
    after = prepare(frame, ['Generalize -H "land > north, south"']).data
    assert after.attributes[2].labels == ("land",)
