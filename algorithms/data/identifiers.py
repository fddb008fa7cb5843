"""Identifiers, free text and the default class: finding them, and showing them beside results."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto

import numpy as np
from numpy.typing import NDArray

from algorithms.core.arrays import Floats
from algorithms.core.messages import Message, counted
from algorithms.data.attribute import Attribute, Kind, plain_name
from algorithms.data.dataset import Dataset
from algorithms.data.reading import Layout, ReadChoices, Reading
from algorithms.data.sparse import ColumnSource, SparseColumns

_TINY_BELOW = 20  # rows: in fewer, real labels may all differ by chance
_FEWEST_NAMES = 10
_TEXTS_SAMPLED = 200

# The share of cells that must differ. A few rows may be entered twice, and people share names.
_DISTINCT_CODES, _DISTINCT_NAMES, _DISTINCT_UNNAMED, _DISTINCT_TEXTS = 0.9, 0.8, 0.95, 0.3

_THING = (
    "account|acct|applicant|application|article|book|booking|candidate|card|case|claim|client|"
    "contract|cust|customer|doc|document|emp|employee|entry|exam|house|instance|invoice|item|line|"
    "loan|member|movie|obs|observation|order|participant|passenger|passport|patient|person|player|"
    "policy|product|receipt|record|ref|reference|reg|registration|respondent|response|roll|row|s|"
    "sample|seq|sequence|serial|sl|sr|staff|stu|student|subject|ticket|trans|transaction|user"
)
_NUMBER = "no|nr|nbr|num|number|code|key|index|#"
_CODE = re.compile(
    rf"(.* )?(id|[ceoprstu]id|[gu]uid|identifier|isbn|ssn|sku|vin|imei)( ({_NUMBER}|\d+))?"
    rf"|id (?!count|total|length|type).*|(.* )?({_THING}) ?(id|{_NUMBER})( ({_NUMBER}))?"
    r"|(.* )?(phone|telephone|tel|mobile|cellphone)( (no|number))?|unnamed \d+|row ?names?|s n"
    r"|.*([序编編学學工考单單账帐賬帳卡证證案历歷货貨票座籍水][号號]|[号號编編代][码碼]"
    r"|身份[证證]|手[机機][号號]|联系方式|联系电话)|手[机機]|电话|電話"
)
_COUNTER = re.compile(
    rf"{_NUMBER}|sn|seq|serial|idx|row|obs|observation|case|record|instance|sample|subject|"
    r"patient|participant|respondent|student|customer|order|instant|level 0|序|序列|索引|样本|学生|"
    r"订单|(?!.*[信型鞋符][号號]).{0,4}[号號]"
)
# Few tables need the patterns that are left as text, and compiling them slows every start.
_NAME = (
    r"(.* )?(name|names|(user|full|nick|file|first|last|sur)name|e ?mail( address)?|url)"
    r"|.*(姓名|名字|名称|名稱|[户戶件品]名|昵称|邮箱|郵箱|电子邮件|网址)"
)
# Anywhere in a question, as in 请留下您的手机号，以便抽奖.
_PERSONAL = (
    r"手机号|电话号|联系(电话|方式)|的(电话|qq)|qq号|微信号|邮箱|姓名|[您你]的名字|学号|身份证号"
    r"|(phone|mobile|student) (number|id)|e-?mail address|your (e-?mail|(full )?name)"
)
_SMALLEST_PERSONAL = 10_000  # a number of fewer digits is a quantity
_TEXT = (
    r"(.* )?(text|comment|review|message|remark|note|description|content|tweet|feedback|sentence)s?"
    r"|.*(文本|评论|评语|内容|备注|描述|留言|意见|正文)"
)
_REMARK = r"(remark|note|comment|memo)s?|备注|備註|说明|附注"
_CLASS = (
    r"(class|label|target)( ?(class|label|variable))?|类别|類別|标签|標籤|类标号?|类别标签|目标变量"
)
_NAMELESS = re.compile(r"column_\d+")
# A remark in brackets, as in 学号(必填), and the spaces that spread a heading such as 姓 名.
_NO_PART_OF_A_NAME = re.compile(r"(?<=\S) ?\(.*\)$|(?<=[一-鿿])\s+(?=[一-鿿])")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|#|[^\W\d_A-Za-z]+")
# Chinese has no spaces, and about two characters to a word.
_TEXT_WORD = r"[一-鿿]{1,2}|[^\W\d_一-鿿][^\s一-鿿]*"
_QUANTITY = r"[-+<>~$¥￥€£]? ?\d[\d,.]* ?[^\d\s]{0,4}"


class _ColumnRole(Enum):
    INPUT = auto()
    IDENTIFIER = auto()
    FREE_TEXT = auto()


def with_roles(data: Dataset, typed: Collection[str] = ()) -> Dataset:
    """For a table that does not declare its columns. Those in `typed` keep their type."""
    attributes = list(data.attributes)
    for column, role in _judged(data):
        attribute = attributes[column]
        if role is _ColumnRole.IDENTIFIER:
            attributes[column] = replace(attribute, identifier=True)
        elif attribute.name not in typed or attribute.kind is Kind.STRING:
            attributes[column] = replace(attribute, kind=Kind.STRING, free_text=True)
    data = replace(data, attributes=tuple(attributes))
    return replace(data, default_class=data.default_class or _likely_class(data))


def reading_with_roles(reading: Reading, choices: ReadChoices) -> Reading:
    """The last stage of reading any file. `choices` are the user's."""
    data = reading.data
    if not reading.declared and reading.choices.layout in (None, Layout.TABLE):
        data = with_roles(data, dict(choices.types))
    return replace(reading, data=data, notes=(*reading.notes, *_notes(data)))


def likely_identifiers(data: Dataset) -> list[int]:
    """The inputs that look like identifiers."""
    return [column for column, role in _judged(data) if role is _ColumnRole.IDENTIFIER]


def changed_on_reading(data: Dataset) -> list[str]:
    """The attributes whose role would differ if the table were saved without roles and read."""
    plain = data.with_class(None).with_inputs(*range(len(data.names)))
    found = set(likely_identifiers(plain))
    return [
        x.name
        for i, x in enumerate(data.attributes)
        if x.identifier != (i in found) and not x.is_free_text
    ]


def _notes(data: Dataset) -> Iterator[Message]:
    if names := [data.names[column] for column in data.identifiers]:
        yield counted(
            len(names),
            "{names} is taken as an identifier: it labels rows, and no scheme learns from it.",
            "{names} are taken as identifiers: they label rows, and no scheme learns from them.",
            names=", ".join(names),
        )
    if names := [each.name for each in data.attributes if each.is_free_text]:
        yield Message("Free text is read as strings: {names}.", names=", ".join(names))
    column = data.with_default_class().class_index
    if column is not None and column < len(data.names) - 1:
        yield Message("The default class is {name}.", name=data.names[column])


def _judged(data: Dataset) -> Iterator[tuple[int, _ColumnRole]]:
    headless = all(map(_NAMELESS.fullmatch, data.names))
    for column in data.inputs:
        if isinstance(data.columns, SparseColumns) and data.columns.is_mostly_zero(column):
            continue
        attribute, values = data.attributes[column], data.columns[column]
        if attribute.kind is Kind.NUMERIC and headless:
            # With no name to go by, only a full count in front of several columns will do.
            found = column == 0 and len(data.names) > 3 and _numbers_the_rows(values)
        elif attribute.kind is Kind.NUMERIC:
            found = _is_numeric_code(attribute.name, column, values)
        elif attribute.is_numeric:
            continue
        elif (role := _role_of_texts(attribute, values)) is _ColumnRole.FREE_TEXT:
            yield column, role
            continue
        else:
            found = role is _ColumnRole.IDENTIFIER
        if found or _tells_who(attribute, values):
            yield column, _ColumnRole.IDENTIFIER


def is_personal(name: str) -> bool:
    """Whether a heading asks who someone is, or how to reach them."""
    return bool(re.search(_PERSONAL, plain_name(name)))


def _tells_who(attribute: Attribute, values: Floats) -> bool:
    """However few gave their name or number, and however many wrote "none"."""
    if len(values) < _FEWEST_NAMES or not is_personal(attribute.name):
        return False
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    if not len(distinct) or (attribute.is_numeric and np.median(distinct) < _SMALLEST_PERSONAL):
        return False
    given = counts.sum() - (counts.max() - 1) * (len(distinct) > 2)
    return bool(len(distinct) >= _DISTINCT_CODES * given)


def _numbers_the_rows(values: Floats) -> bool:
    return len(values) >= _TINY_BELOW and values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def _is_numeric_code(name: str, column: int, values: Floats) -> bool:
    words = _words(name)
    # pandas and R leave the heading of their row numbers blank.
    is_code = bool(_CODE.fullmatch(words) or (column == 0 and _NAMELESS.fullmatch(name)))
    if not is_code and not _COUNTER.fullmatch(words):
        return False
    known = values[~np.isnan(values)]
    distinct = np.unique(known)
    if not _mostly_differ(len(distinct), len(known), len(values), _DISTINCT_CODES):
        return False
    if distinct[0] < 0 or (distinct != np.floor(distinct)).any():
        return False
    # A "No." or an "index" may be a quantity, unless it leaves few gaps in its count.
    dense = distinct[-1] - distinct[0] < 1.5 * len(distinct)
    rising = bool((np.diff(known) > 0).all())
    if len(known) < _TINY_BELOW:
        return is_code or (rising and distinct[-1] - distinct[0] < len(distinct))
    return is_code or dense or rising


def _role_of_texts(attribute: Attribute, values: Floats) -> _ColumnRole:
    if len(attribute.labels) < 2:
        return _ColumnRole.INPUT
    words = _words(attribute.name)
    is_code = _CODE.fullmatch(words) or _COUNTER.fullmatch(words)
    if not is_code and len(attribute.labels) < _DISTINCT_NAMES * _FEWEST_NAMES:
        return _ColumnRole.INPUT
    known = values[~np.isnan(values)].astype(np.intp)
    if _count_the_rows(attribute.labels, known):
        return _ColumnRole.IDENTIFIER
    used = np.flatnonzero(np.bincount(known))

    def differ(share: float, fewest: int) -> bool:
        return len(known) >= fewest and _mostly_differ(len(used), len(known), len(values), share)

    if is_code and differ(_DISTINCT_CODES, 2):
        return _ColumnRole.IDENTIFIER
    if re.fullmatch(_NAME, words):
        return (
            _ColumnRole.IDENTIFIER if differ(_DISTINCT_NAMES, _FEWEST_NAMES) else _ColumnRole.INPUT
        )
    sample = [attribute.labels[code] for code in used[:: len(used) // _TEXTS_SAMPLED + 1]]
    if len(used) >= max(_FEWEST_NAMES, _DISTINCT_TEXTS * len(known)):
        length = np.mean([len(re.findall(_TEXT_WORD, text[:200])) for text in sample])
        if length >= (2 if re.fullmatch(_TEXT, words) else 4 if len(used) >= _TINY_BELOW else 6):
            return _ColumnRole.FREE_TEXT
    # Amounts with units are inputs that want cleaning, whereas codes have one length.
    amounts = 2 * sum(bool(re.fullmatch(_QUANTITY, text)) for text in sample) > len(sample)
    if amounts and not (all(map(str.isalnum, sample)) and len(set(map(len, sample))) == 1):
        return _ColumnRole.INPUT
    return _ColumnRole.IDENTIFIER if differ(_DISTINCT_UNNAMED, _TINY_BELOW) else _ColumnRole.INPUT


def _count_the_rows(labels: Sequence[str], codes: NDArray[np.intp]) -> bool:
    """D1, D2, D3, as a textbook numbers the rows of a small table."""
    stem = labels[codes[0]].removesuffix("1") if len(codes) == len(labels) else ""
    return bool(stem) and all(labels[code] == f"{stem}{row}" for row, code in enumerate(codes, 1))


def _mostly_differ(distinct: int, known: int, rows: int, share: float) -> bool:
    return distinct >= max(2, share * known) and 2 * known >= rows


def _likely_class(data: Dataset) -> str:
    """The one column named as a class, or the one before closing remarks. Otherwise none."""
    inputs = (data.attributes[column] for column in data.inputs)
    fit = [each.name for each in inputs if not each.is_free_text]
    named = [name for name in fit if re.fullmatch(_CLASS, _words(name))]
    if len(named) == 1:
        return named[0]
    if len(fit) < 2:
        return ""
    # A remark in every row, such as pass or fail, may well be the class.
    in_margin = _NAMELESS.fullmatch(fit[-1]) and not _NAMELESS.fullmatch(fit[-2])
    remarks = in_margin or re.fullmatch(_REMARK, _words(fit[-1]))
    if remarks and 2 * np.isnan(data.columns[data.names.index(fit[-1])]).sum() > len(data):
        return fit[-2]
    return ""


def _words(name: str) -> str:
    """In lower case, with one space between: customerID and Customer_Id are both `customer id`."""
    plain = _NO_PART_OF_A_NAME.sub("", unicodedata.normalize("NFKC", name[:100]))
    return " ".join(_WORD.findall(plain)).lower()


def with_identifiers_from(
    source: Dataset, data: Dataset, places: Iterable[tuple[int, Attribute]]
) -> Dataset:
    """`data` with these columns of `source`, which has the same rows. An absent one is blank."""
    attributes, columns = list(data.attributes), list[ColumnSource](range(len(data.columns)))
    for place, attribute in places:
        if attribute.name in data.names:
            continue
        if attribute.name in source.names:
            column = source.index_of(attribute.name)
            attributes.insert(place, replace(source.attributes[column], identifier=True))
            columns.insert(place, source.columns[column])
        else:
            attributes.insert(place, attribute)
            columns.insert(place, np.full(len(data), np.nan))
    cells = data.columns_from(columns)
    whole = replace(data, attributes=tuple(attributes), columns=cells, left_out=())
    return whole if data.class_index is None else whole.with_class(data.class_attribute.name)


def with_blank_identifiers(data: Dataset, header: Dataset) -> Dataset:
    """With an empty column for each that `header` left out, so that positions count them."""
    return with_identifiers_from(data, data, header.left_out) if header.left_out else data


def beside_identifiers(
    data: Dataset, used: Dataset, change: Callable[[Dataset], Dataset]
) -> Dataset:
    """Change the columns that `used` has, and put those that it left out in front."""
    if data.names == used.names:
        return change(data)
    others = (attribute for _place, attribute in used.left_out)
    return with_identifiers_from(data, change(data.select(used.names)), enumerate(others))


def with_row_names(source: Dataset, data: Dataset, header: Dataset) -> Dataset:
    """Rows in a model's layout, with what its `header` left out and any other identifiers."""
    places = list(header.left_out)
    for column in source.identifiers:
        if source.names[column] not in header.all_names:
            places.append((len(data.names) + len(places), source.attributes[column]))
    return with_identifiers_from(source, data, places) if places else data


def naming_columns(data: Dataset) -> list[int]:
    """The identifiers that can label a row for the reader: names first, then numbers."""
    useful = (
        column
        for column in data.identifiers
        if data.missing_counts[column] < len(data) and not data.attributes[column].is_free_text
    )
    return sorted(useful, key=lambda column: data.attributes[column].is_numeric)


def left_out_notes(used: Dataset) -> Iterator[Message]:
    """What a result says of the columns that its training rows, or their header, left out."""
    gone = [attribute for _place, attribute in used.left_out]
    if names := [each.name for each in gone if not each.is_free_text]:
        yield counted(
            len(names),
            "{names} is an identifier, so it was left out.",
            "{names} are identifiers, so they were left out.",
            names=", ".join(names),
        )
    if names := [each.name for each in gone if each.is_free_text]:
        yield Message(
            "Free text was left out: {names}. To learn from its words, apply StringToWordVector.",
            names=", ".join(names),
        )
