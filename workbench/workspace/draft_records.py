"""The core records of a workspace's lab report."""

import math

import numpy as np

from algorithms.storage.formats import (
    FLAG,
    NUMBER,
    TEXT,
    WHOLE,
    Format,
    Record,
    apart,
    by_name,
    checked,
    choice,
    listed,
    one_of,
    optional,
)
from workbench.drawing.documents.blocks import Block, Figure, Monospaced, Paragraph, Style, Tabular
from workbench.workspace.draft import Added, Draft

_PNG = b"\x89PNG\r\n\x1a\n"
_BYTES = Format(
    "array",
    lambda writer, content: writer.array(np.frombuffer(content, np.uint8)),
    lambda reader, name: reader.array(name).tobytes(),
)


def _check_block(block: Block) -> None:
    match block:
        case Figure(png, width, height):
            if not (png.startswith(_PNG) and 0 < width < math.inf and 0 < height < math.inf):
                raise ValueError("a picture is not a PNG of some size")
        case Tabular(headers, rows, indents=indents):
            if not headers or {*map(len, rows)} - {len(headers)}:
                raise ValueError("a table's rows do not match its headers")
            if len(indents) not in (0, len(rows)):
                raise ValueError("an outline needs a level for each row")


_BLOCK = one_of(
    "block",
    Record(
        "picture",
        Figure,
        png=("png", _BYTES),
        width=("width", NUMBER),
        height=("height", NUMBER),
        caption=("caption", TEXT),
    ),
    Record(
        "printed-table",
        Tabular,
        headers=("headers", listed(TEXT)),
        rows=("rows", apart(listed(listed(TEXT)))),
        caption=("caption", TEXT),
        numeric=("numeric", listed(WHOLE)),
        marked=("marked", listed(WHOLE)),
        indents=("indents", listed(WHOLE)),
        continued=("continued", FLAG),
    ),
    Record("paragraph", Paragraph, text=("text", TEXT), style=("style", choice(Style))),
    Record("monospaced", Monospaced, text=("text", TEXT)),
)
_ADDED = Record(
    "added",
    Added,
    key=("key", TEXT),
    title=("title", TEXT),
    blocks=("blocks", listed(checked(_BLOCK, _check_block))),
    caption=("caption", TEXT),
    note=("note", TEXT),
)
DRAFT = Record(
    "report",
    Draft,
    words=("words", by_name(TEXT)),
    options=("options", by_name(FLAG)),
    added=("added", listed(_ADDED)),
    order=("order", listed(TEXT)),
    ticks=("ticks", by_name(FLAG)),
    template=("template", optional(_BYTES)),
    template_name=("template_name", TEXT),
)
