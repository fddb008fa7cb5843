"""One cell as people and spreadsheets spell it: a gap, a number or a date.

Numbers: 1,250.5  1.250,5  (7)  ￥12  45%. Dates: 2024/3/5  5 Mar 2024  2024年3月5日 14:30.
"""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import cache

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.formats import exact
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.reading import DateOrder
from algorithms.data.tables import cells
from algorithms.data.timestamps import MONTHS, is_time, milliseconds, parse_time

# What 问卷星 writes for a question that was left empty, or skipped.
NO_ANSWER = frozenset({"(空)", "(跳过)", "（空）", "（跳过）"})
# In a heading. Under it, 2,5 is two options and no number.
MULTIPLE_CHOICE = re.compile(
    r"[【\[(（]\s*(可?多选题?|可复选|(select|choose|check|tick) all[a-z ]*)\s*[】\])）]",
    re.IGNORECASE,
)
# Missing in any column.
MISSING = frozenset(
    {"", "?", "？", "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"}
    | {"#SPILL!", "#CALC!"}
    | NO_ANSWER
)
# Missing among numbers or dates. Among labels, NA may be Namibia and 无 an answer.
NO_VALUE = frozenset({"na", "n/a", "nan", "null", "nat", "n.a.", "<na>", "\\n", "缺失"})
MAYBE_ZERO = frozenset({"nil", "Nil", "NIL", "none", "无", "無"})
_NO_NUMBER = NO_VALUE | MAYBE_ZERO | {"missing", "unknown", "空", "暂无", "未知"}
_NO_NUMBER |= {"-", "--", "---", "–", "—", "——", "－", ".", "..", "...", "…", "/"}
# The spellings that a quick reader may take as missing among numbers.
USUAL_GAPS = (*MISSING, "NA", "N/A", "n/a", "NULL", "null", "None", "-", "--", " ", " ?", " NA")

_UNSEEN = {0: None, 0x200B: None, 0xFEFF: None, 0xA0: " ", 0x202F: " "}
_FORMULA = re.compile(r"'*+\s*+[=+\-@＝＋－＠]")
_KEPT_AS_TEXT = re.compile(r'="([^"]*)"')  # as exports protect a leading zero
_FOOTNOTE = re.compile(
    r"(?:(?:data )?sources?|notes?|[注註]释?|备注|说明|(?:数据|资料)?来源|制表人?)\s*\d?[:：]"
    r"|[#*] \D|\*\D.* |※|\*[一-鿿]{4}|\(\d+ rows?\)|\x1a",
    re.IGNORECASE,
)
_HARMLESS = re.compile(r"[+\-]+|[+\-]?[\d.]+(?:[eE][+\-]?\d+)?")


def tidy(text: str) -> str:
    if not text.isascii() or "\0" in text:
        text = unicodedata.normalize("NFC", text.translate(_UNSEEN))
    text = text.strip()
    if text[:1] == "=" and (kept := _KEPT_AS_TEXT.fullmatch(text)):
        return kept[1]
    return text[1:] if text[:1] == "'" and _FORMULA.match(text) else text


def guarded(text: str) -> str:
    """Put an apostrophe before what a spreadsheet would run as a formula. `tidy` removes it."""
    return f"'{text}" if _FORMULA.match(text) and not _HARMLESS.fullmatch(text) else text


def is_gap(text: str) -> bool:
    """Whether a tidy text stands for no value, in a column of numbers or dates."""
    return text in MISSING or text.lower() in _NO_NUMBER


def is_footnote(text: str) -> bool:
    return _FOOTNOTE.match(text) is not None


def cell_text(cell: object) -> str:
    """A cell of a workbook or a database."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, float):
        return exact(cell)
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, datetime | date):
        return cell.isoformat()
    if isinstance(cell, timedelta) and cell.days >= 0:
        return f"{cell // timedelta(hours=1)}:{str(cell).partition(':')[2]}"
    if isinstance(cell, bytes):
        return f"0x{cell.hex()}"
    return "" if cell is None else str(cell)


_CURRENCY = r"[$¥£€₩₹]|US\$|HK\$|NT\$|RMB|CNY|USD|EUR"
_MEASURE = (
    r"%|°[CF]?|[kmμ]?g|[kcmμ]?m[23]?|km/h|m/s|m[lL]|L|m?s|min|h|kWh?|[KMGT]B|lbs?|美?元"
    r"|岁|分钟?|秒|小时|天|[千厘毫]?米|平方?米|公[里斤]|千?克|斤|吨|度|人|个|件|次"
)
_SHAPE = re.compile(
    rf"(?:(?P<outer>{_CURRENCY}) *(?=\())?(?P<open>\()?(?P<sign>[+-]?) ?"
    rf"(?P<before>{_CURRENCY})? *(?P<late_sign>-?)"
    r"(?P<digits>[\d.,](?:[\d.,' ]*[\d.])?)(?P<exponent>[eE][+-]?\d{1,4})?"
    rf" ?(?P<scale>[万萬亿億]?)(?P<after>{_CURRENCY}|{_MEASURE})?(?P<end>(?(open)\)|-?))",
    re.ASCII,
)
_DIGITS = {
    mark: re.compile(
        rf"(\d*|[1-9]\d{{0,2}}([{group}' ])(?:\d{{2,3}}\2)*\d{{3}})(?:[{mark}](\d*))?", re.ASCII
    )
    for mark, group in (".,", ",.")
}
_PLAIN = re.compile(r"[+-]?(?:(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?|inf|infinity)", re.ASCII | re.I)
_CODE = re.compile(r"0\d+|\d{16,}", re.ASCII)
_NUMBERED = re.compile(r"[(（]\d\d?[)）]")
_YEAR_AND_MONTH = re.compile(r"(?:19|20)\d\d\.(?:0?[1-9]|1[0-2])")
_LEADING_ZERO = re.compile(r"\n *0\d")
_POWERS = {"": 0, "万": 4, "萬": 4, "亿": 8, "億": 8}
_ACCOUNTING_ZERO = re.compile(rf"({_CURRENCY}) *-")
_SIGNS = str.maketrans("−–。’", "--.'")
_LONGEST = 400


def parse_number(text: str, decimal: str = ".") -> tuple[float, str]:
    """The number and the unit beside it; NaN if there is none. 45% is 0.45; 1.2万 is 12000."""
    if len(text) > _LONGEST:
        return math.nan, ""
    if _PLAIN.fullmatch(text) and (decimal == "." or "." not in text):
        return float(text), ""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_SIGNS)
    if zero := _ACCOUNTING_ZERO.fullmatch(text):
        return 0.0, zero[1]
    shape = _SHAPE.fullmatch(text)
    digits = shape and _DIGITS[decimal].fullmatch(shape["digits"])
    if not shape or not digits or not (digits[1] or digits[3]):
        return math.nan, ""
    signs = shape["sign"] + shape["late_sign"] + shape["end"]
    # Ledgers write 12.50- for a debit, but 2- is a grade.
    if len(signs) > 1 or (shape["end"] == "-" and len(text) == 2):
        return math.nan, ""
    unit = (shape["outer"] or shape["before"] or "") + (shape["after"] or "")
    whole = digits[1].replace(digits[2] or " ", "")
    # Moving the exponent rounds once, where dividing by 100 would round twice.
    exponent = int((shape["exponent"] or "e0")[1:]) - 2 * (unit == "%") + _POWERS[shape["scale"]]
    value = float(f"0{whole}.{digits[3] or 0}e{exponent}")
    return -value if signs in ("-", ")") else value, unit


def is_number(text: str) -> bool:
    return not all(math.isnan(parse_number(text, decimal)[0]) for decimal in ".,")


def has_leading_zero(texts: Iterable[str]) -> bool:
    return _LEADING_ZERO.search("\n" + "\n".join(texts)) is not None


def are_codes(texts: Sequence[str]) -> bool:
    """A whole column that only looks like numbers: (1), (2), (3); or 2024.1 to 2024.10."""
    if all(map(_YEAR_AND_MONTH.fullmatch, texts)):
        return any(text.endswith(".10") for text in texts)
    return all(map(_NUMBERED.fullmatch, texts))


def is_code(text: str) -> bool:
    """Digits that a number would spoil: a leading zero, or more than a float holds."""
    if not _CODE.fullmatch(text):
        return False
    return text[0] == "0" or len(text) > _LONGEST or len(text) == 18 or float(text) != int(text)


_MONTHS = {
    spelling: number
    for number, name in enumerate(map(str.lower, MONTHS), 1)
    for spelling in (name, name[:3], name[:4])
}
_DAY = r"(?P<d>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<y>\d{4}|\d\d)"
_DAYS = (
    r"(?P<y>\d{4})(?P<mark>[-/.])(?P<m>\d\d?)(?P=mark)(?P<d>\d\d?)",
    rf"{_YEAR} ?年 ?(?P<m>\d\d?) ?月(?: ?(?P<d>\d\d?) ?[日号號])?",
    r"(?P<a>\d\d?)(?P<mark>[-/.])(?P<b>\d\d?)(?P=mark)(?P<c>\d{4})",
    r"(?P<a>\d\d?)/(?P<b>\d\d?)/(?P<c>\d\d)",
    r"(?P<a>\d\d)(?P<mark>[-.])(?P<b>\d\d)(?P=mark)(?P<c>\d\d)",
    rf"{_DAY}[-/. ]*(?P<m>[a-z]{{3,9}})[-/., ]+{_YEAR}",
    rf"(?P<m>[a-z]{{3,9}})[-/. ]+{_DAY}[-/., ]+{_YEAR}",
)
_TIME = (
    r"(?:(?:[t, ]+|(?<=日))(?P<early>上午|下午)? ?(?P<H>\d\d?)[:时](?P<M>\d\d?)分?"
    r"(?::?(?P<S>\d\d?(?:[.,]\d{1,9})?)秒?)? ?(?P<late>[ap]m)?"
    r" ?(?:z|utc|gmt|(?P<zone>[+-]\d\d):?(?P<zone_minutes>\d\d)?)?)?"
)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_CHINESE_WEEKDAY = r"(?: ?(?:星期|周)[一二三四五六日天])?"
_SPELLINGS = [re.compile(_WEEKDAY + day + _CHINESE_WEEKDAY + _TIME, re.ASCII) for day in _DAYS]
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?)?", re.ASCII)
_MONTH = re.compile(r"(?:19|20)\d\d-\d\d", re.ASCII)
_OPEN_ORDER = re.compile(r"(?<!\d)\d\d?\D\d\d?[-/.／－．]\d\d")
_COMPACT = re.compile(r"(\d{4})(?:[-/.](\d\d?)|(\d\d)(\d\d))?", re.ASCII)
_DAY_OF_1970 = 25_569  # in a spreadsheet's count of days
_LAST_DAY = 2_958_465
_PIVOT = 69  # as in POSIX: 68 is 2068, and 69 is 1969


def parse_date(text: str, order: DateOrder = DateOrder.DAY_FIRST) -> float:
    """Milliseconds since 1970, or NaN. `order` matters only where the spelling leaves it open."""
    if not 5 <= len(text) <= 60:
        return math.nan
    text = (text if text.isascii() else unicodedata.normalize("NFKC", text)).lower()
    for spelling in _SPELLINGS:
        if match := spelling.fullmatch(text):
            with suppress(ValueError):
                return _moment(match.groupdict(""), order)
    return math.nan


def parse_dates(texts: Sequence[str], order: DateOrder) -> Floats:
    """`parse_date` for many. Days and times of day recur, so each is read once."""
    day_of = cache(lambda text: math.nan if ":" in text else parse_date(text, order))
    time_of = cache(lambda text: parse_date(f"1970-01-01 {text}"))

    def parse(text: str) -> float:
        day, _blank, time = text.partition(" ")
        value: float = day_of(day) + time_of(time) if ":" in time[1:3] else math.nan
        return parse_date(text, order) if math.isnan(value) else value

    return np.fromiter(map(parse, texts), np.float64, len(texts))


def is_date(text: str) -> bool:
    """A time of day counts too."""
    return is_time(text) or not all(math.isnan(parse_date(text, order)) for order in DateOrder)


def is_month(text: str) -> bool:
    return _MONTH.fullmatch(text) is not None


def leaves_order_open(text: str) -> bool:
    return _OPEN_ORDER.search(text) is not None


def iso_dates(texts: Sequence[str]) -> Floats | None:
    """The values, if every text is a date or every text a month, as a program writes them."""
    if all(map(_ISO.fullmatch, texts)) or (all(map(is_month, texts)) and not _are_seasons(texts)):
        with suppress(ValueError):
            return np.array(texts, dtype="datetime64[ms]").astype(np.float64)
    return None


def date_of_number(text: str) -> float:
    """For a column known to hold dates: 2024, 2024-03, 20240305, or a spreadsheet's 45356."""
    with suppress(ValueError):
        if match := _COMPACT.fullmatch(text):
            year, month, day = match[1], match[2] or match[3] or 1, match[4] or 1
            return milliseconds(datetime(int(year), int(month), int(day)))
        if 60 < float(text) <= _LAST_DAY:
            return float(round((float(text) - _DAY_OF_1970) * 86_400) * 1000)
    return math.nan


def _are_seasons(texts: Sequence[str]) -> bool:
    """School years, such as 2009-10 and 2010-11."""
    return len(texts) > 1 and all((int(text[:4]) + 1) % 100 == int(text[5:]) for text in texts)


def _moment(parts: dict[str, str], order: DateOrder) -> float:
    if "a" in parts:
        parts.update(zip(order.value, (parts["a"], parts["b"], parts["c"]), strict=True))
    year, month = int(parts["y"]), _MONTHS.get(parts["m"]) or int(parts["m"])
    if len(parts["y"]) == 2:
        year += 2000 if year < _PIVOT else 1900
    elif len(parts["y"]) != 4:
        raise ValueError
    hour, seconds = int(parts["H"] or 0), float(parts["S"].replace(",", ".") or 0)
    if half := parts["early"] or parts["late"]:
        hour = hour % 12 + 12 * (half in ("pm", "下午"))
    moment = datetime(year, month, int(parts["d"] or 1), hour, int(parts["M"] or 0), int(seconds))
    zone = parts["zone"] or "+0"
    offset = 60 * int(zone) + int(zone[0] + (parts["zone_minutes"] or "0"))
    return milliseconds(moment) + round(seconds % 1 * 1_000_000) // 1000 - 60_000 * offset


def sure_value(text: str, attribute: Attribute) -> float:
    """A number, a date or a time; NaN where the text is not one, or could be two dates."""
    text = cells.tidy(text)
    if attribute.is_time:
        return parse_time(text)
    if attribute.kind is Kind.DATE:
        readings = {parse_date(text, order) for order in DateOrder}
        possible = [value for value in readings if not math.isnan(value)]
        return possible[0] if len(possible) == 1 else math.nan
    value = parse_number(text)[0]
    return parse_number(text, ",")[0] if math.isnan(value) else value
