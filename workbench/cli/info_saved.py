"""`pukeko info` for a workspace or a model."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from algorithms.core.messages import Message, _
from algorithms.runs.predictor import Predictor
from algorithms.schemes.files import describe_scheme
from algorithms.schemes.scheme import Unread
from algorithms.storage import models
from algorithms.views.printing import table_text
from algorithms.views.table import Table
from workbench.workspace.document import Workspace
from workbench.workspace.saving import load_workspace


def described(path: Path) -> tuple[dict[str, Any], Iterator[str]]:
    """For `--json`, and as lines of text."""
    if path.suffix.lower() == models.SUFFIX:
        facts = _model_facts(models.load_model(path))
        return facts, _model_text(facts)
    facts = _workspace_facts(load_workspace(path)[0])
    return facts, _workspace_text(facts)


def _workspace_facts(workspace: Workspace) -> dict[str, Any]:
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


def _model_facts(predictor: Predictor) -> dict[str, Any]:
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
