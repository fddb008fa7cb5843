"""Nothing that a file holds can change unnoticed."""

import dataclasses
import inspect
import subprocess
import sys

from algorithms.core.stored import Stored
from algorithms.schemes.scheme import Scheme, Unread
from algorithms.storage.payloads import RecordWithPayload
from algorithms.views.figure import Figure
from tests.tools import schema


def test_the_committed_listing_is_the_current_one():
    """If not, run `python -m tests.tools.schema`."""
    committed, current = schema.committed_lines(), sorted(schema.current_lines())
    assert schema.unversioned(committed, current) == []
    assert current == committed


def test_only_a_new_revision_or_a_field_with_a_default_may_change_the_listing():
    before = ["jrip/1", "jrip/1 ends: whole"]
    assert schema.unversioned(before, [*before, "jrip/1 more: flag (optional)", "new/1"]) == []
    assert schema.unversioned(before, ["jrip/2", "jrip/2 stops: whole"]) == []
    assert schema.unversioned(before, ["jrip/1", "jrip/1 stops: whole"]) == [
        "- jrip/1 ends: whole",
        "+ jrip/1 stops: whole",
    ]
    assert schema.unversioned(before, []) == ["- jrip/1", "- jrip/1 ends: whole"]


def test_every_stored_type_has_a_tag_or_a_record_and_every_revision_a_migration():
    in_core = {record.kind for record in schema.core_records().values()}
    for kind in schema.stored_types():
        if kind.saved_tag:
            migrates = kind.upgraded.__func__ is not Stored.upgraded.__func__
            assert migrates or kind.saved_tag.endswith("/1"), kind
        elif not (kind.__subclasses__() or inspect.isabstract(kind)):
            # A Figure belongs to a working, which is made on demand and never saved.
            assert kind in in_core or issubclass(kind, Scheme | Unread | Figure), kind


def test_a_core_record_leaves_no_field_out():
    for record in schema.core_records().values():
        if not isinstance(record, RecordWithPayload):
            saved = {field for field, _format in record.keys.values()}
            assert saved == {f.name for f in dataclasses.fields(record.kind) if f.init}, record.name


def test_a_new_process_finds_every_tag():
    tags = [kind.saved_tag.partition("/")[0] for kind in schema.stored_types() if kind.saved_tag]
    script = (
        "import sys, algorithms.storage.results, algorithms.storage.payloads as payloads\n"
        "for tag in sys.argv[1:]: payloads.type_tagged(tag)"
    )
    subprocess.run([sys.executable, "-c", script, *tags], check=True)
