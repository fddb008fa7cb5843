"""KEEL's files: ARFF with @inputs and @outputs lines, and <null> for a missing value."""

import re

from algorithms.core.messages import Message
from algorithms.data.arff.reader import read_arff
from algorithms.data.arff.tokens import unquoted, words
from algorithms.data.dataset import Dataset
from algorithms.data.formats.declared import with_declared_roles
from algorithms.data.reading import LineFault, Remarks

_DATA = re.compile(r"^[ \t]*@data\b", re.IGNORECASE | re.MULTILINE)
_ROLES = re.compile(r"^[ \t]*@(input|output)s?\b(.*)", re.IGNORECASE | re.MULTILINE)
_NULL = re.compile(r"(?<![^\s,])<null>(?![^\s,])")


def looks_like_keel(text: str) -> bool:
    """For a text that looks like ARFF."""
    header = text[: _rows_start(text)]
    return _ROLES.search(header) is not None or ("<null>" not in header and _has_nulls(text))


def read_keel(text: str, remarks: Remarks) -> Dataset:
    start = _rows_start(text)
    header = text[:start]
    data = read_arff(_ROLES.sub("", header) + _NULL.sub("?", text[start:]), remarks.note)
    roles: dict[str, list[str]] = {"input": [], "output": []}
    known = set(data.names)
    for line in _ROLES.finditer(header):
        names = unquoted(words(line[2]))
        if unknown := [name for name in names if name not in known]:
            fault = Message("The data has no attribute {name}.", name=unknown[0])
            raise LineFault(header.count("\n", 0, line.start()) + 1, fault)
        roles[line[1].lower()] += names
    used = {*(roles["input"] or data.names), *roles["output"]}
    unused = [name for name in data.names if name not in used]
    # With inputs alone, what is left is the output.
    classes, others = (roles["output"], unused) if roles["output"] else (unused, [])
    return with_declared_roles(data, classes, others, remarks)


def _rows_start(text: str) -> int:
    return match.end() if (match := _DATA.search(text)) else len(text)


def _has_nulls(text: str) -> bool:
    """In a string attribute of an ARFF file, <null> is a text like any other."""
    # One character is found many times sooner than six.
    has_any = "<" in text and "<null>" in text
    return has_any and not re.search(r"(?i)\sstring\b", text[: _rows_start(text)])
