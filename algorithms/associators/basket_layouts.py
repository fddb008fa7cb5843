"""Recognising baskets in a table that names its items in cells."""

import numpy as np

from algorithms.core.messages import Message
from algorithms.data.attribute import Kind
from algorithms.data.dataset import Dataset
from algorithms.data.ranges import format_range
from algorithms.data.tables.baskets import named_columns
from algorithms.filters.transformation.aggregate import item_codes, items_in
from algorithms.schemes.accepts import Offer

_SAMPLE_ROWS = 2_000
_MAX_COLUMNS = 100


def basket_offers(data: Dataset) -> list[Offer]:
    """MakeBaskets, for a table of transaction and item or of baskets listed across columns."""
    if len(data) < 3 or not 2 <= len(data.attributes) <= _MAX_COLUMNS:
        return []
    top = data.take(slice(_SAMPLE_ROWS))
    if columns := _item_list_columns(top):
        return [
            Offer.acting_on(data, Message("Read each row as a basket"), f"MakeBaskets -R {columns}")
        ]
    if pair := _transaction_and_item(data):
        owner, item = pair
        label = Message(
            "Group {item} into baskets by {owner}", item=data.names[item], owner=data.names[owner]
        )
        return [Offer.acting_on(data, label, f"MakeBaskets -T {owner + 1} -R {item + 1}")]
    return []


def _item_list_columns(data: Dataset) -> str:
    """Those whose items recur in other positions, but hardly ever twice in one row."""
    columns = [i for i in range(len(data.attributes)) if _could_name(data, i)]
    named = [i for i in columns if not data.attributes[i].is_numeric]
    columns = named if len(named) > 1 else [i for i in columns if i not in data.identifiers]
    if len(columns) < 2:
        return ""
    codes = item_codes(data, columns, items := items_in(data, columns))
    known = [row[~np.isnan(row)].astype(np.intp) for row in codes]
    places = np.bincount(np.concatenate([np.unique(row) for row in known]), minlength=len(items))
    sharing = [row for row, cells in enumerate(known) if (places[cells] > 1).any()]
    if len(sharing) < max(2, len(columns) - 1):  # one column may be the basket's own name
        return ""
    moving = (places[np.concatenate([known[row] for row in sharing])] > 1).mean()
    twice = (np.diff(np.sort(codes[sharing], axis=0), axis=0) == 0).any(axis=0).mean()
    # Measurements seldom tie within a row either, so numbers must never do so, and mostly move.
    least_moving, most_twice = (0.4, 0.05) if len(named) > 1 else (0.7, 0.0)
    if moving < least_moving or twice > most_twice or np.count_nonzero(places > 1) < 2:
        return ""
    return format_range(columns[row] for row in sharing)


def _transaction_and_item(data: Dataset) -> tuple[int, int] | None:
    """By their names; or else the two that name things, if they seldom make a pair twice."""
    owner, item = named_columns(data.names)
    if owner is None or item is None:
        naming = [i for i in range(len(data.attributes)) if _could_name(data, i)]
        if len(naming) < 2 or (len(data.attributes) > 3 and item is None):
            return None
        owner = next(i for i in naming if i != item) if owner is None else owner
        item = next(i for i in naming if i != owner) if item is None else item
        pairs = data.take(slice(_SAMPLE_ROWS)).matrix([owner, item])
        if len(np.unique(pairs, axis=0)) < 0.8 * len(pairs):
            return None
    baskets, items = (len(np.unique(data.columns[column])) for column in (owner, item))
    return (owner, item) if 1 < baskets <= 0.8 * len(data) and 2 < items < len(data) else None


def _could_name(data: Dataset, column: int) -> bool:
    """Labels, texts or whole numbers."""
    return (
        data.attributes[column].kind is not Kind.DATE and not (data.columns[column] % 1 > 0).any()
    )
