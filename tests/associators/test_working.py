"""The working shows the textbook's tables, and ends on the model."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms import Apriori, FPGrowth, load_sample, parse_scheme
from algorithms.associators.fp_growth.working import conditional_base, frequent_part, item_totals
from algorithms.associators.rules import rule_names
from algorithms.schemes.scheme import Focus
from algorithms.views.printing import working_text
from tests.associators.baskets import basket_table, slow_itemsets, some_baskets, squeezed


def steps_of(scheme, data, **focus):
    return list(scheme.working(scheme.prepared(data), scheme.fit(data), Focus(**focus)))


def worked(line, sample, **focus):
    steps = steps_of(parse_scheme(line), load_sample(sample), **focus)
    return steps, squeezed("".join(working_text(steps)))


def test_apriori_on_nine_baskets():
    _, text = worked("TextbookApriori -M 2", "baskets-nine")
    for line in (
        "L1 Itemset Count {I1} 6 {I2} 7 {I3} 6 {I4} 2 {I5} 2",
        "form L2: 6 of 10",
        "{I1, I2} 4 {I1, I3} 4 {I1, I5} 2 {I2, I3} 4 {I2, I4} 2 {I2, I5} 2",
        "Sets made: 6",
        "{I1, I3, I5} {I3, I5} pruned {I2, I3, I4} {I3, I4} pruned",
        "{I2, I3, I5} {I3, I5} pruned {I2, I4, I5} {I4, I5} pruned",
        "L3 Itemset Count {I1, I2, I3} 2 {I1, I2, I5} 2",
        "{I1, I2, I3, I5} {I2, I3, I5}; {I1, I3, I5} pruned",
        "C4 is empty",
        "{I1, I2, I3}. Strong, with Confidence at least 0.7: 0 of 6",
        "{I1, I2, I5}. Strong, with Confidence at least 0.7: 3 of 6",
        "I2 ⇒ I1, I5 2/9 = 22.2% 2/7 = 28.6%",
        "6 in all",
    ):
        assert line in text


def test_one_size_can_be_shown_alone():
    steps, text = worked("TextbookApriori -M 2", "baskets-nine", step=3)
    assert len(steps) == 3 and "Pruned: 4" in text


@pytest.mark.parametrize("preset", ["TextbookApriori", "TextbookFPGrowth"])
def test_four_baskets_show_the_weak_rule_too(preset):
    _, text = worked(f"{preset} -M 0.5 -C 0.5", "baskets-four")
    assert "A ⇒ C 2/4 = 50% 2/3 = 66.7% 1.3333 yes" in text
    assert "C ⇒ A 2/4 = 50% 2/2 = 100% 1.3333 yes" in text
    assert "A ⇒ B 1/4 = 25% 1/3 = 33.3% 0.6667 no" in text


def nodes(tree):
    return ["null", *map("{}: {:.0f}".format, tree.labels[1:], tree.counts[1:, 0])]


def test_the_fp_tree_of_nine_baskets_is_han_and_kambers():
    steps, text = worked("TextbookFPGrowth -M 2", "baskets-nine")
    trees = [step.picture for step in steps if step.picture]
    assert nodes(trees[0]) == ["null", "I2: 1", "I1: 1", "I5: 1"]
    whole = trees[8]
    edges = [
        f"{nodes(whole)[p]} > {c}" for p, c in zip(whole.parents[1:], nodes(whole)[1:], strict=True)
    ]
    drawn = (
        "null > I2: 7; null > I1: 2; I2: 7 > I1: 4; I2: 7 > I3: 2; I2: 7 > I4: 1; I1: 4 > I5: 1; "
        "I1: 4 > I4: 1; I1: 4 > I3: 2; I3: 2 > I5: 1; I1: 2 > I3: 2"
    )
    assert sorted(edges) == sorted(drawn.split("; "))
    assert "Prefix path Count I2, I1 1 I2, I1, I3 1" in text
    assert nodes(trees[9]) == ["null", "I2: 2", "I1: 2"]  # conditional on I5
    assert "{I2, I3} 4 {I1, I3} 4 {I2, I1, I3} 2" in text


@given(some_baskets, st.integers(1, 8))
def test_conditional_bases_give_every_frequent_itemset(baskets, least):
    found, pending = {}, [(frozenset(), Counter(tuple(sorted(basket)) for basket in baskets))]
    while pending:
        suffix, base = pending.pop()
        kept = frequent_part(base, least)
        for item, count in item_totals(kept).items():
            found[suffix | {item}] = count
            pending.append((suffix | {item}, conditional_base(kept, item)))
    assert found == slow_itemsets(baskets, least)


@given(some_baskets, st.integers(2, 12), st.sampled_from([Apriori, FPGrowth]), st.booleans())
def test_the_last_step_is_the_model(baskets, least, kind, textbook):
    scheme, data = kind(textbook=textbook, min_support=least, min_metric=0.6), basket_table(baskets)
    model, steps = scheme.fit(data), steps_of(scheme, data)
    assert list(steps[-1].tables[0].columns[0]) == rule_names(model.rules, model.names)[:60]
    strong = [s.figures[-1].value for s in steps if str(s.title).startswith("Rules from")]
    if (model.itemsets.sizes > 1).sum() <= 20:
        assert sum(strong) == model.found


@pytest.mark.parametrize("line", ["Apriori", "Apriori -A", "FPGrowth", "FPGrowth -T 3 -C 3"])
def test_the_working_of_a_large_table_is_short(line):
    steps, _ = worked(line, "supermarket")
    assert 5 < len(steps) < 70
    assert max(len(table) for step in steps for table in step.tables) <= 60
