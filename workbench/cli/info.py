"""`pukeko info [--json] FILE...`, for data files, workspaces and models."""

import json
import math
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from algorithms.core.formats import readable
from algorithms.core.messages import N_, Message, PukekoError, _
from algorithms.data.attribute import Attribute, Kind
from algorithms.data.dataset import Dataset
from algorithms.data.loading import read_surely
from algorithms.data.reading import ReadChoices, Reading, excerpt
from algorithms.data.timestamps import FIRST, LAST, iso_texts, time_text
from algorithms.filters.cleaning.check import Finding, check_data, fix_text
from algorithms.schemes.command_line import describe_scheme
from algorithms.schemes.scheme import Unread
from algorithms.views.printing import table_text
from algorithms.views.table import Table
from workbench.commands.reading_flags import DataFileNames, ReadingParser, read_choices

if TYPE_CHECKING:
    from algorithms.runs.predictor import Predictor
    from workbench.workspace.document import Workspace

_SHOWN_LABELS = 5


def main(arguments: Sequence[str]) -> int:
    parser = ReadingParser("info", _("Describe data files, workspaces and models."))
    parser.add_argument("files", nargs="+", action=DataFileNames, metavar="FILE")
    parser.add_argument("--json", action="store_true", help=_("one line of JSON for each file"))
    given = parser.parse_intermixed_args(arguments)
    choices, failed = read_choices(given), False
    for path in given.files:
        try:
            facts, lines = _describe(path, choices)
        except PukekoError as error:
            failed = True
            if given.json:
                print(json.dumps({"error": str(error)}, ensure_ascii=False))
            else:
                print(f"pukeko: {error}", file=sys.stderr)
        else:
            print(json.dumps(facts, ensure_ascii=False) if given.json else "\n".join(lines))
    return int(failed)


def _describe(path: str, choices: ReadChoices) -> tuple[dict[str, Any], Iterator[str]]:
    """The facts for `--json`, and the same as lines of text."""
    if Path(path).suffix.lower().startswith(".pukeko"):
        return _describe_saved(Path(path))
    reading = read_surely(path, choices)
    findings = check_data(reading.data)
    return _data_facts(reading, findings), _data_text(path, reading, findings)


def _data_facts(reading: Reading, findings: list[Finding]) -> dict[str, Any]:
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
        "check": [
            {"finding": str(each.text), "fix": fix_text(data, each), "routine": each.routine}
            for each in findings
        ],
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


def _data_text(path: str, reading: Reading, findings: list[Finding]) -> Iterator[str]:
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
            _values(attribute, data.occurring(column)),
        )
        for attribute, role, column, missing in zip(
            data.attributes, _roles(data), range(len(data.names)), data.missing_counts, strict=True
        )
    ]
    yield table_text(Table.of_rows(title, headers, rows))
    if len(reading.sheets) > 1:
        yield _("Sheets: {names}", names=", ".join(reading.sheets))
    yield from map(str, reading.notes)
    if findings:
        yield "\n" + _("Check of the data")
    for finding in findings:
        yield f"{'*' if finding.routine else '-'} {finding.text}\n    {fix_text(data, finding)}"
    if any(finding.routine for finding in findings):
        yield _("The filter CleanUp makes the fixes marked *.")


def _values(attribute: Attribute, column: np.ndarray) -> str:
    if not attribute.is_numeric:
        shown = [excerpt(label, 20) for label in attribute.labels[:_SHOWN_LABELS]]
        more = f", … ({len(attribute.labels)})" * (len(attribute.labels) > _SHOWN_LABELS)
        return ", ".join(shown) + more
    if np.isnan(column).all():
        return ""
    spell = readable if attribute.kind is Kind.NUMERIC else attribute.text
    return f"{spell(float(np.nanmin(column)))} … {spell(float(np.nanmax(column)))}"


def _describe_saved(path: Path) -> tuple[dict[str, Any], Iterator[str]]:
    from algorithms.storage import models
    from workbench.workspace.saving import load_workspace

    if path.suffix.lower() == models.SUFFIX:
        facts = _model_facts(models.load_model(path))
        return facts, _model_text(facts)
    facts = _workspace_facts(load_workspace(path)[0])
    return facts, _workspace_text(facts)


def _workspace_facts(workspace: "Workspace") -> dict[str, Any]:
    tables = [
        {
            "name": table.source.name,
            "rows": len(table.data),
            "steps": len(table.steps),
            "done": table.done,
            "filters": [describe_scheme(step.scheme, brief=True) for step in table.steps],
        }
        for table in workspace.tables
    ]
    results = [
        {
            "number": run.number,
            "scheme": str(run.result.request.title),
            "data": run.result.request.data_name,
            "headline": str(run.result.headline),
            "finished": run.finished,
            "note": run.note,
            "has_model": not isinstance(run.result.model, Unread),
        }
        for run in workspace.runs
    ]
    return {"tables": tables, "results": results, "notes": workspace.notes}


def _workspace_text(facts: dict[str, Any]) -> Iterator[str]:
    headers = Message("Data"), Message("Rows"), Message("Steps")
    rows = [(t["name"], t["rows"], "; ".join(t["filters"][: t["done"]])) for t in facts["tables"]]
    yield table_text(Table.of_rows(Message("Tables"), headers, rows))
    if results := facts["results"]:
        headings = Message("Result"), Message("Data"), Message("Outcome"), Message("Notes")
        listed = [
            (f"{r['number']}. {r['scheme']}", r["data"], r["headline"], " ".join(r["note"].split()))
            for r in results
        ]
        yield "\n" + table_text(Table.of_rows(Message("Results"), headings, listed))
    if unread := [str(result["number"]) for result in results if not result["has_model"]]:
        yield _("The models of these results could not be read: {list}.", list=", ".join(unread))
    if facts["notes"]:
        yield f"\n{_('Notes')}\n{facts['notes']}"


def _model_facts(predictor: "Predictor") -> dict[str, Any]:
    header, raw = predictor.model.header, predictor.raw_header
    return {
        "scheme": describe_scheme(predictor.scheme),
        "class": None if header.class_index is None else header.class_attribute.name,
        "attributes": [
            {"name": each.name, "type": each.kind.value}
            for place, each in enumerate(raw.attributes)
            if place != raw.class_index
        ],
        "filters": len(predictor.preparation.filters),
        "unconverged": list(map(str, predictor.unconverged)),
        "text": predictor.model.text(),
    }


def _model_text(facts: dict[str, Any]) -> Iterator[str]:
    yield facts["scheme"]
    if facts["class"]:
        yield _("It predicts {name}.", name=facts["class"])
    yield _("New rows need: {names}.", names=", ".join(a["name"] for a in facts["attributes"]))
    if facts["filters"]:
        yield _("Filters that they go through first: {count}.", count=facts["filters"])
    yield from facts["unconverged"]
    yield f"\n{facts['text']}"
