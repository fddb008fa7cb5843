"""Seeded synthetic tables. Rows come from hidden groups, which overlap and give the class."""

import numpy as np

from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset
from algorithms.data.saving import save

GROUPS = 12
LABELS = "abcde"
CLASSES = 4
WORDS = 2_000


class Tables:
    """Files by kind and shape: the user's own where there is one, or else made on first use."""

    def __init__(self, scratch, given, seed):
        self.scratch, self._given, self._seed = scratch, given, seed

    def path(self, kind, rows, columns):
        name = f"{kind}-{rows}-{columns}.arff"
        if self._given and (self._given / name).exists():
            return self._given / name
        if not (self.scratch / name).exists():
            save(make_table(kind, rows, columns, self._seed), self.scratch / name)
        return self.scratch / name


def make_table(kind, rows, columns, seed=1):
    """Kinds: mixed, numeric, nominal, baskets, regression, counts, text and texts; and
    two-class and two-class-text, which are mixed and text with two classes.

    For text, `columns` is the words in a document; for texts, those in the vocabulary.
    """
    if kind.startswith("two-class"):
        data = make_table(kind.removeprefix("two-class")[1:] or "mixed", rows, columns, seed)
        halves = Attribute.nominal("class", LABELS[:2]), data.columns[-1] % 2
        return data.with_column(len(data.columns) - 1, *halves)
    random = np.random.default_rng(seed)
    if kind == "baskets":
        return Dataset(*zip(*_baskets(random, rows, columns), strict=True), relation=kind)
    groups = random.integers(GROUPS, size=rows)
    if kind == "text":
        pairs = [_documents(random, groups, columns)]
    elif kind == "texts":
        pairs = [_documents(random, groups, 80, columns, 1.1)]
    else:
        pairs = [_input(random, groups, kind, place) for place in range(columns)]
    if kind == "regression":
        trend = sum(np.nan_to_num(values) * random.normal() for _, values in pairs)
        pairs.append((Attribute("class"), (trend + groups + random.normal(size=rows)).round(4)))
    else:
        classes = _mostly(random, groups % CLASSES, 0.95, CLASSES)
        pairs.append((Attribute.nominal("class", LABELS[:CLASSES]), classes))
    return Dataset(*zip(*pairs, strict=True), relation=kind)


def _mostly(random, usual, share, choices):
    noise = random.integers(choices, size=len(usual))
    return np.where(random.random(len(usual)) < share, usual, noise)


def _input(random, groups, kind, place):
    name, mixed = f"x{place}", kind in ("mixed", "regression")
    if kind == "counts":
        return Attribute(name), 1 + random.poisson(random.uniform(0, 6, GROUPS)[groups])
    if kind == "nominal" or (mixed and place % 10 >= 7):
        favourites = random.integers(len(LABELS), size=GROUPS)
        attribute = Attribute.nominal(name, LABELS)
        values = _mostly(random, favourites[groups], 0.6, len(LABELS))
    else:
        attribute = Attribute(name)
        values = random.normal(random.normal(size=GROUPS)[groups]).round(4)
    return attribute, np.where(random.random(len(groups)) < 0.02 * mixed, np.nan, values)


def _baskets(random, rows, items):
    """A few goods are popular, and bundles of three to seven are bought together."""
    held = [random.random(rows) < 0.25 / np.sqrt(rank) for rank in range(1, items + 1)]
    for _ in range(items // 4):
        buyers = random.random(rows) < random.uniform(0.01, 0.06)
        for item in random.permutation(items)[: random.integers(3, 8)]:
            held[item] |= buyers & (random.random(rows) < 0.9)
    for item, bought in enumerate(held):
        yield Attribute.nominal(f"item{item}", "t"), np.where(bought, 0.0, np.nan)


def _documents(random, groups, length, vocabulary=WORDS, exponent=1.3):
    ranks = random.zipf(exponent, (len(groups), length))
    words = (ranks + groups[:, None] * (ranks > 10) * 37) % vocabulary
    texts = [" ".join(f"w{word}" for word in row) for row in words.tolist()]
    distinct, codes = np.unique(texts, return_inverse=True)
    return Attribute("text", Kind.STRING, tuple(distinct.tolist())), codes
