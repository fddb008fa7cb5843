"""A document as one HTML file, which loads nothing and runs nothing."""

import base64
from collections.abc import Iterable, Iterator
from html import escape

from algorithms.core.languages import current_language
from algorithms.views.printing import display_width
from workbench.drawing.documents import layout
from workbench.drawing.documents.blocks import (
    Block,
    Document,
    Figure,
    Heading,
    Items,
    Label,
    Monospaced,
    PageBreak,
    Paragraph,
    Tabular,
    full_caption,
    labelled,
)
from workbench.drawing.palette import LIGHT

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_PIXELS_PER_POINT = 4 / 3


def document_html(document: Document) -> str:
    document = document.printable()
    facts = "".join(
        f"<span>{_text(label)} {_tagged('b', value, '' if value else 'blank')}</span> "
        for label, value, _key in document.fields
    )
    language = current_language().replace("_", "-")
    parts = [
        f'<!DOCTYPE html>\n<html lang="{language}"><head><meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{escape(document.title)}</title><style>{_STYLE}</style></head><body>",
        _tagged("h1", document.title),
        f'<p class="fields">{facts}</p>' if facts else "",
        blocks_html(document.blocks),
        "</body></html>\n",
    ]
    return "\n".join(parts)


def blocks_html(blocks: Iterable[Block]) -> str:
    """A fragment. Its tables are styled inline, so that Word takes them from the clipboard."""
    return "\n".join(part for block, label in labelled(blocks) for part in _parts(block, label))


def _parts(block: Block, label: Label | None) -> Iterator[str]:
    match block:
        case Heading(text, level):
            yield _tagged(f"h{level + 1}", text)
        case Paragraph(text, style):
            yield _tagged("p", text, style.value)
        case Items(items, numbered):
            tag = "ol" if numbered else "ul"
            yield f"<{tag}>{''.join(_tagged('li', item) for item in items)}</{tag}>"
        case Monospaced(text):
            yield f'<pre style="font-size:{layout.monospaced_size(text)}pt">{escape(text)}</pre>'
        case Tabular():
            if label:
                yield _tagged("p", full_caption(block, label), "caption above")
            yield _table(block)
        case Figure(png):
            wide, tall = (side * _PIXELS_PER_POINT for side in layout.figure_size(block))
            yield (
                f'<p class="figure"><img alt="{escape(block.caption)}" width="{wide:.0f}" '
                f'height="{tall:.0f}" src="data:image/png;base64,{base64.b64encode(png).decode()}">'
                "</p>"
            )
            if label:
                yield _tagged("p", full_caption(block, label), "caption")
        case PageBreak():
            yield '<div class="break"></div>'


def _table(table: Tabular) -> str:
    def line(tag: str, texts: Iterable[str], shade: str, indent: float = 0) -> str:
        cells = []
        for place, text in enumerate(texts):
            side = "right" if place in table.numeric else "left"
            move = indent + layout.CELL_PADDING
            style = f' style="padding-left:{move:.0f}pt"' if indent and not place else ""
            whole = " nowrap" * (display_width(text) <= layout.FEW_LETTERS)
            cells.append(f'<{tag} align="{side}"{whole}{style}>{_text(text)}</{tag}>')
        return (f'<tr bgcolor="{shade}">' if shade else "<tr>") + "".join(cells) + "</tr>"

    rows = enumerate(zip(table.rows, layout.indents(table), strict=True))
    body = "\n".join(
        line("td", row, layout.MARKED_SHADE * (place in table.marked), indent)
        for place, (row, indent) in rows
    )
    return (
        '<table border="1" cellspacing="0" cellpadding="3" '
        f'style="border-collapse:collapse;border-color:{LIGHT.rule};border-style:solid">'
        f"<thead>{line('th', table.headers, LIGHT.grid)}</thead>\n{body}</table>"
    )


def _tagged(tag: str, text: str, kind: str = "") -> str:
    return (f'<{tag} class="{kind}">' if kind else f"<{tag}>") + f"{_text(text)}</{tag}>"


def _text(text: str) -> str:
    return escape(text).replace("\n", "<br>")


_CHINESE = '"Microsoft YaHei", "PingFang SC", "Noto Sans CJK SC"'
_STYLE = f"""
@page {{ size: A4; margin: {layout.MARGIN}pt; }}
html {{ max-width: {layout.TEXT_WIDTH + 60}pt; margin: auto; padding: 0 16px; }}
@media screen {{ html {{ zoom: 1.15; }} .break {{ margin: 32px 0; border-top: 1px dashed; }} }}
body {{ font-family: "Segoe UI", "Helvetica Neue", "Noto Sans", "DejaVu Sans", {_CHINESE},
  sans-serif; font-size: {layout.BODY_SIZE}pt; line-height: 1.45; overflow-wrap: break-word;
  color: {LIGHT.ink}; background: {LIGHT.paper}; }}
h1, .fields, .figure, .caption {{ text-align: center; }}
h2 {{ font-size: 14pt; margin: 24px 0 6px; }}
h3, h4 {{ font-size: 11.5pt; margin: 18px 0 6px; }}
h2, h3, h4, .step, .label, .above, .figure {{ break-after: avoid; }}
p {{ margin: 6px 0; }}
table {{ font-size: {layout.SMALL_SIZE}pt; margin: 4px auto 12px; }}
tr {{ break-inside: avoid; }}
th, td {{ padding: 2px {layout.CELL_PADDING}pt; border: 1px solid {LIGHT.rule}; }}
pre {{ font-family: Consolas, Menlo, "DejaVu Sans Mono", {_CHINESE}, monospace;
  line-height: 1.25; white-space: pre-wrap; }}
img {{ max-width: 100%; height: auto; }}
.fields span {{ display: inline-block; margin: 0 12px; }}
.blank {{ display: inline-block; width: 7em; border-bottom: 1px solid; }}
.caption, .aside, .label {{ font-size: {layout.SMALL_SIZE}pt; }}
.above {{ margin: 14px 0 2px; }}
.aside, .label {{ color: {LIGHT.muted}; }}
.step {{ font-weight: bold; margin-top: 14px; }}
.formula {{ margin: 2px 0 2px 18px; }}
.break {{ break-after: page; }}
"""
