"""`pukeko info [--json] FILE...`"""

import json
import math
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from algorithms.core.formats import readable
from algorithms.core.messages import N_, Message, PukekoError, _
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset
from algorithms.data.loading import read_surely
from algorithms.data.moments import FIRST, LAST, iso_texts
from algorithms.data.reading import ReadChoices, Reading
from algorithms.data.tables.remarks import excerpt
from algorithms.data.times import time_text
from algorithms.views.printing import table_text
from algorithms.views.table import Table
from workbench.cli.reading_flags import ReadingParser, choices_of

_SHOWN_LABELS = 5


def main(arguments: Sequence[str]) -> int:
    parser = ReadingParser("info", _("Describe data files, workspaces and models."))
    parser.add_argument("files", nargs="+", metavar="FILE")
    parser.add_argument("--json", action="store_true", help=_("one line of JSON for each file"))
    given = parser.parse_intermixed_args(arguments)
    choices, failed = choices_of(given), False
    for path in given.files:
        try:
            facts, lines = _described(path, choices)
        except PukekoError as error:
            failed = True
            if given.json:
                print(json.dumps({"error": str(error)}, ensure_ascii=False))
            else:
                print(f"pukeko: {error}", file=sys.stderr)
        else:
            print(json.dumps(facts, ensure_ascii=False) if given.json else "\n".join(lines))
    return int(failed)


def _described(path: str, choices: ReadChoices) -> tuple[dict[str, Any], Iterator[str]]:
    if Path(path).suffix.lower().startswith(".pukeko"):
        from workbench.cli.info_saved import described

        return described(Path(path))
    reading = read_surely(path, choices)
    return _facts(reading), _as_text(path, reading)


def _facts(reading: Reading) -> dict[str, Any]:
    data = reading.data
    first = data.take(slice(1))
    return {
        "rows": len(data),
        "attributes": [
            {
                "name": attribute.name,
                "type": attribute.kind.value,
                "role": role.lower(),
                "missing": missing,
            }
            for attribute, role, missing in zip(
                data.attributes, _roles(data), data.missing_counts, strict=True
            )
        ],
        "first_row": [
            _json_cell(attribute, float(value))
            for attribute, column in zip(first.attributes, first.columns, strict=True)
            for value in column
        ],
        "sheets": reading.sheets,
        "notes": list(map(str, reading.notes)),
    }


def _roles(table: Dataset) -> list[str]:
    data = table.with_default_class()
    others = {data.class_index: N_("Class")} | dict.fromkeys(data.identifiers, N_("Identifier"))
    return [others.get(column, N_("Input")) for column in range(len(data.attributes))]


def _json_cell(attribute: Attribute, value: float) -> float | str | None:
    if math.isnan(value):
        return None
    if attribute.is_time:
        return time_text(value, "s")
    if attribute.kind is Kind.DATE and FIRST <= value <= LAST:
        return iso_texts(np.array([value]), "ms" if value % 1000 else "s")[0]
    is_number = attribute.kind is Kind.NUMERIC and math.isfinite(value)
    return value if is_number else attribute.text(value)


def _as_text(path: str, reading: Reading) -> Iterator[str]:
    data = reading.data
    title = Message(
        "{path}: {rows} rows, {columns} attributes",
        path=path,
        rows=len(data),
        columns=len(data.attributes),
    )
    headers = (
        Message("Attribute"),
        Message("Type"),
        Message("Role"),
        Message("Missing"),
        Message("Values"),
    )
    rows = [
        (
            attribute.name,
            Message(attribute.kind_label),
            Message(role),
            missing,
            _values(attribute, column),
        )
        for attribute, role, column, missing in zip(
            data.attributes, _roles(data), data.columns, data.missing_counts, strict=True
        )
    ]
    yield table_text(Table.of_rows(title, headers, rows))
    if len(reading.sheets) > 1:
        yield _("Sheets: {names}", names=", ".join(reading.sheets))
    yield from map(str, reading.notes)


def _values(attribute: Attribute, column: np.ndarray) -> str:
    if not attribute.is_numeric:
        shown = [excerpt(label, 20) for label in attribute.labels[:_SHOWN_LABELS]]
        more = f", … ({len(attribute.labels)})" * (len(attribute.labels) > _SHOWN_LABELS)
        return ", ".join(shown) + more
    if np.isnan(column).all():
        return ""
    spell = readable if attribute.kind is Kind.NUMERIC else attribute.text
    return f"{spell(float(np.nanmin(column)))} … {spell(float(np.nanmax(column)))}"
