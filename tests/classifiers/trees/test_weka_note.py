import pytest

from algorithms import parse_scheme
from algorithms.runs.requests import request_for
from tests.tables import random_table


@pytest.mark.parametrize(
    ("line", "table", "named"),
    [
        ("RandomForest", {"rows": 10_000, "missing": 0.1}, None),
        ("RandomForest", {"rows": 10_001}, None),
        ("RandomForest", {"rows": 10_001, "missing": 0.1}, "RandomForest"),
        ("Bagging", {"rows": 10_001, "classes": 0}, "REPTree"),
        ("M5Rules", {"classes": 0}, "M5Rules"),
        ("KStar", {}, None),
        ("LogitBoost", {}, None),
        ("LogitBoost -W REPTree", {}, "LogitBoost"),
        ("AdaBoostM1 -W J48", {}, None),
        ("MultiClassClassifier -M 3 -P -W J48", {}, "MultiClassClassifier"),
        ("JRip", {}, None),
        ("JRip", {"weighted": True}, "JRip"),
    ],
)
def test_a_result_says_so_only_on_a_table_where_it_may_differ_from_wekas(line, table, named):
    notes = request_for(parse_scheme(line), random_table(**table)).weka_notes()
    assert notes == ([f"The figures of {named} may differ from Weka’s."] if named else [])
