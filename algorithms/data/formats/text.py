"""A text that is not ARFF, read by the format that its content shows."""

import re

from algorithms.data.dataset import Dataset
from algorithms.data.formats import libsvm, orange
from algorithms.data.formats.json_records import json_rows, looks_like_json, read_json
from algorithms.data.reading import ReadChoices, Remarks
from algorithms.data.tables.delimited import Delimited
from algorithms.data.tables.reader import read_table
from algorithms.data.tables.separators import cut
from algorithms.data.tables.source import ListedRows

_LONGEST_HEADER = 100_000
_FENCE = re.compile(r"\s*```\w*[ \t]*(?=\n)")


def read_text(text: str, choices: ReadChoices, remarks: Remarks) -> tuple[Dataset, ReadChoices]:
    """The table, and the choices as they were settled. A chosen separator means plain text."""
    text = _unfenced(text)
    if choices.separator is None:
        if looks_like_json(text):
            return read_json(text, choices, remarks)
        if rows := json_rows(text):
            return read_table(ListedRows(rows), choices, remarks)
        if libsvm.looks_like_libsvm(text):
            settled = ReadChoices(encoding=choices.encoding, types=choices.types)
            return libsvm.read_libsvm(text, choices, remarks), settled
        head = "".join(text[:_LONGEST_HEADER].split("\n", orange.HEADER_ROWS)[: orange.HEADER_ROWS])
        separator = "\t" if "\t" in head else max(",;", key=head.count)
        if found := orange.read_orange(Delimited.of(text, separator), choices, remarks):
            return found
    return read_table(*cut(text, choices, remarks), remarks)


def _unfenced(text: str) -> str:
    """Without the code fence that a chat puts around a table. Lines keep their numbers."""
    if fence := _FENCE.match(text):
        return "\n" * fence[0].count("\n") + text[fence.end() :].rstrip().removesuffix("```")
    return text
