"""A document as a Word file, with real headings, lists, tables and caption numbers."""

import io
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any
from xml.sax.saxutils import escape

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.shared import Pt
from docx.text.paragraph import Paragraph as WordParagraph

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
    Style,
    Tabular,
    labelled,
)
from workbench.drawing.documents.word_styles import element, empty_file, field_xml, style_ids
from workbench.drawing.documents.word_template import fill_cover, open_template
from workbench.drawing.palette import LIGHT

_TWIPS = 20  # to a point
_WITH_NEXT = "<w:keepNext/>"
_LINE_TO_FILL = "_" * 12
_LEAST_ROOM = 150


def document_word(document: Document, template: bytes | None = None) -> bytes:
    """`template` is the content of a .docx, which gives the styles, the margins and the cover."""
    document = document.printable()
    word = open_template(template) if template else empty_file()
    has_cover, placed = fill_cover(word, document)
    writer = _Writer(word)
    if has_cover:
        writer.start_page()
    else:
        writer.paragraph(_run(document.title), "Title")
    facts = [
        f"{field.label} {field.value or _LINE_TO_FILL}".replace(" ", "\xa0")
        for field in document.fields
        if field not in placed
    ]
    if facts:
        writer.paragraph(_run("\u2003 ".join(facts)), "Subtitle")
    for block, label in labelled(document.blocks):
        writer.add(block, label)
    about = word.core_properties
    about.title = document.title[:255]
    about.author = next((field.value[:255] for field in document.fields if field.key == "name"), "")
    about.created = about.modified = datetime.now(UTC)
    word.save(file := io.BytesIO())
    return file.getvalue()


class _Writer:
    """Writes XML, since python-docx takes a millisecond for each cell of a table."""

    def __init__(self, word: Any) -> None:
        self._word, self._styles = word, style_ids(word)
        self._end = word.element.body.get_or_add_sectPr()
        page = word.sections[-1]
        sides = (page.page_width, page.left_margin, page.right_margin)
        self._room = layout.TEXT_WIDTH
        if None not in sides:
            self._room = max(sides[0].pt - sides[1].pt - sides[2].pt, _LEAST_ROOM)
        self._starts_page = self._follows_table = False

    def start_page(self) -> None:
        self._starts_page = True

    def add(self, block: Block, label: Label | None) -> None:
        match block:
            case Heading(text, level):
                self.paragraph(_run(text), f"Heading {level}")
            case Paragraph(text, style):
                self.paragraph(_run(text), "" if style is Style.BODY else style.value.title())
            case Items(items, numbered):
                number = self._new_list(numbered)
                listed = f'<w:numPr><w:ilvl w:val="0"/><w:numId w:val="{number}"/></w:numPr>'
                for item in items:
                    self.paragraph(_run(item), "List Paragraph", more=listed)
            case Monospaced(text):
                size = f'<w:sz w:val="{2 * layout.monospaced_size(text, self._room):.0f}"/>'
                self.paragraph(_run(text, size), "Output")
            case Tabular():
                if label:
                    self._caption(block, label)
                elif self._follows_table or self._starts_page:
                    self.paragraph("", "Table Text")  # Word joins two tables that touch
                self._end.addprevious(element(self._table(block)))
                self._follows_table = True
            case Figure(png):
                holder = self.paragraph("", "Figure", with_next=label is not None)
                wide, tall = map(Pt, layout.figure_size(block, self._room))
                run = WordParagraph(holder, self._word).add_run()
                run.add_picture(io.BytesIO(png), wide, tall)._inline.docPr.set(
                    "descr", block.caption
                )
                if label:
                    self._caption(block, label)
            case PageBreak():
                self.start_page()

    def paragraph(self, runs: str, style: str, *, with_next: bool = False, more: str = "") -> Any:
        shape = _WITH_NEXT * with_next + "<w:pageBreakBefore/>" * self._starts_page + more
        if self._follows_table and runs and not style.startswith("Heading"):
            shape += f'<w:spacing w:before="{7 * _TWIPS}"/>'
        self._starts_page = self._follows_table = False
        self._end.addprevious(made := element(self._paragraph_xml(runs, style, shape)))
        return made

    def _paragraph_xml(self, runs: str, style: str, shape: str) -> str:
        named = f'<w:pStyle w:val="{_attribute(self._styles[style])}"/>' if style else ""
        return f"<w:p><w:pPr>{named}{shape}</w:pPr>{runs}</w:p>"

    def _caption(self, block: Tabular | Figure, label: Label) -> None:
        repeats = isinstance(block, Tabular) and block.continued
        series = label.word.replace("Fig.", "Figure")  # as Word's own Insert Caption names it
        number = field_xml(f"SEQ {series} " + "\\c " * repeats + "\\* ARABIC", label.number)
        runs = _run(f"{label.word} ") + number + _run(f"\u2003{block.caption}")
        self._follows_table = isinstance(block, Tabular)  # a table's caption needs the room above
        self.paragraph(runs, "Caption", with_next=isinstance(block, Tabular))

    def _table(self, table: Tabular) -> str:
        widths = [round(width * _TWIPS) for width in layout.column_widths(table, self._room)]

        def row(place: int, texts: Iterable[str], indent: float) -> str:
            is_header, last = place < 0, len(table.rows) - 1
            shade = LIGHT.grid if is_header else layout.MARKED_SHADE * (place in table.marked)
            fill = f'<w:shd w:val="clear" w:color="auto" w:fill="{shade[1:]}"/>' if shade else ""
            stays = place < last and (last < layout.SHORT_TABLE or place in (-1, 0, last - 1))
            cells = []
            for column, (text, width) in enumerate(zip(texts, widths, strict=True)):
                shape = _WITH_NEXT * stays
                if indent and not column:
                    shape += f'<w:ind w:left="{indent * _TWIPS:.0f}"/>'
                shape += '<w:jc w:val="right"/>' * (column in table.numeric)
                content = self._paragraph_xml(_run(text, "<w:b/>" * is_header), "Table Text", shape)
                cells.append(
                    f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/>{fill}'
                    f'<w:vAlign w:val="center"/></w:tcPr>{content}</w:tc>'
                )
            repeated = "<w:tblHeader/>" * is_header
            return f"<w:tr><w:trPr><w:cantSplit/>{repeated}</w:trPr>{''.join(cells)}</w:tr>"

        rules = "".join(
            f'<w:{side} w:val="single" w:sz="4" w:space="0" w:color="{LIGHT.rule[1:]}"/>'
            for side in ("top", "left", "bottom", "right", "insideH", "insideV")
        )
        across = round(layout.CELL_PADDING * _TWIPS)
        paddings = {"top": 10, "left": across, "bottom": 10, "right": across}
        padding = "".join(f'<w:{side} w:w="{w}" w:type="dxa"/>' for side, w in paddings.items())
        grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
        body = map(row, range(len(table.rows)), table.rows, layout.indents(table))
        return (
            f'<w:tbl><w:tblPr><w:tblW w:w="{sum(widths)}" w:type="dxa"/><w:jc w:val="center"/>'
            f'<w:tblBorders>{rules}</w:tblBorders><w:tblLayout w:type="fixed"/>'
            f"<w:tblCellMar>{padding}</w:tblCellMar></w:tblPr><w:tblGrid>{grid}</w:tblGrid>"
            f"{row(-1, table.headers, 0)}{''.join(body)}</w:tbl>"
        )

    def _new_list(self, numbered: bool) -> int:
        """Each list has a definition of its own, so that it counts from 1."""
        part = self._word.part
        if all(link.reltype != RELATIONSHIP_TYPE.NUMBERING for link in part.rels.values()):
            part.relate_to(docx.Document().part.numbering_part, RELATIONSHIP_TYPE.NUMBERING)
        numbering = part.numbering_part.element
        number = max(map(int, numbering.xpath("w:abstractNum/@w:abstractNumId")), default=0) + 1
        form, text = ("decimal", "%1.") if numbered else ("bullet", "•")
        definition = element(
            f'<w:abstractNum w:abstractNumId="{number}"><w:lvl w:ilvl="0"><w:start w:val="1"/>'
            f'<w:numFmt w:val="{form}"/><w:lvlText w:val="{text}"/><w:lvlJc w:val="left"/>'
            '<w:pPr><w:ind w:left="480" w:hanging="340"/></w:pPr></w:lvl></w:abstractNum>'
        )
        numbering.insert_element_before(definition, "w:num", "w:numIdMacAtCleanup")
        return int(numbering.add_num(number).numId)


def _run(text: str, look: str = "") -> str:
    opening = '<w:t xml:space="preserve">'
    content = escape(text).replace("\n", f"</w:t><w:br/>{opening}")
    content = content.replace("\t", f"</w:t><w:tab/>{opening}")
    return f"<w:r><w:rPr>{look}</w:rPr>{opening}{content}</w:t></w:r>"


def _attribute(text: str) -> str:
    return escape(text, {'"': "&quot;"})
