"""The ways in which programs quote cells, and the standard spelling of each."""

import re
from functools import cache
from itertools import islice

from algorithms.core.messages import Message
from algorithms.data.arff.tokens import unquoted
from algorithms.data.reading import Quoting
from algorithms.data.tables.remarks import Remarks

# Programs that write these seldom quote. With commas, an unclosed quote is a fault.
_SELDOM_QUOTED = ("\t", "|", "::")
_WHOLE_LINE = re.compile(r'^"((?:[^"\n]++|"")*+)"$', re.MULTILINE)
_REST_OF_LINE = re.compile(r'"[^\n]*')
_JUDGED_LINES = 5_000


def possible(sample: str, separator: str) -> list[Quoting]:
    """The ways that the sample gives a sign of. Where two fit equally, the first is right."""
    ways = [Quoting.DOUBLE]
    if "'" in sample and not re.search("['\"]", _single_quoted(separator).sub("", sample)):
        ways.insert(0, Quoting.SINGLE)
    if separator in _SELDOM_QUOTED and _loose_quote(separator).search(sample):
        # Quotes that all pair up may be around cells of several lines.
        ways.insert(len(ways) if _pair_up(sample, separator) else 0, Quoting.NONE)
    # A title or a footnote alone may be a quoted cell.
    lines = _WHOLE_LINE.findall(sample) if separator.strip(" ") else []
    if 2 * len(lines) > sample.count("\n") or any(f'{separator}""' in line for line in lines):
        ways.append(Quoting.LINES)
    return ways


def standard(text: str, separator: str, quoting: Quoting) -> str:
    """The same cells, in the double quotes of CSV."""
    if quoting is Quoting.LINES:
        return _WHOLE_LINE.sub(lambda line: line[1].replace('""', '"'), text)
    if quoting is Quoting.SINGLE:
        respelled = cache(lambda cell: '"' + unquoted([cell])[0].replace('"', '""') + '"')
        return _single_quoted(separator).sub(lambda cell: respelled(cell[1]), text)
    return text


def first_loose_line(text: str) -> int:
    """Where the first line starts that has a loose quote between tabs; 0 if there is none."""
    loose = _loose_quote("\t")
    for rest in islice(_REST_OF_LINE.finditer(text), _JUDGED_LINES):
        if loose.search(text, rest.start(), rest.end()):
            return text.rfind("\n", 0, rest.start()) + 1
    return 0


def remark_on(quoting: Quoting, swallows_rows: bool, remarks: Remarks) -> None:
    if quoting is Quoting.NONE:
        remarks.note(Message("Quotes are read as part of the text, and each line as a row."))
    elif quoting is Quoting.SINGLE:
        remarks.note(Message("The single quotes around cells are removed."))
    elif quoting is Quoting.LINES:
        remarks.doubt(Message("The quotes around whole lines are removed."))
    elif swallows_rows:
        remarks.doubt(
            Message(
                "Lines that look like rows stand inside a quoted cell. If they are rows, choose "
                "to read quotes as text."
            )
        )


def _edges(separator: str) -> str:
    return re.escape(separator[:1]) + r"\n"


def _loose_quote(separator: str) -> re.Pattern[str]:
    """A quote that opens a cell, and is not closed at the cell's end on the same line."""
    edges = _edges(separator)
    return re.compile(rf'"(?<![^{edges}]")(?!(?:[^"\n]++|"")*+" *+(?![^{edges}]))')


def _pair_up(sample: str, separator: str) -> bool:
    edges = _edges(separator)
    cells = re.findall(rf'"(?<![^{edges}]")((?:[^"]++|"")*+" *+(?![^{edges}]))?', sample)
    return all(cells)


def _single_quoted(separator: str) -> re.Pattern[str]:
    """As Weka writes a cell. The quotes of a bin such as '(1-2]' belong to its label."""
    edges = _edges(separator)
    cell = r"'(?![(\[][^ ,'\n]*[)\]]')(?:[^'\\\n]|\\.)*+'"
    return re.compile(rf"(?<![^{edges}]) ?({cell})(?![^{edges}])")
