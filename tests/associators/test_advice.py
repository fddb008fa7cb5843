"""Tables that are baskets in disguise, and runs that find no rule."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest

from algorithms.associators.basket_layouts import basket_offers
from algorithms.data.frames import as_dataset
from algorithms.data.samples import load_sample
from algorithms.runs.requests import request_for
from algorithms.schemes.command_line import parse_scheme
from algorithms.schemes.fixes import followed

GOODS = ["milk", "bread", "beer", "eggs", "jam", "tea", "rice", "soap"]


def random_baskets(seed, sizes=(1, 5), count=60):
    random = np.random.default_rng(seed)
    return [random.permutation(GOODS)[: random.integers(*sizes)].tolist() for _ in range(count)]


def held(data):
    marks = ~np.isnan(data.matrix(range(len(data.names))))
    return [{data.names[i] for i in np.flatnonzero(row)} for row in marks]


def run(line, data):
    return request_for(parse_scheme(line), data).run()


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("names", [("order", "product"), ("a", "b"), ("订单号", "商品")])
@pytest.mark.parametrize("key", [lambda number: 900 - number, "T{}".format])
def test_a_table_of_transaction_and_item_becomes_its_baskets(seed, names, key):
    baskets = random_baskets(seed)
    pairs = [(key(number), item) for number, basket in enumerate(baskets) for item in basket]
    data = as_dataset(pd.DataFrame(pairs, columns=names))

    [offer] = basket_offers(data)

    assert held(parse_scheme(offer.command).apply(data)) == list(map(set, baskets))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("numbered", [False, True])
def test_baskets_of_equal_length_become_baskets(seed, numbered):
    baskets = random_baskets(seed, (3, 4))
    frame = pd.DataFrame(baskets, columns=list("abc"))
    data = as_dataset(frame.reset_index(names="TID") if numbered else frame)

    fix = run("Apriori", data).advice.fixes[0]
    scheme, fixed = followed(fix, parse_scheme("Apriori"), data)

    assert held(fixed) == list(map(set, baskets))
    assert len(scheme.fit(fixed).rules)


@pytest.mark.parametrize(
    "name", ["vote", "weather.nominal", "contact-lenses", "iris", "cpu", "baskets-nine", "labor"]
)
def test_an_ordinary_table_is_not_taken_for_baskets(name):
    assert not basket_offers(load_sample(name))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("name", ["Apriori", "FPGrowth", "TextbookApriori", "QuantitativeRules"])
@pytest.mark.parametrize("support", [0.05, 0.5])
def test_the_obstacle_is_named_and_each_offer_gives_rules(seed, name, support):
    baskets = random_baskets(seed, count=200)
    data = as_dataset(pd.DataFrame({g: [int(g in b) for b in baskets] for g in GOODS}))
    together = max(sum({a, b} <= set(each) for each in baskets) for a, b in permutations(GOODS, 2))

    result = run(f"{name} -M {support} -C 0.99", data)

    assert not len(result.model.rules) and result.advice.fixes
    obstacle = "confidence" if together >= support * 200 else "support"
    assert f"{obstacle} is the obstacle" in str(result.advice.obstacle)
    for fix in result.advice.fixes:
        assert len(parse_scheme(fix.command).fit(data).rules)


def test_an_option_other_than_the_thresholds_is_found_to_be_the_obstacle():
    [fix] = run("Apriori -U 0.01", load_sample("weather.nominal")).advice.fixes

    assert parse_scheme(fix.command) == parse_scheme("Apriori")


@pytest.mark.parametrize("name", ["weather.nominal", "baskets-nine", "contact-lenses"])
@pytest.mark.parametrize("line", ["Apriori", "Apriori -N 2 -C 0.5", "FPGrowth -absence ignore"])
def test_every_rule_meets_the_support_in_the_headline(name, line):
    result = run(line, load_sample(name))

    shown = float(str(result.headline).split()[-1])
    assert shown <= result.model.rules.counts.support.min()
    assert shown > (result.model.min_count - 1) / result.model.rules.counts.rows
