"""Stata's and SPSS's files, read by pyreadstat, with value labels, missing codes and dates."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.formats import exact
from algorithms.core.messages import N_, Message, PukekoError
from algorithms.data import limits
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.columns import Texts, numbered
from algorithms.data.dataset import Dataset
from algorithms.data.decoding import decode, encoding_note
from algorithms.data.formats.declared import listed, retyped
from algorithms.data.formats.readstat import Unreadable, parser
from algorithms.data.reading import ReadChoices, Remarks
from algorithms.data.tables.header import unique_names
from algorithms.data.timestamps import DAY, milliseconds

_UNICODE_STATA = re.compile(rb"<stata_dta><header><release>(?!117)")
_SPSS = re.compile(rb"\$FL")
_AS_BYTES = "ISO-8859-1"
_UNDECLARED = (None, "WINDOWS-1252", "US-ASCII")  # the last two are also what old SPSS always says

_LABELLED = N_("The codes of {names} are read as their value labels.")
_PARTLY_LABELLED = N_(
    "Only some codes of {names} have value labels, so all are read as numbers. Check that none "
    "stands for a missing value."
)
_USER_MISSING = N_("In {names}, the codes that the file declares as missing are read as missing.")
_OWN_CALENDAR = N_("The dates in {names} are kept as numbers, since Pukeko lacks their calendar.")


@dataclass(frozen=True)
class _Variable:
    name: str
    cells: list[Any]
    storage: str  # such as string, float or double
    display: str  # such as %td or DATE11
    labels: dict[Any, str]  # by code
    missing: list[dict[str, Any]]  # ranges of codes
    is_nominal: bool
    chosen: Kind | None = None


def read_statistical(
    content: bytes, choices: ReadChoices, remarks: Remarks
) -> tuple[Dataset, ReadChoices]:
    """The table, and the choices as they were settled."""
    program, function = ("SPSS", "read_sav") if _SPSS.match(content) else ("Stata", "read_dta")
    try:
        with parser(function, content) as parse:
            variables, encoding = _variables(parse, content, choices.encoding, remarks)
    except Unreadable as error:
        fault = Message(
            "The {program} file is damaged or incomplete ({cause}).",
            program=program,
            cause=str(error)[:200] or Message("its parts do not fit together"),
        )
        raise PukekoError(fault) from error
    chosen, said = dict(choices.types), defaultdict[str, list[str]](list)
    pairs = []
    for name, variable in zip(unique_names([v.name for v in variables]), variables, strict=True):
        as_codes = chosen.get(name) is Kind.NUMERIC
        labels = {} if as_codes else _kept_labels(variable)
        variable = replace(variable, name=name, labels=labels, chosen=chosen.get(name))
        read = _texts if variable.storage == "string" else _numbers
        templates = [_USER_MISSING] if variable.missing else []
        pairs.append(read(variable, templates.append))
        for template in templates:
            said[template].append(name)
    for template, names in said.items():
        say = remarks.doubt if template == _PARTLY_LABELLED else remarks.note
        say(Message(template, names=listed(names)))
    attributes, columns = zip(*pairs, strict=True)
    data = retyped(Dataset(attributes, columns), choices, remarks)
    return data, ReadChoices(encoding=encoding, types=choices.types)


def _variables(
    parse: Callable[..., Any], content: bytes, encoding: str | None, remarks: Remarks
) -> tuple[list[_Variable], str | None]:
    """Older files do not name their encoding, so their texts are taken as bytes and decoded."""
    try:
        declared = parse(metadataonly=True)[1].file_encoding
    except Unreadable:
        declared = None
    if _UNICODE_STATA.match(content) or (encoding is None and declared not in _UNDECLARED):
        return _read_all(parse, content, None), None
    variables = _read_all(parse, content, _AS_BYTES)
    foreign = list(dict.fromkeys(text for text in _all_texts(variables) if not text.isascii()))
    if not foreign:
        return variables, None
    chosen, encoding = encoding, decode("\n".join(foreign).encode(_AS_BYTES), encoding)[1]
    if chosen is None:
        remarks.doubt(encoding_note(encoding))
    decoded = {text: text.encode(_AS_BYTES).decode(encoding, "replace") for text in foreign}
    return [_respelled(variable, decoded) for variable in variables], encoding


def _read_all(parse: Callable[..., Any], content: bytes, encoding: str | None) -> list[_Variable]:
    # The missing codes are listed only for a reader that would keep them.
    header = parse(encoding=encoding, metadataonly=True, user_missing=True)[1]
    missing = header.missing_ranges
    rows, width = header.number_rows or 0, header.number_columns
    if not width:
        raise PukekoError(Message("It holds no table."))
    # Only the zsav format can hold a cell in less than a byte.
    if rows * width > len(content) and not content.startswith(b"$FL3"):
        raise Unreadable
    limits.check_shape(rows, width)
    most = 0 if rows else limits.MAX_CELLS // width + 1
    table, header = parse(encoding=encoding, row_limit=most)
    limits.check_shape(max(map(len, table.values())), width)
    return [
        _Variable(
            name or "",
            list(cells),
            header.readstat_variable_types[name],
            header.original_variable_types[name] or "",
            header.variable_value_labels.get(name, {}),
            missing.get(name, []),
            header.variable_measure.get(name) == "nominal",
        )
        for name, cells in table.items()
    ]


def _all_texts(variables: list[_Variable]) -> Iterator[str]:
    for variable in variables:
        yield variable.name
        yield from filter(None, variable.labels.values())
        if variable.storage == "string":
            yield from filter(None, [*variable.cells, *variable.labels])


def _respelled(variable: _Variable, decoded: dict[Any, str]) -> _Variable:
    def spell(text: Any) -> Any:
        return decoded.get(text, text)

    return replace(
        variable,
        name=spell(variable.name),
        cells=list(map(spell, variable.cells)),
        labels={spell(code): spell(label) for code, label in variable.labels.items()},
    )


def _kept_labels(variable: _Variable) -> dict[Any, str]:
    """In the order of their codes, without those of missing values."""
    is_text = variable.storage == "string"
    labels = {
        code: label.strip()
        for code, label in variable.labels.items()
        if isinstance(code, str) == is_text and code is not None and code == code
        if label and label.strip()
        if not any(each["lo"] <= code <= each["hi"] for each in variable.missing)
    }
    return dict(sorted(labels.items()))


def _distinct_labels(codes: list[Any], labels: dict[Any, str]) -> list[str]:
    """A code with no label is its own. Codes that share one stay apart."""
    spelled = [code if isinstance(code, str) else exact(float(code)) for code in codes]
    texts = [labels.get(code, own) for code, own in zip(codes, spelled, strict=True)]
    counts = Counter(texts)
    return unique_names(
        [f"{x} ({own})" if counts[x] > 1 else x for x, own in zip(texts, spelled, strict=True)]
    )


def _texts(variable: _Variable, note: Callable[[str], None]) -> tuple[Attribute, Floats]:
    column = Texts.of([(cell or "").strip() for cell in variable.cells])
    declared = [code.strip() or None for code in variable.labels]
    codes, places = numbered([*declared, *(text or None for text in column.distinct)])
    if variable.labels:
        note(_LABELLED)
    kind = Kind.NOMINAL if len(codes) <= limits.MAX_LABELS else Kind.STRING
    labels = tuple(_distinct_labels(list(codes), variable.labels))
    return Attribute(variable.name, kind, labels), column.spread(places[len(declared) :])


def _numbers(variable: _Variable, note: Callable[[str], None]) -> tuple[Attribute, Floats]:
    values = np.array(variable.cells, dtype=np.float64)
    if dated := as_dates(variable.name, variable.display, values):
        return dated
    if has_own_calendar(variable.display):
        note(_OWN_CALENDAR)
    if variable.storage == "float":
        # Single precision holds 0.1 as 0.10000000149, which is not what was typed.
        distinct, places = np.unique(values.astype(np.float32), return_inverse=True)
        typed = np.where(distinct == distinct.round(), distinct, distinct.astype(str).astype(float))
        values = typed[places]
    if not variable.labels:
        return Attribute(variable.name), values
    codes = np.union1d(values[~np.isnan(values)], list(variable.labels))
    unlabelled = len(codes) - len(variable.labels)
    allowed = len(variable.labels) if variable.is_nominal else 0
    if unlabelled > (limits.MAX_LABELS if variable.chosen is Kind.NOMINAL else allowed):
        note(_PARTLY_LABELLED)
        return Attribute(variable.name), values
    note(_LABELLED)
    attribute = Attribute.nominal(variable.name, _distinct_labels(codes.tolist(), variable.labels))
    return attribute, np.where(np.isnan(values), math.nan, codes.searchsorted(values))


_SPSS_START, _STATA_START = milliseconds(datetime(1582, 10, 14)), milliseconds(datetime(1960, 1, 1))
_SPSS_DATE = re.compile(r"[AEJS]?DATE|QYR|MOYR|WKYR|YMDHMS")
_SPSS_TIME = re.compile(r"[DM]?TIME")
_STATA = re.compile(r"%-?(?:t([cdwmqhy])|d)(.*)")
_STATA_CLOCK = re.compile(r"[Hh][Hh]?[:_. ](?:MM|mm)(?:[:_. ](?:SS|ss)(?:\.s*)?)?[_ ]?[aApPmM.]*")
_MONTHS_IN = {"m": 1, "q": 3, "h": 6}
_MOST_MONTHS = 200_000


def as_dates(name: str, display: str, values: Floats) -> tuple[Attribute, Floats] | None:
    """None where the format is not of dates or times."""
    if _SPSS_TIME.match(display):
        return Attribute.time(name), np.round(values * 1000)
    if _SPSS_DATE.match(display):
        return Attribute(name, Kind.DATE), np.round(values * 1000) + _SPSS_START
    if not (stata := _STATA.match(display)):
        return None
    unit = stata[1] or "d"
    if unit == "c" and _STATA_CLOCK.fullmatch(stata[2]) and not (abs(values) >= 2 * DAY).any():
        return Attribute.time(name), values.round()
    return Attribute(name, Kind.DATE), _stata_moments(unit, values)


def has_own_calendar(display: str) -> bool:
    """Stata's business days, and its times that count leap seconds."""
    return re.match(r"%-?t[bC]", display) is not None


def _stata_moments(unit: str, values: Floats) -> Floats:
    if unit in "cd":
        return np.round(values * (DAY if unit == "d" else 1)) + _STATA_START
    if unit == "w":  # 52 to a year, the last of them longer
        return _month_starts(values // 52 * 12) + values % 52 * 7 * DAY
    return _month_starts((values - 1960) * 12 if unit == "y" else values * _MONTHS_IN[unit])


def _month_starts(since_1960: Floats) -> Floats:
    known = abs(since_1960) < _MOST_MONTHS
    months = np.datetime64("1960-01") + np.where(known, since_1960, 0).astype(np.int64)
    return np.where(known, months.astype("datetime64[ms]").astype(np.int64), np.nan)
