"""The unit of a column whose numbers were typed with units, or some with and some without."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from statistics import median

from algorithms.data.attribute import plain_name

_SPELLINGS = {
    "kg": "公斤 千克 kilograms",
    "g": "克 grams",
    "斤": "",
    "lb": "lbs pounds",
    "km": "公里 千米",
    "m": "米",
    "cm": "厘米",
    "mm": "毫米",
    "天": "days",
    "h": "小时 hours",
    "min": "分钟 minutes",
    "s": "秒 seconds",
}
_MEASURES = {word: unit for unit, more in _SPELLINGS.items() for word in (unit, *more.split())}
_IN_HEADING = rf"(?:[(\[]|单位:?|多少个?|几个?|how many|\bin) ?({'|'.join(_MEASURES)})(?![a-z])"
_COUNTER = "个"  # 7个 may be seven of anything
_FEWEST_BARE, _MARGIN = 5, 1.2


def usual_units(heading: str, pairs: Sequence[tuple[float, str]]) -> list[str]:
    """The units in `pairs` that mean what the bare numbers do. 100斤 among kg is not 100."""
    spelled = list(dict.fromkeys(unit for _, unit in pairs if unit))
    if not spelled:
        return []
    found = re.search(_IN_HEADING, plain_name(heading))
    named = _MEASURES[found[1]] if found else ""
    # 分 is a mark, except beside minutes.
    same = _MEASURES | ({"分": "min"} if named == "min" or "分钟" in spelled else {})
    by_unit = defaultdict[str, list[float]](list)
    for amount, unit in pairs:
        if math.isfinite(amount):
            by_unit["" if unit == _COUNTER else same.get(unit, unit)].append(amount)
    bare = by_unit.pop("", [])
    is_mixed = bool(bare) or len(by_unit) > 1
    usual = named if named and is_mixed else _likeliest(by_unit, bare)
    return [unit for unit in spelled if same.get(unit, unit) in (usual, _COUNTER)]


def _likeliest(by_unit: dict[str, list[float]], bare: list[float]) -> str:
    if not bare:
        return max(by_unit, key=lambda unit: len(by_unit[unit]), default="")
    most, middle = max(map(len, by_unit.values()), default=0), median(bare)
    sizes = [abs(amount) for amount in bare if amount]

    def fits(unit: str) -> bool:
        amounts = by_unit[unit]
        if unit in _SPELLINGS and len(sizes) >= max(_FEWEST_BARE, len(amounts)):
            return min(sizes) / _MARGIN <= abs(median(amounts)) <= max(sizes) * _MARGIN
        return 10 * len(amounts) >= most

    return min(filter(fits, by_unit), key=lambda x: abs(median(by_unit[x]) - middle), default="")
