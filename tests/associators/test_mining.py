"""Apriori and FPGrowth against the textbook and against brute force."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2_contingency

from algorithms import Apriori, FPGrowth, PukekoError, load_sample, parse_scheme
from algorithms.associators import base, itemsets, rules
from algorithms.associators.itemsets import MiningLimits
from algorithms.associators.rules import RuleCounts
from algorithms.core.kernels import forced
from algorithms.runs.associate import AssociateRequest
from algorithms.schemes.accepts import Refusal
from tests.associators.baskets import (
    basket_table,
    count_in,
    rule,
    rules_of,
    slow_itemsets,
    slow_rules,
    some_baskets,
    table_of,
)

both_schemes = pytest.mark.parametrize("scheme", [Apriori, FPGrowth])


@given(some_baskets, st.integers(2, 12), st.sampled_from([0, 0.5, 0.75, 1]))
def test_apriori_fp_growth_and_brute_force_agree(baskets, least, confidence):
    expected = slow_itemsets(baskets, least)
    for scheme in (Apriori, FPGrowth):
        mining = scheme(textbook=True, min_support=least, min_metric=confidence)
        model = mining.fit(basket_table(baskets))
        assert model.frequent() == expected
        assert set(rules_of(model)) == slow_rules(baskets, expected, confidence)
        assert len(set(rules_of(model))) == len(model.rules) == model.found
        for place, (premise, consequence) in enumerate(rules_of(model)[:5]):
            holding = [row for row, basket in enumerate(baskets) if premise | consequence <= basket]
            assert model.rows_behind(basket_table(baskets), place).tolist() == holding
            assert model.rules.counts.consequence[place] == count_in(baskets, consequence)


@given(some_baskets, st.integers(2, 8))
def test_closed_and_maximal_sets_follow_their_definitions(baskets, least):
    model = Apriori(textbook=True, min_support=least).fit(basket_table(baskets))
    every = slow_itemsets(baskets, least)
    above = {items: [n for other, n in every.items() if items < other] for items in every}
    assert model.frequent("closed") == {i: n for i, n in every.items() if n not in above[i]}
    assert model.frequent("maximal") == {i: n for i, n in every.items() if not above[i]}


@given(some_baskets, st.integers(2, 8))
def test_class_rules_are_the_rules_that_conclude_the_last_item(baskets, least):
    scheme = Apriori(textbook=True, class_rules=True, min_support=least, min_metric=0.5)
    every = slow_rules(baskets, slow_itemsets(baskets, least), 0.5)
    found = rules_of(scheme.fit(basket_table(baskets)))
    assert {premise for premise, _ in found} == {p for p, then in every if then == {"f"}}


def test_small_blocks_and_the_kernel_change_nothing(monkeypatch):
    data, scheme = load_sample("vote"), Apriori(min_support=0.4, min_metric=1.5, metric="lift")
    usual = scheme.fit(data).text()
    monkeypatch.setattr(itemsets, "_CACHED_WORDS", 3)
    monkeypatch.setattr(itemsets, "_JOINED_AT_ONCE", 7)
    monkeypatch.setattr(rules, "_SPLITS_AT_ONCE", 16)
    for way in ("plain", "compiled"):
        with forced(way):
            assert scheme.fit(data).text() == usual


@pytest.mark.parametrize("preset", ["TextbookApriori", "TextbookFPGrowth"])
def test_the_textbook_examples(preset):
    nine = parse_scheme(f"{preset} -M 2 -C 0.7").fit(load_sample("baskets-nine"))
    assert len(nine.frequent()) == 13
    assert nine.frequent()[frozenset({"I1", "I2", "I5"})] == 2
    strong = "I1, I5 => I2; I2, I5 => I1; I5 => I1, I2; I5 => I1; I5 => I2; I4 => I2"
    assert set(rules_of(nine)) == set(map(rule, strong.split(";")))
    four = parse_scheme(f"{preset} -M 0.5 -C 0.5").fit(load_sample("baskets-four")).to_frame()
    assert four[["premise", "consequence"]].to_numpy().tolist() == [["C", "A"], ["A", "C"]]
    figures = four[["support", "confidence", "lift", "conviction"]].to_numpy()
    assert figures == pytest.approx(np.array([[0.5, 1, 4 / 3, math.inf], [0.5, 2 / 3, 4 / 3, 1.5]]))


@both_schemes
def test_a_textbook_support_is_not_thrown_by_rounding(scheme):
    data = basket_table([{"a", "b"}] * 7 + [{"c"}] * 93)  # 0.07 * 100 is just above 7
    assert len(scheme(textbook=True, min_support=0.07).fit(data).rules) == 2
    assert len(scheme(textbook=True, min_support=0.071).fit(data).rules) == 0


@both_schemes
@pytest.mark.parametrize(
    ("yes", "no"), [("t", None), (1, 0), (1, None), ("yes", "no"), ("TRUE", "FALSE"), ("是", "否")]
)
def test_every_form_of_basket_gives_the_same_rules(scheme, yes, no):
    data = table_of(
        tea=[no, no, yes, yes, yes], milk=[yes, yes, yes, no, no], jam=[no] * 2 + [yes] * 3
    )
    options = {"textbook": True, "min_support": 2, "min_metric": 1}
    present = scheme(absence="ignore", **options).fit(data)
    assert present.frequent("maximal") == {frozenset({"tea", "jam"}): 3, frozenset({"milk"}): 3}
    counting_absence = scheme(absence="item", **options).fit(data).frequent("maximal")
    assert sorted((len(items), n) for items, n in counting_absence.items()) == [(3, 2), (3, 2)]


def test_an_empty_cell_beside_a_written_no_is_unknown():
    data = table_of(tea=["yes", "no", None, None])
    model = Apriori(textbook=True, min_support=0, absence="item").fit(data)
    assert model.frequent() == {frozenset({"tea=yes"}): 1, frozenset({"tea=no"}): 1}


@both_schemes
def test_rules_about_absence_come_with_an_offer_to_drop_them(scheme):
    data = table_of(tea=["yes", "no", "no"], milk=["yes", "no", "no"])
    (offer,) = AssociateRequest(scheme=scheme(), data=data).run().offers
    assert set(parse_scheme(offer.command).fit(data).names) == {"tea=yes", "milk=yes"}


@both_schemes
def test_a_support_that_is_too_low_stops_early_and_suggests_one_that_works(scheme, monkeypatch):
    monkeypatch.setattr(base, "MiningLimits", lambda: MiningLimits(itemsets=2_000))
    monkeypatch.setattr(base, "TRIAL_LIMITS", MiningLimits(itemsets=500))
    data = load_sample("vote")
    with pytest.raises(Refusal, match=r"more than 2,000 frequent itemsets.*support of 0.4") as stop:
        scheme(textbook=True, min_support=0.01).fit(data)
    assert 0 < len(parse_scheme(stop.value.fixes[0].command).fit(data).itemsets) <= 500
    with pytest.raises(Refusal, match="same in every row"):
        scheme(textbook=True).fit(basket_table(["abcdefghijklmn"] * 3, "abcdefghijklmn"))


def test_fp_growth_mines_only_the_rows_that_are_asked_for():
    data = load_sample("baskets-nine")
    model = FPGrowth(textbook=True, min_support=2, rows_contain="I3").fit(data)
    assert model.rules.counts.rows == 6
    assert model.frequent()[frozenset({"I1", "I2"})] == 2
    assert all(data.columns[2][model.rows_behind(data, 0)] == 0)


@given(st.lists(st.integers(1, 30), min_size=4, max_size=4), st.sampled_from([0.01, 0.05, 0.5]))
def test_significance_is_the_chi_squared_test(cells, level):
    both, premise_only, consequence_only, _ = cells
    counts = RuleCounts(
        *np.array([[both + premise_only], [both + consequence_only], [both]]), sum(cells)
    )
    p_value = chi2_contingency(np.reshape(cells, (2, 2)), correction=False).pvalue
    assert counts.significant(level)[0] == (p_value <= level)


@pytest.mark.parametrize(
    ("line", "sample", "said"),
    [
        ("Apriori", "iris", "are numbers: sepallength"),
        ("FPGrowth", "weather.nominal", "outlook has more"),
        ("Apriori -C 70", "vote", "for 70%, give 0.7"),
        ("Apriori -A -T 1", "vote", "confidence only"),
        ("Apriori -A -c 99", "vote", "from 1 to 17"),
        ("FPGrowth -rules beer", "vote", "no attribute beer"),
    ],
)
def test_a_mistake_is_named(line, sample, said):
    with pytest.raises(PukekoError, match=said):
        parse_scheme(line).fit(load_sample(sample))
