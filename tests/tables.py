"""Seeded random tables for property tests."""

from dataclasses import replace

import numpy as np

from algorithms.data.attribute import Attribute
from algorithms.data.dataset import Dataset
from algorithms.data.sparse import SparseColumn, SparseColumns


def random_table(
    seed=0, rows=40, numeric=2, nominal=2, classes=3, missing=0.0, weighted=False, labels=3
):
    """Inputs that hint at the last column, which is the class; `classes=0` makes it a number."""
    random = np.random.default_rng(seed)
    group = random.integers(classes or 3, size=rows)
    attributes, columns = [], []
    for place in range(numeric):
        attributes.append(Attribute(f"x{place}"))
        columns.append((group * random.normal() + random.normal(size=rows)).round(1))
    for place in range(nominal):
        attributes.append(Attribute.nominal(f"n{place}", (f"v{i}" for i in range(labels))))
        noise = random.integers(labels, size=rows)
        columns.append(np.where(random.random(rows) < 0.5, (group + place) % labels, noise))
    columns = [np.where(random.random(rows) < missing, np.nan, column) for column in columns]
    if classes:
        attributes.append(Attribute.nominal("class", (f"c{i}" for i in range(classes))))
        columns.append(group)
    else:
        attributes.append(Attribute("class"))
        columns.append((group * 2 + random.random(rows) + 1).round(2))
    weights = random.choice([0.5, 1, 2], size=rows) if weighted else np.ones(rows)
    return Dataset(tuple(attributes), tuple(columns), weights, len(columns) - 1, "random")


def held_sparse(data):
    """The same table in sparse columns, whatever its size. Those with no 0 stay dense."""
    columns = (values if values.all() else SparseColumn.of(values) for values in data.columns)
    return replace(data, columns=SparseColumns.of(len(data), columns))
