"""What `pukeko run` says of identifiers."""

import sys
from collections.abc import Iterator

from algorithms.core.messages import _
from algorithms.data.identifiers import left_out_notes
from algorithms.data.ranges import format_range
from algorithms.runs.base import Request


def role_lines(request: Request) -> Iterator[str]:
    """The columns that were left out. One that perhaps should have been is named on stderr."""
    from algorithms.filters.attributes.roles import unmarked_identifiers, unmarked_note

    used = request.training_data()
    yield from map(str, left_out_notes(used))
    if columns := unmarked_identifiers(request.data, request.history, used):
        fix = f'--filter "MakeIdentifier -R {format_range(columns)}"'
        note = unmarked_note(request.data, columns)
        print("pukeko:", _("{note} To stop that, add {fix}", note=note, fix=fix), file=sys.stderr)
