from fractions import Fraction

import numpy as np
import pytest

from algorithms import Attribute, Dataset, Prism, load
from algorithms.core.kernels import forced
from algorithms.schemes.scheme import Focus


def test_hard_lenses_get_the_textbooks_rules_by_its_figures():
    """Witten, Frank and Hall, section 4.4."""
    data = load("contact-lenses").with_default_class()
    model = Prism().fit(data)
    text = " ".join(model.text().split())
    assert (
        "If astigmatism = yes and tear-prod-rate = normal and spectacle-prescrip = myope then hard "
        "If age = young and astigmatism = yes and tear-prod-rate = normal then hard"
    ) in text
    steps = Prism().working(data, model, Focus())
    chosen = [(step.figures[0].value, step.formulas[0]) for step in steps]
    first = chosen.index(("astigmatism = yes", "p/t = 4/12"))
    assert chosen[first + 1 : first + 3] == [
        ("tear-prod-rate = normal", "p/t = 4/6"),
        ("spectacle-prescrip = myope", "p/t = 3/3"),
    ]


def plain_rules(rows, classes):
    for label in sorted(set(classes)):
        left = list(zip(rows, classes, strict=True))
        while any(c == label for _row, c in left):
            rule, covered = {}, left
            while any(c != label for _row, c in covered) and len(rule) < len(rows[0]):
                scores = {}
                for test in (
                    (a, v) for a in range(len(rows[0])) if a not in rule for v in range(3)
                ):
                    if hits := [c == label for row, c in covered if row[test[0]] == test[1]]:
                        scores[test] = Fraction(sum(hits), len(hits)), sum(hits)
                attribute, value = max(scores, key=scores.get)
                rule[attribute] = value
                covered = [each for each in covered if each[0][attribute] == value]
            left = [each for each in left if each not in covered]
            yield [3 * attribute + value for attribute, value in rule.items()]


@pytest.mark.parametrize("kernels", ["plain", "compiled"])
@pytest.mark.parametrize("seed", range(5))
def test_noisy_tables_get_the_rules_of_the_plain_method(seed, kernels):
    cells = np.random.default_rng(seed).integers(3, size=(60, 5))
    attributes = tuple(Attribute.nominal(f"x{place}", "abc") for place in range(5))
    with forced(kernels):
        model = Prism().fit(Dataset(attributes, tuple(cells.T.astype(float))))
    assert model.rules == list(plain_rules(cells[:, :4].tolist(), cells[:, 4].tolist()))
