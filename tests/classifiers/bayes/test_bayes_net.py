"""BayesNet beside the joint distribution, worked out cell by cell."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from algorithms import (
    K2,
    BayesNet,
    FromFile,
    PukekoError,
    SimpleEstimator,
    load_sample,
    parse_scheme,
)
from algorithms.classifiers.bayes.bayes_net.searches import depths
from tests.tables import random_table

SEARCHES = ["K2 -- -P 3 -S ENTROPY", "TAN", "HillClimber -- -P 2 -N -R -S AIC -mbc"]
SEARCHES += [
    "TabuSearch -- -P 2",
    "RepeatedHillClimber -- -P 2 -U 2",
    "SimulatedAnnealing -- -U 99",
]


@settings(max_examples=10, deadline=None)
@given(st.integers(0, 10_000), st.sampled_from(SEARCHES))
def test_the_posterior_is_that_of_the_whole_network(seed, search):
    data = random_table(seed, numeric=0, nominal=4, weighted=True)
    model, cells = parse_scheme(f"BayesNet -Q {search}").fit(data), data.matrix(range(5))
    assert max(depths(list(model.parents))) < 5  # It raises an error on a cycle.

    def factor(row, node):
        parents = list(model.parents[node])
        alike = data.weights * (cells[:, parents] == row[parents]).all(axis=1)
        return (alike @ (cells[:, node] == row[node]) + 0.5) / (alike.sum() + 1.5)

    for row, shares in zip(cells[:5], model.probabilities(data), strict=False):
        rows = [np.append(row[:-1], label) for label in range(3)]
        joint = np.array([math.prod(factor(each, node) for node in range(5)) for each in rows])
        assert shares == pytest.approx(joint / joint.sum())


def test_annealing_finds_the_arc_that_naive_bayes_lacks():
    data = random_table(rows=200, numeric=0)
    copied = data.with_column(1, data.attributes[1], data.columns[0])
    parents = parse_scheme("BayesNet -Q SimulatedAnnealing -- -U 200").fit(copied).parents
    assert 0 in parents[1] or 1 in parents[0]


def test_the_search_and_the_estimator_each_take_the_options_after_them():
    wanted = BayesNet(ad_tree=False, search=K2(max_parents=2), estimator=SimpleEstimator(alpha=1))
    assert parse_scheme("BayesNet -D -Q K2 -- -P 2 -E SimpleEstimator -- -A 1") == wanted
    assert parse_scheme("BayesNet -D -E SimpleEstimator -- -A 1 -Q K2 -- -P 2") == wanted


def bif(tmp_path, families):
    """Each family is a node, its parents and its table."""
    parts = (
        f"<DEFINITION><FOR>{node}</FOR>{''.join(f'<GIVEN>{each}</GIVEN>' for each in parents)}"
        f"<TABLE>{table}</TABLE></DEFINITION>"
        for node, parents, table in families
    )
    (path := tmp_path / "network.xml").write_text(f"<BIF><NETWORK>{''.join(parts)}</NETWORK></BIF>")
    return str(path)


def test_a_file_gives_the_arcs_or_a_network_to_compare_with(tmp_path):
    from scipy.stats import entropy

    data = load_sample("weather.nominal").select(["humidity", "windy", "play"])
    even = [
        ("humidity", ["windy"], ".5 " * 4),
        ("windy", [], ".5 .5"),
        ("play", ["windy"], ".5 " * 4),
    ]
    path = bif(tmp_path, even)
    assert BayesNet(search=FromFile(file=path)).fit(data).parents == ((1,), (), (1,))
    *_, arcs, divergence = BayesNet(compared=path).fit(data).text().splitlines()
    assert arcs == "Missing: 1 Extra: 1 Reversed: 1"
    # Humidity and windy are 3 to 6 under yes; 4 to 1 and 3 to 2 under no.
    yes, no = (
        np.outer([3.5, 6.5], [3.5, 6.5]) / 100 * 9.5,
        np.outer([4.5, 1.5], [3.5, 2.5]) / 36 * 5.5,
    )
    assert float(divergence.split()[1]) == pytest.approx(-entropy([1] * 8, np.append(yes, no)))


@pytest.mark.parametrize("families", [[], [("windy", ["play"], ""), ("play", ["windy"], "")]])
def test_a_file_without_the_nodes_or_with_a_cycle_is_refused(tmp_path, families):
    data = load_sample("weather.nominal").select(["windy", "play"])
    with pytest.raises(PukekoError, match="not an XML BIF network"):
        BayesNet(compared=bif(tmp_path, families)).fit(data)
