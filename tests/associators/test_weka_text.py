"""Lines that Weka 3.9.7 prints for the same options."""

import pytest

from algorithms import load_sample, parse_scheme
from tests.associators.baskets import squeezed

PRINTED = {
    ("Apriori -M 0.22 -C 0.7 -N 100 -I", "baskets-nine"): """
        Minimum support: 0.22 (2 instances)
        Number of cycles performed: 16
        I1=t I2=t I5=t 2
        1. I5=t 2 ==> I1=t 2 <conf:(1)> lift:(1.5) lev:(0.07) [0] conv:(0.67)
        4. I2=t I5=t 2 ==> I1=t 2 <conf:(1)> lift:(1.5) lev:(0.07) [0] conv:(0.67)
        6. I5=t 2 ==> I1=t I2=t 2 <conf:(1)> lift:(2.25) lev:(0.12) [1] conv:(1.11)""",
    ("Apriori -T 1 -C 1.2 -N 15", "contact-lenses"): """
        Minimum support: 0.25 (6 instances)
        Size of set of large itemsets L(2): 18
        5. tear-prod-rate=reduced 12 ==> contact-lenses=none 12 conf:(1) < lift:(1.6)> lev:(0.19)
        6. contact-lenses=none 15 ==> tear-prod-rate=reduced 12 conf:(0.8) < lift:(1.6)>
        8. contact-lenses=none 15 ==> spectacle-prescrip=myope tear-prod-rate=reduced 6""",
    ("Apriori -T 1 -S 0.05 -N 2", "weather.nominal"): """
        Minimum metric <lift>: 1.1 Significance level: 0.05 Number of cycles performed: 14
        2. humidity=normal 7 ==> temperature=cool 4 conf:(0.57) < lift:(2)> lev:(0.14) [2]""",
    ("Apriori -A -I -N 4", "weather.nominal"): """
        Minimum support: 0.2 (3 instances)
        Size of set of large itemsets L(1): 11
        humidity=high 7 0 3 humidity=high 7 1 4
        2. humidity=normal windy=FALSE 4 ==> play=yes 4 conf:(1)
        4. outlook=rainy windy=FALSE 3 ==> play=yes 3 conf:(1)""",
    ("Apriori -N 6 -T 1 -C 1.1 -B ,|", "weather.nominal"): """
        Number,Premise,Premise Support,Consequence,Consequence Support,Confidence,Lift,Leverage,
        6,play=yes,9,humidity=normal|windy=FALSE,4,0.44,1.56,0.1,1,1.07""",
    ("FPGrowth", "supermarket"): """
        FPGrowth found 16 rules (displaying top 10)
        1. [fruit=t, frozen foods=t, biscuits=t, total=high]: 788 ==> [bread and cake=t]: 723
        <conf:(0.92)> lift:(1.27) lev:(0.03) conv:(3.35)
        10. [fruit=t, frozen foods=t, total=high]: 969 ==> [bread and cake=t]: 877""",
    ("FPGrowth -T 1 -C 1.3 -N 20", "vote"): """
        FPGrowth found 34 rules (displaying top 20)
        5. [aid-to-nicaraguan-contras=y]: 242 ==> [mx-missile=y]: 192 conf:(0.79) <lift:(1.67)>
        6. [mx-missile=y]: 207 ==> [aid-to-nicaraguan-contras=y]: 192""",
    ("FPGrowth -N 2 -T 1 -C 1.1 -rules crime,Class -use-or", "vote"): """
        FPGrowth found 2 rules (displaying top 2)
        Showing only rules that contain: crime,Class
        1. [crime=y]: 248 ==> [religious-groups-in-schools=y]: 214 conf:(0.86) <lift:(1.38)>""",
}


@pytest.mark.parametrize(("line", "sample"), PRINTED)
def test_the_text_has_wekas_lines_in_order(line, sample):
    rest = squeezed(parse_scheme(line).fit(load_sample(sample)).text())
    for wanted in map(squeezed, PRINTED[line, sample].strip().splitlines()):
        assert wanted in rest
        rest = rest.partition(wanted)[2]


def test_the_support_that_was_used_is_printed():
    text = parse_scheme("Apriori -M 0.43").fit(load_sample("vote")).text()
    assert "Minimum support: 0.45 (196 instances)" in text  # Weka prints 0.48


def test_class_rules_of_one_item_are_kept():
    data = load_sample("weather.nominal").select(["outlook", "play"])
    assert "outlook=overcast 4 ==> play=yes 4" in parse_scheme("Apriori -A").fit(data).text()


def test_a_class_rule_needs_a_quarter_of_the_rows_at_a_support_of_a_quarter():
    # Weka's 0.25, reached by subtraction, asks for 7 of the 24 rows, so it goes on to 0.2.
    model = parse_scheme("Apriori -A -c 5 -N 5").fit(load_sample("contact-lenses"))
    assert "Minimum support: 0.25 (6 instances)" in model.text()
    assert model.rules.counts.both.tolist() == [12, 6, 6, 6, 6]  # as in Weka
