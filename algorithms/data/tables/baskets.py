"""Market baskets as Weka holds them: an attribute for each item, `t` if bought, else missing."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.messages import Message, PukekoError
from algorithms.data import limits
from algorithms.data.attribute import Attribute
from algorithms.data.columns import Texts, numbered
from algorithms.data.dataset import Dataset
from algorithms.data.reading import ReadChoices, Remarks, excerpt
from algorithms.data.tables import cells
from algorithms.data.tables.cells import is_number
from algorithms.data.tables.column_values import LabelMerger, as_written
from algorithms.data.tables.footers import note_left_out

_TRANSACTION = re.compile(
    r"tid|(?:trans(?:action)?|order|invoice|basket|receipt|bill)[ _]?(?:id|no|number)?"
    r"|(?:订单|交易|事务|小票|购物篮|流水)(?:号|编号|id)?",
    re.IGNORECASE,
)
_ITEM = re.compile(
    r"(?:list of )?(?:item|product|article|good)s?[ _]?"
    r"(?:ids?|name|description|list|set|bought|purchased)?"
    r"|(?:购买的?)?(?:商品|物品|产品|项)(?:名|名称|编号|id|目|集)?的?(?:列表)?",
    re.IGNORECASE,
)
_TITLE = re.compile(
    r"\b(?:data(?:set)?|baskets|transactions|records|report|purchases|sales)\b|数据|购物篮|交易|记录|清单",
    re.IGNORECASE,
)
_LIST_MARK = re.compile(r"[,;，；、]")
# A number before a colon, or a code such as T1 before a blank; but not a time of day.
_NUMBERED = re.compile(r"(\w+(?= ?[:：](?!\d\d\b))|[A-Za-z]+\d+(?=\s)) ?[:：\s] ?(.*)")
_BRACKETS = "{}[] "


def look_like_baskets(rows: Sequence[Sequence[str]]) -> bool:
    """Rows of uneven length without gaps, whose items recur in any position but not in one row."""
    if len(rows) < 3 or any(map(_has_gap, rows)):
        return False
    baskets = _ids_apart([list(filter(None, row)) for row in rows])
    listed = baskets[-1][:1] != list(rows[-1][:1]) and not {":", "："}.isdisjoint(rows[-1][0])
    apart = all(set(baskets[0]).isdisjoint(basket) for basket in baskets[1:])
    lengths = Counter(map(len, baskets[apart or len(rows) > 4 :]))
    if max(lengths.values()) > 0.8 * lengths.total() and not listed:
        return False
    # Names that do not speak of items head a table.
    spans = apart and len(baskets[0]) >= max(map(len, baskets))
    named = _has_names(baskets)
    if spans and (not named or (all(map(str.isdigit, baskets[1])) and not names_items(baskets[0]))):
        return False
    return items_move(baskets[named:])


def items_move(baskets: Sequence[Sequence[str]]) -> bool:
    """Labels recur in any position, but not within a row."""
    if sum(len(set(basket)) < len(basket) for basket in baskets) > 0.1 * len(baskets):
        return False
    if any(is_number(item) and not item.isdigit() for row in baskets for item in row):
        return False
    first = _has_ids(baskets)
    places = defaultdict(set)
    for basket in baskets:
        for place, item in enumerate(basket[first:]):
            places[item.lower()].add(place)
    counts = Counter(item.lower() for basket in baskets for item in basket[first:])
    recurring = sum(count for count in counts.values() if count > 1)
    moving = sum(count for item, count in counts.items() if len(places[item]) > 1)
    return moving >= 0.4 * recurring and moving >= 0.2 * counts.total() > 0


def look_like_lists(rows: Sequence[Sequence[str]]) -> bool:
    """A textbook's two columns: a transaction, and its list of items."""
    names, *baskets = _ids_first([list(filter(None, row)) for row in rows])
    if all(len(row) == 2 for row in (names, *baskets)) and _has_ids([names, *baskets]):
        return items_move([_listed(row[1]) for row in (names, *baskets)])
    return (
        len(names) == 2
        and _ITEM.fullmatch(names[1]) is not None
        and (_TRANSACTION.fullmatch(names[0]) is not None or "items" in names[1].lower())
        and len({basket[0] for basket in baskets}) == len(baskets)
        and (
            2 * sum(len(basket) > 2 or _has_list(basket[1:]) for basket in baskets) > len(baskets)
            or (_TRANSACTION.fullmatch(names[0]) is not None and _spaces_part_items(baskets))
        )
    )


def titles_above(rows: Sequence[Sequence[str]]) -> int:
    """Among baskets a lone cell is an item, unless it stands above a header or reads as a title.

    Group names stand apart, with gaps between them.
    """
    top = next((at for at, row in enumerate(rows) if sum(map(bool, row)) > 1), 0)
    later = {cell for row in rows[top + 1 :] for cell in row if cell}
    if _has_gap(rows[top]) and later.isdisjoint(rows[top]) and look_like_baskets(rows[top + 1 :]):
        return top + 1
    if names_items(rows[top]):
        return top
    title = "".join(rows[0])
    is_title = top > 0 and _TITLE.search(title) and title not in later
    return 1 if is_title and look_like_baskets(rows[1:]) else 0


def look_like_transactions(rows: Sequence[Sequence[str]]) -> bool:
    names = list(filter(None, rows[0]))
    if len(names) != 2 or None in (places := named_columns(rows[0])):
        return False
    if 2 * sum(sum(map(bool, row)) > 2 for row in rows) >= len(rows) - 1:
        return False
    numbers = [cell for row in rows[1:] for cell in row[places[0] :][:1]]
    return len(set(numbers)) < len(numbers)


def names_items(row: Sequence[str]) -> bool:
    return any(map(_ITEM.match, row))


def from_baskets(
    rows: list[tuple[int, list[str]]], choices: ReadChoices, lists: bool, remarks: Remarks
) -> tuple[Dataset, ReadChoices]:
    """`rows` are lines and their tidy cells. `lists` also splits inside cells."""
    while len(rows) > 1 and cells.is_footnote(rows[-1][1][0]):
        note_left_out(*rows.pop(), remarks)
    baskets = [[item for item in row if item not in cells.MISSING] for _, row in rows]
    baskets = _ids_first(_ids_apart(baskets))
    if lists:
        spaced = names_items(baskets[0]) and _spaces_part_items(baskets[1:])
        split = str.split if spaced else _listed
        baskets = [[item for cell in basket for item in split(cell)] for basket in baskets]
    header = _has_names(baskets) if choices.header is None else choices.header
    if header and baskets:
        names = excerpt(", ".join(baskets.pop(0)))
        remarks.note(Message("The first row, “{text}”, is taken as a header.", text=names))
    if _has_ids(baskets):
        remarks.note(Message("The first cell of each row is taken as the basket's number."))
        baskets = [basket[1:] for basket in baskets]
    labeller = LabelMerger(choices, remarks)
    items, codes = _coded(Texts.of([item for basket in baskets for item in basket]), labeller)
    owners = np.repeat(np.arange(len(baskets)), list(map(len, baskets)))
    return marked(items, codes, owners, len(baskets)), labeller.settled(
        replace(choices, header=header)
    )


def from_transactions(
    names: Sequence[str], columns: Sequence[Texts], choices: ReadChoices, remarks: Remarks
) -> tuple[Dataset, ReadChoices]:
    """The two columns are found by name, or else are the first two."""
    if len(columns) < 2:
        raise PukekoError(Message("Baskets need one column of transactions and one of items."))
    owner, item = named_columns(names)
    owner = int(item == 0) if owner is None else owner
    item = int(owner == 0) if item is None else item
    remarks.note(
        Message(
            "The items in {item} are grouped into baskets by {owner}.",
            item=names[item],
            owner=names[owner],
        )
    )
    baskets, owners = _coded(columns[owner])
    labeller = LabelMerger(choices, remarks)
    items, codes = _coded(columns[item], labeller)
    if np.isnan(owners[:1]).any():
        raise PukekoError(Message("The first row has no transaction in {name}.", name=names[owner]))
    return marked(items, codes, filled_down(owners), len(baskets)), labeller.settled(choices)


def filled_down(owners: Floats) -> Floats:
    """A transaction's number is often written beside its first item only."""
    return owners[np.maximum.accumulate(np.where(np.isnan(owners), 0, np.arange(len(owners))))]


def _coded(column: Texts, labeller: LabelMerger | None = None) -> tuple[tuple[str, ...], Floats]:
    texts = list(map(cells.tidy, column.distinct))
    labels, places = numbered(
        labeller.labels(Message("the baskets"), texts, np.bincount(column.codes))
        if labeller
        else as_written(texts)
    )
    return labels, column.spread(places)


def marked(items: Sequence[str], codes: Floats, owners: np.ndarray, count: int) -> Dataset:
    """`count` baskets, given the item and the basket of each purchase."""
    if not items:
        raise PukekoError(Message("It holds no items."))
    limits.check_shape(count, len(items))
    table = np.full((len(items), count), np.nan)
    known = ~np.isnan(codes)
    table[codes[known].astype(np.intp), owners[known].astype(np.intp)] = 0
    return Dataset(tuple(Attribute.nominal(item, "t") for item in items), tuple(table))


def _has_gap(row: Sequence[str]) -> bool:
    return "" in row[: sum(map(bool, row))]


def _has_list(texts: Iterable[str]) -> bool:
    return any(map(_LIST_MARK.search, texts))


def _spaces_part_items(baskets: Sequence[Sequence[str]]) -> bool:
    """Lists such as `milk bread`, whose words recur in other positions, unlike `green tea`."""
    if any(len(basket) != 2 or _has_list(basket) for basket in baskets):
        return False
    return look_like_baskets([basket[1].split() for basket in baskets[:300]])


def _ids_apart(rows: list[list[str]]) -> list[list[str]]:
    """`T1: bread` is a basket's number and its first item."""
    parted, ids = [], set()
    for place, row in enumerate(rows):
        found = _NUMBERED.fullmatch(row[0]) if row else None
        if not found or found[1] in ids:
            return rows
        if not (found[1][-1].isdigit() or (place == 0 and _TRANSACTION.fullmatch(found[1]))):
            return rows
        ids.add(found[1])
        items = (item.strip(_BRACKETS) for item in (found[2], *row[1:]))
        parted.append([found[1], *filter(None, items)])
    return parted


def _ids_first(rows: list[list[str]]) -> list[list[str]]:
    """Under a header such as `Items, TID`, each row ends with its number."""
    if len(rows[0]) == 2 and named_columns(rows[0]) == (1, 0):
        return [row[-1:] + row[:-1] for row in rows]
    return rows


def _listed(cell: str) -> list[str]:
    items = (item.strip().strip("'\"") for item in _LIST_MARK.split(cell.strip(_BRACKETS)))
    return list(filter(None, items))


def named_columns(names: Sequence[str]) -> tuple[int | None, int | None]:
    """The columns whose names say transaction and item."""
    owner, item = (
        next((place for place, name in enumerate(names) if pattern.fullmatch(name)), None)
        for pattern in (_TRANSACTION, _ITEM)
    )
    return owner, item


def _has_names(baskets: Sequence[Sequence[str]]) -> bool:
    """The first row shares nothing with the rest, and speaks of items or is V1, V2, V3."""
    if len(baskets) < 2 or not baskets[0]:
        return False
    first = set(baskets[0])
    if any(not first.isdisjoint(basket) for basket in baskets[1:]):
        return False
    stems = {name.rstrip("0123456789") for name in baskets[0]}
    in_series = len(stems) == 1 and len(baskets[0]) >= max(map(len, baskets))
    others = {item.rstrip("0123456789") for basket in baskets[1:] for item in basket}
    return names_items(baskets[0]) or (in_series and stems.isdisjoint(others))


def _has_ids(baskets: Sequence[Sequence[str]]) -> bool:
    firsts = {basket[0] for basket in baskets if basket}
    if len(firsts) < max(2, len(baskets)) or not all(first[-1].isdigit() for first in firsts):
        return False
    return all(firsts.isdisjoint(basket[1:]) for basket in baskets)
